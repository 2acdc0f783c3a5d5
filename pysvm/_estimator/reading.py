"""From an estimator's parameters and the arguments of ``fit`` to a problem."""

import copy

import numpy as np
import scipy.sparse as sp
from sklearn.utils import check_random_state

from pysvm._estimator.parameters import checked_parameters, wants_probabilities
from pysvm._estimator.several import (
    classes_as_labels,
    has_columns,
    label_outputs,
    numeric_outputs,
    quantile_outputs,
    read_labels,
)
from pysvm._estimator.targets import (
    check_numeric_targets,
    check_targets,
    check_weights,
    encode_labels,
    weigh_classes,
)
from pysvm._estimator.validation import check_training_rows, refuse_non_finite
from pysvm._model.blocks import core_layout
from pysvm._model.kernels import check_signs, shape_of
from pysvm._model.problem import (
    EMPTY,
    NO_WEIGHT,
    REGRESSORS,
    FitSpec,
    TrainingData,
    check_learnable,
)
from pysvm._model.training import CoreMatrix, core_matrix
from pysvm._typing import Array, Estimator, Floats, Input, Matrix


def spec_of(estimator: Estimator) -> FitSpec:
    """Raises if a parameter is invalid. It has no seed yet."""
    given = checked_parameters(estimator)
    if given.get("multi_class") == "ovr" and given["decision_function_shape"] == "ovo":
        raise ValueError("decision_function_shape='ovo' needs pairs, but multi_class is 'ovr'.")
    return FitSpec(
        formulation=estimator._pysvm_formulation,
        kernel=given["kernel"],
        gamma=given["gamma"],
        coef0=float(given["coef0"]),
        degree=int(given["degree"]),
        C=float(given.get("C", 1)),
        nu=float(given.get("nu", 0)),
        epsilon=float(given.get("epsilon", 0)),
        tol=float(given["tol"]),
        shrinking=bool(given["shrinking"]),
        max_iter=int(given["max_iter"]),
        max_time=given["max_time"],
        cache_size=float(given["cache_size"]),
        n_jobs=given["n_jobs"],
        is_one_against_rest=given.get("multi_class") == "ovr",
        quantiles=np.array(given["quantile"], np.float64) if "quantile" in given else None,
    )


def seeded(estimator: Estimator, spec: FitSpec) -> FitSpec:
    """Only a fit with probabilities draws from the estimator's generator."""
    if not (spec.is_classifier and wants_probabilities(estimator)):
        return spec
    generator = check_random_state(estimator.random_state)
    return spec._replace(seed=int(generator.randint(2**31 - 1)))


def _ones(count: int) -> Floats:
    ones = np.empty(count)
    ones.fill(1.0)  # on a few rows, `np.ones` takes three times as long
    return ones


def weighed(
    estimator: Estimator,
    spec: FitSpec,
    rows: Matrix,
    targets: Floats,
    sample_weights: Floats | None,
    classes: Array,
    names: Array | None = None,
) -> TrainingData:
    """The data with the estimator's class weights. Raises if it leaves nothing to learn."""
    has_class_weights = spec.is_classifier and estimator.class_weight is not None
    may_be_refused = has_class_weights or sample_weights is not None or spec.formulation == "nu_svc"
    if has_class_weights:
        if sample_weights is None:
            sample_weights = np.broadcast_to(1.0, len(targets))  # takes no memory
        numbers = targets.astype(np.intp)
        class_weights = weigh_classes(estimator.class_weight, classes, numbers)
        weights = np.maximum(class_weights, 0.0)[numbers]
        weights *= sample_weights
    else:
        weights = sample_weights = _ones(len(targets)) if sample_weights is None else sample_weights
        class_weights = _ones(len(classes))
    data = TrainingData(rows, targets, sample_weights, weights, classes, class_weights, names)
    if may_be_refused:
        check_learnable(spec, data)
    return data


def _read_rows(estimator: Estimator, spec: FitSpec, X: Input) -> tuple[Matrix, Array | None]:
    if callable(spec.kernel):
        return copy.deepcopy(X), None  # the model keeps that copy
    is_precomputed = spec.kernel == "precomputed"
    if is_precomputed and sp.issparse(X):
        raise TypeError("Sparse precomputed kernels are not supported.")
    X, names = check_training_rows(estimator, X)
    if is_precomputed and X.shape[1] != X.shape[0]:
        raise ValueError(
            "Precomputed matrix must be a square matrix. "
            f"Input is a {X.shape[0]}x{X.shape[1]} matrix."
        )
    return core_layout(X), names


def read_data(
    estimator: Estimator, spec: FitSpec, X: Input, y: Input, sample_weight: Input
) -> TrainingData:
    """For a y of one column."""
    X, names = _read_rows(estimator, spec, X)
    rows, classes = shape_of(X)[0], EMPTY
    if spec.is_classifier:
        classes, targets = encode_labels(check_targets(estimator, y, rows))
    elif spec.formulation == "one_class":
        targets = np.zeros(rows)
    else:
        targets = check_numeric_targets(estimator, y, rows)
    weights = None if sample_weight is None else check_weights(sample_weight, rows)
    return weighed(estimator, spec, X, targets, weights, classes, names)


def _read_columns(
    estimator: Estimator, spec: FitSpec, X: Input, y: Input, sample_weight: Input
) -> TrainingData:
    X, names = _read_rows(estimator, spec, X)
    rows = shape_of(X)[0]
    weights = _ones(rows) if sample_weight is None else check_weights(sample_weight, rows)
    if not np.count_nonzero(weights):
        raise ValueError(NO_WEIGHT)
    data = TrainingData(X, EMPTY, weights, weights, EMPTY, EMPTY, names)
    if not spec.is_classifier:
        return data._replace(outputs=numeric_outputs(estimator, y, rows))
    labels, label_format = read_labels(estimator, y, rows)
    outputs = label_outputs(labels, estimator.class_weight)
    return data._replace(
        classes=np.arange(labels.shape[0]),
        class_weights=outputs.side_weights,
        outputs=outputs,
        label_format=label_format,
    )


def _against_the_rest(estimator: Estimator, data: TrainingData) -> TrainingData:
    """A dict weighs the rows of a class in every problem. "balanced" balances each problem."""
    is_balanced = estimator.class_weight == "balanced"
    labels = classes_as_labels(data.targets, len(data.classes))
    outputs = label_outputs(labels, "balanced" if is_balanced else None)
    if is_balanced:
        data = data._replace(weights=data.sample_weights, class_weights=outputs.side_weights)
    return data._replace(targets=EMPTY, outputs=outputs)


def read_outputs(
    estimator: Estimator, spec: FitSpec, X: Input, y: Input, sample_weight: Input
) -> TrainingData:
    """As `read_data`, but with several outputs where y or the parameters ask for them."""
    takes_columns = spec.formulation in ("c_svc", *REGRESSORS) and spec.quantiles is None
    if takes_columns and has_columns(y):
        return _read_columns(estimator, spec, X, y, sample_weight)
    data = read_data(estimator, spec, X, y, sample_weight)
    if spec.quantiles is not None:
        return data._replace(targets=EMPTY, outputs=quantile_outputs(data.targets, spec.quantiles))
    if spec.is_one_against_rest and len(data.classes) > 2:
        return _against_the_rest(estimator, data)
    return data


def finite_matrix(estimator: Estimator, spec: FitSpec, rows: Matrix) -> CoreMatrix:
    """The core's view of the rows, or scikit-learn's error."""
    matrix = core_matrix(spec, rows)
    if not matrix.view.finite:
        raise refuse_non_finite(estimator, matrix.values)
    check_signs(spec.kernel_name, matrix.values)
    return matrix
