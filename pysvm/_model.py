"""A fitted model: its attributes, its predictions, and how it is saved."""

from typing import Any, ClassVar

import numpy as np
import scipy.sparse as sp
from sklearn import get_config
from sklearn.base import BaseEstimator
from sklearn.exceptions import NotFittedError

from pysvm import _core
from pysvm._threads import thread_count
from pysvm._typing import Array, Floats, Input, Matrix, State
from pysvm._validation import (
    call_kernel,
    canonical_csr,
    check_matrix,
    count_rows,
    frame_values,
    is_plain_array,
    refuse_non_finite,
)

#: Raised whenever the saved state changes meaning. `__setstate__` must then migrate older ones.
FORMAT_VERSION = 1
_VERSION_KEY = "_pysvm_format"
_NO_SIGMOIDS = np.empty(0)
_OWN_ORDER = np.empty(0, dtype=np.intp)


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


def core_kernel(name: str, gamma: float, coef0: float, degree: int) -> _core.Kernel:
    return _core.Kernel(name, gamma, coef0, degree)


def public_sign(state: State) -> float:
    """The core favours the first class of a pair. scikit-learn shows two-class models negated."""
    return -1.0 if len(state["_n_support"]) == 2 else 1.0


def signed_coefficients(state: State) -> Floats:
    """``dual_coef_`` as a dense array, with the core's sign."""
    coefficients = state["dual_coef_"]
    if sp.issparse(coefficients):
        coefficients = canonical_csr(coefficients).toarray()
    return np.multiply(coefficients, public_sign(state), dtype=np.float64)


class _PackedModel:
    """The core's copy of a model. It is built on first use, and again if an array is replaced."""

    def __init__(self) -> None:
        self._held: tuple[Any, Any, Any, bytes, _core.Predictor] | None = None
        self._is_new = True

    def get(self, state: State, threads: int, *, few_rows: bool = False) -> _core.Predictor:
        vectors, coefficients = state["support_vectors_"], state["dual_coef_"]
        support, counts = state["support_"], state["_n_support"].tobytes()
        if len(state.get("classes_", [0])) != len(state["_n_support"]):
            raise ValueError("the classes and their counts of support vectors disagree")
        if self._held:
            old_vectors, old_coefficients, old_support, old_counts, predictor = self._held
            is_same = old_vectors is vectors and old_coefficients is coefficients
            if is_same and old_support is support and old_counts == counts:
                return predictor
        # A model that is loaded to answer one small request need never be packed.
        single_use, self._is_new = self._is_new and few_rows and not sp.issparse(vectors), False
        predictor = _core.Predictor(
            core_kernel(*state["_kernel"]),
            canonical_csr(vectors).copy() if sp.issparse(vectors) else np.asarray(vectors),
            support,
            state["_n_support"],
            signed_coefficients(state),
            state.get("_precedence", _OWN_ORDER),
            state["shape_fit_"][0 if state["_kernel"][0] == "precomputed" else 1],
            threads,
            single_use,
        )
        if not single_use:
            self._held = (vectors, coefficients, support, counts, predictor)
        return predictor


class SVMModel(BaseEstimator):  # type: ignore[misc]
    """What the five estimators share once they are fitted.

    `fit` replaces ``__dict__`` in one step, and a prediction reads it once. So a prediction
    sees one whole model, even while another thread is fitting.
    """

    _formulation: ClassVar[_core.Formulation]
    kernel: Any
    _kernel: tuple[str, float, float, int]  # name, gamma, coef0 and degree, as they were fitted
    _kernel_call: tuple[Any, Input]  # only for a callable kernel: it, and the training data
    _n_support: Array
    _precedence: Array  # only from a LIBSVM file: each class's place in the order that settles ties
    dual_coef_: Matrix
    intercept_: Floats

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self.kernel == "precomputed"
        tags.input_tags.sparse = self.kernel != "precomputed"
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return "_packed" in self.__dict__

    def _fitted_state(self) -> State:
        state = self.__dict__
        if "_packed" not in state:
            raise NotFittedError(
                f"This {type(self).__name__} instance is not fitted yet. Call 'fit' with "
                "appropriate arguments before using this estimator."
            )
        return state

    def _set_model(
        self,
        kernel: tuple[str, float, float, int],
        support_vectors: Matrix,
        result: State,
    ) -> None:
        """Set the fitted attributes from a model in the core's terms."""
        self._kernel = kernel
        self._n_support = result["counts"].astype(np.int32)
        sign = public_sign(self.__dict__)
        self.support_ = result["support"].astype(np.int32)
        self.support_vectors_ = support_vectors.astype(np.float64, copy=False)
        self.dual_coef_ = sign * result["coefficients"] + 0.0  # adding zero turns -0.0 into 0.0
        self.intercept_ = sign * result["intercepts"] + 0.0
        if sp.issparse(support_vectors):
            self.support_vectors_ = as_csr(self.support_vectors_)
            self.dual_coef_ = explicit_csr(self.dual_coef_)
        self.n_iter_ = np.minimum(result["steps"], 2**31 - 1).astype(np.int32)
        self.fit_status_ = int(result["statuses"].any())
        self.kkt_gap_ = result["gaps"]
        self.objective_ = result["objectives"]
        if len(self._n_support) == 1:
            self.n_iter_ = int(result["steps"][0])
        self._packed = _PackedModel()

    def _prediction_rows(self, state: State, X: Input) -> Matrix:
        if "_kernel_call" in state:
            function, X_fit = state["_kernel_call"]
            return call_kernel(function, X, X_fit, (count_rows(X), state["shape_fit_"][0]))
        if (
            is_plain_array(X)
            and X.shape[1] == state["n_features_in_"]
            and state.get("feature_names_in_") is None
        ):
            return X
        if (values := frame_values(state, X)) is not None:
            return values
        X = check_matrix(self, X, reset=False)
        if sp.issparse(X) and not sp.issparse(state["support_vectors_"]):
            raise ValueError(
                f"cannot use sparse input in {type(self).__name__!r} trained on dense data"
            )
        return X

    def _predict(self, state: State, X: Input, output: _core.Output) -> Floats:
        X = self._prediction_rows(state, X)
        threads = thread_count(state["n_jobs"]) if X.shape[0] > 1 else 1
        sigmoids = state.get("probA_", _NO_SIGMOIDS), state.get("probB_", _NO_SIGMOIDS)
        few_rows = X.shape[0] <= _core.dense_tile_size  # they meet each support vector just once
        try:
            predictor = state["_packed"].get(state, threads, few_rows=few_rows)
            result: Floats | None = predictor.predict(
                X, output, state["intercept_"], public_sign(state), *sigmoids, threads
            )
        except (ValueError, TypeError) as error:
            raise ValueError(
                f"The internal representation of {type(self).__name__} was altered: {error}"
            ) from error
        if result is None:
            raise refuse_non_finite(self, X)
        return result

    @property
    def n_support_(self) -> Array:
        """The number of support vectors in each class."""
        counts: Array = self._fitted_state()["_n_support"]
        return counts.copy()

    @property
    def coef_(self) -> Matrix:
        """The weights of the features, for each pair of classes. Linear kernel only."""
        if self.kernel != "linear" or self._fitted_state()["_kernel"][0] != "linear":
            raise AttributeError("coef_ is only available when using a linear kernel")
        state = self.__dict__
        predictor = state["_packed"].get(state, thread_count(state["n_jobs"]))
        values, columns, starts = predictor.normals()
        shape = (len(starts) - 1, state["shape_fit_"][1])
        coef = as_csr((public_sign(state) * values, columns, starts), shape=shape)
        if sp.issparse(state["support_vectors_"]):
            coef.data.flags.writeable = False
            return coef
        coef = coef.toarray()
        coef.flags.writeable = False
        return coef

    # Tools written for scikit-learn use these three names.

    @property
    def _gamma(self) -> float:
        return self._kernel[1]

    @property
    def _intercept_(self) -> Floats:
        return public_sign(self._fitted_state()) * self.intercept_

    @property
    def _dual_coef_(self) -> Matrix:
        return public_sign(self._fitted_state()) * self.dual_coef_

    @_dual_coef_.setter
    def _dual_coef_(self, value: Matrix) -> None:
        self.dual_coef_ = public_sign(self._fitted_state()) * value

    def to_sklearn(self) -> Any:
        """Return the equivalent scikit-learn estimator. See `pysvm.to_sklearn`."""
        from pysvm.io import to_sklearn  # noqa: PLC0415 - it builds on this module

        return to_sklearn(self)

    def __getstate__(self) -> State:
        state = with_version(super().__getstate__())
        state.pop("_packed", None)
        return state

    def __setstate__(self, state: State) -> None:
        super().__setstate__(without_version(self, state))
        if "_kernel" in state:
            self._packed = _PackedModel()


def without_version(estimator: object, state: State) -> State:
    """A saved state less its format version, which must be one that this release knows."""
    state = dict(state)
    version = state.pop(_VERSION_KEY, FORMAT_VERSION)
    if version > FORMAT_VERSION:
        raise ValueError(
            f"This {type(estimator).__name__} was saved in pysvm's format version {version}, but "
            f"this release reads only up to version {FORMAT_VERSION}. Upgrade pysvm-smo."
        )
    return state


def with_version(state: State) -> State:
    return {**state, _VERSION_KEY: FORMAT_VERSION}
