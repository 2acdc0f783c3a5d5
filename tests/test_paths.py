"""Each path through the core is reached by some input, and gives the right answer there."""

import numpy as np
import pytest
import scipy.sparse as sp
import sklearn.svm
from linear_problems import assert_certified
from numpy.testing import assert_allclose, assert_array_equal
from problems import WORDS, fit_noting_warning, outputs, sample, traced
from reference import assert_optimal
from sklearn.datasets import load_digits
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import GridSearchCV
from sklearn.preprocessing import scale

from pysvm import SVC, SVCCV, SVR, LinearSVC, LinearSVR, NuSVR, OneClassSVM, _core

CASES = {}


def case(*paths):
    """Registers a function that returns the trace of a call whose result it has checked."""

    def register(function):
        CASES[function.__name__] = (paths, function)
        return function

    return register


def optimal_fit(model, X, y):
    trace = traced(model.fit, X, y)[1]
    assert_optimal(model, X, y)
    return trace


def right_prediction(model, X, y, rows):
    labels, trace = traced(model.fit(X, y).predict, rows)
    assert_array_equal(labels, model.to_sklearn().predict(rows))
    return trace


@case("dense panels", "direct", "float64", "polish")
def tiny():
    return optimal_fit(SVC(), *sample("SVC", 60, 3))


@case("float32", "working sets", "shrinking", "recheck")
def many_rows():
    return optimal_fit(SVC(), *sample("SVC", 4000, 6))


@case("listed features")
def scaled_categories():
    X, y = sample("SVC", 2500)
    X = scale(np.hstack([X, np.eye(150)[np.arange(2500) % 150]]))
    model = SVC()
    trace = optimal_fit(model, X, y)
    one_by_one = [model.decision_function([row])[0] for row in X[:20]]
    assert_array_equal(one_by_one, model.decision_function(X)[:20])
    return trace


@case("mirrored product")
def start_with_many_support_vectors():
    return optimal_fit(OneClassSVM(), *sample("SVC", 3000))


@case("start from a sample")
def many_noisy_rows():
    return optimal_fit(OneClassSVM(nu=0.03), *sample("SVC", 40_000, 3))


@case("cached rows")
def many_features():
    return optimal_fit(SVC(), *sample("SVC", 1500, 200))


@case("rows in chunks")
def bytes_too_wide_to_keep_packed():
    X, y = sample("SVC", 7000, 2000)
    X = (3 * X + 9 * y[:, np.newaxis]).astype(np.int8)
    model = SVC(cache_size=1)
    trace = optimal_fit(model, X, y)
    assert_array_equal(model.dual_coef_, SVC().fit(X.astype(float), y).dual_coef_)
    return trace


@case("sweeps", "local sums")
def narrow_kernel():
    return optimal_fit(SVC(gamma=100), *sample("SVC", 8500, 2))


@case("whole sum")
def narrow_kernel_with_no_intercept():
    X, y = sample("SVC", 6000, 3)
    model = SVC(gamma=1e9).fit(X, y)
    model.intercept_ = np.zeros(1)
    labels, trace = traced(model.predict, X[:50] + 2e-4)
    assert_array_equal(labels, y[:50])  # by kernel values of 1e-52
    return trace


@case("dot table")
def few_long_rows():
    return optimal_fit(SVC(), *sample("SVC", 200, 900))


@case("sparse panels")
def few_features_mostly_zero():
    return optimal_fit(SVC(), *sample("SVC", 2300, 100, density=0.1))


@case("inverted index", "common columns", "rows first")
def text():
    X, y = sample("SVC", 2300, 3000, density=WORDS)
    return optimal_fit(SVC(), sp.csr_array(X), y)


@case("vocabulary")
def few_columns_in_use():
    X, y = sample("SVC", 100, 30, density=0.2)
    return optimal_fit(SVC(gamma=0.1), sp.hstack([X, sp.csr_array((100, 10**5))], "csr"), y)


@case("given rows")
def given_kernel():
    X, y = sample("SVC", 900)
    return optimal_fit(SVC(kernel="precomputed"), rbf_kernel(X), y)


@case("product through the normal", "interior point", "newton")
def linear_with_large_c():
    return optimal_fit(SVC(kernel="linear", C=1e4), *sample("SVC", 3000, 20))


@case("dot table", "interior point")
def linear_on_few_rows_of_mixed_scales():
    X, y = sample("SVC", 350, 300)
    return optimal_fit(SVC(kernel="linear"), X * np.logspace(-3, 4, 300), y)


@case("product through the normal")
def linear_on_wide_and_far_apart_classes():
    X, y = sample("SVC", 1000, 1500)
    trace = optimal_fit(SVC(kernel="linear"), X + 10 * y[:, np.newaxis], y)
    assert trace.kernel_values < len(X) ** 2 / 4
    return trace


@case("precise recheck")
def huge_terms_that_cancel():
    return optimal_fit(SVC(kernel="linear", C=1e10), *sample("SVC", 600))


@case("differences")
def far_clusters():
    X, y = sample("SVC", 200, 3)
    X[::3] += 1e9
    return optimal_fit(SVC(gamma=0.5), X, y)


@case("far points")
def few_far_rows():
    X, y = sample("SVC", 200, 3)
    X[:3] += 1e9
    return optimal_fit(SVC(gamma=0.5), X, y)


@case("vanishing tile")
def huge_gamma():
    return optimal_fit(SVC(gamma=1e5), *sample("SVC", 3000, 600, density=0.03))


@case("pivoted cholesky", "interior point")
def smooth_kernel_with_a_large_C():
    model = SVC(C=1e5)
    trace = optimal_fit(model, *sample("SVC", 1500, 2))
    assert model.n_iter_[0] < 300_000  # SMO alone takes two million
    return trace


@case("momentum")
def thousands_of_free_variables():
    return optimal_fit(SVR(C=1e3), *sample("SVR", 3500, 12))


@case("capped")
def hard_margin():
    return optimal_fit(SVC(C=np.inf), *sample("SVC"))


@case("no tube")
def slack_tube():
    return optimal_fit(NuSVR(C=1000, nu=0.9), *sample("NuSVR", 150, 20))


@case("warm start")
def second_fit():
    X, y = sample("SVC", 300)
    return optimal_fit(SVC(warm_start=True).fit(X, y).set_params(C=2), X, y)


@case("shared trainer")
def several_targets():
    X, y = sample("SVR", 300)
    model, trace = traced(SVR(n_jobs=1, tol=1e-9).fit, X, np.column_stack([y, y**2]))
    assert_allclose(
        model.predict(X)[:, 1], sklearn.svm.SVR(tol=1e-9).fit(X, y**2).predict(X), atol=1e-5
    )
    return trace


@case("tournament")
def very_many_classes():
    """They overlap so much that few rows have an unbeaten class, and some have tied ones."""
    X, rows = sample("SVC", 650, 4)[0], sample("SVC", 300, 4, seed=1)[0]
    trace = right_prediction(SVC(C=10), X, np.arange(650) % 130, rows)
    assert trace.kernel_values < 1.5 * 650 * 300
    return trace


@case("screen", "second look")
def signs_and_highest_outputs():
    X, y = sample("SVC", 3000, 20, classes=3)
    against, labelled = SVC(multi_class="ovr").fit(X, y), SVC().fit(X, np.eye(3)[y])
    novelty = OneClassSVM(nu=0.1).fit(X)
    # Each model is moved so that a row lies nearer to a change than float32 can tell.
    for model in (against, labelled, novelty):
        model.intercept_ = model.intercept_ - model.decision_function(X[:1])[0]
        model.intercept_[-1] += 1e-10
    assert_array_equal(against.predict(X), against.decision_function(X).argmax(axis=1))
    assert_array_equal(novelty.predict(X) > 0, novelty.decision_function(X) >= 0)
    labels, trace = traced(labelled.predict, X)
    assert_array_equal(labels, labelled.decision_function(X) > 0)
    return trace


@case("coefficients in place")
def many_small_classes():
    X, y = sample("SVC", 1000, 2, classes=100)
    X[:, 0] += 10 * y  # so that some rows are no support vectors
    model = SVC(kernel="linear", C=1e3)
    trace = optimal_fit(model, X, y)
    assert len(model.support_) < len(X)
    return trace


@case("salvage")
def no_time_for_the_start():
    X = sample("OneClassSVM", 300_000, 20)[0]  # the start alone would take many seconds
    model = OneClassSVM(max_time=1e-9)
    warning, trace = traced(fit_noting_warning, model, X, None)
    assert "max_time" in warning
    assert model.kkt_gap_[0] == np.inf
    assert model.dual_coef_.sum() == pytest.approx(0.5 * len(X))
    assert_array_equal(model.predict([np.zeros(20), np.full(20, 9)]), [1, -1])
    return trace


@case("unreached pairs")
def no_time_for_some_pairs():
    X, y = sample("SVC", 60_000, 50, classes=300)
    model = SVC(max_time=1e-9, n_jobs=1, warm_start=True)
    warning, trace = traced(fit_noting_warning, model, X, y)
    assert "max_time" in warning
    unreached = (model.n_iter_ == 0) & (model.kkt_gap_ == np.inf)
    reached = np.flatnonzero(~unreached)
    before = outputs(model, X[:3])[:, reached]
    # Going on takes up other pairs, and keeps what there is.
    fit_noting_warning(model, X, y)
    assert (model.n_iter_[unreached] > 0).any()
    assert_allclose(outputs(model, X[:3])[:, reached], before, atol=1e-12)
    return trace


@case("held-out recheck")
def search_with_rows_on_the_boundary():
    X, y = sample("SVC", 3000, 2)
    search = SVCCV(Cs=[30], gammas=[1], cv=3, refit=False)
    trace = traced(search.fit, X, y)[1]
    plain = GridSearchCV(sklearn.svm.SVC(gamma=1), {"C": [30]}, cv=3, refit=False).fit(X, y)
    assert search.best_score_ == pytest.approx(plain.best_score_, abs=1e-3)
    return trace


@case("kernel sums", "packing at each use")
def first_small_prediction():
    X, y = sample("SVC", 150)
    return right_prediction(SVC(), X, y, X[:7])


@case("sliced rows")
def very_long_rows():
    X, y = sample("SVC", 200, 2100)
    return right_prediction(SVC(), X[:100], y[:100], X)


@case("normals")
def linear_prediction():
    X, y = sample("SVC", 150, classes=3)
    return right_prediction(SVC(kernel="linear"), X, y, X)


@case("screen", "second look")
def batch_of_labels():
    X, y = sample("SVC", 3000, 2)
    return right_prediction(SVC(C=100), X, y, X)


def certified_fit(model, X, y):
    trace = traced(model.fit, X, y)[1]
    assert_certified(model, X, y)
    return trace


@case("factored hessian", "updated hessian", "smoothing")
def linear_on_a_table():
    return certified_fit(LinearSVR(), *sample("LinearSVR", 3000, 10))


@case("used columns", "coordinate descent", "woken rows", "focus", "parallel tangents")
def linear_on_text():
    X, y = sample("LinearSVC", 3000, 3000, classes=4, density=WORDS)
    X = sp.hstack([X, sp.csr_array((3000, 10**5))], "csr")
    return certified_fit(LinearSVC(C=100), X, y)


@case("widening")
def linear_on_nearly_separable_classes():
    return certified_fit(LinearSVC(loss="hinge"), *load_digits(return_X_y=True))


@case("conjugate gradients")
def linear_with_too_many_heavy_columns():
    X, y = sample("LinearSVC", 3000, 3000, density=WORDS)
    X[:, :100] *= np.logspace(1, 3, 100)
    return certified_fit(LinearSVC(C=0.01), sp.csr_array(X), y)


@case("heavy columns")
def linear_on_text_and_a_few_numbers():
    X, y = sample("LinearSVC", 3000, 3000, density=WORDS)
    X[:, :3] *= 1e3
    return certified_fit(LinearSVC(), sp.csr_array(X), y)


@case("lasso on a hessian", "support step")
def l1_on_nearly_equal_columns():
    X, y = sample("LinearSVC", 1000, 30)
    return certified_fit(LinearSVC("l1"), X + 30 * X[:, :1], y)


@case("lasso on entries")
def l1_on_text():
    X, y = sample("LinearSVC", 3000, 3000, density=WORDS)
    return certified_fit(LinearSVC("l1"), sp.csr_array(X), y)


@case("compensated sums")
def linear_with_a_date_column():
    X, y = sample("LinearSVC", 20_000)
    X[:, 0] += 1e9
    return certified_fit(LinearSVC(), X, y)


@case("scores by columns")
def linear_scores_of_columns():
    X, y = sample("LinearSVR", 300)
    model = LinearSVR().fit(X, y)
    scores, trace = traced(model.predict, np.asfortranarray(X))
    assert_allclose(scores, X @ model.coef_ + model.intercept_)
    return trace


@pytest.mark.parametrize("name", CASES)
def test_the_path_is_taken(name):
    paths, run = CASES[name]
    assert set(paths) <= set(run().paths)


def test_every_path_has_a_case():
    assert {path for paths, _ in CASES.values() for path in paths} == set(_core.path_names)


def test_a_trace_holds_the_plan_and_the_work():
    X, y = sample("SVC", 3000, classes=3)
    model, trace = traced(SVC(n_jobs=2).fit, X, y)
    assert trace.plan.items() >= {"layout": "dense", "form": "tiled", "centred": "yes"}.items()
    assert trace.steps == model.n_iter_.sum()
    assert len(model.support_) * 2000 < trace.kernel_values < 3 * 3 * 2000**2
    assert X.size * 4 / 2 < trace.peak_bytes < 50 * 2**20
    assert traced(model.decision_function, X)[1].kernel_values == len(X) * len(model.support_)


def test_a_trace_can_time_the_jobs_that_threads_would_share():
    def shares(X, y):
        trace, model = _core.Trace(), SVC(n_jobs=1)
        trace.times_jobs = True
        trace.record(lambda: model.fit(X, y))
        assert_array_equal(model.dual_coef_, SVC().fit(X, y).dual_coef_)
        return trace.spared_seconds, trace.shared_seconds

    assert shares(*sample("SVC", 20)) == (0, 0)
    spared, shared = shares(*sample("SVC", 6000))
    assert 0 < spared < shared
