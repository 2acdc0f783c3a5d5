"""A fit works on a copy of its estimator, which replaces the original in one step or not at all."""

from collections.abc import Iterator
from contextlib import contextmanager

#: What one fit may set, and the next may not.
_OPTIONAL_STATE = (
    "n_features_in_",
    "feature_names_in_",
    "_libsvm_extras",
    "_pysvm_kernel_call",
    "_pysvm_precedence",
)


def shallow_copy[Estimator](estimator: Estimator) -> Estimator:
    """Unlike `copy.copy`, it does not go through the saved state."""
    twin = object.__new__(type(estimator))
    twin.__dict__.update(estimator.__dict__)
    return twin


@contextmanager
def drafted[Estimator](estimator: Estimator) -> Iterator[Estimator]:
    """A copy to fit, which takes the estimator's place if the block succeeds.

    A kernel or scorer that is a method of the estimator writes to the original. What it stores
    there is part of the new model, so it is kept or undone along with that.
    """
    live, draft = estimator.__dict__, shallow_copy(estimator)
    before, state = live.copy(), draft.__dict__
    for name in _OPTIONAL_STATE:
        state.pop(name, None)
    try:
        yield draft
    except BaseException:
        live.update(before)
        for name in live.keys() - before.keys():
            del live[name]
        raise
    for name, value in live.copy().items():
        if name not in before or value is not before[name]:
            state[name] = value
    for name in before.keys() - live.keys():
        state.pop(name, None)
    estimator.__dict__ = state
