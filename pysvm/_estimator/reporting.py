"""Tells the user why a fit fell short."""

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from pysvm._core import Status
from pysvm._model.linear import LinearSpec
from pysvm._model.problem import FitSpec
from pysvm._typing import Array
from pysvm._warnings import warn

_SCALE = "Consider pre-processing your data with StandardScaler or MinMaxScaler."
_EXPLANATIONS = {
    Status.step_limit: "Solver terminated early (max_iter={spec.max_iter}).  " + _SCALE,
    Status.time_limit: (
        "Solver ran out of time (max_time={spec.max_time}). The model is usable. Raise max_time, "
        "or fit again with warm_start=True to go on from here."
    ),
    Status.precision_limit: (
        "Rounding error in float64 is larger than tol. Either tol is too small, or C, the "
        "targets or the kernel values are too large: raise tol or lower C, and check that a given "
        "kernel is symmetric. " + _SCALE
    ),
    Status.unbounded: (
        "The coefficients grew beyond what float64 can follow, and were capped. Either no model "
        "fits the data exactly and C is infinite, or C or the kernel values are huge: lower C. "
        + _SCALE
    ),
    Status.no_margin: (
        "The margin is zero: the classes overlap too much for this nu, or the kernel is not "
        "positive definite. Raise nu, or change the kernel."
    ),
    Status.crawling: (
        "Solver stopped because it was making almost no progress. The problem is very "
        "ill-conditioned: lower C or raise nu, and check that a given kernel is symmetric. "
        + _SCALE
    ),
}
_LINEAR_EXPLANATIONS = _EXPLANATIONS | {
    # Users' filters and searches know scikit-learn's words.
    Status.step_limit: (
        "Solver terminated early (max_iter={spec.max_iter}), which scikit-learn reports as "
        '"Liblinear failed to converge, increase the number of iterations." ' + _SCALE
    ),
    Status.precision_limit: (
        "Rounding error in float64 is larger than tol. Either tol is too small, or C, the targets "
        "or the values in X are too large: raise tol or lower C. " + _SCALE
    ),
    Status.crawling: (
        "Solver stopped because it was making almost no progress. The problem is very "
        "ill-conditioned: lower C. " + _SCALE
    ),
}


def warn_if_unconverged(
    spec: FitSpec | LinearSpec, statuses: Array, gaps: Array, unit: str
) -> None:
    """One warning for each cause, with the largest gap that it left."""
    if not np.count_nonzero(statuses):
        return
    is_linear = isinstance(spec, LinearSpec)
    explanations = _LINEAR_EXPLANATIONS if is_linear else _EXPLANATIONS
    gap = "duality gap" if is_linear else "KKT gap"
    for code in np.unique(statuses[statuses > 0]):
        affected = gaps[statuses == code]
        explanation = explanations[Status(code)].format(spec=spec)
        count = f" in {affected.size} of {gaps.size} {unit}" if gaps.size > 1 else ""
        tol = f"tol={spec.tol:g}"
        outcome = f"The {gap} reached is {affected.max():.3g}{count}, against {tol}."
        if Status(code) == Status.time_limit and np.isinf(affected).any():
            outcome = f"It stopped{count} with no time left to measure the {gap} against {tol}."
        warn(f"{explanation} {outcome}", ConvergenceWarning)
