"""Large fits, each timed once. Fashion-MNIST needs Debian's dataset-fashion-mnist."""

import gzip
from functools import partial
from pathlib import Path

import numpy as np
from isolation import measure, megabytes, memory_bound
from libraries import OURS, available, missing_peer, module
from reference import largest_gap
from report import markdown
from sklearn.base import is_classifier
from sklearn.datasets import make_classification
from timing import duration

FASHION = Path("/usr/share/datasets/fashion-mnist")


def fashion():
    images, labels = (
        np.frombuffer(gzip.decompress((FASHION / name).read_bytes()), np.uint8, offset=header)
        for name, header in (("train-images-idx3-ubyte.gz", 16), ("train-labels-idx1-ubyte.gz", 8))
    )
    return images.reshape(len(labels), -1) / 255, labels


def generated(rows):
    return make_classification(rows, 20, n_informative=10, random_state=0)


def fit_once(model, data, *, check):
    describe = (lambda fitted: f"{largest_gap(fitted, *data):.1e}") if check else (lambda _: "")
    return measure(lambda: partial(model.fit, *data), patience=0, describe=describe)


def rows_for(name, data, libraries, **parameters):
    for library in libraries:
        result = fit_once(module(library).SVC(**parameters), data, check=True)
        gain = "-"
        if library == OURS:
            alone = fit_once(module(OURS).SVC(n_jobs=1, **parameters), data, check=False)
            gain = f"{alone.seconds / result.seconds:.2f}x"
        memory = f"{result.megabytes:.0f} of {memory_bound(megabytes(data[0])):.0f}"
        yield [name, library, duration(result.seconds), gain, memory, result.note]


def bytes_for_each_row(model, rows=4_000_000):
    """What a fit takes beyond the memory bound, where the data is too narrow to leave it room."""
    X = np.random.default_rng(0).standard_normal((rows, 2), np.float32)
    y = X[:, 0] + X[:, 1] ** 2 / 10
    result = fit_once(model, (X, y > 0 if is_classifier(model) else y), check=False)
    return (result.megabytes - memory_bound(megabytes(X), model.cache_size)) * 2**20 / rows


def print_solver_state():
    rows = []
    for name in ("SVC", "NuSVC", "SVR", "NuSVR", "OneClassSVM"):
        estimator = partial(getattr(module(OURS), name), cache_size=20, max_time=5)
        models = estimator(), estimator(gamma=1e5, max_time=15), estimator(kernel="linear")
        sizes = map(bytes_for_each_row, models)
        rows.append([name, *(f"{size:.0f}" for size in sizes)])
    print(markdown(["bytes a row", "RBF", "narrow RBF", "linear"], rows))


def main():
    rows = [*rows_for("1,000,000 x 20, linear", generated(1_000_000), [OURS], kernel="linear")]
    for count in (100_000, 300_000):
        rows += rows_for(f"{count:,} x 20, RBF", generated(count), [OURS])
    if FASHION.exists():  # scikit-learn would take many minutes
        libraries = [library for library in available() if library != "scikit-learn"]
        rows += rows_for("Fashion-MNIST, 60,000 x 784, C=10", fashion(), libraries, C=10)
    print(
        markdown(
            ["data", "library", "fit", "over one thread", "MB, and the bound", "KKT gap"], rows
        )
    )
    print(missing_peer())
    print_solver_state()


if __name__ == "__main__":
    main()
