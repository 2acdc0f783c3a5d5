"""Runs a grid of fits on a set of folds, in pieces that are independent of each other."""

import copy
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import joblib
import numpy as np
import scipy.sparse as sp
from sklearn.base import is_classifier

from pysvm import _core
from pysvm._base import BaseSVM, TrainingData, explained_overflow
from pysvm._model import core_kernel
from pysvm._reporting import OnProgress
from pysvm._scoring import CustomScoring, accuracies, r2_scores
from pysvm._typing import Array, Floats, State

#: How many numbers a piece may hold at once: its folds' weights, its predictions or its models.
_PIECE_VALUES = 2_000_000
#: What each fit reports.
FIELDS = ("scores", "score_times", "fit_times", "statuses", "gaps")


@dataclass
class Study:
    """All that the pieces have in common. A Dask worker receives it once."""

    prototype: BaseSVM  #: Unfitted, but it has read the data.
    training: TrainingData
    splits: list[tuple[Array, Array]]
    settings: list[tuple[float, float]]  #: (C, epsilon), with C rising within each epsilon.
    scoring: CustomScoring | None  #: None means accuracy or R², with no models built.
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


def _fold_weights(study: Study, fold: int) -> tuple[Array, BaseSVM]:
    """Weights for all rows, from the training part alone, and the estimator that has read it."""
    (train, test), training = study.splits[fold], study.training
    reader = copy.copy(study.prototype)
    if not training.sample_weights[test].any():
        raise ValueError(f"Split {fold} cannot be scored: its test rows all have zero weight.")
    try:
        weights = reader._weigh(training.targets[train], training.sample_weights[train])
    except ValueError as error:
        raise ValueError(f"The training rows of split {fold} cannot be fitted. {error}") from None
    return np.bincount(train, weights, minlength=len(training.targets)), reader


def _score_predictions(study: Study, tests: Sequence[Array], predictions: Floats) -> Floats:
    """Scores and their times, from the held-out predictions of each gamma and setting."""
    measure = accuracies if is_classifier(study.prototype) else r2_scores
    table = np.empty((2, *predictions.shape[:2], len(tests)))
    ends = np.cumsum([len(test) for test in tests])
    for fold, part in enumerate(np.split(predictions, ends[:-1], axis=-1)):
        start, test = time.perf_counter(), tests[fold]
        scores = measure(part, study.training.targets[test], study.training.sample_weights[test])
        table[0, ..., fold], table[1, ..., fold] = (
            scores,
            (time.perf_counter() - start) / scores.size,
        )
    return table


def _as_estimator(
    study: Study,
    reader: BaseSVM,
    kernel: tuple[str, float, float, int],
    setting: int,
    fitted: State,
) -> BaseSVM:
    """One of the search's fits, as the estimator that a scorer expects."""
    model: Any = copy.copy(reader)
    model.gamma, (model.C, epsilon) = kernel[1], study.settings[setting]
    if hasattr(model, "epsilon"):
        model.epsilon = epsilon
    model._adopt(kernel, study.training.matrix, fitted)
    return model


def run_piece(study: Study, piece: Piece, on_progress: OnProgress | None = None) -> Floats:
    """An array of shape (FIELDS, gammas, settings, folds)."""
    prototype, matrix = study.prototype, study.training.matrix
    trains, tests = zip(*(study.splits[fold] for fold in piece.folds), strict=True)
    weights, readers = zip(*(_fold_weights(study, fold) for fold in piece.folds), strict=True)
    data, sample_weights = prototype._core_data(matrix), study.training.sample_weights
    # A piece with gamma="scale" has one fold, whose training rows alone set the scale.
    seen = prototype._core_data(matrix[trains[0]]) if "scale" in piece.gammas.values() else data
    kernels = [prototype._resolve_kernel(gamma, seen) for gamma in piece.gammas.values()]
    with explained_overflow():
        result = _core.search(
            data,
            prototype._formulation,
            study.training.targets,
            prototype._class_count(),
            [
                (own, np.bincount(train, sample_weights[train], len(own)), test)
                for own, train, test in zip(weights, trains, tests, strict=True)
            ],
            [core_kernel(*kernel) for kernel in kernels],
            [_core.Setting(C, 0.0, epsilon) for C, epsilon in study.settings],
            prototype._limits(),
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
            score = scorers[fold](
                _as_estimator(study, readers[fold], kernels[gamma], setting, fitted)
            )
            scored[:, gamma, setting, fold] = score, time.perf_counter() - start
    return np.stack(
        [*scored, *(result[name].reshape(shape) for name in ("seconds", "statuses", "gaps"))]
    )


def _pieces(study: Study, gammas: list[float | str], *, one_gamma_each: bool) -> Iterator[Piece]:
    """As few pieces as memory allows, since the fits within one share their work."""
    rows, folds = len(study.training.targets), len(study.splits)
    classes = study.prototype._class_count()
    keeps_models = study.scoring is not None or classes > 2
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
