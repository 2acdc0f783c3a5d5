"""Finds where a fit can start from, given the model before it."""

from typing import Any

import numpy as np
import scipy.sparse as sp

from pysvm._blocks import row_blocks
from pysvm._packing import DAMAGE, altered, checked_expansion, public_sign
from pysvm._typing import Array, Matrix, State


def _check_remainder(state: State) -> None:
    """A start does not use all of a model, but damage to any part casts doubt on the rest."""
    classes = len(state["_n_support"])
    pairs = max(1, classes * (classes - 1) // 2)
    if np.max(state["support_"], initial=-1) >= state["shape_fit_"][0]:
        raise ValueError("a support index is out of range")
    if np.size(state["intercept_"]) != pairs or np.isnan(state["intercept_"]).any():
        raise ValueError("there must be one intercept for each pair of classes")
    sigmoids = np.array([state.get("probA_", ()), state.get("probB_", ())])
    if sigmoids.shape not in ((2, 0), (2, pairs)) or np.isnan(sigmoids).any():
        raise ValueError("there must be one sigmoid for each pair of classes")


def _are_rows(vectors: Matrix, matrix: Matrix, support: Array) -> bool:
    if vectors.shape[1] != matrix.shape[1] or sp.issparse(vectors) != sp.issparse(matrix):
        return False
    width = vectors.nnz // max(1, len(support)) if sp.issparse(vectors) else vectors.shape[1]
    blocks = row_blocks(len(support), width)
    return not any((matrix[support[block]] != vectors[block]).sum() for block in blocks)


def earlier_solution(
    estimator: object, earlier: State, matrix: Matrix, classes: int, C: float
) -> tuple[Any, ...] | None:
    """The earlier solution, if its support vectors are still the same rows of the data.

    Any start leads to the right answer. That test only avoids starts that would not help.
    """
    if "_pysvm_packed" not in earlier:
        return None
    try:
        vectors, coefficients = checked_expansion(earlier)
        _check_remainder(earlier)
    except DAMAGE as error:
        raise altered(estimator, error) from error
    support, counts = np.asarray(earlier["support_"]), earlier["_n_support"]
    if len(counts) != classes or support.max(initial=0) >= matrix.shape[0]:
        return None
    if earlier["_pysvm_kernel"][0] != "precomputed" and not _are_rows(vectors, matrix, support):
        return None
    intercepts = public_sign(earlier) * np.asarray(earlier["intercept_"])
    return support, counts, coefficients, intercepts, C / earlier.get("_pysvm_fitted_C", C)
