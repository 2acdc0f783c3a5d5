"""The progress bar of ``verbose=True``."""

import io
import math
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from pysvm._typing import Estimator, OnProgress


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
def progress_bar(estimator: Estimator, unit: str) -> Iterator[OnProgress]:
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
