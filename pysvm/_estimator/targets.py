"""Turns the y and the weights that users pass into arrays that the core reads."""

from typing import Any

import numpy as np
from sklearn.utils import check_array, column_or_1d
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.multiclass import check_classification_targets

from pysvm._model.blocks import all_finite, row_blocks
from pysvm._model.limits import MAX_CLASSES, check_limit
from pysvm._typing import Array, Estimator, Floats, Input, Matrix

#: Sorting a label, which may be a Python string, takes as long as copying this many numbers.
_LABEL_COST = 32


def check_length(y: Matrix, rows: int) -> None:
    if y.shape[0] != rows:
        raise ValueError(
            f"Found input variables with inconsistent numbers of samples: [{rows}, {y.shape[0]}]"
        )


def check_targets(estimator: Estimator, y: Input, rows: int) -> Array:
    """y as a 1-D array with one finite entry for each row."""
    is_plain = type(y) is np.ndarray and y.ndim == 1 and y.dtype.kind in "fiubU"
    if not is_plain or (y.dtype.kind == "f" and not all_finite(y)):
        if y is None:
            raise ValueError(
                f"This {type(estimator).__name__} estimator requires y to be passed, "
                "but the target y is None."
            )
        y = check_array(
            column_or_1d(y, warn=True),
            ensure_2d=False,
            dtype=None,
            input_name="y",
            estimator=estimator,
        )
    check_length(y, rows)
    return np.asarray(y)


def check_numeric_targets(estimator: Estimator, y: Input, rows: int) -> Floats:
    y = check_targets(estimator, y, rows)
    if y.dtype.kind not in "fiub":  # text or objects, which may stand for NaN
        y = check_targets(estimator, y.astype(np.float64), rows)
    return np.asarray(y, dtype=np.float64)


def encode_labels(y: Array, most_classes: int = MAX_CLASSES) -> tuple[Array, Floats]:
    """The sorted classes, and the position of each label among them."""
    blocks = row_blocks(len(y), _LABEL_COST) or [slice(0)]
    if y.dtype.kind not in "fiubU":
        check_classification_targets(y[blocks[0]])
    found = [np.unique(y[block]) for block in blocks]
    classes = found[0] if len(found) == 1 else np.unique(np.concatenate(found))
    fractional = y.dtype.kind == "f" and (classes != np.floor(classes)).any()
    # scikit-learn's check is slow. It speaks only of fractions, or of mostly distinct labels.
    if y.dtype.kind in "fiubU" and (fractional or 2 * len(classes) > len(y)):
        check_classification_targets(y)
    if len(classes) < 2:
        raise ValueError(
            f"The number of classes has to be greater than one; got {len(classes)} class"
        )
    check_limit(len(classes), most_classes, "classes")
    places = np.empty(len(y))
    for block in blocks:
        places[block] = classes.searchsorted(y[block])
    return classes, places


def check_weights(sample_weight: Input, rows: int) -> Floats:
    """The weights, with negative ones raised to zero."""
    weights = np.asarray(sample_weight, dtype=np.float64)
    if weights.ndim == 0:
        weights = np.full(rows, weights)
    if weights.shape != (rows,):
        raise ValueError(
            "sample_weight and X have incompatible shapes: "
            f"{weights.shape} for the weights, but {rows} rows."
        )
    if not all_finite(weights):
        raise ValueError("Input sample_weight contains NaN or infinity.")
    return np.maximum(weights, 0.0) if np.signbit(weights).any() else weights


def weigh_classes(
    class_weight: dict[Any, float] | str,
    classes: Array,
    numbers: Array,
    counts: Floats | None = None,
) -> Floats:
    """The weight of each class. "balanced" counts each row once, or as often as `counts` says."""
    if class_weight == "balanced":  # a training fold may lack a class
        totals = np.bincount(numbers, counts, len(classes))
        return totals.sum() / (np.count_nonzero(totals) * np.where(totals > 0, totals, 1.0))
    weights: Floats = compute_class_weight(class_weight, classes=classes, y=classes)
    if not np.isfinite(weights).all():
        raise ValueError("class_weight contains NaN or infinity.")
    return weights
