"""How a search scores its fits on their held-out rows."""

import inspect
from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn import get_config
from sklearn.base import is_classifier
from sklearn.metrics import check_scoring
from sklearn.utils import _safe_indexing, indexable
from sklearn.utils.metadata_routing import MetadataRouter, MethodMapping

from pysvm._estimator.rules import invalid_parameter
from pysvm._typing import Array, Estimator, Floats, Input
from pysvm._warnings import warn


def accuracies(predictions: Floats, truth: Floats, weights: Floats) -> Floats:
    """One for each row of predictions."""
    return ((predictions == truth) * weights).sum(axis=-1) / weights.sum()


def r2_scores(predictions: Floats, truth: Floats, weights: Floats) -> Floats:
    """One for each row of predictions."""
    if len(truth) < 2:
        return np.full(predictions.shape[:-1], np.nan)
    errors = ((predictions - truth) ** 2 * weights).sum(axis=-1)
    spread = ((truth - np.average(truth, weights=weights)) ** 2 * weights).sum()
    return 1 - errors / spread if spread > 0 else (errors == 0).astype(np.float64)


def custom_scorer(search: Estimator, prototype: Estimator) -> Any:
    """None for accuracy or R², which need no scorer."""
    scoring = search.scoring
    if scoring is None or scoring == ("accuracy" if is_classifier(prototype) else "r2"):
        return None
    if not (isinstance(scoring, str) or callable(scoring)):
        raise invalid_parameter(search, "scoring", "a str, a callable or None", scoring)
    return check_scoring(prototype, scoring)


def _scoring_weights(scorer: Any, weights: Floats) -> dict[str, Floats]:
    """The weights as arguments of the scorer, if GridSearchCV would give it them."""
    if get_config()["enable_metadata_routing"]:
        mapping = MethodMapping().add(caller="fit", callee="score")
        router = MetadataRouter(owner="the search").add(scorer=scorer, method_mapping=mapping)
        return dict(
            router.route_params(caller="fit", params={"sample_weight": weights}).scorer.score
        )
    if "sample_weight" in inspect.signature(getattr(scorer, "_score_func", scorer)).parameters:
        return {"sample_weight": weights}
    warn(f"The scorer {scorer} does not take sample_weight, so the scores are unweighted.")
    return {}


class CustomScoring:
    """A scorer with the data as the user gave it, since it may rely on a frame's columns."""

    def __init__(self, scorer: Any, X: Input, y: Input, weights: Floats | None) -> None:
        self._scorer = scorer
        self._data = indexable(X, y)
        self._weights = {} if weights is None else _scoring_weights(scorer, weights)

    def on_rows(
        self, rows: Array | slice, kernel_values: Floats | None = None
    ) -> Callable[[Any], float]:
        """The function that scores a model on those rows, or on `kernel_values` in their place."""
        X = _safe_indexing(self._data[0], rows) if kernel_values is None else kernel_values
        y = _safe_indexing(self._data[1], rows)
        weights = {name: values[rows] for name, values in self._weights.items()}
        return lambda model: self._scorer(model, X, y, **weights)
