"""Hard numerics: solved where float64 can solve them, and explained where it cannot."""

import numpy as np
import pytest
import scipy.sparse as sp
import sklearn.svm
from numpy.testing import assert_allclose, assert_array_equal
from problems import NAMES, fit_noting_warning, make, outputs, sample
from reference import assert_optimal, largest_gap
from scipy.spatial.distance import cdist
from sklearn.datasets import load_iris
from sklearn.exceptions import ConvergenceWarning

from pysvm import SVC, SVR, NuSVC, NuSVR, OneClassSVM

each_container = pytest.mark.parametrize("container", [np.asarray, sp.csr_matrix])
each_size = pytest.mark.parametrize("rows", [60, 600])
with_C = pytest.mark.parametrize("name", ["SVC", "SVR", "NuSVR"])


def feasible(name, **parameters):
    return make(name, **({"nu": 0.8} if name == "NuSVC" else {}) | parameters)


@each_container
@each_size
@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("flaw", ["scales", "timestamps", "outliers", "constant column"])
def test_awkward_columns_are_solved(flaw, name, kernel, rows, container):
    X, y = sample(name, rows, 3)
    if flaw == "scales":
        X *= [1e-1, 1e2, 1e4] if name == "OneClassSVM" else [1, 1e3, 1e5]
    elif flaw == "timestamps":
        X[:, 1] += 1e3 if (name, kernel) == ("OneClassSVM", "linear") else 1.7e9
    elif flaw == "outliers":
        X[[3, 10, 30]] *= 1e4 if kernel == "linear" else 1e12
    else:
        X[:, 2] = 7
    model = feasible(name, kernel=kernel, gamma=0.3).fit(container(X), y)
    assert_optimal(model, X, y)


@each_container
@pytest.mark.parametrize("far", [slice(3), slice(None, None, 3)])
@pytest.mark.parametrize(("features", "density"), [(3, 1), (1100, 0.02), (100, 0.05), (1100, 0.4)])
def test_rbf_between_far_clusters_uses_differences(container, far, features, density):
    X, y = sample("SVC", 120, features, density=density)
    X /= np.sqrt(features * density / 3)
    X[far, :3] += 1e9
    model = SVC(gamma=0.5).fit(container(X), y)
    assert_optimal(model, X, y)
    kernel = np.exp(-0.5 * cdist(X, X[model.support_], "sqeuclidean"))
    expected = kernel @ sp.csr_matrix(model.dual_coef_).toarray()[0] + model.intercept_
    assert_allclose(model.decision_function(X), expected, atol=1e-9)


def test_a_timestamp_beside_sparse_columns():
    X, y = sample("SVC", 300, 200, density=0.03)
    X[:, 5] = np.arange(300) % 4
    expected = SVC(gamma=0.1, tol=1e-8).fit(X, y).decision_function(X)
    X[:, 5] += 1.7e9
    X = sp.csr_matrix(X)
    assert_allclose(SVC(gamma=0.1, tol=1e-8).fit(X, y).decision_function(X), expected, atol=1e-6)


@each_size
@with_C
@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize("C", [1e-10, 1e-4, 1e5, 1e10])
def test_extreme_c_is_solved(C, kernel, name, rows):
    X, y = sample(name, rows)
    model = make(name, kernel=kernel, C=C)
    if (C, kernel, rows) == (1e10, "linear", 600) and name != "SVC":
        # Hundreds of terms of 1e10 cancel in each residual: two float64 sums differ by over tol.
        assert "Rounding error" in fit_noting_warning(model, X, y)
        assert largest_gap(model, X, y) < 1e-2
    else:
        assert_optimal(model.fit(X, y), X, y)


@with_C
@pytest.mark.parametrize("rows", [200, 600, 3000])
def test_cancelling_terms_never_hide_a_gap(name, rows):
    for seed in range(6):
        X, y = sample(name, rows, seed=seed)
        model = make(name, kernel="linear", C=1e10)
        assert fit_noting_warning(model, X, y) or largest_gap(model, X, y) <= model.tol


def test_rounding_dust_does_not_tip_the_intercept():
    # The falling variables add up to exactly 15 bounds, so none is free.
    X, y = sample("NuSVR", 60, 2)
    model = NuSVR(kernel="linear", tol=1e-8)
    orders = (np.random.RandomState(seed).permutation(60) for seed in range(300))
    assert np.ptp([model.fit(X[order], y[order]).intercept_ for order in orders]) < 1e-6


@each_size
@pytest.mark.parametrize("name", ["SVC", "SVR"])
def test_infinite_c_is_solved_if_it_can_be_and_explained_if_not(name, rows):
    X, y = sample(name, rows)
    assert_optimal(make(name, C=np.inf).fit(X, y), X, y)
    with pytest.warns(ConvergenceWarning, match="lower C"):
        model = make(name, kernel="linear", C=np.inf).fit(X, y)
    assert model.score(X, y) > 0.6


def test_steep_polynomial_beyond_float32():
    X, y = (part[50:] for part in load_iris(return_X_y=True))
    model = SVC(kernel="poly", degree=8, gamma=2500.0)
    warning = fit_noting_warning(model, X, y)
    assert model.score(X, y) == 1 or "float64" in warning
    X, y = sample("SVC", 300, 20)
    assert_optimal(SVC(kernel="poly", degree=5, gamma=1e12).fit(X, y), X, y)


@pytest.mark.parametrize("name", NAMES)
def test_overflow_is_refused(name):
    X, y = sample(name)
    with pytest.raises(ValueError, match="not finite"):
        make(name, kernel="poly", gamma=1e200).fit(X, y)


@pytest.mark.parametrize("name", ["SVC", "SVR", "NuSVR", "OneClassSVM"])
def test_indefinite_kernels_end_on_a_stationary_point(name):
    X, y = sample(name, 300)
    noise = np.random.RandomState(0).randn(300, 300)
    for K in (noise + noise.T, -cdist(X, X)):
        assert_optimal(make(name, kernel="precomputed").fit(K, y), K, y)
    assert_optimal(make(name, kernel="sigmoid", gamma=2.0).fit(X + 1e9, y), X + 1e9, y)


def test_an_asymmetric_kernel_ends():
    K = np.random.RandomState(0).randn(40, 40)
    model, y = SVC(kernel="precomputed"), np.arange(40) % 2
    if not fit_noting_warning(model, K, y):
        assert_optimal(model, K, y)


@each_size
@pytest.mark.parametrize("C", [1, 1e8])
def test_duplicates_with_opposite_labels_are_all_at_the_bound(C, rows):
    X = np.tile(sample("SVC", rows // 2)[0], (2, 1))
    model = SVC(C=C).fit(X, np.arange(rows) < rows // 2)
    assert_allclose(abs(model.dual_coef_), np.full((1, rows), C), rtol=1e-2)
    assert_allclose(model.decision_function(X), 0, atol=1)


@each_container
@pytest.mark.parametrize("value", [0.0, 0.1, 3.0])
def test_constant_data(value, container):
    X = container(np.full((9, 2), value))
    assert_array_equal(SVC().fit(X, np.arange(9) < 6).predict(X), True)
    assert_allclose(SVR(epsilon=0).fit(X, np.arange(9)).predict(X), 4)
    assert_array_equal(OneClassSVM().fit(X).predict([[value, value], [9, 9]]), [1, -1])
    with pytest.warns(ConvergenceWarning, match="margin is zero"):
        NuSVC().fit(X, np.arange(9) % 2)


@pytest.mark.parametrize("name", ["SVR", "NuSVR"])
@pytest.mark.parametrize(("factor", "offset"), [(1e-9, 0), (1, 1e9), (1e9, 0)])
def test_the_units_of_the_targets_do_not_matter(name, factor, offset):
    X, y = sample(name, 200)
    expected = make(name, tol=1e-7).fit(X, y).predict(X)
    model = make(name, C=factor, **({"epsilon": 0.1 * factor} if name == "SVR" else {}))
    predictions = model.fit(X, y * factor + offset).predict(X)
    assert_allclose((predictions - offset) / factor, expected, atol=1e-2)


def test_nu_near_zero():
    X, y = sample("SVC")
    hard = SVC(C=np.inf, tol=1e-7).fit(X, y).decision_function(X)
    assert_allclose(NuSVC(nu=1e-9).fit(X, y).decision_function(X), hard, atol=2e-2)
    model = OneClassSVM(nu=1e-9).fit(X)
    assert (model.score_samples(X) / model.offset_).min() > 0.98
    assert_optimal(NuSVR(nu=1e-9).fit(X, X[:, 0]), X, X[:, 0])


@pytest.mark.parametrize("name", ["NuSVC", "NuSVR", "OneClassSVM"])
def test_nu_one_is_the_limit(name):
    X, y = sample(name)
    near = make(name, nu=1 - 1e-9, tol=1e-7).fit(X, y)
    assert_allclose(outputs(make(name, nu=1, tol=1e-7).fit(X, y), X), outputs(near, X), atol=1e-3)


def test_one_class_with_tiny_kernel_values():
    X = sample("OneClassSVM", 300)[0] + 3
    expected = OneClassSVM(kernel="linear", tol=1e-8).fit(X).decision_function(X)
    small = OneClassSVM(kernel="linear").fit(X * 1e-6).decision_function(X * 1e-6)
    assert_allclose(small * 1e12, expected, atol=1e-3 * abs(expected).max())


def test_nu_svr_with_a_slack_tube_meets_tol_as_the_model_shows_it():
    X, y = sample("NuSVR", 150, 20)
    model = NuSVR(C=1000, nu=0.9).fit(X, y)
    assert_optimal(model, X, y)


@each_size
@pytest.mark.parametrize("name", NAMES)
def test_tol_below_rounding_error_warns_and_is_as_good_as_can_be(name, rows):
    X, y = sample(name, rows)
    with pytest.warns(ConvergenceWarning, match="gap reached"):
        model = feasible(name, tol=1e-20).fit(X, y)
    assert model.kkt_gap_.max() < 1e-10
    assert_allclose(outputs(model, X), outputs(feasible(name, tol=1e-8).fit(X, y), X), atol=1e-5)


@pytest.mark.parametrize("nu", [0.2, 0.5, 0.8])
@pytest.mark.parametrize("kernel", ["sigmoid", "precomputed"])
def test_nu_svc_with_a_negative_margin_is_not_inverted(kernel, nu):
    X, y = load_iris(return_X_y=True)
    X = -X @ X.T if kernel == "precomputed" else X
    ours, theirs = NuSVC(kernel=kernel, nu=nu), sklearn.svm.NuSVC(kernel=kernel, nu=nu).fit(X, y)
    assert "not positive definite" in fit_noting_warning(ours, X, y)
    assert ours.score(X, y) > theirs.score(X, y) - 0.1
