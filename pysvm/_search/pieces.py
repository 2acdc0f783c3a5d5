"""Runs a grid of fits on a set of folds, in pieces that are independent of each other."""

import itertools
import math
from collections.abc import Iterator
from typing import Any

import joblib
import numpy as np
from sklearn.utils.parallel import Parallel, delayed

from pysvm._search.cold_fits import run_cold_fits
from pysvm._search.shared_fits import run_shared_fits
from pysvm._search.study import FIELDS, Piece, Study
from pysvm._typing import Floats, OnProgress

#: How many numbers a piece may hold at once: its folds' weights, its predictions or its models.
_PIECE_VALUES = 2_000_000
#: A model that is being built holds about this many for each pair of classes.
_PAIR_VALUES = 8


def _pair_values(study: Study) -> int:
    """What the settings of one gamma and one fold hold at once, if they share their work."""
    return len(study.settings) * math.comb(study.data.class_count, 2) * _PAIR_VALUES


def _cold_pieces(
    study: Study, gammas: list[float | str], *, one_gamma_each: bool
) -> Iterator[Piece]:
    """One fold each, since its rows are all that cold fits share."""
    places = list(enumerate(gammas))
    for group in itertools.batched(places, 1 if one_gamma_each else len(places), strict=True):
        yield from (Piece(dict(group), range(fold, fold + 1)) for fold in range(len(study.splits)))


def _shared_pieces(
    study: Study, gammas: list[float | str], *, one_gamma_each: bool
) -> Iterator[Piece]:
    """As few pieces as memory allows, since the fits within one share their work."""
    rows, folds = len(study.data.targets), len(study.splits)
    classes = study.data.class_count
    keeps_models = study.scoring is not None or classes > 2
    largest_test = max(len(test) for _, test in study.splits)
    per_fold = len(study.settings) * (rows * classes if keeps_models else largest_test)
    per_fold += _pair_values(study)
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
    shares = study.spec.is_convex and _pair_values(study) <= _PIECE_VALUES
    cut, run_piece = (_shared_pieces, run_shared_fits) if shares else (_cold_pieces, run_cold_fits)
    pieces = list(cut(study, gammas, one_gamma_each=is_distributed))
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
        parallel = Parallel(n_jobs=-1, batch_size=1, return_as="generator" if streams else "list")
        results = parallel(delayed(run_piece)(study, piece) for piece in pieces)
    for piece, result in zip(pieces, results, strict=True):
        table[:, list(piece.gammas), :, piece.folds.start : piece.folds.stop] = result
        finished += result[0].size
        if on_progress:
            on_progress(finished, total, np.inf)
    return dict(zip(FIELDS, table, strict=True))
