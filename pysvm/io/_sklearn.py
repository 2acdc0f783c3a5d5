"""Conversion to and from scikit-learn. No other module touches its private attributes."""

import copy
from typing import Any

import numpy as np
import scipy.sparse as sp
from sklearn.svm import _classes as originals  # patch_sklearn leaves these alone
from sklearn.utils.validation import check_is_fitted

from pysvm._base import BaseSVM
from pysvm._model import explicit_csr, public_sign, signed_coefficients
from pysvm._patch import ESTIMATORS
from pysvm._typing import State
from pysvm.io._common import fitted_model, imported_result

_DESCRIPTIONS = (
    "classes_",
    "class_weight_",
    "n_features_in_",
    "feature_names_in_",
    "shape_fit_",
    "fit_status_",
    "n_iter_",
)
_CALLABLE_DATA = "_BaseLibSVM__Xfit"


def _copies(state: State, names: tuple[str, ...]) -> State:
    return {name: copy.deepcopy(state[name]) for name in names if name in state}


def _share_parameters(source: Any, target: Any, *, has_probabilities: bool) -> None:
    # A subclass's own list of parameters may leave out those that it fixes.
    shared = [
        name for name in target.get_params() if hasattr(source, name) and name != "probability"
    ]
    target.set_params(**{name: copy.copy(getattr(source, name)) for name in shared})
    if has_probabilities:  # scikit-learn warns about any other explicit value
        target.set_params(probability=True)


def to_sklearn(estimator: Any) -> Any:
    """Build the fitted scikit-learn estimator that has the same outputs.

    Use it for tools that need scikit-learn's exact class, such as skl2onnx and m2cgen, or to
    serve a model where pysvm is not installed.

    Parameters
    ----------
    estimator : fitted SVC, NuSVC, SVR, NuSVR, OneClassSVM, SVCCV or SVRCV
        A search gives its ``best_estimator_``.

    Returns
    -------
    twin : estimator of ``sklearn.svm``
        It shares no array with the original. Its two-class probabilities can differ by about
        0.005, because scikit-learn only approximates the sigmoid.

    Examples
    --------
    >>> import pysvm
    >>> type(pysvm.to_sklearn(pysvm.SVC().fit([[0], [1]], [0, 1])))
    <class 'sklearn.svm._classes.SVC'>
    """
    model = fitted_model(estimator)
    state = model.__dict__
    twin = next(
        getattr(originals, name) for name, cls in ESTIMATORS.items() if isinstance(model, cls)
    )()
    slopes, offsets = (
        np.array(state.get(name, ()), dtype=np.float64) for name in ("probA_", "probB_")
    )
    _share_parameters(model, twin, has_probabilities=len(slopes) > 0)
    twin.kernel, gamma, twin.coef0, twin.degree = model._kernel
    if "_kernel_call" in state:
        twin.kernel, X_fit = state["_kernel_call"]
        twin.__dict__[_CALLABLE_DATA] = copy.deepcopy(X_fit)

    vectors, coefficients = state["support_vectors_"], signed_coefficients(state)
    is_sparse = sp.issparse(vectors)
    if is_sparse:  # its compiled code takes int32 indices only
        parts = (vectors.data, vectors.indices.astype(np.int32), vectors.indptr.astype(np.int32))
        vectors, coefficients = (
            type(vectors)(parts, shape=vectors.shape, copy=True),
            explicit_csr(coefficients),
        )
    twin.__dict__.update(
        _copies(state, (*_DESCRIPTIONS, "dual_coef_", "intercept_")),
        support_=np.array(state["support_"], dtype=np.int32),
        support_vectors_=vectors if is_sparse else np.array(vectors, dtype=np.float64, order="C"),
        _sparse=is_sparse,
        _gamma=gamma,
        _n_support=np.tile(model.n_support_, 1 if "classes_" in state else 2),
        _dual_coef_=coefficients,
        _intercept_=np.array(model._intercept_),
        _probA=slopes,
        _probB=offsets,
        _effective_probability=len(slopes) > 0,
        _num_iter=np.atleast_1d(state["n_iter_"]).astype(np.int32),
    )
    if hasattr(model, "offset_"):
        twin.offset_ = model.offset_
    return twin


def from_sklearn(estimator: Any) -> BaseSVM:
    """Build the pysvm estimator that has the same outputs, and so give it fast prediction.

    Parameters
    ----------
    estimator : fitted SVC, NuSVC, SVR, NuSVR or OneClassSVM of ``sklearn.svm``
        It is not changed, and shares no array with the result.

    Returns
    -------
    model : estimator of pysvm
        Its ``kkt_gap_`` and ``objective_`` are NaN, since the training data is not known.

    Examples
    --------
    >>> import pysvm, sklearn.svm
    >>> pysvm.from_sklearn(sklearn.svm.SVC().fit([[0], [1]], [0, 1])).predict([[0.9]])
    array([1])
    """
    matches = [
        cls for name, cls in ESTIMATORS.items() if isinstance(estimator, getattr(originals, name))
    ]
    if not matches:
        raise TypeError(
            f"Expected one of {', '.join(ESTIMATORS)} from sklearn.svm; "
            f"got {type(estimator).__module__}.{type(estimator).__name__}."
        )
    check_is_fitted(estimator)
    state = estimator.__dict__
    model: BaseSVM = matches[0]()
    is_classifier = "classes_" in state
    _share_parameters(
        estimator, model, has_probabilities=is_classifier and len(estimator._probA) > 0
    )
    # Older releases miscount the support vectors of a sparse model without classes.
    counts = estimator.n_support_ if is_classifier else np.array([len(estimator.support_)])
    if is_classifier and len(counts) != len(estimator.classes_):
        raise ValueError(
            "This model was fitted with a class of zero weight, which leaves scikit-learn's own "
            "predictions wrong. Fit it again with pysvm."
        )

    sign = public_sign({"_n_support": counts})
    coefficients = estimator.dual_coef_
    coefficients = coefficients.toarray() if sp.issparse(coefficients) else coefficients
    coefficients = coefficients.reshape(max(1, len(counts) - 1), len(estimator.support_))
    result = imported_result(
        estimator.support_, counts, sign * coefficients, sign * estimator.intercept_
    )
    result.update(slopes=estimator._probA.copy(), offsets=estimator._probB.copy())
    kernel, vectors = estimator.kernel, estimator.support_vectors_.copy()
    if callable(kernel):
        model._kernel_call = (kernel, copy.deepcopy(state[_CALLABLE_DATA]))
        kernel, vectors = "precomputed", np.empty((0, 0))
    model._set_model(
        (kernel, float(estimator._gamma), float(model.coef0), int(model.degree)), vectors, result
    )
    model.__dict__.update(_copies(state, _DESCRIPTIONS))
    return model
