"""``pysvm train``."""

import itertools
from argparse import Namespace
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from pysvm import _core
from pysvm._model.fitted import FittedModel
from pysvm._model.prediction import predict
from pysvm._model.problem import REGRESSORS, FitSpec, TrainingData, check_learnable
from pysvm._model.rounding import for_export
from pysvm._warnings import warn
from pysvm.cli._fits import constant_model, cross_validate, fit_or_warn, is_constant
from pysvm.cli._probability import density_notes, laplace_scale
from pysvm.cli._problem import read_problem
from pysvm.cli._reports import laplace_note, regression_figures, training_report
from pysvm.io._libsvm_format import write_model_file
from pysvm.io._libsvm_model import to_model_file


def _trained(
    spec: FitSpec, data: TrainingData, *, probability: bool
) -> tuple[FittedModel, Iterable[str]]:
    """The model, and the lines of its report."""
    if is_constant(spec, data):
        warn("training data in only one class, or weight on at most one: the model is constant")
        return constant_model(spec, data), ["Total nSV = 0"]
    model = fit_or_warn(spec, data)
    report: Iterable[str] = training_report(spec, data, model)
    if probability and model.is_regressor:
        scale = laplace_scale(data.targets - cross_validate(spec, data, folds=5))
        model = model._replace(file_notes={"probA": scale})
        report = itertools.chain([laplace_note(scale, " ")], report)
    elif probability and not model.is_classifier:
        notes = density_notes(predict(model, data.rows, _core.Output.pair_values))
        model = model._replace(file_notes=notes)
    return model, report


def train(options: Namespace) -> None:
    spec, data, y, row_numbers = read_problem(options)
    if not is_constant(spec, data):
        check_learnable(spec, data)  # for a fold that is less balanced, the core lowers nu
    if options.folds is not None:
        predicted = cross_validate(spec, data, options.folds)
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
