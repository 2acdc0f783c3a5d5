"""The values of a model's pairs, in ONNX.

The SVM operators of ai.onnx.ml hold float32, which loses large coefficients and offset columns.
No product here is scaled by a single number, since onnxruntime would fold that in as float32.
"""

import numpy as np
import scipy.sparse as sp

from pysvm._model.fitted import FittedModel
from pysvm._model.prediction import normals
from pysvm._typing import Matrix
from pysvm.io._onnx_graph import Graph, zero_if_finite

#: Where gamma times a square is larger, |x|^2 - 2 x.v + |v|^2 would lose over three digits.
_LARGEST_EXPANDED_TERM = 1e3


def _squared_distances(graph: Graph, rows: str, vectors: Matrix, gamma: float) -> str:
    if not sp.issparse(vectors):
        centre = np.quantile(vectors, 0.5, axis=0, method="lower")
        rows, vectors = graph("Sub", rows, centre), vectors - centre
    entries = sp.coo_array(vectors)
    wide = np.unique(entries.col[gamma * entries.data**2 > _LARGEST_EXPANDED_TERM]).astype(np.int64)
    narrow_rows = rows
    if len(wide):
        is_narrow = np.ones(entries.shape[1])
        is_narrow[wide] = 0
        narrow_rows, entries = graph("Mul", rows, is_narrow), entries * is_narrow
    norms = graph.row_sums(graph("Mul", narrow_rows, narrow_rows))
    norms = graph("Add", norms, entries.power(2).sum(axis=1))
    distances = graph("Max", graph("Add", norms, graph.times(rows, -2 * entries.T)), 0.0)
    if len(wide) == 0:
        return distances

    def add_column(total: str, of_rows: str, of_vectors: str) -> list[str]:
        differences = graph("Sub", graph("Unsqueeze", of_rows, [1]), of_vectors)
        return [graph("Add", total, graph("Mul", differences, differences))]

    row_columns = graph("Transpose", graph("Gather", rows, wide, axis=1))
    vector_columns = sp.csr_array(vectors)[:, wide].toarray().T
    return graph.fold(add_column, [distances], [row_columns, vector_columns])[0]


def _kernel_values(graph: Graph, rows: str, model: FittedModel) -> str:
    name, gamma, coef0, degree = model.kernel
    if name == "precomputed":
        return graph("Gather", rows, model.support, axis=1)
    if name == "rbf":
        distances = _squared_distances(graph, rows, model.vectors, gamma)
        return graph("Exp", graph("Mul", distances, -gamma))
    if name not in ("poly", "sigmoid"):
        raise ValueError(
            f"to_onnx has no graph for the {name!r} kernel. Fit with kernel='precomputed', and "
            "give the graph the kernel's values."
        )
    arguments = graph("Add", graph.times(rows, gamma * model.vectors.T), coef0)
    return graph("Tanh", arguments) if name == "sigmoid" else graph("Pow", arguments, float(degree))


def pair_values(graph: Graph, rows: str, model: FittedModel) -> str:
    """Of shape (rows, pairs), and positive for the first class of a pair."""
    if len(model.support) == 0:
        sums = graph.times(graph("Gather", rows, [0], axis=1), np.zeros((1, len(model.intercepts))))
    elif model.kernel.name == "linear":
        sums = graph.times(rows, normals(model).T)
    else:
        sums = graph.times(_kernel_values(graph, rows, model), model.coefficients_by_pair().T)
    return graph("Add", sums, graph("Add", model.intercepts, zero_if_finite(graph, rows)))
