"""The state of an estimator as it is saved, and how to get back from it."""

import copy

from pysvm._packing import PACKED_ARRAYS, PackedModel
from pysvm._sealing import is_sealed, parts, seal
from pysvm._typing import State

#: Raised whenever the saved state changes meaning. `restored_model` must then migrate older ones.
FORMAT_VERSION = 1
_VERSION_KEY = "_pysvm_format"
#: The format leaves the prefix off these attributes.
_SAVED_NAMES = {
    f"_pysvm_{name}": f"_{name}"
    for name in ("kernel", "kernel_call", "kernel_values", "fitted_C", "precedence")
}
#: So a subclass's attributes of the same names are saved under this key.
_DISPLACED_KEY = "_pysvm_displaced"


def with_version(state: State) -> State:
    return {**state, _VERSION_KEY: FORMAT_VERSION}


def without_version(estimator: object, state: State) -> State:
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
    if state.pop("_pysvm_packed", None) is None:
        return state
    if displaced := {name: state.pop(name) for name in _SAVED_NAMES.values() if name in state}:
        state[_DISPLACED_KEY] = displaced
    for name in PACKED_ARRAYS:
        # Loading seals it, which after `copy.copy` must not reach the user's own array.
        if name in state and not all(map(is_sealed, parts(state[name]))):
            state[name] = copy.deepcopy(state[name])
    return {_SAVED_NAMES.get(name, name): value for name, value in state.items()}


def restored_model(estimator: object, state: State) -> State:
    state = without_version(estimator, state)
    if "_n_support" not in state:
        return state
    state |= {name: state.pop(saved) for name, saved in _SAVED_NAMES.items() if saved in state}
    state |= state.pop(_DISPLACED_KEY, {})
    state |= {name: seal(state[name]) for name in PACKED_ARRAYS if name in state}
    return state | {"_pysvm_packed": PackedModel()}
