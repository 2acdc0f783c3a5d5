"""The KKT conditions in plain NumPy, from the public attributes of any library's fitted model."""

import itertools
import math
from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp
from scipy.spatial.distance import cdist


def dense(X):
    return X.toarray() if sp.issparse(X) else np.asarray(X)


def numeric_gamma(model, X):
    if model.gamma == "auto":
        return 1 / X.shape[1]
    if model.gamma != "scale":
        return model.gamma
    if model.kernel in ("laplacian", "chi2"):
        values = dense(X)
        spread = abs(values - (values.mean() if model.kernel == "laplacian" else 0)).mean()
        return 1 / (X.shape[1] * spread) if spread > 0 else 1.0
    variance = X.multiply(X).mean() - X.mean() ** 2 if sp.issparse(X) else X.var()
    return 1 / (X.shape[1] * variance) if variance > 0 else 1.0


def squared_norms(A):
    return np.asarray((A.multiply(A) if sp.issparse(A) else A * A).sum(axis=1)).ravel()


def ratio(top, bottom):
    return top / np.where(bottom == 0, 1, bottom)


#: Each takes gamma, one dense row and a matrix of them.
BY_DEFINITION = {
    "laplacian": lambda gamma, u, V: np.exp(-gamma * abs(u - V).sum(axis=1)),
    "chi2": lambda gamma, u, V: np.exp(-gamma * ratio((u - V) ** 2, u + V).sum(axis=1)),
    "intersection": lambda _, u, V: np.minimum(u, V).sum(axis=1),
    "cosine": lambda _, u, V: ratio(V @ u, np.sqrt(u @ u) * np.sqrt(squared_norms(V))),
    "tanimoto": lambda _, u, V: ratio(V @ u, u @ u + squared_norms(V) - V @ u),
}


def kernel_values(model, gamma, A, B):
    if model.kernel in BY_DEFINITION:
        A, B = dense(A).astype(float), dense(B).astype(float)
        return np.array([BY_DEFINITION[model.kernel](gamma, u, B) for u in A])
    if model.kernel == "rbf" and not sp.issparse(A) and A.size * len(B) < 2e7:
        return np.exp(-gamma * cdist(A, B, "sqeuclidean"))
    dots = dense(A @ B.T)
    if model.kernel == "rbf":
        return np.exp(-gamma * (squared_norms(A)[:, None] + squared_norms(B) - 2 * dots))
    if model.kernel == "poly":
        return (gamma * dots + model.coef0) ** model.degree
    return np.tanh(gamma * dots + model.coef0)


def normal(X, beta):
    """X' beta. Its terms can be huge and cancel, so dense ones are added without rounding."""
    if sp.issparse(X):
        return X.T @ beta
    return np.array([math.fsum(terms.tolist()) for terms in X.T * beta])


def kernel_product(model, gamma, X, rows, beta, most_rows=None):
    """K[rows, rows] @ beta, a block at a time. With `most_rows`, all but a sample is masked."""
    used, weights = rows[beta != 0], beta[beta != 0]
    if most_rows is None:
        return _product(model, gamma, X, rows, used, weights)
    product = np.ma.masked_all(len(rows))
    sample = np.random.default_rng(0).permutation(len(rows))[:most_rows]
    product[sample] = _product(model, gamma, X, rows[sample], used, weights)
    return product


def _product(model, gamma, X, rows, used, weights):
    if model.kernel == "precomputed":
        return X[np.ix_(rows, used)] @ weights
    if model.kernel == "linear":
        return X[rows] @ normal(X[used], weights)
    vectors = X[used]
    blocks = np.array_split(rows, 1 + len(rows) * len(used) // 4_000_000)
    return np.concatenate([kernel_values(model, gamma, X[b], vectors) @ weights for b in blocks])


def violation(residual, beta, lower, upper, epsilon=0.0):
    """The best rate of gain from raising one variable and lowering another."""
    size = np.maximum(upper, -lower)
    slack = np.where(np.isfinite(size), 1e-13 * size, 0)  # NuSVC's bounds are known only so well
    up = (residual - np.where(beta >= 0, epsilon, -epsilon))[(beta < upper - slack) | (beta < 0)]
    down = (residual - np.where(beta > 0, epsilon, -epsilon))[(beta > lower + slack) | (beta > 0)]
    up, down = np.ma.compressed(up), np.ma.compressed(down)
    return max(0.0, up.max(initial=-np.inf) - down.min(initial=np.inf))


@dataclass
class Check:
    gap: float  # in the units of kkt_gap_
    objective: float
    infeasibility: float  # relative
    intercept_error: float  # beyond the range that the gap leaves open


def check_problem(model, product, beta, targets, weights, intercept):
    kind = type(model).__name__
    scale, epsilon, total, divisor = 1.0, getattr(model, "epsilon", 0.0), 0.0, 1.0
    upper = weights * (model.C if kind in ("SVC", "SVR", "NuSVR") else 1.0)
    lower, linear = -upper, targets
    if kind in ("SVC", "NuSVC"):
        lower, upper = np.where(targets > 0, 0, lower), np.where(targets > 0, upper, 0)
    if kind == "NuSVC":  # undo the division by the margin
        scale = divisor = model.nu * weights.sum() / np.abs(beta).sum()
        beta, product, linear = beta * divisor, product * divisor, 0 * targets
    elif kind == "OneClassSVM":
        lower, linear = 0 * upper, 0 * upper
        scale = total = model.nu * weights.sum()
    elif kind != "SVC":
        scale, linear = np.ptp(targets) or 1.0, targets - np.median(targets)
        intercept = intercept - np.median(targets)
    residual = linear - product

    if kind == "NuSVC":
        groups = [(residual[g], beta[g], lower[g], upper[g]) for g in (targets > 0, targets < 0)]
    elif kind == "NuSVR":
        groups = [
            (residual, beta.clip(0), 0 * upper, upper),
            (residual, beta.clip(None, 0), lower, 0 * upper),
        ]
    else:
        groups = [(residual, beta, lower, upper, epsilon)]
    gap = max(violation(*group) for group in groups)

    # A support vector strictly inside its bounds lies on its margin.
    free = (beta != 0) & (beta > lower * (1 - 1e-9)) & (beta < upper * (1 - 1e-9))
    misses = residual - epsilon * np.sign(beta) - intercept * divisor
    if kind == "NuSVC":
        misses += targets * divisor
    intercept_error = (
        0.0 if kind == "NuSVR" else np.abs(np.ma.compressed(misses[free])).max(initial=0) - gap
    )

    mass = np.abs(beta).sum() or 1.0
    excess = max((beta - upper).max(), (lower - beta).max(), abs(beta.sum() - total))
    objective = beta @ np.ma.filled(product / 2 - linear, np.nan) + epsilon * np.abs(beta).sum()
    return Check(gap / min(1.0, scale), objective, excess / mass, intercept_error / min(1.0, scale))


def check_model(model, X, y=None, sample_weight=None, most_rows=None):
    """One Check for each binary problem."""
    X = X.tocsr().astype(float) if sp.issparse(X) else np.asarray(X, dtype=float)
    if sp.issparse(X) and X.shape[1] < 1000:
        X = X.toarray()
    gamma = numeric_gamma(model, X)
    weights = np.ones(X.shape[0]) if sample_weight is None else np.asarray(sample_weight, float)
    intercepts = np.array(model.intercept_, dtype=float).ravel()
    is_one_class = type(model).__name__ == "OneClassSVM"
    centre = None
    if not sp.issparse(X) and (
        model.kernel == "rbf" or (model.kernel == "linear" and not is_one_class)
    ):
        centre = np.median(X, axis=0)
        X = X - centre

    coefficients = np.zeros((model.dual_coef_.shape[0], X.shape[0]))
    coefficients[:, model.support_] = dense(model.dual_coef_)
    if hasattr(model, "classes_"):
        labels = np.searchsorted(model.classes_, y)
        weights = weights * model.class_weight_[labels]
        sign = -1 if len(model.classes_) == 2 else 1
        problems = []
        for i, j in itertools.combinations(range(len(model.classes_)), 2):
            rows = np.flatnonzero(((labels == i) | (labels == j)) & (weights > 0))
            first = labels[rows] == i
            beta = sign * np.where(first, coefficients[j - 1, rows], coefficients[i, rows])
            problems.append((rows, beta, np.where(first, 1.0, -1.0)))
        intercepts *= sign
    else:
        rows = np.flatnonzero(weights > 0)
        problems = [
            (rows, coefficients[0, rows], None if is_one_class else np.asarray(y, float)[rows])
        ]

    checks = []
    for (rows, beta, targets), intercept in zip(problems, intercepts, strict=True):
        product = kernel_product(model, gamma, X, rows, beta, most_rows)
        shift = (
            normal(X[rows], beta) @ centre if centre is not None and model.kernel == "linear" else 0
        )
        checks.append(
            check_problem(model, product, beta, targets, weights[rows], intercept + shift)
        )
    return checks


def largest_gap(model, X, y=None, sample_weight=None, most_rows=None):
    return max(check.gap for check in check_model(model, X, y, sample_weight, most_rows))


def assert_optimal(model, X, y=None, sample_weight=None):
    for check in check_model(model, X, y, sample_weight):
        assert check.gap <= model.tol
        assert check.infeasibility < 1e-9
        assert check.intercept_error <= model.tol
