"""Keeps an edit in place of a fitted array from going unnoticed.

Prediction works on a packed copy of the model. So the arrays that pysvm makes are sealed, and
refuse edits. An array that the user assigns stays theirs, and is compared before each use.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
import scipy.sparse as sp

from pysvm._typing import Matrix
from pysvm._validation import canonical_csr

_CSR_PARTS = ("data", "indices", "indptr")


def _is_csr(matrix: Matrix) -> bool:
    return bool(sp.issparse(matrix) and matrix.format == "csr")


def parts(matrix: Matrix) -> list[Any]:
    """The arrays that hold a matrix."""
    return [getattr(matrix, name) for name in _CSR_PARTS] if _is_csr(matrix) else [matrix]


def is_sealed(array: Any) -> bool:
    """Whether it rests on a read-only buffer. NumPy's flag alone can be switched back on."""
    if not isinstance(array, np.ndarray) or array.flags.writeable:
        return False
    while isinstance(array, np.ndarray):
        array = array.base
    return isinstance(array, bytes) or (isinstance(array, memoryview) and array.readonly)


def seal(matrix: Matrix) -> Matrix:
    """The same values, read-only for good, and not copied. Nothing else may hold a view of them."""
    if isinstance(matrix, np.ndarray):
        if matrix.dtype.kind not in "fiu" or is_sealed(matrix):
            return matrix
        matrix.flags.writeable = False
        return np.asarray(memoryview(matrix))
    if _is_csr(matrix):
        for name in _CSR_PARTS:
            setattr(matrix, name, seal(getattr(matrix, name)))
    return matrix


def _contents(matrix: Matrix) -> list[Any]:
    arrays = parts(canonical_csr(matrix)) if sp.issparse(matrix) else [np.asarray(matrix)]
    return [np.shape(matrix), *((array.dtype, array.tobytes()) for array in arrays)]


def watchers(matrix: Matrix) -> list[Callable[[], bool]]:
    """Tests that all hold for as long as the matrix is unchanged. A sealed array needs none."""
    if is_sealed(matrix):
        return []
    if not _is_csr(matrix):
        contents = _contents(matrix)
        return [lambda: _contents(matrix) == contents]
    (data, indices, starts), shape = parts(matrix), matrix.shape

    def has_same_parts() -> bool:  # even when they are sealed, it can be given others
        is_same = matrix.data is data and matrix.indices is indices and matrix.indptr is starts
        return is_same and matrix.shape == shape

    return [has_same_parts, *watchers(data), *watchers(indices), *watchers(starts)]
