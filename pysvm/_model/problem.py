"""What a fit is given: how to fit, and the data."""

from typing import NamedTuple

import numpy as np

from pysvm import _core
from pysvm._typing import Array, Floats, KernelArgument, Matrix

#: Formulations go by LIBSVM's names. The fifth is "one_class".
CLASSIFIERS, REGRESSORS = ("c_svc", "nu_svc"), ("epsilon_svr", "nu_svr")
NOT_FINITE = "The dual coefficients or intercepts are not finite"
NO_WEIGHT = "Invalid input - all samples have zero or negative weights."
#: Stands for an array that a problem or a model does not have.
EMPTY: Array = np.empty(0)


class FitSpec(NamedTuple):
    """Checked parameters, under the estimators' names. A formulation ignores those of others."""

    formulation: str
    kernel: KernelArgument
    gamma: float | str
    coef0: float
    degree: int
    C: float
    nu: float
    epsilon: float
    tol: float
    shrinking: bool
    max_iter: int
    max_time: float | None
    cache_size: float
    n_jobs: int | None
    seed: int | None = None  #: Shuffles the folds of the sigmoids. None means no probabilities.
    is_one_against_rest: bool = False
    quantiles: Floats | None = None  #: It has no dimensions if one was given as a number.

    @property
    def is_classifier(self) -> bool:
        return self.formulation in CLASSIFIERS

    @property
    def kernel_name(self) -> str:
        return self.kernel if isinstance(self.kernel, str) else "precomputed"

    @property
    def is_convex(self) -> bool:
        """Whether the kernel is sure to be positive semi-definite, whatever gamma is."""
        return _core.Kernel(self.kernel_name, 1.0, self.coef0, self.degree).is_convex


class Outputs(NamedTuple):
    """Several functions that are fitted to the same rows: targets, labels or quantiles."""

    targets: Matrix  #: (outputs, rows). A label is 1 where it is present, and 0 elsewhere.
    #: (outputs, 2). The cost of the rows without and with the label, or below and above the fit.
    side_weights: Floats


class TrainingData(NamedTuple):
    """Checked input. It may share arrays with the caller, so nothing writes to them."""

    rows: Matrix  #: With a callable kernel, whatever that takes.
    targets: Floats  #: For a classifier, places in `classes`.
    sample_weights: Floats
    weights: Floats  #: The sample weights times the class weights.
    classes: Array
    class_weights: Floats
    feature_names: Array | None = None
    outputs: Outputs | None = None  #: They stand for the targets, which are then empty.
    label_format: str | None = None  #: "dense" or "sparse", if y was a matrix of labels.

    @property
    def class_count(self) -> int:
        """As the core counts: a problem without pairs of classes has one."""
        return 1 if self.outputs else len(self.classes) or 1

    @property
    def output_count(self) -> int:
        return len(self.outputs.side_weights) if self.outputs else 1

    def class_totals(self) -> Array:
        return np.bincount(self.targets.astype(np.intp), self.weights, len(self.classes))


def check_learnable(spec: FitSpec, data: TrainingData) -> None:
    """Raise if the weights leave nothing to learn, or no room for nu."""
    if not np.count_nonzero(data.sample_weights):
        raise ValueError(NO_WEIGHT)
    if not spec.is_classifier:
        return
    totals = [total for total in data.class_totals().tolist() if total > 0]
    if spec.formulation == "nu_svc":  # the worst pair is the lightest class with the heaviest
        largest = _core.largest_nu(min(totals), max(totals)) if len(totals) > 1 else 0.0
        if spec.nu > largest * (1 + 1e-12):  # allows for rounding in the totals
            raise ValueError(
                f"specified nu is infeasible: the class sizes allow nu up to {largest:.6g}."
            )
    elif len(totals) < 2:
        if data.class_weights.min() <= 0:
            raise ValueError(f"{NOT_FINITE}: class_weight leaves fewer than two classes.")
        raise ValueError(
            "Invalid input - all samples with positive weights belong to the same class."
        )
