"""What a fit costs beside time: memory, cores and arithmetic."""

import argparse
import multiprocessing
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np
import scipy.sparse as sp
from isolation import measure, megabytes, memory_bound
from report import markdown
from sklearn.model_selection import GridSearchCV
from timing import best_time
from workloads import fit_call, generated_classes, workloads

import pysvm

#: What the kernel function and the sum cost for each value, beyond the dot product.
FUNCTION_OPERATIONS = 16


def matrix_product_rate():
    """NumPy's float32 operations a second, as the peak that can be reached."""
    A = np.ones((3000, 3000), np.float32)
    return 2 * len(A) ** 3 / best_time(lambda: A @ A, 2)[1]


@contextmanager
def busy_neighbour():
    process = multiprocessing.Process(target=sum, args=(range(10**15),))
    process.start()
    try:
        yield
    finally:
        process.kill()
        process.join()


def alternated(calls, turns=3, patience=0.4):
    """The best time of each call. They take turns, so that drift affects all alike."""
    return np.min([[best_time(call, patience)[1] for call in calls] for _ in range(turns)], axis=0)


def describe(workload, peak_rate):
    X = workload.load().X
    memory = [measure(partial(fit_call, workload, n_jobs=n), patience=0).megabytes for n in (2, 64)]
    calls = [fit_call(workload, n_jobs=n) for n in (1, 2)]
    one, two = alternated(calls)
    with busy_neighbour():
        crowded = alternated(calls)
    trace = pysvm._core.Trace()
    trace.record(calls[0])
    values = trace.kernel_values
    terms = (X.nnz if sp.issparse(X) else np.count_nonzero(X)) / X.shape[0]
    terms = X.shape[1] if terms > X.shape[1] / 3 else terms  # such data is held dense
    large = one > 0.05
    share = values * (2 * terms + FUNCTION_OPERATIONS) / two / peak_rate
    row = [workload.name, f"{memory[0]:.0f}, {memory[1]:.0f} of {memory_bound(megabytes(X)):.0f}"]
    row += [f"{one / two:.2f}x", f"{crowded[0] / crowded[1]:.2f}x"]
    row += (
        [f"{max(0, 2 * two / one - 1):.0%}", f"{values:.1e}", f"{share:.0%}"]
        if large
        else ["-"] * 3
    )
    if workload.estimator.endswith("SVC"):
        plain, calibrated = alternated([fit_call(workload), fit_call(workload, probability=True)])
        return [*row, f"{calibrated / plain:.1f}x"]
    return [*row, "-"]


def grid_search_ratio(data):
    searches = [
        GridSearchCV(pysvm.SVC(n_jobs=n), {"C": [1, 3, 10, 30]}, n_jobs=2) for n in (1, None)
    ]
    one, default = alternated([partial(search.fit, data.X, data.y) for search in searches])
    return one / default


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="a folder of public data")
    chosen = workloads(parser.parse_args().data)

    rate = matrix_product_rate()
    header = [
        "workload",
        "MB on 2, 64 threads",
        "2 threads over 1",
        "the same, busy",
        "serial share",
    ]
    header += ["kernel values", "of peak", "probability"]
    print(markdown(header, [describe(workload, rate) for workload in chosen]))
    print(f"\nPeak: {rate / 1e9:.0f} GFLOP/s in float32")
    ratio = grid_search_ratio(generated_classes())
    print(f"Under GridSearchCV(n_jobs=2), default threads over one: {ratio:.2f}x")

    data = generated_classes(1_000_000)
    model = pysvm.SVC().fit(data.X[:50_000], data.y[:50_000])
    growth = measure(lambda: partial(model.predict, data.X), patience=0).megabytes
    print(f"Predicting {len(data.X):,} rows on {len(model.support_):,} vectors: {growth:.0f} MB")


if __name__ == "__main__":
    main()
