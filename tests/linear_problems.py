"""Seeded linear problems over all the objectives, and those objectives by their definitions."""

import warnings

import numpy as np
import scipy.sparse as sp
import sklearn.svm
from problems import FLAWS, Problem, sample, spoil

KINDS = {
    "squared_hinge": ("LinearSVC", {}),
    "hinge": ("LinearSVC", {"loss": "hinge"}),
    "l1": ("LinearSVC", {"penalty": "l1"}),
    "joint": ("LinearSVC", {"multi_class": "crammer_singer"}),
    "epsilon": ("LinearSVR", {}),
    "squared_epsilon": ("LinearSVR", {"loss": "squared_epsilon_insensitive"}),
}


def random_linear_problem(seed, kind, flaw=None, sizes=(12, 40, 150), log_C=(-2, 1)):
    rng = np.random.RandomState(seed)
    name, parameters = KINDS[kind]
    flaw = flaw or str(rng.choice(FLAWS))
    rows, classes = rng.choice(sizes), rng.choice([2, 3, 5])
    X, y = sample(name, rows, rng.choice([1, 3, 10, 60]), classes, seed, rng.choice([1, 0.4]))
    X = spoil(X, flaw, rng).astype(rng.choice(["f8", "f4"]))
    parameters = parameters | {
        "C": 10 ** rng.uniform(*log_C),
        "fit_intercept": bool(rng.rand() < 0.8),
        "intercept_scaling": rng.choice([1, 1, 0.3, 4]),
    }
    if name == "LinearSVR":
        parameters["epsilon"] = rng.choice([0, 0.1, 1])
    elif rng.rand() < 0.4:
        parameters["class_weight"] = dict(enumerate(rng.uniform(0.3, 3, classes)))
    weights = None
    if rng.rand() < 0.4:
        weights = rng.randint(4, size=rows)
        weights[:classes] = 1
    return Problem(name, parameters, sp.csr_array(X) if rng.rand() < 0.3 else X, y, weights, flaw)


def objectives(model, X, y, weights=None):
    """One for each problem, in extended precision where the platform has it."""
    X = (X if sp.issparse(X) else np.asarray(X)).astype(np.longdouble)
    coefficients = np.atleast_2d(model.coef_).astype(np.longdouble)
    intercepts = np.resize(model.intercept_, len(coefficients))
    v, scores = np.c_[coefficients, intercepts / model.intercept_scaling], X @ coefficients.T
    scores += intercepts
    costs = model.C * (np.ones(len(y)) if weights is None else weights)[:, None]
    power = 2 if model.loss.startswith("squared") else 1
    penalties = (v**2).sum(axis=1) / 2
    if not hasattr(model, "classes_"):
        distances = abs(np.asarray(y)[:, None] - scores) - model.epsilon
        return (penalties + (costs * np.maximum(0, distances) ** power).sum(axis=0)).astype(float)
    own = np.asarray(y)[:, None] == model.classes_
    by_class = np.array([(model.class_weight or {}).get(label, 1) for label in model.classes_])
    if model.multi_class == "crammer_singer":
        if len(v) == 1:  # the two classes have opposite halves of it
            scores, penalties = np.c_[-scores, scores] / 2, penalties / 2
        losses = (scores + ~own).max(axis=1) - scores[own]
        return np.array([penalties.sum() + (costs[:, 0] * (own @ by_class)) @ losses], float)
    if len(v) == 1:
        costs, own = costs * (own @ by_class)[:, None], own[:, 1:]
    else:
        costs = costs * np.where(own, by_class, 1)
    losses = np.maximum(0, 1 - np.where(own, scores, -scores)) ** power
    penalties = abs(v).sum(axis=1) if model.penalty == "l1" else penalties
    return (penalties + (costs * losses).sum(axis=0)).astype(float)


def liblinear_objectives(problem, max_iter=100_000):
    """What LIBLINEAR reaches when it tries hard. It gets the weights as repeated rows."""
    X, y = problem.X, problem.y
    if problem.weights is not None:
        rows = np.arange(len(y)).repeat(problem.weights)
        X, y = X[rows], y[rows]
    cls = getattr(sklearn.svm, problem.name)
    model = cls(**problem.parameters, tol=1e-8, max_iter=max_iter, random_state=0)
    with warnings.catch_warnings(action="ignore"):
        return objectives(model.fit(X, y), X, y)


def assert_certified(model, X, y, weights=None):
    """The reported objective is the model's, and the reported gap is within tol."""
    np.testing.assert_allclose(
        model.objective_, objectives(model, X, y, weights), rtol=model.tol / 10, atol=1e-300
    )
    assert (model.duality_gap_ >= 0).all()
    assert (model.duality_gap_ <= model.tol).all()
