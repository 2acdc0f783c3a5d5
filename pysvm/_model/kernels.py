"""Kernels: the core's, which it lists itself, and those that users give as functions."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse as sp

from pysvm import _core
from pysvm._typing import Floats, Input, Matrix

KERNEL_NAMES = tuple(_core.kernel_names)
_KERNELS = {name: _core.Kernel(name, 0.0, 0.0, 0) for name in KERNEL_NAMES}
KERNELS_WITH_GAMMA = frozenset(name for name in KERNEL_NAMES if _KERNELS[name].has_gamma)
NON_NEGATIVE_KERNELS = tuple(name for name in KERNEL_NAMES if not _KERNELS[name].allows_negatives)


class KernelSpec(NamedTuple):
    """A kernel of the core. A callable one counts as "precomputed"."""

    name: str
    gamma: float = 0.0
    coef0: float = 0.0
    degree: int = 3

    @property
    def is_precomputed(self) -> bool:
        return self.name == "precomputed"


def check_signs(name: str, rows: Matrix) -> None:
    """Raise if the kernel of that name is not defined on these rows."""
    if name not in NON_NEGATIVE_KERNELS:
        return
    least = (rows if isinstance(rows, np.ndarray) else rows.data).min(initial=0)
    if least < 0:
        raise ValueError(
            f"Negative values in data passed to the {name!r} kernel, which is for counts and "
            f"histograms: the least is {least:g}. Scale with MinMaxScaler(clip=True), or use "
            "kernel='laplacian'."
        )


def shape_of(X: Input) -> tuple[int, ...]:
    """A callable kernel takes any sequence."""
    return tuple(X.shape) if hasattr(X, "shape") else (len(X),)


def call_kernel(function: Callable[[Any, Any], Any], X: Input, X_fit: Input) -> Floats:
    """The dense matrix of a callable kernel."""
    shape, values = (shape_of(X)[0], shape_of(X_fit)[0]), function(X, X_fit)
    values = np.asarray(values.toarray() if sp.issparse(values) else values, dtype=np.float64)
    if values.shape == (1, 1) and X is X_fit:  # as in scikit-learn, only predict refuses this
        values = np.broadcast_to(values, shape)
    if values.shape != shape:
        raise ValueError(f"The kernel returned an array of shape {values.shape}, not {shape}.")
    return values
