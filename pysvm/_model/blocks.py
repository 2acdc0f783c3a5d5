"""Work on large arrays, done in blocks, since Python notices Ctrl-C only between NumPy calls."""

import numpy as np

from pysvm._typing import Array, Matrix

_BLOCK_VALUES = 2**20
#: The core reads values of these types in place. It converts all others to the first.
CORE_TYPES = [np.dtype(code) for code in ("f8", "f4", "u1", "i1", "u2", "i2", "u4", "i4", "?")]


def row_blocks(rows: int, width: int) -> list[slice]:
    step = max(1, _BLOCK_VALUES // max(1, width))
    return [slice(first, min(rows, first + step)) for first in range(0, rows, step)]


def core_layout(X: Matrix) -> Matrix:
    """X, converted already if it is a large array that the core would convert in one go."""
    if not isinstance(X, np.ndarray) or X.size <= _BLOCK_VALUES:
        return X
    dtype = np.dtype(np.float32) if X.dtype.char == "e" else X.dtype.newbyteorder("=")
    dtype = dtype if dtype in CORE_TYPES else CORE_TYPES[0]
    if X.dtype == dtype and X.flags.c_contiguous and X.flags.aligned:
        return X
    converted = np.empty(X.shape, dtype)
    for block in row_blocks(*X.shape):
        converted[block] = X[block]
    return converted


def take(
    matrix: Matrix, rows: Array, columns: Array | None = None, *, dtype: type | None = None
) -> Matrix:
    """A copy of some rows, and of only some columns if the matrix is dense."""
    wanted = dtype or matrix.dtype
    if not isinstance(matrix, np.ndarray):
        taken = matrix[rows]
        taken.data = taken.data.astype(wanted, copy=False)  # the matrix's own would copy indices
        return taken
    if columns is None and len(rows) * matrix.shape[1] <= _BLOCK_VALUES:
        return matrix.take(rows, 0).astype(wanted, copy=False)
    taken = np.empty((len(rows), matrix.shape[1] if columns is None else len(columns)), wanted)
    for block in row_blocks(len(rows), matrix.shape[1]):
        part = matrix[rows[block]]
        taken[block] = part if columns is None else part.take(columns, axis=1)
    return taken


def all_finite(values: Array) -> bool:
    if values.size > _BLOCK_VALUES and len(values) > 1:
        half = len(values) // 2
        return all_finite(values[:half]) and all_finite(values[half:])
    return bool(np.count_nonzero(np.isfinite(values)) == values.size)  # quicker than `all`
