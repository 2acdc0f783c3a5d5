"""A search's fits of a convex problem, which share kernel values and start from each other."""

import time
from collections.abc import Sequence

import numpy as np

from pysvm._estimator.reading import finite_matrix, weighed
from pysvm._model.blocks import take
from pysvm._model.grid import Fold, fit_grid
from pysvm._model.training import core_matrix, resolve_kernel
from pysvm._search.study import Piece, Study
from pysvm._typing import Floats, OnProgress


def _read_fold(study: Study, fold: int) -> tuple[Fold, Floats]:
    """A fold and its class weights, which come from its training part alone."""
    data = study.data
    with study.reading_fold(fold) as train:
        targets, sample_weights = data.targets[train], data.sample_weights[train]
        part = weighed(study.prototype, study.spec, None, targets, sample_weights, data.classes)
    weights, sample_weights = (
        np.bincount(train, own, len(data.targets)) for own in (part.weights, sample_weights)
    )
    return Fold(weights, sample_weights, study.splits[fold][1]), part.class_weights


def _score_predictions(study: Study, folds: Sequence[Fold], predictions: Floats) -> Floats:
    """Scores and their times, from the held-out predictions of each gamma and setting."""
    table = np.empty((2, *predictions.shape[:2], len(folds)))
    ends = np.cumsum([len(fold.test) for fold in folds])
    for place, part in enumerate(np.split(predictions, ends[:-1], axis=-1)):
        start = time.perf_counter()
        table[0, ..., place] = scores = study.default_scores(part, folds[place].test)
        table[1, ..., place] = (time.perf_counter() - start) / scores.size
    return table


def run_shared_fits(study: Study, piece: Piece, on_progress: OnProgress | None = None) -> Floats:
    """An array of shape (FIELDS, gammas, settings, folds)."""
    spec, data, scoring = study.spec, study.data, study.scoring
    folds, class_weights = zip(*(_read_fold(study, fold) for fold in piece.folds), strict=True)
    seen = matrix = finite_matrix(study.prototype, spec, data.rows)
    if "scale" in piece.gammas.values():  # then it has one fold, whose training rows set the scale
        seen = core_matrix(spec, take(data.rows, study.splits[piece.folds[0]][0]))
    kernels = [resolve_kernel(spec._replace(gamma=gamma), seen) for gamma in piece.gammas.values()]
    del seen
    fits = fit_grid(
        spec,
        data,
        matrix,
        kernels,
        study.settings,
        folds,
        keep_models=scoring is not None,
        on_progress=on_progress,
    )

    if scoring is None:
        scored = _score_predictions(study, folds, fits.predictions)
    else:
        scorers = [scoring.on_rows(fold.test) for fold in folds]
        scored = np.empty((2, *fits.seconds.shape))
        for gamma, setting, fold in np.ndindex(fits.seconds.shape):
            start, own = time.perf_counter(), data._replace(class_weights=class_weights[fold])
            score = scorers[fold](study.estimator_at(setting, next(fits.models), own))
            scored[:, gamma, setting, fold] = score, time.perf_counter() - start
    return np.stack([*scored, fits.seconds, fits.statuses, fits.gaps])
