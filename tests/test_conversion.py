"""Round trips through serialisers, scikit-learn and ONNX."""

import copy
import pickle

import joblib
import numpy as np
import pytest
import scipy.sparse as sp
import sklearn.svm
import skops.io
from numpy.testing import assert_allclose, assert_array_equal
from problems import NAMES, make, sample
from sklearn.exceptions import NotFittedError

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
    # Old releases of scikit-learn miscount the support vectors of a sparse model without classes.
    counts = model.n_support_ if hasattr(model, "classes_") else [len(model.support_)]
    assert_array_equal(twin.n_support_, counts)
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
    with pytest.raises(TypeError, match="LinearSVC"):
        pysvm.from_sklearn(sklearn.svm.LinearSVC())


@pytest.mark.parametrize("name", NAMES)
def test_onnx_runtime_gives_the_same_predictions(name):
    import onnxruntime  # noqa: PLC0415 - slow
    import skl2onnx  # noqa: PLC0415

    X, y = sample(name, classes=3)
    model = make(name).fit(X, y)
    X = (0.9 * X).astype(np.float32)
    graph = skl2onnx.to_onnx(model.to_sklearn(), X[:1], target_opset={"": 17, "ai.onnx.ml": 3})
    session = onnxruntime.InferenceSession(graph.SerializeToString())
    assert_allclose(session.run(None, {"X": X})[0].ravel(), model.predict(X), atol=1e-4)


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
