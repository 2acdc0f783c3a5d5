"""Type aliases."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Floats: TypeAlias = NDArray[np.float64]
#: Anything that scikit-learn takes as X or y. With a callable kernel, X can be any sequence.
Input: TypeAlias = Any
#: A checked 2-D array or canonical CSR matrix.
Matrix: TypeAlias = Any
KernelArgument: TypeAlias = str | Callable[[Any, Any], Any]
#: An estimator's ``__dict__``.
State: TypeAlias = dict[str, Any]
