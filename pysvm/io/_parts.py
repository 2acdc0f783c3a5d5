"""A fitted model as plain arrays. Only here do the conversions touch an estimator's own state."""

from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

import numpy as np
import scipy.sparse as sp

from pysvm._base import BaseSVM
from pysvm._model import signed_coefficients
from pysvm._patch import ESTIMATORS
from pysvm._threads import thread_count
from pysvm._typing import Array, Floats, Input, Matrix, State

#: By LIBSVM's name for each.
ESTIMATOR_OF_KIND = {cls._pysvm_formulation.name: cls for cls in ESTIMATORS.values()}


class Kernel(NamedTuple):
    name: str
    gamma: float = 0.0
    coef0: float = 0.0
    degree: int = 3


@dataclass(frozen=True, kw_only=True)
class Parts:
    """In LIBSVM's layout, where a pair's positive value favours its first class.

    A model without classes has one count, and the one pair (0, 0).
    """

    kind: str
    kernel: Kernel
    width: int  #: of the rows to predict
    support: Array
    vectors: Matrix  #: Empty for a precomputed kernel.
    counts: Array
    coefficients: Floats  #: (classes - 1, support vectors)
    intercepts: Floats
    classes: Array = field(default_factory=lambda: np.empty(0))
    slopes: Floats = field(default_factory=lambda: np.empty(0))
    offsets: Floats = field(default_factory=lambda: np.empty(0))
    #: The numbers of the classes in the order that settles ties, unless that is their own order.
    tie_order: Array | None = None
    #: What a LIBSVM file said that only matters for writing it again.
    file_notes: State = field(default_factory=dict)
    #: A callable kernel and its training data. `kernel` is then the precomputed one.
    kernel_call: tuple[Any, Input] | None = None

    @property
    def is_classifier(self) -> bool:
        return self.kind.endswith("svc")

    @property
    def public_sign(self) -> float:
        """scikit-learn shows two-class models negated."""
        return -1.0 if len(self.counts) == 2 else 1.0

    def pairs(self) -> tuple[Array, Array]:
        """The first and the second class of each pair."""
        first, second = np.triu_indices(len(self.counts), 1 if len(self.counts) > 1 else 0)
        return first, second

    def pair_numbers(self) -> Array:
        """For any two classes, the number of their pair."""
        first, second = self.pairs()
        numbers = np.zeros((len(self.counts),) * 2, dtype=int)
        numbers[first, second] = numbers[second, first] = np.arange(len(first))
        return numbers

    def pair_of_coefficients(self) -> Array:
        """For each coefficient, its pair. Row r is for a vector's r-th opponent."""
        own = np.repeat(np.arange(len(self.counts)), self.counts)
        rows = np.arange(len(self.coefficients))[:, np.newaxis]
        return self.pair_numbers()[own, (rows + (rows >= own)) % len(self.counts)]

    def coefficients_by_pair(self) -> Matrix:
        """A sparse array of shape (pairs, support vectors)."""
        rows, columns = self.coefficients.nonzero()
        places = (self.pair_of_coefficients()[rows, columns], columns)
        shape = (len(self.intercepts), len(self.support))
        return sp.csr_array((self.coefficients[rows, columns], places), shape=shape)

    def lean_to_first(self) -> Array:
        """For each pair, whether a value of exactly zero counts as positive."""
        if self.tie_order is None:
            return np.full(len(self.intercepts), self.kind == "one_class")
        first, second = self.pairs()
        places = np.argsort(self.tie_order)
        return places[first] > places[second]

    def with_vectors_at(self, rows: Array, counts: Array, coefficients: Floats) -> Self:
        vectors = self.vectors if self.kernel.name == "precomputed" else self.vectors[rows]
        return replace(
            self,
            support=self.support[rows],
            vectors=vectors,
            counts=counts,
            coefficients=coefficients,
        )

    def with_classes_in(self, order: Array) -> Self:
        """The same model, ties included. A pair that turns round changes sign."""
        if (order == np.arange(len(order))).all():
            return self
        starts = np.cumsum([0, *self.counts])
        members = [np.arange(starts[old], starts[old + 1]) for old in order]
        blocks = []
        for new, old in enumerate(order):
            others = np.delete(order, new)
            turned = (np.delete(np.arange(len(order)), new) < new) != (others < old)
            block = self.coefficients[np.ix_(others - (others > old), members[new])]
            blocks.append(np.where(turned[:, np.newaxis], -block, block))

        first, second = (order[side] for side in self.pairs())
        pairs, signs = self.pair_numbers()[first, second], np.sign(second - first)
        new_numbers = np.argsort(order)
        ties = new_numbers if self.tie_order is None else new_numbers[self.tie_order]
        return replace(
            self.with_vectors_at(np.concatenate(members), self.counts[order], np.hstack(blocks)),
            classes=self.classes[order],
            intercepts=signs * self.intercepts[pairs],
            slopes=self.slopes[pairs] if len(self.slopes) else self.slopes,
            offsets=signs * self.offsets[pairs] if len(self.slopes) else self.offsets,
            tie_order=None if (np.diff(ties) > 0).all() else ties,
        )


def fitted_model(estimator: Any) -> Any:
    """The estimator itself, or the best one of a search. Raises unless it is whole and fitted."""
    is_search = not isinstance(estimator, BaseSVM) and hasattr(estimator, "_pysvm_best")
    model = estimator._pysvm_best() if is_search else estimator
    if not isinstance(model, BaseSVM):
        raise TypeError(f"Expected one of pysvm's kernel SVMs; got {type(model)}.")
    state = model._pysvm_fitted_state()
    # Packing checks that the attributes agree with each other.
    state["_pysvm_packed"].get(state, thread_count(state["n_jobs"]))
    return model


def parts_of(model: BaseSVM) -> Parts:
    """They share arrays with the fitted model."""
    state = model.__dict__
    kernel = Kernel(*state["_pysvm_kernel"])
    return Parts(
        kind=model._pysvm_formulation.name,
        kernel=kernel,
        width=state["shape_fit_"][0 if kernel.name == "precomputed" else 1],
        support=state["support_"],
        vectors=state["support_vectors_"],
        counts=model.n_support_,
        coefficients=signed_coefficients(state),
        intercepts=model._intercept_,
        classes=state.get("classes_", np.empty(0)),
        slopes=state.get("probA_", np.empty(0)),
        offsets=state.get("probB_", np.empty(0)),
        tie_order=np.argsort(state["_pysvm_precedence"]) if "_pysvm_precedence" in state else None,
        file_notes=state.get("_libsvm_extras", {}),
        kernel_call=state.get("_pysvm_kernel_call"),
    )


def estimator_from(parts: Parts) -> Any:
    """A fitted estimator. How well it converged is not known."""
    name, gamma, coef0, degree = parts.kernel
    model = ESTIMATOR_OF_KIND[parts.kind](kernel=name, coef0=coef0, degree=degree)
    if name not in ("linear", "precomputed"):
        model.gamma = gamma
    state = model.__dict__
    if parts.kernel_call:
        state["_pysvm_kernel_call"] = parts.kernel_call
    else:
        state["n_features_in_"] = parts.width
    state["shape_fit_"] = (
        parts.width if name == "precomputed" else len(parts.support),
        parts.width,
    )
    if parts.is_classifier:
        state.update(
            classes_=parts.classes,
            class_weight_=np.ones(len(parts.classes)),
            probability=len(parts.slopes) > 0,
        )
    if parts.tie_order is not None:
        state["_pysvm_precedence"] = np.argsort(parts.tie_order)
    if parts.file_notes:
        state["_libsvm_extras"] = parts.file_notes
    pairs = len(parts.intercepts)
    result = {
        "support": parts.support,
        "counts": parts.counts,
        "coefficients": parts.coefficients,
        "intercepts": parts.intercepts,
        "slopes": parts.slopes,
        "offsets": parts.offsets,
        "steps": np.zeros(pairs, dtype=int),
        "statuses": np.zeros(pairs, dtype=int),
        "gaps": np.full(pairs, np.nan),
        "objectives": np.full(pairs, np.nan),
    }
    model._pysvm_set_model((name, gamma, coef0, degree), parts.vectors, result)
    return model
