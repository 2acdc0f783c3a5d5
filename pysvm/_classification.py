"""Support vector classifiers. More than two classes are fitted one against one."""

from typing import Any

import numpy as np
from sklearn.base import ClassifierMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils import check_random_state
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.metaestimators import available_if

from pysvm._base import NOT_FINITE, BaseSVM
from pysvm._core import Formulation, Output
from pysvm._docstrings import documented
from pysvm._parameters import store_parameters
from pysvm._typing import Array, FittedKernel, Floats, Input, KernelArgument, Matrix, State
from pysvm._validation import check_targets, encode_labels


def wants_probabilities(estimator: Any) -> bool:
    """scikit-learn's default for the parameter, the string "deprecated", means False."""
    return not isinstance(estimator.probability, str) and bool(estimator.probability)


def check_probability_flag(estimator: Any) -> bool:
    if not wants_probabilities(estimator):
        raise AttributeError("predict_proba is not available when probability=False")
    return True


def largest_nu(class_totals: Array) -> float:
    """The worst pair is the lightest class with the heaviest."""
    present = class_totals[class_totals > 0]
    return 2 * present.min() / (present.min() + present.max()) if len(present) > 1 else 0.0


class BaseClassifier(ClassifierMixin, BaseSVM):  # type: ignore[misc]
    _estimator_type = "classifier"  # yellowbrick reads it, rather than the tags

    class_weight: dict[Any, float] | str | None
    decision_function_shape: str
    break_ties: bool
    random_state: int | np.random.RandomState | None

    def _pysvm_read_targets(self, y: Input, rows: int) -> Floats:
        self.classes_, numbers = encode_labels(check_targets(self, y, rows))
        return numbers.astype(np.float64)

    def _pysvm_class_count(self) -> int:
        return len(self.classes_)

    def _pysvm_weigh(self, targets: Floats, sample_weights: Floats) -> Floats:
        numbers = targets.astype(np.intp)
        self.class_weight_ = self._pysvm_class_weights(numbers)
        weights = super()._pysvm_weigh(targets, sample_weights)
        if self.class_weight is not None:
            weights = weights * np.maximum(self.class_weight_, 0.0)[numbers]
        self._pysvm_check_class_totals(np.bincount(numbers, weights))
        return weights

    def _pysvm_class_weights(self, numbers: Array) -> Floats:
        if self.class_weight is None:
            return np.ones(len(self.classes_))
        if self.class_weight == "balanced":  # a training fold may lack a class
            counts = np.bincount(numbers, minlength=len(self.classes_))
            return len(numbers) / (np.count_nonzero(counts) * np.maximum(counts, 1.0))
        weights: Floats = compute_class_weight(
            self.class_weight, classes=self.classes_, y=self.classes_
        )
        if not np.isfinite(weights).all():
            raise ValueError("class_weight contains NaN or infinity.")
        return weights

    def _pysvm_check_class_totals(self, totals: Array) -> None:
        if np.count_nonzero(totals) > 1:
            return
        if self.class_weight_.min() <= 0:
            raise ValueError(f"{NOT_FINITE}: class_weight leaves fewer than two classes.")
        raise ValueError(
            "Invalid input - all samples with positive weights belong to the same class."
        )

    def _pysvm_set_model(
        self, kernel: FittedKernel, support_vectors: Matrix, result: State
    ) -> None:
        super()._pysvm_set_model(kernel, support_vectors, result)
        count = None if wants_probabilities(self) else 0
        self.probA_, self.probB_ = result["slopes"][:count], result["offsets"][:count]

    def _pysvm_calibration_seed(self) -> int | None:
        if not wants_probabilities(self):
            return None
        return int(check_random_state(self.random_state).randint(2**31 - 1))

    def predict(self, X: Input) -> Array:
        """Predict the class that wins the most pairs. Probabilities play no part.

        Parameters
        ----------
        X : {array-like, sparse matrix} of shape (n_samples, n_features)
            With ``kernel="precomputed"``, of shape (n_samples, n_training_samples).

        Returns
        -------
        y_pred : ndarray of shape (n_samples,)
            Labels from ``classes_``.
        """
        state = self._pysvm_fitted_state()
        classes: Array = state["classes_"]
        if self.break_ties and self.decision_function_shape == "ovo":
            raise ValueError("break_ties must be False when decision_function_shape is 'ovo'")
        if self.break_ties and len(classes) > 2:
            return classes.take(self._pysvm_predict(state, X, Output.class_scores).argmax(axis=1))
        return classes.take(self._pysvm_predict(state, X, Output.label).astype(np.intp))

    def decision_function(self, X: Input) -> Floats:
        """Compute decision values. With two classes, positive favours ``classes_[1]``.

        Parameters
        ----------
        X : {array-like, sparse matrix} of shape (n_samples, n_features)
            With ``kernel="precomputed"``, of shape (n_samples, n_training_samples).

        Returns
        -------
        scores : ndarray of shape (n_samples,), (n_samples, n_classes) or (n_samples, n_pairs)
            With "ovr", each class's votes, plus a term below 1/3 from its decision values.
            With "ovo", the value of each pair, positive for its first class.
        """
        state = self._pysvm_fitted_state()
        if len(state["classes_"]) == 2:
            return -self._pysvm_predict(state, X, Output.pair_values)
        by_class = self.decision_function_shape == "ovr"
        output = Output.class_scores if by_class else Output.pair_values
        return self._pysvm_predict(state, X, output)

    @available_if(check_probability_flag)  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Input) -> Floats:
        """Estimate class probabilities. Needs ``probability=True`` at ``fit``.

        Parameters
        ----------
        X : {array-like, sparse matrix} of shape (n_samples, n_features)
            With ``kernel="precomputed"``, of shape (n_samples, n_training_samples).

        Returns
        -------
        probabilities : ndarray of shape (n_samples, n_classes)
            In the order of ``classes_``.
        """
        state = self._pysvm_fitted_state()
        if len(state["probA_"]) == 0:
            raise NotFittedError(
                "predict_proba is not available when fitted with probability=False"
            )
        return self._pysvm_predict(state, X, Output.probabilities)

    @available_if(check_probability_flag)  # type: ignore[untyped-decorator]
    def predict_log_proba(self, X: Input) -> Floats:
        """Compute the logarithm of `predict_proba`.

        Parameters
        ----------
        X : {array-like, sparse matrix} of shape (n_samples, n_features)
            With ``kernel="precomputed"``, of shape (n_samples, n_training_samples).

        Returns
        -------
        log_probabilities : ndarray of shape (n_samples, n_classes)
            In the order of ``classes_``.
        """
        return np.log(self.predict_proba(X))


@documented
class SVC(BaseClassifier):
    """C-support vector classification.

    Minimises ``|w|^2 / 2 + C * sum(weight * max(0, 1 - y * f(x)))`` for each pair of classes.

    Parameters
    ----------
    {parameters}

    Attributes
    ----------
    {class attributes}
    {model attributes}

    Examples
    --------
    >>> from pysvm import SVC
    >>> model = SVC(kernel="linear").fit([[0, 0], [0, 1], [2, 0], [2, 1]], ["a", "a", "b", "b"])
    >>> model.predict([[1.5, 3]]).tolist()
    ['b']
    """

    _pysvm_formulation = Formulation.c_svc

    def __init__(
        self,
        *,
        C: float = 1.0,
        kernel: KernelArgument = "rbf",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        shrinking: bool = True,
        probability: bool | str = False,
        tol: float = 1e-3,
        cache_size: float = 200,
        class_weight: dict[Any, float] | str | None = None,
        verbose: bool | int = False,
        max_iter: int = -1,
        decision_function_shape: str = "ovr",
        break_ties: bool = False,
        random_state: int | np.random.RandomState | None = None,
        n_jobs: int | None = None,
        warm_start: bool = False,
        max_time: float | None = None,
    ) -> None:
        store_parameters(locals())


@documented
class NuSVC(BaseClassifier):
    """Nu-support vector classification.

    Like `SVC`, but with the share of margin errors, ``nu``, in place of their cost.

    Parameters
    ----------
    {parameters}

    Attributes
    ----------
    {class attributes}
    {model attributes}

    Examples
    --------
    >>> from pysvm import NuSVC
    >>> NuSVC(nu=0.5).fit([[0], [1], [4], [5]], [0, 0, 1, 1]).predict([[1.5], [6]])
    array([0, 1])
    """

    _pysvm_formulation = Formulation.nu_svc
    nu: float

    def __init__(
        self,
        *,
        nu: float = 0.5,
        kernel: KernelArgument = "rbf",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        shrinking: bool = True,
        probability: bool | str = False,
        tol: float = 1e-3,
        cache_size: float = 200,
        class_weight: dict[Any, float] | str | None = None,
        verbose: bool | int = False,
        max_iter: int = -1,
        decision_function_shape: str = "ovr",
        break_ties: bool = False,
        random_state: int | np.random.RandomState | None = None,
        n_jobs: int | None = None,
        warm_start: bool = False,
        max_time: float | None = None,
    ) -> None:
        store_parameters(locals())

    def _pysvm_check_class_totals(self, totals: Array) -> None:
        largest = largest_nu(totals)
        if self.nu > largest * (1 + 1e-12):  # allows for rounding in the totals
            raise ValueError(
                f"specified nu is infeasible: the class sizes allow nu up to {largest:.6g}."
            )
