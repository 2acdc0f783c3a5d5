"""The figures that LIBSVM's tools print."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from pysvm._typing import Floats, Matrix
from pysvm.io._parts import Parts, parts_of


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


def _problems(model: Any, parts: Parts, y: Floats) -> Iterator[tuple[Floats, Floats, int]]:
    """For each binary problem: its coefficients' sizes, their class weights, and its rows."""
    sizes = np.abs(parts.coefficients)
    if not parts.is_classifier:
        yield sizes[0], np.ones(sizes.shape[1]), len(y)
        return
    blocks = np.split(sizes, np.cumsum(model.n_support_)[:-1], axis=1)
    rows, weights = np.bincount(y.astype(int)), model.class_weight_
    for i, j in zip(*np.triu_indices(len(blocks), 1), strict=True):
        own = np.repeat(weights[[i, j]], model.n_support_[[i, j]])
        yield np.concatenate([blocks[i][j - 1], blocks[j][i]]), own, int(rows[i] + rows[j])


def training_report(model: Any, X: Matrix, y: Floats) -> Iterator[str]:
    """The lines of svm-train for a model that was fitted on X and y."""
    parts = parts_of(model)
    kind = parts.kind
    for number, (sizes, weights, rows) in enumerate(_problems(model, parts, y)):
        C, objective = getattr(model, "C", 1.0), model.objective_[number]
        yield f"*\noptimization finished, #iter = {np.atleast_1d(model.n_iter_)[number]}"
        if kind == "nu_svc":
            C = sizes.sum() / (model.nu * rows) if (weights == 1).all() else (sizes / weights).max()
            objective *= C * C
            yield f"C = {C:f}"
        elif kind == "nu_svr":
            errors = np.abs(y - model.predict(X))[model.support_]
            yield f"epsilon = {errors.min() if len(errors) else 0:f}"
        elif kind != "one_class" and len(set(weights)) < 2:
            yield f"nu = {sizes.sum() / (C * weights.max(initial=0) * rows or 1):f}"
        yield f"obj = {objective:f}, rho = {-parts.intercepts[number]:f}"
        bounded = np.count_nonzero((sizes > 0) & (sizes >= C * weights * (1 - 1e-12)))
        yield f"nSV = {np.count_nonzero(sizes)}, nBSV = {bounded}"
    if parts.is_classifier:
        yield f"Total nSV = {len(model.support_)}"
