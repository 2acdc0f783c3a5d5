"""What ``-b 1`` adds to a model that has no classes."""

import numpy as np

from pysvm._model.density import BINS_ON_A_SIDE, MARKS_KEY, density_marks
from pysvm._typing import Floats
from pysvm._warnings import warn


def laplace_scale(residuals: Floats) -> float:
    """Lin and Weng (2004): the mean size of the residuals that are within five deviations."""
    sizes = np.abs(residuals)
    return float(sizes[sizes <= 5 * np.sqrt(2) * sizes.mean()].mean())


def density_notes(decisions: Floats) -> dict[str, Floats]:
    """Like LIBSVM, it gives none if a bin would be empty."""
    outside = np.count_nonzero(decisions < 0)
    if min(outside, len(decisions) - outside) < BINS_ON_A_SIDE:
        warn(
            f"the model has no probabilities: they need {BINS_ON_A_SIDE} rows on each side of the "
            "boundary"
        )
        return {}
    return {MARKS_KEY: density_marks(decisions, np.ones(len(decisions)))}
