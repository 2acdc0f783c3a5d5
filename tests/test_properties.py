"""The KKT promise and the invariances, on problems that Hypothesis draws."""

import numpy as np
import pytest
import scipy.sparse as sp
from hypothesis import example, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from problems import (
    FLAWS,
    KERNELS,
    NAMES,
    fit_noting_warning,
    make,
    outputs,
    random_problem,
    sample,
)
from reference import dense, largest_gap

quick = settings(derandomize=True, database=None, deadline=None, max_examples=25)
seeds = st.integers(0, 2**31)
convex_kernels = st.sampled_from(["linear", "poly", "rbf"])
each_estimator = pytest.mark.parametrize("name", NAMES)


def tame(name, kernel, seed, **parameters):
    """A well-conditioned problem, and a model that solves it closely."""
    X, y = sample(name, 60 + seed % 150, 2 + seed % 5, 2 + seed % 2, seed)
    if name == "NuSVC":
        parameters["nu"] = 0.8
        X[:, 0] = X[:, 0] % 1.5 + y  # classes that overlap fully have no margin, and no one answer
    return make(name, kernel=kernel, gamma=0.2, coef0=1.0, tol=1e-8, **parameters), X, y


def assert_same_bits(a, b):
    assert_array_equal(a.support_, b.support_)
    assert_array_equal(dense(a.dual_coef_), dense(b.dual_coef_))
    assert_array_equal(a.intercept_, b.intercept_)


@each_estimator
@settings(quick, max_examples=60)
@given(seed=seeds, kernel=st.sampled_from(KERNELS), flaw=st.sampled_from(FLAWS))
@example(seed=17081119, kernel="poly", flaw="unscaled")  # scores so large that they round to ties
@example(seed=151, kernel="poly", flaw="offset")
def test_a_fit_meets_tol_or_warns(name, seed, kernel, flaw):
    problem = random_problem(seed, name, kernel, flaw, sizes=(12, 40, 150))
    model = make(name, **problem.parameters)
    warning = fit_noting_warning(model, problem.X, problem.y, problem.weights)
    assert model.fit_status_ == bool(warning)
    if warning:
        assert "The KKT gap reached is" in warning
    else:
        assert largest_gap(model, problem.X, problem.y, problem.weights) <= model.tol


@each_estimator
@quick
@given(seed=seeds, kernel=convex_kernels)
def test_row_order_does_not_matter(name, seed, kernel):
    model, X, y = tame(name, kernel, seed)
    order = np.random.RandomState(seed).permutation(len(y))
    expected = outputs(model.fit(X, y), X)
    assert_allclose(outputs(model.fit(X[order], y[order]), X), expected, atol=1e-5)


@each_estimator
@quick
@given(seed=seeds, kernel=st.sampled_from(["linear", "rbf"]), power=st.integers(0, 30))
def test_translation_does_not_matter(name, seed, kernel, power):
    model, X, y = tame(name, "rbf" if name == "OneClassSVM" else kernel, seed)
    far = X + 2.0**power
    near = far - 2.0**power  # exact
    assert_allclose(outputs(model.fit(far, y), far), outputs(model.fit(near, y), near), atol=1e-4)


@each_estimator
@quick
@given(seed=seeds, kernel=convex_kernels)
def test_weights_act_as_repeats(name, seed, kernel):
    model, X, y = tame(name, kernel, seed)
    counts = (
        np.random.RandomState(seed).randint(4, size=len(y))
        if name != "NuSVC"
        else np.arange(len(y)) // 6 % 4
    )
    expected = outputs(model.fit(X.repeat(counts, axis=0), y.repeat(counts)), X)
    assert_allclose(outputs(model.fit(X, y, sample_weight=counts), X), expected, atol=1e-5)
    assert counts[model.support_].all()
    assert_array_equal(X[model.support_], model.support_vectors_)


@each_estimator
@quick
@given(
    seed=seeds,
    kernel=st.sampled_from(KERNELS),
    shape=st.sampled_from([(5, 0.7), (90, 0.1), (4000, 0.002)]),
)
def test_dense_and_sparse_input_give_the_same_bits(name, seed, kernel, shape):
    X, y = sample(name, 40 + seed % 200, shape[0], 2 + seed % 2, seed, shape[1])
    X[:, 0] += seed % 3
    a, b = (make(name, kernel=kernel, max_iter=2000) for _ in range(2))
    assert fit_noting_warning(a, X, y) == fit_noting_warning(b, sp.csr_array(X), y)
    assert_same_bits(a, b)
    assert_array_equal(outputs(a, X), outputs(b, sp.csr_array(X)))


@each_estimator
@settings(quick, max_examples=5)
@given(
    seed=seeds,
    kernel=st.sampled_from(["linear", "rbf"]),
    features=st.sampled_from([4, 110]),
    threads=st.integers(2, 9),
    megabytes=st.sampled_from([1e-9, 3, 4000]),
)
def test_threads_and_cache_size_do_not_change_a_bit(
    name, seed, kernel, features, threads, megabytes
):
    X, y = sample(name, 3600, features, 2 + seed % 2, seed)
    parameters = {"kernel": kernel} | ({"nu": 0.8} if name == "NuSVC" else {})
    a = make(name, n_jobs=1, **parameters).fit(X, y)
    b = make(name, n_jobs=threads, cache_size=megabytes, **parameters).fit(X, y)
    assert_same_bits(a, b)
    assert_array_equal(outputs(a, X), outputs(b, X))


@each_estimator
@quick
@given(seed=seeds, other_seed=seeds, kernel=convex_kernels, related=st.booleans())
@example(seed=328174480, other_seed=328174480, kernel="linear", related=False)  # no free vector
def test_a_warm_start_never_changes_the_answer(name, seed, other_seed, kernel, related):
    model, X, y = tame(name, kernel, seed, warm_start=True)
    expected = outputs(model.fit(X, y), X)
    if related:  # the same rows, with other targets and fewer of them
        fit_noting_warning(model, X[:48], np.random.RandomState(other_seed).permutation(y[:48]))
    else:
        model.fit(*tame(name, kernel, other_seed)[1:])
    assert_allclose(outputs(model.fit(X, y), X), expected, atol=1e-5)
