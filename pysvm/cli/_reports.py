"""The figures that LIBSVM's tools print."""

from collections.abc import Iterator

import numpy as np

from pysvm._model.fitted import FittedModel
from pysvm._model.problem import FitSpec, TrainingData
from pysvm._typing import Floats
from pysvm.cli._outputs import predictions


def regression_figures(truth: Floats, predicted: Floats) -> tuple[str, str]:
    with np.errstate(all="ignore"):
        covariance = np.mean((truth - truth.mean()) * (predicted - predicted.mean()))
        correlation = covariance**2 / (truth.var() * predicted.var())
    return (
        f"Mean squared error = {np.mean((truth - predicted) ** 2):g}",
        f"Squared correlation coefficient = {correlation:g}",
    )


def laplace_note(sigma: float, space: str = "") -> str:
    return (
        "Prob. model for test data: target value = predicted value + z,\n"
        f"z: Laplace distribution e^(-|z|/sigma)/(2sigma),sigma={space}{sigma:g}"
    )


def _problems(model: FittedModel, data: TrainingData) -> Iterator[tuple[Floats, Floats, int]]:
    """For each binary problem: its coefficients' sizes, their class weights, and its rows."""
    sizes = np.abs(model.coefficients)
    if not model.is_classifier:
        yield sizes[0], np.ones(sizes.shape[1]), len(data.targets)
        return
    members, rows = model.members(), np.bincount(data.targets.astype(int))
    for i, j, row_of_i, row_of_j in zip(*model.pairs(), strict=True):
        own = np.concatenate([sizes[row_of_i, members[i]], sizes[row_of_j, members[j]]])
        yield own, np.repeat(data.class_weights[[i, j]], model.counts[[i, j]]), rows[i] + rows[j]


def training_report(spec: FitSpec, data: TrainingData, model: FittedModel) -> Iterator[str]:
    """The lines of svm-train."""
    for number, (sizes, weights, rows) in enumerate(_problems(model, data)):
        C, objective = spec.C, model.report.objectives[number]
        yield f"*\noptimization finished, #iter = {model.report.steps[number]}"
        if model.formulation == "nu_svc":
            C = sizes.sum() / (spec.nu * rows) if (weights == 1).all() else (sizes / weights).max()
            objective *= C * C
            yield f"C = {C:f}"
        elif model.formulation == "nu_svr":
            errors = np.abs(data.targets - predictions(model, data.rows))[model.support]
            yield f"epsilon = {errors.min() if len(errors) else 0:f}"
        elif model.formulation != "one_class" and len(set(weights)) < 2:
            yield f"nu = {sizes.sum() / (C * weights.max(initial=0) * rows or 1):f}"
        yield f"obj = {objective:f}, rho = {-model.intercepts[number]:f}"
        bounded = np.count_nonzero((sizes > 0) & (sizes >= C * weights * (1 - 1e-12)))
        yield f"nSV = {np.count_nonzero(sizes)}, nBSV = {bounded}"
    if model.is_classifier:
        yield f"Total nSV = {len(model.support)}"
