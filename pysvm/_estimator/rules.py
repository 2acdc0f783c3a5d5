"""The values that each parameter may take."""

from collections.abc import Callable
from math import inf
from numbers import Integral, Real
from typing import Any

import numpy as np
from sklearn import get_config
from sklearn.utils._param_validation import InvalidParameterError

from pysvm._model.kernels import KERNEL_NAMES
from pysvm._typing import State


def _is_real(value: Any) -> bool:
    return isinstance(value, (float, int, Real))  # the concrete types are quicker to test


def _is_int(value: Any) -> bool:
    return isinstance(value, (int, Integral))


def _is_bool(value: Any) -> bool:
    return isinstance(value, (bool, np.bool_))


def _is_among(value: Any, *options: str) -> bool:
    return isinstance(value, str) and value in options


def _is_seed(value: Any) -> bool:
    return (_is_int(value) and 0 <= value < 2**32) or isinstance(value, np.random.RandomState)


def _is_quantile(value: Any) -> bool:
    values = np.array(value, dtype=object)
    return (
        values.ndim < 2 and values.size > 0 and all(_is_real(v) and 0 < v < 1 for v in values.flat)
    )


_BOOL = (_is_bool, "an instance of 'bool' or an instance of 'numpy.bool'")
_POSITIVE = (lambda v: _is_real(v) and 0 < v < inf, "a float in the range (0.0, inf)")

type Rules = dict[str, tuple[Callable[[Any], bool], str]]


def _choice(*options: str) -> tuple[Callable[[Any], bool], str]:
    return lambda v: _is_among(v, *options), f"a str among {{{repr(options)[1:-1]}}}"


RULES: Rules = {
    "C": (lambda v: _is_real(v) and v > 0, "a float in the range (0.0, inf]"),
    "break_ties": _BOOL,
    "cache_size": _POSITIVE,
    "class_weight": (
        lambda v: v is None or isinstance(v, dict) or _is_among(v, "balanced"),
        "a str among {'balanced'}, an instance of 'dict' or None",
    ),
    "coef0": (lambda v: _is_real(v) and -inf < v < inf, "a float in the range (-inf, inf)"),
    "decision_function_shape": _choice("ovr", "ovo"),
    "degree": (lambda v: _is_int(v) and 0 <= v < 2**31, "an int in the range [0, 2147483647]"),
    "epsilon": (lambda v: _is_real(v) and 0 <= v < inf, "a float in the range [0.0, inf)"),
    "gamma": (
        lambda v: _is_among(v, "scale", "auto") or (_is_real(v) and 0 <= v < inf),
        "a str among {'scale', 'auto'} or a float in the range [0.0, inf)",
    ),
    "kernel": (
        lambda v: _is_among(v, *KERNEL_NAMES) or callable(v),
        f"a str among {{{repr(KERNEL_NAMES)[1:-1]}}} or a callable",
    ),
    "max_iter": (lambda v: _is_int(v) and v >= -1, "an int in the range [-1, inf)"),
    "max_time": (
        lambda v: v is None or (_is_real(v) and v > 0),
        "a float in the range (0.0, inf] or None",
    ),
    "multi_class": _choice("ovo", "ovr"),
    "n_jobs": (
        lambda v: v is None or (_is_int(v) and 0 < abs(v) < 2**31),
        "a nonzero int or None",
    ),
    "nu": (lambda v: _is_real(v) and 0 < v <= 1, "a float in the range (0.0, 1.0]"),
    "probability": (lambda v: _is_bool(v) or _is_among(v, "deprecated"), _BOOL[1]),
    "quantile": (_is_quantile, "a float in the range (0.0, 1.0), or a non-empty list of such"),
    "random_state": (
        lambda v: v is None or _is_seed(v),
        "an int in the range [0, 4294967295], an instance of "
        "'numpy.random.mtrand.RandomState' or None",
    ),
    "refit": _BOOL,
    "shrinking": _BOOL,
    "tol": _POSITIVE,
    "verbose": (
        lambda v: _is_bool(v) or (_is_int(v) and v >= 0),
        "an int in the range [0, inf), an instance of 'bool' or an instance of 'numpy.bool'",
    ),
    "warm_start": _BOOL,
}
_LINEAR_RULES = RULES | {
    "C": _POSITIVE,
    "dual": (lambda v: _is_bool(v) or _is_among(v, "auto"), f"a str among {{'auto'}}, {_BOOL[1]}"),
    "fit_intercept": _BOOL,
    "intercept_scaling": _POSITIVE,
    "max_iter": (lambda v: _is_int(v) and v >= 0, "an int in the range [0, inf)"),
    "multi_class": _choice("ovr", "crammer_singer"),
    "penalty": _choice("l1", "l2"),
}
LINEAR_SVC_RULES = _LINEAR_RULES | {"loss": _choice("hinge", "squared_hinge")}
LINEAR_SVR_RULES = _LINEAR_RULES | {
    "loss": _choice("epsilon_insensitive", "squared_epsilon_insensitive")
}


def invalid_parameter(owner: object, name: str, allowed: str, value: Any) -> Exception:
    """scikit-learn's error, which is both a ValueError and a TypeError."""
    return InvalidParameterError(
        f"The {name!r} parameter of {type(owner).__name__} must be {allowed}. "
        f"Got {value!r} instead."
    )


def _is_excused(value: Any, rule: Callable[[Any], bool]) -> bool:
    """With scikit-learn's checks off, a whole number of another type can stand for a flag or int.

    The other checks stay, since the core relies on them.
    """
    is_whole = _is_real(value) and -inf < value < inf and value == int(value)
    if not (is_whole and get_config()["skip_parameter_validation"]):
        return False
    return rule(int(value)) or (value in (0, 1) and rule(bool(value)))


def check_parameters(owner: object, values: State, rules: Rules = RULES) -> None:
    """Raise for the first value that breaks the rule for its name."""
    for name in sorted(values.keys() & rules.keys()):
        is_valid, allowed = rules[name]
        if not (is_valid(values[name]) or _is_excused(values[name], is_valid)):
            raise invalid_parameter(owner, name, allowed, values[name])
