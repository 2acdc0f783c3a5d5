"""Problems that are large enough to start from a sample."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from problems import NAMES, make, sample, traced
from reference import assert_optimal, check_model

from pysvm import SVC

ROWS = 40_000
#: These keep the support vectors few, and so the tests quick.
PARAMETERS = {
    "SVC": {"C": 0.01},
    "NuSVC": {"nu": 0.6},
    "SVR": {"C": 0.1, "epsilon": 0.35},
    "NuSVR": {"C": 0.1, "nu": 0.1},
    "OneClassSVM": {"nu": 0.1},
}


def rows_for(name):
    X, y = sample(name, ROWS, 3)
    return (X, y) if name.endswith("SVR") else (X + y[:, np.newaxis] * [2, -2, 0], y)


def assert_optimal_on_a_sample(model, X, y, weights=None):
    (check,) = check_model(model, X, y, weights, most_rows=3000)
    assert max(check.gap, check.intercept_error) <= model.tol
    assert check.infeasibility < 1e-9


@pytest.mark.parametrize("name", NAMES)
def test_a_fit_is_optimal(name):
    X, y = rows_for(name)
    weights = np.random.default_rng(0).choice([0.5, 1, 3], ROWS)
    model, trace = traced(make(name, **PARAMETERS[name]).fit, X, y, weights)
    assert "start from a sample" in trace.paths
    assert trace.steps == np.sum(model.n_iter_)
    assert_optimal_on_a_sample(model, X, y, weights)


def test_few_support_vectors_that_are_mostly_free():
    X, y = sample("SVC", ROWS, 8)
    X += 2 * y[:, np.newaxis]
    model, trace = traced(SVC(C=100).fit, X, y)
    assert "start from a sample" in trace.paths
    assert np.mean(abs(model.dual_coef_) < 100) > 0.5
    assert_optimal(model, X, y)


def test_the_start_saves_kernel_values_and_threads_change_no_bit():
    X = rows_for("OneClassSVM")[0]
    model, trace = traced(make("OneClassSVM", nu=0.2, n_jobs=1).fit, X)
    assert trace.kernel_values < 1.25 * ROWS * len(model.support_)
    assert_array_equal(model.dual_coef_, make("OneClassSVM", nu=0.2, n_jobs=3).fit(X).dual_coef_)


@pytest.mark.parametrize("name", ["SVC", "NuSVC"])
@pytest.mark.parametrize("weight", [1, 1e4])
def test_a_class_that_the_sample_misses(name, weight):
    X, y = sample(name, ROWS, 3)[0], np.arange(ROWS) < 3
    X[y] += 4
    model = make(name, **({"nu": 1e-4} if name == "NuSVC" else {}))
    weights = np.where(y, weight, 1)
    assert_optimal_on_a_sample(model.fit(X, y, weights), X, y, weights)


@pytest.mark.parametrize("limit", [{"max_iter": 10**8}, {"max_time": 1e4}])
def test_a_fit_that_may_be_cut_off_makes_no_guess(limit):
    assert "start from a sample" not in traced(SVC(C=0.01, **limit).fit, *rows_for("SVC"))[1].paths
