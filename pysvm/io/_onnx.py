"""Export to ONNX. The library is optional, so only the call imports it."""

from typing import TYPE_CHECKING, Any

import numpy as np
import scipy.sparse as sp
from numpy.typing import DTypeLike

from pysvm._estimator.packing import model_of
from pysvm._estimator.parameters import breaks_ties
from pysvm._linear.attributes import check_not_labels, linear_model_of
from pysvm._linear.estimators import LinearSVM
from pysvm._model.density import MARKS_KEY
from pysvm._model.fitted import FittedModel
from pysvm._model.problem import EMPTY
from pysvm._model.rounding import for_export
from pysvm._warnings import warn
from pysvm.io._estimators import svm_in

if TYPE_CHECKING:
    from onnx import ModelProto

#: The share of a column's range that rounding the input may lose without a warning.
_HARMLESS_ROUNDING = 1e-3


def _warn_if_float32_blurs_a_column(model: FittedModel) -> None:
    if len(model.support) == 0 or model.kernel.is_precomputed:
        return
    vectors = sp.coo_array(model.vectors)
    used, places = np.unique(vectors.col, return_inverse=True)
    # A column with a zero in it spans its own size, so only full ones can be blurred.
    full = used[np.bincount(places) == vectors.shape[0]]
    values = vectors.tocsr()[:, full].toarray().astype(np.float64)
    with np.errstate(over="ignore"):
        loss = abs(values.astype(np.float32) - values).max(axis=0)
    ranges = np.ptp(values, axis=0)
    blurred = full[(ranges > 0) & (loss > _HARMLESS_ROUNDING * ranges)]
    if len(blurred):
        warn(
            f"float32 is too coarse for the values of column {blurred[0]}, so rows will change "
            "when they are cast for this graph. Pass dtype='float64'."
        )


# The quotes let help() and inspect read the signature without the library.
def to_onnx(estimator: Any, *, dtype: DTypeLike = "float32") -> "ModelProto":  # noqa: UP037
    """Build an ONNX model that has the same outputs. It needs the ``onnx`` extra.

    Parameters
    ----------
    estimator : fitted estimator of pysvm
        A search gives its ``best_estimator_``. A kernel that scikit-learn's SVMs lack, a callable
        one and several outputs raise ValueError.
    dtype : {"float32", "float64"}, default="float32"
        The type of the input. The arithmetic is float64 either way.

    Returns
    -------
    graph : onnx.ModelProto
        Its input "X" takes dense rows. Its outputs are "prediction", then "probabilities" and
        "decision_function" if the model has them.
    """
    try:
        from pysvm.io._onnx_linear import build_model as build_linear_model  # noqa: PLC0415
        from pysvm.io._onnx_outputs import build_model  # noqa: PLC0415
    except ImportError as error:
        raise ImportError(
            "to_onnx needs the onnx library: pip install 'pysvm-smo[onnx]'"
        ) from error

    input_type = np.dtype(dtype)
    if input_type not in (np.float32, np.float64):
        raise ValueError(f"dtype must be float32 or float64; got {input_type}.")
    if isinstance(estimator, LinearSVM):
        check_not_labels(estimator, "The graph of to_onnx")
        classes = getattr(estimator, "classes_", EMPTY)
        return build_linear_model(linear_model_of(estimator), classes, input_type)
    svm = svm_in(estimator)
    model = model_of(svm)
    model.check_single_output("The graph of to_onnx")
    if MARKS_KEY in model.file_notes:
        warn("The graph has no probabilities for a one-class model.")
    if model.kernel_call:
        raise ValueError(
            "ONNX cannot hold a callable kernel. Fit with kernel='precomputed', and give the "
            "graph the kernel's values."
        )
    break_ties = model.is_classifier and breaks_ties(svm)
    by_class = model.is_classifier and svm.decision_function_shape == "ovr"
    if input_type == np.float32:
        _warn_if_float32_blurs_a_column(model)
    if model.kernel.name != "linear":  # the graph always holds a linear model as its normals
        model = for_export(model)
    return build_model(model, input_type, by_class=by_class, break_ties=break_ties)
