"""Conversion to and from scikit-learn."""

from typing import Any

from pysvm._catalog import ESTIMATORS, estimator_from
from pysvm._estimator.twins import copy_description, model_of_twin, twin_class, twin_of
from pysvm._linear import twins as linear_twins
from pysvm._linear.estimators import LINEAR_ESTIMATORS, LinearSVM
from pysvm._model.rounding import for_import
from pysvm.io._estimators import svm_in


def to_sklearn(estimator: Any) -> Any:
    """Build the fitted scikit-learn estimator that has the same outputs.

    Use it for tools that need scikit-learn's exact class, such as m2cgen, or to
    serve a model where pysvm is not installed.

    Parameters
    ----------
    estimator : fitted estimator of pysvm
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
    if isinstance(estimator, LinearSVM):
        return linear_twins.twin_of(estimator)
    return twin_of(svm_in(estimator))


def from_sklearn(estimator: Any) -> Any:
    """Build the pysvm estimator that has the same outputs, and so give it fast prediction.

    Parameters
    ----------
    estimator : fitted estimator of ``sklearn.svm``
        It is not changed, and shares no array with the result.

    Returns
    -------
    model : estimator of pysvm
        Its gaps and ``objective_`` are NaN, since the training data is not known.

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
    for linear in LINEAR_ESTIMATORS:
        if isinstance(estimator, twin_class(linear)):
            return linear_twins.from_twin(estimator, linear)
    raise TypeError(
        "Expected an estimator from sklearn.svm; "
        f"got {type(estimator).__module__}.{type(estimator).__name__}."
    )
