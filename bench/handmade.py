"""Kernels and several outputs, beside what users would build for them by hand."""

import argparse
import re
import sys
from functools import partial
from pathlib import Path

import numpy as np
import sklearn.svm
from awkward import blobs
from report import markdown
from sklearn.metrics import pairwise
from sklearn.multiclass import OneVsRestClassifier
from sklearn.multioutput import MultiOutputRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer
from timing import best_time, duration
from workloads import Data, embeddings, generated_classes, housing, newswire

import pysvm
from pysvm._estimator.pairwise import tanimoto_kernel

ROWS, TEST_ROWS = 10_000, 2500


def split(X, y, rows=ROWS):
    return Data(X[:rows], X[rows:], y[:rows], y[rows:])


def drawn(draw, features):
    """Rows around forty prototypes, each of which has one of two classes."""
    rng = np.random.default_rng(0)
    kinds = rng.integers(40, size=ROWS + TEST_ROWS)
    shares = rng.gamma(2, size=features) * rng.gamma(6, size=(40, features))
    return split(draw(rng, (shares / shares.sum(axis=1, keepdims=True))[kinds]), kinds % 2)


def histograms():
    return drawn(lambda rng, shares: rng.multinomial(200, shares) / 200, 64)


def fingerprints():
    return drawn(lambda rng, shares: (rng.random(shares.shape) < 60 * shares).astype(float), 1024)


def texts():
    X, _, y, _ = embeddings(2 * ROWS)
    return split(X[: ROWS + TEST_ROWS], y[: ROWS + TEST_ROWS] % 2)


def curves(count=8):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(ROWS + TEST_ROWS, 200))
    return split(X, np.tanh(X @ rng.normal(0, 0.1, (200, count))))


def in_threads(metric, **parameters):
    return partial(pairwise.pairwise_kernels, metric=metric, n_jobs=-1, **parameters)


def intersections(X, Y):
    distances = pairwise.pairwise_distances(X, Y, "manhattan", n_jobs=-1)
    return (np.add.outer(X.sum(axis=1), Y.sum(axis=1)) - distances) / 2


class EachQuantile:
    def __init__(self, quantiles):
        self.models = [pysvm.QuantileSVR(quantile=quantile) for quantile in quantiles]

    def fit(self, X, y):
        return [model.fit(X, y) for model in self.models]

    def predict(self, X):
        return np.sort(np.column_stack([model.predict(X) for model in self.models]))


def kernel_cell(name, load, matrix, *other_peers, **parameters):
    peers = [sklearn.svm.SVC(kernel=matrix), *other_peers]
    return load, pysvm.SVC(kernel=name, **parameters), "scikit-learn", peers


def cells(folder):
    """For each: its data, pysvm's model, and the peers with their name. The fastest counts."""
    by_normalising = make_pipeline(Normalizer(), sklearn.svm.SVC(kernel="linear"))
    ours, against_the_rest = "pysvm, wrapped", OneVsRestClassifier(pysvm.SVC())
    generated = {
        "laplacian": kernel_cell(
            "laplacian",
            partial(generated_classes, ROWS + TEST_ROWS),
            in_threads("laplacian"),
            gamma="auto",
        ),
        "chi2": kernel_cell("chi2", histograms, in_threads("chi2"), gamma=1),
        "intersection": kernel_cell("intersection", histograms, intersections),
        "cosine": kernel_cell("cosine", texts, pairwise.cosine_similarity, by_normalising),
        "tanimoto": kernel_cell("tanimoto", fingerprints, tanimoto_kernel),
        "8 targets": (curves, pysvm.SVR(), ours, [MultiOutputRegressor(pysvm.SVR())]),
        "8 targets, linear": (
            curves,
            pysvm.LinearSVR(),
            ours,
            [MultiOutputRegressor(pysvm.LinearSVR())],
        ),
        "20 classes against the rest": (
            lambda: split(*blobs(ROWS + TEST_ROWS, 200, 20)),
            pysvm.SVC(multi_class="ovr"),
            ours,
            [against_the_rest],
        ),
        "1,000 classes of 20 rows": (
            lambda: split(*blobs(20_500, 20, 1000), 20_000),
            pysvm.SVC(),
            "scikit-learn",
            [sklearn.svm.SVC()],
        ),
        "one-class probabilities": (
            histograms,
            pysvm.OneClassSVM(probability=True),
            "scikit-learn, with none",
            [sklearn.svm.OneClassSVM()],
        ),
    }
    if folder is None:
        return generated
    reuters, band = partial(newswire, folder), [0.05, 0.5, 0.95]
    return generated | {
        "Reuters": (reuters, pysvm.SVC(), ours, [against_the_rest]),
        "Reuters, linear": (
            reuters,
            pysvm.LinearSVC(),
            ours,
            [OneVsRestClassifier(pysvm.LinearSVC())],
        ),
        "3 quantiles": (
            partial(housing, folder),
            pysvm.QuantileSVR(quantile=band),
            "pysvm, one by one",
            [EachQuantile(band)],
        ),
    }


def times(model, data):
    fit = best_time(lambda: model.fit(data.X, data.y), 2)[1]
    return fit, best_time(lambda: model.predict(data.X_test), 1)[1]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="a folder of public data")
    parser.add_argument("-k", default="", help="a pattern that the cells' names must hold")
    options, rows, notes = parser.parse_args(), [], []
    for name, (load, model, peer, peers) in cells(options.data).items():
        if not re.search(options.k, name):
            continue
        data = load()
        ours, theirs = times(model, data), np.min([times(each, data) for each in peers], axis=0)
        figures = [
            text
            for a, b in zip(ours, theirs, strict=True)
            for text in (duration(a), f"{b / a:.1f}x")
        ]
        rows.append([name, "{:,} × {:,}".format(*data.X.shape), peer, *figures])
        print(*rows[-1], file=sys.stderr)
        if isinstance(model, pysvm.QuantileSVR):
            low, *_, high = model.predict(data.X_test).T
            covered = np.mean((low <= data.y_test) & (data.y_test <= high))
            notes.append(f"The band holds {covered:.1%} of the test rows.")
    print(
        markdown(["input", "training set", "peer", "fit", "speed-up", "predict", "speed-up"], rows),
        *notes,
        sep="\n",
    )


if __name__ == "__main__":
    main()
