"""Data full of equal terms, whose rounding errors all lean one way instead of cancelling."""

import numpy as np
import pytest
import scipy.sparse as sp
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from problems import NAMES, fit_noting_warning, make, outputs, traced
from reference import check_model, largest_gap
from sklearn.metrics.pairwise import rbf_kernel

from pysvm import SVC

quick = settings(derandomize=True, database=None, deadline=None, max_examples=3)
seeds = st.integers(0, 2**31)


def rows_of_entries(rng, rows, columns, each):
    """`each` equal entries in every row, one in each range of columns."""
    indices = rng.randint(columns // each, size=(rows, each)) + np.arange(each) * (columns // each)
    parts = (np.full(rows * each, each**-0.5), indices.ravel(), np.arange(rows + 1) * each)
    return sp.csr_matrix(parts, shape=(rows, columns))


#: Each kind of data, and the layout that it gets.
KINDS = {
    "short texts": (lambda rng, rows: rows_of_entries(rng, rows, 120_000, 6), "inverted index"),
    "one-hot": (lambda rng, rows: rows_of_entries(rng, rows, 90, 10).toarray(), "sparse panels"),
    "two-valued": (lambda rng, rows: rng.choice([0.1, 0.4], (rows, 9)), "dense panels"),
    "wide two-valued": (lambda rng, rows: rng.choice([0.01, 0.08], (rows, 300)), "dense panels"),
}


def voted(values, classes):
    values = values.reshape(len(values), -1) * (-1 if classes == 2 else 1)
    winners = np.where(values > 0, *np.triu_indices(classes, 1))
    return (winners[..., np.newaxis] == np.arange(classes)).sum(axis=1).argmax(axis=1)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("kernel", ["rbf", "poly", "sigmoid"])
@pytest.mark.parametrize("kind", KINDS)
@quick
@given(seed=seeds)
def test_a_label_is_that_of_float64_in_any_batch(kind, kernel, classes, seed):
    rng, (draw, layout) = np.random.RandomState(seed), KINDS[kind]
    rows = 7000 if kind == "short texts" else 2500
    X, new = draw(rng, rows), draw(rng, 301)
    # Random labels leave nearly every coefficient at its bound.
    y = rng.choice(classes, rows, p=[[0.6, 0.4], [0.5, 0.3, 0.2]][classes - 2])
    model = SVC(kernel=kernel, gamma=0.1, coef0=0.3, class_weight="balanced").fit(X, y)
    # Each pair's boundary is moved to just beside the median row, where float32 cannot tell.
    nudge = rng.choice([-1, 1]) * 10 ** rng.uniform(-9, -4)
    model.intercept_ = model.intercept_ - np.median(outputs(model, new), axis=0) + nudge

    labels, trace = traced(model.predict, new)
    assert {"screen", "second look"} <= set(trace.paths)
    assert layout in trace.paths
    assert_array_equal(labels, voted(outputs(model, new), classes))
    assert_array_equal(labels[:20], [model.predict(new[[k]])[0] for k in range(20)])
    assert_array_equal(labels[:40], model.to_sklearn().predict(new[:40]))


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("name", NAMES)
@quick
@given(seed=seeds, kernel=st.sampled_from(["rbf", "poly", "linear"]))
def test_the_reported_gap_is_the_true_one(name, kind, seed, kernel):
    rng, (draw, layout) = np.random.RandomState(seed), KINDS[kind]
    X, y = draw(rng, 2600), rng.rand(2600) < 0.45
    model = make(name, kernel=kernel, gamma=0.3, coef0=0.3)
    model.set_params(**({"C": 0.3} if hasattr(model, "C") else {"nu": 0.87}))
    warning, trace = traced(fit_noting_warning, model, X, y)
    assert layout in trace.paths
    if warning:
        assert (name, "The margin is zero") == ("NuSVC", warning[:18])
        return
    gap = largest_gap(model, X, y)
    assert gap <= model.tol
    if name != "NuSVR":  # whose own variables hold more than the model shows
        assert model.kkt_gap_[0] == pytest.approx(gap, abs=1e-6)


@pytest.mark.parametrize("C", [1e3, 1e6, 1e8])
@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_thousands_of_equal_rows_at_a_huge_bound(kernel, C):
    rng = np.random.RandomState(0)
    X, y = rng.choice([0.1, 0.4], (4000, 3)), rng.rand(4000) < 0.45
    model = SVC(kernel=kernel, C=C, gamma=1)
    if not fit_noting_warning(model, X, y):
        assert largest_gap(model, X, y) <= model.tol


@pytest.mark.parametrize("rows", [60, 300, 1500])
@pytest.mark.parametrize("name", ["SVC", "SVR", "OneClassSVM"])
@pytest.mark.parametrize("spoil", ["row", "column", "entries"])
def test_an_asymmetric_given_kernel_reports_its_own_gap(spoil, name, rows):
    rng = np.random.RandomState(rows)
    X = rng.randn(rows, 5)
    K, y = rbf_kernel(X, gamma=0.2), np.where(X[:, 0] > 0, 1, -1)
    model = make(name, kernel="precomputed", max_iter=50_000).fit(K, y)
    unused = np.setdiff1d(np.arange(rows), model.support_)[0]
    if spoil == "entries":
        K[unused, model.support_[::2]] -= 1
    else:
        (K if spoil == "row" else K.T)[unused] = 0
    warning = fit_noting_warning(model, K, y)
    gap = check_model(model, K, y)[0].gap
    assert warning or gap <= model.tol
    assert_allclose(model.kkt_gap_[0], max(gap, model.tol) if warning else gap, atol=1e-7)
