"""One fit by the core."""

import math
import time
from typing import Any, NamedTuple

import numpy as np

from pysvm import _core
from pysvm._model.blocks import core_layout, take
from pysvm._model.fitted import FitReport, FittedModel
from pysvm._model.kernels import KERNELS_WITH_GAMMA, KernelSpec, call_kernel
from pysvm._model.problem import EMPTY, NOT_FINITE, FitSpec, TrainingData
from pysvm._model.threads import thread_count
from pysvm._model.warm_start import starting_point
from pysvm._typing import Matrix, OnProgress

MOST_STEPS = 2**62  # the core counts in 64 bits
#: Against the rest, the decision value of a class that has no weight.
_NEVER_HIGHEST = -1e30


class CoreMatrix(NamedTuple):
    """The training rows, or a callable kernel's values on them, and the core's view of those."""

    values: Matrix
    view: _core.Data

    def scale_gamma(self, kernel_name: str) -> float:
        spread = self.view.spread(_core.Kernel(*KernelSpec(kernel_name)))
        return 1 / (self.values.shape[1] * spread) if spread != 0 else 1.0


def core_matrix(spec: FitSpec, rows: Matrix) -> CoreMatrix:
    values = core_layout(call_kernel(spec.kernel, rows, rows) if callable(spec.kernel) else rows)
    return CoreMatrix(values, _core.Data(values, thread_count(spec.n_jobs)))


def resolve_kernel(spec: FitSpec, matrix: CoreMatrix) -> KernelSpec:
    """With gamma as a number. A kernel that has none is spared the pass that "scale" takes."""
    name, gamma = spec.kernel_name, spec.gamma
    if name not in KERNELS_WITH_GAMMA:
        gamma = 0.0
    elif gamma == "scale":
        gamma = matrix.scale_gamma(name)
    elif gamma == "auto":
        gamma = 1 / matrix.values.shape[1]
    return KernelSpec(name, float(gamma), spec.coef0, spec.degree)


def core_limits(spec: FitSpec, seconds: float = math.inf) -> _core.Limits:
    steps = min(spec.max_iter, MOST_STEPS)
    return _core.Limits(spec.tol, spec.shrinking, steps, seconds, spec.cache_size)


def overflow_error(error: OverflowError) -> ValueError:
    return ValueError(
        f"{NOT_FINITE}: {error}. The input data may contain large values and need to be "
        "preprocessed."
    )


def finish_progress(on_progress: OnProgress, report: FitReport) -> None:
    converged = report.statuses == _core.Status.converged.value
    on_progress(int(converged.sum()), len(converged), report.gaps.max())


def model_from(
    result: dict[str, Any],
    spec: FitSpec,
    data: TrainingData,
    values: Matrix,
    kernel: KernelSpec,
    C: float,
) -> FittedModel:
    support, has_sigmoids = result["support"], spec.seed is not None
    if data.outputs and spec.is_classifier and not data.label_format:
        result["intercepts"][data.outputs.targets @ data.weights == 0] = _NEVER_HIGHEST
    vectors = np.empty((0, 0)) if kernel.is_precomputed else take(values, support, dtype=np.float64)
    return FittedModel(
        formulation=spec.formulation,
        kernel=kernel,
        width=values.shape[1],
        support=support,
        vectors=vectors,
        counts=result["counts"],
        coefficients=result["coefficients"],
        intercepts=result["intercepts"],
        classes=data.classes,
        slopes=result["slopes"] if has_sigmoids else EMPTY,
        offsets=result["offsets"] if has_sigmoids else EMPTY,
        kernel_call=(spec.kernel, data.rows) if callable(spec.kernel) else None,
        label_format=data.label_format,
        quantiles=spec.quantiles,
        C=C,
        report=FitReport(result["steps"], result["statuses"], result["gaps"], result["objectives"]),
    )


def fit(
    spec: FitSpec,
    data: TrainingData,
    matrix: CoreMatrix | None = None,
    *,
    earlier: FittedModel | None = None,
    started: float | None = None,
    on_progress: OnProgress | None = None,
) -> FittedModel:
    """Fit a model. One that falls short of `tol` says so in its report.

    Fits of the same rows may share their `matrix`. An `earlier` model gives a warm start.
    `max_time` counts from the monotonic time `started`.
    """
    started = time.monotonic() if started is None else started
    matrix = matrix or core_matrix(spec, data.rows)
    kernel = resolve_kernel(spec, matrix)
    start = None if earlier is None else starting_point(earlier, matrix.values, data, spec.C)
    allowed = math.inf if spec.max_time is None else float(spec.max_time)
    try:
        result = _core.train(
            matrix.view,
            getattr(_core.Formulation, spec.formulation),
            data.targets,
            data.class_count,
            data.outputs,
            data.weights,
            _core.Kernel(*kernel),
            _core.Setting(spec.C, spec.nu, spec.epsilon),
            core_limits(spec, allowed - (time.monotonic() - started)),
            None if spec.seed is None else (spec.seed, data.sample_weights),
            start,
            on_progress,
        )
    except OverflowError as error:
        raise overflow_error(error) from None
    model = model_from(result, spec, data, matrix.values, kernel, spec.C)
    if on_progress:
        finish_progress(on_progress, model.report)
    return model
