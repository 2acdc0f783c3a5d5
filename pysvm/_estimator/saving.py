"""The state of an estimator as it is saved, and how to get back from it."""

import copy

from pysvm._estimator.packing import PACKED_ARRAYS, PackedModel
from pysvm._estimator.sealing import is_sealed, seal
from pysvm._typing import Estimator, State

#: Raised whenever the saved state changes meaning. `restored_model` must then migrate older ones.
FORMAT_VERSION = 2
_VERSION_KEY = "_pysvm_format"
#: Version 1 had names that a subclass might want for itself.
_RENAMED_IN_2 = {
    "_kernel": "_pysvm_kernel",
    "_kernel_call": "_pysvm_kernel_call",
    "_fitted_C": "_pysvm_fitted_C",
    "_libsvm_extras": "_pysvm_file_notes",
}


def with_version(state: State) -> State:
    return {**state, _VERSION_KEY: FORMAT_VERSION}


def without_version(estimator: Estimator, state: State) -> State:
    """A saved state less its format version, which must be one that this release knows."""
    state = dict(state)
    version = state.pop(_VERSION_KEY, FORMAT_VERSION)
    if version > FORMAT_VERSION:
        raise ValueError(
            f"This {type(estimator).__name__} was saved in pysvm's format version {version}, but "
            f"this release reads only up to version {FORMAT_VERSION}. Upgrade pysvm-smo."
        )
    return state


def saved_model(state: State) -> State:
    state = with_version(state)
    if state.pop("_pysvm_packed", None):
        for name in PACKED_ARRAYS:
            # Loading seals it, which after `copy.copy` must not reach the user's own array.
            if name in state and not is_sealed(state[name]):
                state[name] = copy.deepcopy(state[name])
    return state


def restored_model(estimator: Estimator, saved: State) -> State:
    state = without_version(estimator, saved)
    if "_n_support" not in state:
        return state
    if saved.get(_VERSION_KEY) == 1:
        state.pop("_kernel_values", None)
        state = {_RENAMED_IN_2.get(name, name): value for name, value in state.items()}
    for name in PACKED_ARRAYS:
        if name in state:
            state[name] = seal(state[name])
    state["_pysvm_packed"] = PackedModel(estimator._pysvm_formulation)
    return state
