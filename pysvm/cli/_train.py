"""``pysvm train``."""

import itertools
from argparse import Namespace
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import scipy.sparse as sp

from pysvm import _core
from pysvm._estimator.reporting import warn_if_unconverged
from pysvm._model.fitted import FittedModel
from pysvm._model.kernels import KernelSpec
from pysvm._model.pairs import pairs_of
from pysvm._model.prediction import predict
from pysvm._model.problem import REGRESSORS, FitSpec, TrainingData, check_learnable
from pysvm._model.rounding import for_export
from pysvm._model.training import fit
from pysvm._typing import Array, Floats
from pysvm._warnings import warn
from pysvm.cli._outputs import predictions, predictions_with_probabilities
from pysvm.cli._problem import read_problem
from pysvm.cli._reports import laplace_note, regression_figures, training_report
from pysvm.io._libsvm import to_model_file
from pysvm.io._libsvm_format import DENSITY_MARKS, write_model_file


def _is_constant(spec: FitSpec, data: TrainingData) -> bool:
    """Whether fewer than two classes have any weight."""
    return spec.is_classifier and bool(np.count_nonzero(data.class_totals()) < 2)


def _constant_model(spec: FitSpec, data: TrainingData) -> FittedModel:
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


def _fit_or_warn(spec: FitSpec, data: TrainingData) -> FittedModel:
    model = fit(spec, data)
    warn_if_unconverged(spec, model.report.statuses, model.report.gaps, "pairs of classes")
    return model


def _predict_held_out(spec: FitSpec, data: TrainingData, is_held_out: Array) -> Array:
    kept, rows = 1.0 - is_held_out, data.rows[is_held_out]
    fold = data._replace(sample_weights=kept, weights=kept * data.weights)
    if _is_constant(spec, fold):  # a fold can lose a rare class
        return np.full(rows.shape[0], data.classes[fold.class_totals().argmax()])
    model = _fit_or_warn(spec, fold)
    if len(model.slopes):
        return predictions_with_probabilities(model, rows)[0]
    return predictions(model, rows)


def _cross_validate(spec: FitSpec, data: TrainingData, folds: int) -> Floats:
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


def _laplace_scale(residuals: Floats) -> float:
    """Lin and Weng (2004): the mean size of the residuals that are within five deviations."""
    sizes = np.abs(residuals)
    return float(sizes[sizes <= 5 * np.sqrt(2) * sizes.mean()].mean())


def _density_marks(decisions: Floats) -> Floats | None:
    """Que and Lin's bins: the midpoints between the quintiles of each side of the boundary."""
    outside, inside = np.sort(decisions[decisions < 0]), np.sort(decisions[decisions >= 0])
    half = DENSITY_MARKS // 2
    if min(len(outside), len(inside)) < half:
        warn(f"the model has no probabilities: they need {half} rows on each side of the boundary")
        return None
    steps = np.arange(half)
    edges = [
        *outside[steps * len(outside) // half],
        0,
        *inside[(steps + 1) * len(inside) // half - 1],
    ]
    return np.array([(low + high) / 2 for low, high in itertools.pairwise(edges)])


def _trained(
    spec: FitSpec, data: TrainingData, *, probability: bool
) -> tuple[FittedModel, Iterable[str]]:
    """The model, and the lines of its report."""
    if _is_constant(spec, data):
        warn("training data in only one class, or weight on at most one: the model is constant")
        return _constant_model(spec, data), ["Total nSV = 0"]
    model = _fit_or_warn(spec, data)
    report: Iterable[str] = training_report(spec, data, model)
    if probability and model.is_regressor:
        scale = _laplace_scale(data.targets - _cross_validate(spec, data, folds=5))
        model = model._replace(file_notes={"probA": scale})
        report = itertools.chain([laplace_note(scale, " ")], report)
    elif probability and not model.is_classifier:
        marks = _density_marks(predict(model, data.rows, _core.Output.pair_values))
        model = model._replace(file_notes={} if marks is None else {"prob_density_marks": marks})
    return model, report


def train(options: Namespace) -> None:
    spec, data, y, row_numbers = read_problem(options)
    if not _is_constant(spec, data):
        check_learnable(spec, data)  # for a fold that is less balanced, the core lowers nu
    if options.folds is not None:
        predicted = _cross_validate(spec, data, options.folds)
        accuracy = [f"Accuracy = {100 * np.mean(predicted == y):g}%"]
        is_regression = spec.formulation in REGRESSORS
        for figure in regression_figures(y, predicted) if is_regression else accuracy:
            print("Cross Validation", figure)
        return

    model, report = _trained(spec, data, probability=options.probability)
    if row_numbers is not None:
        model = model._replace(support=row_numbers[model.support] - 1)
    file = to_model_file(for_export(model), first_index=0)
    write_model_file(file, options.model or f"{Path(options.data).name}.model")
    if not options.quiet:
        print(*report, sep="\n")
