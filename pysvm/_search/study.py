"""What a search has to do."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import scipy.sparse as sp

from pysvm._estimator.drafts import shallow_copy
from pysvm._estimator.fitting import adopt
from pysvm._model.fitted import FittedModel
from pysvm._model.problem import FitSpec, TrainingData
from pysvm._search.scoring import CustomScoring, accuracies, r2_scores
from pysvm._typing import Array, Estimator, Floats

#: What each fit reports.
FIELDS = ("scores", "score_times", "fit_times", "statuses", "gaps")


@dataclass(frozen=True, eq=False)
class Study:
    """All that the pieces have in common. A Dask worker receives it once."""

    prototype: Estimator  #: Unfitted, with the parameters that all points share.
    spec: FitSpec
    data: TrainingData
    splits: list[tuple[Array, Array]]
    settings: list[tuple[float, float]]  #: (C, epsilon), with C rising within each epsilon.
    scoring: CustomScoring | None  #: None means accuracy or R², with no estimators built.

    def __sizeof__(self) -> int:
        # joblib's Dask backend ships an argument ahead of the tasks only if it is large.
        rows = self.data.rows
        values = rows.data if sp.issparse(rows) else rows
        return int(values.nbytes) if hasattr(values, "nbytes") else sys.getsizeof(values)

    @contextmanager
    def reading_fold(self, fold: int) -> Iterator[Array]:
        """A fold's training rows. Errors in the block name the fold."""
        train, test = self.splits[fold]
        if not self.data.sample_weights[test].any():
            raise ValueError(f"Split {fold} cannot be scored: its test rows all have zero weight.")
        try:
            yield train
        except ValueError as error:
            message = f"The training rows of split {fold} cannot be fitted. {error}"
            raise ValueError(message) from None

    def estimator_at(self, setting: int, model: FittedModel, data: TrainingData) -> Estimator:
        """The model of one point of the grid, as an estimator for a scorer."""
        C, epsilon = self.settings[setting]
        tube = {} if self.spec.is_classifier else {"epsilon": epsilon}
        return adopt(
            shallow_copy(self.prototype, C=C, gamma=model.kernel.gamma, **tube), model, data
        )

    def default_scores(self, predictions: Floats, test: Array) -> Floats:
        """Accuracy or R², for each row of predictions."""
        measure = accuracies if self.spec.is_classifier else r2_scores
        return measure(predictions, self.data.targets[test], self.data.sample_weights[test])


@dataclass(frozen=True)
class Piece:
    """Some gammas on some folds, and their places in the whole grid."""

    gammas: dict[int, float | str]
    folds: range
