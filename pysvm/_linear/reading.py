"""From a linear estimator's parameters and the arguments of ``fit`` to a problem."""

import numpy as np
from sklearn.utils import check_random_state

from pysvm._estimator.parameters import checked_parameters, own_class, wants_probabilities
from pysvm._estimator.rules import LINEAR_SVC_RULES, LINEAR_SVR_RULES
from pysvm._estimator.several import has_columns, label_outputs, numeric_outputs, read_labels
from pysvm._estimator.targets import (
    check_numeric_targets,
    check_targets,
    check_weights,
    encode_labels,
    weigh_classes,
)
from pysvm._estimator.validation import check_training_rows
from pysvm._model.blocks import core_layout
from pysvm._model.limits import MAX_ROWS
from pysvm._model.linear import LinearData, LinearSpec
from pysvm._model.problem import EMPTY, NO_WEIGHT
from pysvm._typing import Estimator, Input, State


def _check_combination(penalty: str, loss: str, dual: bool | str) -> None:
    """Refuses what scikit-learn refuses, in the words that its tests match."""
    is_squared = loss.startswith("squared")
    if penalty == "l1" and not is_squared:
        verdict = "is not supported"
    elif dual != "auto" and (penalty == "l1" if dual else not is_squared):
        verdict = f"are not supported when dual={dual}"
    else:
        return
    raise ValueError(
        f"Unsupported set of arguments: The combination of penalty={penalty!r} and loss={loss!r} "
        f"{verdict}, Parameters: penalty={penalty!r}, loss={loss!r}, dual={dual!r}"
    )


def _seed(estimator: Estimator) -> int:
    if estimator.random_state is None:
        return 0
    return int(check_random_state(estimator.random_state).randint(2**31 - 1))


def spec_of(estimator: Estimator) -> LinearSpec:
    """Raises if a parameter is invalid."""
    is_classifier = estimator._estimator_type == "classifier"
    given = checked_parameters(estimator, LINEAR_SVC_RULES if is_classifier else LINEAR_SVR_RULES)
    cls = type(estimator)
    if cls._parameter_constraints is not own_class(cls)._parameter_constraints:
        estimator._validate_params()  # a subclass has added rules, in scikit-learn's way
    penalty, is_joint = given.get("penalty", "l2"), given.get("multi_class", "ovr") != "ovr"
    if not is_joint:
        _check_combination(penalty, given["loss"], given["dual"])
    return LinearSpec(
        C=float(given["C"]),
        epsilon=float(given.get("epsilon", 0)),
        constant=float(given["intercept_scaling"]) if given["fit_intercept"] else 0.0,
        is_squared=given["loss"].startswith("squared"),
        is_l1=penalty == "l1",
        is_joint=is_joint,
        tol=float(given["tol"]),
        max_iter=int(given["max_iter"]),
        max_time=given["max_time"],
        n_jobs=given["n_jobs"],
        seed=_seed(estimator) if is_classifier and wants_probabilities(estimator) else None,
    )


def read_data(
    estimator: Estimator, X: Input, y: Input, sample_weight: Input
) -> tuple[LinearData, State]:
    """The data, and the attributes that describe it."""
    X, names = check_training_rows(estimator, X)
    rows, width = X.shape
    described: State = {"n_features_in_": width}
    if names is not None:
        described["feature_names_in_"] = names
    weights = None if sample_weight is None else check_weights(sample_weight, rows)
    if weights is not None and not np.count_nonzero(weights):
        raise ValueError(NO_WEIGHT)
    is_classifier = estimator._estimator_type == "classifier"
    targets, class_weights, outputs = EMPTY, EMPTY, None
    if is_classifier and has_columns(y):
        labels, described["_pysvm_label_format"] = read_labels(estimator, y, rows)
        described["classes_"], class_weights = np.arange(labels.shape[0]), np.ones(2)
        outputs = label_outputs(labels, estimator.class_weight, weights)
    elif is_classifier:
        classes, targets = encode_labels(check_targets(estimator, y, rows), MAX_ROWS)
        described["classes_"], class_weights = classes, np.ones(len(classes))
        if estimator.class_weight is not None:
            numbers = targets.astype(np.intp)
            class_weights = weigh_classes(estimator.class_weight, classes, numbers, weights)
            class_weights = np.maximum(class_weights, 0.0)
    elif has_columns(y):
        outputs = numeric_outputs(estimator, y, rows)
    else:
        targets = check_numeric_targets(estimator, y, rows)
    weights = EMPTY if weights is None else weights
    return LinearData(core_layout(X), targets, weights, class_weights, outputs), described
