"""Puts pysvm's estimators in ``sklearn.svm``, for code that imports that module itself."""

from contextlib import ExitStack
from importlib import import_module

from pysvm._catalog import ESTIMATORS

_undo_stack: list[ExitStack] = []


def patch_sklearn() -> ExitStack:
    """Replace the five kernel SVMs of ``sklearn.svm`` with pysvm's.

    It takes effect at once, but not for names that were imported earlier. Used in a ``with``
    statement, it is undone at the end of the block. Otherwise `unpatch_sklearn` undoes it.

    Examples
    --------
    >>> import pysvm, sklearn.svm
    >>> with pysvm.patch_sklearn():
    ...     sklearn.svm.SVC is pysvm.SVC
    True
    """
    module = import_module("sklearn.svm")
    undo = ExitStack()
    _undo_stack.append(undo)
    undo.callback(_undo_stack.remove, undo)
    for estimator in ESTIMATORS.values():
        name = estimator.__name__
        undo.callback(setattr, module, name, getattr(module, name))
        setattr(module, name, estimator)
    return undo


def unpatch_sklearn() -> None:
    """Undo every `patch_sklearn` that is still in force."""
    while _undo_stack:
        _undo_stack[-1].close()
