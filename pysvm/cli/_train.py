"""``pysvm train``."""

import itertools
import warnings
from argparse import Namespace
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.base import clone, is_classifier, is_regressor

from pysvm._classification import largest_nu
from pysvm._typing import Array, Floats, Matrix
from pysvm.cli._data import kernel_columns, read_data
from pysvm.cli._reports import laplace_note, regression_figures, training_report
from pysvm.io._libsvm import ESTIMATOR_OF_TYPE, are_file_labels, kernel_name, to_model_file
from pysvm.io._libsvm_format import DENSITY_MARKS, KERNEL_TYPES, SVM_TYPES, write_model_file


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


def _predict_held_out(model: Any, X: Matrix, y: Floats, held_out: Array) -> Array:
    weights = np.ones(len(y))
    weights[held_out] = 0
    if is_classifier(model):  # a fold can lose a rare class, or be less balanced than the whole
        totals = np.bincount(y.astype(int), weights)
        if np.count_nonzero(totals) == 1 < len(totals):
            return np.full(len(held_out), totals.argmax())
        if hasattr(model, "nu") and model.nu <= largest_nu(np.bincount(y.astype(int))):
            model.nu = min(model.nu, largest_nu(totals))
    return model.fit(X, y, sample_weight=weights).predict(X[held_out])


def _cross_validate(model: Any, X: Matrix, y: Floats, folds: int) -> Floats:
    """Held-out predictions. Rows are shuffled, grouped by class and dealt out in turn."""
    if folds < 2:
        raise ValueError("-v needs at least 2 folds")
    if len(y) < 2:
        raise ValueError("cross-validation needs at least 2 rows")
    order = np.random.RandomState(0).permutation(len(y))
    if is_classifier(model):
        order = order[np.argsort(y[order], kind="stable")]
        model = clone(model).set_params(probability=False)
    predictions = np.empty(len(y))
    for fold in range(min(folds, len(y))):
        held_out = order[fold::folds]
        predictions[held_out] = _predict_held_out(clone(model), X, y, held_out)
    return predictions


def _laplace_scale(residuals: Floats) -> float:
    """Lin and Weng (2004): the mean size of the residuals that are within five deviations."""
    sizes = np.abs(residuals)
    return float(sizes[sizes <= 5 * np.sqrt(2) * sizes.mean()].mean())


def _density_marks(decisions: Floats) -> Floats:
    """Que and Lin's bins: the midpoints between the quintiles of each side of the boundary."""
    outside, inside = np.sort(decisions[decisions < 0]), np.sort(decisions[decisions >= 0])
    half = DENSITY_MARKS // 2
    if min(len(outside), len(inside)) < half:
        raise ValueError("-b 1 needs at least five rows on each side of the boundary")
    steps = np.arange(half)
    edges = [
        *outside[steps * len(outside) // half],
        0,
        *inside[(steps + 1) * len(inside) // half - 1],
    ]
    return np.array([(low + high) / 2 for low, high in itertools.pairwise(edges)])


def _precomputed(path: str, X: Matrix) -> tuple[Floats, Array]:
    """The square kernel matrix, and the rows' own numbers."""
    numbers = X[:, 0].toarray().ravel()
    if not ((numbers >= 1) & (numbers < X.shape[1]) & (numbers % 1 == 0)).all():
        raise ValueError(f"{path}: each row of a precomputed kernel must start with 0:<row number>")
    numbers = numbers.astype(int)
    return kernel_columns(path, X, numbers.max())[:, numbers - 1], numbers


def train(options: Namespace) -> None:
    flagged_weights = _read_weights(options.weights)
    X, y = read_data(options.data)
    model: Any = ESTIMATOR_OF_TYPE[SVM_TYPES[options.svm_type]]()
    wanted = options.__dict__ | {
        "kernel": kernel_name(KERNEL_TYPES[options.kernel_type]),
        "gamma": options.gamma or 1 / max(1, X.shape[1] - 1),
        "shrinking": bool(options.shrinking),
        "probability": bool(options.probability),
        "random_state": 0,
    }
    if is_classifier(model):
        labels, y = _number_labels(options.data, y)
        weights = _class_weights(flagged_weights, labels)
        wanted["class_weight"] = weights if options.svm_type == 0 else None  # as in LIBSVM
    model.set_params(**{name: wanted[name] for name in model.get_params().keys() & wanted.keys()})
    if model.kernel == "precomputed":
        X, row_numbers = _precomputed(options.data, X)

    if options.folds is not None:
        predictions = _cross_validate(model, X, y, options.folds)
        accuracy = [f"Accuracy = {100 * np.mean(predictions == y):g}%"]
        for figure in regression_figures(y, predictions) if is_regressor(model) else accuracy:
            print("Cross Validation", figure)
        return

    file = to_model_file(model.fit(X, y), first_index=0)
    report = []
    if model.kernel == "precomputed":
        file.vectors.data = row_numbers[model.support_]
    if is_classifier(model):
        file.header["label"] = labels
    elif options.probability and is_regressor(model):
        file.header["probA"] = _laplace_scale(y - _cross_validate(model, X, y, folds=5))
        report.append(laplace_note(file.header["probA"], " "))
    elif options.probability:
        file.header["prob_density_marks"] = _density_marks(model.decision_function(X))
    write_model_file(file, options.model or f"{Path(options.data).name}.model")
    if not options.quiet:
        print(*report, *training_report(model, X, y), sep="\n")
