"""Checks a fitted model's arrays, and hands them to the core."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from pysvm import _core
from pysvm._blocks import row_blocks
from pysvm._sealing import is_sealed, parts, watchers
from pysvm._typing import Floats, Matrix, State
from pysvm._validation import canonical_csr

#: The core keeps its own copy of these. It reads the other attributes afresh at each call.
PACKED_ARRAYS = ("support_vectors_", "dual_coef_", "support_")
#: What NumPy, SciPy and the core raise when they meet a damaged array.
DAMAGE = (ValueError, TypeError, AttributeError, LookupError)
_OWN_ORDER = np.empty(0, dtype=np.intp)


def altered(estimator: object, error: Exception) -> ValueError:
    return ValueError(
        f"The internal representation of {type(estimator).__name__} was altered: {error}"
    )


def core_kernel(name: str, gamma: float, coef0: float, degree: int) -> _core.Kernel:
    return _core.Kernel(name, gamma, coef0, degree)


def public_sign(state: State) -> float:
    """The core favours the first class of a pair. scikit-learn shows two-class models negated."""
    return -1.0 if len(state["_n_support"]) == 2 else 1.0


def signed_coefficients(state: State) -> Floats:
    """``dual_coef_`` as a dense array, with the core's sign."""
    coefficients = state["dual_coef_"]
    if sp.issparse(coefficients):
        coefficients = canonical_csr(coefficients).toarray()
    return np.multiply(coefficients, public_sign(state), dtype=np.float64)


def _is_finite(matrix: Matrix) -> bool:
    values = matrix.data[:, np.newaxis] if sp.issparse(matrix) else matrix
    return values.dtype.kind in "fiub" and all(
        np.isfinite(values[block]).all() for block in row_blocks(*values.shape)
    )


def _classes_agree(state: State) -> bool:
    is_classifier = "probA_" in state  # a regressor's subclass may have its own `classes_`
    return not is_classifier or len(state["classes_"]) == len(state["_n_support"])


def checked_expansion(state: State) -> tuple[Matrix, Floats]:
    """The support vectors and their signed coefficients. Raises unless the arrays are sound."""
    vectors, support, counts = state["support_vectors_"], state["support_"], state["_n_support"]
    for indices in map(np.asarray, (support, counts)):
        if indices.ndim != 1 or indices.dtype.kind not in "iu" or indices.min(initial=0) < 0:
            raise ValueError("the indices and counts of support vectors must be whole numbers")
    if not _classes_agree(state):
        raise ValueError("the classes and their counts of support vectors disagree")
    size = len(support)
    if counts.sum() != size or np.shape(state["dual_coef_"]) != (max(1, len(counts) - 1), size):
        raise ValueError("the support vectors, their counts and their coefficients disagree")
    vectors = canonical_csr(vectors) if sp.issparse(vectors) else np.asarray(vectors)
    is_given = state["_pysvm_kernel"][0] == "precomputed"
    if not is_given and vectors.shape != (
        size,
        state["shape_fit_"][1],
    ):
        raise ValueError("the support vectors have the wrong shape")
    coefficients = signed_coefficients(state)
    if not (_is_finite(vectors) and _is_finite(coefficients)):
        raise ValueError("the support vectors and their coefficients must be finite")
    return vectors, coefficients


class _Packing(NamedTuple):
    """A predictor, and what it was made from."""

    predictor: _core.Predictor
    vectors: Matrix
    coefficients: Matrix
    support: Matrix
    counts: bytes
    watchers: list[Callable[[], bool]]


class PackedModel:
    """The core's copy of a model. It is built on first use, and again if an array changes."""

    def __init__(self) -> None:
        self._held: _Packing | None = None
        self._is_new = True

    def get(self, state: State, threads: int, *, few_rows: bool = False) -> _core.Predictor:
        arrays = state["support_vectors_"], state["dual_coef_"], state["support_"]
        counts, held = state["_n_support"], self._held
        if (
            held
            and held.vectors is arrays[0]
            and held.coefficients is arrays[1]
            and held.support is arrays[2]
            and held.counts == counts.tobytes()
            and _classes_agree(state)
            and (not held.watchers or all(test() for test in held.watchers))
        ):
            return held.predictor

        vectors, coefficients = checked_expansion(state)
        # A model that is loaded to answer one small request need never be packed.
        single_use, self._is_new = self._is_new and few_rows and not sp.issparse(vectors), False
        predictor = _core.Predictor(
            core_kernel(*state["_pysvm_kernel"]),
            vectors if all(map(is_sealed, parts(vectors))) else vectors.copy(),  # it borrows them
            state["support_"],
            counts,
            coefficients,
            state.get("_pysvm_precedence", _OWN_ORDER),
            state["shape_fit_"][0 if state["_pysvm_kernel"][0] == "precomputed" else 1],
            threads,
            single_use,
        )
        if not single_use:
            tests = [test for array in arrays for test in watchers(array)]
            self._held = _Packing(predictor, *arrays, counts.tobytes(), tests)
        return predictor
