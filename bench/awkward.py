"""Ordinary inputs that are hard on a fast solver, beside the faster peer."""

import warnings

import libraries
import numpy as np
from report import markdown
from sklearn.datasets import make_circles
from timing import best_time, duration


def blobs(rows, features, classes=2):
    rng, y = np.random.default_rng(0), np.arange(rows) % classes
    centres = 2 * rng.normal(size=(classes, features)) / np.sqrt(features)
    return rng.normal(size=(rows, features)) + centres[y], y


def with_missing_code(rows, features):
    X, y = blobs(rows, features)
    X[np.random.default_rng(1).random(rows) < 0.4, 0] = -9999
    return X, y


def in_far_clusters(rows, features):
    X, y = blobs(rows, features)
    rng = np.random.default_rng(1)
    return X + rng.normal(0, 1e4, (4, features))[rng.integers(4, size=rows)], y


def with_heavy_tails(rows, features):
    X, y = blobs(rows, features)
    X[:, :3] = np.exp(2 * X[:, :3]) * [1, 30, 1000]
    return X, y


def cases():
    unscaled = {"gamma": "auto"}
    return {
        "-9999 for missing values": ("SVC", unscaled, with_missing_code(5000, 20)),
        "the same, wide": ("SVC", unscaled, with_missing_code(1000, 500)),
        "clusters far apart": ("SVC", unscaled, in_far_clusters(5000, 20)),
        "heavy tails": ("SVC", {}, with_heavy_tails(8000, 20)),
        "C = 10,000 on two features": ("SVC", {"C": 1e4}, blobs(2000, 2)),
        "`NuSVC` with no margin": ("NuSVC", {}, make_circles(1000, noise=0.2, random_state=0)),
        "500 tiny classes": ("SVC", {}, blobs(1000, 10, 500)),
    }


def times(library, estimator, parameters, X, y):
    model = getattr(libraries.module(library), estimator)(**parameters)
    if library == "intelex" and len(set(y)) > 100:
        return np.inf, np.inf  # scikit-learn is ahead of it from a few dozen classes on
    return best_time(lambda: model.fit(X, y))[1], best_time(lambda: model.predict(X[:1000]))[1]


def main():
    warnings.simplefilter("ignore")
    rows = []
    for name, (estimator, parameters, (X, y)) in cases().items():
        ours, *peers = (times(each, estimator, parameters, X, y) for each in libraries.available())
        ratios = (f"{ratio:.1f}x" for ratio in np.min(peers, axis=0) / ours)
        rows.append([name, "{:,} × {:,}".format(*X.shape), duration(ours[0]), *ratios])
    print(libraries.missing_peer())
    print(markdown(["input", "training set", "pysvm", "fit", "predict"], rows))


if __name__ == "__main__":
    main()
