"""The estimators that the conversions take."""

from typing import Any

from pysvm._estimator.base import BaseSVM
from pysvm._search.results import best_estimator
from pysvm.model_selection import SVCCV, SVRCV


def svm_in(estimator: Any) -> BaseSVM:
    """The estimator itself, or the best one of a search."""
    svm = best_estimator(estimator) if isinstance(estimator, (SVCCV, SVRCV)) else estimator
    if not isinstance(svm, BaseSVM):
        raise TypeError(f"Expected one of pysvm's kernel SVMs; got {type(svm)}.")
    return svm
