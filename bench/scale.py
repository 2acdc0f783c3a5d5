"""Large fits, each timed once. Fashion-MNIST needs Debian's dataset-fashion-mnist."""

import gzip
from functools import partial
from pathlib import Path

import numpy as np
from isolation import measure, megabytes, memory_bound
from libraries import OURS, available, missing_peer, module
from reference import largest_gap
from report import markdown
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


if __name__ == "__main__":
    main()
