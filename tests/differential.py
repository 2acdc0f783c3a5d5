"""Fit many random problems with pysvm and with scikit-learn, and compare the results.

    python tests/differential.py [problems] [first seed]

It fails on a crash, a hang, an error where scikit-learn has none, a gap above `tol` with no
warning, or a dual objective worse than scikit-learn's beyond tolerance.
"""

import collections
import faulthandler
import sys
import time
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import sklearn.svm
from problems import fit_noting_warning, make, random_problem
from reference import check_model, dense
from threadpoolctl import threadpool_limits

SECONDS_ALLOWED = 60


def peer_checks(problem):
    """scikit-learn's results, or None if it fails. Its steps are capped, since it can hang."""
    peer = getattr(sklearn.svm, problem.name)(**problem.parameters, max_iter=100_000)
    try:
        fit_noting_warning(peer, dense(problem.X), problem.y, problem.weights)
    except ValueError:
        return None
    return check_model(peer, problem.X, problem.y, problem.weights)


def judge(problem):
    """A fault, which starts with FAULT, or else how the fit ended."""
    model = make(problem.name, **problem.parameters)
    try:
        warning = fit_noting_warning(model, problem.X, problem.y, problem.weights)
    except ValueError as error:
        return f"FAULT: {error}" if peer_checks(problem) else "both refused"
    if warning:
        return f"warned: {warning.partition('.')[0].partition(':')[0]}"
    ours = check_model(model, problem.X, problem.y, problem.weights)
    if (gap := max(check.gap for check in ours)) > model.tol:
        return f"FAULT: no warning, but the gap is {gap:.3g}"
    if max(check.infeasibility for check in ours) > 1e-7:
        return "FAULT: infeasible"
    if model.kernel == "sigmoid":  # not convex, so two right answers may differ
        return "converged"
    # By convexity, an objective exceeds the least one by at most the gap times their distance.
    slack = 2 * model.tol * np.abs(dense(model.dual_coef_)).sum()
    for own, peer in zip(ours, peer_checks(problem) or ours, strict=True):
        allowed = min(slack, 1e-3 * abs(peer.objective) + model.tol) + 1e-12 * abs(peer.objective)
        if peer.infeasibility < 1e-9 and own.objective - peer.objective > allowed:
            return f"FAULT: objective {own.objective:.9g} against {peer.objective:.9g}"
    return "converged"


def run(seed):
    faulthandler.dump_traceback_later(SECONDS_ALLOWED, exit=True)  # a hang breaks the pool
    problem = random_problem(seed, sizes=(12, 40, 150, 400) * 6 + (2500,))
    start = time.perf_counter()
    with np.errstate(all="ignore"):
        verdict = judge(problem)
    faulthandler.cancel_dump_traceback_later()
    about = f"seed {seed}: {problem.name} {problem.X.shape} {problem.flaw} {problem.parameters}"
    return verdict, about, time.perf_counter() - start


def main(count=5000, first=0):
    tally = collections.Counter()
    with ProcessPoolExecutor(initializer=threadpool_limits, initargs=(1,)) as pool:
        for verdict, about, seconds in pool.map(run, range(first, first + count), chunksize=10):
            tally["FAULT" if verdict.startswith("FAULT") else verdict] += 1
            if verdict.startswith("FAULT") or seconds > 5:
                print(f"{verdict} ({seconds:.1f} s), {about}", flush=True)
    for verdict, number in tally.most_common():
        print(f"{number:6} {verdict}")
    return 1 if tally["FAULT"] else 0


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
