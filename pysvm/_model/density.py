"""The probabilities of a one-class model, by Que and Lin's bins of decision values."""

import numpy as np

from pysvm._typing import Array, Floats

#: Their name in a LIBSVM file, and so in a model's notes.
MARKS_KEY = "prob_density_marks"
#: Half of them lie on each side of the boundary.
DENSITY_MARKS = 10
BINS_ON_A_SIDE = DENSITY_MARKS // 2


def _edges(decisions: Floats, weights: Floats, steps: Array, shift: int) -> Floats:
    """The values at some fifths of the way through one side. A weight of k acts as k copies."""
    if len(decisions) == 0:
        return np.zeros(len(steps))
    order = decisions.argsort()
    copies = np.cumsum(weights[order] / min(1.0, weights.mean()))
    ranks = steps * copies[-1] // BINS_ON_A_SIDE + shift
    return decisions[order][copies[:-1].searchsorted(ranks, side="right")]


def density_marks(decisions: Floats, weights: Floats) -> Floats:
    """The midpoints between the quintiles of each side of the boundary."""
    outside, inside = (decisions < 0) & (weights > 0), (decisions >= 0) & (weights > 0)
    steps = np.arange(BINS_ON_A_SIDE)
    below = _edges(decisions[outside], weights[outside], steps, 0)
    above = _edges(decisions[inside], weights[inside], steps + 1, -1)
    edges = np.concat([below, [0.0], above])
    return (edges[:-1] + edges[1:]) / 2


def inlier_probabilities(decisions: Floats, marks: Floats) -> Floats:
    bins = np.searchsorted(marks, decisions, side="right")
    return np.clip(bins / DENSITY_MARKS, 0.001, 0.999)  # as in LIBSVM, never certain
