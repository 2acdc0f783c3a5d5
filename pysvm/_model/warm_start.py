"""Finds where a fit can start from, given the model before it."""

import scipy.sparse as sp

from pysvm._model.blocks import row_blocks
from pysvm._model.fitted import FittedModel
from pysvm._model.problem import TrainingData
from pysvm._typing import Array, Floats, Matrix


def _are_rows(vectors: Matrix, matrix: Matrix, support: Array) -> bool:
    if vectors.shape[1] != matrix.shape[1] or sp.issparse(vectors) != sp.issparse(matrix):
        return False
    width = vectors.nnz // max(1, len(support)) if sp.issparse(vectors) else vectors.shape[1]
    blocks = row_blocks(len(support), width)
    return not any((matrix[support[block]] != vectors[block]).sum() for block in blocks)


def starting_point(
    earlier: FittedModel, matrix: Matrix, data: TrainingData, C: float
) -> tuple[Array, Array, Floats, Floats, float] | None:
    """The earlier solution, if its support vectors are still the same rows of the data.

    Any start leads to the right answer. That test only avoids starts that would not help.
    """
    support, problems = earlier.support, (len(earlier.counts), earlier.output_count)
    if (
        problems != (data.class_count, data.output_count)
        or support.max(initial=0) >= matrix.shape[0]
    ):
        return None
    if not (earlier.kernel.is_precomputed or _are_rows(earlier.vectors, matrix, support)):
        return None
    return support, earlier.counts, earlier.coefficients, earlier.intercepts, C / (earlier.C or C)
