"""Turns the X that users pass into rows that the core reads.

Plain arrays take a short path that only ever accepts. All else goes to scikit-learn, which owns
the errors and warnings. The caller's data is never written to.
"""

import numpy as np
import scipy.sparse as sp
from sklearn.utils import check_array
from sklearn.utils.validation import validate_data

from pysvm._estimator.drafts import shallow_copy
from pysvm._model.blocks import CORE_TYPES
from pysvm._model.csr import canonical_csr, check_structure
from pysvm._model.kernels import call_kernel, check_signs
from pysvm._model.limits import MAX_FEATURES, MAX_ROWS, check_limit
from pysvm._model.prediction import NON_FINITE_INPUT
from pysvm._typing import Array, Estimator, Input, Matrix, State

#: On more rows, scikit-learn converts columns of mixed types more quickly.
_SHORT_FRAME = 100
_CSR_TYPES = (sp.csr_matrix, sp.csr_array)


def _is_plain_array(X: Input) -> bool:
    """Whether the core can read X as it is. It checks for NaN and infinity itself."""
    return type(X) is np.ndarray and X.ndim == 2 and X.size > 0 and X.dtype.kind in "fiub"


def _check_plain(X: Input) -> bool:
    """The same, dense or sparse. It refuses what is too large, or would crash SciPy."""
    shape: tuple[int, ...] = getattr(X, "shape", ())
    if len(shape) == 2:
        check_limit(shape[0], MAX_ROWS, "rows")
        check_limit(shape[1], MAX_FEATURES, "features")
    if _is_plain_array(X):
        return True
    is_canonical = sp.issparse(X) and check_structure(X)
    return is_canonical and type(X) in _CSR_TYPES and X.dtype.kind in "fiub" and 0 not in shape


def _validated(estimator: Estimator, X: Input, *, reset: bool, as_given: bool = False) -> Matrix:
    options = {"ensure_all_finite": False} if as_given else {"order": "C"}
    X = validate_data(estimator, X, reset=reset, accept_sparse="csr", dtype=CORE_TYPES, **options)
    return canonical_csr(X) if sp.issparse(X) else X


def check_training_rows(estimator: Estimator, X: Input) -> tuple[Matrix, Array | None]:
    """The rows, and their feature names."""
    if _check_plain(X):
        return X, None
    reader = shallow_copy(estimator)  # scikit-learn records the names on it
    return _validated(reader, X, reset=True), getattr(reader, "feature_names_in_", None)


def _frame_values(X: Input, names: Array | None) -> Array | None:
    """The numbers in a data frame that has just those columns, or numbered ones for None."""
    kind = type(X)
    if not (kind.__name__ == "DataFrame" and kind.__module__.startswith(("pandas", "polars"))):
        return None
    expected = range(X.shape[1]) if names is None else names
    if np.asarray(X.columns, dtype=object).tolist() != list(expected):
        return None
    if len(X) > _SHORT_FRAME and len(set(X.dtypes)) > 1:
        return None
    values = np.asarray(X)
    return values if _is_plain_array(values) else None


def check_rows(estimator: Estimator, state: State, X: Input, *, as_given: bool = False) -> Matrix:
    """Rows with the features in `state`. `as_given` spares them a copy or a search for NaN."""
    names, width = state.get("feature_names_in_"), state["n_features_in_"]
    if (_is_plain_array(X) or _check_plain(X)) and names is None and X.shape[1] == width:
        return X
    values = _frame_values(X, names)
    if values is not None and values.shape[1] == width:
        return values
    return _validated(estimator, X, reset=False, as_given=as_given)


def check_prediction_rows(estimator: Estimator, state: State, X: Input) -> Matrix:
    """The rows for the kernel model in `state`, or its callable kernel's values on them."""
    if "_pysvm_kernel_call" in state:
        function, X_fit = state["_pysvm_kernel_call"]
        return call_kernel(function, X, X_fit)
    X = check_rows(estimator, state, X)
    if type(X) is not np.ndarray and sp.issparse(X) and not sp.issparse(state["support_vectors_"]):
        raise ValueError(
            f"cannot use sparse input in {type(estimator).__name__!r} trained on dense data"
        )
    check_signs(state["_pysvm_kernel"][0], X)
    return X


def refuse_non_finite(estimator: Estimator, X: Matrix) -> Exception:
    """Raise scikit-learn's error, or return ours if scikit-learn has been told not to look."""
    check_array(X, accept_sparse=True, input_name="X", estimator=estimator)
    return ValueError(NON_FINITE_INPUT)
