"""LIBSVM's data files."""

import io

import numpy as np
import scipy.sparse as sp
from sklearn.datasets import load_svmlight_file

from pysvm._typing import Floats, Matrix
from pysvm.io._files import READ_ERRORS, open_text
from pysvm.io._numbers import respelled


def _parse(lines: list[str], to_train: bool) -> tuple[Matrix, Floats]:
    X, y = load_svmlight_file(io.BytesIO(respelled("".join(lines)).encode()), zero_based=True)
    if not np.isfinite(X.data).all() or (to_train and not np.isfinite(y).all()):
        raise ValueError("a number is NaN or infinite")
    return sp.csr_array(X), y


def _first_bad_line(lines: list[str], to_train: bool) -> int:
    """The reader does not say where it failed, so halve the file until one line is left."""
    low, high = 0, len(lines)
    while high - low > 1:
        middle = (low + high) // 2
        try:
            _parse(lines[low:middle], to_train)
            low = middle
        except ValueError, OverflowError, IndexError:
            high = middle
    return low


def read_data(path: str, *, to_train: bool) -> tuple[Matrix, Floats]:
    """CSR rows and their labels. Column i is the file's index i, so column 0 is usually empty.

    The labels of rows to predict only serve the report, so they may be NaN.
    """
    with open_text(path) as stream:
        try:
            lines = stream.readlines()
        except READ_ERRORS as error:
            raise ValueError(f"{path}: {error}") from None
    try:
        X, y = _parse(lines, to_train)
    except (ValueError, OverflowError, IndexError) as error:
        bad = _first_bad_line(lines, to_train)
        cause = (
            "the file is not UTF-8 text"
            if "\0" in lines[bad] or "\ufffd" in lines[bad]
            else str(error)[:100]
        )
        raise ValueError(
            f"{path}, line {bad + 1}: expected 'label index:value ...', but found "
            f"{lines[bad].strip()[:40]!r} ({cause})"
        ) from None
    if to_train and len(y) == 0:
        raise ValueError(f"{path} has no rows")
    return X, y


def kernel_columns(path: str, X: Matrix, width: int) -> Floats:
    """The values of a precomputed kernel, which follow each row's number in column 0."""
    values = X[:, 1 : width + 1]
    if values.nnz < X.shape[0] * width:
        row = np.argmax(np.diff(values.indptr) < width) + 1
        raise ValueError(
            f"{path}, row {row}: a precomputed row must list 0:<row number> and all {width} values"
        )
    return values.toarray()
