"""Gives a linear estimator a model."""

import time
from contextlib import nullcontext

from sklearn.utils import check_array

from pysvm._estimator.drafts import refit
from pysvm._estimator.progress import progress_bar
from pysvm._estimator.reporting import warn_if_unconverged
from pysvm._linear.attributes import attributes_of, linear_model_of
from pysvm._linear.reading import read_data, spec_of
from pysvm._model.blocks import all_finite
from pysvm._model.linear import LinearData, LinearModel, LinearSpec, fit_linear
from pysvm._typing import Estimator, Input, State


def _earlier_model(estimator: Estimator, data: LinearData) -> LinearModel | None:
    """The last model, if it is wanted and can serve for this data."""
    if not (estimator.warm_start and hasattr(estimator, "coef_")):
        return None
    model = linear_model_of(estimator)
    fits = model.coefficients.shape == (data.output_count, data.rows.shape[1])
    return (
        model if fits and all_finite(model.coefficients) and all_finite(model.intercepts) else None
    )


def _train(estimator: Estimator, spec: LinearSpec, data: LinearData, started: float) -> LinearModel:
    earlier = _earlier_model(estimator, data)
    try:
        with progress_bar(estimator, "problems") if estimator.verbose else nullcontext() as show:
            model = fit_linear(spec, data, earlier, started, show)
    except OverflowError as error:
        cause = str(error)
    else:
        unit = "outputs" if data.outputs else "classes"
        warn_if_unconverged(spec, model.report.statuses, model.report.gaps, unit)
        return model
    check_array(data.rows, accept_sparse=True, input_name="X", estimator=estimator)
    raise ValueError(f"The fit is not finite: {cause}. X, y, C or the weights are too large.")


def fit_estimator(estimator: Estimator, X: Input, y: Input, sample_weight: Input) -> None:
    def draft() -> State:
        started, spec = time.monotonic(), spec_of(estimator)
        data, described = read_data(estimator, X, y, sample_weight)
        model = _train(estimator, spec, data, started)
        return described | attributes_of(model, spec, "classes_" in described)

    refit(estimator, draft, ("feature_names_in_", "_pysvm_label_format"))
