"""Smooth kernels on few features, where SMO crawls and the interior-point method takes over."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from problems import fit_noting_warning, make, sample, traced
from reference import assert_optimal
from sklearn.datasets import make_circles

from pysvm import SVC, NuSVC


@pytest.mark.parametrize(
    ("name", "parameters"),
    [
        ("SVC", {"C": 1e6}),
        ("SVR", {"C": 1e5}),
        ("NuSVR", {"C": 1e5}),
        ("SVR", {"C": 1e4, "kernel": "poly", "coef0": 1}),
    ],
)
def test_a_fit_is_optimal_on_any_threads(name, parameters):
    X, y = sample(name, 1200, 4 if "kernel" in parameters else 2)
    weights = np.random.default_rng(0).choice([0, 0.5, 1, 3], len(X))
    model, trace = traced(make(name, **parameters, n_jobs=1).fit, X, y, weights)
    assert {"pivoted cholesky", "interior point"} <= set(trace.paths)
    assert_optimal(model, X, y, weights)
    other = make(name, **parameters, n_jobs=3).fit(X, y, weights)
    assert_array_equal(model.dual_coef_, other.dual_coef_)


def test_a_tiny_margin_is_resolved():
    X, y = make_circles(500, noise=0.2, random_state=1)
    model = NuSVC(nu=0.58).fit(X, y)
    assert abs(model.dual_coef_).max() > 1e5
    assert_optimal(model, X, y)


def test_no_margin_is_reported_soon():
    model = NuSVC(nu=0.4)
    warning = fit_noting_warning(model, *make_circles(1000, noise=0.2, random_state=0))
    assert warning.startswith("The margin is zero")
    assert model.n_iter_[0] < 100_000


def test_a_kernel_of_high_rank_is_left_to_smo():
    X, y = sample("SVC", 2500, 5)
    model, trace = traced(SVC(C=1e3).fit, X, y)
    assert trace.paths["pivoted cholesky"] <= 2
    assert "interior point" not in trace.paths
    assert_optimal(model, X, y)
