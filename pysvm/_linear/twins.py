"""A linear estimator's twin in ``sklearn.svm``."""

import copy

import numpy as np
from sklearn.base import is_classifier
from sklearn.utils.validation import check_is_fitted

from pysvm._estimator.twins import copy_description, twin_class
from pysvm._linear.attributes import check_not_labels
from pysvm._model.problem import EMPTY
from pysvm._typing import Estimator
from pysvm._warnings import warn


def _copy_model(source: Estimator, target: Estimator) -> Estimator:
    check_is_fitted(source)
    copy_description(source, target)
    target.coef_, target.intercept_ = copy.deepcopy((source.coef_, source.intercept_))
    return target


def twin_of(estimator: Estimator) -> Estimator:
    check_not_labels(estimator, "An SVM of scikit-learn")
    twin = _copy_model(estimator, twin_class(type(estimator))())
    if len(getattr(estimator, "probA_", EMPTY)):
        warn("scikit-learn's LinearSVC has no probabilities, so the result lacks predict_proba.")
    return twin


def from_twin(twin: Estimator, cls: type) -> Estimator:
    estimator = _copy_model(twin, cls())
    is_joint = getattr(twin, "multi_class", "ovr") != "ovr"
    problems = 1 if is_joint or twin.coef_.ndim == 1 else twin.coef_.shape[0]
    estimator.objective_, estimator.duality_gap_ = np.full((2, problems), np.nan)
    if is_classifier(twin):
        estimator.probA_ = estimator.probB_ = EMPTY
    return estimator
