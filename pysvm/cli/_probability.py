"""What ``-b 1`` adds to a model that has no classes."""

import itertools

import numpy as np

from pysvm._typing import Floats
from pysvm._warnings import warn
from pysvm.io._libsvm_format import DENSITY_MARKS


def laplace_scale(residuals: Floats) -> float:
    """Lin and Weng (2004): the mean size of the residuals that are within five deviations."""
    sizes = np.abs(residuals)
    return float(sizes[sizes <= 5 * np.sqrt(2) * sizes.mean()].mean())


def density_marks(decisions: Floats) -> Floats | None:
    """Que and Lin's bins: the midpoints between the quintiles of each side of the boundary."""
    outside, inside = np.sort(decisions[decisions < 0]), np.sort(decisions[decisions >= 0])
    half = DENSITY_MARKS // 2
    if min(len(outside), len(inside)) < half:
        warn(f"the model has no probabilities: they need {half} rows on each side of the boundary")
        return None
    steps = np.arange(half)
    edges = [
        *outside[steps * len(outside) // half],
        0,
        *inside[(steps + 1) * len(inside) // half - 1],
    ]
    return np.array([(low + high) / 2 for low, high in itertools.pairwise(edges)])
