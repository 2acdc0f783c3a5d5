"""An estimator's twin in ``sklearn.svm``. No other module touches a twin's private attributes."""

import copy
from importlib import import_module
from typing import Any

import numpy as np
import scipy.sparse as sp
from sklearn.utils.validation import check_is_fitted

from pysvm._estimator.attributes import as_csr, explicit_csr, public_sign
from pysvm._estimator.packing import model_of
from pysvm._estimator.parameters import own_class
from pysvm._model.csr import canonical_csr
from pysvm._model.density import MARKS_KEY
from pysvm._model.fitted import FittedModel
from pysvm._model.kernels import KernelSpec
from pysvm._model.problem import EMPTY
from pysvm._model.rounding import for_export
from pysvm._typing import Estimator, Floats, State
from pysvm._warnings import warn

_THEIR_KERNELS = ("linear", "poly", "rbf", "sigmoid", "precomputed")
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


def twin_class(cls: type) -> Any:
    """From a module that `patch_sklearn` leaves alone. It is slow to import, so that waits."""
    name = own_class(cls).__name__
    return getattr(import_module("sklearn.svm._classes"), name.removeprefix("Quantile"))


def copy_description(source: Estimator, target: Estimator) -> None:
    """Copy the parameters that both have, and the attributes that describe the fit.

    `probability` is left out, since scikit-learn warns about it even if it is False.
    """
    # A subclass's own list of parameters may leave out those that it fixes.
    shared = [
        name for name in target.get_params() if hasattr(source, name) and name != "probability"
    ]
    target.set_params(**{name: copy.copy(getattr(source, name)) for name in shared})
    state = source.__dict__
    target.__dict__.update(copy.deepcopy({n: state[n] for n in _DESCRIPTIONS if n in state}))


def _leaning_intercepts(model: FittedModel) -> Floats:
    """scikit-learn takes zero for negative. Where the model does not, one more bit makes up."""
    raised = np.nextafter(model.intercepts, np.inf)
    return np.where(model.lean_to_first() & np.isfinite(model.intercepts), raised, model.intercepts)


def _twin_attributes(model: FittedModel) -> State:
    vectors, is_sparse = model.vectors, sp.issparse(model.vectors)
    sign = public_sign(len(model.counts))
    signed = np.array(model.coefficients, dtype=np.float64, order="C")
    public = sign * signed + 0.0  # adding zero turns -0.0 into 0.0
    if is_sparse:  # its compiled code takes int32 indices only
        arrays = (vectors.data, vectors.indices.astype(np.int32), vectors.indptr.astype(np.int32))
        vectors = as_csr(arrays, shape=vectors.shape, copy=True)
        signed, public = explicit_csr(signed), explicit_csr(public)
    return {
        "support_": np.array(model.support, dtype=np.int32),
        "support_vectors_": vectors if is_sparse else np.array(vectors, np.float64, order="C"),
        "dual_coef_": public,
        "intercept_": sign * model.intercepts,
        "_sparse": is_sparse,
        "_gamma": model.kernel.gamma,
        "_n_support": np.tile(model.counts, 1 if model.is_classifier else 2).astype(np.int32),
        "_dual_coef_": signed,
        "_intercept_": _leaning_intercepts(model),
        "_probA": np.array(model.slopes, dtype=np.float64),
        "_probB": np.array(model.offsets, dtype=np.float64),
        "_effective_probability": len(model.slopes) > 0,
    }


def _through_a_callable(model: FittedModel) -> FittedModel:
    """The same model, as if its support vectors had been all the training rows."""
    from pysvm._estimator.pairwise import callable_of  # noqa: PLC0415  # it is slow to import

    rows = model.vectors if len(model.support) else np.zeros((1, model.width))
    return model._replace(
        kernel=model.kernel._replace(name="precomputed"),
        width=rows.shape[0],
        support=np.arange(len(model.support)),
        vectors=np.empty((0, 0)),
        kernel_call=(callable_of(model.kernel), rows),
    )


def twin_of(estimator: Estimator) -> Estimator:
    """The fitted scikit-learn estimator that has the same outputs."""
    model = model_of(estimator)
    model.check_single_output("An SVM of scikit-learn")
    if len(model.classes) == 1:
        raise ValueError("scikit-learn has no classifier of one class.")
    model, twin = for_export(model), twin_class(type(estimator))()
    copy_description(estimator, twin)
    if model.kernel.name not in _THEIR_KERNELS:
        model = _through_a_callable(model)
        twin.shape_fit_ = model.width, twin.shape_fit_[1]
    if MARKS_KEY in model.file_notes:
        warn("scikit-learn's OneClassSVM has no probabilities, so the result lacks predict_proba.")
    if len(model.slopes) and "probability" in twin.get_params():
        twin.set_params(probability=True)
    elif len(model.slopes):
        warn(
            f"This release of scikit-learn has no probabilities in {type(twin).__name__}, so the "
            "result lacks predict_proba. to_onnx and save_libsvm_model keep them."
        )
        model = model._replace(slopes=EMPTY, offsets=EMPTY)
    if model.precedence is not None and len(model.classes) > 2 and not estimator.break_ties:
        warn(
            "This model gives a tied vote to the first class in the order of its LIBSVM file, but "
            "scikit-learn gives it to the lowest label. With break_ties=True the two agree."
        )
    twin.kernel, _, twin.coef0, twin.degree = model.kernel
    twin.__dict__.update(_twin_attributes(model))
    twin._num_iter = np.atleast_1d(estimator.n_iter_).astype(np.int32)
    if model.kernel_call:
        twin.kernel, X_fit = model.kernel_call
        setattr(twin, _CALLABLE_DATA, copy.deepcopy(X_fit))
    if model.formulation == "one_class":
        twin.offset_ = estimator.offset_
    return twin


def model_of_twin(twin: Estimator, formulation: str) -> FittedModel:
    """It shares no array with the twin."""
    check_is_fitted(twin)
    state = twin.__dict__
    counts, classes = twin.n_support_, state.get("classes_", EMPTY)
    if len(classes) not in (0, len(counts)):
        raise ValueError(
            "This model was fitted with a class of zero weight, which leaves scikit-learn's own "
            "predictions wrong. Fit it again with pysvm."
        )
    sign, coefficients = public_sign(len(classes)), twin.dual_coef_
    coefficients = coefficients.toarray() if sp.issparse(coefficients) else coefficients
    call = (twin.kernel, copy.deepcopy(state[_CALLABLE_DATA])) if callable(twin.kernel) else None
    name = "precomputed" if call else twin.kernel
    vectors = np.empty((0, 0)) if call else twin.support_vectors_.copy()
    return FittedModel(
        formulation=formulation,
        kernel=KernelSpec(name, float(twin._gamma), float(twin.coef0), int(twin.degree)),
        width=twin.shape_fit_[0 if name == "precomputed" else 1],
        support=twin.support_.copy(),
        vectors=canonical_csr(vectors) if sp.issparse(vectors) else vectors,
        counts=counts.copy(),
        coefficients=sign * coefficients.reshape(max(1, len(counts) - 1), len(twin.support_)),
        intercepts=sign * twin.intercept_,
        classes=classes.copy(),
        # From 1.11 on, scikit-learn has no sigmoids.
        slopes=np.array(state.get("_probA", ()), dtype=np.float64),
        offsets=np.array(state.get("_probB", ()), dtype=np.float64),
        kernel_call=call,
    )
