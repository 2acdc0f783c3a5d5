"""A fitted model: its attributes and its predictions."""

from typing import Any, ClassVar

import numpy as np
import scipy.sparse as sp
from sklearn import get_config
from sklearn.base import BaseEstimator
from sklearn.exceptions import NotFittedError
from sklearn.utils.metadata_routing import AutoRequestMixin

from pysvm import _core
from pysvm._blocks import core_layout, row_blocks
from pysvm._packing import DAMAGE, PackedModel, altered, public_sign, signed_coefficients
from pysvm._saving import restored_model, saved_model
from pysvm._sealing import seal
from pysvm._threads import thread_count
from pysvm._typing import Array, FittedKernel, Floats, Input, Matrix, State
from pysvm._validation import (
    call_kernel,
    check_matrix,
    count_rows,
    frame_values,
    is_plain_array,
    refuse_non_finite,
)

__all__ = ["SVMModel", "as_csr", "evaluate", "explicit_csr", "public_sign", "signed_coefficients"]

_NO_SIGMOIDS = np.empty(0)


def as_csr(*arguments: Any, **options: Any) -> Matrix:
    """A CSR matrix of the type that scikit-learn is set to return."""
    wants_array = get_config().get("sparse_interface") == "sparray"
    return (sp.csr_array if wants_array else sp.csr_matrix)(*arguments, **options)


def explicit_csr(values: Floats) -> Matrix:
    """A CSR matrix that stores its zeros too, as scikit-learn's ``dual_coef_`` does."""
    rows, count = values.shape
    columns = np.tile(np.arange(count, dtype=np.int32), rows)
    starts = np.arange(rows + 1, dtype=np.int32 if values.size < 2**31 else np.int64) * count
    return as_csr((values.ravel(), columns, starts), shape=values.shape)


def _prediction_rows(estimator: object, state: State, X: Input) -> Matrix:
    if "_pysvm_kernel_call" in state:
        function, X_fit = state["_pysvm_kernel_call"]
        return call_kernel(function, X, X_fit, (count_rows(X), state["shape_fit_"][0]))
    if (
        is_plain_array(X)
        and X.shape[1] == state["n_features_in_"]
        and state.get("feature_names_in_") is None
    ):
        return X
    if (values := frame_values(state, X)) is not None:
        return values
    X = check_matrix(estimator, X, reset=False)
    if sp.issparse(X) and not sp.issparse(state["support_vectors_"]):
        raise ValueError(
            f"cannot use sparse input in {type(estimator).__name__!r} trained on dense data"
        )
    return X


def evaluate(estimator: object, state: State, rows: Matrix, output: _core.Output) -> Floats:
    """The model's output for checked rows. With a callable kernel, they hold its values."""
    threads, count = 1, rows.shape[0]
    if count > 1:
        threads, rows = thread_count(state["n_jobs"]), core_layout(rows)
    sigmoids = state.get("probA_", _NO_SIGMOIDS), state.get("probB_", _NO_SIGMOIDS)
    few_rows = count <= _core.dense_tile_size  # they meet each support vector just once
    try:
        predictor = state["_pysvm_packed"].get(state, threads, few_rows=few_rows)
        result: Floats | None = predictor.predict(
            rows, output, state["intercept_"], public_sign(state), *sigmoids, threads
        )
    except DAMAGE as error:
        raise altered(estimator, error) from error
    if result is None:
        raise refuse_non_finite(estimator, rows)
    return result


def _dense_rows(values: Floats, columns: Array, starts: Array, width: int) -> Floats:
    """The array that the parts of a CSR matrix describe."""
    dense = np.zeros((len(starts) - 1, width))
    for block in row_blocks(*dense.shape):
        edges = starts[block.start : block.stop + 1]
        entries = slice(edges[0], edges[-1])
        part = (values[entries], columns[entries], edges - edges[0])
        sp.csr_array(part, shape=dense[block].shape).toarray(out=dense[block])
    return dense


class SVMModel(AutoRequestMixin, BaseEstimator):  # type: ignore[misc]
    """What the five estimators share once they are fitted.

    `fit` replaces ``__dict__`` in one step, and a prediction reads it once. So a prediction
    sees one whole model, even while another thread is fitting.

    Private names start with ``_pysvm_``, which leaves all others to users' subclasses.
    """

    _pysvm_formulation: ClassVar[_core.Formulation]
    _pysvm_kernel: FittedKernel
    _pysvm_kernel_call: tuple[Any, Input]  # only for a callable kernel: it, and the training data
    _pysvm_precedence: Array  # only from a LIBSVM file: each class's place in settling ties
    _n_support: Array
    kernel: Any
    dual_coef_: Matrix
    intercept_: Floats

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self.kernel == "precomputed"
        tags.input_tags.sparse = self.kernel != "precomputed"
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return "_pysvm_packed" in self.__dict__

    def _pysvm_fitted_state(self) -> State:
        state = self.__dict__
        if "_pysvm_packed" not in state:
            raise NotFittedError(
                f"This {type(self).__name__} instance is not fitted yet. Call 'fit' with "
                "appropriate arguments before using this estimator."
            )
        return state

    def _pysvm_set_model(
        self, kernel: FittedKernel, support_vectors: Matrix, result: State
    ) -> None:
        """Set the fitted attributes from a model in the core's terms. It takes over the arrays."""
        self._pysvm_kernel = kernel
        self._n_support = result["counts"].astype(np.int32)
        sign = public_sign(self.__dict__)
        vectors = support_vectors.astype(np.float64, copy=False)
        coefficients = sign * result["coefficients"] + 0.0  # adding zero turns -0.0 into 0.0
        if sp.issparse(vectors):
            vectors, coefficients = as_csr(vectors), explicit_csr(coefficients)
        self.support_ = seal(result["support"].astype(np.int32))
        self.support_vectors_, self.dual_coef_ = seal(vectors), seal(coefficients)
        self.intercept_ = sign * result["intercepts"] + 0.0
        self.n_iter_ = np.minimum(result["steps"], 2**31 - 1).astype(np.int32)
        self.fit_status_ = int(result["statuses"].any())
        self.kkt_gap_ = result["gaps"]
        self.objective_ = result["objectives"]
        if len(self._n_support) == 1:
            self.n_iter_ = int(result["steps"][0])
        self._pysvm_packed = PackedModel()

    def _pysvm_predict(self, state: State, X: Input, output: _core.Output) -> Floats:
        return evaluate(self, state, _prediction_rows(self, state, X), output)

    # What these properties compute is sealed, since an edit of it would be lost.

    @property
    def n_support_(self) -> Array:
        """The number of support vectors in each class."""
        return seal(self._pysvm_fitted_state()["_n_support"].copy())

    @property
    def coef_(self) -> Matrix:
        """The weights of the features, for each pair of classes. Linear kernel only."""
        if self.kernel != "linear" or self._pysvm_fitted_state()["_pysvm_kernel"][0] != "linear":
            raise AttributeError("coef_ is only available when using a linear kernel")
        state = self.__dict__
        threads, width = thread_count(state["n_jobs"]), state["shape_fit_"][1]
        try:
            values, columns, starts = state["_pysvm_packed"].get(state, threads).normals()
        except DAMAGE as error:
            raise altered(self, error) from error
        if public_sign(state) < 0:
            values = -values
        if not sp.issparse(state["support_vectors_"]):
            return seal(_dense_rows(values, columns, starts, width))
        if starts[-1] < 2**31:  # or SciPy would widen all the columns to match
            starts = starts.astype(np.int32)
        return seal(as_csr((values, columns, starts), shape=(len(starts) - 1, width)))

    # Tools written for scikit-learn use these three names.

    @property
    def _gamma(self) -> float:
        return self.__dict__["_gamma"] if "_gamma" in self.__dict__ else self._pysvm_kernel[1]

    @_gamma.setter
    def _gamma(self, value: float) -> None:
        if type(self).__module__.startswith("pysvm."):  # a subclass may have its own use for it
            raise AttributeError("The kernel of a fitted model cannot be changed. Fit it again.")
        self.__dict__["_gamma"] = value

    @property
    def _intercept_(self) -> Floats:
        return seal(public_sign(self._pysvm_fitted_state()) * self.intercept_)

    @property
    def _dual_coef_(self) -> Matrix:
        return seal(public_sign(self._pysvm_fitted_state()) * self.dual_coef_)

    @_dual_coef_.setter
    def _dual_coef_(self, value: Matrix) -> None:
        self.dual_coef_ = seal(public_sign(self._pysvm_fitted_state()) * value)

    def to_sklearn(self) -> Any:
        """Return the equivalent scikit-learn estimator. See `pysvm.to_sklearn`."""
        from pysvm.io import to_sklearn  # noqa: PLC0415 - it builds on this module

        return to_sklearn(self)

    def __getstate__(self) -> State:
        return saved_model(super().__getstate__())

    def __setstate__(self, state: State) -> None:
        super().__setstate__(restored_model(self, state))
