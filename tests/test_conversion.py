"""Round trips through serialisers and scikit-learn."""

import copy
import inspect
import pickle

import joblib
import numpy as np
import pytest
import scipy.sparse as sp
import sklearn.svm
import skops.io
from numpy.testing import assert_allclose, assert_array_equal
from problems import NAMES, make, outputs, sample
from sklearn.datasets import load_breast_cancer
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import Ridge

import pysvm

METHODS = ["predict", "decision_function", "predict_proba", "score_samples"]


def inner_product(A, B):
    return A @ B.T


def fitted(module, name, kernel, classes=3):
    X, y = sample(name, classes=classes, density=0.7)
    X = {"sparse": sp.csr_matrix(X), "precomputed": X @ X.T}.get(kernel, X)
    model = getattr(module, name)(kernel="rbf" if kernel == "sparse" else kernel)
    if name.endswith("SVC"):
        model.set_params(
            probability=True, random_state=0, **({"nu": 0.8} if name == "NuSVC" else {})
        )
    return model.fit(X, y), X * 0.9


def through_joblib(model, folder):
    joblib.dump(model, folder / "model")
    return joblib.load(folder / "model", mmap_mode="r")


def through_skops(model, _folder):
    data = skops.io.dumps(model)
    return skops.io.loads(data, trusted=skops.io.get_untrusted_types(data=data))


@pytest.mark.parametrize(
    "trip",
    [
        lambda m, _: pickle.loads(pickle.dumps(m)),
        lambda m, _: copy.deepcopy(m),
        through_joblib,
        through_skops,
    ],
)
@pytest.mark.parametrize("kernel", ["linear", "rbf", "sparse", "precomputed"])
@pytest.mark.parametrize("name", NAMES)
def test_round_trips_give_identical_outputs(name, kernel, trip, tmp_path):
    model, X = fitted(pysvm, name, kernel)
    model.predict(X)
    restored = trip(model, tmp_path)
    for method in METHODS:
        if hasattr(model, method):
            assert_array_equal(getattr(restored, method)(X), getattr(model, method)(X))


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(
    "kernel", ["linear", "poly", "rbf", "sparse", "precomputed", inner_product]
)
@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("direction", ["to", "from"])
def test_conversion_keeps_the_outputs(direction, name, kernel, classes):
    source, target = (pysvm, sklearn.svm) if direction == "to" else (sklearn.svm, pysvm)
    model, X = fitted(source, name, kernel, classes)
    twin = pickle.loads(pickle.dumps(getattr(pysvm, f"{direction}_sklearn")(model)))
    assert type(twin) is getattr(target, name)
    assert_array_equal(twin.n_support_, model.n_support_)
    assert_array_equal(twin.support_, model.support_)
    for method in METHODS:
        assert hasattr(twin, method) == hasattr(model, method)
        if hasattr(model, method):
            # scikit-learn approximates the sigmoid of two classes by a loosely stopped iteration.
            tolerance = 6e-3 if (method, classes) == ("predict_proba", 2) else 1e-10
            assert_allclose(getattr(twin, method)(X), getattr(model, method)(X), atol=tolerance)


def test_the_twin_does_not_need_pysvm():
    assert b"pysvm" not in pickle.dumps(fitted(pysvm, "SVC", "rbf")[0].to_sklearn())


def test_what_cannot_be_converted_is_refused():
    with pytest.raises(NotFittedError):
        pysvm.SVC().to_sklearn()
    with pytest.raises(NotFittedError):
        pysvm.from_sklearn(sklearn.svm.SVC())
    with pytest.raises(TypeError, match="Ridge"):
        pysvm.from_sklearn(Ridge())


@pytest.mark.parametrize(("svm", "convert"), [(pysvm, "to_sklearn"), (sklearn.svm, "from_sklearn")])
def test_a_subclass_keeps_the_parameters_that_it_fixes(svm, convert):
    class Fixed(svm.SVC):
        def __init__(self, C=1.0):
            super().__init__(C=C, kernel=lambda A, B: A @ B.T, decision_function_shape="ovo")

    X, y = sample("SVC", classes=4)
    model = Fixed().fit(X, y)
    twin = getattr(pysvm, convert)(model)
    assert_allclose(twin.decision_function(X), model.decision_function(X), atol=1e-9)


def test_a_callable_kernel_outlasts_set_params():
    X, y = sample("SVR")
    model = pysvm.SVR(kernel=lambda A, B: A @ B.T).fit(X, y)
    expected = model.predict(X)
    assert_array_equal(model.set_params(kernel="rbf").predict(X), expected)
    assert_allclose(model.to_sklearn().predict(X), expected, atol=1e-9)


@pytest.mark.parametrize("layout", [np.asarray, sp.csr_array])
@pytest.mark.parametrize(("offset", "spread"), [(1e5, 1), (20240101, 10), (1.7e9, 1e3)])
@pytest.mark.parametrize(
    ("name", "kernel", "classes"),
    [
        ("SVC", "linear", 2),
        ("SVC", "linear", 4),
        ("NuSVC", "linear", 3),
        ("SVR", "linear", 2),
        ("NuSVR", "linear", 2),
        ("SVC", "rbf", 3),
        ("SVC", "poly", 3),
        ("SVR", "sigmoid", 2),
    ],
)
def test_an_offset_column_keeps_the_outputs(name, kernel, classes, offset, spread, layout):
    X, y = sample(name, 200, classes=classes, density=0.7)
    X = layout(np.column_stack([X, offset + spread * np.random.RandomState(0).randn(200)]))
    model = make(name, kernel=kernel, **({"nu": 0.8} if name == "NuSVC" else {})).fit(X, y)
    expected, twin = outputs(model, X), model.to_sklearn()
    assert_allclose(outputs(twin, X), expected, atol=1e-7)
    is_clear = abs(expected).reshape(200, -1).min(axis=1) > 1e-12  # of any boundary
    assert_allclose(twin.predict(X)[is_clear], model.predict(X)[is_clear], atol=1e-7)
    assert_allclose(outputs(pysvm.from_sklearn(twin), X), expected, atol=1e-7)
    if kernel == "linear":
        assert abs(twin.coef_ - model.coef_).max() < 1e-15


def test_an_offset_column_keeps_the_probabilities_and_a_class_without_weight():
    X, y = sample("SVC", 200, classes=4)
    X[:, 0] += 20240101
    model = pysvm.SVC(kernel="linear", probability=True, class_weight={1: 0}).fit(X, y)
    twin = model.to_sklearn()
    assert_array_equal(twin.predict(X), model.predict(X))
    assert_allclose(pysvm.from_sklearn(twin).predict_proba(X), model.predict_proba(X), atol=1e-7)


@pytest.mark.parametrize("unit", [1e-6, 1e6])
def test_a_regressors_rounding_is_judged_in_the_unit_of_its_targets(unit):
    X, y = sample("SVR", 200)
    model = pysvm.SVR(kernel="linear", C=unit, epsilon=0.1 * unit, tol=1e-3 * unit)
    assert_array_equal(model.fit(X, unit * y).to_sklearn().support_vectors_, model.support_vectors_)
    X[:, 0] += 1e6
    twin = model.fit(X, unit * y).to_sklearn()
    assert_allclose(twin.predict(X), model.predict(X), atol=1e-7 * unit)


def test_unscaled_data_without_an_offset_keeps_its_support_vectors():
    X, y = load_breast_cancer(return_X_y=True)
    model = pysvm.SVC(kernel="linear").fit(X, y)
    assert_array_equal(model.to_sklearn().support_vectors_, model.support_vectors_)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_importing_a_model_whose_outputs_are_rounding_warns():
    X, y = sample("SVC")
    X[:, 0] += 20240101
    with pytest.warns(UserWarning, match="rounding"):
        pysvm.from_sklearn(sklearn.svm.SVC(kernel="linear", max_iter=200).fit(X, y))


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_exporting_a_model_whose_outputs_are_rounding_warns(tmp_path):
    X, y = sample("SVC")
    X[:, 0] += 20240101
    model = pysvm.SVC(kernel="poly", degree=2, gamma=1, max_iter=200).fit(X, y)
    for export in (pysvm.to_sklearn, pysvm.io.to_onnx):
        with pytest.warns(UserWarning, match="rounding|float32") as caught:
            export(model)
        assert "depend on rounding" in str(caught[-1].message)
    with pytest.warns(UserWarning, match="depend on rounding"):
        pysvm.save_libsvm_model(model, tmp_path / "model")


def test_a_one_class_value_of_zero_stays_an_inlier():
    X = np.ones((4, 2))
    model = pysvm.OneClassSVM().fit(X)
    assert_array_equal(model.decision_function(X), 0)
    assert_array_equal(model.to_sklearn().predict(X), 1)


@pytest.fixture
def svc_without_probability(monkeypatch):
    """Stands in for the SVC of scikit-learn 1.11."""
    original = sklearn.svm.SVC

    class SVC(original):
        def __init__(self, **parameters):
            original.__init__(self, **parameters)
            del self.probability

        signature = inspect.signature(original.__init__)
        __init__.__signature__ = signature.replace(
            parameters=[p for p in signature.parameters.values() if p.name != "probability"]
        )

    monkeypatch.setattr("sklearn.svm._classes.SVC", SVC)
    return SVC


def test_conversion_once_scikit_learn_has_no_probability(svc_without_probability):
    X, y = sample("SVC", classes=3)
    model = pysvm.SVC(probability=True).fit(X, y)
    with pytest.warns(UserWarning, match="lacks predict_proba"):
        twin = model.to_sklearn()
    assert type(twin) is svc_without_probability
    assert not hasattr(twin, "predict_proba")
    assert_allclose(twin.decision_function(X), model.decision_function(X), atol=1e-10)

    twin = pysvm.SVC().fit(X, y).to_sklearn()
    del twin._probA, twin._probB, twin._effective_probability
    again = pysvm.from_sklearn(twin)
    assert not hasattr(again, "predict_proba")
    assert_array_equal(again.decision_function(X), model.decision_function(X))
