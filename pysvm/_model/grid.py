"""A grid of fits by the core, which share their work."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from pysvm import _core
from pysvm._model.fitted import FittedModel
from pysvm._model.kernels import KernelSpec
from pysvm._model.problem import FitSpec, TrainingData
from pysvm._model.training import CoreMatrix, core_limits, model_from, overflow_error
from pysvm._typing import Array, Floats, OnProgress


class Fold(NamedTuple):
    """Weights for all rows, which are zero outside the training part, and the rows to predict."""

    weights: Floats
    sample_weights: Floats
    test: Array


class GridFits(NamedTuple):
    """The last three are of shape (kernels, settings, folds), and the models in that order."""

    models: Iterator[FittedModel]  #: Each copies its vectors only when its turn comes.
    predictions: Floats  #: Without models: (kernels, settings, all the folds' test rows).
    seconds: Floats
    statuses: Array
    gaps: Floats


def fit_grid(
    spec: FitSpec,
    data: TrainingData,
    matrix: CoreMatrix,
    kernels: Sequence[KernelSpec],
    settings: Sequence[tuple[float, float]],
    folds: Sequence[Fold],
    *,
    keep_models: bool,
    on_progress: OnProgress | None = None,
) -> GridFits:
    """Fit each kernel at each (C, epsilon) on each fold. The problems must be convex."""
    try:
        result = _core.search(
            matrix.view,
            getattr(_core.Formulation, spec.formulation),
            data.targets,
            data.class_count,
            folds,
            [_core.Kernel(*kernel) for kernel in kernels],
            [_core.Setting(C, spec.nu, epsilon) for C, epsilon in settings],
            core_limits(spec),
            keep_models,
            spec.seed,
            on_progress,
        )
    except OverflowError as error:
        raise overflow_error(error) from None
    shape = (len(kernels), len(settings), len(folds))
    models = (
        model_from(fitted, spec, data, matrix.values, kernels[kernel], settings[setting][0])
        for fitted, (kernel, setting, _) in zip(result["models"], np.ndindex(shape), strict=False)
    )
    tables = (result[name].reshape(shape) for name in ("seconds", "statuses", "gaps"))
    return GridFits(models, result["predictions"].reshape(*shape[:2], -1), *tables)
