"""Fits that take the peers hours, beside another build of pysvm."""

import argparse
import json
import re
import subprocess
import sys
import sysconfig
import time
from functools import partial
from pathlib import Path

import numpy as np
from reference import largest_gap
from report import markdown
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from timing import best_time, duration
from workloads import Data, Workload, flights, forest_cover, ijcnn1, overlapping_classes, robot_arm

import pysvm

CHECKED_ROWS = 2000
PATIENCE = 2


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
        Workload("noisy-500k", "SVC", {}, partial(overlapping_classes, 500_000)),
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
        Workload("covtype-default", "SVC", {}, partial(forest_cover, folder, StandardScaler())),
        Workload("flights-svr", "SVR", {}, partial(flights, folder)),
        Workload(
            "kin40k-svr",
            "SVR",
            {"C": 100, "gamma": 0.25, "epsilon": 0.02},
            partial(robot_arm, folder),
        ),
        Workload("ijcnn1-rbf", "SVC", {"C": 32, "gamma": 2}, partial(ijcnn1, folder)),
        *generated,
    ]


def run(workload):
    X, X_test, y, _ = workload.load()
    model, fit = best_time(lambda: workload.model(pysvm).fit(X, y), PATIENCE)
    times = {"fit": fit, "predict": best_time(lambda: model.predict(X_test), PATIENCE)[1]}
    return times | {"shape": X.shape, "gap": largest_gap(model, X, y, most_rows=CHECKED_ROWS)}


def run_on(build, name):
    """In a process that finds `build` first. -S keeps an editable install out of its way."""
    folders = [str(build), *sys.path, sysconfig.get_path("purelib")]
    code = f"import sys; sys.path[:0] = {folders!r}; import large; large.main()"
    command = [sys.executable, "-S", "-c", code, *sys.argv[1:], "--only", name]
    return json.loads(subprocess.check_output(command))


def on_more_cores(workload, on_all):
    """From a fit on one thread whose jobs are timed. The rest of its work is shared evenly."""
    X, _, y, _ = workload.load()
    trace = pysvm._core.Trace()
    trace.times_jobs = True
    start = time.perf_counter()
    trace.record(lambda: workload.model(pysvm, n_jobs=1).fit(X, y))
    whole = time.perf_counter() - start
    chain = 1 - trace.spared_seconds / whole
    return [
        f"{1 - trace.shared_seconds / whole:.1%}",
        f"{whole / on_all:.2f}x",
        *(f"{1 / (chain + (1 - chain) / cores):.0f}x" for cores in (16, 64)),
    ]


def row_for(workload, options):
    ours, baseline = run(workload), options.baseline
    theirs = baseline and run_on(baseline, workload.name)
    row = [workload.name, "{:,} × {:,}".format(*ours["shape"])]
    for call in ("fit", "predict"):
        row += [duration(ours[call]), f"{theirs[call] / ours[call]:.1f}x" if theirs else "-"]
    row += [f"{ours['gap']:.1e}", *(on_more_cores(workload, ours["fit"]) if options.cores else [])]
    print(*row, file=sys.stderr)
    return row


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="a folder of public data")
    parser.add_argument("--baseline", type=Path, help="a folder with another build of pysvm")
    parser.add_argument("--cores", action="store_true", help="also fit on one thread")
    parser.add_argument("-k", default="", help="a pattern that the workloads' names must hold")
    parser.add_argument("--only", help=argparse.SUPPRESS)
    options = parser.parse_args()
    workloads = {w.name: w for w in large_workloads(options.data) if re.search(options.k, w.name)}
    if options.only:
        print(json.dumps(run(workloads[options.only])))
        return
    header = ["workload", "training set", "fit", "speed-up", "predict", "speed-up", "KKT gap"]
    header += ["serial", "over one thread", "16 cores", "64 cores"] if options.cores else []
    print(markdown(header, [row_for(w, options) for w in workloads.values()]))


if __name__ == "__main__":
    main()
