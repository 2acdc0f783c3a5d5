"""From an estimator's parameters and the arguments of ``fit`` to a problem."""

import copy

import numpy as np
import scipy.sparse as sp
from sklearn.utils import check_random_state

from pysvm._estimator.parameters import checked_parameters, wants_probabilities
from pysvm._estimator.targets import (
    check_numeric_targets,
    check_targets,
    check_weights,
    encode_labels,
    weigh_classes,
)
from pysvm._estimator.validation import check_training_rows, refuse_non_finite
from pysvm._model.blocks import core_layout
from pysvm._model.kernels import shape_of
from pysvm._model.problem import EMPTY, FitSpec, TrainingData, check_learnable
from pysvm._model.training import CoreMatrix, core_matrix
from pysvm._typing import Array, Estimator, Floats, Input, Matrix


def spec_of(estimator: Estimator) -> FitSpec:
    """Raises if a parameter is invalid. It has no seed yet."""
    given = checked_parameters(estimator)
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


def read_data(
    estimator: Estimator, spec: FitSpec, X: Input, y: Input, sample_weight: Input
) -> TrainingData:
    is_precomputed, classes, names = spec.kernel == "precomputed", EMPTY, None
    if is_precomputed and sp.issparse(X):
        raise TypeError("Sparse precomputed kernels are not supported.")
    if not callable(spec.kernel):
        X, names = check_training_rows(estimator, X)
    rows = shape_of(X)[0]
    if spec.is_classifier:
        classes, targets = encode_labels(check_targets(estimator, y, rows))
    elif spec.formulation == "one_class":
        targets = np.zeros(rows)
    else:
        targets = check_numeric_targets(estimator, y, rows)
    if is_precomputed and X.shape[1] != rows:
        raise ValueError(
            f"Precomputed matrix must be a square matrix. Input is a {rows}x{X.shape[1]} matrix."
        )
    weights = None if sample_weight is None else check_weights(sample_weight, rows)
    X = copy.deepcopy(X) if callable(spec.kernel) else core_layout(X)  # the model keeps that copy
    return weighed(estimator, spec, X, targets, weights, classes, names)


def finite_matrix(estimator: Estimator, spec: FitSpec, rows: Matrix) -> CoreMatrix:
    """The core's view of the rows, or scikit-learn's error."""
    matrix = core_matrix(spec, rows)
    if not matrix.view.finite:
        raise refuse_non_finite(estimator, matrix.values)
    return matrix
