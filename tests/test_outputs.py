"""Several targets or labels in one model, against scikit-learn's wrappers around its own SVMs."""

import pickle

import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
import sklearn.svm
from numpy.testing import assert_allclose, assert_array_equal
from problems import make, sample, traced
from reference import BY_DEFINITION, dense
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning, DataConversionWarning
from sklearn.metrics import log_loss
from sklearn.multiclass import OneVsRestClassifier
from sklearn.multioutput import MultiOutputRegressor

import pysvm
from pysvm import SVC, SVR, LinearSVC, LinearSVR, OneClassSVM, QuantileSVR


def columns(rows=150, features=6, count=3, density=1.0):
    """Rows, targets and weights, of which some are zero."""
    X, rng = sample("SVR", rows, features, density=density)[0], np.random.default_rng(1)
    Y = np.sin(X @ rng.normal(size=(features, count))) + 0.2 * rng.normal(size=(rows, count))
    return X, Y + np.arange(count) / 4, rng.integers(0, 3, rows).astype(float)


def labels(**options):
    X, Y, weights = columns(**options)
    return X, (Y > 0.4).astype(int), weights


def theirs(name, **parameters):
    limits = {"max_iter": 10**6} if name.startswith("Linear") else {}
    return getattr(sklearn.svm, name)(**parameters, **limits)


@pytest.mark.parametrize("form", [np.asarray, sp.csr_array])
@pytest.mark.parametrize(
    ("name", "parameters"),
    [
        ("SVR", {}),
        ("SVR", {"kernel": "linear"}),
        ("NuSVR", {}),
        ("LinearSVR", {"loss": "squared_epsilon_insensitive", "epsilon": 0.1}),
        ("LinearSVR", {"fit_intercept": False}),
    ],
)
def test_targets_are_those_of_multioutputregressor(name, parameters, form):
    X, Y, weights = columns(density=0.7)
    X, weights, parameters = form(X), weights + 1, parameters | {"tol": 1e-9}
    model = make(name, **parameters).fit(X, Y, weights)
    wrapper = MultiOutputRegressor(theirs(name, **parameters)).fit(X, Y, weights)
    assert_allclose(model.predict(X), wrapper.predict(X), atol=1e-4)
    if hasattr(model, "coef_"):
        assert_allclose(X @ dense(model.coef_).T + model.intercept_, model.predict(X), atol=1e-10)


@pytest.mark.parametrize(
    "form", [np.asarray, sp.csr_array, sp.csc_matrix, pd.DataFrame, np.ndarray.tolist]
)
@pytest.mark.parametrize("class_weight", [None, "balanced", {1: 3}])
@pytest.mark.parametrize("name", ["SVC", "LinearSVC"])
def test_labels_are_those_of_onevsrestclassifier(name, class_weight, form):
    X, Y, _ = labels()
    model = make(name, tol=1e-10, class_weight=class_weight).fit(X, form(Y))
    wrapper = OneVsRestClassifier(theirs(name, tol=1e-10, class_weight=class_weight)).fit(X, Y)
    assert_allclose(model.decision_function(X), wrapper.decision_function(X), atol=1e-4)
    assert_array_equal(dense(model.predict(X)), wrapper.predict(X))
    assert sp.issparse(model.predict(X)) == sp.issparse(form(Y))
    assert model.score(X, form(Y)) == wrapper.score(X, Y)


@pytest.mark.parametrize("name", ["SVC", "LinearSVC"])
def test_weights_reach_every_label(name):
    X, Y, weights = labels()
    scores = make(name, tol=1e-10).fit(X, Y, weights).decision_function(X)
    for own, y in zip(scores.T, Y.T, strict=True):
        assert_allclose(
            own, theirs(name, tol=1e-10).fit(X, y, weights).decision_function(X), atol=1e-4
        )


@pytest.mark.parametrize(
    "model", [SVC(probability=True), LinearSVC(probability=True), LinearSVC(fit_intercept=False)]
)
def test_a_label_that_never_or_always_occurs_is_constant(model):
    X, Y, weights = labels(count=4)
    Y[:, 0], Y[:, 1], Y[:, 2] = 0, 1, weights == 0
    model.fit(X, Y, weights)
    assert (model.predict(100 * X)[:, :3] == [0, 1, 0]).all()
    assert 0 < model.predict(X)[:, 3].mean() < 1
    if model.probability:
        assert_allclose(model.predict_proba(X)[:, :3], [[0, 1, 0]] * len(X), atol=1e-15)


def test_no_label_at_all():
    X, Y, _ = labels()
    assert not SVC().fit(X, 0 * Y).predict(X).any()


@pytest.mark.parametrize("class_weight", [None, "balanced"])
@pytest.mark.parametrize("classes", [2, 4])
def test_one_against_the_rest(classes, class_weight):
    X, y = sample("SVC", 200, classes=classes)
    y, parameters = np.array([*"dcba"])[y], {"tol": 1e-10, "class_weight": class_weight}
    model = SVC(multi_class="ovr", **parameters).fit(X, y)
    wrapper = OneVsRestClassifier(theirs("SVC", **parameters)).fit(X, y)
    assert_allclose(model.decision_function(X), wrapper.decision_function(X), atol=1e-5)
    assert_array_equal(model.predict(X), wrapper.predict(X))


def test_a_class_of_no_weight_never_wins_against_the_rest():
    X, y = sample("SVC", 300, classes=5)
    model = SVC(multi_class="ovr", C=100, probability=True).fit(X, y, y != 1)
    rows = sample("SVC", 2000, seed=1)[0]
    assert (model.decision_function(rows).max(axis=1) < -1).any()
    assert 1 not in model.predict(rows)
    assert not model.predict_proba(rows)[:, 1].any()


def test_a_dict_weighs_a_class_in_every_problem():
    X, y = sample("SVC", 200, classes=3)
    weighed = SVC(multi_class="ovr", class_weight={1: 3}).fit(X, y)
    assert_array_equal(
        weighed.dual_coef_, SVC(multi_class="ovr").fit(X, y, 1 + 2 * (y == 1)).dual_coef_
    )


@pytest.mark.parametrize("name", ["SVC", "LinearSVC"])
def test_each_label_has_the_probabilities_of_its_own_model(name):
    X, Y, _ = labels(rows=600)
    model = make(name, probability=True, random_state=0)
    together = model.fit(X, Y).predict_proba(X)
    for own, y in zip(together.T, Y.T, strict=True):
        assert log_loss(y, own) == pytest.approx(
            log_loss(y, model.fit(X, y).predict_proba(X)), rel=0.1
        )


def test_kernel_values_and_vectors_are_shared():
    X, Y, _ = labels(rows=1000, count=8)
    (model, shared), gamma = traced(SVC(n_jobs=1).fit, X, Y), 1 / 6 / X.var()
    singles = [traced(SVC(gamma=gamma).fit, X, y) for y in Y.T]
    assert shared.kernel_values < sum(trace.kernel_values for _, trace in singles) / 2
    assert_array_equal(model.support_, np.unique(np.concat([each.support_ for each, _ in singles])))
    assert traced(model.decision_function, X)[1].kernel_values == len(X) * len(model.support_)


@pytest.mark.parametrize(("features", "density"), [(6, 1.0), (2000, 0.005)])
def test_threads_and_the_cache_change_no_bit(features, density):
    X, Y, weights = labels(rows=2500, features=features, count=5, density=density)
    models = [
        SVC(n_jobs=jobs, cache_size=size).fit(X, Y, weights) for jobs, size in ((1, 200), (3, 1))
    ]
    assert_array_equal(*(model.decision_function(X[:70]) for model in models))
    assert_array_equal(models[0].decision_function(X[:1]), models[0].decision_function(X[:70])[:1])


@pytest.mark.parametrize(
    "cold", [SVR(), LinearSVR(loss="squared_epsilon_insensitive", epsilon=0.3)]
)
def test_warm_starts_and_changes_of_shape(cold):
    X, Y, _ = columns(rows=300)
    model = clone(cold).set_params(warm_start=True).fit(X, Y)
    steps = np.sum(model.n_iter_)
    assert np.sum(model.fit(X, Y).n_iter_) < steps
    for targets in (Y[:, :2], Y[:, 0], Y):
        assert_allclose(
            model.fit(X, targets).predict(X), cold.fit(X, targets).predict(X), atol=0.05
        )


@pytest.mark.parametrize("name", ["SVC", "LinearSVC"])
def test_a_fit_to_classes_forgets_the_labels(name):
    X, Y, _ = labels()
    assert make(name).fit(X, Y).fit(X, Y.sum(axis=1)).predict(X).shape == (len(X),)


@pytest.mark.parametrize("name", ["SVC", "SVR", "LinearSVC", "LinearSVR"])
def test_a_single_column_is_a_plain_y(name):
    X, Y, _ = labels()
    with pytest.warns(DataConversionWarning):
        model = make(name).fit(X, Y[:, :1])
    assert_array_equal(model.predict(X), make(name).fit(X, Y[:, 0]).predict(X))


def test_a_warning_counts_the_outputs():
    with pytest.warns(ConvergenceWarning, match="in 3 of 3 outputs"):
        SVR(max_iter=5).fit(*columns())


@pytest.mark.parametrize(
    ("name", "spoil", "message"),
    [
        ("SVC", lambda Y: 2 * Y - 1, "only 0 and 1"),
        ("SVC", lambda Y: np.array(["a", "b"])[Y], "only 0 and 1"),
        ("LinearSVC", lambda Y: sp.csr_array(2 * Y), "only 0 and 1"),
        ("SVC", lambda Y: Y[1:], "inconsistent numbers of samples"),
        ("LinearSVR", lambda Y: Y[1:], "inconsistent numbers of samples"),
        ("SVR", lambda Y: np.where(Y, np.nan, 0), "y contains NaN"),
        ("NuSVC", np.asarray, "1d array"),
        ("QuantileSVR", np.asarray, "1d array"),
        ("SVRCV", np.asarray, "1d array"),
    ],
)
def test_a_bad_y_is_refused(name, spoil, message):
    X, Y, _ = labels()
    with pytest.raises(ValueError, match=message):
        make(name).fit(X, spoil(Y))


@pytest.mark.parametrize("model", [SVR(), SVC(), LinearSVC()])
def test_formats_of_one_output_refuse_several(model, tmp_path):
    model.fit(*labels())
    with pytest.raises(ValueError, match="cannot hold several"):
        model.to_sklearn()
    if not isinstance(model, LinearSVC):
        with pytest.raises(ValueError, match="cannot hold several"):
            pysvm.save_libsvm_model(model, tmp_path / "model")
    pytest.importorskip("onnx")
    with pytest.raises(ValueError, match="cannot hold several"):
        pysvm.to_onnx(model)


def test_the_twin_of_linear_targets():
    X, Y, _ = columns()
    model = LinearSVR().fit(X, Y)
    assert_allclose(model.to_sklearn().predict(X), model.predict(X), atol=1e-12)


@pytest.mark.parametrize(
    ("model", "target"),
    [
        *((SVC(kernel=kernel), lambda Y: Y[:, 0]) for kernel in BY_DEFINITION),
        (SVR(), np.asarray),
        (LinearSVR(), np.asarray),
        (SVC(probability=True), sp.csr_array),
        (LinearSVC(), sp.csr_array),
        (SVC(multi_class="ovr"), lambda Y: Y.sum(axis=1)),
        (QuantileSVR(quantile=[0.9, 0.1]), lambda Y: Y.sum(axis=1)),
        (OneClassSVM(probability=True), np.asarray),
    ],
)
def test_pickle_and_skops(model, target):
    X, Y, _ = labels()
    model.fit(X := abs(X), target(Y))
    skops = pytest.importorskip("skops.io")
    saved = skops.dumps(model)
    trusted = skops.get_untrusted_types(data=saved)
    assert all(name.startswith("pysvm.") for name in trusted)
    for loaded in (pickle.loads(pickle.dumps(model)), skops.loads(saved, trusted=trusted)):
        for method in ("predict", "predict_proba"):
            if hasattr(model, method):
                assert_array_equal(
                    dense(getattr(loaded, method)(X)), dense(getattr(model, method)(X))
                )
