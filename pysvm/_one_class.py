"""Novelty detection."""

from typing import Any, Self

import numpy as np
from sklearn.base import OutlierMixin
from sklearn.utils import ClassifierTags
from sklearn.utils.metaestimators import available_if

from pysvm._core import Output
from pysvm._estimator.attributes import fitted_state
from pysvm._estimator.base import BaseSVM
from pysvm._estimator.docstrings import documented_as_one_class
from pysvm._estimator.fitting import fit_estimator
from pysvm._estimator.outputs import evaluate, no_probabilities
from pysvm._estimator.parameters import check_probability_flag, store_parameters
from pysvm._estimator.sealing import seal
from pysvm._model.density import MARKS_KEY, inlier_probabilities
from pysvm._typing import Array, Floats, Input, KernelArgument


@documented_as_one_class
class OneClassSVM(OutlierMixin, BaseSVM):  # type: ignore[misc]
    """One-class support vector machine.

    Finds a region that holds all but a share ``nu`` of the training rows.

    Parameters
    ----------
    {parameters}

    Attributes
    ----------
    {model attributes}
    offset_ : ndarray of shape (1,)
        ``score_samples`` less ``decision_function``, which is ``-intercept_``.

    Examples
    --------
    >>> from pysvm import OneClassSVM
    >>> OneClassSVM(nu=0.1, gamma=0.1).fit([[0], [1], [2], [3]]).predict([[1.5], [9]])
    array([ 1, -1])
    """

    _pysvm_formulation = "one_class"
    _estimator_type = "outlier_detector"  # yellowbrick reads it, rather than the tags
    probability = False  # an older pickle lacks it

    def __init__(
        self,
        *,
        kernel: KernelArgument = "rbf",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        tol: float = 1e-3,
        nu: float = 0.5,
        shrinking: bool = True,
        cache_size: float = 200,
        verbose: bool | int = False,
        max_iter: int = -1,
        probability: bool = False,
        n_jobs: int | None = None,
        warm_start: bool = False,
        max_time: float | None = None,
    ) -> None:
        store_parameters(locals())

    def fit(self, X: Input, y: Input = None, sample_weight: Input = None) -> Self:
        """Fit the region. If that fails or is interrupted, the estimator stays as it was.

        Parameters
        ----------
        X : {array-like, sparse matrix} of shape (n_samples, n_features)
            Training rows, or with ``kernel="precomputed"`` their kernel matrix.
        y : Ignored
            Present for the sake of pipelines.
        sample_weight : array-like of shape (n_samples,), default=None
            A weight of k acts as k copies of the row. Zero or less acts as its absence.

        Returns
        -------
        self : object
            The fitted estimator.
        """
        fit_estimator(self, X, y, sample_weight)
        return self

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        if hasattr(self, "predict_proba"):  # scikit-learn's checks read its number of columns here
            tags.classifier_tags = ClassifierTags(multi_class=False)
        return tags

    @property
    def offset_(self) -> Floats:
        """The score at the boundary."""
        return seal(-self._intercept_)

    def decision_function(self, X: Input) -> Floats:
        """Compute how far inside the region each row is.

        Parameters
        ----------
        X : {array-like, sparse matrix} of shape (n_samples, n_features)
            With ``kernel="precomputed"``, of shape (n_samples, n_training_samples).

        Returns
        -------
        scores : ndarray of shape (n_samples,)
            Negative outside.
        """
        return evaluate(self, fitted_state(self), X, Output.pair_values)

    def score_samples(self, X: Input) -> Floats:
        """Compute the decision function without its intercept.

        Parameters
        ----------
        X : {array-like, sparse matrix} of shape (n_samples, n_features)
            With ``kernel="precomputed"``, of shape (n_samples, n_training_samples).

        Returns
        -------
        scores : ndarray of shape (n_samples,)
            Higher is more typical.
        """
        return self.decision_function(X) + self.offset_

    def predict(self, X: Input) -> Array:
        """Tell inliers from outliers.

        Parameters
        ----------
        X : {array-like, sparse matrix} of shape (n_samples, n_features)
            With ``kernel="precomputed"``, of shape (n_samples, n_training_samples).

        Returns
        -------
        y_pred : ndarray of shape (n_samples,)
            1 inside the region or on its boundary, and -1 outside.
        """
        signs = evaluate(self, fitted_state(self), X, Output.signs)
        return np.where(signs >= 0, np.intp(1), np.intp(-1))

    @available_if(check_probability_flag)  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Input) -> Floats:
        """Rank each row among the training rows. Needs ``probability=True`` at ``fit``.

        As in LIBSVM, it is 0.5 at the boundary, and moves by 0.1 for each fifth of the training
        rows on that side, up to 0.001 and 0.999. It is not calibrated: the fit saw no outliers.

        Parameters
        ----------
        X : {array-like, sparse matrix} of shape (n_samples, n_features)
            With ``kernel="precomputed"``, of shape (n_samples, n_training_samples).

        Returns
        -------
        probabilities : ndarray of shape (n_samples, 2)
            Of an outlier and of an inlier, in the order of their labels -1 and 1.
        """
        state = fitted_state(self)
        marks = state.get("_pysvm_file_notes", {}).get(MARKS_KEY)
        if marks is None:
            raise no_probabilities()
        inlier = inlier_probabilities(evaluate(self, state, X, Output.pair_values), marks)
        return np.column_stack([1 - inlier, inlier])
