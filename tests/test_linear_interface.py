"""LinearSVC and LinearSVR stand in for scikit-learn's classes."""

import copy
import inspect
import itertools
import pickle

import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
import sklearn
import sklearn.svm
from numpy.testing import assert_allclose, assert_array_equal
from problems import make, sample, traced
from scipy.special import expit
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import BaggingClassifier
from sklearn.exceptions import NotFittedError
from sklearn.feature_selection import RFE, SelectFromModel
from sklearn.metrics import log_loss
from sklearn.utils.estimator_checks import parametrize_with_checks

import pysvm
from pysvm import LinearSVC, LinearSVR

NAMES = ["LinearSVC", "LinearSVR"]
each_name = pytest.mark.parametrize("name", NAMES)


def scores(model, X):
    return getattr(model, "decision_function", model.predict)(X)


def expected_failures(estimator):
    if not getattr(estimator, "probability", False):
        return {}
    reason = "the copies of a row fall in different folds"
    checks = {f"check_sample_weight_equivalence_on_{x}_data": reason for x in ("dense", "sparse")}
    return checks | {"check_classifiers_train": "as in SVC, a sigmoid need not be 1/2 at zero"}


@parametrize_with_checks(
    [LinearSVC(), LinearSVC("l1"), LinearSVC(loss="hinge", probability=True), LinearSVR()],
    expected_failed_checks=expected_failures,
)
def test_estimator_checks(estimator, check):
    check(estimator)


@each_name
def test_parameters_and_class_are_scikit_learns(name):
    ours, theirs = make(name), getattr(sklearn.svm, name)
    added = {"n_jobs": None, "warm_start": False, "max_time": None}
    added |= {"probability": False} if name == "LinearSVC" else {}
    assert ours.get_params() == theirs().get_params() | added
    assert isinstance(ours, theirs)
    for parameter in inspect.signature(type(ours)).parameters:
        assert f"\n{parameter} : " in type(ours).__doc__


@each_name
def test_no_inherited_method_names_liblinear(name):
    def reaching(cls):
        methods = inspect.getmembers(cls, inspect.isfunction)
        names = {key: " ".join(inspect.unwrap(method).__code__.co_names) for key, method in methods}
        return [key for key, used in names.items() if "liblinear" in used]

    assert reaching(getattr(sklearn.svm, name)) == ["fit"]
    assert reaching(getattr(pysvm, name)) == []


def refusal(model):
    try:
        model.fit(*sample("LinearSVC", 10))
    except ValueError as error:
        return type(error), str(error)[:40]
    return None


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_the_same_combinations_are_refused():
    duals = ["auto", True, False, np.False_, "yes"]
    losses = ["hinge", "squared_hinge", "epsilon_insensitive", "squared_epsilon_insensitive"]
    for loss, dual in itertools.product(losses, duals):
        given = {"loss": loss, "dual": dual}
        assert refusal(LinearSVR(**given)) == refusal(sklearn.svm.LinearSVR(**given))
        for penalty, method in itertools.product(["l1", "l2"], ["ovr", "crammer_singer"]):
            given |= {"penalty": penalty, "multi_class": method}
            assert refusal(LinearSVC(**given)) == refusal(sklearn.svm.LinearSVC(**given))


@pytest.mark.parametrize(
    "given", [{"C": np.inf}, {"max_iter": -1}, {"intercept_scaling": 0}, {"epsilon": -1}], ids=str
)
def test_a_bad_parameter_is_named(given):
    with pytest.raises(ValueError, match=f"The '{next(iter(given))}' parameter"):
        LinearSVR(**given).fit(*sample("LinearSVR"))


def with_wide_indices(X):
    X = sp.csr_array(X)
    X.indices, X.indptr = X.indices.astype(np.int64), X.indptr.astype(np.int64)
    return X


FORMS = [
    np.asarray, np.asfortranarray, np.float32, np.float16, np.int8, np.int64, np.ndarray.tolist,
    sp.csr_matrix, sp.csc_array, sp.coo_array, with_wide_indices,
    lambda X: X.repeat(2, axis=1)[:, ::2], lambda X: X.astype(">f8"),
    lambda X: sp.csr_array(X.astype(np.int16)), lambda X: np.asfortranarray(X, np.float32),
]  # fmt: skip


@pytest.mark.parametrize("classes", [2, 3, 11, 37])
@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_rows_gives_the_same_model_and_scores(form, classes):
    X, y = sample("LinearSVC", 150, 13, classes)
    X = (2 * X).round()
    plain, model = LinearSVC().fit(X, y), LinearSVC().fit(form(X), y)
    assert_allclose(model.coef_, plain.coef_, atol=1e-4)
    for fitted, rows in itertools.product((plain, model), (X, X[:1])):
        expected = rows @ fitted.coef_.T + fitted.intercept_
        result = fitted.decision_function(form(rows))
        assert_allclose(
            result, expected if classes > 2 else expected[:, 0], atol=1e-12, strict=True
        )


@pytest.mark.parametrize("form", [np.asarray, np.asfortranarray, sp.csr_array])
@pytest.mark.parametrize("classes", [2, 9])
def test_a_rows_scores_do_not_depend_on_its_batch(form, classes):
    X, y = sample("LinearSVC", 3000, 21, classes)
    model = LinearSVC().fit(X, y)
    alone = [model.decision_function(form(X[i : i + 1]))[0] for i in range(0, 3000, 97)]
    assert_array_equal(model.decision_function(form(X))[::97], alone)


@pytest.mark.parametrize("form", [np.asarray, np.asfortranarray, sp.csr_array])
@pytest.mark.parametrize("value", [np.nan, np.inf])
@each_name
def test_rows_that_are_not_finite_are_refused_and_nothing_is_lost(name, value, form):
    X, y = sample(name)
    model = make(name).fit(X, y)
    model.coef_[..., 2] = 0
    before = scores(model, X)
    spoilt = X.copy()
    spoilt[-1, 2] = value
    for call in (model.predict, lambda rows: model.fit(rows, y, np.arange(len(y)) < 50)):
        with pytest.raises(ValueError, match=r"Input X contains (NaN|infinity)"):
            call(form(spoilt))
    assert_array_equal(scores(model, X), before)


@each_name
def test_edits_of_the_model_take_effect(name):
    X, y = sample(name)
    model = make(name).fit(X, y)
    model.coef_[..., 0] = 5
    model.intercept_ += 1
    assert_allclose(scores(model, X), X @ model.coef_.ravel() + model.intercept_)
    for coefficients, intercept in [(np.ones(5, int), 2), (np.ones(5, "f4"), [2.0])]:
        model.coef_, model.intercept_ = coefficients.reshape(model.coef_.shape), intercept
        assert_allclose(scores(model, X), X.sum(axis=1) + 2)


def test_a_sparse_or_a_hand_made_model_predicts():
    X, y = sample("LinearSVC", classes=3)
    model = LinearSVC("l1", C=0.05).fit(X, y)
    made = LinearSVC()
    made.coef_, made.intercept_, made.classes_ = model.coef_, model.intercept_, model.classes_
    expected = model.predict(X)
    assert_array_equal(made.predict(X), expected)
    assert sp.issparse(model.sparsify().coef_)
    assert_array_equal(model.predict(X), expected)
    assert_array_equal(model.densify().predict(X), expected)


@pytest.mark.parametrize("rows", [3, 500])
def test_data_frames_are_held_to_their_columns(rows):
    X, y = sample("LinearSVC", 500, 3)
    frame = pd.DataFrame(X, columns=list("abc"))
    model = LinearSVC().fit(frame, pd.Series(y).map({0: "no", 1: "yes"}))
    expected = LinearSVC().fit(X, y).predict(X[:rows])
    assert_array_equal(model.predict(frame[:rows]) == "yes", expected)
    with pytest.raises(ValueError, match="same order"):
        model.predict(frame[:rows][list("cba")])
    assert not hasattr(model.fit(X, y), "feature_names_in_")


def test_feature_selection_chooses_what_it_does_with_scikit_learn():
    X, y = sample("LinearSVC", 300, 12)
    for wrap in (SelectFromModel, RFE):
        ours, theirs = (wrap(svm.LinearSVC("l1", C=0.02)).fit(X, y) for svm in (pysvm, sklearn.svm))
        assert_array_equal(ours.get_support(), theirs.get_support())
        assert not ours.get_support().all()


def test_routed_weights_reach_it_as_they_do_scikit_learns():
    X, y = sample("LinearSVC", 200)
    with sklearn.config_context(enable_metadata_routing=True):
        ours, theirs = (
            BaggingClassifier(
                svm.LinearSVC().set_fit_request(sample_weight=True), 2, random_state=0
            )
            .fit(X, y, sample_weight=1 + y)
            .decision_function(X)
            for svm in (pysvm, sklearn.svm)
        )
    assert_allclose(ours, theirs, atol=2e-3)


@each_name
def test_conversions_and_copies_keep_the_model(name):
    X, y = sample(name, classes=3)
    model = make(name, C=3, intercept_scaling=2).fit(X, y)
    twin = pysvm.to_sklearn(model)
    assert type(twin) is getattr(sklearn.svm, name)
    assert b"pysvm" not in pickle.dumps(twin)
    back = pysvm.from_sklearn(twin)
    assert type(back) is type(model)
    assert np.isnan(back.duality_gap_).all()
    assert back.duality_gap_.shape == model.duality_gap_.shape
    for other in (twin, back, pickle.loads(pickle.dumps(model)), copy.deepcopy(model)):
        assert_allclose(scores(other, X), scores(model, X), atol=1e-13)
        assert (other.C, other.intercept_scaling, other.n_iter_) == (3, 2, model.n_iter_)
        assert not np.shares_memory(other.coef_, model.coef_)
    with pytest.raises(NotFittedError):
        make(name).to_sklearn()


def test_the_patch_covers_them():
    with pysvm.patch_sklearn():
        assert (sklearn.svm.LinearSVC, sklearn.svm.LinearSVR) == (LinearSVC, LinearSVR)
    assert sklearn.svm.LinearSVC is not LinearSVC


def test_verbose_shows_the_gap_and_the_problems(capsys):
    LinearSVC(verbose=1).fit(*sample("LinearSVC", classes=3))
    assert "(tol 0.0001), problems 3/3" in capsys.readouterr().err


@pytest.mark.parametrize("method", ["ovr", "crammer_singer"])
@pytest.mark.parametrize("classes", [2, 4])
def test_probabilities_are_as_good_as_scikit_learns_calibration(classes, method):
    X, y = sample("LinearSVC", 3000, 8, classes)
    model = LinearSVC(multi_class=method, probability=True).fit(X[:1000], y[:1000])
    theirs = CalibratedClassifierCV(LinearSVC(multi_class=method), ensemble=False)
    expected = log_loss(y[1000:], theirs.fit(X[:1000], y[:1000]).predict_proba(X[1000:]))
    probabilities = model.predict_proba(X[1000:])
    assert log_loss(y[1000:], probabilities) == pytest.approx(expected, rel=0.01)
    sigmoids = expit(-(model.probA_ * model.decision_function(X[1000:]) + model.probB_))
    shares = sigmoids / sigmoids.sum(axis=1, keepdims=True) if classes > 2 else sigmoids
    assert_allclose(probabilities if classes > 2 else probabilities[:, 1], shares)
    assert_allclose(model.predict_proba(1e6 * X).sum(axis=1), 1)
    assert_array_equal(model.coef_, LinearSVC(multi_class=method).fit(X[:1000], y[:1000]).coef_)


def test_probabilities_are_repeatable_weighted_and_asked_for():
    X, y = sample("LinearSVC", 600, classes=3)
    first, second = (LinearSVC(probability=True).fit(X, y) for _ in range(2))
    assert_array_equal(first.probA_, second.probA_)
    assert (LinearSVC(probability=True, random_state=1).fit(X, y).probA_ != first.probA_).all()
    weighted = LinearSVC(probability=True).fit(X, y, sample_weight=np.array([0, 1, 9])[y])
    shares = np.average(weighted.predict_proba(X), axis=0, weights=np.array([0, 1, 9])[y])
    assert_allclose(shares, [0, 0.1, 0.9], atol=0.02)
    with pytest.warns(UserWarning, match="lacks predict_proba"):
        first.to_sklearn()
    plain = LinearSVC().fit(X, y)
    assert not hasattr(plain, "predict_proba")
    with pytest.raises(NotFittedError, match="probability=False"):
        plain.set_params(probability=True).predict_proba(X)


@pytest.mark.parametrize("dtype", [np.float32, np.uint8])
def test_narrow_values_are_not_copied(dtype):
    X, y = sample("LinearSVC", 50_000, 200)
    X = abs(9 * X).astype(dtype)
    assert traced(LinearSVC().fit, X, y)[1].peak_bytes < X.size * 1.5


def test_a_subclass_that_was_written_for_scikit_learn_works():
    class Framed(LinearSVC):
        _parameter_constraints = LinearSVC._parameter_constraints | {"flag": ["boolean"]}

        def __init__(self, flag=True):
            vars(self).update(sklearn.svm.LinearSVC().get_params(), flag=flag)

        def decision_function(self, X):
            return pd.DataFrame(super().decision_function(X))

    X, y = sample("LinearSVC", classes=3)
    model = Framed().fit(X, y)
    model.classes_ = [0, 1, 2]
    assert_array_equal(model.predict(X), LinearSVC().fit(X, y).predict(X))
    with pytest.raises(ValueError, match="'flag' parameter"):
        Framed("yes").fit(X, y)
