"""A search's fits of a convex problem, which share kernel values and start from each other."""

import time
from collections.abc import Sequence

import numpy as np

from pysvm import _core
from pysvm._base import BaseSVM, explained_overflow
from pysvm._blocks import take
from pysvm._packing import core_kernel
from pysvm._reporting import OnProgress
from pysvm._study import Piece, Study
from pysvm._typing import Array, Floats


def _fold_weights(study: Study, fold: int) -> tuple[Array, BaseSVM]:
    """Weights for all rows, from the training part alone, and the estimator that has read it."""
    train, training = study.splits[fold][0], study.training
    with study.reading_fold(fold) as reader:
        weights = reader._pysvm_weigh(training.targets[train], training.sample_weights[train])
    return np.bincount(train, weights, minlength=len(training.targets)), reader


def _score_predictions(study: Study, tests: Sequence[Array], predictions: Floats) -> Floats:
    """Scores and their times, from the held-out predictions of each gamma and setting."""
    table = np.empty((2, *predictions.shape[:2], len(tests)))
    ends = np.cumsum([len(test) for test in tests])
    for fold, part in enumerate(np.split(predictions, ends[:-1], axis=-1)):
        start = time.perf_counter()
        scores = study.default_scores(part, tests[fold])
        table[0, ..., fold], table[1, ..., fold] = (
            scores,
            (time.perf_counter() - start) / scores.size,
        )
    return table


def run_shared_fits(study: Study, piece: Piece, on_progress: OnProgress | None = None) -> Floats:
    """An array of shape (FIELDS, gammas, settings, folds)."""
    prototype, matrix = study.prototype, study.training.rows
    trains, tests = zip(*(study.splits[fold] for fold in piece.folds), strict=True)
    weights, readers = zip(*(_fold_weights(study, fold) for fold in piece.folds), strict=True)
    data, sample_weights = prototype._pysvm_core_input(matrix).data, study.training.sample_weights
    # A piece with gamma="scale" has one fold, whose training rows alone set the scale.
    seen = data
    if "scale" in piece.gammas.values():
        seen = prototype._pysvm_core_input(take(matrix, trains[0])).data
    kernels = [prototype._pysvm_resolve_kernel(gamma, seen) for gamma in piece.gammas.values()]
    with explained_overflow():
        result = _core.search(
            data,
            prototype._pysvm_formulation,
            study.training.targets,
            prototype._pysvm_class_count(),
            [
                (own, np.bincount(train, sample_weights[train], len(own)), test)
                for own, train, test in zip(weights, trains, tests, strict=True)
            ],
            [core_kernel(*kernel) for kernel in kernels],
            [_core.Setting(C, 0.0, epsilon) for C, epsilon in study.settings],
            prototype._pysvm_limits(),
            study.scoring is not None,
            study.seed,
            on_progress,
        )

    shape = (len(kernels), len(study.settings), len(tests))
    if study.scoring is None:
        scored = _score_predictions(study, tests, result["predictions"].reshape(*shape[:2], -1))
    else:
        scorers, scored = [study.scoring.on_rows(test) for test in tests], np.empty((2, *shape))
        for (gamma, setting, fold), fitted in zip(np.ndindex(shape), result["models"], strict=True):
            start = time.perf_counter()
            model = study.at_point(readers[fold], kernels[gamma][1], setting)
            model._pysvm_adopt(kernels[gamma], matrix, fitted)
            scored[:, gamma, setting, fold] = scorers[fold](model), time.perf_counter() - start
    return np.stack(
        [*scored, *(result[name].reshape(shape) for name in ("seconds", "statuses", "gaps"))]
    )
