"""QuantileSVR, against the KKT conditions of the pinball loss."""

import numpy as np
import pytest
import sklearn.svm
from numpy.testing import assert_allclose, assert_array_equal
from problems import sample, traced
from reference import kernel_product, numeric_gamma, violation
from sklearn.metrics import d2_pinball_score

from pysvm import QuantileSVR


def fanning(rows, seed=0):
    """Noise that grows from left to right."""
    rng = np.random.default_rng(seed)
    x = rng.uniform(0, 6, rows)
    return x[:, np.newaxis], np.sin(x) + (0.1 + x / 10) * rng.standard_normal(rows)


def assert_optimal(model, X, y, weights, most_rows=None):
    rows = np.flatnonzero(weights)
    for quantile, coefficients in zip(model.quantiles_, model.dual_coef_, strict=True):
        beta = np.bincount(model.support_, coefficients, len(y))[rows]
        lower, upper = np.outer([quantile - 1, quantile], model.C * weights[rows])
        product = kernel_product(model, numeric_gamma(model, X), X, rows, beta, most_rows)
        assert violation(y[rows] - product, beta, lower, upper) < model.tol
        assert (lower * (1 + 1e-15) <= beta).all()
        assert (beta <= upper * (1 + 1e-15)).all()
        assert abs(beta.sum()) < 1e-10 * abs(beta).sum()


@pytest.mark.parametrize(
    ("path", "rows", "parameters"),
    [
        ("polish", 60, {}),
        ("working sets", 3500, {"kernel": "laplacian"}),
        ("interior point", 600, {"kernel": "linear", "C": 1000}),
    ],
)
def test_each_quantile_is_optimal(path, rows, parameters):
    X, y = sample("SVR", rows)
    weights = np.random.default_rng(0).integers(0, 3, rows).astype(float)
    model, trace = traced(QuantileSVR(quantile=[0.02, 0.7], **parameters).fit, X, y, weights)
    assert path in trace.paths
    assert_optimal(model, X, y, weights)


@pytest.mark.parametrize(
    ("path", "rows", "gamma"), [("sweeps", 10_000, 2000), ("start from a sample", 41_000, 0.2)]
)
def test_large_fits_are_optimal(path, rows, gamma):
    X, y = fanning(rows)
    model, trace = traced(QuantileSVR(quantile=0.1, gamma=gamma).fit, X, y)
    assert path in trace.paths
    assert_optimal(model, X, y, np.ones(rows), most_rows=500)


def test_the_median_is_svr_with_no_tube_and_half_the_cost():
    X, y = sample("SVR", 200)
    model = QuantileSVR(C=4, tol=1e-9).fit(X, y)
    assert_allclose(
        model.predict(X), sklearn.svm.SVR(C=2, epsilon=0, tol=1e-9).fit(X, y).predict(X), atol=1e-5
    )
    assert_allclose(model.to_sklearn().predict(X), model.predict(X), atol=1e-10)


def test_the_band_covers_its_share_of_new_rows():
    model, (X, y) = QuantileSVR(quantile=[0.05, 0.95], C=10).fit(*fanning(2000)), fanning(4000, 1)
    low, high = model.predict(X).T
    for side in (X[:, 0] < 3, X[:, 0] >= 3):
        assert ((low <= y) & (y <= high))[side].mean() == pytest.approx(0.9, abs=0.03)


def test_columns_follow_the_list_and_never_cross():
    (X, y), quantiles = fanning(40), [0.55, 0.45, 0.5]
    grid = np.linspace(-2, 8, 200)[:, np.newaxis]
    singles = np.column_stack(
        [QuantileSVR(quantile=q, C=50).fit(X, y).predict(grid) for q in quantiles]
    )
    assert (singles[:, 1] > singles[:, 0]).any()
    together = QuantileSVR(quantile=quantiles, C=50).fit(X, y).predict(grid)
    assert_allclose(together[:, [1, 2, 0]], np.sort(singles), atol=0.02)
    assert (np.diff(together[:, [1, 2, 0]]) >= 0).all()


def test_a_list_of_one_has_a_column_and_the_score_is_the_pinball_one():
    X, y = fanning(100)
    listed, plain = (QuantileSVR(quantile=q).fit(X, y) for q in ([0.8], 0.8))
    assert_array_equal(listed.predict(X), plain.predict(X)[:, np.newaxis])
    assert listed.set_params(quantile=0.1).score(X, y) == d2_pinball_score(
        y, plain.predict(X), alpha=0.8
    )


@pytest.mark.parametrize(
    "quantile", [0, 1, 95, np.nan, "0.5", None, [], [0.5, 1], [[0.5]], [0.1, [0.2]]]
)
def test_a_bad_quantile_is_refused(quantile):
    with pytest.raises(ValueError, match="'quantile' parameter"):
        QuantileSVR(quantile=quantile).fit(*fanning(10))


def test_the_plot_has_a_curve_for_each_and_the_band(axes):
    from pysvm.plotting import plot_regression  # noqa: PLC0415

    X, y = fanning(200)
    model = QuantileSVR(quantile=[0.05, 0.5, 0.95]).fit(X, y)
    plot_regression(model, X, y, axes)
    grid, highest = axes.lines[0].get_data()
    assert_allclose(highest, model.predict(grid[:, np.newaxis])[:, 2])
    shown = [text.get_text() for text in axes.get_legend().get_texts()]
    assert shown == ["quantile 0.95", "quantile 0.5", "quantile 0.05", "90% band"]
