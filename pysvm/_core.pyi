"""The compiled core. It is private: its arguments are positional, and may change."""

from collections.abc import Callable, Sequence
from enum import Enum
from typing import Any

from pysvm._typing import Array, Floats, Matrix

simd_target: str
dense_tile_size: int
simd_targets: list[str]
kernel_names: list[str]
path_names: list[str]
zero_sum_slack: float
least_pair_probability: float
coupling_tolerance: float
least_coupling_sweeps: int

class Formulation(Enum):
    c_svc = 0
    nu_svc = 1
    one_class = 2
    epsilon_svr = 3
    nu_svr = 4

class Status(Enum):
    converged = 0
    step_limit = 1
    time_limit = 2
    precision_limit = 3
    unbounded = 4
    no_margin = 5
    crawling = 6

class Output(Enum):
    pair_values = 0
    label = 1
    class_scores = 2
    probabilities = 3
    signs = 4

class Kernel:
    def __init__(self, name: str, gamma: float, coef0: float, degree: int, /) -> None: ...
    @property
    def has_gamma(self) -> bool: ...
    @property
    def allows_negatives(self) -> bool: ...
    @property
    def is_convex(self) -> bool: ...

class Trace:
    """What the core does during the calls that it records, on any of their threads."""

    def record[Result](self, call: Callable[[], Result], /) -> Result: ...
    @property
    def plan(self) -> dict[str, str]: ...
    @property
    def paths(self) -> dict[str, int]: ...
    @property
    def kernel_values(self) -> int: ...
    @property
    def steps(self) -> int: ...
    @property
    def peak_bytes(self) -> int: ...
    times_jobs: bool
    @property
    def shared_seconds(self) -> float: ...
    @property
    def spared_seconds(self) -> float: ...

class Setting:
    def __init__(self, C: float, nu: float, epsilon: float, /) -> None: ...

class Limits:
    def __init__(
        self, tol: float, shrinking: bool, max_iter: int, seconds: float, megabytes: float, /
    ) -> None: ...

class LinearSetting:
    def __init__(
        self, C: float, epsilon: float, constant: float, squared: bool, l1: bool, joint: bool, /
    ) -> None: ...

class Data:
    @property
    def finite(self) -> bool: ...
    def __init__(self, matrix: Matrix, threads: int, /) -> None: ...
    def spread(self, kernel: Kernel, /) -> float: ...

class Predictor:
    def __init__(
        self,
        kernel: Kernel,
        support_vectors: Matrix,
        support: Array,
        counts: Array,
        coefficients: Floats,
        precedence: Array,
        columns: int,
        threads: int,
        single_use: bool,
        /,
    ) -> None: ...
    def predict(
        self,
        rows: Matrix,
        output: Output,
        intercepts: Floats,
        sign: float,
        slopes: Floats,
        offsets: Floats,
        threads: int,
        /,
    ) -> Floats | None: ...
    def normals(self) -> tuple[Floats, Array, Array]: ...
    def dense_normals(self, threads: int, /) -> Floats: ...

def check_compressed(
    offsets: Array, indices: Array, stored: int, lines: int, length: int, /
) -> bool: ...
def largest_nu(first_total: float, second_total: float, /) -> float: ...
def pair_layout(classes: int, /) -> Array: ...
def stratified_folds(labels: Array, folds: int, seed: int, /) -> Array: ...
def vector_lines(coefficients: Floats, vectors: Matrix, /) -> str: ...
def train(
    data: Data,
    formulation: Formulation,
    targets: Floats,
    classes: int,
    outputs: tuple[Matrix, Floats] | None,
    weights: Floats,
    kernel: Kernel,
    setting: Setting,
    limits: Limits,
    calibration: tuple[int, Floats] | None,
    earlier: tuple[Array, Array, Floats, Floats, float] | None,
    on_progress: Callable[[int, int, float], None] | None,
    /,
) -> dict[str, Any]: ...
def train_linear(
    rows: Matrix,
    targets: Floats,
    weights: Floats,
    class_weights: Floats,
    outputs: tuple[Matrix, Floats] | None,
    setting: LinearSetting,
    limits: Limits,
    threads: int,
    calibration: tuple[int, Floats] | None,
    earlier: tuple[Floats, Floats] | None,
    on_progress: Callable[[int, int, float], None] | None,
    /,
) -> dict[str, Any]: ...
def linear_scores(
    rows: Matrix, transposed: bool, coefficients: Array, intercepts: object, threads: int, /
) -> Floats | None: ...
def search(
    data: Data,
    formulation: Formulation,
    targets: Floats,
    classes: int,
    folds: Sequence[tuple[Floats, Floats, Array]],
    kernels: Sequence[Kernel],
    settings: Sequence[Setting],
    limits: Limits,
    keep_models: bool,
    calibration_seed: int | None,
    on_progress: Callable[[int, int, float], None] | None,
    /,
) -> dict[str, Any]: ...
