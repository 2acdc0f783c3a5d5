"""A `FittedModel` as an estimator's fitted attributes, and back.

Users may edit or replace those, as in scikit-learn, so they have the last word on the model.
"""

from typing import Any

import numpy as np
import scipy.sparse as sp
from sklearn import get_config
from sklearn.exceptions import NotFittedError

from pysvm._estimator.sealing import seal
from pysvm._model.csr import canonical_csr
from pysvm._model.fitted import NO_REPORT, FitReport, FittedModel
from pysvm._model.integrity import check_expansion
from pysvm._model.kernels import KernelSpec, shape_of
from pysvm._model.problem import CLASSIFIERS, EMPTY, TrainingData
from pysvm._typing import Estimator, Floats, Matrix, State

#: What one model has, and the next may not.
OPTIONAL_ATTRIBUTES = (
    "n_features_in_",
    "feature_names_in_",
    "_pysvm_file_notes",
    "_pysvm_kernel_call",
    "_pysvm_label_format",
    "_pysvm_precedence",
)


def public_sign(classes: int) -> float:
    """The core favours the first class of a pair. scikit-learn shows two-class models negated."""
    return -1.0 if classes == 2 else 1.0


def as_csr(source: Any, **options: Any) -> Matrix:
    """A CSR matrix of the type that scikit-learn is set to return."""
    kind = sp.csr_array if get_config().get("sparse_interface") == "sparray" else sp.csr_matrix
    return source if type(source) is kind else kind(source, **options)


def explicit_csr(values: Floats) -> Matrix:
    """A CSR matrix that stores its zeros too, as scikit-learn's ``dual_coef_`` does."""
    rows, count = values.shape
    columns = np.empty(values.shape, dtype=np.int32)
    columns[:] = np.arange(count, dtype=np.int32)
    starts = np.arange(rows + 1, dtype=np.int32 if values.size < 2**31 else np.int64) * count
    return as_csr((values.ravel(), columns.ravel(), starts), shape=values.shape)


def _report_attributes(model: FittedModel) -> State:
    if (report := model.report) is NO_REPORT:
        none, unknown = np.zeros(len(model.intercepts), int), np.full(len(model.intercepts), np.nan)
        report = FitReport(none, none, unknown, unknown.copy())
    steps, has_pairs = report.steps, len(model.counts) > 1 or len(report.steps) > 1
    return {
        "n_iter_": np.minimum(steps, 2**31 - 1).astype(np.int32) if has_pairs else steps.item(),
        "fit_status_": 1 if np.count_nonzero(report.statuses) else 0,
        "kkt_gap_": report.gaps,
        "objective_": report.objectives,
    }


def attributes_of(model: FittedModel, data: TrainingData | None = None) -> State:
    """They take over the model's arrays, which may be too large to copy. It is then spent."""
    vectors, coefficients, intercepts = model.vectors, model.coefficients, model.intercepts
    show = np.subtract if public_sign(len(model.counts)) < 0 else np.add  # neither leaves a -0.0
    show(0.0, coefficients, coefficients)
    show(0.0, intercepts, intercepts)
    if not isinstance(vectors, np.ndarray):
        vectors, coefficients = as_csr(vectors), explicit_csr(coefficients)
    rows = model.width if model.kernel.is_precomputed else len(model.support)
    state = {
        "shape_fit_": shape_of(data.rows) if data else (rows, model.width),
        "support_": seal(model.support.astype(np.int32, copy=False)),
        "support_vectors_": seal(vectors),
        "dual_coef_": seal(coefficients),
        "intercept_": intercepts,
        "_n_support": model.counts.astype(np.int32, copy=False),
        "_pysvm_kernel": tuple(model.kernel),
        **_report_attributes(model),
    }
    if model.is_classifier:
        state["classes_"] = model.classes
        state["class_weight_"] = data.class_weights if data else np.ones(len(model.classes))
        state["probA_"], state["probB_"] = model.slopes, model.offsets
    if model.kernel_call:
        state["_pysvm_kernel_call"] = model.kernel_call
    else:
        state["n_features_in_"] = model.width
    if data and data.feature_names is not None:
        state["feature_names_in_"] = data.feature_names
    if model.precedence is not None:
        state["_pysvm_precedence"] = model.precedence
    if model.label_format:
        state["_pysvm_label_format"] = model.label_format
    if model.quantiles is not None:
        state["_pysvm_quantiles"] = model.quantiles
    if model.file_notes:
        state["_pysvm_file_notes"] = model.file_notes
    if model.C is not None:
        state["_pysvm_fitted_C"] = model.C
    return state


def fitted_state(estimator: Estimator) -> State:
    """A fit replaces ``__dict__`` in one step. So whoever reads it once sees one whole model."""
    state: State = estimator.__dict__
    if "_pysvm_packed" not in state:
        raise NotFittedError(
            f"This {type(estimator).__name__} instance is not fitted yet. Call 'fit' with "
            "appropriate arguments before using this estimator."
        )
    return state


def _readable(matrix: Matrix) -> Matrix:
    if type(matrix) is np.ndarray:
        return matrix
    return canonical_csr(matrix) if sp.issparse(matrix) else np.asarray(matrix)


def model_in(state: State, formulation: str) -> FittedModel:
    """The model that the attributes now describe. It shares their arrays, and has no report."""
    kernel, counts = KernelSpec(*state["_pysvm_kernel"]), state["_n_support"]
    coefficients, intercepts = (
        _readable(state["dual_coef_"]),
        np.asarray(state["intercept_"], float),
    )
    if not isinstance(coefficients, np.ndarray):
        coefficients = coefficients.toarray()
    coefficients = coefficients.astype(np.float64, casting="same_kind", copy=False)
    if public_sign(len(counts)) < 0:
        coefficients, intercepts = -coefficients, -intercepts
    has_classes = formulation in CLASSIFIERS  # a regressor's subclass may have its own `classes_`
    model = FittedModel(
        formulation=formulation,
        kernel=kernel,
        width=state["shape_fit_"][0 if kernel.is_precomputed else 1],
        support=np.asarray(state["support_"]),
        vectors=_readable(state["support_vectors_"]),
        counts=counts,
        coefficients=coefficients,
        intercepts=intercepts,
        classes=state["classes_"] if has_classes else EMPTY,
        slopes=state["probA_"] if has_classes else EMPTY,
        offsets=state["probB_"] if has_classes else EMPTY,
        precedence=state.get("_pysvm_precedence"),
        kernel_call=state.get("_pysvm_kernel_call"),
        label_format=state.get("_pysvm_label_format"),
        quantiles=state.get("_pysvm_quantiles"),
        file_notes=state.get("_pysvm_file_notes", {}),
        C=state.get("_pysvm_fitted_C"),
    )
    check_expansion(model)
    return model
