"""What a search has to do."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import scipy.sparse as sp
from sklearn.base import is_classifier

from pysvm._base import BaseSVM, TrainingData
from pysvm._drafts import shallow_copy
from pysvm._scoring import CustomScoring, accuracies, r2_scores
from pysvm._typing import Array, Floats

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
        rows = self.training.rows
        values = rows.data if sp.issparse(rows) else rows
        return int(values.nbytes) if hasattr(values, "nbytes") else sys.getsizeof(values)

    @property
    def is_convex(self) -> bool:
        """Whether the kernel is sure to be positive semi-definite, so that any start will do."""
        kernel = self.prototype.kernel
        return kernel in ("linear", "rbf") or (kernel == "poly" and self.prototype.coef0 >= 0)

    @contextmanager
    def reading_fold(self, fold: int) -> Iterator[BaseSVM]:
        """An estimator to read a fold's training rows. Errors in the block name the fold."""
        if not self.training.sample_weights[self.splits[fold][1]].any():
            raise ValueError(f"Split {fold} cannot be scored: its test rows all have zero weight.")
        try:
            yield shallow_copy(self.prototype)
        except ValueError as error:
            message = f"The training rows of split {fold} cannot be fitted. {error}"
            raise ValueError(message) from None

    def at_point(self, reader: BaseSVM, gamma: float | str, setting: int) -> BaseSVM:
        """A copy of an estimator, with the parameters of one point of the grid."""
        model: Any = shallow_copy(reader)
        model.gamma, (model.C, epsilon) = gamma, self.settings[setting]
        if hasattr(model, "epsilon"):
            model.epsilon = epsilon
        return model

    def default_scores(self, predictions: Floats, test: Array) -> Floats:
        """Accuracy or R², for each row of predictions."""
        measure = accuracies if is_classifier(self.prototype) else r2_scores
        return measure(predictions, self.training.targets[test], self.training.sample_weights[test])


@dataclass
class Piece:
    """Some gammas on some folds, and their places in the whole grid."""

    gammas: dict[int, float | str]
    folds: range
