"""The kernels that scikit-learn's SVMs lack, as callables for them."""

from collections.abc import Callable
from functools import partial

import numpy as np
import scipy.sparse as sp
from sklearn.metrics import pairwise
from sklearn.utils.extmath import row_norms

from pysvm._model.kernels import KernelSpec
from pysvm._typing import Floats, Input


def chi2_kernel(X: Input, Y: Input, gamma: float) -> Floats:
    """scikit-learn's own takes neither sparse nor read-only rows."""
    X, Y = (np.array(rows.toarray() if sp.issparse(rows) else rows, float) for rows in (X, Y))
    return np.asarray(pairwise.chi2_kernel(X, Y, gamma))


def intersection_kernel(X: Input, Y: Input) -> Floats:
    """min(u, v) = (u + v - |u - v|) / 2"""
    X, Y = pairwise.check_pairwise_arrays(X, Y)
    sums = np.add.outer(np.ravel(X.sum(axis=1)), np.ravel(Y.sum(axis=1)))
    return np.asarray(sums - pairwise.manhattan_distances(X, Y)) / 2


def tanimoto_kernel(X: Input, Y: Input) -> Floats:
    X, Y = pairwise.check_pairwise_arrays(X, Y)
    dots = pairwise.linear_kernel(X, Y)
    divisors = np.add.outer(row_norms(X, squared=True), row_norms(Y, squared=True)) - dots
    return np.asarray(dots / np.where(divisors > 0, divisors, 1))


def callable_of(kernel: KernelSpec) -> Callable[[Input, Input], Floats]:
    functions: dict[str, Callable[[Input, Input], Floats]] = {
        "laplacian": partial(pairwise.laplacian_kernel, gamma=kernel.gamma),
        "chi2": partial(chi2_kernel, gamma=kernel.gamma),
        "intersection": intersection_kernel,
        "cosine": pairwise.cosine_similarity,
        "tanimoto": tanimoto_kernel,
    }
    return functions[kernel.name]
