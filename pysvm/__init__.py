"""Fast support vector machines, with the interface of ``sklearn.svm``."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

try:
    import_module("pysvm._core")
except ModuleNotFoundError as error:
    raise ImportError(
        "pysvm's compiled core is missing, probably because Python found the source folder. "
        "Run `pip install -e .` in the checkout, or start Python from another folder."
    ) from error

from pysvm._classification import SVC, NuSVC
from pysvm._one_class import OneClassSVM
from pysvm._patch import patch_sklearn, unpatch_sklearn
from pysvm._quantile import QuantileSVR
from pysvm._regression import SVR, NuSVR

if TYPE_CHECKING:
    from sklearn.svm import l1_min_c

    from pysvm._linear.estimators import LinearSVC, LinearSVR
    from pysvm.io import from_sklearn, load_libsvm_model, save_libsvm_model, to_onnx, to_sklearn
    from pysvm.model_selection import SVCCV, SVRCV

__version__ = "0.1.0"

__all__ = [
    "SVC",
    "SVCCV",
    "SVR",
    "SVRCV",
    "LinearSVC",
    "LinearSVR",
    "NuSVC",
    "NuSVR",
    "OneClassSVM",
    "QuantileSVR",
    "from_sklearn",
    "l1_min_c",
    "load_libsvm_model",
    "patch_sklearn",
    "save_libsvm_model",
    "to_onnx",
    "to_sklearn",
    "unpatch_sklearn",
]

# These pull in large parts of scikit-learn, so they are imported on first use.
_DEFERRED = {
    "sklearn.svm": ("l1_min_c",),
    "pysvm._linear.estimators": ("LinearSVC", "LinearSVR"),
    "pysvm.model_selection": ("SVCCV", "SVRCV"),
    "pysvm.io": ("from_sklearn", "load_libsvm_model", "save_libsvm_model", "to_onnx", "to_sklearn"),
}


def __getattr__(name: str) -> Any:
    for module, names in _DEFERRED.items():
        if name in names:
            return getattr(import_module(module), name)
    if name in ("io", "model_selection", "plotting"):
        return import_module(f"pysvm.{name}")
    raise AttributeError(f"module 'pysvm' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
