"""Conversion to and from scikit-learn. No other module touches its private attributes."""

import copy
import warnings
from dataclasses import replace
from typing import Any

import numpy as np
import scipy.sparse as sp
from sklearn.svm import _classes as originals  # patch_sklearn leaves these alone
from sklearn.utils.validation import check_is_fitted

from pysvm._base import BaseSVM
from pysvm._model import as_csr, explicit_csr
from pysvm._patch import ESTIMATORS
from pysvm._typing import Floats, State
from pysvm.io._parts import ESTIMATOR_OF_KIND, Kernel, Parts, estimator_from, fitted_model, parts_of
from pysvm.io._rounding import for_export, for_import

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


def _share_parameters(source: Any, target: Any) -> None:
    """All but `probability`, which scikit-learn warns about even if it is False."""
    # A subclass's own list of parameters may leave out those that it fixes.
    shared = [
        name for name in target.get_params() if hasattr(source, name) and name != "probability"
    ]
    target.set_params(**{name: copy.copy(getattr(source, name)) for name in shared})


def _leaning_intercepts(parts: Parts) -> Floats:
    """scikit-learn takes zero for negative. Where the model does not, one more bit makes up."""
    raised = np.nextafter(parts.intercepts, np.inf)
    return np.where(parts.lean_to_first() & np.isfinite(parts.intercepts), raised, parts.intercepts)


def to_sklearn(estimator: Any) -> Any:
    """Build the fitted scikit-learn estimator that has the same outputs.

    Use it for tools that need scikit-learn's exact class, such as m2cgen, or to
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
    parts = for_export(parts_of(model))
    if len(parts.classes) == 1:
        raise ValueError("scikit-learn has no classifier of one class.")
    twin = next(
        getattr(originals, name) for name, cls in ESTIMATORS.items() if isinstance(model, cls)
    )()
    _share_parameters(model, twin)
    if len(parts.slopes) and "probability" in twin.get_params():
        twin.set_params(probability=True)
    elif len(parts.slopes):
        warnings.warn(
            f"This release of scikit-learn has no probabilities in {type(twin).__name__}, so the "
            "result lacks predict_proba. to_onnx and save_libsvm_model keep them.",
            stacklevel=2,
        )
        parts = replace(parts, slopes=np.empty(0), offsets=np.empty(0))
    if parts.tie_order is not None and len(parts.classes) > 2 and not model.break_ties:
        warnings.warn(
            "This model gives a tied vote to the first class in the order of its LIBSVM file, but "
            "scikit-learn gives it to the lowest label. With break_ties=True the two agree.",
            stacklevel=2,
        )
    twin.kernel, gamma, twin.coef0, twin.degree = parts.kernel
    if parts.kernel_call:
        twin.kernel, X_fit = parts.kernel_call
        twin.__dict__[_CALLABLE_DATA] = copy.deepcopy(X_fit)

    vectors, is_sparse = parts.vectors, sp.issparse(parts.vectors)
    signed, public = parts.coefficients, parts.public_sign * parts.coefficients + 0.0
    if is_sparse:  # its compiled code takes int32 indices only
        arrays = (vectors.data, vectors.indices.astype(np.int32), vectors.indptr.astype(np.int32))
        vectors = as_csr(arrays, shape=vectors.shape, copy=True)
        signed, public = explicit_csr(signed), explicit_csr(public)
    twin.__dict__.update(
        _copies(model.__dict__, (*_DESCRIPTIONS, "intercept_")),
        support_=np.array(parts.support, dtype=np.int32),
        support_vectors_=vectors if is_sparse else np.array(vectors, dtype=np.float64, order="C"),
        dual_coef_=public,
        _sparse=is_sparse,
        _gamma=gamma,
        _n_support=np.tile(parts.counts, 1 if parts.is_classifier else 2).astype(np.int32),
        _dual_coef_=signed,
        _intercept_=_leaning_intercepts(parts),
        _probA=np.array(parts.slopes, dtype=np.float64),
        _probB=np.array(parts.offsets, dtype=np.float64),
        _effective_probability=len(parts.slopes) > 0,
        _num_iter=np.atleast_1d(model.n_iter_).astype(np.int32),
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
    kinds = [
        kind
        for kind, cls in ESTIMATOR_OF_KIND.items()
        if isinstance(estimator, getattr(originals, cls.__name__))
    ]
    if not kinds:
        raise TypeError(
            f"Expected one of {', '.join(ESTIMATORS)} from sklearn.svm; "
            f"got {type(estimator).__module__}.{type(estimator).__name__}."
        )
    check_is_fitted(estimator)
    state = estimator.__dict__
    counts, classes = estimator.n_support_, state.get("classes_", np.empty(0))
    if len(classes) not in (0, len(counts)):
        raise ValueError(
            "This model was fitted with a class of zero weight, which leaves scikit-learn's own "
            "predictions wrong. Fit it again with pysvm."
        )

    sign = -1.0 if len(classes) == 2 else 1.0
    coefficients = estimator.dual_coef_
    coefficients = coefficients.toarray() if sp.issparse(coefficients) else coefficients
    coefficients = coefficients.reshape(max(1, len(counts) - 1), len(estimator.support_))
    is_callable = callable(estimator.kernel)
    name = "precomputed" if is_callable else estimator.kernel
    parts = Parts(
        kind=kinds[0],
        kernel=Kernel(name, float(estimator._gamma), float(estimator.coef0), int(estimator.degree)),
        width=estimator.shape_fit_[0 if name == "precomputed" else 1],
        support=estimator.support_,
        vectors=np.empty((0, 0)) if is_callable else estimator.support_vectors_.copy(),
        counts=counts,
        coefficients=sign * coefficients,
        intercepts=sign * estimator.intercept_,
        classes=classes,
        # From 1.11 on, scikit-learn has no sigmoids.
        slopes=np.array(state.get("_probA", ()), dtype=np.float64),
        offsets=np.array(state.get("_probB", ()), dtype=np.float64),
        kernel_call=(estimator.kernel, copy.deepcopy(state[_CALLABLE_DATA]))
        if is_callable
        else None,
    )
    model = estimator_from(for_import(parts))
    _share_parameters(estimator, model)
    model.__dict__.update(_copies(state, _DESCRIPTIONS))
    return model
