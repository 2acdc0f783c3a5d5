"""Quantile regression."""

from collections.abc import Sequence

import numpy as np
from sklearn.base import RegressorMixin

from pysvm._core import Output
from pysvm._estimator.attributes import fitted_state
from pysvm._estimator.base import BaseSVM
from pysvm._estimator.docstrings import documented
from pysvm._estimator.outputs import evaluate
from pysvm._estimator.parameters import store_parameters
from pysvm._estimator.sealing import seal
from pysvm._typing import Floats, Input, KernelArgument


@documented
class QuantileSVR(RegressorMixin, BaseSVM):  # type: ignore[misc]
    """Support vector regression of quantiles, for predictions with a band around them.

    Minimises ``|w|^2 / 2 + C * sum(weight * max(q * r, (q - 1) * r))``, where ``r = y - f(x)``, for
    each quantile q.

    Parameters
    ----------
    {parameters}

    Attributes
    ----------
    quantiles_ : ndarray of shape (n_quantiles,)
        The quantiles that were fitted, in the order of the columns.
    {model attributes}

    Examples
    --------
    >>> from pysvm import QuantileSVR
    >>> model = QuantileSVR(quantile=[0.1, 0.5, 0.9]).fit([[0]] * 11, range(11))
    >>> model.predict([[0]]).round(6)
    array([[1., 5., 9.]])
    """

    _pysvm_formulation = "epsilon_svr"
    _estimator_type = "regressor"  # yellowbrick reads it, rather than the tags

    def __init__(
        self,
        *,
        quantile: float | Sequence[float] = 0.5,
        kernel: KernelArgument = "rbf",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        tol: float = 1e-3,
        C: float = 1.0,
        shrinking: bool = True,
        cache_size: float = 200,
        verbose: bool | int = False,
        max_iter: int = -1,
        n_jobs: int | None = None,
        warm_start: bool = False,
        max_time: float | None = None,
    ) -> None:
        store_parameters(locals())

    @property
    def quantiles_(self) -> Floats:
        """The quantiles that were fitted."""
        return seal(fitted_state(self)["_pysvm_quantiles"].flatten())

    def predict(self, X: Input) -> Floats:
        """Predict the quantiles of each row's target. They are sorted, so that they never cross.

        Parameters
        ----------
        X : {array-like, sparse matrix} of shape (n_samples, n_features)
            With ``kernel="precomputed"``, of shape (n_samples, n_training_samples).

        Returns
        -------
        y_pred : ndarray of shape (n_samples,) or (n_samples, n_quantiles)
            A list of quantiles gives a column for each, in its order.
        """
        state = fitted_state(self)
        values, quantiles = evaluate(self, state, X, Output.pair_values), state["_pysvm_quantiles"]
        if quantiles.ndim == 0:
            return values
        ranks = quantiles.argsort(stable=True).argsort()
        return np.sort(values.reshape(len(values), -1)).take(ranks, axis=1)

    def score(self, X: Input, y: Input, sample_weight: Input = None) -> float:
        """Compute the share of a constant's pinball loss that the model saves, D².

        Parameters
        ----------
        X : {array-like, sparse matrix} of shape (n_samples, n_features)
        y : array-like of shape (n_samples,)
        sample_weight : array-like of shape (n_samples,), default=None

        Returns
        -------
        score : float
            The mean over the quantiles. The best is 1.
        """
        from sklearn.metrics import d2_pinball_score  # noqa: PLC0415  # it is slow to import

        predicted = self.predict(X)
        columns = predicted.reshape(len(predicted), -1).T
        scores = [
            d2_pinball_score(y, column, sample_weight=sample_weight, alpha=quantile)
            for quantile, column in zip(self.quantiles_, columns, strict=True)
        ]
        return float(np.mean(scores))
