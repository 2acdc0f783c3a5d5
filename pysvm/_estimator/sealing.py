"""Keeps an edit in place of a fitted array from going unnoticed.

Prediction works on a packed copy of the model. So the arrays that pysvm makes are sealed, and
refuse edits. An array that the user assigns stays theirs, and is compared before each use.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
import scipy.sparse as sp

from pysvm._model.csr import canonical_csr
from pysvm._typing import Matrix

_CSR_PARTS = ("data", "indices", "indptr")


def _is_csr(matrix: Matrix) -> bool:
    return bool(sp.issparse(matrix) and matrix.format == "csr")


def _parts(matrix: Matrix) -> list[Any]:
    return [getattr(matrix, name) for name in _CSR_PARTS]


def is_sealed(matrix: Matrix) -> bool:
    """Whether it rests on read-only buffers. NumPy's flag alone can be switched back on."""
    if not isinstance(matrix, np.ndarray):
        return _is_csr(matrix) and all(map(is_sealed, _parts(matrix)))
    if matrix.flags.writeable:
        return False
    base = matrix.base
    while isinstance(base, np.ndarray):
        base = base.base
    return isinstance(base, bytes) or (isinstance(base, memoryview) and base.readonly)


def seal(matrix: Matrix) -> Matrix:
    """The same values, read-only for good, and not copied. Nothing else may hold a view of them."""
    if isinstance(matrix, np.ndarray):
        if matrix.dtype.kind not in "fiu" or is_sealed(matrix):
            return matrix
        matrix.setflags(write=False)
        return np.asarray(matrix.data)
    if _is_csr(matrix):
        for name in _CSR_PARTS:
            setattr(matrix, name, seal(getattr(matrix, name)))
    return matrix


def _contents(matrix: Matrix) -> list[Any]:
    arrays = _parts(canonical_csr(matrix)) if sp.issparse(matrix) else [np.asarray(matrix)]
    return [np.shape(matrix), *((array.dtype, array.tobytes()) for array in arrays)]


def watchers(matrix: Matrix) -> list[Callable[[], bool]]:
    """Tests that all hold for as long as the matrix is unchanged. A sealed array needs none."""
    if not _is_csr(matrix):
        if is_sealed(matrix):
            return []
        contents = _contents(matrix)
        return [lambda: _contents(matrix) == contents]
    (data, indices, starts), shape = _parts(matrix), matrix.shape

    def has_same_parts() -> bool:  # even when they are sealed, it can be given others
        is_same = matrix.data is data and matrix.indices is indices and matrix.indptr is starts
        return is_same and matrix.shape == shape

    return [has_same_parts, *watchers(data), *watchers(indices), *watchers(starts)]
