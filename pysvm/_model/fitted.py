"""A fitted model, as plain arrays."""

from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import Any, NamedTuple, Self

import numpy as np
import scipy.sparse as sp

from pysvm._model.kernels import KernelSpec
from pysvm._model.pairs import Pairs, pairs_of
from pysvm._model.problem import CLASSIFIERS, EMPTY, REGRESSORS
from pysvm._typing import Array, Floats, Input, Matrix


class FitReport(NamedTuple):
    """How the fit of each pair ended."""

    steps: Array
    statuses: Array
    gaps: Floats
    objectives: Floats

    def worst(self) -> tuple[int, float]:
        """The status and the gap of the pair that fell furthest short."""
        pair = np.lexsort((self.gaps, self.statuses > 0))[-1]
        return self.statuses[pair], self.gaps[pair]


NO_REPORT = FitReport(EMPTY, EMPTY, EMPTY, EMPTY)


def several_outputs_error(holder: str) -> ValueError:
    return ValueError(
        f"{holder} cannot hold several targets, labels or quantiles, nor kernel classes that were "
        "fitted against the rest. Fit a model for each, or save this one with pickle or skops."
    )


class FittedModel(NamedTuple):
    """In LIBSVM's layout, where a pair's positive value favours its first class.

    A model without classes has one count, and the one pair (0, 0). So has a model of several
    outputs, but for each it has an intercept and a row of coefficients.
    """

    formulation: str
    kernel: KernelSpec
    width: int  #: of the rows to predict
    support: Array
    vectors: Matrix  #: Empty for a precomputed kernel.
    counts: Array  #: of each class's vectors
    coefficients: Floats  #: (classes - 1 or outputs, support vectors)
    intercepts: Floats
    classes: Array = EMPTY
    #: Each pair's sigmoid, if the model has probabilities.
    slopes: Floats = EMPTY
    offsets: Floats = EMPTY
    #: Each class's place in settling ties, unless that is their own order.
    precedence: Array | None = None
    #: A callable kernel and its training data.
    kernel_call: tuple[Callable[[Any, Any], Any], Input] | None = None
    label_format: str | None = None  #: As in `TrainingData`.
    quantiles: Floats | None = None  #: As in `FitSpec`.
    #: What a LIBSVM file says beside the model proper, such as its one-class density marks.
    file_notes: Mapping[str, Any] = MappingProxyType({})
    #: These two are not known of a model that was fitted elsewhere.
    C: float | None = None
    report: FitReport = NO_REPORT

    @property
    def is_classifier(self) -> bool:
        return self.formulation in CLASSIFIERS

    @property
    def is_regressor(self) -> bool:
        return self.formulation in REGRESSORS

    @property
    def output_count(self) -> int:
        return len(self.coefficients) if len(self.counts) == 1 else 1

    def check_single_output(self, holder: str) -> None:
        if self.output_count > 1 or np.ndim(self.quantiles) > 0:  # type: ignore[arg-type]
            raise several_outputs_error(holder)

    def pairs(self) -> Pairs:
        return pairs_of(len(self.counts))

    def pair_of_coefficients(self) -> Array:
        """For each coefficient, the number of its pair."""
        return np.repeat(self.pairs().by_row_and_class(), self.counts, axis=1)

    def coefficients_by_pair(self) -> Matrix:
        """A sparse array of shape (pairs, support vectors)."""
        rows, columns = self.coefficients.nonzero()
        places = (self.pair_of_coefficients()[rows, columns], columns)
        shape = (len(self.intercepts), len(self.support))
        return sp.csr_array((self.coefficients[rows, columns], places), shape=shape)

    def members(self) -> list[Array]:
        """For each class, the places of its vectors."""
        return np.split(np.arange(len(self.support)), np.cumsum(self.counts)[:-1])

    def tie_order(self) -> Array:
        """The numbers of the classes, in the order that settles ties."""
        return np.arange(len(self.counts)) if self.precedence is None else self.precedence.argsort()

    def lean_to_first(self) -> Array:
        """For each pair, whether a value of exactly zero counts as positive."""
        if self.precedence is None:
            return np.full(len(self.intercepts), self.formulation == "one_class")
        pairs = self.pairs()
        return self.precedence[pairs.first] > self.precedence[pairs.second]

    def with_vectors_at(self, places: Array, counts: Array, coefficients: Floats) -> Self:
        return self._replace(
            support=self.support[places],
            vectors=self.vectors if self.kernel.is_precomputed else self.vectors[places],
            counts=counts,
            coefficients=coefficients,
        )

    def with_classes_in(self, order: Array) -> Self:
        """The same model, ties included. A pair that turns round changes sign."""
        if (order == np.arange(len(order))).all():
            return self
        pairs, members = self.pairs(), self.members()
        first, second = order[pairs.first], order[pairs.second]
        sources, signs = pairs.by_classes()[first, second], np.sign(second - first)
        blocks = []
        for old, own_pairs in zip(order, pairs.by_row_and_class().T, strict=True):
            was = sources[own_pairs]
            rows = np.where(pairs.first[was] == old, pairs.first_row[was], pairs.second_row[was])
            block = self.coefficients[np.ix_(rows, members[old])]
            blocks.append(signs[own_pairs, np.newaxis] * block)

        places = np.concatenate([members[old] for old in order])
        precedence = order if self.precedence is None else self.precedence[order]
        return self.with_vectors_at(places, self.counts[order], np.hstack(blocks))._replace(
            classes=self.classes[order],
            intercepts=signs * self.intercepts[sources],
            slopes=self.slopes[sources] if len(self.slopes) else self.slopes,
            offsets=signs * self.offsets[sources] if len(self.slopes) else self.offsets,
            precedence=None if (np.diff(precedence) > 0).all() else precedence,
        )
