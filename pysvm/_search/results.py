"""What a search leaves behind."""

import itertools

import numpy as np
from sklearn.utils.validation import check_is_fitted

from pysvm._search.grids import Grid
from pysvm._typing import Estimator, Floats, State
from pysvm._warnings import warn


def _results_table(grid: Grid, columns: dict[str, Floats]) -> State:
    """GridSearchCV's ``cv_results_``, from arrays with a row for each point of the grid."""
    points = [dict(zip(grid, values, strict=True)) for values in itertools.product(*grid.values())]
    table: State = {}
    for name in ("fit_time", "score_time"):
        table[f"mean_{name}"] = columns[f"{name}s"].mean(axis=1)
        table[f"std_{name}"] = columns[f"{name}s"].std(axis=1)
    for name, values in grid.items():
        kind = object if any(isinstance(value, str) for value in values) else None
        table[f"param_{name}"] = np.ma.MaskedArray(
            [point[name] for point in points], mask=False, dtype=kind
        )
    table["params"] = points
    scores = columns["scores"]
    for fold in range(scores.shape[1]):
        table[f"split{fold}_test_score"] = scores[:, fold]
    table["mean_test_score"] = means = scores.mean(axis=1)
    table["std_test_score"] = scores.std(axis=1)
    if np.isnan(means).all():
        raise ValueError("Every point scored NaN. Is the measure defined on folds this small?")
    if np.isnan(means).any():
        warn("One or more of the test scores are NaN. They rank last.")
    losses = np.where(np.isnan(means), np.inf, -means)
    table["rank_test_score"] = (1 + np.searchsorted(np.sort(losses), losses)).astype(np.int32)
    return table


def result_attributes(grid: Grid, columns: dict[str, Floats]) -> State:
    table = _results_table(grid, columns)
    best = int(table["rank_test_score"].argmin())
    return {
        "n_splits_": columns["scores"].shape[1],
        "cv_results_": table,
        "best_index_": best,
        "best_params_": table["params"][best],
        "best_score_": float(table["mean_test_score"][best]),
    }


def best_estimator(search: Estimator) -> Estimator:
    check_is_fitted(search)
    if not hasattr(search, "best_estimator_"):
        raise AttributeError(
            f"This {type(search).__name__} was fitted with refit=False, so it has no model."
        )
    return search.best_estimator_
