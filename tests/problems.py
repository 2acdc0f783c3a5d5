"""Seeded test problems, from tame to hostile."""

import warnings
from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp
from sklearn.exceptions import ConvergenceWarning

import pysvm

NAMES = ["SVC", "NuSVC", "SVR", "NuSVR", "OneClassSVM"]
KERNELS = ["linear", "poly", "rbf", "sigmoid"]
#: For each column, the chance that a row has it: as with words, a few are very common.
WORDS = 4 / np.arange(1, 3001)
FLAWS = ["none", "unscaled", "offset", "outliers", "duplicates", "zeros", "integers", "small"]


def make(name, **parameters):
    return getattr(pysvm, name)(**parameters)


def sample(name, rows=80, features=5, classes=2, seed=0, density=1.0):
    """Overlapping classes, or a noisy curve."""
    rng = np.random.RandomState(seed)
    y = np.arange(rows) % classes
    X = rng.randn(rows, features) + rng.randn(classes, features)[y] * 2 / np.sqrt(features)
    X *= rng.rand(rows, features) < density
    if name.endswith("SVR"):
        return X, np.sin(X[:, 0]) + X.sum(axis=1) / np.sqrt(features) + 0.2 * rng.randn(rows)
    return X, y


def outputs(model, X):
    """Decision values, pair by pair where there are classes; or else predictions."""
    if hasattr(model, "decision_function_shape"):
        model.decision_function_shape = "ovo"
    return getattr(model, "decision_function", model.predict)(X)


def fit_noting_warning(model, X, y, sample_weight=None):
    """Fit, and return the text of any ConvergenceWarning."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        model.fit(X, y, sample_weight=sample_weight)
    return " ".join(str(w.message) for w in caught if w.category is ConvergenceWarning)


def traced(call, *arguments):
    """The call's result, and the trace of what the core did for it."""
    trace = pysvm._core.Trace()
    return trace.record(lambda: call(*arguments)), trace


def spoil(X, flaw, rng):
    X = X.copy()
    if flaw == "unscaled":
        X *= np.logspace(0, rng.choice([2, 5]), X.shape[1])
    elif flaw == "offset":
        X[:, 0] += rng.choice([1e3, 1e9])
    elif flaw == "outliers":
        X[rng.randint(len(X), size=3)] *= rng.choice([1e2, 1e6])
    elif flaw == "duplicates":
        X = X[rng.randint(1 + len(X) // 3, size=len(X))]
    elif flaw == "zeros":
        X *= rng.rand(*X.shape) < 0.08
    elif flaw == "integers":
        X = X.round()
    elif flaw == "small":
        X *= 1e-6
    return X


@dataclass
class Problem:
    name: str
    parameters: dict
    X: object
    y: np.ndarray
    weights: np.ndarray | None
    flaw: str


def random_problem(seed, name=None, kernel=None, flaw=None, sizes=(12, 40, 150, 400)):
    rng = np.random.RandomState(seed)
    name, kernel = name or str(rng.choice(NAMES)), kernel or str(rng.choice(KERNELS))
    flaw = flaw or str(rng.choice(FLAWS))
    rows, features = rng.choice(sizes), rng.choice([1, 2, 5, 20, 120])
    X, y = sample(name, rows, features, rng.choice([2, 2, 3]), seed)
    X = spoil(X, flaw, rng)
    parameters = {"kernel": kernel, "tol": rng.choice([1e-3, 1e-3, 1e-6])}
    if rng.rand() < 0.5:
        parameters["gamma"] = 10 ** rng.uniform(-2, 1) / features
    if kernel in ("poly", "sigmoid"):
        parameters.update(degree=rng.randint(1, 6), coef0=rng.choice([0.0, 1.0]))
    if name in ("SVC", "SVR", "NuSVR"):
        parameters["C"] = 10 ** (rng.uniform(-10, 10) if rng.rand() < 0.2 else rng.uniform(-2, 3))
    if name in ("NuSVC", "NuSVR", "OneClassSVM"):
        parameters["nu"] = rng.uniform(0.01, 0.6 if name == "NuSVC" else 1)
    if name == "SVR":
        parameters["epsilon"] = rng.choice([0, 0.01, 0.1, 1])
    if name.endswith("SVR") and rng.rand() < 0.2:
        y = [y + 1e9, y * 1e-9, y * 1e4][rng.randint(3)]
    parameters["shrinking"] = bool(rng.rand() < 0.8)
    weights = rng.uniform(0.6, 1.4, rows) if rng.rand() < 0.4 else None
    return Problem(name, parameters, sp.csr_matrix(X) if rng.rand() < 0.25 else X, y, weights, flaw)
