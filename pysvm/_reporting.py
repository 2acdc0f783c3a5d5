"""What a fit tells the user: its progress, and why it fell short."""

import math
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from pysvm._core import Status
from pysvm._typing import Array

#: Takes the problems done, their total, and the current KKT gap.
OnProgress = Callable[[int, int, float], None]

_SCALE = "Consider pre-processing your data with StandardScaler or MinMaxScaler."
_EXPLANATIONS = {
    Status.step_limit: "Solver terminated early (max_iter={max_iter}).  " + _SCALE,
    Status.time_limit: (
        "Solver ran out of time (max_time={max_time}). The model is usable. Raise max_time, "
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


def warn_if_unconverged(
    estimator: Any, statuses: Array, gaps: Array, unit: str, stacklevel: int
) -> None:
    """One warning for each cause, with the largest gap that it left."""
    if not statuses.any():
        return
    for code in np.unique(statuses[statuses > 0]):
        affected = gaps[statuses == code]
        explanation = _EXPLANATIONS[Status(code)].format_map(estimator.__dict__)
        count = f" in {affected.size} of {gaps.size} {unit}" if gaps.size > 1 else ""
        warnings.warn(
            f"{explanation} The KKT gap reached is {affected.max():.3g}{count}, "
            f"against tol={float(estimator.tol):g}.",
            ConvergenceWarning,
            stacklevel=stacklevel,
        )


@contextmanager
def progress_bar(estimator: Any, unit: str) -> Iterator[OnProgress]:
    """A tqdm bar. Within a single problem, it measures the gap's way to tol on a log scale."""
    from tqdm.auto import tqdm  # noqa: PLC0415 - slow to import, and seldom needed

    tol = float(estimator.tol)
    widest = tol
    layout = "{desc}: {percentage:3.0f}%|{bar}| {elapsed}{postfix}"
    with tqdm(total=1.0, desc=type(estimator).__name__, bar_format=layout) as bar:

        def show(done: int, total: int, gap: float) -> None:
            nonlocal widest
            share = done / max(total, 1)
            text = f"{unit} {done}/{total}"
            if gap < math.inf:
                text = f"gap {gap:.2g} (tol {tol:g}), {text}"
                widest = max(widest, gap)
                if total == 1 and tol < gap:
                    share = math.log(widest / gap) / math.log(widest / tol)
            bar.n = max(bar.n, share)
            bar.set_postfix_str(text)

        yield show
