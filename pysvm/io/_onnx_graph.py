"""A builder of ONNX graphs, from standard operators."""

import itertools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import onnx
import scipy.sparse as sp
from onnx import TensorProto, helper, numpy_helper

from pysvm import __version__
from pysvm._typing import Array, Matrix

#: The name of a tensor in the graph, or else a constant.
type Value = str | float | Sequence[float] | Array
#: The first with all that is used here, so that older runtimes can serve the model.
_OPSET = 18
#: A matrix is stored dense unless that takes more entries than both of these.
_SMALL_MATRIX, _ENTRIES_PER_NONZERO = 2**22, 20


def tensor(
    name: str, dtype: Any = float, shape: Sequence[Any] | None = None
) -> onnx.ValueInfoProto:
    return helper.make_tensor_value_info(
        name, helper.np_dtype_to_tensor_dtype(np.dtype(dtype)), shape
    )


class Graph:
    """All tensors are float64, unless they are indices or conditions."""

    def __init__(self) -> None:
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []
        self._numbers = itertools.count()
        self._bytes = 0

    def _new_name(self, stem: str) -> str:
        return f"{stem}_{next(self._numbers)}"

    def _name_of(self, value: Value) -> str:
        if isinstance(value, str):
            return value
        array = np.asarray(value)
        self._bytes += array.nbytes
        if self._bytes > onnx.checker.MAXIMUM_PROTOBUF:
            raise ValueError("This model needs more than the 2 GB that an ONNX file can hold.")
        self._constants.append(numpy_helper.from_array(array, self._new_name("constant")))
        return self._constants[-1].name

    def _node(self, op: str, inputs: Sequence[Value], outputs: int, **attributes: Any) -> list[str]:
        names = [self._new_name(op) for _ in range(outputs)]
        self._nodes.append(
            helper.make_node(op, list(map(self._name_of, inputs)), names, **attributes)
        )
        return names

    def __call__(self, op: str, *inputs: Value, **attributes: Any) -> str:
        """Add an operator, and return its output."""
        return self._node(op, inputs, 1, **attributes)[0]

    def row_sums(self, values: Value) -> str:
        return self("ReduceSum", values, [-1])

    def as_float(self, values: Value) -> str:
        return self("Cast", values, to=TensorProto.DOUBLE)

    def _body(
        self, build: Callable[..., Sequence[str]], inputs: list[Any], output_types: list[Any]
    ) -> onnx.GraphProto:
        outer, self._nodes = self._nodes, []
        results = build(*(value.name for value in inputs))
        outputs = [tensor(*pair) for pair in zip(results, output_types, strict=True)]
        body = helper.make_graph(self._nodes, self._new_name("body"), inputs, outputs)
        self._nodes = outer
        return body

    def _arguments(self, count: int) -> list[onnx.ValueInfoProto]:
        return [tensor(self._new_name("argument")) for _ in range(count)]

    def fold(
        self, step: Callable[..., Sequence[str]], states: Sequence[Value], over: Sequence[Value]
    ) -> list[str]:
        """For each row of the tensors `over`: ``states = step(*states, *rows)``."""
        body = self._body(step, self._arguments(len(states) + len(over)), [float] * len(states))
        return self._node(
            "Scan", [*states, *over], len(states), body=body, num_scan_inputs=len(over)
        )

    def repeat(self, step: Callable[[str], tuple[str, str]], state: Value, most: int) -> str:
        """``goes_on, state = step(state)``, at most so many times. It is 2-D."""
        counters = [tensor(self._new_name("counter"), kind, []) for kind in (np.int64, bool)]
        inputs = [*counters, tensor(self._new_name("state"), float, [None, None])]
        body = self._body(lambda _, __, old: step(old), inputs, [bool, float])
        return self("Loop", most, np.array(True), state, body=body)

    def times(self, rows: str, matrix: Matrix) -> str:
        """``rows @ matrix``, for a constant matrix that may be large and mostly zero."""
        entries = sp.coo_array(matrix)
        height, width = entries.shape
        if height * width <= max(_SMALL_MATRIX, _ENTRIES_PER_NONZERO * entries.nnz):
            return self("MatMul", rows, entries.toarray())

        def one_row(row: str) -> list[str]:
            terms = self("Mul", self("Gather", row, entries.row.astype(np.int32)), entries.data)
            places = entries.col.astype(np.int32)
            return [self("ScatterElements", np.zeros(width), places, terms, reduction="add")]

        body = self._body(one_row, self._arguments(1), [float])
        return self("Scan", rows, body=body, num_scan_inputs=1)

    def model(
        self, source: onnx.ValueInfoProto, outputs: Sequence[tuple[str, onnx.ValueInfoProto]]
    ) -> onnx.ModelProto:
        """Each output is a tensor of the graph, with its public description."""
        copies = [helper.make_node("Identity", [name], [public.name]) for name, public in outputs]
        graph = helper.make_graph(
            self._nodes + copies,
            "pysvm",
            [source],
            [public for _, public in outputs],
            self._constants,
        )
        return helper.make_model_gen_version(
            graph,
            opset_imports=[helper.make_opsetid("", _OPSET)],
            producer_name="pysvm",
            producer_version=__version__,
        )


def zero_if_finite(graph: Graph, rows: str) -> str:
    """ONNX cannot raise, but a runtime stops at an index out of range, and names the node."""
    is_bad = graph("IsNaN", graph("ReduceSum", graph("Sub", rows, rows), keepdims=0))
    index = graph("Cast", is_bad, to=TensorProto.INT64)
    return graph("Gather", [0.0], index, name="Input X contains NaN or infinity")
