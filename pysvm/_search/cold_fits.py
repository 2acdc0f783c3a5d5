"""A search's fits of a problem that may not be convex.

Such a problem has several local optima, and which one a fit ends at depends on its start and on
the order of its rows. So each fit is the very one that ``fit`` makes on the fold's training rows.
"""

import itertools
import time
from collections.abc import Callable

import numpy as np
from sklearn.utils import _safe_indexing, indexable

from pysvm._core import Output
from pysvm._estimator.reading import finite_matrix, weighed
from pysvm._estimator.targets import encode_labels
from pysvm._model.blocks import take
from pysvm._model.fitted import FittedModel
from pysvm._model.kernels import call_kernel
from pysvm._model.prediction import predict
from pysvm._model.problem import TrainingData
from pysvm._model.training import fit, resolve_kernel
from pysvm._search.study import FIELDS, Piece, Study
from pysvm._typing import Array, Floats, Matrix, OnProgress


def _fold_rows(study: Study, rows: Array, train: Array) -> Matrix:
    """Some rows, as the model of the fold that trains on `train` takes them."""
    X, kernel = study.data.rows, study.spec.kernel
    if callable(kernel):  # it sees each fold apart, since it may adapt to the rows that it gets
        return _safe_indexing(indexable(X)[0], rows)
    return take(X, rows, train if kernel == "precomputed" else None)


def _read_fold(study: Study, fold: int) -> TrainingData:
    """A fold's training data. It may lack some classes."""
    spec, data = study.spec, study.data
    names = None if spec.kernel == "precomputed" else data.feature_names
    with study.reading_fold(fold) as train:
        classes, targets = data.classes, data.targets[train]
        if spec.is_classifier:
            classes, targets = encode_labels(classes[targets.astype(np.intp)])
        rows, weights = _fold_rows(study, train, train), data.sample_weights[train]
        return weighed(study.prototype, spec, rows, targets, weights, classes, names)


def _fold_scorer(
    study: Study, fold: int, data: TrainingData
) -> Callable[[int, FittedModel], float]:
    """The function that scores a model, given the number of its setting."""
    (train, test), spec = study.splits[fold], study.spec
    if study.scoring is not None:
        values = _fold_rows(study, test, train) if spec.kernel == "precomputed" else None
        scorer = study.scoring.on_rows(test, values)
        return lambda setting, model: scorer(study.estimator_at(setting, model, data))
    rows = _fold_rows(study, test, train)
    if callable(spec.kernel):
        rows = call_kernel(spec.kernel, rows, data.rows)
    output = Output.label if spec.is_classifier else Output.pair_values

    def score(_setting: int, model: FittedModel) -> float:
        predictions: Array = predict(model, rows, output, spec.n_jobs)
        if spec.is_classifier:
            predictions = study.data.classes.searchsorted(data.classes)[predictions.astype(np.intp)]
        return float(study.default_scores(predictions, test))

    return score


def run_cold_fits(study: Study, piece: Piece, on_progress: OnProgress | None = None) -> Floats:
    """An array of shape (FIELDS, gammas, settings, folds), for a piece of one fold."""
    (fold,), spec = piece.folds, study.spec
    data = _read_fold(study, fold)
    matrix = finite_matrix(study.prototype, spec, data.rows)
    score = _fold_scorer(study, fold, data)
    kernels = [
        resolve_kernel(spec._replace(gamma=gamma), matrix) for gamma in piece.gammas.values()
    ]
    points = list(itertools.product(kernels, enumerate(study.settings)))
    reports = []
    for kernel, (setting, (C, epsilon)) in points:
        start = time.perf_counter()
        model = fit(spec._replace(gamma=kernel.gamma, C=C, epsilon=epsilon), data, matrix)
        fitted = time.perf_counter()
        value = score(setting, model)
        reports.append((value, time.perf_counter() - fitted, fitted - start, *model.report.worst()))
        if on_progress:
            on_progress(len(reports), len(points), np.inf)
    return np.array(reports, dtype=np.float64).T.reshape(len(FIELDS), len(kernels), -1, 1)
