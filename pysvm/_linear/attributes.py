"""From a linear model to an estimator's fitted attributes, and back."""

import numpy as np
import scipy.sparse as sp
from sklearn.utils.validation import check_is_fitted

from pysvm._model.fitted import NO_REPORT, several_outputs_error
from pysvm._model.linear import LinearModel, LinearSpec
from pysvm._model.problem import EMPTY
from pysvm._typing import Estimator, State


def attributes_of(model: LinearModel, spec: LinearSpec, is_classifier: bool) -> State:
    has_rows = is_classifier or len(model.coefficients) > 1
    state = {
        "coef_": model.coefficients if has_rows else model.coefficients[0],
        # A label that is always or never present is a constant, whatever the parameters.
        "intercept_": model.intercepts if spec.constant or model.intercepts.any() else 0.0,
        "n_iter_": max(model.report.steps.tolist()),
        "objective_": model.report.objectives,
        "duality_gap_": model.report.gaps,
    }
    if is_classifier:
        state["probA_"], state["probB_"] = model.slopes, model.offsets
    return state


def check_not_labels(estimator: Estimator, holder: str) -> None:
    if hasattr(estimator, "_pysvm_label_format"):
        raise several_outputs_error(holder)


def linear_model_of(estimator: Estimator) -> LinearModel:
    """With whatever the user has made of ``coef_`` and ``intercept_``."""
    check_is_fitted(estimator)
    given = estimator.coef_
    coefficients = np.atleast_2d(
        np.asarray(given.toarray() if sp.issparse(given) else given, float)
    )
    intercepts = np.resize(
        np.asarray(getattr(estimator, "intercept_", 0), float), len(coefficients)
    )
    slopes, offsets = (getattr(estimator, name, EMPTY) for name in ("probA_", "probB_"))
    return LinearModel(coefficients, intercepts, slopes, offsets, NO_REPORT)
