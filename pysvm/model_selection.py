"""Cross-validated searches over C, gamma and epsilon that share work between their fits."""

import itertools
import time
import warnings
from contextlib import nullcontext
from typing import Any, ClassVar, TypeVar

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin, is_classifier
from sklearn.metrics import check_scoring
from sklearn.model_selection import check_cv
from sklearn.utils import indexable
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from pysvm._base import BaseSVM, TrainingData, store_parameters, unfitted_copy
from pysvm._classification import SVC, check_probability_flag
from pysvm._docstrings import documented
from pysvm._grids import grid_values
from pysvm._model import with_version, without_version
from pysvm._parameters import check_parameters, invalid_parameter
from pysvm._regression import SVR
from pysvm._reporting import progress_bar, warn_if_unconverged
from pysvm._scoring import CustomScoring
from pysvm._search import Study, run_study
from pysvm._typing import Array, Floats, Input, KernelArgument, State

__all__ = ["SVCCV", "SVRCV"]

Self = TypeVar("Self", bound="_BaseSearch")
Grid = dict[str, list[Any]]


def _results_table(grid: Grid, columns: dict[str, Floats]) -> State:
    """GridSearchCV's ``cv_results_``, from arrays with a row for each point of the grid."""
    points = [dict(zip(grid, values, strict=True)) for values in itertools.product(*grid.values())]
    table: State = {}
    for name in ("fit_time", "score_time"):
        table[f"mean_{name}"] = columns[f"{name}s"].mean(axis=1)
        table[f"std_{name}"] = columns[f"{name}s"].std(axis=1)
    for name, values in grid.items():
        kind = object if any(isinstance(value, str) for value in values) else None
        table[f"param_{name}"] = np.ma.MaskedArray(
            [point[name] for point in points], mask=False, dtype=kind
        )
    table["params"] = points
    scores = columns["scores"]
    for fold in range(scores.shape[1]):
        table[f"split{fold}_test_score"] = scores[:, fold]
    table["mean_test_score"] = means = scores.mean(axis=1)
    table["std_test_score"] = scores.std(axis=1)
    if np.isnan(means).all():
        raise ValueError("Every point scored NaN. Is the measure defined on folds this small?")
    if np.isnan(means).any():
        warnings.warn("One or more of the test scores are NaN. They rank last.", stacklevel=3)
    losses = np.where(np.isnan(means), np.inf, -means)
    table["rank_test_score"] = (1 + np.searchsorted(np.sort(losses), losses)).astype(np.int32)
    return table


def _target_spread(training: TrainingData) -> float:
    """The standard deviation, with each row counted by its weight."""
    return float(np.sqrt(np.cov(training.targets, aweights=training.sample_weights, ddof=0)))


class _BaseSearch(BaseEstimator):  # type: ignore[misc]
    __metadata_request__fit: ClassVar = {"groups": True}  # they can only be for the splitter
    _model_class: ClassVar[type[BaseSVM]]
    _default_scoring: ClassVar[str]
    kernel: KernelArgument
    cv: Any
    scoring: Any
    refit: bool
    verbose: bool | int

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags = self._model().__sklearn_tags__().input_tags
        return tags

    def _model(self, **point: Any) -> BaseSVM:
        model = self._model_class()
        model.__dict__.update(
            {k: v for k, v in self.__dict__.items() if k in model.__dict__}, verbose=False, **point
        )
        return model

    def _scorer(self) -> Any:
        if self.scoring is None or self.scoring == self._default_scoring:
            return None
        if not (isinstance(self.scoring, str) or callable(self.scoring)):
            raise invalid_parameter(self, "scoring", "a str, a callable or None", self.scoring)
        return check_scoring(self._model(), self.scoring)

    def _grid(self, prototype: BaseSVM, training: TrainingData) -> Grid:
        """The values of each parameter, with the names in GridSearchCV's (alphabetical) order."""
        _, gamma, _, _ = prototype._resolve_kernel("scale", prototype._core_data(training.matrix))
        spread = 1.0 if is_classifier(self) else _target_spread(training)
        # A linear kernel's values are about 1 / gamma, and C acts on their product with it.
        grid = {"C": grid_values(self, "C", spread * (gamma if self.kernel == "linear" else 1))}
        if not is_classifier(self):
            grid["epsilon"] = grid_values(self, "epsilon", spread)
        if self.kernel in ("rbf", "poly", "sigmoid"):
            # A polynomial raises gamma to its degree, so larger values only repeat larger C.
            grid["gamma"] = grid_values(self, "gamma", gamma / (1 if self.kernel == "rbf" else 4))
        return grid

    def _splits(self, X: Input, y: Input, groups: Input) -> list[tuple[Array, Array]]:
        X, y, groups = indexable(X, y, groups)
        splitter = check_cv(self.cv, y, classifier=is_classifier(self))
        rows = np.arange(len(y))  # indexing also takes masks and negative numbers
        splits = [(rows[train], rows[test]) for train, test in splitter.split(X, y, groups)]
        if not splits or not all(len(train) and len(test) for train, test in splits):
            raise ValueError(
                "cv must give at least one split, with training and test rows in each."
            )
        return splits

    def fit(
        self: Self, X: Input, y: Input, sample_weight: Input = None, groups: Input = None
    ) -> Self:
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
        check_parameters(self, self.__dict__)
        scorer, model = self._scorer(), self._model()
        training = model._read(X, y, sample_weight)
        weights = None if sample_weight is None else training.sample_weights
        scoring = CustomScoring(scorer, X, y, weights) if scorer else None
        grid = self._grid(model, training)
        columns = self._run(model, training, grid, self._splits(X, y, groups), scoring)
        warn_if_unconverged(
            model, columns["statuses"].astype(int), columns["gaps"], "fits", stacklevel=3
        )

        fitted = unfitted_copy(self)
        for name in ("best_estimator_", "n_iter_", "refit_time_"):
            fitted.__dict__.pop(name, None)
        for name in ("n_features_in_", "feature_names_in_", "classes_"):
            if hasattr(model, name):
                setattr(fitted, name, getattr(model, name))
        fitted.n_splits_ = columns["scores"].shape[1]
        fitted.cv_results_ = table = _results_table(grid, columns)
        fitted.best_index_ = int(table["rank_test_score"].argmin())
        fitted.best_params_ = table["params"][fitted.best_index_]
        fitted.best_score_ = float(table["mean_test_score"][fitted.best_index_])
        if self.refit:
            start = time.perf_counter()
            model.__dict__.update(fitted.best_params_)
            model._train(training, earlier={}, stacklevel=4)
            fitted.best_estimator_, fitted.n_iter_ = model, model.n_iter_
            fitted.refit_time_ = time.perf_counter() - start
        self.__dict__ = fitted.__dict__
        return self

    def _run(
        self,
        model: BaseSVM,
        training: TrainingData,
        grid: Grid,
        splits: list[tuple[Array, Array]],
        scoring: CustomScoring | None,
    ) -> dict[str, Floats]:
        """What the fits report: a row for each point of the grid, and a column for each fold."""
        # The core goes up through C for each epsilon. `order` takes its results back to the grid's.
        settings = list(itertools.product(grid["C"], grid.get("epsilon", [0.0])))
        sequence = sorted(range(len(settings)), key=lambda s: (-settings[s][1], settings[s][0]))
        order = np.argsort(sequence)
        seed = model._calibration_seed() if scoring else None
        study = Study(model, training, splits, [settings[s] for s in sequence], scoring, seed)
        with progress_bar(self, "fits") if self.verbose else nullcontext(None) as on_progress:
            results = run_study(study, grid.get("gamma", [1.0]), on_progress)
        return {
            name: np.ascontiguousarray(values[:, order].swapaxes(0, 1)).reshape(-1, len(splits))
            for name, values in results.items()
        }

    def _best(self) -> Any:
        check_is_fitted(self)
        if "best_estimator_" not in self.__dict__:
            raise AttributeError(
                f"This {type(self).__name__} was fitted with refit=False, so it has no model."
            )
        return self.__dict__["best_estimator_"]

    def predict(self, X: Input) -> Array:
        """Predict with ``best_estimator_``."""
        return self._best().predict(X)

    def score(self, X: Input, y: Input, sample_weight: Input = None) -> float:
        """Score ``best_estimator_`` with the measure that the search used."""
        if not (scorer := self._scorer()):
            return float(self._best().score(X, y, sample_weight))
        weights = None if sample_weight is None else np.asarray(sample_weight)
        return float(CustomScoring(scorer, X, y, weights).on_rows(slice(None))(self._best()))

    def to_sklearn(self) -> Any:
        """Return ``best_estimator_`` as a scikit-learn estimator. See `pysvm.to_sklearn`."""
        return self._best().to_sklearn()

    def __getstate__(self) -> State:
        return with_version(super().__getstate__())

    def __setstate__(self, state: State) -> None:
        super().__setstate__(without_version(self, state))


@documented
class SVCCV(ClassifierMixin, _BaseSearch):  # type: ignore[misc]
    """`SVC` with C and gamma chosen by cross-validation.

    It finds what ``GridSearchCV(SVC(), ...)`` finds, but its fits share kernel values and start
    from each other's solutions.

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

    _model_class = SVC
    _default_scoring = "accuracy"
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
        return self._best().decision_function(X)

    @available_if(check_probability_flag)  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Input) -> Floats:
        """Estimate class probabilities with ``best_estimator_``."""
        return self._best().predict_proba(X)

    @available_if(check_probability_flag)  # type: ignore[untyped-decorator]
    def predict_log_proba(self, X: Input) -> Floats:
        """Compute the logarithm of `predict_proba`."""
        return self._best().predict_log_proba(X)


@documented
class SVRCV(RegressorMixin, _BaseSearch):  # type: ignore[misc]
    """`SVR` with C, gamma and epsilon chosen by cross-validation.

    It finds what ``GridSearchCV(SVR(), ...)`` finds, but its fits share kernel values and start
    from each other's solutions.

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

    _model_class = SVR
    _default_scoring = "r2"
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
