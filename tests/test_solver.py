"""The optimum, against hand calculations, the KKT conditions and scikit-learn.

test_instruction_sets.py runs this file again on each instruction set.
"""

import numpy as np
import pytest
import scipy.sparse as sp
import sklearn.svm
from numpy.testing import assert_allclose, assert_array_equal
from problems import FLAWS, KERNELS, NAMES, WORDS, fit_noting_warning, make, outputs, sample, spoil
from reference import assert_optimal, check_model
from sklearn.datasets import load_breast_cancer
from sklearn.model_selection import train_test_split

from pysvm import SVC, SVR, NuSVC, NuSVR, OneClassSVM

#: One shape for each way through the core: (rows, features, density).
SHAPES = {
    "tiny": (60, 3, 1),
    "direct": (700, 10, 1),
    "working sets": (2600, 6, 1),
    "cached rows": (1500, 200, 1),
    "table": (200, 900, 1),
    "sliced rows": (140, 2100, 1),
    "sparse panels": (2300, 100, 0.1),
    "inverted index": (2300, 3000, 0.004),
    "index and panels": (2300, 3000, WORDS),
}


def test_hard_margin_between_two_points():
    # w = 2 (b - a) / |b - a|^2, and each alpha is 2 / |b - a|^2.
    model = SVC(kernel="linear", C=np.inf).fit([[0, 0], [3, 4], [6, 9]], [0, 1, 1])
    assert_array_equal(model.support_, [0, 1])
    assert_allclose(model.dual_coef_, [[-0.08, 0.08]])
    assert_allclose(model.coef_, [[0.24, 0.32]])
    assert_allclose(model.intercept_, [-1])
    assert_allclose(model.objective_, [-0.08])


def test_soft_margin_with_no_free_vector_takes_the_middle_intercept():
    model = SVC(kernel="linear", C=0.1).fit([[0], [2]], [0, 1])
    assert_allclose(model.dual_coef_, [[-0.1, 0.1]])
    assert_allclose(model.decision_function([[0], [1], [2]]), [-0.2, 0, 0.2], atol=1e-15)


def test_xor_with_a_quadratic_kernel():
    # K is 9 on the diagonal and 1 off it, so every alpha is 1/8 and f(x) = x1 x2.
    X = [[1, 1], [-1, -1], [1, -1], [-1, 1]]
    model = SVC(kernel="poly", degree=2, gamma=1, coef0=1, C=10).fit(X, [1, 1, 0, 0])
    assert_allclose(abs(model.dual_coef_), 0.125)
    assert_allclose(model.decision_function([[2, 3]]), [6])


def test_regression_takes_the_flattest_line_in_the_tube():
    model = SVR(kernel="linear", C=100, epsilon=0.5).fit([[0], [1], [2]], [0, 2, 4])
    assert_array_equal(model.support_, [0, 2])
    assert_allclose([model.coef_[0, 0], model.intercept_[0]], [1.5, 0.5])


def test_nu_forms_by_hand():
    # Below nu = 1/2 the margin lies on the inner points. At 1/2, halfway to the outer ones.
    X, y = [[0], [1], [3], [4]], [0, 0, 1, 1]
    assert_allclose(NuSVC(kernel="linear", nu=0.4).fit(X, y).coef_, [[1]])
    assert_allclose(NuSVC(kernel="linear", nu=0.5).fit(X, y).coef_, [[2 / 3]])
    assert_allclose(NuSVR(kernel="linear", C=100).fit([[0], [1], [2]], [1, 3, 5]).coef_, [[2]])
    model = OneClassSVM(nu=0.5, gamma=1).fit([[0], [1]])
    assert_allclose(model.dual_coef_, [[0.5, 0.5]])
    assert_allclose(model.offset_, [(1 + np.exp(-1)) / 2])


def test_gamma_zero_is_a_constant_kernel():
    X, y = load_breast_cancer(return_X_y=True)
    model = SVC(gamma=0).fit(X, y)
    assert_array_equal(model.n_support_, [212, 212])
    assert_array_equal(model.decision_function(X), 1)
    with pytest.raises(ValueError, match="not finite"):
        NuSVC(gamma=0).fit(X, y)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("name", NAMES)
def test_kkt_conditions_hold_and_are_reported(name, kernel, shape):
    rows, features, density = SHAPES[shape]
    X, y = sample(name, rows, features, density=density)
    weights = np.random.RandomState(1).uniform(0.5, 1.5, rows)
    model = make(name, kernel=kernel)
    if name == "NuSVC":
        model.nu = 0.9  # a smaller one leaves these classes no margin
    if kernel == "sigmoid":
        model.gamma = 0.1 / (features * np.mean(density))
    X = sp.csr_matrix(X) if features == 3000 else X
    model.fit(X, y, sample_weight=weights)

    checks = check_model(model, X, y, weights)
    assert max(check.gap for check in checks) <= model.tol
    assert max(check.infeasibility for check in checks) < 1e-9
    assert max(check.intercept_error for check in checks) <= model.tol
    assert_allclose(model.objective_, [check.objective for check in checks], rtol=1e-4, atol=1e-2)
    if name != "NuSVR":  # whose own variables hold more than the model shows
        assert_allclose(model.kkt_gap_, [check.gap for check in checks], atol=1e-7)


@pytest.mark.parametrize("shape", ["tiny", "direct", "table"])
@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
@pytest.mark.parametrize("name", NAMES)
def test_outputs_match_scikit_learn_at_tight_tol(name, kernel, shape):
    rows, features, _ = SHAPES[shape]
    X, y = sample(name, rows + 40, features, classes=3)
    X += 0.5
    parameters = {"kernel": kernel, "tol": 1e-8, "coef0": 1.0}
    if name == "NuSVC":
        parameters["nu"] = 0.79  # if nu * rows / 2 is whole, the intercept need not be unique
    ours = make(name, **parameters).fit(X[:rows], y[:rows])
    theirs = getattr(sklearn.svm, name)(**parameters).fit(X[:rows], y[:rows])
    # scikit-learn keeps its kernel values in float32, which limits the agreement.
    assert_allclose(outputs(ours, X), outputs(theirs, X), rtol=2e-4, atol=2e-4)


@pytest.mark.parametrize("density", [1, 0.1, 0.002, pytest.param(WORDS[:1500], id="words")])
@pytest.mark.parametrize("classes", [2, 3, 40])
@pytest.mark.parametrize("kernel", KERNELS)
def test_prediction_is_float64_accurate(kernel, classes, density):
    X, y = sample("SVC", 240, 1500 if np.min(density) < 0.01 else 70, classes, density=density)
    model = SVC(kernel=kernel, coef0=0.3).fit(X[:200], y[:200])
    twin = model.to_sklearn()  # LIBSVM predicts in float64
    assert_allclose(model.decision_function(X), twin.decision_function(X), atol=1e-11)
    assert_allclose(outputs(model, X), outputs(twin, X), atol=1e-11)
    alone = [outputs(model, row[np.newaxis])[0] for row in X[::20]]
    assert_array_equal(alone, outputs(model, X)[::20])


@pytest.mark.parametrize("form", [np.asarray, sp.csr_matrix])
def test_long_rows_are_predicted_in_slices(form):
    X, y = sample("SVC", 330, 2100, 3, density=0.8)
    model = SVC().fit(form(X[:100]), y[:100])
    assert_allclose(outputs(model, form(X)), outputs(model.to_sklearn(), form(X)), atol=1e-11)


@pytest.mark.parametrize("features", [3, 70, 2100])
@pytest.mark.parametrize("classes", [2, 3])
def test_the_first_prediction_has_the_bits_of_later_ones(classes, features):
    X, y = sample("SVC", 150, features, classes)
    model = SVC().fit(X, y)
    first = outputs(model, X[:7])
    assert_array_equal(first, outputs(model, X)[:7])
    assert_allclose(first, outputs(model.to_sklearn(), X[:7]), atol=1e-11)


@pytest.mark.parametrize("flaw", [*FLAWS, "words"])
@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize(
    ("kernel", "gamma"), [("rbf", "scale"), ("rbf", 1e-9), ("poly", "scale"), ("sigmoid", "scale")]
)
def test_labels_are_those_of_float64_right_up_to_the_boundary(kernel, gamma, classes, flaw):
    if flaw == "words":
        X, y = sample("SVC", 601, 1000, classes, density=WORDS[:1000] / 3)
    else:
        X, y = sample("SVC", 900, 30, classes)
        X = spoil(X, flaw, np.random.RandomState(classes))
    model = SVC(kernel=kernel, gamma=gamma, C=0.7, max_iter=5000)
    fit_noting_warning(model, X, y)

    def voted(rows):
        values = outputs(model, rows).reshape(len(rows), -1) * (-1 if classes == 2 else 1)
        winners = np.where(values > 0, *np.triu_indices(classes, 1))
        return (winners[..., np.newaxis] == np.arange(classes)).sum(axis=1).argmax(axis=1)

    here, there = X[:300].copy(), X[301:601].copy()
    start = voted(here)
    for _ in range(36):  # each row closes in on a boundary, through every size of decision value
        middle = (here + there) / 2
        labels = voted(middle)
        assert_array_equal(model.predict(middle), labels)
        same = labels == start
        here[same], there[~same] = middle[same], middle[~same]


def test_raw_breast_cancer_reaches_the_linear_optimum():
    X, _, y, _ = train_test_split(
        *load_breast_cancer(return_X_y=True), test_size=0.2, random_state=0
    )
    model = SVC(kernel="linear").fit(X, y)
    assert_optimal(model, X, y)
    # By duality, the primal objective equals minus the dual one only at the optimum.
    hinge = np.maximum(0, 1 - (2 * y - 1) * model.decision_function(X)).sum()
    assert (model.coef_**2).sum() / 2 + hinge == pytest.approx(-model.objective_[0], rel=1e-3)


@pytest.mark.parametrize("density", [1, 0.1])
@pytest.mark.parametrize("name", ["SVC", "SVR", "NuSVR"])
def test_linear_kernel_with_large_c_needs_few_steps(name, density):
    X, y = sample(name, 6000, 40, density=density)
    model = make(name, kernel="linear", C=1e4).fit(X, y)
    assert_optimal(model, X, y)
    assert np.sum(model.n_iter_) < 200_000  # SMO alone takes many millions


@pytest.mark.parametrize(("rows", "features"), [(2000, 203), (5000, 600)])
def test_linear_kernel_on_wide_overlapping_classes(rows, features):
    X, y = sample("SVC", rows, features)
    y[::9] = 0
    model = SVC(kernel="linear", C=10).fit(X, y)
    assert_optimal(model, X, y)
    assert np.sum(model.n_iter_) < 1_000_000


def test_thousands_of_free_variables_need_few_steps():
    X, y = sample("SVR", 3500, 12)
    model = SVR(C=1e3).fit(X, y)
    assert_optimal(model, X, y)
    assert model.n_iter_ < 330_000  # 470,000 without momentum


def test_momentum_meets_a_tight_tolerance():
    X, y = sample("SVR", 3500, 12)
    model = SVR(C=1e3, tol=1e-7).fit(X, y)
    assert_optimal(model, X, y)


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_few_rows_of_very_many_features(kernel):
    X, y = sample("SVC", 50, 9001)
    alone, shared = (SVC(kernel=kernel, n_jobs=threads).fit(X, y) for threads in (1, 3))
    assert_optimal(shared, X, y)
    assert np.array_equal(alone.dual_coef_, shared.dual_coef_)
