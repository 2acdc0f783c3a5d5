"""Narrow kernels, whose fits and predictions leave out the far rows."""

import numpy as np
import pytest
import scipy.sparse as sp
from numpy.testing import assert_allclose, assert_array_equal
from problems import NAMES, fit_noting_warning, make, outputs, traced
from reference import assert_optimal, check_model
from scipy.spatial.distance import cdist
from sklearn.model_selection import GridSearchCV

from pysvm import SVC, SVCCV, SVR


def waves(name, rows=8500, features=2, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.random((rows, features))
    y = np.sin(20 * X).prod(axis=1) + 0.2 * rng.standard_normal(rows)
    return X, y if name.endswith("SVR") else y > 0


def with_categories(X, count=40):
    """Each category is out of the others' reach, and the rows are mostly zeros."""
    rng = np.random.default_rng(1)
    return np.hstack([X, np.eye(count)[rng.zipf(1.3, len(X)) % count]])


def swept(model, X, y, weights=None):
    trace = traced(model.fit, X, y, weights)[1]
    assert {"sweeps", "local sums"} <= set(trace.paths)
    return trace


@pytest.mark.parametrize("name", NAMES)
def test_a_fit_is_optimal(name):
    X, y = waves(name, 9000)
    weights = np.random.default_rng(0).choice([0, 0.5, 1, 3], len(X), p=[0.04, 0.32, 0.32, 0.32])
    model = make(name, gamma=1000)
    swept(model, X, y, weights)
    assert_optimal(model, X, y, weights)


FLAWS = {
    "categories": with_categories,
    "missing values": lambda X: np.where(np.roll(X, 1, axis=0) < 0.2, -9999, X),
    "an offset": lambda X: X + 1e6,
    "equal rows": lambda X: X.round(1),
    "outliers": lambda X: X / np.roll(X, 1, axis=0) ** 0.5,
}


@pytest.mark.parametrize("flaw", FLAWS)
def test_awkward_rows_give_the_optimum(flaw):
    X, y = waves("SVC")
    X = FLAWS[flaw](X)
    model = SVC(C=10, gamma=1000)
    swept(model, X, y)
    if flaw == "missing values":  # the reference would lose digits to them
        X = np.where(X < 0, -2, X)
    assert_optimal(model, X, y)


@pytest.mark.parametrize("name", ["SVC", "SVR", "NuSVR"])
@pytest.mark.parametrize("C", [1e-8, 1e-3, 1e4])
def test_any_c_gives_the_optimum(name, C):
    X, y = waves(name, 4200 if name == "NuSVR" else 8300, 4)
    model = make(name, C=C, gamma=1000)
    assert "local sums" in traced(model.fit, X, y)[1].paths
    assert_optimal(model, X, y)


def test_three_classes_and_a_fine_tolerance():
    X, y = waves("SVR", 9500)
    labels = np.digitize(y, [0, 0.9])
    model = SVC(gamma=1000, tol=1e-8)
    swept(model, X, labels)
    assert_optimal(model, X, labels)


def test_threads_cache_and_container_do_not_change_a_bit():
    X, y = waves("SVC")
    X = with_categories(X)
    first = SVC(C=10, gamma=50, n_jobs=1)
    swept(first, X, y)
    for rows, more in (X, {"n_jobs": 5}), (X, {"cache_size": 1}), (sp.csr_array(X), {}):
        other = SVC(C=10, gamma=50, **more).fit(rows, y)
        assert_array_equal(sp.csr_array(other.dual_coef_).toarray(), first.dual_coef_)
        assert other.intercept_ == first.intercept_


@pytest.mark.parametrize("name", ["NuSVC", "SVR"])
@pytest.mark.parametrize("limit", [{"max_iter": 12_000}, {"max_time": 0.01}])
def test_a_fit_that_is_cut_short_keeps_its_sums(name, limit):
    X, y = waves(name)
    model = make(name, gamma=3000, tol=1e-9, **limit)
    message, trace = traced(fit_noting_warning, model, X, y)
    assert abs(model.dual_coef_.sum()) <= 1e-9 * np.abs(model.dual_coef_).sum()
    if "max_iter" in limit:
        assert "sweeps" in trace.paths
        assert "max_iter" in message
        assert model.n_iter_ == limit["max_iter"]
        assert check_model(model, X, y)[0].infeasibility < 1e-9


def test_a_warm_start_reaches_the_new_optimum():
    X, y = waves("SVR")
    model = SVR(gamma=1000, warm_start=True).fit(X, y)
    swept(model.set_params(C=3), X, y)
    assert_optimal(model, X, y)


def test_a_search_scores_as_plain_fits_do():
    X, y = waves("SVC")
    search = SVCCV(Cs=[1, 4], gammas=[2000], cv=3, tol=1e-7, refit=False)
    assert "sweeps" in traced(search.fit, X, y)[1].paths
    plain = GridSearchCV(SVC(gamma=2000, tol=1e-7), {"C": [1, 4]}, cv=3, refit=False).fit(X, y)
    assert_allclose(search.cv_results_["mean_test_score"], plain.cv_results_["mean_test_score"])


@pytest.mark.parametrize("name", ["SVC", "SVR"])
def test_predictions_are_those_of_the_whole_sum(name):
    X, y = waves(name, 8000, 3)
    model = make(name, C=10, gamma=2000).fit(X, y)
    rows = waves(name, 600, 3, seed=1)[0] * 1.4 - 0.2  # some are far outside
    values, trace = traced(outputs, model, rows)
    assert trace.kernel_values < 0.2 * len(rows) * len(model.support_)
    kernel = np.exp(-2000 * cdist(rows, model.support_vectors_, "sqeuclidean"))
    assert_allclose(values, kernel @ model.dual_coef_[0] + model.intercept_, rtol=0, atol=1e-10)
    assert_array_equal([outputs(model, row[np.newaxis])[0] for row in rows[:40]], values[:40])
    if name == "SVC":
        assert_array_equal(model.predict(rows), values > 0)


def test_many_classes_are_predicted_from_their_neighbours():
    X, y = waves("SVR", 6000, 3)
    model = SVC(C=10, gamma=2000).fit(X, np.digitize(y, [-0.3, 0, 0.3]))
    rows = waves("SVC", 600, 3, seed=1)[0] * 1.4 - 0.2
    values, trace = traced(outputs, model, rows)
    assert trace.kernel_values < 0.25 * len(rows) * len(model.support_)
    plain = model.to_sklearn()
    assert_allclose(values, outputs(plain, rows), rtol=0, atol=1e-9)
    assert_array_equal([outputs(model, row[np.newaxis])[0] for row in rows[:40]], values[:40])
    assert_array_equal(model.predict(rows), plain.predict(rows))

    model.intercept_ = np.zeros(6)  # far rows then vote by values that are out of reach
    rows = X[:200] + np.array([0, 0, 1.17])
    values, trace = traced(outputs, model, rows)
    assert "whole sum" in trace.paths
    assert_allclose(values, outputs(model.to_sklearn(), rows), rtol=1e-6, atol=1e-280)


def test_labels_are_screened_in_float32():
    X, y = waves("SVC", 30_000, 3)
    model = SVC(C=30, gamma=1000).fit(X, y)
    labels, trace = traced(model.predict, X[:2000])
    assert "screen" in trace.paths
    assert_array_equal(labels, model.decision_function(X[:2000]) > 0)


def test_a_wide_kernel_takes_the_usual_path():
    assert "local sums" not in traced(SVC().fit, *waves("SVC"))[1].paths
