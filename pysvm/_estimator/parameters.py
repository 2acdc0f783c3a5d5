"""Stores and reads the parameters of an estimator."""

import functools
import inspect
from typing import Any

from pysvm._estimator.rules import RULES, Rules, check_parameters
from pysvm._typing import Estimator, State


def store_parameters(arguments: State) -> None:
    """Given a constructor's ``locals()``, keep its arguments, untouched, under their own names."""
    for name, value in arguments.items():
        if name != "self":
            setattr(arguments["self"], name, value)


def own_class(cls: type) -> Any:
    """The class of pysvm that a user's class derives from."""
    return next(base for base in cls.__mro__ if base.__module__.startswith("pysvm."))


@functools.lru_cache
def defaults_of(cls: type) -> State:
    """Those of pysvm's own class. A subclass may use other classes' names as it likes."""
    parameters = inspect.signature(own_class(cls).__dict__["__init__"]).parameters
    return {name: parameter.default for name, parameter in parameters.items() if name != "self"}


def checked_parameters(estimator: Estimator, rules: Rules = RULES) -> State:
    """The values of all the parameters. Only those that differ from the defaults need a check."""
    defaults = defaults_of(estimator.__class__)
    changed = {
        name: value
        for name, default in defaults.items()
        if (value := getattr(estimator, name)) is not default
    }
    if changed:
        check_parameters(estimator, changed, rules)
    return defaults | changed


def wants_probabilities(estimator: Estimator) -> bool:
    """scikit-learn's default for the parameter, the string "deprecated", means False."""
    return not isinstance(estimator.probability, str) and bool(estimator.probability)


def check_probability_flag(estimator: Estimator) -> bool:
    if not wants_probabilities(estimator):
        raise AttributeError("predict_proba is not available when probability=False")
    return True


def breaks_ties(estimator: Estimator) -> bool:
    if estimator.break_ties and estimator.decision_function_shape == "ovo":
        raise ValueError("break_ties must be False when decision_function_shape is 'ovo'")
    return bool(estimator.break_ties)
