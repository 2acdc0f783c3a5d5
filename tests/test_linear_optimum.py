"""LinearSVC and LinearSVR reach the optimum that other solvers find, or say why not."""

import numpy as np
import pytest
import scipy.sparse as sp
from linear_problems import (
    KINDS,
    assert_certified,
    liblinear_objectives,
    objectives,
    random_linear_problem,
)
from numpy.testing import assert_allclose, assert_array_equal
from problems import FLAWS, WORDS, fit_noting_warning, make, sample, traced
from scipy.optimize import linprog
from sklearn.datasets import load_breast_cancer, load_diabetes, load_wine
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import PolynomialFeatures
from sklearn.svm import l1_min_c

from pysvm import LinearSVC, LinearSVR

each_kind = pytest.mark.parametrize("kind", KINDS)


def model_of(kind, **parameters):
    name, fixed = KINDS[kind]
    return make(name, **fixed | parameters)


def sample_for(kind, *shape, **options):
    return sample(KINDS[kind][0], *shape, **options)


@pytest.mark.parametrize("seed", range(25))
@each_kind
def test_random_problems_reach_liblinears_optimum(kind, seed):
    problem = random_linear_problem(seed, kind, "none")
    model = make(problem.name, **problem.parameters).fit(problem.X, problem.y, problem.weights)
    assert_certified(model, problem.X, problem.y, problem.weights)
    best = liblinear_objectives(problem)
    assert_allclose(model.objective_, best, rtol=model.tol)
    # The gap is a bound: no model is better than it allows.
    assert (model.objective_ * (1 - model.duality_gap_) <= best * (1 + 1e-12)).all()


@pytest.mark.parametrize("flaw", FLAWS)
@each_kind
def test_flawed_data_gives_a_true_certificate_under_the_default_cost(kind, flaw):
    for seed in range(6):
        problem = random_linear_problem(seed, kind, flaw, sizes=(40, 150, 1000), log_C=(0, 0))
        data = problem.X, problem.y, problem.weights
        model = make(problem.name, **problem.parameters).fit(*data)
        assert_certified(model, *data)
        reached = liblinear_objectives(problem, max_iter=50) if kind != "joint" else np.inf
        assert np.all(model.objective_ * (1 - model.duality_gap_) <= reached * (1 + 1e-12))


@pytest.mark.parametrize("C", [1, 1e4])
@each_kind
def test_raw_tables_converge(kind, C):
    is_regression = kind.endswith("epsilon")
    for load in [load_diabetes] if is_regression else [load_breast_cancer, load_wine]:
        X, y = load(return_X_y=True, **({"scaled": False} if is_regression else {}))
        assert_certified(model_of(kind, C=C).fit(X, y), X, y)


def test_a_large_cost_gives_the_least_absolute_deviations():
    X, y = load_diabetes(return_X_y=True, scaled=False)
    y, Z = y + 1e4, np.c_[X, np.ones(len(X))]
    least = -linprog(-y, A_eq=Z.T, b_eq=np.zeros(Z.shape[1]), bounds=(-1, 1)).fun
    model = LinearSVR(C=1e10).fit(X, y)
    assert abs(model.predict(X) - y).sum() == pytest.approx(least, rel=2e-4)


def test_a_wild_target_does_not_pass_for_convergence():
    X, y = sample("LinearSVR", 2000)
    expected = LinearSVR().fit(X, y).coef_
    y[0] = 1e8
    assert_allclose(LinearSVR().fit(X, y).coef_, expected, atol=0.02)


def test_one_row_by_hand():
    # v^2 / 2 + C (3 - 2 v)^2 is least at v = 12 C / (1 + 8 C).
    model = model_of("squared_epsilon", fit_intercept=False).fit([[2]], [3])
    assert model.coef_ == pytest.approx([12 / 9])
    assert model.intercept_ == 0.0
    assert model.objective_ == pytest.approx([1])


@pytest.mark.parametrize("form", [np.asarray, sp.csr_array])
def test_l1_zeros_are_exact(form):
    X, y = sample("LinearSVC", 300, 3000, density=WORDS)
    X = form(X)
    model = LinearSVC("l1", C=0.3).fit(X, y)
    signs, scores = 2 * y - 1, model.decision_function(X)
    pulls = abs(X.T @ (2 * model.C * signs * np.maximum(0, 1 - signs * scores)))
    assert (model.coef_[0, pulls < 0.99] == 0).all()
    assert 0 < np.count_nonzero(model.coef_) < 300
    least = l1_min_c(X, y)
    assert not LinearSVC("l1", C=0.99 * least).fit(X, y).coef_.any()
    assert LinearSVC("l1", C=1.01 * least).fit(X, y).coef_.any()


@each_kind
def test_a_tiny_cost_still_gives_a_model(kind):
    X, y = sample_for(kind)
    model = model_of(kind, C=1e-12).fit(X, y)
    assert model.coef_.any() == (kind != "l1")


@pytest.mark.parametrize("dropped", range(3))
@pytest.mark.parametrize("class_weight", [None, "balanced"])
@pytest.mark.parametrize("kind", ["squared_hinge", "joint"])
def test_a_class_without_weight_leaves_the_others_right(kind, class_weight, dropped):
    X, y = sample("LinearSVC", 90, 3, classes=3)
    X += 20 * np.eye(3)[y]
    model = model_of(kind, class_weight=class_weight).fit(X, y, sample_weight=y != dropped)
    assert_array_equal(model.predict(X[y != dropped]), y[y != dropped])


def test_balanced_counts_the_sample_weights():
    X, y = sample("LinearSVC")
    weights = 1.0 + 2 * y
    balanced = LinearSVC(class_weight="balanced").fit(X, y, weights)
    assert_allclose(balanced.coef_, LinearSVC(C=2).fit(X, y).coef_, atol=1e-6)


@pytest.mark.parametrize("shape", [(20_000, 30), (1500, 3000)], ids=["tall", "text"])
@each_kind
def test_any_number_of_threads_gives_the_same_bits(kind, shape):
    for classes in (2, 3):
        X, y = sample_for(kind, *shape, classes=classes, density=1 if shape[1] < 99 else WORDS)
        X = X if shape[1] < 99 else sp.csr_array(X)
        fits = [model_of(kind, n_jobs=threads).fit(X, y) for threads in (1, 2, 5)]
        assert_certified(fits[0], X, y)
        for other in fits[1:]:
            assert_array_equal(other.coef_, fits[0].coef_)
            assert_array_equal(other.duality_gap_, fits[0].duality_gap_)


@pytest.mark.parametrize("steps", [0, 1])
@each_kind
def test_max_iter_is_honoured_with_a_true_gap(kind, steps):
    X, y = sample_for(kind, 500, 20, classes=3)
    options = {"epsilon": 0.5} if kind.endswith("epsilon") else {}
    with pytest.warns(ConvergenceWarning, match=rf"max_iter={steps}\).*duality gap reached"):
        model = model_of(kind, max_iter=steps, **options).fit(X, y)
    assert model.n_iter_ == steps
    assert_allclose(model.objective_, objectives(model, X, y))
    best = model_of(kind, **options).fit(X, y).objective_
    assert (model.objective_ * (1 - model.duality_gap_) <= best).all()


@each_kind
def test_a_tolerance_beyond_float64_is_named(kind):
    X, y = sample_for(kind, classes=3)
    model = model_of(kind, tol=1e-18)
    assert "Rounding error in float64" in fit_noting_warning(model, X, y)
    assert model.duality_gap_.max() < 1e-9


@each_kind
def test_max_time_gives_a_model_and_warm_start_goes_on_from_it(kind):
    X, y = sample_for(kind, 3000, 20, classes=3)
    model = model_of(kind, max_time=1e-9, warm_start=True)
    if kind == "squared_epsilon":
        model.epsilon = 0.5  # without a tube, one step is exact
    assert "max_time=1e-09" in fit_noting_warning(model, X, y)
    first = model.objective_.sum()
    assert_certified(model.set_params(max_time=None).fit(X, y), X, y)
    assert model.objective_.sum() < first


@pytest.mark.parametrize("kind", ["squared_hinge", "l1"])
def test_warm_start_saves_steps_and_ignores_a_model_of_another_shape(kind):
    X, y = sample_for(kind, 3000, 20, classes=3)
    model = model_of(kind, warm_start=True).fit(X, y)
    cold = model.n_iter_
    assert model.set_params(C=1.05).fit(X, y).n_iter_ < cold
    assert_certified(model.sparsify().fit(X, y), X, y)
    assert_certified(model.fit(X[:, :7], y % 2), X[:, :7], y % 2)
    model.coef_[0, 0] = np.nan
    assert_certified(model.fit(X[:, :7], y % 2), X[:, :7], y % 2)


def test_overflow_is_refused_with_its_cause():
    with pytest.raises(ValueError, match="too large"):
        LinearSVC().fit([[1e200], [-1e200]], [0, 1])
    with pytest.raises(ValueError, match="too large"):
        LinearSVR(loss="squared_epsilon_insensitive").fit([[1], [2]], [1e200, 0])


@pytest.mark.parametrize("form", [np.asarray, sp.csr_array])
@each_kind
def test_a_row_without_weight_is_absent_however_wild(kind, form):
    X, y = sample_for(kind, classes=3)
    expected = model_of(kind).fit(X[1:], y[1:]).objective_
    X[0] = 1e30
    if kind.endswith("epsilon"):
        y[0] = 1e200
    model = model_of(kind).fit(form(X), y, sample_weight=np.arange(len(y)) > 0)
    assert_allclose(model.objective_, expected, rtol=model.tol)


@pytest.mark.parametrize("kind", ["squared_hinge", "hinge", "joint"])
def test_a_warm_start_on_text_keeps_the_quick_method_and_never_loses_ground(kind):
    X, y = sample_for(kind, 2000, 8000, classes=3, density=0.003)
    X, model = sp.csr_array(X), model_of(kind, warm_start=True)
    paths = traced(model.fit(X, y).set_params(C=2).fit, X, y)[1].paths
    assert "conjugate gradients" not in paths
    assert_certified(model, X, y)
    before = model.objective_
    fit_noting_warning(model.set_params(max_iter=2), X, y)
    assert (model.objective_ <= before * (1 + model.tol)).all()


def test_l1_converges_where_a_large_cost_makes_it_nearly_a_linear_programme():
    X, y = sample("LinearSVC", 400, 1600, density=0.01)
    X[:, 0] = np.random.default_rng(0).uniform(0, 1000, len(X))
    assert_certified(LinearSVC("l1", C=100).fit(sp.csr_array(X), y), X, y)
    X, y = load_wine(return_X_y=True)
    X = PolynomialFeatures().fit_transform(X)
    assert_certified(LinearSVC("l1", C=1000).fit(X, y), X, y)
