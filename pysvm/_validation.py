"""Turns what users pass into the arrays that the core reads.

Plain arrays take a short path that only ever accepts. All else goes to scikit-learn, which owns
the errors and warnings. The caller's data is never written to.
"""

from typing import Any

import numpy as np
import scipy.sparse as sp
from sklearn.utils import check_array, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import validate_data

from pysvm import _core
from pysvm._blocks import row_blocks
from pysvm._typing import Array, Floats, Input, Matrix, State

MAX_ROWS = 2**31 - 1  # support_ is int32
MAX_FEATURES = 2**31 - 2
MAX_CLASSES = 4096  # 8 million pairs

#: On more rows, scikit-learn's checks cost little, and it converts mixed columns more quickly.
_SHORT_FRAME = 100
#: Sorting a label, which may be a Python string, takes as long as copying this many numbers.
_LABEL_COST = 32
_CSR_TYPES = (sp.csr_matrix, sp.csr_array)
_FLOATS = [np.float64, np.float32]


def check_limit(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise ValueError(f"pysvm takes at most {limit:,} {what}; got {count:,}.")


def is_plain_array(X: Input) -> bool:
    """Whether the core can read X as it is. It checks for NaN and infinity itself."""
    return type(X) is np.ndarray and X.ndim == 2 and X.size > 0 and X.dtype.kind in "fiub"


def frame_values(state: State, X: Input) -> Array | None:
    """The numbers in a short data frame that has just the columns of a dense model."""
    names, kind = state.get("feature_names_in_"), type(X)
    is_frame = kind.__name__ == "DataFrame" and kind.__module__.startswith(("pandas", "polars"))
    if not is_frame or names is None or sp.issparse(state["support_vectors_"]):
        return None
    if len(X) > _SHORT_FRAME or np.asarray(X.columns, dtype=object).tolist() != names.tolist():
        return None
    values = np.asarray(X)
    return values if is_plain_array(values) else None


def _check_sparse_structure(X: Any) -> bool:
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
    if _check_sparse_structure(X):
        return X
    X = X.tocsr()
    copy = type(X)((X.data, X.indices, X.indptr), shape=X.shape, copy=True)  # with no stale flags
    copy.sum_duplicates()
    return copy


def check_matrix(estimator: Any, X: Input, *, reset: bool) -> Matrix:
    """Check X, and record (``reset``) or compare its width and its feature names."""
    shape: tuple[int, ...] = getattr(X, "shape", ())
    if len(shape) == 2:
        check_limit(shape[0], MAX_ROWS, "rows")
        check_limit(shape[1], MAX_FEATURES, "features")
    is_plain = is_plain_array(X)
    if sp.issparse(X) and _check_sparse_structure(X):
        is_plain = type(X) in _CSR_TYPES and X.dtype in _FLOATS and 0 not in shape

    state = estimator.__dict__
    if is_plain:
        if reset:
            state["n_features_in_"] = shape[1]
            return X
        if state.get("n_features_in_") == shape[1] and state.get("feature_names_in_") is None:
            return X
    X = validate_data(estimator, X, reset=reset, accept_sparse="csr", dtype=_FLOATS, order="C")
    return canonical_csr(X) if sp.issparse(X) else X


def refuse_non_finite(estimator: Any, X: Matrix) -> Exception:
    """Raise scikit-learn's error, or return ours if scikit-learn has been told not to look."""
    check_array(X, accept_sparse=True, input_name="X", estimator=estimator)
    return ValueError("Input X contains NaN or infinity.")


def count_rows(X: Input) -> int:
    return int(X.shape[0]) if hasattr(X, "shape") else len(X)


def shape_of(X: Input) -> tuple[int, ...]:
    return tuple(X.shape) if hasattr(X, "shape") else (len(X),)


def check_targets(estimator: Any, y: Input, rows: int) -> Array:
    """y as a 1-D array with one finite entry for each row."""
    is_plain = type(y) is np.ndarray and y.ndim == 1 and y.dtype.kind in "fiubU"
    if not is_plain or (y.dtype.kind == "f" and not np.isfinite(y).all()):
        if y is None:
            raise ValueError(
                f"This {type(estimator).__name__} estimator requires y to be passed, "
                "but the target y is None."
            )
        y = check_array(
            column_or_1d(y, warn=True),
            ensure_2d=False,
            dtype=None,
            input_name="y",
            estimator=estimator,
        )
    if len(y) != rows:
        raise ValueError(
            f"Found input variables with inconsistent numbers of samples: [{rows}, {len(y)}]"
        )
    return np.asarray(y)


def check_numeric_targets(estimator: Any, y: Input, rows: int) -> Floats:
    y = check_targets(estimator, y, rows)
    if y.dtype.kind not in "fiub":  # text or objects, which may stand for NaN
        y = check_targets(estimator, y.astype(np.float64), rows)
    return np.asarray(y, dtype=np.float64)


def encode_labels(y: Array) -> tuple[Array, Array]:
    """The sorted classes, and the position of each label among them."""
    blocks = [y[block] for block in row_blocks(len(y), _LABEL_COST)] or [y]
    if y.dtype.kind not in "fiubU":
        check_classification_targets(blocks[0])
    found = [np.unique(block) for block in blocks]
    classes = found[0] if len(found) == 1 else np.unique(np.concatenate(found))
    fractional = y.dtype.kind == "f" and (classes != np.floor(classes)).any()
    # scikit-learn's check is slow. It speaks only of fractions, or of mostly distinct labels.
    if y.dtype.kind in "fiubU" and (fractional or 2 * len(classes) > len(y)):
        check_classification_targets(y)
    if len(classes) < 2:
        raise ValueError(
            f"The number of classes has to be greater than one; got {len(classes)} class"
        )
    check_limit(len(classes), MAX_CLASSES, "classes")
    return classes, np.concatenate([classes.searchsorted(block) for block in blocks])


def check_weights(sample_weight: Input, rows: int) -> Floats:
    """A new array of weights, with negative ones raised to zero."""
    if sample_weight is None:
        return np.ones(rows)
    weights = np.asarray(sample_weight, dtype=np.float64)
    if weights.ndim == 0:
        weights = np.full(rows, weights)
    if weights.shape != (rows,):
        raise ValueError(
            "sample_weight and X have incompatible shapes: "
            f"{weights.shape} for the weights, but {rows} rows."
        )
    if not np.isfinite(weights).all():
        raise ValueError("Input sample_weight contains NaN or infinity.")
    return np.maximum(weights, 0.0)


def call_kernel(kernel: Any, X: Input, X_fit: Input, shape: tuple[int, int]) -> Floats:
    """The dense matrix of a callable kernel."""
    values = kernel(X, X_fit)
    values = np.asarray(values.toarray() if sp.issparse(values) else values, dtype=np.float64)
    if values.shape == (1, 1) and X is X_fit:  # as in scikit-learn, only predict refuses this
        values = np.broadcast_to(values, shape)
    if values.shape != shape:
        raise ValueError(f"The kernel returned an array of shape {values.shape}, not {shape}.")
    return values
