"""A search's fits of a problem that may not be convex.

Such a problem has several local optima, and which one a fit ends at depends on its start and on
the order of its rows. So each fit is the very one that ``fit`` makes on the fold's training rows.
"""

import itertools
import time
from collections.abc import Callable

import numpy as np
from sklearn.base import is_classifier
from sklearn.utils import _safe_indexing, indexable

from pysvm._base import BaseSVM, TrainingData
from pysvm._blocks import take
from pysvm._core import Output
from pysvm._model import evaluate
from pysvm._reporting import OnProgress
from pysvm._study import FIELDS, Piece, Study
from pysvm._typing import Array, Floats, Matrix
from pysvm._validation import call_kernel, shape_of


def _fold_rows(study: Study, rows: Array, train: Array) -> Matrix:
    """Some rows, as the model of the fold that trains on `train` takes them."""
    X, kernel = study.training.rows, study.prototype.kernel
    if callable(kernel):  # it sees each fold apart, since it may adapt to the rows that it gets
        return _safe_indexing(indexable(X)[0], rows)
    return take(X, rows, train if kernel == "precomputed" else None)


def _read_fold(study: Study, fold: int) -> tuple[BaseSVM, TrainingData]:
    """A fold's training data, and an estimator that has read it. It may lack some classes."""
    train = study.splits[fold][0]
    y, sample_weights = study.training.targets[train], study.training.sample_weights[train]
    if is_classifier(study.prototype):
        y = study.prototype.classes_[y.astype(np.intp)]
    with study.reading_fold(fold) as reader:
        targets = reader._pysvm_read_targets(y, len(train))
        weights = reader._pysvm_weigh(targets, sample_weights)
    rows = _fold_rows(study, train, train)
    reader.shape_fit_ = shape_of(rows)
    if reader.kernel == "precomputed":
        reader.n_features_in_ = len(train)
        reader.__dict__.pop("feature_names_in_", None)
    return reader, TrainingData(rows, targets, sample_weights, weights)


def _fold_scorer(study: Study, fold: int, training: TrainingData) -> Callable[[BaseSVM], float]:
    (train, test), kernel = study.splits[fold], study.prototype.kernel
    if study.scoring is not None:
        values = _fold_rows(study, test, train) if kernel == "precomputed" else None
        return study.scoring.on_rows(test, values)
    rows = _fold_rows(study, test, train)
    if callable(kernel):
        rows = call_kernel(kernel, rows, training.rows, (len(test), len(train)))
    has_classes = is_classifier(study.prototype)

    def score(model: BaseSVM) -> float:
        output = Output.label if has_classes else Output.pair_values
        predictions = evaluate(model, model.__dict__, rows, output)
        if has_classes:
            numbers = study.prototype.classes_.searchsorted(model.classes_)
            predictions = numbers[predictions.astype(np.intp)]
        return float(study.default_scores(predictions, test))

    return score


def run_cold_fits(study: Study, piece: Piece, on_progress: OnProgress | None = None) -> Floats:
    """An array of shape (FIELDS, gammas, settings, folds), for a piece of one fold."""
    (fold,) = piece.folds
    reader, training = _read_fold(study, fold)
    given = reader._pysvm_core_input(training.rows)
    score = _fold_scorer(study, fold, training)
    kernels = [reader._pysvm_resolve_kernel(gamma, given.data) for gamma in piece.gammas.values()]
    points = list(itertools.product(kernels, range(len(study.settings))))
    reports = []
    for kernel, setting in points:
        model, start = study.at_point(reader, kernel[1], setting), time.perf_counter()
        result = model._pysvm_solve(training, given, kernel, study.seed, {}, time.monotonic())
        fitted = time.perf_counter()
        value = score(model)
        statuses, gaps = result["statuses"], result["gaps"]
        worst = np.lexsort((gaps, statuses > 0))[-1]
        times = time.perf_counter() - fitted, fitted - start
        reports.append((value, *times, statuses[worst], gaps[worst]))
        if on_progress:
            on_progress(len(reports), len(points), np.inf)
    return np.array(reports, dtype=np.float64).T.reshape(len(FIELDS), len(kernels), -1, 1)
