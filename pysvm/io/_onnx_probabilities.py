"""Probabilities in ONNX, by the rules of csrc/svm/coupling.cpp."""

import numpy as np

from pysvm._core import coupling_tolerance, least_coupling_sweeps, least_pair_probability
from pysvm._model.fitted import FittedModel
from pysvm._typing import Array
from pysvm.io._onnx_graph import Graph


def _coupling_matrices(graph: Graph, wins: str, losses: str, model: FittedModel) -> str:
    """For each row, the Q of Wu, Lin and Weng (2004), second method."""
    numbers, pairs = model.pairs().by_classes(), len(model.intercepts)
    identity = np.eye(len(numbers))
    places = numbers + pairs * np.tri(len(numbers), dtype=int)
    beats = graph("Gather", graph("Concat", wins, losses, axis=1), places, axis=1)
    beats = graph("Mul", beats, 1 - identity)
    is_beaten = graph("Transpose", beats, perm=[0, 2, 1])
    diagonal = graph("Mul", graph.row_sums(graph("Mul", is_beaten, is_beaten)), identity)
    return graph("Sub", diagonal, graph("Mul", beats, is_beaten))


def _coupled(graph: Graph, matrices: str, is_present: Array, order: Array) -> str:
    """Minimises p'Qp one coordinate at a time, in that order. Each row stops when pysvm's does."""
    present = order[is_present[order]]
    matrix_rows = graph("Transpose", graph("Gather", matrices, present, axis=1), perm=[1, 0, 2])

    def dot(left: str, right: str) -> str:
        return graph.row_sums(graph("Mul", left, right))

    def move(p: str, qp: str, matrix_row: str, unit: str) -> list[str]:
        multiplier = graph("Div", dot(p, qp), graph.row_sums(p))
        step = graph("Div", graph("Sub", multiplier, dot(qp, unit)), dot(matrix_row, unit))
        return [
            graph("Add", p, graph("Mul", step, unit)),
            graph("Add", qp, graph("Mul", step, matrix_row)),
        ]

    def sweep(p: str) -> tuple[str, str]:
        qp = graph("Squeeze", graph("MatMul", matrices, graph("Unsqueeze", p, [2])), [2])
        errors = graph("Gather", graph("Abs", graph("Sub", qp, dot(p, qp))), present, axis=1)
        limit = coupling_tolerance / len(present)
        is_unsettled = graph("GreaterOrEqual", graph("ReduceMax", errors, [1]), limit)
        moved, _ = graph.fold(move, [p, qp], [matrix_rows, np.eye(len(is_present))[present]])
        moved = graph("Div", moved, graph.row_sums(moved))
        goes_on = graph(
            "Greater", graph("ReduceSum", graph.as_float(is_unsettled), keepdims=0), 0.0
        )
        return goes_on, graph("Where", is_unsettled, moved, p)

    start = graph("Expand", is_present / len(present), graph("Shape", matrices, end=2))
    return graph.repeat(sweep, start, max(least_coupling_sweeps, len(is_present)))


def probabilities(graph: Graph, values: str, model: FittedModel) -> str:
    odds = graph("Exp", graph("Add", graph("Mul", values, model.slopes), model.offsets))
    wins = graph("Reciprocal", graph("Add", odds, 1.0))
    wins = graph("Clip", wins, least_pair_probability, 1 - least_pair_probability)
    losses = graph("Sub", 1.0, wins)
    if len(model.classes) == 2:
        return graph("Concat", wins, losses, axis=1)
    is_present = (model.counts > 0) | (len(model.support) == 0)  # others had no weight
    return _coupled(
        graph, _coupling_matrices(graph, wins, losses, model), is_present, model.tie_order()
    )
