"""Models to and from scikit-learn and LIBSVM's files, and to ONNX."""

from pysvm.io._libsvm import load_libsvm_model, save_libsvm_model
from pysvm.io._onnx import to_onnx
from pysvm.io._sklearn import from_sklearn, to_sklearn

__all__ = ["from_sklearn", "load_libsvm_model", "save_libsvm_model", "to_onnx", "to_sklearn"]
