"""A search from start to end."""

import itertools
import time
from contextlib import nullcontext

import numpy as np
from sklearn.model_selection import check_cv
from sklearn.utils import indexable

from pysvm._estimator.drafts import refit, shallow_copy
from pysvm._estimator.fitting import adopt, train
from pysvm._estimator.parameters import checked_parameters, defaults_of
from pysvm._estimator.progress import progress_bar
from pysvm._estimator.reading import read_data, seeded, spec_of
from pysvm._estimator.reporting import warn_if_unconverged
from pysvm._model.problem import FitSpec, TrainingData
from pysvm._search.grids import Grid, grid_of
from pysvm._search.pieces import run_study
from pysvm._search.results import result_attributes
from pysvm._search.scoring import CustomScoring, custom_scorer
from pysvm._search.study import Study
from pysvm._typing import Array, Estimator, Floats, Input, State

#: What one search has, and the next may not.
_OPTIONAL_ATTRIBUTES = (
    "n_features_in_",
    "feature_names_in_",
    "best_estimator_",
    "n_iter_",
    "refit_time_",
)

type _Splits = list[tuple[Array, Array]]


def prototype_of(search: Estimator, cls: type) -> Estimator:
    """An unfitted estimator with the parameters that all points of the grid share."""
    shared = defaults_of(search.__class__).keys() & (defaults_of(cls).keys() - {"verbose"})
    return cls(**{name: getattr(search, name) for name in shared})


def _splits(search: Estimator, spec: FitSpec, X: Input, y: Input, groups: Input) -> _Splits:
    X, y, groups = indexable(X, y, groups)
    splitter = check_cv(search.cv, y, classifier=spec.is_classifier)
    rows = np.arange(len(y))  # indexing also takes masks and negative numbers
    splits = [(rows[train], rows[test]) for train, test in splitter.split(X, y, groups)]
    if not splits or not all(len(train) and len(test) for train, test in splits):
        raise ValueError("cv must give at least one split, with training and test rows in each.")
    return splits


def _settings(grid: Grid) -> tuple[list[tuple[float, float]], Array]:
    """Each (C, epsilon) in the core's order, and the places there of those in the grid's order."""
    settings = list(itertools.product(grid["C"], grid.get("epsilon", [0.0])))
    sequence = sorted(range(len(settings)), key=lambda s: (-settings[s][1], settings[s][0]))
    return [settings[s] for s in sequence], np.argsort(sequence)


def _columns(search: Estimator, study: Study, grid: Grid, order: Array) -> dict[str, Floats]:
    """What the fits report: a row for each point of the grid, and a column for each fold."""
    with progress_bar(search, "fits") if search.verbose else nullcontext() as on_progress:
        results = run_study(study, grid.get("gamma", [1.0]), on_progress)
    columns = {
        name: np.ascontiguousarray(values[:, order].swapaxes(0, 1)).reshape(-1, len(study.splits))
        for name, values in results.items()
    }
    warn_if_unconverged(study.spec, columns["statuses"].astype(int), columns["gaps"], "fits")
    return columns


def _input_attributes(spec: FitSpec, data: TrainingData) -> State:
    state: State = {"classes_": data.classes} if spec.is_classifier else {}
    if not callable(spec.kernel):
        state["n_features_in_"] = data.rows.shape[1]
    if data.feature_names is not None:
        state["feature_names_in_"] = data.feature_names
    return state


def _refit_attributes(best: Estimator, data: TrainingData) -> State:
    start = time.perf_counter()
    adopt(best, train(best, spec_of(best), data), data)
    seconds = time.perf_counter() - start
    return {"best_estimator_": best, "n_iter_": best.n_iter_, "refit_time_": seconds}


def fit_search(
    search: Estimator, prototype: Estimator, X: Input, y: Input, sample_weight: Input, groups: Input
) -> None:
    def draft() -> State:
        checked_parameters(search)
        scorer, spec = custom_scorer(search, prototype), spec_of(prototype)
        data = read_data(prototype, spec, X, y, sample_weight)
        weights = None if sample_weight is None else data.sample_weights
        scoring = CustomScoring(scorer, X, y, weights) if scorer else None
        grid, splits = grid_of(search, prototype, spec, data), _splits(search, spec, X, y, groups)
        settings, order = _settings(grid)
        spec = seeded(prototype, spec) if scoring else spec  # accuracy needs no probabilities
        study = Study(prototype, spec, data, splits, settings, scoring)
        state = _input_attributes(spec, data)
        state |= result_attributes(grid, _columns(search, study, grid, order))
        if search.refit:
            state |= _refit_attributes(shallow_copy(prototype, **state["best_params_"]), data)
        return state

    refit(search, draft, _OPTIONAL_ATTRIBUTES)
