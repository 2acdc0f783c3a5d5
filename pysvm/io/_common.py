"""What the conversions share."""

from typing import Any

import numpy as np

from pysvm._base import BaseSVM
from pysvm._threads import thread_count
from pysvm._typing import Array, Floats, State


def fitted_model(estimator: Any) -> BaseSVM:
    """The estimator itself, or the best one of a search. Raises unless it is whole and fitted."""
    is_search = not isinstance(estimator, BaseSVM) and hasattr(estimator, "_best")
    model = estimator._best() if is_search else estimator
    if not isinstance(model, BaseSVM):
        raise TypeError(f"Expected one of pysvm's kernel SVMs; got {type(model)}.")
    state = model._fitted_state()
    # Packing checks that the attributes agree with each other.
    state["_packed"].get(state, thread_count(state["n_jobs"]))
    return model


def imported_result(
    support: Array, counts: Array, coefficients: Floats, intercepts: Floats
) -> State:
    """A foreign model in the core's terms. How well it converged is not known."""
    pairs = len(intercepts)
    return {
        "support": support,
        "counts": counts,
        "coefficients": coefficients,
        "intercepts": intercepts,
        "slopes": np.empty(0),
        "offsets": np.empty(0),
        "steps": np.zeros(pairs, dtype=int),
        "statuses": np.zeros(pairs, dtype=int),
        "gaps": np.full(pairs, np.nan),
        "objectives": np.full(pairs, np.nan),
    }
