"""Keeps a model's outputs where another program's arithmetic would lose them.

LIBSVM and scikit-learn sum ``coefficient * kernel(vector, x)`` as it stands. With the linear kernel
and a date in a column, the terms are near 1e15 and cancel, so that rounding is all that is left.
pysvm centres the vectors and sums them into one normal for each pair. Where the two ways would
differ, the normals replace the vectors. Other kernels have no normals, and get a warning.
"""

import warnings
from dataclasses import replace

import numpy as np
import scipy.sparse as sp

from pysvm._typing import Floats, Matrix
from pysvm.io._parts import Parts, estimator_from

#: As shares of the margin. The default `tol` is 1e-3.
_NEGLIGIBLE, _NOTICEABLE = 1e-5, 1e-3
#: The core centres the vectors if the coefficients sum to less than this share of their sizes.
_ZERO_SUM = 1e-7
_ROWS_FOR_A_RANGE = 100


def normals(parts: Parts) -> Matrix:
    """One row for each pair, with the very bits that pysvm predicts from."""
    return parts.public_sign * estimator_from(parts).coef_


def _largest_kernel_values(parts: Parts) -> Floats:
    """For each vector, over all rows that are no larger than the vectors in any column."""
    name, gamma, coef0, degree = parts.kernel
    if name not in ("linear", "poly"):
        return np.ones(len(parts.support))
    entries = sp.coo_array(parts.vectors)
    sizes = abs(entries.data)
    used, places = np.unique(entries.col, return_inverse=True)  # the width may be billions
    largest = np.zeros(len(used))
    np.maximum.at(largest, places, sizes)
    products = np.bincount(entries.row, sizes * largest[places], minlength=len(parts.support))
    return products if name == "linear" else (gamma * products + abs(coef0)) ** degree


def _margin(parts: Parts) -> float:
    """The unit of the outputs. A regressor's is that of its targets."""
    if not parts.kind.endswith("svr"):
        return 1.0
    rows = parts.vectors[:: 1 + len(parts.support) // _ROWS_FOR_A_RANGE]
    spread = np.ptp(estimator_from(replace(parts, intercepts=np.zeros(1))).predict(rows))
    return max(spread, min(1.0, abs(parts.coefficients).max())) or 1.0


def _discrepancies(parts: Parts) -> tuple[float, float]:
    """How far the plain sum strays from pysvm's, as shares of the margin, for two reasons.

    The first is its rounding. The second is the sum of a linear model's coefficients, which pysvm
    takes for zero.
    """
    if parts.kernel.name == "precomputed" or len(parts.support) == 0:
        return 0.0, 0.0
    by_pair, margin = parts.coefficients_by_pair(), _margin(parts)
    sizes, terms = abs(by_pair), np.diff(by_pair.indptr)
    with np.errstate(over="ignore"):
        values = _largest_kernel_values(parts)
    rounding = np.finfo(float).epsneg * (np.sqrt(terms) * (sizes @ values)).max()
    if parts.kernel.name != "linear":
        return rounding / margin, 0.0
    sums = abs(by_pair.sum(axis=1))
    residue = sums[sums <= _ZERO_SUM * sizes.sum(axis=1)].max(initial=0) * values.mean()
    return rounding / margin, residue / margin


def _warn_if_noticeable(rounding: float) -> None:
    if rounding > _NOTICEABLE:
        warnings.warn(
            "This model sums such large terms that its outputs depend on rounding, and may differ "
            "from one program to another. Fit it again on scaled data, or with a smaller C or a "
            "larger nu.",
            stacklevel=4,
        )


def _with_normals(parts: Parts, rows: Matrix) -> Parts:
    """The same model, with half of each normal on either side of its pair."""
    first, second = parts.pairs()
    own, other = np.concat([first, second]), np.concat([second, first])
    pairs, signs = np.tile(np.arange(len(first)), 2), np.repeat([1.0, -1.0], len(first))
    is_present = parts.counts > 0  # a class without vectors must stay so: it has no probability
    kept = np.flatnonzero(is_present[own])
    kept = kept[np.argsort(own[kept], kind="stable")]
    own, other, pairs, signs = own[kept], other[kept], pairs[kept], signs[kept]

    shares = signs * np.where(is_present[other], 0.5, 1.0)
    vectors = sp.csr_array(rows)[pairs]
    vectors.data *= np.repeat(shares, np.diff(vectors.indptr))
    vectors.sort_indices()
    coefficients: Floats = np.zeros((len(parts.coefficients), len(kept)))
    coefficients[other - (other > own), np.arange(len(kept))] = signs
    return replace(
        parts,
        support=np.arange(len(kept)),
        vectors=vectors if sp.issparse(parts.vectors) else vectors.toarray(),
        counts=np.bincount(own, minlength=len(parts.counts)),
        coefficients=coefficients,
    )


def for_export(parts: Parts) -> Parts:
    """A model whose plain sum has pysvm's outputs."""
    rounding, residue = _discrepancies(parts)
    if parts.kernel.name == "linear" and rounding + residue > _NEGLIGIBLE:
        return _with_normals(parts, normals(parts))
    _warn_if_noticeable(rounding)
    return parts


def for_import(parts: Parts) -> Parts:
    """A model on which pysvm has the outputs of the plain sum, as far as that has any."""
    rounding, residue = _discrepancies(parts)
    _warn_if_noticeable(rounding)
    if residue <= max(rounding, _NEGLIGIBLE):
        return parts
    return _with_normals(parts, parts.coefficients_by_pair() @ parts.vectors)
