"""Cross-validated searches over C, gamma and epsilon that share work between their fits."""

import itertools
import time
from contextlib import nullcontext
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin, is_classifier
from sklearn.metrics import check_scoring
from sklearn.model_selection import check_cv
from sklearn.utils import indexable
from sklearn.utils.metadata_routing import AutoRequestMixin
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from pysvm._base import BaseSVM, TrainingData
from pysvm._classification import SVC, check_probability_flag
from pysvm._docstrings import documented
from pysvm._drafts import drafted
from pysvm._grids import check_unused_gammas, grid_values
from pysvm._parameters import check_parameters, invalid_parameter, own_parameters, store_parameters
from pysvm._regression import SVR
from pysvm._reporting import progress_bar, warn, warn_if_unconverged
from pysvm._saving import with_version, without_version
from pysvm._scoring import CustomScoring
from pysvm._search import run_study
from pysvm._study import Study
from pysvm._typing import Array, Floats, Input, KernelArgument, State

__all__ = ["SVCCV", "SVRCV"]

type _Grid = dict[str, list[Any]]


def _results_table(grid: _Grid, columns: dict[str, Floats]) -> State:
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
        warn("One or more of the test scores are NaN. They rank last.")
    losses = np.where(np.isnan(means), np.inf, -means)
    table["rank_test_score"] = (1 + np.searchsorted(np.sort(losses), losses)).astype(np.int32)
    return table


def _target_spread(training: TrainingData) -> float:
    """The standard deviation, with each row counted by its weight."""
    return float(np.sqrt(np.cov(training.targets, aweights=training.sample_weights, ddof=0)))


class _BaseSearch(AutoRequestMixin, BaseEstimator):  # type: ignore[misc]
    __metadata_request__fit: ClassVar = {"groups": True}  # they can only be for the splitter
    _pysvm_model_class: ClassVar[type[BaseSVM]]
    _pysvm_default_scoring: ClassVar[str]
    kernel: KernelArgument
    cv: Any
    scoring: Any
    refit: bool
    verbose: bool | int

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags = self._pysvm_model().__sklearn_tags__().input_tags
        return tags

    def _pysvm_model(self) -> BaseSVM:
        model, parameters = self._pysvm_model_class(), own_parameters(self)
        shared = {name: value for name, value in parameters.items() if name in model.__dict__}
        model.__dict__.update(shared, verbose=False)
        return model

    def _pysvm_scorer(self) -> Any:
        if self.scoring is None or self.scoring == self._pysvm_default_scoring:
            return None
        if not (isinstance(self.scoring, str) or callable(self.scoring)):
            raise invalid_parameter(self, "scoring", "a str, a callable or None", self.scoring)
        return check_scoring(self._pysvm_model(), self.scoring)

    def _pysvm_grid(self, prototype: BaseSVM, training: TrainingData) -> _Grid:
        """The values of each parameter, with the names in GridSearchCV's (alphabetical) order."""
        gamma = 1.0
        if not (callable(self.kernel) or self.kernel == "precomputed"):
            data = prototype._pysvm_core_input(training.rows).data
            _, gamma, _, _ = prototype._pysvm_resolve_kernel("scale", data)
        spread = 1.0 if is_classifier(self) else _target_spread(training)
        # A linear kernel's values are about 1 / gamma, and C acts on their product with it.
        grid = {"C": grid_values(self, "C", spread * (gamma if self.kernel == "linear" else 1))}
        if not is_classifier(self):
            grid["epsilon"] = grid_values(self, "epsilon", spread)
        if self.kernel in ("rbf", "poly", "sigmoid"):
            # A polynomial raises gamma to its degree, so larger values only repeat larger C.
            grid["gamma"] = grid_values(self, "gamma", gamma / (1 if self.kernel == "rbf" else 4))
        else:
            check_unused_gammas(self)
        return grid

    def _pysvm_splits(self, X: Input, y: Input, groups: Input) -> list[tuple[Array, Array]]:
        X, y, groups = indexable(X, y, groups)
        splitter = check_cv(self.cv, y, classifier=is_classifier(self))
        rows = np.arange(len(y))  # indexing also takes masks and negative numbers
        splits = [(rows[train], rows[test]) for train, test in splitter.split(X, y, groups)]
        if not splits or not all(len(train) and len(test) for train, test in splits):
            raise ValueError(
                "cv must give at least one split, with training and test rows in each."
            )
        return splits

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
        with drafted(self) as draft:
            draft._pysvm_fit(X, y, sample_weight, groups)
        return self

    def _pysvm_fit(self, X: Input, y: Input, sample_weight: Input, groups: Input) -> None:
        check_parameters(self, own_parameters(self))
        scorer, model = self._pysvm_scorer(), self._pysvm_model()
        training = model._pysvm_read(X, y, sample_weight)
        weights = None if sample_weight is None else training.sample_weights
        scoring = CustomScoring(scorer, X, y, weights) if scorer else None
        grid = self._pysvm_grid(model, training)
        columns = self._pysvm_run(model, training, grid, self._pysvm_splits(X, y, groups), scoring)
        warn_if_unconverged(model, columns["statuses"].astype(int), columns["gaps"], "fits")

        for name in ("best_estimator_", "n_iter_", "refit_time_"):
            self.__dict__.pop(name, None)
        for name in ("n_features_in_", "feature_names_in_", "classes_"):
            if hasattr(model, name):
                setattr(self, name, getattr(model, name))
        self.n_splits_ = columns["scores"].shape[1]
        self.cv_results_ = table = _results_table(grid, columns)
        self.best_index_ = int(table["rank_test_score"].argmin())
        self.best_params_ = table["params"][self.best_index_]
        self.best_score_ = float(table["mean_test_score"][self.best_index_])
        if self.refit:
            start = time.perf_counter()
            model.__dict__.update(self.best_params_)
            model._pysvm_train(training, {}, time.monotonic())
            self.best_estimator_, self.n_iter_ = model, model.n_iter_
            self.refit_time_ = time.perf_counter() - start

    def _pysvm_run(
        self,
        model: BaseSVM,
        training: TrainingData,
        grid: _Grid,
        splits: list[tuple[Array, Array]],
        scoring: CustomScoring | None,
    ) -> dict[str, Floats]:
        """What the fits report: a row for each point of the grid, and a column for each fold."""
        # The core goes up through C for each epsilon. `order` takes its results back to the grid's.
        settings = list(itertools.product(grid["C"], grid.get("epsilon", [0.0])))
        sequence = sorted(range(len(settings)), key=lambda s: (-settings[s][1], settings[s][0]))
        order = np.argsort(sequence)
        seed = model._pysvm_calibration_seed() if scoring else None
        study = Study(model, training, splits, [settings[s] for s in sequence], scoring, seed)
        with progress_bar(self, "fits") if self.verbose else nullcontext(None) as on_progress:
            results = run_study(study, grid.get("gamma", [1.0]), on_progress)
        return {
            name: np.ascontiguousarray(values[:, order].swapaxes(0, 1)).reshape(-1, len(splits))
            for name, values in results.items()
        }

    def _pysvm_best(self) -> Any:
        check_is_fitted(self)
        if "best_estimator_" not in self.__dict__:
            raise AttributeError(
                f"This {type(self).__name__} was fitted with refit=False, so it has no model."
            )
        return self.__dict__["best_estimator_"]

    def predict(self, X: Input) -> Array:
        """Predict with ``best_estimator_``."""
        return self._pysvm_best().predict(X)

    def score(self, X: Input, y: Input, sample_weight: Input = None) -> float:
        """Score ``best_estimator_`` with the measure that the search used."""
        if not (scorer := self._pysvm_scorer()):
            return float(self._pysvm_best().score(X, y, sample_weight))
        weights = None if sample_weight is None else np.asarray(sample_weight)
        return float(CustomScoring(scorer, X, y, weights).on_rows(slice(None))(self._pysvm_best()))

    def to_sklearn(self) -> Any:
        """Return ``best_estimator_`` as a scikit-learn estimator. See `pysvm.to_sklearn`."""
        return self._pysvm_best().to_sklearn()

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

    _pysvm_model_class = SVC
    _pysvm_default_scoring = "accuracy"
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
        return self._pysvm_best().decision_function(X)

    @available_if(check_probability_flag)  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Input) -> Floats:
        """Estimate class probabilities with ``best_estimator_``."""
        return self._pysvm_best().predict_proba(X)

    @available_if(check_probability_flag)  # type: ignore[untyped-decorator]
    def predict_log_proba(self, X: Input) -> Floats:
        """Compute the logarithm of `predict_proba`."""
        return self._pysvm_best().predict_log_proba(X)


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

    _pysvm_model_class = SVR
    _pysvm_default_scoring = "r2"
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
