"""The outputs of LinearSVC and LinearSVR in ONNX."""

from typing import Any

import numpy as np
import onnx

from pysvm._model.linear import LinearModel
from pysvm._typing import Array
from pysvm.io._onnx_graph import Graph, tensor, zero_if_finite
from pysvm.io._onnx_outputs import storable_labels


def _probabilities(graph: Graph, scores: str, model: LinearModel) -> str:
    """As in `log_probabilities`."""
    odds = graph("Sub", -model.offsets, graph("Mul", scores, model.slopes))
    if len(model.slopes) == 1:
        odds = graph("Mul", odds, [-1.0, 1.0])
    tail = graph("Log", graph("Add", graph("Exp", graph("Neg", graph("Abs", odds))), 1.0))
    return graph("Softmax", graph("Sub", graph("Min", odds, 0.0), tail))


def build_model(model: LinearModel, classes: Array, input_type: np.dtype[Any]) -> onnx.ModelProto:
    graph, (count, width) = Graph(), model.coefficients.shape
    rows = graph.as_float("X")
    intercepts = graph("Add", model.intercepts, zero_if_finite(graph, rows))
    columns = graph("Add", graph.times(rows, model.coefficients.T), intercepts)
    scores, shape = (
        (columns, ["rows", count]) if count > 1 else (graph("Squeeze", columns, [1]), ["rows"])
    )
    if len(classes) == 0:
        outputs = [(scores, tensor("prediction", float, shape))]
    else:
        labels = storable_labels(classes)
        merits = columns if count > 1 else graph("Mul", columns, [0.0, 1.0])
        winners = graph("Gather", labels, graph("ArgMax", merits, axis=1, keepdims=0))
        outputs = [(winners, tensor("prediction", labels.dtype, ["rows"]))]
        if len(model.slopes):
            described = tensor("probabilities", float, ["rows", len(classes)])
            outputs.append((_probabilities(graph, columns, model), described))
        outputs.append((scores, tensor("decision_function", float, shape)))
    return graph.model(tensor("X", input_type, ["rows", width]), outputs)
