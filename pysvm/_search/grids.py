"""The points of a search: what the user listed, or a range that suits the data."""

from numbers import Integral
from typing import Any

import numpy as np

from pysvm._estimator.reading import finite_matrix
from pysvm._estimator.rules import check_parameters, invalid_parameter
from pysvm._model.kernels import KERNELS_WITH_GAMMA
from pysvm._model.problem import FitSpec, TrainingData
from pysvm._typing import Estimator
from pysvm._warnings import warn

#: The values of each parameter, with the names in GridSearchCV's (alphabetical) order.
type Grid = dict[str, list[Any]]

#: For each parameter, the ends of its default range, as powers of two around its natural scale.
_EXPONENTS = {"C": (-3, 9), "gamma": (-6, 4), "epsilon": (-6, -2)}


def _values(search: Estimator, name: str, scale: float) -> list[Any]:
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


def grid_of(search: Estimator, prototype: Estimator, spec: FitSpec, data: TrainingData) -> Grid:
    kernel, gamma, spread = spec.kernel_name, 1.0, 1.0
    if kernel != "precomputed":
        gamma = finite_matrix(prototype, spec, data.rows).scale_gamma(kernel)
    if not spec.is_classifier:
        spread = float(np.sqrt(np.cov(data.targets, aweights=data.sample_weights, ddof=0)))
    # These kernels' values are about 1 / gamma, and C acts on their product with it.
    is_unbounded = kernel in ("linear", "intersection")
    grid = {"C": _values(search, "C", spread * (gamma if is_unbounded else 1))}
    if not spec.is_classifier:
        grid["epsilon"] = _values(search, "epsilon", spread)
    if kernel in KERNELS_WITH_GAMMA:
        # A polynomial raises gamma to its degree, so larger values only repeat larger C.
        grid["gamma"] = _values(
            search, "gamma", gamma / (4 if kernel in ("poly", "sigmoid") else 1)
        )
    elif not isinstance(search.gammas, Integral):  # whoever lists values believes them tried
        if kernel == "precomputed":
            raise ValueError(
                "gammas cannot be tuned with a precomputed or callable kernel, which pysvm cannot "
                "give a gamma to. Leave gammas out, and run one search for each kernel."
            )
        warn(f"The {kernel} kernel has no gamma, so gammas is ignored.")
    return grid
