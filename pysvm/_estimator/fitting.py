"""Gives an estimator a model."""

import time
from contextlib import nullcontext

from pysvm._core import Output
from pysvm._estimator.attributes import OPTIONAL_ATTRIBUTES, attributes_of, fitted_state, model_in
from pysvm._estimator.drafts import refit
from pysvm._estimator.packing import DAMAGE, PackedModel, altered
from pysvm._estimator.parameters import wants_probabilities
from pysvm._estimator.progress import progress_bar
from pysvm._estimator.reading import finite_matrix, read_outputs, seeded, spec_of
from pysvm._estimator.reporting import warn_if_unconverged
from pysvm._model.density import MARKS_KEY, density_marks
from pysvm._model.fitted import FittedModel
from pysvm._model.integrity import check_remainder
from pysvm._model.prediction import predict
from pysvm._model.problem import FitSpec, TrainingData
from pysvm._model.training import fit
from pysvm._typing import Estimator, Input, State


def _earlier_model(estimator: Estimator) -> FittedModel | None:
    if not (estimator.warm_start and "_pysvm_packed" in estimator.__dict__):
        return None
    state = fitted_state(estimator)
    try:
        model = model_in(state, estimator._pysvm_formulation)
        check_remainder(model, state["shape_fit_"][0])
    except DAMAGE as error:
        raise altered(estimator, error) from error
    return model


def train(
    estimator: Estimator, spec: FitSpec, data: TrainingData, started: float | None = None
) -> FittedModel:
    """`fit`, with the estimator's seed, warm start, progress bar and warnings."""
    matrix = finite_matrix(estimator, spec, data.rows)
    spec, earlier = seeded(estimator, spec), _earlier_model(estimator)
    unit = "outputs" if data.outputs else "pairs"
    with progress_bar(estimator, unit) if estimator.verbose else nullcontext() as on_progress:
        model = fit(spec, data, matrix, earlier=earlier, started=started, on_progress=on_progress)
    unit = unit if data.outputs else "pairs of classes"
    warn_if_unconverged(spec, model.report.statuses, model.report.gaps, unit)
    if spec.formulation == "one_class" and wants_probabilities(estimator):
        decisions = predict(model, matrix.values, Output.pair_values, spec.n_jobs)
        return model._replace(file_notes={MARKS_KEY: density_marks(decisions, data.weights)})
    return model


def _state_of(model: FittedModel, data: TrainingData | None) -> State:
    state = attributes_of(model, data)
    state["_pysvm_packed"] = PackedModel(model.formulation)
    return state


def adopt(estimator: Estimator, model: FittedModel, data: TrainingData | None = None) -> Estimator:
    """Make a new estimator a fitted one. It takes over the model's arrays."""
    estimator.__dict__.update(_state_of(model, data))
    return estimator


def fit_estimator(estimator: Estimator, X: Input, y: Input, sample_weight: Input) -> None:
    def draft() -> State:
        started, spec = time.monotonic(), spec_of(estimator)
        data = read_outputs(estimator, spec, X, y, sample_weight)
        return _state_of(train(estimator, spec, data, started), data)

    refit(estimator, draft, OPTIONAL_ATTRIBUTES)
