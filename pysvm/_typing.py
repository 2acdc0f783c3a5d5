"""Type aliases."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

type Array = NDArray[Any]
type Floats = NDArray[np.float64]
#: Anything that scikit-learn takes as X or y. With a callable kernel, X can be any sequence.
type Input = Any
#: A checked 2-D array or canonical CSR matrix.
type Matrix = Any
type KernelArgument = str | Callable[[Any, Any], Any]
#: Takes the problems done, their total, and the current KKT gap.
type OnProgress = Callable[[int, int, float], None]
#: An instance of scikit-learn's ``BaseEstimator``, which has no types.
type Estimator = Any
#: An estimator's ``__dict__``.
type State = dict[str, Any]
