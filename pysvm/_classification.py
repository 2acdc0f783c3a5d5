"""Support vector classifiers. By default, more than two classes are fitted one against one."""

from typing import Any

import numpy as np
from sklearn.base import ClassifierMixin
from sklearn.utils.metaestimators import available_if

from pysvm._core import Output
from pysvm._estimator.attributes import fitted_state
from pysvm._estimator.base import BaseSVM
from pysvm._estimator.docstrings import documented
from pysvm._estimator.outputs import evaluate, no_probabilities
from pysvm._estimator.parameters import breaks_ties, check_probability_flag, store_parameters
from pysvm._estimator.several import predicted_labels
from pysvm._model.sigmoids import log_probabilities
from pysvm._typing import Array, Floats, Input, KernelArgument, Matrix, State


def _has_outputs(state: State) -> bool:
    """Whether each class or label has its own decision function."""
    return len(state["_n_support"]) == 1 < len(state["classes_"])


class BaseClassifier(ClassifierMixin, BaseSVM):  # type: ignore[misc]
    _estimator_type = "classifier"  # yellowbrick reads it, rather than the tags

    decision_function_shape: str
    break_ties: bool

    def predict(self, X: Input) -> Array | Matrix:
        """Predict the class that wins the most pairs, or scores highest against the rest.

        Probabilities play no part.

        Parameters
        ----------
        X : {array-like, sparse matrix} of shape (n_samples, n_features)
            With ``kernel="precomputed"``, of shape (n_samples, n_training_samples).

        Returns
        -------
        y_pred : ndarray of shape (n_samples,), or a matrix of shape (n_samples, n_labels)
            Labels from ``classes_``. If y was a matrix of labels, one like it.
        """
        state = fitted_state(self)
        classes: Array = state["classes_"]
        if label_format := state.get("_pysvm_label_format"):
            return predicted_labels(evaluate(self, state, X, Output.signs), label_format)
        if breaks_ties(self) and len(state["_n_support"]) > 2:
            return classes.take(evaluate(self, state, X, Output.class_scores).argmax(axis=1))
        return classes.take(evaluate(self, state, X, Output.label).astype(np.intp))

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
            With ``multi_class="ovr"`` or a matrix of labels, the value of each against the rest.
        """
        state = fitted_state(self)
        if _has_outputs(state):
            return evaluate(self, state, X, Output.pair_values)
        if len(state["classes_"]) == 2:
            return -evaluate(self, state, X, Output.pair_values)
        by_class = self.decision_function_shape == "ovr"
        output = Output.class_scores if by_class else Output.pair_values
        return evaluate(self, state, X, output)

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
        state = fitted_state(self)
        if len(state["probA_"]) == 0:
            raise no_probabilities()
        if not _has_outputs(state):
            return evaluate(self, state, X, Output.probabilities)
        scores, sigmoids = (
            evaluate(self, state, X, Output.pair_values),
            (state["probA_"], state["probB_"]),
        )
        return np.exp(
            log_probabilities(scores, *sigmoids, exclusive="_pysvm_label_format" not in state)
        )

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

    Minimises ``|w|^2 / 2 + C * sum(weight * max(0, 1 - y * f(x)))`` for each pair of classes,
    or for each class or label against the rest.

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

    _pysvm_formulation = "c_svc"
    multi_class = "ovo"  # an older pickle lacks it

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
        multi_class: str = "ovo",
        n_jobs: int | None = None,
        warm_start: bool = False,
        max_time: float | None = None,
    ) -> None:
        store_parameters(locals())

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_label = True
        return tags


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

    _pysvm_formulation = "nu_svc"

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
