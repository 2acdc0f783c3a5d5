"""What a fit tells the user: its progress, and why it fell short."""

import io
import math
import os
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from pysvm._core import Status
from pysvm._typing import Array

#: Takes the problems done, their total, and the current KKT gap.
type OnProgress = Callable[[int, int, float], None]

#: Warnings point at the first caller outside pysvm.
_PACKAGE = (f"{Path(__file__).parent}{os.sep}",)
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


def warn(message: str, category: type[Warning] = UserWarning) -> None:
    warnings.warn(message, category, skip_file_prefixes=_PACKAGE)


def warn_if_unconverged(estimator: Any, statuses: Array, gaps: Array, unit: str) -> None:
    """One warning for each cause, with the largest gap that it left."""
    if not statuses.any():
        return
    for code in np.unique(statuses[statuses > 0]):
        affected = gaps[statuses == code]
        explanation = _EXPLANATIONS[Status(code)].format_map(estimator.__dict__)
        count = f" in {affected.size} of {gaps.size} {unit}" if gaps.size > 1 else ""
        tol = f"tol={float(estimator.tol):g}"
        outcome = f"The KKT gap reached is {affected.max():.3g}{count}, against {tol}."
        if Status(code) == Status.time_limit and np.isinf(affected).any():
            outcome = f"It stopped{count} with no time left to measure the KKT gap against {tol}."
        warn(f"{explanation} {outcome}", ConvergenceWarning)


class _StandardError:
    """Standard error, which may be absent, closed or broken. A bar is no reason to fail a fit."""

    def __getattr__(self, name: str) -> Any:
        return getattr(sys.stderr, name)

    def write(self, text: str) -> None:
        with suppress(AttributeError, OSError, ValueError):
            with suppress(io.UnsupportedOperation):
                os.fstat(sys.stderr.fileno())  # text stuck in the buffer would fail Python's exit
            sys.stderr.write(text)
            sys.stderr.flush()

    def flush(self) -> None:
        pass


@contextmanager
def progress_bar(estimator: Any, unit: str) -> Iterator[OnProgress]:
    """A tqdm bar. Within a single problem, it measures the gap's way to tol on a log scale."""
    from tqdm.auto import tqdm  # noqa: PLC0415 - slow to import, and seldom needed
    from tqdm.std import TqdmDefaultWriteLock  # noqa: PLC0415

    class Bar(tqdm):  # type: ignore[misc]
        # The default lock starts a helper process, which fails if standard error is closed.
        _lock = TqdmDefaultWriteLock.th_lock

    tol = float(estimator.tol)
    widest = tol
    layout = "{desc}: {percentage:3.0f}%|{bar}| {elapsed}{postfix}"
    name, stream = type(estimator).__name__, _StandardError()
    with Bar(total=1.0, desc=name, bar_format=layout, file=stream, dynamic_ncols=True) as bar:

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
