"""Fitting, as all five estimators do it."""

import copy
import math
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from typing import Self

import numpy as np
import scipy.sparse as sp

from pysvm import _core
from pysvm._blocks import core_layout, take
from pysvm._drafts import drafted
from pysvm._model import SVMModel
from pysvm._packing import core_kernel
from pysvm._parameters import check_parameters, own_parameters, parameter_names
from pysvm._reporting import progress_bar, warn_if_unconverged
from pysvm._threads import thread_count
from pysvm._typing import FittedKernel, Floats, Input, Matrix, State
from pysvm._validation import (
    call_kernel,
    check_matrix,
    check_weights,
    count_rows,
    refuse_non_finite,
    shape_of,
)
from pysvm._warm_start import earlier_solution

NOT_FINITE = "The dual coefficients or intercepts are not finite"


@contextmanager
def explained_overflow() -> Iterator[None]:
    try:
        yield
    except OverflowError as error:
        raise ValueError(
            f"{NOT_FINITE}: {error}. The input data may contain large values and need to be "
            "preprocessed."
        ) from None


@dataclass
class TrainingData:
    """Checked input. With a callable kernel, `rows` is a copy of whatever the user gave."""

    rows: Matrix
    targets: Floats
    sample_weights: Floats
    weights: Floats  #: The sample weights times the class weights.


@dataclass
class CoreInput:
    """The training rows, or a callable kernel's values on them, and the core's view of those."""

    matrix: Matrix
    data: _core.Data


class BaseSVM(SVMModel):
    """Subclasses supply the formulation, and say how to read the targets."""

    degree: int
    gamma: float | str
    coef0: float
    tol: float
    shrinking: bool
    cache_size: float
    verbose: bool | int
    max_iter: int
    max_time: float | None
    n_jobs: int | None
    warm_start: bool

    def fit(self, X: Input, y: Input, sample_weight: Input = None) -> Self:
        """Fit the model. If that fails or is interrupted, the estimator stays as it was.

        Parameters
        ----------
        X : {array-like, sparse matrix} of shape (n_samples, n_features)
            Training rows. With ``kernel="precomputed"``, their (n_samples, n_samples) kernel
            matrix. With a callable kernel, anything that it accepts.
        y : array-like of shape (n_samples,)
            Class labels or regression targets.
        sample_weight : array-like of shape (n_samples,), default=None
            A weight of k acts as k copies of the row. Zero or less acts as its absence.

        Returns
        -------
        self : object
            The fitted estimator.
        """
        return self._pysvm_fit(X, y, sample_weight)

    def _pysvm_fit(self, X: Input, y: Input, sample_weight: Input) -> Self:
        started = time.monotonic()
        with drafted(self) as draft:
            training = draft._pysvm_read(X, y, sample_weight)
            draft._pysvm_train(training, self.__dict__, started)
        return self

    def _pysvm_read_targets(self, y: Input, rows: int) -> Floats:
        raise NotImplementedError

    def _pysvm_weigh(self, _targets: Floats, sample_weights: Floats) -> Floats:
        """The factors of the rows' bounds. Raises if they leave nothing to learn."""
        if not sample_weights.any():
            raise ValueError("Invalid input - all samples have zero or negative weights.")
        return sample_weights

    def _pysvm_calibration_seed(self) -> int | None:
        return None

    def _pysvm_read(self, X: Input, y: Input, sample_weight: Input) -> TrainingData:
        """Check the parameters and the input, and set the attributes that describe the input."""
        check_parameters(self, own_parameters(self))
        if self.kernel == "precomputed" and sp.issparse(X):
            raise TypeError("Sparse precomputed kernels are not supported.")
        if not callable(self.kernel):
            X = check_matrix(self, X, reset=True)
        rows = count_rows(X)
        self.shape_fit_ = shape_of(X)
        targets = self._pysvm_read_targets(y, rows)
        if self.kernel == "precomputed" and X.shape[1] != rows:
            raise ValueError(
                "Precomputed matrix must be a square matrix. "
                f"Input is a {rows}x{X.shape[1]} matrix."
            )
        sample_weights = check_weights(sample_weight, rows)
        weights = self._pysvm_weigh(targets, sample_weights)
        X = copy.deepcopy(X) if callable(self.kernel) else core_layout(X)
        return TrainingData(X, targets, sample_weights, weights)

    def _pysvm_core_input(self, rows: Matrix) -> CoreInput:
        """Calls a callable kernel, and keeps its rows for prediction."""
        if callable(self.kernel):
            self._pysvm_kernel_call = (self.kernel, rows)
            rows = call_kernel(self.kernel, rows, rows, (count_rows(rows),) * 2)
        data = _core.Data(core_layout(rows), thread_count(self.n_jobs))
        if not data.finite:
            raise refuse_non_finite(self, rows)
        return CoreInput(rows, data)

    def _pysvm_resolve_kernel(self, gamma: float | str, data: _core.Data) -> FittedKernel:
        """The kernel's name and parameters, with gamma as a number."""
        name = "precomputed" if callable(self.kernel) else self.kernel
        if name == "precomputed":
            gamma = 0.0
        elif gamma == "auto":
            gamma = 1 / self.shape_fit_[1]
        elif gamma == "scale":
            variance = data.variance()
            gamma = 1 / (self.shape_fit_[1] * variance) if variance != 0 else 1.0
        return name, float(gamma), float(self.coef0), int(self.degree)

    def _pysvm_limits(self, seconds: float = math.inf) -> _core.Limits:
        steps = min(int(self.max_iter), 2**62)  # the core counts in 64 bits
        return _core.Limits(self.tol, bool(self.shrinking), steps, seconds, self.cache_size)

    def _pysvm_class_count(self) -> int:
        return 1

    def _pysvm_train(self, training: TrainingData, earlier: State, started: float) -> None:
        """`earlier` is the state before this fit, which began at the monotonic time `started`."""
        given = self._pysvm_core_input(training.rows)
        # The linear kernel has no use for gamma, so it is spared the pass that "scale" takes.
        gamma = 0.0 if self.kernel == "linear" else self.gamma
        kernel = self._pysvm_resolve_kernel(gamma, given.data)
        seed = self._pysvm_calibration_seed()
        result = self._pysvm_solve(training, given, kernel, seed, earlier, started)
        warn_if_unconverged(self, result["statuses"], result["gaps"], "pairs of classes")

    def _pysvm_solve(
        self,
        training: TrainingData,
        given: CoreInput,
        kernel: FittedKernel,
        seed: int | None,
        earlier: State,
        started: float,
    ) -> State:
        """Become the fitted model, with no warning, and return the core's result."""
        names, classes = parameter_names(self), self._pysvm_class_count()
        C, nu, epsilon = [
            float(getattr(self, name)) if name in names else unused
            for name, unused in (("C", 1.0), ("nu", 0.0), ("epsilon", 0.0))
        ]
        start = None
        if self.warm_start:
            start = earlier_solution(self, earlier, given.matrix, classes, C)
        allowed = math.inf if self.max_time is None else float(self.max_time)
        bar = progress_bar(self, "pairs") if self.verbose else nullcontext(None)
        with bar as on_progress, explained_overflow():
            result = _core.train(
                given.data,
                self._pysvm_formulation,
                training.targets,
                classes,
                training.weights,
                core_kernel(*kernel),
                _core.Setting(C, nu, epsilon),
                self._pysvm_limits(allowed - (time.monotonic() - started)),
                None if seed is None else (seed, training.sample_weights),
                start,
                on_progress,
            )
            if on_progress:
                converged = result["statuses"] == _core.Status.converged.value
                on_progress(int(converged.sum()), len(converged), result["gaps"].max())
        self._pysvm_adopt(kernel, given.matrix, result)
        self._pysvm_fitted_C = C
        return result

    def _pysvm_adopt(self, kernel: FittedKernel, matrix: Matrix, result: State) -> None:
        """Become the model that the core has fitted on `matrix`."""
        is_given = kernel[0] == "precomputed"
        vectors = np.empty((0, 0)) if is_given else take(matrix, result["support"])
        self._pysvm_set_model(kernel, vectors, result)
