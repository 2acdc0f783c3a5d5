"""Runs a grid of fits on a set of folds, in pieces that are independent of each other."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import joblib
import numpy as np
import scipy.sparse as sp
from sklearn.base import is_classifier

from pysvm import _core
from pysvm._base import BaseSVM, TrainingData, explained_overflow, unfitted_copy
from pysvm._model import core_kernel
from pysvm._reporting import OnProgress
from pysvm._typing import Array, Floats

#: How many numbers a piece may hold at once: its folds' weights, its predictions or its models.
_PIECE_VALUES = 2_000_000
#: What each fit reports.
FIELDS = ("scores", "fit_times", "score_times", "statuses", "gaps")


@dataclass
class Study:
    """All that the pieces have in common. A Dask worker receives it once."""

    prototype: BaseSVM  #: Unfitted, but it has read the data.
    training: TrainingData
    splits: list[tuple[Array, Array]]
    settings: list[tuple[float, float]]  #: (C, epsilon), with C rising within each epsilon.
    scorer: Callable[..., float] | None  #: None means accuracy or R², with no models built.
    weighs_scores: bool  #: Whether the scorer is given the sample weights.
    seed: int | None

    def __sizeof__(self) -> int:
        # joblib's Dask backend ships an argument ahead of the tasks only if it is large.
        matrix = self.training.matrix
        return int((matrix.data if sp.issparse(matrix) else matrix).nbytes)


@dataclass
class Piece:
    """Some gammas on some folds, and their places in the whole grid."""

    gammas: dict[int, float | str]
    folds: range


def _fold_weights(study: Study, train: Array) -> tuple[Array, BaseSVM]:
    """Weights for all rows, from the training part alone, and the estimator that has read it."""
    reader = unfitted_copy(study.prototype)
    weights = reader._weigh(study.training.targets[train], study.training.sample_weights[train])
    return np.bincount(train, weights, minlength=len(study.training.targets)), reader


def _default_scores(study: Study, test: Array, predictions: Floats) -> Floats:
    """Accuracy or R² for each row of predictions."""
    truth, weights = study.training.targets[test], study.training.sample_weights[test]
    if is_classifier(study.prototype):
        return ((predictions == truth) * weights).sum(axis=-1) / weights.sum()
    if len(test) < 2:
        return np.full(predictions.shape[:-1], np.nan)
    errors = ((predictions - truth) ** 2 * weights).sum(axis=-1)
    spread = ((truth - np.average(truth, weights=weights)) ** 2 * weights).sum()
    return 1 - errors / spread if spread > 0 else (errors == 0).astype(np.float64)


def _custom_score(study: Study, scorer: Callable[..., float], model: BaseSVM, test: Array) -> float:
    training = study.training
    truth = training.targets[test]
    if is_classifier(model):
        truth = model.__dict__["classes_"][truth.astype(np.intp)]
    weights = {"sample_weight": training.sample_weights[test]} if study.weighs_scores else {}
    return scorer(model, training.matrix[test], truth, **weights)


def run_piece(study: Study, piece: Piece, on_progress: OnProgress | None = None) -> Floats:
    """An array of shape (FIELDS, gammas, settings, folds)."""
    prototype, matrix = study.prototype, study.training.matrix
    splits = [study.splits[fold] for fold in piece.folds]
    weights, readers = zip(*(_fold_weights(study, train) for train, _ in splits), strict=True)
    data = prototype._core_data(matrix)
    # A piece with gamma="scale" has one fold, whose training rows alone set the scale.
    seen = prototype._core_data(matrix[splits[0][0]]) if "scale" in piece.gammas.values() else data
    kernels = [prototype._resolve_kernel(gamma, seen) for gamma in piece.gammas.values()]
    with explained_overflow():
        result = _core.search(
            data,
            prototype._formulation,
            study.training.targets,
            prototype._class_count(),
            [(w, test) for w, (_, test) in zip(weights, splits, strict=True)],
            [core_kernel(*kernel) for kernel in kernels],
            [_core.Setting(C, 0.0, epsilon) for C, epsilon in study.settings],
            prototype._limits(),
            study.scorer is not None,
            study.seed,
            on_progress,
        )

    shape = (len(kernels), len(study.settings), len(splits))
    scores, score_times = np.empty(shape), np.empty(shape)
    if study.scorer is None:
        ends = np.cumsum([len(test) for _, test in splits])
        by_fold = np.split(result["predictions"].reshape(*shape[:2], -1), ends[:-1], axis=-1)
        for fold, predictions in enumerate(by_fold):
            start = time.perf_counter()
            scores[..., fold] = _default_scores(study, splits[fold][1], predictions)
            score_times[..., fold] = (time.perf_counter() - start) / (shape[0] * shape[1])
    else:
        for place, fitted in zip(np.ndindex(shape), result["models"], strict=True):
            start = time.perf_counter()
            kernel, (C, epsilon), fold = kernels[place[0]], study.settings[place[1]], place[2]
            model = unfitted_copy(readers[fold])
            model.__dict__.update(C=C, gamma=kernel[1], n_features_in_=matrix.shape[1])
            if "epsilon" in model.__dict__:
                model.__dict__["epsilon"] = epsilon
            model._adopt(kernel, matrix, fitted)
            scores[place] = _custom_score(study, study.scorer, model, splits[fold][1])
            score_times[place] = time.perf_counter() - start
    reports = [result[name].reshape(shape) for name in ("seconds", "statuses", "gaps")]
    return np.stack([scores, reports[0], score_times, *reports[1:]])


def _pieces(study: Study, gammas: list[float | str], *, one_gamma_each: bool) -> Iterator[Piece]:
    """As few pieces as memory allows, since the fits within one share their work."""
    rows, folds = len(study.training.targets), len(study.splits)
    classes = study.prototype._class_count()
    keeps_models = study.scorer is not None or classes > 2
    largest_test = max(len(test) for _, test in study.splits)
    per_fold = len(study.settings) * (rows * classes if keeps_models else largest_test)
    folds_each = int(np.clip(_PIECE_VALUES // (rows + per_fold), 1, folds))
    gammas_each = 1 if one_gamma_each else max(1, _PIECE_VALUES // (folds_each * per_fold))

    fixed = [(place, gamma) for place, gamma in enumerate(gammas) if gamma != "scale"]
    for first in range(0, len(fixed), gammas_each):
        for fold in range(0, folds, folds_each):
            yield Piece(
                dict(fixed[first : first + gammas_each]), range(fold, min(folds, fold + folds_each))
            )
    for place, gamma in enumerate(gammas):
        if gamma == "scale":
            yield from (Piece({place: gamma}, range(fold, fold + 1)) for fold in range(folds))


def _is_distributed() -> bool:
    """Whether joblib is set to a backend other than its local ones, which our threads outrun."""
    backend, _ = joblib.parallel.get_active_backend()
    return type(backend).__module__ != joblib.parallel.ParallelBackendBase.__module__


def run_study(
    study: Study, gammas: list[float | str], on_progress: OnProgress | None
) -> dict[str, Floats]:
    """For each of FIELDS, an array of shape (gammas, settings, folds)."""
    is_distributed = _is_distributed()
    pieces = list(_pieces(study, gammas, one_gamma_each=is_distributed))
    table = np.empty((len(FIELDS), len(gammas), len(study.settings), len(study.splits)))
    total, finished = table[0].size, 0

    def run_here(piece: Piece) -> Floats:
        def report(done: int, problems: int, _gap: float) -> None:
            if on_progress:
                fits = len(piece.gammas) * len(study.settings) * len(piece.folds)
                on_progress(finished + fits * done // max(1, problems), total, np.inf)

        return run_piece(study, piece, report)

    results: Any = map(run_here, pieces)
    if is_distributed:
        streams = joblib.parallel.get_active_backend()[0].supports_return_generator
        parallel = joblib.Parallel(
            n_jobs=-1, batch_size=1, return_as="generator" if streams else "list"
        )
        results = parallel(joblib.delayed(run_piece)(study, piece) for piece in pieces)
    for piece, result in zip(pieces, results, strict=True):
        table[:, list(piece.gammas), :, piece.folds.start : piece.folds.stop] = result
        finished += result[0].size
        if on_progress:
            on_progress(finished, total, np.inf)
    return dict(zip(FIELDS, table, strict=True))
