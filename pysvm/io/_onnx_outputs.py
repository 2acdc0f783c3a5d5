"""A model's outputs in ONNX. Labels and scores follow the rules of csrc/svm/votes.cpp."""

from typing import Any

import numpy as np
import onnx
import scipy.sparse as sp

from pysvm._model.fitted import FittedModel
from pysvm._typing import Array
from pysvm.io._onnx_graph import Graph, tensor
from pysvm.io._onnx_kernels import pair_values
from pysvm.io._onnx_probabilities import probabilities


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


def storable_labels(classes: Array) -> Array:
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
        labels = storable_labels(model.classes)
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
            add_output("probabilities", probabilities(graph, values, model), classes)
        add_output("decision_function", scores if width > 1 else flat(scores), width)
    return graph.model(tensor("X", input_type, ["rows", model.width]), outputs)
