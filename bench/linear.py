"""LinearSVC and LinearSVR beside scikit-learn and liblinear-multicore. Linux only."""

import argparse
import statistics
import time
import warnings
from functools import partial
from pathlib import Path

import multicore
import sklearn.svm
from isolation import measure
from linear_problems import objectives
from report import MOST_COUNTED, markdown
from sources import generate
from timing import best_time, duration
from workloads import fit_call, linear_workloads

import pysvm

#: liblinear-multicore is a peer only where its objective is this close to scikit-learn's.
NEAR = 1.01
#: For each kind of data: the estimator, and the arguments of `generate` less the seed.
GROWING = {
    "table": (pysvm.LinearSVC(), (200_000, 50)),
    "table, hinge": (pysvm.LinearSVC(loss="hinge"), (200_000, 50)),
    "table, L1": (pysvm.LinearSVC("l1"), (200_000, 50)),
    "table, 10 classes": (pysvm.LinearSVC(), (50_000, 50, 10)),
    "table, joint": (pysvm.LinearSVC(multi_class="crammer_singer"), (20_000, 50, 10)),
    "narrow table, LinearSVR": (pysvm.LinearSVR(), (500_000, 8, 0)),
    "text": (pysvm.LinearSVC(), (50_000, 200_000, 2, 2.5e-4)),
    "text, L1": (pysvm.LinearSVC("l1"), (50_000, 200_000, 2, 2.5e-4)),
}


def rested(call):
    time.sleep(0.2)  # until the last library's threads have stopped spinning
    return best_time(call, 1)


def memory(result):
    return f"{result.megabytes:.0f} of {result.input_megabytes + 100:.0f}"


def compare(workload):
    """The speed-up of the fit, and a row of the table."""
    X, X_test, y, _ = workload.load()
    ours, seconds = rested(partial(workload.model(pysvm).fit, X, y))
    theirs, their_seconds = rested(partial(workload.model(sklearn.svm).fit, X, y))
    trained, threaded_seconds = rested(multicore.fit_call(theirs, X, y))
    models = ours, theirs, multicore.as_estimator(trained, theirs)
    reached, their_objective, threaded_objective = (objectives(m, X, y).sum() for m in models)
    peers = [(their_seconds, their_objective)]
    threaded = duration(threaded_seconds)
    if threaded_objective <= NEAR * their_objective:
        peers.append((threaded_seconds, threaded_objective))
    else:
        threaded = f"({threaded})"
    peer_seconds, peer_objective = min(peers)
    predictions = [
        rested(partial(theirs.predict, rows))[1] / rested(partial(ours.predict, rows))[1]
        for rows in (X_test, X_test[:1])
    ]
    return peer_seconds / seconds, [
        *(workload.name, "{:,} × {:,}".format(*X.shape), duration(seconds)),
        *(duration(their_seconds), threaded, f"{peer_seconds / seconds:.1f}x"),
        f"{reached / peer_objective - 1:+.4%}",
        *(f"{ratio:.1f}x" for ratio in predictions),
    ]


def print_comparison(workloads):
    # First, since a fit in this process would leave freed memory for a child to use unseen.
    peaks = [memory(measure(partial(fit_call, workload), patience=0)) for workload in workloads]
    ratios, rows = zip(*map(compare, workloads), strict=True)
    rows = [[*row, peak] for row, peak in zip(rows, peaks, strict=True)]
    header = ["workload", "training set", "pysvm", "scikit-learn", "multicore", "fit", "objective"]
    print(markdown([*header, "predict", "one row", "MB, and the bound"], rows))
    capped = statistics.geometric_mean(min(MOST_COUNTED, ratio) for ratio in ratios)
    print(f"\nGeometric mean of fit: {capped:.1f}x with a cap of {MOST_COUNTED}x,", end=" ")
    print(f"and {statistics.geometric_mean(ratios):.1f}x without.\n")


def growth(name):
    model, (rows, *shape) = GROWING[name]
    small, large = (
        measure(
            lambda count=count: partial(model.fit, *generate(0, count, *shape)),
            describe=lambda fitted: f"{fitted.duality_gap_.max():.1e}",
        )
        for count in (rows, 10 * rows)
    )
    times = (
        duration(small.seconds),
        duration(large.seconds),
        f"{large.seconds / small.seconds:.1f}x",
    )
    return [name, f"{rows:,} × {shape[0]:,}", *times, memory(large), large.note]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="a folder of public data")
    parser.add_argument("--growth", action="store_true", help="time ten times the rows instead")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    if options.growth:
        header = ["data", "size", "fit", "at ten times", "growth", "MB, and the bound", "gap"]
        print(markdown(header, map(growth, GROWING)))
    else:
        print_comparison(linear_workloads(options.data))


if __name__ == "__main__":
    main()
