"""liblinear-multicore, set up as scikit-learn sets up its own copy of LIBLINEAR."""

import copy
import os
from functools import partial

import numpy as np
import scipy.sparse as sp
from liblinear import liblinearutil

#: LIBLINEAR's numbers for its solvers.
_ONLY_SOLVER = {"hinge": 3, "epsilon_insensitive": 13}
_L1, _DUAL, _PRIMAL = 5, 1, 2


def fit_call(model, X, y):
    """Trains with the parameters of `model`. Dense rows are made sparse first, off the clock."""
    solver = _ONLY_SOLVER.get(model.loss, _DUAL if X.shape[0] < X.shape[1] else _PRIMAL)
    solver = _L1 if getattr(model, "penalty", "") == "l1" else solver
    options = f"-q -s {solver} -c {model.C} -e {model.tol} -B 1 -p {getattr(model, 'epsilon', 0)}"
    if solver != _ONLY_SOLVER["epsilon_insensitive"]:  # it has no threads
        options += f" -m {os.process_cpu_count()}"
    return partial(_train, sp.csr_matrix(X, dtype=float), np.asarray(y, float), options)


def _train(X, y, options):
    return liblinearutil.train(y, X, options)


def as_estimator(trained, like):
    """A copy of a fitted estimator, with the coefficients that `fit_call` gave."""
    model, places = copy.copy(like), [0]
    if hasattr(like, "classes_"):
        places = np.argsort(trained.get_labels())[-len(like.coef_) :]
    coefficients, intercepts = zip(*(trained.get_decfun(int(k)) for k in places), strict=True)
    model.coef_, model.intercept_ = np.array(coefficients), np.array(intercepts)
    return model
