"""Fits that take the peers hours, beside another build of pysvm. Each is timed once."""

import argparse
import json
import subprocess
import sys
import sysconfig
import time
from functools import partial
from pathlib import Path

import numpy as np
from reference import largest_gap
from report import markdown
from sklearn.preprocessing import MinMaxScaler
from timing import duration
from workloads import Data, Workload, forest_cover

import pysvm

CHECKED_ROWS = 2000


def waves(rows, features, frequency, noise, *, classes):
    """A function that varies quickly over the unit cube, and so needs a narrow kernel."""
    rng = np.random.default_rng(1)
    X = rng.random((rows + 20_000, features))
    phases = X @ rng.normal(0, frequency, (features, 30)) + rng.uniform(0, 2 * np.pi, 30)
    y = np.cos(phases).sum(axis=1) / 4 + noise * rng.standard_normal(len(X))
    y = y > 0 if classes else y
    return Data(X[:rows], X[rows:], y[:rows], y[rows:])


def large_workloads(folder):
    labels = partial(waves, 60_000, 3, 20, 0.2, classes=True)
    curve = partial(waves, 40_000, 3, 20, 0.1, classes=False)
    generated = [
        Workload("waves-svc", "SVC", {"C": 10, "gamma": 300}, labels),
        Workload("waves-nusvc", "NuSVC", {"nu": 0.25, "gamma": 300}, labels),
        Workload("waves-oneclass", "OneClassSVM", {"nu": 0.1, "gamma": 300}, labels),
        Workload("waves-svr", "SVR", {"C": 3, "gamma": 300}, curve),
        Workload("waves-nusvr", "NuSVR", {"gamma": 300}, curve),
    ]
    if folder is None:
        return generated
    narrow, forest = {"C": 32, "gamma": 32}, partial(forest_cover, folder, MinMaxScaler())
    return [
        Workload("covtype-100k", "SVC", narrow, partial(forest, 100_000)),
        Workload("covtype-all", "SVC", narrow, forest),
        *generated,
    ]


def run(workload):
    X, X_test, y, _ = workload.load()
    start = time.perf_counter()
    model = workload.model(pysvm).fit(X, y)
    fitted = time.perf_counter()
    model.predict(X_test)
    times = {"fit": fitted - start, "predict": time.perf_counter() - fitted}
    return times | {"shape": X.shape, "gap": largest_gap(model, X, y, most_rows=CHECKED_ROWS)}


def run_on(build, name):
    """In a process that finds `build` first. -S keeps an editable install out of its way."""
    folders = [str(build), *sys.path, sysconfig.get_path("purelib")]
    code = f"import sys; sys.path[:0] = {folders!r}; import large; large.main()"
    command = [sys.executable, "-S", "-c", code, *sys.argv[1:], "--only", name]
    return json.loads(subprocess.check_output(command))


def row_for(workload, baseline):
    ours = run(workload)
    theirs = baseline and run_on(baseline, workload.name)
    row = [workload.name, "{:,} × {:,}".format(*ours["shape"])]
    for call in ("fit", "predict"):
        row += [duration(ours[call]), f"{theirs[call] / ours[call]:.1f}x" if theirs else "-"]
    return [*row, f"{ours['gap']:.1e}"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="a folder of public data")
    parser.add_argument("--baseline", type=Path, help="a folder with another build of pysvm")
    parser.add_argument("-k", default="", help="only the workloads with this in their name")
    parser.add_argument("--only", help=argparse.SUPPRESS)
    options = parser.parse_args()
    workloads = {w.name: w for w in large_workloads(options.data) if options.k in w.name}
    if options.only:
        print(json.dumps(run(workloads[options.only])))
        return
    header = ["workload", "training set", "fit", "speed-up", "predict", "speed-up", "KKT gap"]
    print(markdown(header, [row_for(w, options.baseline) for w in workloads.values()]))


if __name__ == "__main__":
    main()
