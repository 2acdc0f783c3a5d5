"""Targets that are several outputs: columns of numbers or labels, classes, or quantiles."""

from typing import Any

import numpy as np
import scipy.sparse as sp
from sklearn.utils import check_array

from pysvm._estimator.attributes import as_csr
from pysvm._estimator.targets import check_length, weigh_classes
from pysvm._model.csr import canonical_csr, check_structure
from pysvm._model.problem import Outputs
from pysvm._typing import Array, Estimator, Floats, Input, Matrix


def has_columns(y: Input) -> bool:
    """A single column counts as a plain y."""
    shape = y.shape if hasattr(y, "shape") else np.asarray(y).shape
    return len(shape) == 2 and shape[1] > 1


def numeric_outputs(estimator: Estimator, y: Input, rows: int) -> Outputs:
    columns = check_array(y, dtype=np.float64, order="F", input_name="y", estimator=estimator)
    check_length(columns, rows)
    return Outputs(columns.T, np.ones((columns.shape[1], 2)))


def quantile_outputs(targets: Floats, quantiles: Floats) -> Outputs:
    shares = quantiles.ravel()
    return Outputs(np.tile(targets, (len(shares), 1)), np.column_stack([1 - shares, shares]))


def read_labels(estimator: Estimator, y: Input, rows: int) -> tuple[Matrix, str]:
    """A sparse array with a row for each label, and y's own format."""
    if is_sparse := sp.issparse(y):
        check_structure(y)
    y = check_array(y, accept_sparse=True, dtype=None, input_name="y", estimator=estimator)
    check_length(y, rows)
    y = canonical_csr(y) if is_sparse else y
    values = y.data if is_sparse else y
    if not ((values == 0) | (values == 1)).all():
        raise ValueError(
            f"y has {y.shape[1]} columns, so it must hold only 0 and 1: a column for each label. "
            "MultiLabelBinarizer makes such a matrix, and MultiOutputClassifier takes columns of "
            "classes."
        )
    return sp.csr_array((y == 1).T), "sparse" if is_sparse else "dense"


def classes_as_labels(numbers: Floats, classes: int) -> Matrix:
    places = numbers.astype(np.intp), np.arange(len(numbers))
    return sp.csr_array((np.ones(len(numbers), bool), places), shape=(classes, len(numbers)))


def label_outputs(
    labels: Matrix, class_weight: dict[Any, float] | str | None, counts: Floats | None = None
) -> Outputs:
    """Each label is a problem of the classes 0 and 1. `counts` is as for `weigh_classes`."""
    sides = np.ones((labels.shape[0], 2))
    if class_weight is not None:
        both = np.arange(2)
        counts = np.ones(labels.shape[1]) if counts is None else counts
        total = counts.sum()
        for own, present in zip(sides, labels @ counts, strict=True):
            own[:] = weigh_classes(class_weight, both, both, np.array([total - present, present]))
    return Outputs(labels, np.maximum(sides, 0.0))


def predicted_labels(scores: Floats, label_format: str) -> Array | Matrix:
    is_present = scores > 0
    return is_present.astype(int) if label_format == "dense" else as_csr(is_present, dtype=int)
