"""How soon a fit answers `max_time` and Ctrl-C, in problems that dwell in each of its phases."""

import argparse
import os
import signal
import threading
import time
import warnings
from contextlib import suppress
from functools import partial

import numpy as np
import scipy.sparse as sp
from report import markdown
from timing import duration

import pysvm

WAITS = (0.02, 0.1, 0.3, 0.7, 1.5)


def noise(rows, features, classes=2):
    rng = np.random.default_rng(0)
    return rng.standard_normal((rows, features), np.float32), rng.integers(classes, size=rows)


def text(rows):
    rng = np.random.default_rng(0)
    X = sp.random_array((rows, 100_000), density=3e-4, format="csr", rng=rng)
    return X, rng.integers(2, size=rows)


def given(rows):
    X, y = noise(rows, 20)
    return X @ X.T, y


CASES = {
    "set-up, many rows": (pysvm.SVC(), partial(noise, 3_000_000, 8)),
    "set-up, text": (pysvm.SVC(), partial(text, 300_000)),
    "a narrow kernel": (pysvm.SVC(gamma=300), partial(noise, 1_000_000, 3)),
    "the start of NuSVC": (pysvm.NuSVC(), partial(noise, 500_000, 20)),
    "the start of OneClassSVM": (pysvm.OneClassSVM(), partial(noise, 500_000, 20)),
    "NuSVR": (pysvm.NuSVR(), partial(noise, 1_000_000, 8)),
    "a table of dot products": (pysvm.SVC(), partial(noise, 3000, 20_000)),
    "a given kernel": (pysvm.SVC(kernel="precomputed"), partial(given, 10_000)),
    "interior point, many rows": (pysvm.SVC(kernel="linear"), partial(noise, 1_000_000, 20)),
    "interior point, many features": (pysvm.SVC(kernel="linear"), partial(noise, 20_000, 1000)),
    "Newton steps": (pysvm.SVR(C=1e6, gamma=0.01), partial(noise, 6000, 8)),
    "many pairs": (pysvm.SVC(), partial(noise, 10_000, 20, 1000)),
    "many linear pairs": (pysvm.SVC(kernel="linear"), partial(noise, 10_000, 200, 1000)),
    "LinearSVC, many rows": (pysvm.LinearSVC(loss="hinge"), partial(noise, 3_000_000, 20)),
    "LinearSVC, many features": (pysvm.LinearSVC(loss="hinge"), partial(noise, 8000, 2000)),
    "LinearSVC, many classes": (pysvm.LinearSVC(), partial(noise, 100_000, 100, 1000)),
    "LinearSVC, joint": (
        pysvm.LinearSVC(multi_class="crammer_singer"),
        partial(noise, 200_000, 20, 30),
    ),
    "LinearSVC, L1 on text": (pysvm.LinearSVC("l1", C=10), partial(text, 300_000)),
    "probabilities": (pysvm.SVC(probability=True), partial(noise, 15_000, 20)),
}


def deadline_delay(model, data, wait):
    start = time.perf_counter()
    model.set_params(max_time=wait).fit(*data)
    return time.perf_counter() - start - wait


def interruption_delay(call, wait):
    threading.Timer(wait, os.kill, (os.getpid(), signal.SIGINT)).start()
    start = time.perf_counter()
    with suppress(KeyboardInterrupt):
        call()
        time.sleep(wait + 1)
    return time.perf_counter() - start - wait


def slowest(delay):
    return duration(max(0, *map(delay, WAITS)))


def fit_delays(model, data):
    interrupted = slowest(partial(interruption_delay, partial(model.fit, *data)))
    return [interrupted, slowest(partial(deadline_delay, model, data))]


def prediction_delay():
    X, y = noise(1_000_000, 20)
    model = pysvm.SVC().fit(X[:20_000], y[:20_000])
    return slowest(partial(interruption_delay, partial(model.predict, X)))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-k", default="", help="only the cases with this in their name")
    part = parser.parse_args().k
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    warnings.simplefilter("ignore")
    rows = [
        [name, *fit_delays(model, load())] for name, (model, load) in CASES.items() if part in name
    ]
    if part in "prediction":
        rows.append(["prediction", prediction_delay(), "-"])
    print(markdown(["phase", "Ctrl-C", "max_time"], rows))


if __name__ == "__main__":
    main()
