"""Conversion to and from scikit-learn."""

from typing import Any

from pysvm._catalog import ESTIMATORS, estimator_from
from pysvm._estimator.base import BaseSVM
from pysvm._estimator.twins import copy_description, model_of_twin, twin_class, twin_of
from pysvm._model.rounding import for_import
from pysvm.io._estimators import svm_in


def to_sklearn(estimator: Any) -> Any:
    """Build the fitted scikit-learn estimator that has the same outputs.

    Use it for tools that need scikit-learn's exact class, such as m2cgen, or to
    serve a model where pysvm is not installed.

    Parameters
    ----------
    estimator : fitted SVC, NuSVC, SVR, NuSVR, OneClassSVM, SVCCV or SVRCV
        A search gives its ``best_estimator_``.

    Returns
    -------
    twin : estimator of ``sklearn.svm``
        It shares no array with the original. Its two-class probabilities can differ by about
        0.005, because scikit-learn only approximates the sigmoid.

    Examples
    --------
    >>> import pysvm
    >>> type(pysvm.to_sklearn(pysvm.SVC().fit([[0], [1]], [0, 1])))
    <class 'sklearn.svm._classes.SVC'>
    """
    return twin_of(svm_in(estimator))


def from_sklearn(estimator: Any) -> BaseSVM:
    """Build the pysvm estimator that has the same outputs, and so give it fast prediction.

    Parameters
    ----------
    estimator : fitted SVC, NuSVC, SVR, NuSVR or OneClassSVM of ``sklearn.svm``
        It is not changed, and shares no array with the result.

    Returns
    -------
    model : estimator of pysvm
        Its ``kkt_gap_`` and ``objective_`` are NaN, since the training data is not known.

    Examples
    --------
    >>> import pysvm, sklearn.svm
    >>> pysvm.from_sklearn(sklearn.svm.SVC().fit([[0], [1]], [0, 1])).predict([[0.9]])
    array([1])
    """
    for formulation, cls in ESTIMATORS.items():
        if isinstance(estimator, twin_class(cls)):
            ours = estimator_from(for_import(model_of_twin(estimator, formulation)))
            copy_description(estimator, ours)
            return ours
    raise TypeError(
        f"Expected one of {', '.join(cls.__name__ for cls in ESTIMATORS.values())} from "
        f"sklearn.svm; got {type(estimator).__module__}.{type(estimator).__name__}."
    )
