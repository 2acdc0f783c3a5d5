"""Linear models with a penalised intercept: their fit by the core, and their outputs."""

import math
import time
from typing import NamedTuple

import numpy as np

from pysvm import _core
from pysvm._model.fitted import FitReport
from pysvm._model.problem import Outputs
from pysvm._model.threads import thread_count
from pysvm._model.training import MOST_STEPS, finish_progress
from pysvm._typing import Floats, Matrix, OnProgress


class LinearSpec(NamedTuple):
    """Checked parameters."""

    C: float
    epsilon: float
    constant: float  #: The value of the intercept's column, or zero for none.
    is_squared: bool
    is_l1: bool
    is_joint: bool  #: Crammer and Singer's objective, which ignores the two before.
    tol: float
    max_iter: int
    max_time: float | None
    n_jobs: int | None
    seed: int | None  #: Shuffles the folds of the sigmoids. None means no probabilities.


class LinearData(NamedTuple):
    """Checked input. It may share arrays with the caller, so nothing writes to them."""

    rows: Matrix
    targets: Floats  #: For a classifier, the numbers of the classes.
    sample_weights: Floats  #: Empty if all are 1.
    class_weights: Floats  #: Empty for regression.
    outputs: Outputs | None = None  #: They stand for the targets. Labels count as two classes.

    @property
    def output_count(self) -> int:
        if self.outputs:
            return len(self.outputs.side_weights)
        return len(self.class_weights) if len(self.class_weights) > 2 else 1


class LinearModel(NamedTuple):
    """Each class has an output. Two classes share one, which is positive for the second."""

    coefficients: Floats  #: (outputs, features)
    intercepts: Floats
    slopes: Floats
    offsets: Floats
    report: FitReport


def fit_linear(
    spec: LinearSpec,
    data: LinearData,
    earlier: LinearModel | None,
    started: float,
    on_progress: OnProgress | None,
) -> LinearModel:
    """Raises OverflowError if the rows are not finite, or the objective is not.

    An `earlier` model gives a warm start. `max_time` counts from the monotonic
    time `started`.
    """
    seconds = math.inf if spec.max_time is None else spec.max_time - (time.monotonic() - started)
    calibration = None
    if spec.seed is not None:
        counts = data.sample_weights if len(data.sample_weights) else np.ones(data.rows.shape[0])
        calibration = spec.seed, counts
    result = _core.train_linear(
        *data,
        _core.LinearSetting(*spec[:6]),
        _core.Limits(spec.tol, True, min(spec.max_iter, MOST_STEPS), seconds, 0.0),
        thread_count(spec.n_jobs),
        calibration,
        None if earlier is None else (earlier.coefficients, earlier.intercepts),
        on_progress,
    )
    report = FitReport(result["steps"], result["statuses"], result["gaps"], result["objectives"])
    if on_progress:
        finish_progress(on_progress, report)
    arrays = result["coefficients"], result["intercepts"], result["slopes"], result["offsets"]
    return LinearModel(*arrays, report)
