"""Kernels: the core's, which it lists itself, and those that users give as functions."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse as sp

from pysvm import _core
from pysvm._typing import Floats, Input

KERNEL_NAMES = tuple(_core.kernel_names)
KERNELS_WITH_GAMMA = frozenset(
    name for name in KERNEL_NAMES if _core.Kernel(name, 0.0, 0.0, 0).has_gamma
)


class KernelSpec(NamedTuple):
    """A kernel of the core. A callable one counts as "precomputed"."""

    name: str
    gamma: float = 0.0
    coef0: float = 0.0
    degree: int = 3

    @property
    def is_precomputed(self) -> bool:
        return self.name == "precomputed"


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
