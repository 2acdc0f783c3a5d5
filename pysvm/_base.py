"""Fitting, as all five estimators do it."""

import copy
import math
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
import scipy.sparse as sp

from pysvm import _core
from pysvm._model import SVMModel, core_kernel, public_sign, signed_coefficients
from pysvm._parameters import check_parameters
from pysvm._reporting import progress_bar, warn_if_unconverged
from pysvm._threads import thread_count
from pysvm._typing import Floats, Input, Matrix, State
from pysvm._validation import (
    call_kernel,
    check_matrix,
    check_weights,
    count_rows,
    refuse_non_finite,
)

NOT_FINITE = "The dual coefficients or intercepts are not finite"
#: What one fit may set, and the next may not.
_OPTIONAL_STATE = (
    "n_features_in_",
    "feature_names_in_",
    "_kernel_call",
    "_libsvm_extras",
    "_precedence",
)

Self = TypeVar("Self", bound="BaseSVM")
Estimator = TypeVar("Estimator")


def store_parameters(arguments: State) -> None:
    """Given a constructor's ``locals()``, keep its arguments, untouched, under their own names."""
    for name, value in arguments.items():
        if name != "self":
            setattr(arguments["self"], name, value)


def unfitted_copy(estimator: Estimator) -> Estimator:
    """A shallow copy on which a fit can fail without a trace."""
    draft = object.__new__(type(estimator))
    draft.__dict__.update(estimator.__dict__)
    for name in _OPTIONAL_STATE:
        draft.__dict__.pop(name, None)
    return draft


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
    """Checked input. With a callable kernel, `matrix` holds its values."""

    matrix: Matrix
    targets: Floats
    sample_weights: Floats
    weights: Floats  #: The sample weights times the class weights.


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

    def fit(self: Self, X: Input, y: Input, sample_weight: Input = None) -> Self:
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
        return self._fit(X, y, sample_weight)

    def _fit(self: Self, X: Input, y: Input, sample_weight: Input) -> Self:
        draft = unfitted_copy(self)
        draft._train(draft._read(X, y, sample_weight), earlier=self.__dict__, stacklevel=5)
        self.__dict__ = draft.__dict__
        return self

    def _read_targets(self, y: Input, rows: int) -> Floats:
        raise NotImplementedError

    def _weigh(self, _targets: Floats, sample_weights: Floats) -> Floats:
        """The factors of the rows' bounds. Raises if they leave nothing to learn."""
        if not sample_weights.any():
            raise ValueError("Invalid input - all samples have zero or negative weights.")
        return sample_weights

    def _calibration_seed(self) -> int | None:
        return None

    def _read(self, X: Input, y: Input, sample_weight: Input) -> TrainingData:
        """Check the parameters and the input, and set the attributes that describe the input."""
        check_parameters(self, self.__dict__)
        if self.kernel == "precomputed" and sp.issparse(X):
            raise TypeError("Sparse precomputed kernels are not supported.")
        if not callable(self.kernel):
            X = check_matrix(self, X, reset=True)
        rows = count_rows(X)
        self.shape_fit_ = tuple(getattr(X, "shape", (rows,)))
        targets = self._read_targets(y, rows)
        if self.kernel == "precomputed" and X.shape[1] != rows:
            raise ValueError(
                "Precomputed matrix must be a square matrix. "
                f"Input is a {rows}x{X.shape[1]} matrix."
            )
        sample_weights = check_weights(sample_weight, rows)
        weights = self._weigh(targets, sample_weights)
        if callable(self.kernel):
            X = copy.deepcopy(X)
            self._kernel_call = (self.kernel, X)
            X = call_kernel(self.kernel, X, X, (rows, rows))
        return TrainingData(X, targets, sample_weights, weights)

    def _core_data(self, matrix: Matrix) -> _core.Data:
        data = _core.Data(matrix, thread_count(self.n_jobs))
        if not data.finite:
            raise refuse_non_finite(self, matrix)
        return data

    def _resolve_kernel(
        self, gamma: float | str, data: _core.Data
    ) -> tuple[str, float, float, int]:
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

    def _limits(self) -> _core.Limits:
        seconds = math.inf if self.max_time is None else self.max_time
        steps = min(self.max_iter, 2**62)  # the core counts in 64 bits
        return _core.Limits(self.tol, self.shrinking, steps, seconds, self.cache_size)

    def _class_count(self) -> int:
        return len(self.__dict__.get("classes_", [0]))

    def _train(self, training: TrainingData, earlier: State, stacklevel: int) -> None:
        data = self._core_data(training.matrix)
        # The linear kernel has no use for gamma, so it is spared the pass that "scale" takes.
        kernel = self._resolve_kernel(0.0 if self.kernel == "linear" else self.gamma, data)
        C = float(getattr(self, "C", 1.0))
        start = self._warm_start(earlier, training.matrix, C) if self.warm_start else None
        seed = self._calibration_seed()
        bar = progress_bar(self, "pairs") if self.verbose else nullcontext(None)
        with bar as on_progress, explained_overflow():
            result = _core.train(
                data,
                self._formulation,
                training.targets,
                self._class_count(),
                training.weights,
                core_kernel(*kernel),
                _core.Setting(C, getattr(self, "nu", 0.0), getattr(self, "epsilon", 0.0)),
                self._limits(),
                None if seed is None else (seed, training.sample_weights),
                start,
                on_progress,
            )
            if on_progress:
                converged = result["statuses"] == _core.Status.converged.value
                on_progress(int(converged.sum()), len(converged), result["gaps"].max())
        self._adopt(kernel, training.matrix, result)
        self._fitted_C = C
        warn_if_unconverged(
            self, result["statuses"], result["gaps"], "pairs of classes", stacklevel
        )

    def _adopt(self, kernel: tuple[str, float, float, int], matrix: Matrix, result: State) -> None:
        """Become the model that the core has fitted on `matrix`."""
        is_given = kernel[0] == "precomputed"
        self._set_model(kernel, np.empty((0, 0)) if is_given else matrix[result["support"]], result)

    def _warm_start(self, earlier: State, matrix: Matrix, C: float) -> tuple[Any, ...] | None:
        """The earlier solution, if its support vectors are still the same rows of the data.

        Any start leads to the right answer. These tests only avoid starts that would not help.
        """
        if "_packed" not in earlier:
            return None
        support, vectors = earlier["support_"], earlier["support_vectors_"]
        if (
            len(earlier["_n_support"]) != self._class_count()
            or support.max(initial=0) >= matrix.shape[0]
        ):
            return None
        if vectors.shape != (0, 0):
            rows = matrix[support]
            if rows.shape != vectors.shape or sp.issparse(rows) != sp.issparse(vectors):
                return None
            if (rows != vectors).sum():
                return None
        growth = C / earlier.get("_fitted_C", C)
        return support, earlier["_n_support"], signed_coefficients(earlier), public_sign(earlier) * earlier["intercept_"], growth
