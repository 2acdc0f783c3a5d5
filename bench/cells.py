"""The cells of the sweep: features and interfaces, on inputs that nothing was tuned on.

A cell's `prepare` takes a library's module and returns the call to time. Sizes are drawn from the
seed, so another seed gives fresh inputs.
"""

import pickle
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path

import numpy as np
import pandas as pd
import scipy.sparse as sp
from isolation import memory_bound
from sklearn import datasets
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import GridSearchCV
from sklearn.preprocessing import normalize, scale

import pysvm

NAMES = ["SVC", "NuSVC", "SVR", "NuSVR", "OneClassSVM"]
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


@dataclass
class Cell:
    name: str
    prepare: Callable
    bound: Callable = field(default=lambda: np.inf)  # on pysvm's memory, in megabytes
    shared: bool = False  # whether Python code that all the libraries run takes most of the time
    peer: str = ""  # its name, if it is not a Python library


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


def fit(name, load, estimator="SVC", weighted=False, shared=False, **parameters):
    load = cache(load)

    def prepare(svm):
        X, y = load()
        weights = 0.5 + np.arange(len(y)) % 7 / 3 if weighted else None
        return partial(getattr(svm, estimator)(**parameters).fit, X, y, sample_weight=weights)

    bound = lambda: memory_bound(load()[0], parameters.get("cache_size", 200))  # noqa: E731
    return Cell(f"fit {name}", prepare, (lambda: np.inf) if shared else bound, shared)


def apply(
    name, load, rows, method="predict", estimator="SVC", form=None, shared=False, **parameters
):
    def prepare(svm):
        X, y = load()
        form_of = form or (lambda X: X)
        model = getattr(svm, estimator)(**parameters).fit(form_of(X), y)
        return partial(getattr(model, method), form_of(X[np.arange(rows) % len(y)]))

    return Cell(f"{method} {name}, batch {rows}", prepare, shared=shared)


def changed(load, change):
    return lambda: (change(load()[0]), load()[1])


def frame(X):
    return pd.DataFrame(X).add_prefix("x")


def real_cells():
    sources = {
        name: partial(getattr(datasets, f"load_{name}"), return_X_y=True)
        for name in ("iris", "wine", "diabetes")
    }
    sources |= {row[1]: partial(read_r, *row) for row in R_DATA if (R_LIBRARY / row[0]).exists()}
    for name, load in sources.items():
        estimator = "SVR" if name in ("diabetes", "BostonHousing") else "SVC"
        scaled = changed(load, scale)
        yield fit(f"{name}, raw", load, estimator)
        yield fit(f"{name}, scaled, C=30", scaled, estimator, C=30)
        yield fit(f"{name}, scaled, linear", scaled, estimator, kernel="linear")
        yield apply(name, scaled, 1000, estimator=estimator)


def shape_cells(data):
    for rows in (20, 200, 2000, 20_000, 200_000):
        yield fit(f"{rows} rows", data(rows, 8, noise=0))
    for rows, features in [
        (5000, 1),
        (5000, 3),
        (5000, 300),
        (2000, 3000),
        (400, 20_000),
        (40, 20_000),
    ]:
        for kernel in ("rbf", "linear"):
            yield fit(f"{rows} x {features}, {kernel}", data(rows, features), kernel=kernel)
        yield apply(f"{features} features", data(min(rows, 2000), features), 1000)
    for features, density in [
        (20_000, 1e-4),
        (20_000, 1e-3),
        (20_000, 0.01),
        (2000, 0.03),
        (500, 0.1),
        (200, 0.5),
    ]:
        load = data(4000, features, density=density)
        for kernel in ("rbf", "linear"):
            name = f"density {density:g} of {features}, {kernel}"
            yield fit(name, load, kernel=kernel)
            yield apply(name, load, 4000, kernel=kernel)
    for classes in (3, 20, 200):
        load = data(5000, classes=classes)
        yield fit(f"{classes} classes", load)
        yield fit(f"{classes} classes, linear", load, kernel="linear")
        yield apply(f"{classes} classes", load, 1000)
        yield apply(f"{classes} classes, linear", load, 1000, kernel="linear")
        yield apply(f"{classes} classes", load, 300, "decision_function")
    yield fit("20 classes, sparse", data(4000, 20_000, 20, 2e-3), kernel="linear")
    yield fit("1:1000 imbalance", data(20_000, rare=1e-3, noise=0))
    yield fit(
        "1:1000 imbalance, balanced", data(20_000, rare=1e-3, noise=0), class_weight="balanced"
    )
    yield fit("noisy labels", data(6000, noise=0.7))
    for kernel in ("rbf", "linear"):
        unscaled = changed(data(3000), lambda X: X * np.logspace(0, 4, X.shape[1]))
        yield fit(f"unscaled columns, {kernel}", unscaled, kernel=kernel)


def parameter_cells(data):
    settings = [
        ("C", 1e-3),
        ("C", 100),
        ("C", 1e5),
        ("gamma", 1e-7),
        ("gamma", 1e-3),
        ("gamma", 1),
        ("gamma", 1e4),
    ]
    settings += [("tol", 1e-6), ("shrinking", False), ("cache_size", 10), ("cache_size", 4000)]
    for name, value in settings:
        for estimator, classes in (("SVC", 2), ("SVR", 0)):
            yield fit(
                f"{estimator} {name}={value}",
                data(4000, classes=classes),
                estimator,
                **{name: value},
            )
    yield fit("300 features, cache_size=10", data(5000, 300), cache_size=10)
    yield fit("linear, C=1e5", data(4000), kernel="linear", C=1e5)
    yield fit("linear, C=0.001", data(4000), kernel="linear", C=1e-3)
    for rows in (300, 6000):
        load = data(rows)
        yield Cell(
            f"fit {rows} rows, n_jobs=1",
            lambda svm, load=load: partial(
                svm.SVC(**({"n_jobs": 1} if svm is pysvm else {})).fit, *load()
            ),
        )


def estimator_cells(data):
    for estimator in NAMES:
        for rows in (150, 4000):
            load = data(rows, classes=0 if estimator.endswith("SVR") else 2)
            for kernel in ("linear", "poly", "rbf", "sigmoid"):
                yield fit(f"{estimator} {kernel}, {rows} rows", load, estimator, kernel=kernel)
            gram = changed(load, rbf_kernel)
            yield fit(
                f"{estimator} precomputed, {rows} rows", gram, estimator, kernel="precomputed"
            )
        yield fit(f"{estimator} callable", load, estimator, shared=True, kernel=rbf_kernel)
        yield fit(f"{estimator} weights", load, estimator, weighted=True)
        yield apply(estimator, load, 4000, estimator=estimator)
    load = data(2000)
    for kernel in ("linear", "poly", "sigmoid"):
        yield apply(kernel, load, 4000, kernel=kernel)
    yield apply("precomputed", changed(load, rbf_kernel), 2000, kernel="precomputed")
    yield apply("callable", load, 2000, shared=True, kernel=rbf_kernel)
    for classes in (2, 10):
        load = data(3000, classes=classes)
        yield fit(f"probability, {classes} classes", load, probability=True)
        yield apply(f"{classes} classes", load, 3000, "predict_proba", probability=True)


def unpickle(load, rows, svm):
    X, y = load()
    saved = pickle.dumps(svm.SVC().fit(X, y))
    return lambda: pickle.loads(saved).predict(X[:rows])


def interface_cells(data):
    for rows in (1, 10, 1_000_000):
        for kernel in ("rbf", "linear"):
            yield apply(kernel, data(2000), rows, kernel=kernel)
    for rows in (1, 10):
        yield apply("300 features, 10 classes", data(3000, 300, 10), rows)
        yield apply("sparse", data(3000, 20_000, density=1e-3), rows)
    for name, form in {
        "DataFrame": frame,
        "float32": np.float32,
        "Fortran": np.asfortranarray,
    }.items():
        shared = form is frame
        yield fit(f"{name}, 200 rows", changed(data(200), form), shared=shared)
        yield fit(f"{name}, 5000 x 100", changed(data(5000, 100), form))
        yield apply(name, data(2000), 1, form=form, shared=shared)
        yield apply(name, data(2000, 100), 20_000, form=form)
        yield apply(f"{name}, linear", data(2000, 100), 20_000, form=form, kernel="linear")
    for rows in (1, 1000):
        yield Cell(f"unpickle and predict, batch {rows}", partial(unpickle, data(3000, 100), rows))


def search(load, estimator, grid, options, svm):
    X, y = load()
    if svm is pysvm:
        lists = {f"{name}s": values for name, values in grid.items()}
        return partial(getattr(pysvm, f"{estimator}CV")(**lists, **options).fit, X, y)
    model = getattr(svm, estimator)(kernel=options.get("kernel", "rbf"))
    return partial(GridSearchCV(model, grid, scoring=options.get("scoring")).fit, X, y)


def search_cells(data):
    grid = {"C": [0.3, 3, 30], "gamma": [0.003, 0.03, 0.3]}
    for name, arguments in {
        "100 rows": (data(100), "SVC", grid, {}),
        "3000 rows": (data(3000), "SVC", grid, {}),
        "10 classes": (data(1500, classes=10), "SVC", grid, {}),
        "roc_auc": (data(1500), "SVC", grid, {"scoring": "roc_auc"}),
        "roc_auc, 100 rows": (data(100), "SVC", grid, {"scoring": "roc_auc"}),
        "sparse, linear": (
            data(3000, 20_000, density=2e-3),
            "SVC",
            {"C": grid["C"]},
            {"kernel": "linear"},
        ),
        "SVR": (data(1500, classes=0), "SVR", grid | {"epsilon": [0.1]}, {}),
    }.items():
        # On so few rows, both sides spend their time in scikit-learn's scorer.
        yield Cell(
            f"search {name}", partial(search, *arguments), shared=name == "roc_auc, 100 rows"
        )


def command(load, step, svm):
    """Whole commands, from start-up to the last byte written. The peer is LIBSVM's own tools."""
    if svm.__name__.startswith("sklearnex"):
        raise NotImplementedError("it has no command line")
    folder = tempfile.TemporaryDirectory()
    datasets.dump_svmlight_file(*load(), f"{folder.name}/data", zero_based=False)

    def run(step):
        program = [sys.executable, "-m", "pysvm", step] if svm is pysvm else [f"svm-{step}"]
        files = ["data", "model", "out"][: 2 if step == "train" else 3]
        subprocess.run([*program, "-q", *files], cwd=folder.name, check=True)

    if step == "predict":
        run("train")
    return partial(run, step)


def command_cells(data):
    for rows in (300, 20_000):
        for step in ("train", "predict"):
            call = partial(command, data(rows), step)
            yield Cell(f"command {step}, {rows} rows", call, peer=f"svm-{step}")


def all_cells(seed, growth):
    """`growth` multiplies the rows of the generated data."""
    draws = np.random.default_rng(seed)

    def data(rows, *arguments, **options):
        rows = int(rows * growth * draws.uniform(0.85, 1.15))
        return partial(generate, int(draws.integers(2**31)), rows, *arguments, **options)

    if growth == 1:
        yield from real_cells()
    for group in (
        shape_cells,
        parameter_cells,
        estimator_cells,
        interface_cells,
        search_cells,
        command_cells,
    ):
        yield from group(data)
