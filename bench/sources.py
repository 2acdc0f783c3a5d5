"""The data of the sweep. A source is a function that returns X and y."""

from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import scipy.sparse as sp
from sklearn import datasets
from sklearn.preprocessing import normalize, scale

R_LIBRARY = Path("/usr/lib/R/site-library")
#: From Debian's r-cran-mlbench and r-cran-kernlab: (package, data set, target column).
R_DATA = [
    ("mlbench", "Satellite", "classes"),
    ("mlbench", "DNA", "Class"),
    ("mlbench", "Vehicle", "Class"),
    ("mlbench", "Vowel", "Class"),
    ("mlbench", "Sonar", "Class"),
    ("mlbench", "Soybean", "Class"),
    ("mlbench", "BostonHousing", "medv"),
    ("kernlab", "spam", "type"),
    ("kernlab", "musk", "Class"),
    ("kernlab", "ticdata", "CARAVAN"),
]


def generate(seed, rows, features=20, classes=2, density=1.0, noise=0.02, rare=None):
    """Labels or targets (``classes=0``) from a random network, so the boundary is curved."""
    rng = np.random.default_rng(seed)
    if density < 1:  # some columns are far more common than others, as words are
        count = max(rows, int(rows * features * density))
        places = rng.integers(rows, size=count), (features * rng.random(count) ** 2).astype(int)
        X = normalize(sp.csr_matrix((rng.random(count), places), shape=(rows, features)))
        hidden = X @ rng.standard_normal((features, 8))
    else:
        hidden = rng.standard_normal((rows, min(8, features)))
        X = hidden @ rng.standard_normal((hidden.shape[1], features)) / np.sqrt(hidden.shape[1])
        X += 0.3 * rng.standard_normal(X.shape)
    scores = scale(np.tanh(hidden @ rng.standard_normal((hidden.shape[1], 12)) / 2))
    scores = scale(scores @ rng.standard_normal((12, max(classes, 1))))
    if classes == 0:
        return X, scores[:, 0] + 0.15 * rng.standard_normal(rows)
    y = scores[:, 0] > np.quantile(scores[:, 0], 1 - (rare or 0.5))
    y = y.astype(int) if classes == 2 else scores.argmax(axis=1)
    y = np.where(rng.random(rows) < noise, rng.integers(classes, size=rows), y)
    y[: 2 * classes] = np.arange(2 * classes) % classes
    return X, y


def read_r(package, name, target):
    import rdata  # noqa: PLC0415 - needed only where the data is installed

    frame = rdata.read_rda(R_LIBRARY / package / "data" / f"{name}.rda", default_encoding="utf-8")[
        name
    ]
    frame = frame.rename(columns=str).dropna()
    y = frame.pop(target)
    y = scale(y.to_numpy(float)) if y.dtype.kind == "f" else pd.factorize(y)[0]
    return np.ascontiguousarray(pd.get_dummies(frame).to_numpy(float)), y


def real_sources():
    """By name. Each takes a growth, as generated sources do, but cannot grow."""
    loaders = {
        name: partial(getattr(datasets, f"load_{name}"), return_X_y=True)
        for name in ("iris", "wine", "diabetes")
    }
    loaders |= {row[1]: partial(read_r, *row) for row in R_DATA if (R_LIBRARY / row[0]).exists()}
    return {name: lambda _growth=1, load=load: load() for name, load in loaders.items()}


def generated_source(draws, rows, *arguments, **options):
    """Its seed, and its exact number of rows, come from the generator `draws`."""
    rows, seed = rows * draws.uniform(0.85, 1.15), int(draws.integers(2**31))
    return lambda growth=1: generate(seed, int(rows * growth), *arguments, **options)


def changed(source, change):
    def load(growth=1):
        X, y = source(growth)
        return change(X), y

    return load
