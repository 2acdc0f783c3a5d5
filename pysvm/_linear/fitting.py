"""Gives a linear estimator a model."""

import time
from contextlib import nullcontext

import numpy as np
import scipy.sparse as sp
from sklearn.utils import check_array

from pysvm._estimator.drafts import refit
from pysvm._estimator.progress import progress_bar
from pysvm._estimator.reporting import warn_if_unconverged
from pysvm._linear.reading import read_data, spec_of
from pysvm._model.blocks import all_finite
from pysvm._model.linear import LinearData, LinearModel, LinearSpec, fit_linear
from pysvm._typing import Estimator, Floats, Input, State


def _earlier_model(estimator: Estimator, data: LinearData) -> tuple[Floats, Floats] | None:
    """The coefficients and the intercepts, if they are wanted and can serve for this data."""
    if not (estimator.warm_start and hasattr(estimator, "coef_")):
        return None
    coefficients, classes = estimator.coef_, len(data.class_weights)
    coefficients = np.atleast_2d(
        coefficients.toarray() if sp.issparse(coefficients) else coefficients
    )
    outputs = classes if classes > 2 else 1
    intercepts = np.resize(getattr(estimator, "intercept_", 0.0), outputs)
    fits = coefficients.shape == (outputs, data.rows.shape[1])
    is_usable = fits and all_finite(coefficients) and all_finite(intercepts)
    return (coefficients, intercepts) if is_usable else None


def _train(estimator: Estimator, spec: LinearSpec, data: LinearData, started: float) -> LinearModel:
    earlier = _earlier_model(estimator, data)
    try:
        with progress_bar(estimator, "problems") if estimator.verbose else nullcontext() as show:
            model = fit_linear(spec, data, earlier, started, show)
    except OverflowError as error:
        cause = str(error)
    else:
        warn_if_unconverged(spec, model.report.statuses, model.report.gaps, "classes")
        return model
    check_array(data.rows, accept_sparse=True, input_name="X", estimator=estimator)
    raise ValueError(
        f"The fit is not finite: {cause}. X, y, C or the weights are too large, or X has NaN."
    )


def _attributes_of(model: LinearModel, spec: LinearSpec, is_classifier: bool) -> State:
    state = {
        "coef_": model.coefficients if is_classifier else model.coefficients[0],
        "intercept_": model.intercepts if spec.constant else 0.0,
        "n_iter_": max(model.report.steps.tolist()),
        "objective_": model.report.objectives,
        "duality_gap_": model.report.gaps,
    }
    if is_classifier:
        state["probA_"], state["probB_"] = model.slopes, model.offsets
    return state


def fit_estimator(estimator: Estimator, X: Input, y: Input, sample_weight: Input) -> None:
    def draft() -> State:
        started, spec = time.monotonic(), spec_of(estimator)
        data, described = read_data(estimator, X, y, sample_weight)
        model = _train(estimator, spec, data, started)
        return described | _attributes_of(model, spec, "classes_" in described)

    refit(estimator, draft, ("feature_names_in_",))
