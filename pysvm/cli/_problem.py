"""The problem that the flags and the data file of ``pysvm train`` describe."""

from argparse import Namespace
from typing import NamedTuple

import numpy as np

from pysvm._catalog import ESTIMATORS
from pysvm._estimator.reading import seeded, spec_of
from pysvm._model.limits import MAX_CLASSES, check_limit
from pysvm._model.problem import EMPTY, FitSpec, TrainingData
from pysvm._typing import Array, Floats, Matrix
from pysvm._warnings import warn
from pysvm.cli._data import kernel_columns, read_data
from pysvm.io._libsvm_format import KERNEL_KEYS, KERNEL_NAME_OF, KERNEL_TYPES, SVM_TYPES
from pysvm.io._libsvm_model import are_file_labels


class Problem(NamedTuple):
    spec: FitSpec
    data: TrainingData
    labels: Floats  #: As the file has them.
    row_numbers: Array | None  #: Those that the rows of a precomputed kernel give themselves.


def _number_labels(path: str, y: Floats) -> tuple[Array, Floats]:
    """The labels in LIBSVM's order, and each row's place in it.

    That order sets the sign of the model and the columns of probabilities, which scripts rely on.
    It is the order of first appearance, except that +1 comes before -1.
    """
    if not are_file_labels(y):
        raise ValueError(f"{path}: class labels must be 32-bit integers. For regression, use -s 3.")
    labels, first_rows, places = np.unique(y.astype(int), return_index=True, return_inverse=True)
    check_limit(len(labels), MAX_CLASSES, "classes")
    order = np.array([1, 0]) if labels.tolist() == [-1, 1] else np.argsort(first_rows)
    return labels[order], np.argsort(order)[places].astype(np.float64)


def _read_weights(flags: list[str]) -> list[tuple[int, float]]:
    try:
        return [(int(label), float(weight)) for label, weight in map(str.split, flags)]
    except ValueError:
        raise ValueError("-w must be followed by a label and a weight, as in -w1 5") from None


def _class_weights(flagged: list[tuple[int, float]], labels: Array) -> Floats:
    weights = np.ones(len(labels))
    for label, weight in flagged:
        if label in labels:
            weights[labels == label] *= weight
        else:
            warn(f"class label {label} specified in weight is not found")
    return weights


def _precomputed(path: str, X: Matrix) -> tuple[Floats, Array]:
    """The square kernel matrix, and the rows' own numbers."""
    numbers = X[:, :1].toarray().ravel()
    if not ((numbers >= 1) & (numbers < X.shape[1]) & (numbers % 1 == 0)).all():
        raise ValueError(f"{path}: each row of a precomputed kernel must start with 0:<row number>")
    numbers = numbers.astype(int)
    return kernel_columns(path, X, numbers.max())[:, numbers - 1], numbers


def _spec(options: Namespace, largest_index: int) -> FitSpec:
    """By way of an estimator, which checks the values."""
    estimator = ESTIMATORS[SVM_TYPES[options.svm_type]]()
    kernel_type = KERNEL_TYPES[options.kernel_type]
    wanted = vars(options) | {
        "kernel": KERNEL_NAME_OF[kernel_type],
        "gamma": options.gamma or 1 / max(1, largest_index),
        "shrinking": bool(options.shrinking),
        "probability": bool(options.probability),
        "random_state": 0,
    }
    for unused in {"degree", "gamma", "coef0"}.difference(KERNEL_KEYS.get(kernel_type, ())):
        wanted[unused] = 0  # LIBSVM takes any value there
    estimator.set_params(**{name: wanted[name] for name in estimator.get_params().keys() & wanted})
    return seeded(estimator, spec_of(estimator))


def read_problem(options: Namespace) -> Problem:
    flagged_weights = _read_weights(options.weights)
    X, y = read_data(options.data, to_train=True)
    spec, ones, row_numbers = _spec(options, X.shape[1] - 1), np.ones(len(y)), None
    if spec.kernel == "precomputed":
        X, row_numbers = _precomputed(options.data, X)
    if not spec.is_classifier:
        return Problem(spec, TrainingData(X, y, ones, ones, EMPTY, EMPTY), y, row_numbers)

    classes, targets = _number_labels(options.data, y)
    class_weights = _class_weights(flagged_weights, classes)
    if spec.formulation == "nu_svc":  # as in LIBSVM
        class_weights[:] = 1
    if not np.isfinite(class_weights).all():
        raise ValueError("a weight of -w is NaN or infinite")
    weights = np.maximum(class_weights, 0.0)[targets.astype(int)]
    data = TrainingData(X, targets, ones, weights, classes, class_weights)
    return Problem(spec, data, y, row_numbers)
