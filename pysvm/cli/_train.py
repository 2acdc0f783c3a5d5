"""``pysvm train``."""

import itertools
import warnings
from argparse import Namespace
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import scipy.sparse as sp
from sklearn.base import clone, is_classifier, is_regressor

from pysvm._classification import largest_nu
from pysvm._typing import Array, Floats, Matrix
from pysvm.cli._data import kernel_columns, read_data
from pysvm.cli._predict import predictions, predictions_with_probabilities
from pysvm.cli._reports import laplace_note, regression_figures, training_report
from pysvm.io._libsvm import are_file_labels, kernel_name, to_model_file
from pysvm.io._libsvm_format import (
    DENSITY_MARKS,
    KERNEL_KEYS,
    KERNEL_TYPES,
    SVM_TYPES,
    write_model_file,
)
from pysvm.io._parts import ESTIMATOR_OF_KIND, Kernel, Parts, parts_of
from pysvm.io._rounding import for_export


def _number_labels(path: str, y: Floats) -> tuple[Array, Floats]:
    """The labels in LIBSVM's order, and each row's place in it.

    That order sets the sign of the model and the columns of probabilities, which scripts rely on.
    It is the order of first appearance, except that +1 comes before -1.
    """
    if not are_file_labels(y):
        raise ValueError(f"{path}: class labels must be 32-bit integers. For regression, use -s 3.")
    labels, first_rows, places = np.unique(y.astype(int), return_index=True, return_inverse=True)
    order = np.array([1, 0]) if labels.tolist() == [-1, 1] else np.argsort(first_rows)
    return labels[order], np.argsort(order)[places].astype(np.float64)


def _read_weights(flags: list[str]) -> list[tuple[int, float]]:
    try:
        return [(int(label), float(weight)) for label, weight in map(str.split, flags)]
    except ValueError:
        raise ValueError("-w must be followed by a label and a weight, as in -w1 5") from None


def _class_weights(flagged: list[tuple[int, float]], labels: Array) -> dict[int, float]:
    weights = dict.fromkeys(range(len(labels)), 1.0)
    for label, weight in flagged:
        if label in labels:
            weights[labels.tolist().index(label)] *= weight
        else:
            warnings.warn(f"class label {label} specified in weight is not found", stacklevel=1)
    return weights


def _weighted_classes(model: Any, class_sizes: Array) -> Array:
    """For each class, whether it has any weight."""
    weights = model.class_weight or {}
    return np.array([size * weights.get(c, 1) > 0 for c, size in enumerate(class_sizes)])


def _constant_model(model: Any, has_weight: Array, width: int) -> Parts:
    """What is left with fewer than two classes to tell apart: the one with weight always wins."""
    first, second = np.triu_indices(len(has_weight), 1 if len(has_weight) > 1 else 0)
    leads = has_weight[first].astype(int) - has_weight[second]
    sigmoids = len(leads) if model.probability else 0
    return Parts(
        kind="nu_svc" if hasattr(model, "nu") else "c_svc",
        kernel=Kernel(model.kernel, model.gamma, model.coef0, model.degree),
        width=width,
        support=np.empty(0, dtype=int),
        vectors=sp.csr_array((0, width)),
        counts=np.zeros(len(has_weight), dtype=int),
        coefficients=np.empty((max(1, len(has_weight) - 1), 0)),
        intercepts=np.array([-np.inf, 0, np.inf])[leads + 1],
        classes=np.arange(len(has_weight)),
        slopes=np.full(sigmoids, -1.0),
        offsets=np.zeros(sigmoids),
    )


def _predict_held_out(model: Any, X: Matrix, y: Floats, held_out: Array) -> Array:
    weights = np.ones(len(y))
    weights[held_out] = 0
    if is_classifier(model):  # a fold can lose a rare class, or be less balanced than the whole
        totals = np.bincount(y.astype(int), weights)
        has_weight = _weighted_classes(model, totals)
        if has_weight.sum() < 2:
            return np.full(len(held_out), has_weight.argmax())
        if hasattr(model, "nu") and model.nu <= largest_nu(np.bincount(y.astype(int))):
            model.nu = min(model.nu, largest_nu(totals))
    parts = parts_of(model.fit(X, y, sample_weight=weights))
    if len(parts.slopes):
        return predictions_with_probabilities(parts, X[held_out])[0]
    return predictions(parts, X[held_out])


def _cross_validate(model: Any, X: Matrix, y: Floats, folds: int) -> Floats:
    """Held-out predictions. Rows are shuffled, grouped by class and dealt out in turn."""
    if folds < 2:
        raise ValueError("-v needs at least 2 folds")
    if len(y) < 2:
        raise ValueError("cross-validation needs at least 2 rows")
    order = np.random.RandomState(0).permutation(len(y))
    if is_classifier(model):
        order = order[np.argsort(y[order], kind="stable")]
    predicted = np.empty(len(y))
    for fold in range(min(folds, len(y))):
        held_out = order[fold::folds]
        predicted[held_out] = _predict_held_out(clone(model), X, y, held_out)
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
        warnings.warn(
            f"the model has no probabilities: they need {half} rows on each side of the boundary",
            stacklevel=1,
        )
        return None
    steps = np.arange(half)
    edges = [
        *outside[steps * len(outside) // half],
        0,
        *inside[(steps + 1) * len(inside) // half - 1],
    ]
    return np.array([(low + high) / 2 for low, high in itertools.pairwise(edges)])


def _precomputed(path: str, X: Matrix) -> tuple[Floats, Array]:
    """The square kernel matrix, and the rows' own numbers."""
    numbers = X[:, :1].toarray().ravel()
    if not ((numbers >= 1) & (numbers < X.shape[1]) & (numbers % 1 == 0)).all():
        raise ValueError(f"{path}: each row of a precomputed kernel must start with 0:<row number>")
    numbers = numbers.astype(int)
    return kernel_columns(path, X, numbers.max())[:, numbers - 1], numbers


def _estimator(options: Namespace, largest_index: int) -> Any:
    model = ESTIMATOR_OF_KIND[SVM_TYPES[options.svm_type]]()
    kernel_type = KERNEL_TYPES[options.kernel_type]
    wanted = options.__dict__ | {
        "kernel": kernel_name(kernel_type),
        "gamma": options.gamma or 1 / max(1, largest_index),
        "shrinking": bool(options.shrinking),
        "probability": bool(options.probability),
        "random_state": 0,
    }
    for unused in {"degree", "gamma", "coef0"}.difference(KERNEL_KEYS.get(kernel_type, ())):
        wanted[unused] = 0  # LIBSVM takes any value there
    names = model.get_params().keys() & wanted.keys()
    return model.set_params(**{name: wanted[name] for name in names})


def _trained(model: Any, X: Matrix, y: Floats, *, probability: bool) -> tuple[Parts, Iterable[str]]:
    """The model, and the lines of its report."""
    if is_classifier(model):
        has_weight = _weighted_classes(model, np.bincount(y.astype(int)))
        if has_weight.sum() < 2:
            warnings.warn(
                "training data in only one class, or weight on at most one: the model is constant",
                stacklevel=1,
            )
            return _constant_model(model, has_weight, X.shape[1]), ["Total nSV = 0"]
    parts = parts_of(model.fit(X, y))
    report: Iterable[str] = training_report(model, X, y)
    if probability and is_regressor(model):
        scale = _laplace_scale(y - _cross_validate(model, X, y, folds=5))
        parts = replace(parts, file_notes={"probA": scale})
        report = itertools.chain([laplace_note(scale, " ")], report)
    elif probability and not is_classifier(model):
        marks = _density_marks(model.decision_function(X))
        parts = replace(parts, file_notes={} if marks is None else {"prob_density_marks": marks})
    return parts, report


def train(options: Namespace) -> None:
    flagged_weights = _read_weights(options.weights)
    X, y = read_data(options.data, to_train=True)
    model = _estimator(options, X.shape[1] - 1)
    if is_classifier(model):
        labels, y = _number_labels(options.data, y)
        weights = _class_weights(flagged_weights, labels)
        model.class_weight = weights if options.svm_type == 0 else None  # as in LIBSVM
    if model.kernel == "precomputed":
        X, row_numbers = _precomputed(options.data, X)

    if options.folds is not None:
        predicted = _cross_validate(model, X, y, options.folds)
        accuracy = [f"Accuracy = {100 * np.mean(predicted == y):g}%"]
        for figure in regression_figures(y, predicted) if is_regressor(model) else accuracy:
            print("Cross Validation", figure)
        return

    parts, report = _trained(model, X, y, probability=options.probability)
    if model.kernel == "precomputed":
        parts = replace(parts, support=row_numbers[parts.support] - 1)
    if is_classifier(model):
        parts = replace(parts, classes=labels)
    file = to_model_file(for_export(parts), first_index=0)
    write_model_file(file, options.model or f"{Path(options.data).name}.model")
    if not options.quiet:
        print(*report, sep="\n")
