"""Brings sparse matrices into the one form that the core reads."""

from typing import Any

import numpy as np

from pysvm import _core
from pysvm._typing import Array, Matrix


def check_structure(X: Any) -> bool:
    """Refuse index arrays that would crash SciPy. Returns whether X is canonical CSR."""
    if X.ndim != 2:
        return False

    def check_range(indices: Array, size: int) -> None:
        if indices.size and not 0 <= indices.min() <= indices.max() < size:
            raise ValueError("The sparse matrix is malformed: an index is out of range.")

    if X.format == "coo":
        check_range(X.row, X.shape[0])
        check_range(X.col, X.shape[1])
    elif X.format in ("csr", "csc", "bsr"):
        lines, length = X.shape[::-1] if X.format == "csc" else X.shape
        if X.format == "bsr":
            lines, length = lines // X.blocksize[0], length // X.blocksize[1]
        if X.indices.dtype != np.int32:  # before the core narrows them
            check_range(X.indices, length)
        is_sorted = _core.check_compressed(X.indptr, X.indices, len(X.data), lines, length)
        return is_sorted and X.format == "csr"
    return False


def canonical_csr(X: Any) -> Matrix:
    """X, or a copy with sorted indices and summed duplicates."""
    if check_structure(X):
        return X
    X = X.tocsr()
    values = X.data.astype(np.float64 if X.dtype.kind in "iub" else X.dtype)  # sums must not wrap
    copy = type(X)((values, X.indices.copy(), X.indptr.copy()), shape=X.shape)  # no stale flags
    copy.sum_duplicates()
    return copy
