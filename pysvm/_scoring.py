"""How a search scores its fits on their held-out rows."""

import inspect
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn import get_config
from sklearn.utils import _safe_indexing, indexable
from sklearn.utils.metadata_routing import get_routing_for_object

from pysvm._typing import Array, Floats, Input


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


def _takes_weights(scorer: Any) -> bool:
    """Whether a scorer accepts weights, and has not declined them. Warns like GridSearchCV."""
    if get_config()["enable_metadata_routing"]:
        requests = getattr(get_routing_for_object(scorer), "score", None)
        if requests is not None and requests.requests.get("sample_weight") is False:
            return False
    takes = "sample_weight" in inspect.signature(getattr(scorer, "_score_func", scorer)).parameters
    if not takes:
        warnings.warn(
            f"The scorer {scorer} does not take sample_weight, so the scores are unweighted.",
            stacklevel=4,
        )
    return takes


class CustomScoring:
    """A scorer with the data as the user gave it, since it may rely on a frame's columns."""

    def __init__(self, scorer: Any, X: Input, y: Input, weights: Floats | None) -> None:
        self._scorer = scorer
        self._data = indexable(X, y)
        self._weights = weights if weights is not None and _takes_weights(scorer) else None

    def on_rows(self, rows: Array | slice) -> Callable[[Any], float]:
        """The function that scores a model on those rows."""
        X, y = (_safe_indexing(part, rows) for part in self._data)
        weights = {} if self._weights is None else {"sample_weight": self._weights[rows]}
        return lambda model: self._scorer(model, X, y, **weights)
