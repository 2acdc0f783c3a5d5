"""Work on large arrays, done in blocks, since Python notices Ctrl-C only between NumPy calls."""

import numpy as np

from pysvm._typing import Array, Matrix

_BLOCK_VALUES = 2**20


def row_blocks(rows: int, width: int) -> list[slice]:
    step = max(1, _BLOCK_VALUES // max(1, width))
    return [slice(first, min(rows, first + step)) for first in range(0, rows, step)]


def core_layout(X: Matrix) -> Matrix:
    """X, converted already if it is a large array that the core would convert in one go."""
    if not isinstance(X, np.ndarray) or X.size <= _BLOCK_VALUES:
        return X
    dtype = np.float32 if X.dtype == np.float32 else np.float64
    if X.dtype == dtype and X.flags.c_contiguous and X.flags.aligned:
        return X
    converted = np.empty(X.shape, dtype)
    for block in row_blocks(*X.shape):
        converted[block] = X[block]
    return converted


def take(matrix: Matrix, rows: Array, columns: Array | None = None) -> Matrix:
    """A copy of some rows, and of only some columns if the matrix is dense."""
    width = matrix.shape[1] if columns is None else len(columns)
    if columns is None and (len(rows) * width <= _BLOCK_VALUES or hasattr(matrix, "indptr")):
        return matrix[rows]
    taken = np.empty((len(rows), width), matrix.dtype)
    for block in row_blocks(len(rows), matrix.shape[1]):
        part = matrix[rows[block]]
        taken[block] = part if columns is None else part.take(columns, axis=1)
    return taken
