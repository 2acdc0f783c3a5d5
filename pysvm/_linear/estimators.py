"""The two linear estimators.

Tools test for scikit-learn's classes, which admit no virtual subclasses. So these inherit from
them, and replace ``fit``, the only method that reaches LIBLINEAR.
"""

from typing import Any, Self

import numpy as np
from sklearn.svm import _classes as theirs  # `patch_sklearn` leaves this module alone
from sklearn.utils.metaestimators import available_if

from pysvm._estimator.docstrings import documented_as_linear
from pysvm._estimator.outputs import no_probabilities
from pysvm._estimator.parameters import check_probability_flag, store_parameters
from pysvm._estimator.saving import with_version, without_version
from pysvm._estimator.several import predicted_labels
from pysvm._linear.fitting import fit_estimator
from pysvm._linear.scores import quick_scores
from pysvm._linear.twins import twin_of
from pysvm._model.sigmoids import log_probabilities
from pysvm._typing import Array, Floats, Input, Matrix, State


class LinearSVM:
    """What the two share."""

    # A subclass or a pickle that was made for scikit-learn's class may lack these parameters.
    n_jobs: int | None = None
    warm_start = False
    max_time: float | None = None

    def fit(self, X: Input, y: Input, sample_weight: Input = None) -> Self:
        """Fit the model. If that fails or is interrupted, the estimator stays as it was.

        Parameters
        ----------
        X : {array-like, sparse matrix} of shape (n_samples, n_features)
            Training rows.
        y : array-like of shape (n_samples,) or (n_samples, n_outputs)
            Class labels or regression targets. It may have a column for each target, or a column
            of 0 and 1 for each label, dense or sparse.
        sample_weight : array-like of shape (n_samples,), default=None
            A weight of k acts as k copies of the row. Zero or less acts as its absence.

        Returns
        -------
        self : object
            The fitted estimator.
        """
        fit_estimator(self, X, y, sample_weight)
        return self

    def to_sklearn(self) -> Any:
        """Return the equivalent scikit-learn estimator. See `pysvm.to_sklearn`."""
        return twin_of(self)

    def __getstate__(self) -> State:
        return with_version(super().__getstate__())  # type: ignore[arg-type]

    def __setstate__(self, state: State) -> None:
        super().__setstate__(without_version(self, state))  # type: ignore[misc]


@documented_as_linear
class LinearSVC(LinearSVM, theirs.LinearSVC):  # type: ignore[misc]
    """Linear support vector classification, for many rows or many features.

    By default it minimises ``|v|^2 / 2 + C * sum(weight * max(0, 1 - y * f(x))^2)`` for each class
    against the rest, where v holds the coefficients and ``intercept_ / intercept_scaling``.

    Parameters
    ----------
    {parameters}

    Attributes
    ----------
    coef_ : ndarray of shape (n_outputs, n_features)
        Each class or label has an output. Two classes share one, which is positive for the second.
    intercept_ : ndarray of shape (n_outputs,), or 0.0 with ``fit_intercept=False``
        The constant of each output.
    classes_ : ndarray of shape (n_classes,)
        The sorted labels.
    probA_, probB_ : ndarray of shape (n_outputs,) or (0,)
        The slope and offset of each output's sigmoid.
    {linear attributes}

    Examples
    --------
    >>> from pysvm import LinearSVC
    >>> model = LinearSVC().fit([[0, 0], [0, 1], [2, 0], [2, 1]], ["a", "a", "b", "b"])
    >>> model.predict([[1.5, 0.5]]).tolist()
    ['b']
    """

    _estimator_type = "classifier"
    probability = False

    def __init__(
        self,
        penalty: str = "l2",
        loss: str = "squared_hinge",
        *,
        dual: bool | str = "auto",
        tol: float = 1e-4,
        C: float = 1.0,
        multi_class: str = "ovr",
        fit_intercept: bool = True,
        intercept_scaling: float = 1,
        class_weight: dict[Any, float] | str | None = None,
        verbose: bool | int = 0,
        random_state: int | np.random.RandomState | None = None,
        max_iter: int = 1000,
        probability: bool = False,
        n_jobs: int | None = None,
        warm_start: bool = False,
        max_time: float | None = None,
    ) -> None:
        store_parameters(locals())

    def decision_function(self, X: Input) -> Floats:
        """Compute ``X @ coef_.T + intercept_``.

        Parameters
        ----------
        X : {array-like, sparse matrix} of shape (n_samples, n_features)

        Returns
        -------
        scores : ndarray of shape (n_samples,) or (n_samples, n_classes)
            With two classes, positive favours ``classes_[1]``.
        """
        scores = quick_scores(self, X, 2)
        return super().decision_function(X) if scores is None else scores

    def predict(self, X: Input) -> Array | Matrix:
        """Predict the class with the highest score. Probabilities play no part.

        Parameters
        ----------
        X : {array-like, sparse matrix} of shape (n_samples, n_features)

        Returns
        -------
        y_pred : ndarray of shape (n_samples,), or a matrix of shape (n_samples, n_labels)
            Labels from ``classes_``. If y was a matrix of labels, one like it.
        """
        scores = np.asarray(self.decision_function(X))
        if label_format := self.__dict__.get("_pysvm_label_format"):
            return predicted_labels(scores, label_format)
        return np.asarray(self.classes_).take(scores > 0 if scores.ndim == 1 else scores.argmax(1))

    @available_if(check_probability_flag)  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Input) -> Floats:
        """Estimate class probabilities. Needs ``probability=True`` at ``fit``.

        Parameters
        ----------
        X : {array-like, sparse matrix} of shape (n_samples, n_features)

        Returns
        -------
        probabilities : ndarray of shape (n_samples, n_classes)
            In the order of ``classes_``.
        """
        return np.exp(self.predict_log_proba(X))

    @available_if(check_probability_flag)  # type: ignore[untyped-decorator]
    def predict_log_proba(self, X: Input) -> Floats:
        """Compute the logarithm of `predict_proba`.

        Parameters
        ----------
        X : {array-like, sparse matrix} of shape (n_samples, n_features)

        Returns
        -------
        log_probabilities : ndarray of shape (n_samples, n_classes)
            In the order of ``classes_``.
        """
        scores = self.decision_function(X)
        if len(getattr(self, "probA_", ())) == 0:
            raise no_probabilities()
        exclusive = "_pysvm_label_format" not in self.__dict__
        return log_probabilities(scores, self.probA_, self.probB_, exclusive=exclusive)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_label = True
        return tags


@documented_as_linear
class LinearSVR(LinearSVM, theirs.LinearSVR):  # type: ignore[misc]
    """Linear support vector regression, for many rows or many features.

    By default it minimises ``|v|^2 / 2 + C * sum(weight * max(0, |y - f(x)| - epsilon))``, where v
    holds the coefficients and ``intercept_ / intercept_scaling``.

    Parameters
    ----------
    {parameters}

    Attributes
    ----------
    coef_ : ndarray of shape (n_features,) or (n_targets, n_features)
        The coefficients of the features.
    intercept_ : ndarray of shape (n_targets,), or 0.0 with ``fit_intercept=False``
        The constant of each target.
    {linear attributes}

    Examples
    --------
    >>> from pysvm import LinearSVR
    >>> LinearSVR(C=100).fit([[0], [1], [2]], [1, 3, 5]).predict([[3]]).round(2)
    array([7.])
    """

    _estimator_type = "regressor"

    def __init__(
        self,
        *,
        epsilon: float = 0.0,
        tol: float = 1e-4,
        C: float = 1.0,
        loss: str = "epsilon_insensitive",
        fit_intercept: bool = True,
        intercept_scaling: float = 1.0,
        dual: bool | str = "auto",
        verbose: bool | int = 0,
        random_state: int | np.random.RandomState | None = None,
        max_iter: int = 1000,
        n_jobs: int | None = None,
        warm_start: bool = False,
        max_time: float | None = None,
    ) -> None:
        store_parameters(locals())

    def predict(self, X: Input) -> Floats:
        """Compute ``X @ coef_ + intercept_``.

        Parameters
        ----------
        X : {array-like, sparse matrix} of shape (n_samples, n_features)

        Returns
        -------
        y_pred : ndarray of shape (n_samples,) or (n_samples, n_targets)
            The predicted targets.
        """
        shape: tuple[int, ...] = getattr(self.__dict__.get("coef_"), "shape", ())
        scores = quick_scores(self, X, 2 if len(shape) == 2 and shape[0] > 1 else 1)
        return super().predict(X) if scores is None else scores

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags


LINEAR_ESTIMATORS = (LinearSVC, LinearSVR)
