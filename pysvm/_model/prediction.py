"""A fitted model's outputs."""

import numpy as np
import scipy.sparse as sp

from pysvm import _core
from pysvm._model.blocks import core_layout
from pysvm._model.fitted import FittedModel
from pysvm._model.threads import thread_count
from pysvm._typing import Floats, Matrix

NON_FINITE_INPUT = "Input X contains NaN or infinity."
_OWN_ORDER = np.empty(0, dtype=np.int64)


def pack(model: FittedModel, threads: int, *, single_use: bool = False) -> _core.Predictor:
    """The core's copy of a model, less its intercepts and sigmoids. It borrows the vectors."""
    return _core.Predictor(
        _core.Kernel(*model.kernel),
        model.vectors,
        model.support,
        model.counts,
        model.coefficients,
        _OWN_ORDER if model.precedence is None else model.precedence,
        model.width,
        threads,
        single_use,
    )


def predict(
    model: FittedModel, rows: Matrix, output: _core.Output, n_jobs: int | None = None
) -> Floats:
    """With a callable kernel, `rows` holds its values. A label is a place in the classes."""
    threads = thread_count(n_jobs)
    result = pack(model, threads).predict(
        core_layout(rows), output, model.intercepts, 1.0, model.slopes, model.offsets, threads
    )
    if result is None:
        raise ValueError(NON_FINITE_INPUT)
    return result


def packed_normals(predictor: _core.Predictor, vectors: Matrix, threads: int) -> Matrix:
    """A linear model's normal for each pair. They are sparse if its vectors are."""
    if not sp.issparse(vectors):
        return predictor.dense_normals(threads)
    values, columns, starts = predictor.normals()
    if starts[-1] < 2**31:  # or SciPy would widen all the columns to match
        starts = starts.astype(np.int32)
    return sp.csr_array((values, columns, starts), shape=(len(starts) - 1, vectors.shape[1]))


def normals(model: FittedModel) -> Matrix:
    """With the very bits that `predict` uses."""
    threads = thread_count(None)
    return packed_normals(pack(model, threads), model.vectors, threads)
