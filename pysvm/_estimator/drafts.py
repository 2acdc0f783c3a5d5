"""A fit drafts its attributes aside, and the estimator gets them in one step or not at all."""

from collections.abc import Callable, Iterable
from typing import Any

from pysvm._typing import Estimator, State


def shallow_copy(estimator: Estimator, **changes: Any) -> Estimator:
    """Unlike `copy.copy`, it does not go through the saved state."""
    twin = object.__new__(type(estimator))
    twin.__dict__.update(estimator.__dict__, **changes)
    return twin


def refit(estimator: Estimator, draft: Callable[[], State], optional: Iterable[str]) -> None:
    """Give the estimator the attributes that `draft` returns, and drop other `optional` ones.

    A kernel or scorer that is a method of the estimator may write to it meanwhile. What it stores
    is part of the new model, so it is kept or undone along with that.
    """
    live = estimator.__dict__
    before = live.copy()
    try:
        attributes = draft()
    except BaseException:
        live.update(before)
        for name in live.keys() - before.keys():
            del live[name]
        raise
    state = live.copy()
    for name in optional:
        if name in before and state.get(name) is before[name]:
            state.pop(name, None)
    state.update(attributes)
    estimator.__dict__ = state
