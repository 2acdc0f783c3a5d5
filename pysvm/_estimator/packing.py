"""The core's packed copy of an estimator's model, which keeps up with edits of its attributes."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from pysvm import _core
from pysvm._estimator.attributes import fitted_state, model_in
from pysvm._estimator.sealing import is_sealed, watchers
from pysvm._model.fitted import FittedModel
from pysvm._model.prediction import pack
from pysvm._model.problem import CLASSIFIERS
from pysvm._model.threads import thread_count
from pysvm._typing import Estimator, Matrix, State

#: The core keeps its own copy of these. It reads the other attributes afresh at each call.
PACKED_ARRAYS = ("support_vectors_", "dual_coef_", "support_")
#: What NumPy, SciPy and the core raise when they meet a damaged array.
DAMAGE = (ValueError, TypeError, AttributeError, LookupError)


def altered(estimator: Estimator, error: Exception) -> ValueError:
    return ValueError(
        f"The internal representation of {type(estimator).__name__} was altered: {error}"
    )


class _Packing(NamedTuple):
    """A predictor, and what it was made from."""

    predictor: _core.Predictor
    vectors: Matrix
    coefficients: Matrix
    support: Matrix
    counts: bytes
    classes: int
    watchers: list[Callable[[], bool]]


class PackedModel:
    """The core's copy of a model. It is built on first use, and again if an array changes."""

    _held: _Packing | None = None
    _is_new = True

    def __init__(self, formulation: str) -> None:
        self._formulation, self._has_classes = formulation, formulation in CLASSIFIERS

    def get(self, state: State, threads: int, few_rows: bool = False) -> _core.Predictor:
        counts, held = state["_n_support"], self._held
        classes = len(state["classes_"]) if self._has_classes else 0
        if (
            held
            and held.vectors is state["support_vectors_"]
            and held.coefficients is state["dual_coef_"]
            and held.support is state["support_"]
            and held.counts == counts.tobytes()
            and held.classes == classes
            and (not held.watchers or all(test() for test in held.watchers))
        ):
            return held.predictor

        arrays = state["support_vectors_"], state["dual_coef_"], state["support_"]
        model = model_in(state, self._formulation)
        is_new, self._is_new = self._is_new, False
        # A model that is loaded to answer one small request need never be packed.
        if is_new and few_rows and isinstance(model.vectors, np.ndarray):
            return pack(model, threads, single_use=True)
        if not is_sealed(model.vectors):  # the core borrows them
            model = model._replace(vectors=model.vectors.copy())
        tests = [test for array in arrays for test in watchers(array)]
        self._held = held = _Packing(
            pack(model, threads), *arrays, counts.tobytes(), classes, tests
        )
        return held.predictor


def model_of(estimator: Estimator) -> FittedModel:
    """An estimator's model as it now stands. Raises unless it is fitted and whole."""
    state = fitted_state(estimator)
    try:
        state["_pysvm_packed"].get(state, thread_count(state["n_jobs"]))  # for the core's checks
        return model_in(state, estimator._pysvm_formulation)
    except DAMAGE as error:
        raise altered(estimator, error) from error
