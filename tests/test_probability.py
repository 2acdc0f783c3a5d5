"""probability=True."""

import numpy as np
import pytest
import sklearn.svm
from libsvm import svmutil
from numpy.testing import assert_allclose, assert_array_equal
from problems import make, sample
from sklearn.datasets import load_breast_cancer, load_digits
from sklearn.exceptions import ConvergenceWarning, NotFittedError
from sklearn.metrics import log_loss
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import scale

from pysvm import SVC, OneClassSVM, load_libsvm_model, save_libsvm_model


@pytest.mark.parametrize("name", ["SVC", "NuSVC"])
@pytest.mark.parametrize("data", ["cancer", "digits", "noisy"])
def test_held_out_log_loss_is_as_good_as_scikit_learns(name, data):
    loaders = {"cancer": load_breast_cancer, "digits": load_digits}
    X, y = loaders[data](return_X_y=True) if data in loaders else sample(name, 1200, classes=3)
    losses = np.zeros(2)
    for seed in range(3):
        X_fit, X_test, y_fit, y_test = train_test_split(
            scale(X), y, test_size=0.5, random_state=seed
        )
        parameters = {"probability": True, "random_state": seed}
        if (name, data) == ("NuSVC", "noisy"):
            parameters["nu"] = 0.7
        for k, model in enumerate(
            [make(name, **parameters), getattr(sklearn.svm, name)(**parameters)]
        ):
            losses[k] += log_loss(y_test, model.fit(X_fit, y_fit).predict_proba(X_test))
    assert losses[0] <= 1.02 * losses[1]  # another shuffle moves either by about this much


@pytest.mark.parametrize("rows", [3, 4, 6, 9, 20])
@pytest.mark.parametrize("C", [1e-3, 1, 100])
def test_probabilities_never_run_against_the_decision_value(rows, C):
    for seed in range(20):
        X, y = sample("SVC", rows, seed=seed)
        model = SVC(C=C, probability=True, random_state=seed).fit(X, y)
        order = np.argsort(model.decision_function(X))
        assert np.all(np.diff(model.predict_proba(X)[order, 1]) >= 0)


def test_two_classes_follow_the_sigmoid():
    X, y = sample("SVC", 200)
    model = SVC(probability=True, random_state=0).fit(X, y)
    first = 1 / (1 + np.exp(-model.probA_ * model.decision_function(X) + model.probB_))
    assert_allclose(model.predict_proba(X), np.column_stack([first, 1 - first]))


def test_repeatable_and_without_effect_on_the_model():
    X, y = sample("SVC", 300, classes=4)
    first, again, other = (SVC(probability=True, random_state=s).fit(X, y) for s in (0, 0, 1))
    assert_array_equal(first.predict_proba(X), again.predict_proba(X))
    assert not np.array_equal(first.probA_, other.probA_)
    assert_array_equal(first.dual_coef_, SVC().fit(X, y).dual_coef_)
    assert_allclose(first.predict_proba(X).sum(axis=1), 1)


def test_a_plain_fit_leaves_the_global_generator_alone():
    np.random.seed(0)
    model = SVC(probability="deprecated").fit(*sample("SVC"))
    assert np.random.rand() == np.random.RandomState(0).rand()
    assert not hasattr(model, "predict_proba")


def test_folds_that_are_cut_short_warn_and_do_not_spoil_the_sigmoid():
    X, y = sample("SVC", 2000)
    model = SVC(C=10, probability=True, random_state=0, warm_start=True).fit(X, y)
    slope = model.probA_[0]
    with pytest.warns(ConvergenceWarning, match="max_iter=20"):
        model.set_params(max_iter=20).fit(X, y)
    assert model.kkt_gap_[0] < model.tol  # so only the folds fell short
    assert model.probA_[0] == pytest.approx(slope, rel=0.5)


@pytest.mark.parametrize("name", ["SVC", "NuSVC"])
@pytest.mark.parametrize("C", [1e-3, 1])
def test_few_unbalanced_rows_keep_the_order_of_their_decision_values(name, C):
    for seed in range(40):
        X, new = np.split(sample(name, 224, 10, seed=seed)[0], [24])
        model = make(name, **({"C": C} if name == "SVC" else {"nu": 0.2}))
        model.set_params(probability=True, random_state=0).fit(X, np.arange(24) < 4)
        order = np.argsort(model.decision_function(new))
        assert np.all(np.diff(model.predict_proba(new)[order, 1]) > 0)


@pytest.mark.parametrize("unit", [1, 1e-3])
def test_the_sigmoid_counts_sample_weights_but_not_class_weights(unit):
    rng = np.random.RandomState(1)
    X, new = rng.randn(1500, 1), np.linspace(-1, 1, 9)[:, np.newaxis]
    y = rng.rand(1500) < 1 / (1 + np.exp(-2 * X[:, 0]))
    model = SVC(kernel="linear", C=1 / unit, probability=True, random_state=0)

    model.fit(X, y, sample_weight=unit * np.where(y, 4, 1))  # four copies multiply the odds by 4
    assert_allclose(model.predict_proba(new)[:, 1], 1 / (1 + np.exp(-2 * new[:, 0]) / 4), atol=0.05)
    model.set_params(class_weight={True: 4}).fit(X, y, sample_weight=unit)
    assert_allclose(model.predict_proba(new)[:, 1], 1 / (1 + np.exp(-2 * new[:, 0])), atol=0.05)


def test_one_class_probabilities_are_libsvms(tmp_path):
    X, rows, path = sample("SVC", 600)[0], sample("SVC", 200, seed=1)[0], tmp_path / "model"

    def by_libsvm(model):
        return np.flip(svmutil.svm_predict([], rows.tolist(), model, "-b 1 -q")[2], axis=1)

    model = OneClassSVM(nu=0.3, gamma=0.02, tol=1e-8, probability=True).fit(X)
    ours = model.predict_proba(rows)
    trained = svmutil.svm_train([1] * 600, X.tolist(), "-s 2 -n 0.3 -g 0.02 -e 1e-8 -b 1 -q")
    # Rounding decides the side of the few rows on the boundary, which moves the marks a little.
    assert np.isclose(ours, by_libsvm(trained)).mean() > 0.95
    assert_allclose(ours, by_libsvm(trained), atol=0.1001)
    save_libsvm_model(model, path)
    assert_allclose(by_libsvm(svmutil.svm_load_model(str(path))), ours)
    assert_array_equal(load_libsvm_model(path).predict_proba(rows), ours)


def test_one_class_probabilities_count_a_weight_as_copies():
    X, weights = sample("SVC", 600)[0], np.arange(600) % 4 * (np.arange(600) < 500)
    X[weights > 1] /= 2
    model = OneClassSVM(gamma=0.02, tol=1e-9, probability=True)
    weighted = model.fit(X, sample_weight=weights).predict_proba(X)
    assert np.isclose(weighted, model.fit(X.repeat(weights, axis=0)).predict_proba(X)).mean() > 0.97


def test_one_class_probabilities_need_the_flag_at_fit():
    model = OneClassSVM(probability=True).fit([[0], [1], [3]])
    assert not hasattr(model.set_params(probability=False).fit([[0], [1], [3]]), "predict_proba")
    with pytest.raises(NotFittedError, match="probability=False"):
        model.set_params(probability=True).predict_proba([[0]])
