"""The fits of the commands: on all the rows, or on folds."""

import numpy as np
import scipy.sparse as sp

from pysvm import _core
from pysvm._estimator.reporting import warn_if_unconverged
from pysvm._model.fitted import FittedModel
from pysvm._model.kernels import KernelSpec
from pysvm._model.pairs import pairs_of
from pysvm._model.problem import FitSpec, TrainingData
from pysvm._model.training import fit
from pysvm._typing import Array, Floats
from pysvm.cli._outputs import predictions, predictions_with_probabilities


def is_constant(spec: FitSpec, data: TrainingData) -> bool:
    """Whether fewer than two classes have any weight."""
    return spec.is_classifier and bool(np.count_nonzero(data.class_totals()) < 2)


def constant_model(spec: FitSpec, data: TrainingData) -> FittedModel:
    """What is left with no classes to tell apart: the one with weight always wins."""
    has_weight, classes, width = data.class_totals() > 0, len(data.classes), data.rows.shape[1]
    pairs = pairs_of(classes)
    leads = has_weight[pairs.first].astype(int) - has_weight[pairs.second]
    sigmoids = 0 if spec.seed is None else len(leads)
    return FittedModel(
        formulation=spec.formulation,
        kernel=KernelSpec(spec.kernel_name, float(spec.gamma), spec.coef0, spec.degree),
        width=width,
        support=np.empty(0, dtype=int),
        vectors=sp.csr_array((0, width)),
        counts=np.zeros(classes, dtype=int),
        coefficients=np.empty((max(1, classes - 1), 0)),
        intercepts=np.array([-np.inf, 0, np.inf])[leads + 1],
        classes=data.classes,
        slopes=np.full(sigmoids, -1.0),
        offsets=np.zeros(sigmoids),
    )


def fit_or_warn(spec: FitSpec, data: TrainingData) -> FittedModel:
    model = fit(spec, data)
    warn_if_unconverged(spec, model.report.statuses, model.report.gaps, "pairs of classes")
    return model


def _predict_held_out(spec: FitSpec, data: TrainingData, is_held_out: Array) -> Array:
    kept, rows = 1.0 - is_held_out, data.rows[is_held_out]
    fold = data._replace(sample_weights=kept, weights=kept * data.weights)
    if is_constant(spec, fold):  # a fold can lose a rare class
        return np.full(rows.shape[0], data.classes[fold.class_totals().argmax()])
    model = fit_or_warn(spec, fold)
    if len(model.slopes):
        return predictions_with_probabilities(model, rows)[0]
    return predictions(model, rows)


def cross_validate(spec: FitSpec, data: TrainingData, folds: int) -> Floats:
    """Held-out predictions."""
    count = len(data.targets)
    if folds < 2:
        raise ValueError("-v needs at least 2 folds")
    if count < 2:
        raise ValueError("cross-validation needs at least 2 rows")
    folds, strata = min(folds, count), data.targets if spec.is_classifier else np.zeros(count)
    fold_of, predicted = _core.stratified_folds(strata.astype(int), folds, 0), np.empty(count)
    for fold in range(folds):
        predicted[fold_of == fold] = _predict_held_out(spec, data, fold_of == fold)
    return predicted
