"""Puts pysvm's estimators in ``sklearn.svm``, for code that imports that module itself."""

from contextlib import ExitStack
from importlib import import_module

from pysvm._catalog import ESTIMATORS

_patches: set[object] = set()
_originals: dict[str, type] = {}


def _end(patch: object) -> None:
    """Patches may end in any order. The last one puts the originals back."""
    _patches.discard(patch)
    while _originals and not _patches:
        setattr(import_module("sklearn.svm"), *_originals.popitem())


def patch_sklearn() -> ExitStack:
    """Replace the seven estimators of ``sklearn.svm`` with pysvm's.

    It takes effect at once, but not for names that were imported earlier. Used in a ``with``
    statement, it is undone at the end of the block. Otherwise `unpatch_sklearn` undoes it.

    Examples
    --------
    >>> import pysvm, sklearn.svm
    >>> with pysvm.patch_sklearn():
    ...     sklearn.svm.SVC is pysvm.SVC
    True
    """
    module, undo = import_module("sklearn.svm"), ExitStack()
    _patches.add(undo)
    undo.callback(_end, undo)
    linear = import_module("pysvm._linear.estimators").LINEAR_ESTIMATORS
    for estimator in (*ESTIMATORS.values(), *linear):
        name = estimator.__name__
        _originals.setdefault(name, getattr(module, name))
        setattr(module, name, estimator)
    return undo


def unpatch_sklearn() -> None:
    """Undo every `patch_sklearn` that is still in force."""
    for patch in list(_patches):
        _end(patch)
