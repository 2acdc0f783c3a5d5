"""The kernels that scikit-learn's SVMs lack, against their definitions and its pairwise module."""

import pickle

import numpy as np
import pytest
import scipy.sparse as sp
import sklearn.svm
from numpy.testing import assert_allclose, assert_array_equal
from problems import NAMES, make, outputs, sample, traced
from reference import BY_DEFINITION, assert_optimal, dense, kernel_values, numeric_gamma
from sklearn.metrics import pairwise
from sklearn.model_selection import GridSearchCV

import pysvm
from pysvm import SVC, SVCCV, SVR

each_kernel = pytest.mark.parametrize("kernel", BY_DEFINITION)


def rows_for(kernel, name="SVC", *arguments, **options):
    """The first row is empty."""
    X, y = sample(name, *arguments, **options)
    X[0] = 0
    return abs(X) if kernel in ("chi2", "intersection") else X, y


def plain_sum(model, X, rows):
    values = kernel_values(model, numeric_gamma(model, X), rows, model.support_vectors_)
    return values @ dense(model.dual_coef_)[0] + model.intercept_


@pytest.mark.parametrize("kernel", ["laplacian", "chi2", "cosine"])
def test_values_are_those_of_the_pairwise_module(kernel):
    X, y = rows_for(kernel, "SVR", density=0.7)
    model = SVR(kernel=kernel, gamma=0.3, epsilon=0).fit(X, y)
    theirs = pairwise.pairwise_kernels(X, X[model.support_], kernel, filter_params=True, gamma=0.3)
    model.dual_coef_, model.intercept_ = np.eye(len(model.support_)), np.zeros(len(model.support_))
    assert_allclose(model.predict(X), theirs, atol=1e-14)


@each_kernel
@pytest.mark.parametrize("name", NAMES)
def test_the_model_is_scikit_learns_on_the_precomputed_matrix(name, kernel):
    X, y = rows_for(kernel, name, classes=3, density=0.8)
    X = abs(X) if name == "OneClassSVM" else X  # around the origin, a cosine has no region
    X.setflags(write=False)
    options = {"tol": 1e-10} | ({"nu": 0.8} if name == "NuSVC" else {})
    model = make(name, kernel=kernel, **options).fit(X, y)
    matrix = kernel_values(model, numeric_gamma(model, X), X, X)
    theirs = getattr(sklearn.svm, name)(kernel="precomputed", **options).fit(matrix, y)
    assert_allclose(outputs(model, X), outputs(theirs, matrix), atol=1e-4)
    rows = sp.csr_array(X)
    assert_array_equal(
        outputs(make(name, kernel=kernel, **options).fit(rows, y), rows), outputs(model, X)
    )


@each_kernel
@pytest.mark.parametrize(
    ("layout", "form", "shape", "density"),
    [
        ("dense", "tiled", (2300, 6), 1.0),
        ("dense", "tabulated", (120, 2200), 1.0),
        ("sparse", "tiled", (900, 40), 0.08),
        ("inverted", "tiled", (400, 600), 0.005),
    ],
)
def test_each_layout_is_optimal_and_predicts_the_plain_sum(kernel, layout, form, shape, density):
    X, y = rows_for(kernel, "SVC", *shape, density=density)
    model, trace = traced(SVC(kernel=kernel).fit, X, y)
    assert (trace.plan["layout"], trace.plan["form"]) == (layout, form)
    assert_optimal(model, X, y)
    rows = rows_for(kernel, "SVC", 220, shape[1], seed=1, density=density)[0]
    expected = plain_sum(model, X, rows)
    assert_allclose(model.decision_function(rows), expected, atol=1e-10)
    assert_array_equal(model.predict(rows), expected > 0)


@each_kernel
@pytest.mark.parametrize("size", [1e-60, 1e-21, 1e21, 1e60])
def test_rows_beyond_the_range_of_float32(kernel, size):
    X, y = rows_for(kernel, rows=250)
    C = 1 / size if kernel == "intersection" else 1
    model, usual = (
        SVC(kernel=kernel, C=C, tol=1e-6).fit(X * size, y),
        SVC(kernel=kernel, tol=1e-6).fit(X, y),
    )
    assert_allclose(model.decision_function(X * size), usual.decision_function(X), atol=1e-4)
    assert_array_equal(model.predict(X * size), model.decision_function(X * size) > 0)


@pytest.mark.parametrize(("kernel", "path"), [("cosine", "normals"), ("tanimoto", "screen")])
def test_labels_of_rows_far_smaller_or_larger_than_the_vectors(kernel, path):
    X, y = rows_for(kernel, rows=1500, features=30)
    model, rows = SVC(kernel=kernel).fit(X, y), X[:240] * np.logspace(-50, 50, 240)[:, np.newaxis]
    labels, trace = traced(model.predict, rows)
    assert path in trace.paths
    assert_array_equal(labels, plain_sum(model, X, rows) > 0)


@pytest.mark.parametrize("kernel", ["cosine", "tanimoto"])
def test_a_row_whose_norm_overflows_is_refused(kernel):
    X, y = rows_for(kernel)
    with pytest.raises(OverflowError, match="squared norm overflows"):
        SVC(kernel=kernel).fit(X, y).predict(1e200 * X)


@pytest.mark.parametrize("kernel", ["laplacian", "chi2"])
def test_close_rows_far_from_the_centre(kernel):
    X, y = rows_for("chi2", rows=200)
    X[::2, 0] += 1e12
    model = SVC(kernel=kernel, gamma=0.5).fit(X, y)
    assert_optimal(model, X, y)
    assert_allclose(model.decision_function(X), plain_sum(model, X, X), atol=1e-9)


def test_a_narrow_laplacian_goes_by_neighbourhoods():
    X = np.random.default_rng(0).random((4500, 2))
    y = np.sin(40 * X[:, 0]) * np.sin(40 * X[:, 1]) > 0
    model, trace = traced(SVC(kernel="laplacian", gamma=400).fit, X, y)
    assert "local sums" in trace.paths
    assert_optimal(model, X, y)


@each_kernel
def test_a_search_scores_as_gridsearchcv_does(kernel):
    X, y = rows_for(kernel, rows=120)
    has_gamma = kernel in ("laplacian", "chi2")
    grid = {"C": [0.5, 4.0]} | ({"gamma": ["scale", 0.2]} if has_gamma else {})
    ours = SVCCV(kernel=kernel, tol=1e-8, **{f"{name}s": values for name, values in grid.items()})
    theirs = GridSearchCV(SVC(kernel=kernel, tol=1e-8), grid)
    assert_allclose(*(search.fit(X, y).cv_results_["mean_test_score"] for search in (ours, theirs)))


@pytest.mark.parametrize("form", [np.asarray, sp.csr_array])
@pytest.mark.parametrize("kernel", ["chi2", "intersection"])
def test_negative_values_are_refused(kernel, form):
    X, y = rows_for(kernel)
    model, spoilt = SVC(kernel=kernel).fit(form(X), y), X.copy()
    spoilt[3, 2] = -0.25
    message = f"Negative values .* {kernel!r} kernel.* -0.25"
    for fit in (model.fit, SVCCV(kernel=kernel).fit):
        with pytest.raises(ValueError, match=message):
            fit(form(spoilt), y)
    with pytest.raises(ValueError, match=message):
        model.predict(form(spoilt))


@each_kernel
@pytest.mark.parametrize("form", [np.asarray, sp.csr_array])
@pytest.mark.parametrize("name", ["SVC", "SVR", "OneClassSVM"])
def test_the_twin_has_the_same_outputs(name, form, kernel):
    X, y = rows_for(kernel, name, classes=3, density=0.8)
    model = make(name, kernel=kernel).fit(form(X), y)
    twin = pickle.loads(pickle.dumps(model.to_sklearn()))
    assert_allclose(outputs(twin, form(X[:30])), outputs(model, form(X[:30])), atol=1e-10)


@each_kernel
def test_formats_that_lack_the_kernel_say_so(kernel, tmp_path):
    model = SVC(kernel=kernel).fit(*rows_for(kernel))
    with pytest.raises(ValueError, match=f"{kernel!r} kernel, which LIBSVM lacks"):
        pysvm.save_libsvm_model(model, tmp_path / "model")
    assert not list(tmp_path.iterdir())
