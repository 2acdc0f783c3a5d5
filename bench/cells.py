"""The cells of the sweep: features and interfaces, on inputs that nothing was tuned on.

Sizes are drawn from the seed, so another seed gives fresh inputs. A growth multiplies the rows that
the timed call is given: the training set of a fit, or the batch of a prediction.
"""

import pickle
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.datasets import dump_svmlight_file
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import GridSearchCV
from sklearn.preprocessing import scale
from sources import changed, generated_source, real_sources

import pysvm

NAMES = ["SVC", "NuSVC", "SVR", "NuSVR", "OneClassSVM"]


@dataclass
class Cell:
    name: str
    #: Takes a library's module and a growth. Returns the call to time; X is its first argument.
    prepare: Callable
    shared: bool = False  # whether Python code that all the libraries run takes most of the time
    cache_size: float | None = 200  # sets the bound on pysvm's memory; None if it has none
    is_command: bool = False  # then `prepare` also takes None, for LIBSVM's own tool


def bounding_cache_size(parameters):
    """None for a callable kernel, since the user's function then sets the memory."""
    return None if callable(parameters.get("kernel")) else parameters.get("cache_size", 200)


def fit(name, load, estimator="SVC", weighted=False, shared=False, n_jobs=None, **parameters):
    def prepare(svm, growth):
        X, y = load(growth)
        weights = 0.5 + np.arange(len(y)) % 7 / 3 if weighted else None
        threads = {"n_jobs": n_jobs} if svm is pysvm else {}
        return partial(getattr(svm, estimator)(**parameters, **threads).fit, X, y, weights)

    return Cell(f"fit {name}", prepare, shared, bounding_cache_size(parameters))


def batch(X, rows):
    return X[np.arange(int(rows)) % X.shape[0]]


def apply(
    name, load, rows, method="predict", estimator="SVC", form=None, shared=False, **parameters
):
    def prepare(svm, growth):
        X, y = load()
        form_of = form or (lambda X: X)
        model = getattr(svm, estimator)(**parameters).fit(form_of(X), y)
        return partial(getattr(model, method), form_of(batch(X, rows * growth)))

    return Cell(f"{method} {name}, batch {rows}", prepare, shared, bounding_cache_size(parameters))


def rbf_values(X, Y=None):
    Y = X if Y is None else Y
    # NumPy's OpenBLAS crashes in X @ X.T on tens of thousands of rows, but not with a copy.
    return rbf_kernel(X, Y.copy() if len(Y) > 10_000 else Y)


def frame(X):
    return pd.DataFrame(X).add_prefix("x")


def real_cells():
    for name, load in real_sources().items():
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
        yield fit(f"{rows} rows, n_jobs=1", data(rows), n_jobs=1)


def estimator_cells(data):
    for estimator in NAMES:
        for rows in (150, 4000):
            load = data(rows, classes=0 if estimator.endswith("SVR") else 2)
            for kernel in ("linear", "poly", "rbf", "sigmoid"):
                yield fit(f"{estimator} {kernel}, {rows} rows", load, estimator, kernel=kernel)
            gram = changed(load, rbf_values)
            yield fit(
                f"{estimator} precomputed, {rows} rows", gram, estimator, kernel="precomputed"
            )
        yield fit(f"{estimator} callable", load, estimator, shared=True, kernel=rbf_values)
        yield fit(f"{estimator} weights", load, estimator, weighted=True)
        yield apply(estimator, load, 4000, estimator=estimator)
    load = data(2000)
    for kernel in ("linear", "poly", "sigmoid"):
        yield apply(kernel, load, 4000, kernel=kernel)
    yield apply("precomputed", changed(load, rbf_values), 2000, kernel="precomputed")
    yield apply("callable", load, 2000, shared=True, kernel=rbf_values)
    for classes in (2, 10):
        load = data(3000, classes=classes)
        yield fit(f"probability, {classes} classes", load, probability=True)
        yield apply(f"{classes} classes", load, 3000, "predict_proba", probability=True)


def unpickle(load, rows, svm, growth):
    X, y = load()
    saved = pickle.dumps(svm.SVC().fit(X, y))
    return partial(lambda X: pickle.loads(saved).predict(X), batch(X, rows * growth))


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


def search(load, estimator, grid, options, svm, growth):
    X, y = load(growth)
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


def command(load, step, svm, growth):
    """Whole commands, from start-up to the last byte written."""
    folder = tempfile.TemporaryDirectory()

    def write(X, y):
        dump_svmlight_file(X, y, f"{folder.name}/data", zero_based=False)

    def run(step):
        if svm is None:
            program = [f"svm-{step}"]
        elif svm is pysvm:
            program = [sys.executable, "-m", "pysvm", step]
        else:
            script = Path(__file__).resolve().with_name("peer_command.py")
            program = [sys.executable, script, svm.__name__, step]
        files = ["data", "model", "out"][: 2 if step == "train" else 3]
        subprocess.run([*program, "-q", *files], cwd=folder.name, check=True)

    if step == "predict":
        write(*load())
        run("train")
    write(*load(growth))
    return partial(run, step)


def command_cells(data):
    for rows in (300, 20_000):
        for step in ("train", "predict"):
            call = partial(command, data(rows), step)
            # Unless there is much to fit, both sides mostly import scikit-learn and run its reader.
            shared = rows == 300 or step == "predict"
            yield Cell(f"command {step}, {rows} rows", call, shared, None, is_command=True)


def all_cells(seed, *, with_real_data):
    data = partial(generated_source, np.random.default_rng(seed))
    if with_real_data:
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
