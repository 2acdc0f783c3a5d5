"""Keeps a model's outputs where another program's arithmetic would lose them.

LIBSVM and scikit-learn sum ``coefficient * kernel(vector, x)`` as it stands. With the linear kernel
and a date in a column, the terms are near 1e15 and cancel, so that rounding is all that is left.
pysvm centres the vectors and sums them into one normal for each pair. Where the two ways would
differ, the normals replace the vectors. Other kernels have no normals, and get a warning.
"""

import numpy as np
import scipy.sparse as sp

from pysvm._core import Output, zero_sum_slack
from pysvm._model.fitted import FittedModel
from pysvm._model.prediction import normals, predict
from pysvm._typing import Floats, Matrix
from pysvm._warnings import warn

#: As shares of the margin. The default `tol` is 1e-3.
_NEGLIGIBLE, _NOTICEABLE = 1e-5, 1e-3
_ROWS_FOR_A_RANGE = 100


def _largest_kernel_values(model: FittedModel) -> Floats:
    """For each vector, over all rows that are no larger than the vectors in any column."""
    name, gamma, coef0, degree = model.kernel
    if name not in ("linear", "poly"):
        return np.ones(len(model.support))
    entries = sp.coo_array(model.vectors)
    sizes = abs(entries.data)
    used, places = np.unique(entries.col, return_inverse=True)  # the width may be billions
    largest = np.zeros(len(used))
    np.maximum.at(largest, places, sizes)
    products = np.bincount(entries.row, sizes * largest[places], minlength=len(model.support))
    return products if name == "linear" else (gamma * products + abs(coef0)) ** degree


def _margin(model: FittedModel) -> float:
    """The unit of the outputs. A regressor's is that of its targets."""
    if not model.is_regressor:
        return 1.0
    rows = model.vectors[:: 1 + len(model.support) // _ROWS_FOR_A_RANGE]
    spread = np.ptp(predict(model._replace(intercepts=np.zeros(1)), rows, Output.pair_values))
    return max(spread, min(1.0, abs(model.coefficients).max())) or 1.0


def _discrepancies(model: FittedModel) -> tuple[float, float]:
    """How far the plain sum strays from pysvm's, as shares of the margin, for two reasons.

    The first is its rounding. The second is the sum of a linear model's coefficients, which pysvm
    takes for zero.
    """
    if model.kernel.is_precomputed or len(model.support) == 0:
        return 0.0, 0.0
    by_pair, margin = model.coefficients_by_pair(), _margin(model)
    sizes, terms = abs(by_pair), np.diff(by_pair.indptr)
    with np.errstate(over="ignore"):
        values = _largest_kernel_values(model)
    rounding = np.finfo(float).epsneg * (np.sqrt(terms) * (sizes @ values)).max()
    if model.kernel.name != "linear":
        return rounding / margin, 0.0
    sums = abs(by_pair.sum(axis=1))
    is_taken_for_zero = sums <= 2 * zero_sum_slack * sizes.sum(axis=1)  # the core rounds otherwise
    return rounding / margin, sums[is_taken_for_zero].max(initial=0) * values.mean() / margin


def _warn_if_noticeable(rounding: float) -> None:
    if rounding > _NOTICEABLE:
        warn(
            "This model sums such large terms that its outputs depend on rounding, and may differ "
            "from one program to another. Fit it again on scaled data, or with a smaller C or a "
            "larger nu."
        )


def _with_normals(model: FittedModel, rows: Matrix) -> FittedModel:
    """The same model, with half of each normal on either side of its pair."""
    first, second, first_row, second_row = model.pairs()
    own, other = np.concat([first, second]), np.concat([second, first])
    pairs, signs = np.tile(np.arange(len(first)), 2), np.repeat([1.0, -1.0], len(first))
    is_present = model.counts > 0  # a class without vectors must stay so: it has no probability
    kept = np.flatnonzero(is_present[own])
    kept = kept[np.argsort(own[kept], kind="stable")]
    own, other, pairs, signs = own[kept], other[kept], pairs[kept], signs[kept]

    shares = signs * np.where(is_present[other], 0.5, 1.0)
    vectors = sp.csr_array(rows)[pairs]
    vectors.data *= np.repeat(shares, np.diff(vectors.indptr))
    vectors.sort_indices()
    coefficients: Floats = np.zeros((len(model.coefficients), len(kept)))
    coefficients[np.concat([first_row, second_row])[kept], np.arange(len(kept))] = signs
    return model._replace(
        support=np.arange(len(kept)),
        vectors=vectors if sp.issparse(model.vectors) else vectors.toarray(),
        counts=np.bincount(own, minlength=len(model.counts)),
        coefficients=coefficients,
    )


def for_export(model: FittedModel) -> FittedModel:
    """A model whose plain sum has pysvm's outputs."""
    rounding, residue = _discrepancies(model)
    if model.kernel.name == "linear" and rounding + residue > _NEGLIGIBLE:
        return _with_normals(model, normals(model))
    _warn_if_noticeable(rounding)
    return model


def for_import(model: FittedModel) -> FittedModel:
    """A model on which pysvm has the outputs of the plain sum, as far as that has any."""
    rounding, residue = _discrepancies(model)
    _warn_if_noticeable(rounding)
    if residue <= max(rounding, _NEGLIGIBLE):
        return model
    return _with_normals(model, model.coefficients_by_pair() @ model.vectors)
