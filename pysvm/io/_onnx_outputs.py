"""Labels, scores and probabilities in ONNX, by the rules of csrc/svm/votes.cpp and coupling.cpp."""

from typing import Any

import numpy as np
import onnx
import scipy.sparse as sp

from pysvm._model.fitted import FittedModel
from pysvm._typing import Array
from pysvm.io._onnx_graph import Graph, tensor
from pysvm.io._onnx_kernels import pair_values

_LEAST_PAIR_PROBABILITY = 1e-7
_COUPLING_TOLERANCE = 0.005
_LEAST_SWEEPS = 100


def _net_by_class(graph: Graph, values: str, model: FittedModel) -> str:
    """Each pair's value, added to its first class and taken from its second."""
    pairs = model.pairs()
    identity = sp.eye_array(len(model.classes), format="csr")
    return graph.times(values, identity[pairs.first] - identity[pairs.second])


def _votes(graph: Graph, first_wins: str, model: FittedModel) -> str:
    if_second_always_won = np.arange(len(model.classes), dtype=np.float64)
    return graph(
        "Add", _net_by_class(graph, graph.as_float(first_wins), model), if_second_always_won
    )


def _is_positive(graph: Graph, values: str, model: FittedModel) -> str:
    is_leaning = graph("And", graph("Equal", values, 0.0), model.lean_to_first())
    return graph("Or", graph("Greater", values, 0.0), is_leaning)


def _class_scores(graph: Graph, values: str, model: FittedModel) -> str:
    sums = _net_by_class(graph, values, model)
    shares = graph("Div", sums, graph("Mul", graph("Add", graph("Abs", sums), 1.0), 3.0))
    return graph("Add", _votes(graph, graph("GreaterOrEqual", values, 0.0), model), shares)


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
        limit = _COUPLING_TOLERANCE / len(present)
        is_unsettled = graph("GreaterOrEqual", graph("ReduceMax", errors, [1]), limit)
        moved, _ = graph.fold(move, [p, qp], [matrix_rows, np.eye(len(is_present))[present]])
        moved = graph("Div", moved, graph.row_sums(moved))
        goes_on = graph(
            "Greater", graph("ReduceSum", graph.as_float(is_unsettled), keepdims=0), 0.0
        )
        return goes_on, graph("Where", is_unsettled, moved, p)

    start = graph("Expand", is_present / len(present), graph("Shape", matrices, end=2))
    return graph.repeat(sweep, start, max(_LEAST_SWEEPS, len(is_present)))


def _probabilities(graph: Graph, values: str, model: FittedModel) -> str:
    odds = graph("Exp", graph("Add", graph("Mul", values, model.slopes), model.offsets))
    wins = graph("Reciprocal", graph("Add", odds, 1.0))
    wins = graph("Clip", wins, _LEAST_PAIR_PROBABILITY, 1 - _LEAST_PAIR_PROBABILITY)
    losses = graph("Sub", 1.0, wins)
    if len(model.classes) == 2:
        return graph("Concat", wins, losses, axis=1)
    is_present = (model.counts > 0) | (len(model.support) == 0)  # others had no weight
    return _coupled(
        graph, _coupling_matrices(graph, wins, losses, model), is_present, model.tie_order()
    )


def _labels(classes: Array) -> Array:
    if classes.dtype.kind in "biuf" and classes.dtype.itemsize <= 8:
        return classes
    if all(isinstance(label, str) for label in classes):
        return np.array(classes.tolist(), dtype=object)
    raise ValueError(
        "ONNX holds only labels that are numbers, booleans or text, but these are "
        f"{classes.dtype}. Encode them with LabelEncoder before fitting."
    )


def build_model(
    model: FittedModel, input_type: np.dtype[Any], *, by_class: bool, break_ties: bool
) -> onnx.ModelProto:
    graph, outputs = Graph(), []
    values = pair_values(graph, graph.as_float("X"), model)
    classes = len(model.classes)

    def add_output(name: str, value: str, width: int, dtype: Any = float) -> None:
        outputs.append((value, tensor(name, dtype, ["rows", width] if width > 1 else ["rows"])))

    def flat(column: str) -> str:
        return graph("Squeeze", column, [1])

    if model.formulation == "one_class":
        signs = graph("Where", flat(_is_positive(graph, values, model)), 1, -1)
        add_output("prediction", signs, 1, np.int64)
        add_output("decision_function", flat(values), 1)
    elif not model.is_classifier:
        add_output("prediction", flat(values), 1)
    else:
        scores, width = values, len(model.intercepts)
        if classes == 2:
            scores = graph("Neg", values)
        elif by_class:
            scores, width = _class_scores(graph, values, model), classes
        labels = _labels(model.classes)
        if break_ties and classes > 2:
            merits = scores
        else:
            merits = _votes(graph, _is_positive(graph, values, model), model)
            if model.precedence is not None:
                merits = graph("Gather", merits, model.tie_order(), axis=1)
                labels = labels[model.tie_order()]
        winners = graph("ArgMax", merits, axis=1, keepdims=0)
        add_output("prediction", graph("Gather", labels, winners), 1, labels.dtype)
        if len(model.slopes):
            add_output("probabilities", _probabilities(graph, values, model), classes)
        add_output("decision_function", scores if width > 1 else flat(scores), width)
    return graph.model(tensor("X", input_type, ["rows", model.width]), outputs)
