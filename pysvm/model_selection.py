"""Cross-validated searches over C, gamma and epsilon that share work between their fits."""

from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import get_tags
from sklearn.utils.metadata_routing import AutoRequestMixin
from sklearn.utils.metaestimators import available_if

from pysvm._classification import SVC
from pysvm._estimator.base import BaseSVM
from pysvm._estimator.docstrings import documented
from pysvm._estimator.parameters import check_probability_flag, store_parameters
from pysvm._estimator.saving import with_version, without_version
from pysvm._regression import SVR
from pysvm._search.results import best_estimator
from pysvm._search.running import fit_search, prototype_of
from pysvm._search.scoring import CustomScoring, custom_scorer
from pysvm._typing import Array, Floats, Input, KernelArgument, State

__all__ = ["SVCCV", "SVRCV"]


class _BaseSearch(AutoRequestMixin, BaseEstimator):  # type: ignore[misc]
    __metadata_request__fit: ClassVar = {"groups": True}  # they can only be for the splitter
    _pysvm_estimator_class: ClassVar[type[BaseSVM]]

    def _pysvm_prototype(self) -> BaseSVM:
        return prototype_of(self, self._pysvm_estimator_class)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags = get_tags(self._pysvm_prototype()).input_tags
        return tags

    def fit(self, X: Input, y: Input, sample_weight: Input = None, groups: Input = None) -> Self:
        """Score every point of the grid on every fold, then fit the best one on all the data.

        Parameters
        ----------
        X : {array-like, sparse matrix} of shape (n_samples, n_features)
            Training rows, or with ``kernel="precomputed"`` their kernel matrix.
        y : array-like of shape (n_samples,)
            Class labels or regression targets.
        sample_weight : array-like of shape (n_samples,), default=None
            Weights for fitting and for scoring.
        groups : array-like of shape (n_samples,), default=None
            For splitters such as ``GroupKFold``.

        Returns
        -------
        self : object
            The fitted search.
        """
        fit_search(self, self._pysvm_prototype(), X, y, sample_weight, groups)
        return self

    def predict(self, X: Input) -> Array:
        """Predict with ``best_estimator_``."""
        return best_estimator(self).predict(X)

    def score(self, X: Input, y: Input, sample_weight: Input = None) -> float:
        """Score ``best_estimator_`` with the measure that the search used."""
        if not (scorer := custom_scorer(self, self._pysvm_prototype())):
            return float(best_estimator(self).score(X, y, sample_weight))
        weights = None if sample_weight is None else np.asarray(sample_weight)
        score = CustomScoring(scorer, X, y, weights).on_rows(slice(None))
        return float(score(best_estimator(self)))

    def to_sklearn(self) -> Any:
        """Return ``best_estimator_`` as a scikit-learn estimator. See `pysvm.to_sklearn`."""
        return best_estimator(self).to_sklearn()

    def __getstate__(self) -> State:
        return with_version(super().__getstate__())

    def __setstate__(self, state: State) -> None:
        super().__setstate__(without_version(self, state))


@documented
class SVCCV(ClassifierMixin, _BaseSearch):  # type: ignore[misc]
    """`SVC` with C and gamma chosen by cross-validation.

    It finds what ``GridSearchCV(SVC(), ...)`` finds, but where the kernel is sure to be
    positive semi-definite, its fits share kernel values and start from each other's solutions.

    Parameters
    ----------
    {parameters}

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The sorted labels.
    {search attributes}

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from pysvm import SVCCV
    >>> search = SVCCV(Cs=[0.01, 1], gammas=[0.1, 100]).fit(*load_iris(return_X_y=True))
    >>> search.best_params_
    {'C': 1, 'gamma': 0.1}
    """

    _pysvm_estimator_class = SVC
    score = _BaseSearch.score  # not the mixin's

    def __init__(
        self,
        *,
        Cs: Any = 7,
        gammas: Any = 6,
        kernel: KernelArgument = "rbf",
        degree: int = 3,
        coef0: float = 0.0,
        cv: Any = None,
        scoring: Any = None,
        refit: bool = True,
        class_weight: dict[Any, float] | str | None = None,
        probability: bool = False,
        decision_function_shape: str = "ovr",
        random_state: int | np.random.RandomState | None = None,
        tol: float = 1e-3,
        shrinking: bool = True,
        cache_size: float = 200,
        max_iter: int = -1,
        n_jobs: int | None = None,
        verbose: bool | int = False,
    ) -> None:
        store_parameters(locals())

    def decision_function(self, X: Input) -> Floats:
        """Compute the decision values of ``best_estimator_``."""
        return best_estimator(self).decision_function(X)

    @available_if(check_probability_flag)  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Input) -> Floats:
        """Estimate class probabilities with ``best_estimator_``."""
        return best_estimator(self).predict_proba(X)

    @available_if(check_probability_flag)  # type: ignore[untyped-decorator]
    def predict_log_proba(self, X: Input) -> Floats:
        """Compute the logarithm of `predict_proba`."""
        return best_estimator(self).predict_log_proba(X)


@documented
class SVRCV(RegressorMixin, _BaseSearch):  # type: ignore[misc]
    """`SVR` with C, gamma and epsilon chosen by cross-validation.

    It finds what ``GridSearchCV(SVR(), ...)`` finds, but where the kernel is sure to be
    positive semi-definite, its fits share kernel values and start from each other's solutions.

    Parameters
    ----------
    {parameters}

    Attributes
    ----------
    {search attributes}

    Examples
    --------
    >>> from sklearn.datasets import load_diabetes
    >>> from pysvm import SVRCV
    >>> SVRCV().fit(*load_diabetes(return_X_y=True)).best_score_ > 0.45
    True
    """

    _pysvm_estimator_class = SVR
    score = _BaseSearch.score  # not the mixin's

    def __init__(
        self,
        *,
        Cs: Any = 7,
        gammas: Any = 6,
        epsilons: Any = 3,
        kernel: KernelArgument = "rbf",
        degree: int = 3,
        coef0: float = 0.0,
        cv: Any = None,
        scoring: Any = None,
        refit: bool = True,
        tol: float = 1e-3,
        shrinking: bool = True,
        cache_size: float = 200,
        max_iter: int = -1,
        n_jobs: int | None = None,
        verbose: bool | int = False,
    ) -> None:
        store_parameters(locals())
