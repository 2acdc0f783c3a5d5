"""The points of a search: what the user listed, or a range that suits the data."""

from numbers import Integral
from typing import Any

import numpy as np

from pysvm._parameters import check_parameters, invalid_parameter
from pysvm._reporting import warn

#: For each parameter, the ends of its default range, as powers of two around its natural scale.
_EXPONENTS = {"C": (-3, 9), "gamma": (-6, 4), "epsilon": (-6, -2)}


def grid_values(search: Any, name: str, scale: float) -> list[Any]:
    """The values to try for `name`, from the parameter `name + "s"` of the search."""
    given = getattr(search, f"{name}s")
    if isinstance(given, Integral) and int(given) > 0:
        # A whole power of two reads well, and hardly depends on any one row.
        centre = np.round(np.log2(scale)) if 0 < scale < np.inf else 0.0
        ends = _EXPONENTS[name]
        exponents = np.linspace(*ends, int(given)) if int(given) > 1 else [np.mean(ends)]
        return [float(2 ** (centre + exponent)) for exponent in exponents]
    if np.ndim(given) != 1 or len(given) == 0:
        allowed = "a positive int or a non-empty list of values"
        raise invalid_parameter(search, f"{name}s", allowed, given)
    for value in given:
        check_parameters(search, {name: value})
    return list(given)


def check_unused_gammas(search: Any) -> None:
    """For a kernel that has no gamma. Whoever lists values believes that they are being tried."""
    if isinstance(search.gammas, Integral):
        return
    if search.kernel != "linear":
        raise ValueError(
            "gammas cannot be tuned with a precomputed or callable kernel, which pysvm cannot "
            "give a gamma to. Leave gammas out, and run one search for each kernel."
        )
    warn("The linear kernel has no gamma, so gammas is ignored.")
