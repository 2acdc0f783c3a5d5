"""A linear estimator's scores, from the ``coef_`` and ``intercept_`` that it has now."""

import numpy as np

from pysvm import _core
from pysvm._estimator.validation import check_rows
from pysvm._model.blocks import core_layout
from pysvm._model.threads import thread_count
from pysvm._typing import Estimator, Floats, Input


def quick_scores(estimator: Estimator, X: Input, dimensions: int) -> Floats | None:
    """None if the model is unfitted, sparse or of other `dimensions`, or a score is not finite.

    Those cases are left to scikit-learn's code, which has the errors for them.
    """
    state = estimator.__dict__
    coefficients = state.get("coef_")
    if (
        type(coefficients) is not np.ndarray
        or coefficients.ndim != dimensions
        or "n_features_in_" not in state
    ):
        return None
    rows = check_rows(estimator, state, X, as_given=True)
    threads, is_transposed = 1, False
    if rows.shape[0] > 1:
        threads = thread_count(estimator.n_jobs)
        is_transposed = isinstance(rows, np.ndarray) and rows.flags.fnc
        rows = core_layout(rows.T if is_transposed else rows)
    return _core.linear_scores(rows, is_transposed, coefficients, state.get("intercept_"), threads)
