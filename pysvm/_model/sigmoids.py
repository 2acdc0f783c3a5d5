"""Probabilities from outputs that each tell one class or label from the rest."""

import numpy as np
from scipy.special import log_expit, log_softmax

from pysvm._typing import Floats


def log_probabilities(
    scores: Floats, slopes: Floats, offsets: Floats, *, exclusive: bool
) -> Floats:
    """Each output's sigmoid, divided by their sum if they exclude each other.

    As logarithms, they cannot all vanish.
    """
    log_odds = -(slopes * scores + offsets)
    if log_odds.ndim == 1:
        return log_expit(np.column_stack([-log_odds, log_odds]))
    return log_softmax(log_expit(log_odds), axis=1) if exclusive else log_expit(log_odds)
