"""Support vector regression."""

from typing import Any

from sklearn.base import RegressorMixin

from pysvm._core import Output
from pysvm._estimator.attributes import fitted_state
from pysvm._estimator.base import BaseSVM
from pysvm._estimator.docstrings import documented
from pysvm._estimator.outputs import evaluate
from pysvm._estimator.parameters import store_parameters
from pysvm._typing import Floats, Input, KernelArgument


class BaseRegressor(RegressorMixin, BaseSVM):  # type: ignore[misc]
    _estimator_type = "regressor"  # yellowbrick reads it, rather than the tags

    def predict(self, X: Input) -> Floats:
        """Predict the target of each row.

        Parameters
        ----------
        X : {array-like, sparse matrix} of shape (n_samples, n_features)
            With ``kernel="precomputed"``, of shape (n_samples, n_training_samples).

        Returns
        -------
        y_pred : ndarray of shape (n_samples,) or (n_samples, n_targets)
            Always float64.
        """
        return evaluate(self, fitted_state(self), X, Output.pair_values)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags


@documented
class SVR(BaseRegressor):
    """Epsilon-support vector regression.

    Minimises ``|w|^2 / 2 + C * sum(weight * max(0, |y - f(x)| - epsilon))``.

    Parameters
    ----------
    {parameters}

    Attributes
    ----------
    {model attributes}

    Examples
    --------
    >>> from pysvm import SVR
    >>> model = SVR(kernel="linear", C=100, epsilon=0.5).fit([[0], [1], [2]], [0, 2, 4])
    >>> model.predict([[1], [3]]).round(6)
    array([2., 5.])
    """

    _pysvm_formulation = "epsilon_svr"

    def __init__(
        self,
        *,
        kernel: KernelArgument = "rbf",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        tol: float = 1e-3,
        C: float = 1.0,
        epsilon: float = 0.1,
        shrinking: bool = True,
        cache_size: float = 200,
        verbose: bool | int = False,
        max_iter: int = -1,
        n_jobs: int | None = None,
        warm_start: bool = False,
        max_time: float | None = None,
    ) -> None:
        store_parameters(locals())


@documented
class NuSVR(BaseRegressor):
    """Nu-support vector regression.

    Like `SVR`, but it finds the width of the tube that leaves a share ``nu`` of the rows outside.

    Parameters
    ----------
    {parameters}

    Attributes
    ----------
    {model attributes}

    Examples
    --------
    >>> from pysvm import NuSVR
    >>> NuSVR(kernel="linear", C=100).fit([[0], [1], [2]], [0, 2, 4]).predict([[3]]).round(6)
    array([6.])
    """

    _pysvm_formulation = "nu_svr"

    def __init__(
        self,
        *,
        nu: float = 0.5,
        C: float = 1.0,
        kernel: KernelArgument = "rbf",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        shrinking: bool = True,
        tol: float = 1e-3,
        cache_size: float = 200,
        verbose: bool | int = False,
        max_iter: int = -1,
        n_jobs: int | None = None,
        warm_start: bool = False,
        max_time: float | None = None,
    ) -> None:
        store_parameters(locals())
