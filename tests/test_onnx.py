"""to_onnx, against onnx's checker and in onnxruntime."""

import numpy as np
import onnx
import pytest
import scipy.sparse as sp
from libsvm import svmutil
from numpy.testing import assert_allclose, assert_array_equal
from problems import KERNELS, NAMES, fit_noting_warning, make, random_problem, sample
from processes import run_code
from sklearn.exceptions import NotFittedError

import pysvm
from pysvm.io import to_onnx

METHODS = {
    "prediction": "predict",
    "probabilities": "predict_proba",
    "decision_function": "decision_function",
}


def exported(model, dtype="float32"):
    graph = to_onnx(model, dtype=dtype)
    onnx.checker.check_model(graph, full_check=True)
    return graph


def served(graph, X):
    runtime = pytest.importorskip("onnxruntime", reason="onnxruntime has no build for Python 3.15")
    options = runtime.SessionOptions()
    options.intra_op_num_threads = 1
    session = runtime.InferenceSession(graph.SerializeToString(), options)
    names = [output.name for output in session.get_outputs()]
    return dict(zip(names, session.run(None, {"X": X}), strict=True))


def assert_same_outputs(model, X, dtype="float32", atol=1e-9):
    X = (X.toarray() if sp.issparse(X) else X).astype(dtype)
    results = served(exported(model, dtype), X)
    assert list(results) == [name for name, method in METHODS.items() if hasattr(model, method)]
    for name, result in results.items():
        expected = getattr(model, METHODS[name])(X)
        assert result.shape == expected.shape
        if expected.dtype == np.float64:
            assert_allclose(result, expected, rtol=0, atol=atol)
        else:
            assert_array_equal(result, expected)


@pytest.mark.parametrize("layout", [np.asarray, sp.csr_array])
@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize(("name", "classes"), [*((n, 2) for n in NAMES), ("SVC", 5), ("NuSVC", 3)])
def test_every_estimator_and_kernel(name, classes, kernel, layout):
    X, y = sample(name, 150, classes=classes, density=0.7)
    model = make(name, kernel=kernel, gamma=0.07, coef0=-0.3)
    if name.endswith("SVC"):
        model.set_params(probability=True, random_state=0, **({"nu": 0.8} if "Nu" in name else {}))
    model.fit(layout(X + (name == "OneClassSVM")), y)
    assert_same_outputs(model, 1.3 * X + 0.1)
    assert_same_outputs(model, X[:1] + 0.1, "float64")


@pytest.mark.filterwarnings("ignore:.*depend on rounding")
@pytest.mark.parametrize("seed", range(60))
def test_hostile_problems(seed):
    problem = random_problem(seed, name=["SVC", "SVR"][seed % 2], sizes=(12, 40, 150))
    model = make(problem.name, **problem.parameters, max_iter=20_000)
    fit_noting_warning(model, problem.X, problem.y, problem.weights)
    X = sp.csr_array(problem.X).toarray()
    if problem.name == "SVC":
        model.set_params(decision_function_shape="ovo")
    expected = getattr(model, "decision_function", model.predict)(X)
    result = [*served(exported(model, "float64"), X).values()][-1]
    # Sums of large terms round differently in another order.
    terms = abs(model.dual_coef_).sum()
    if model.kernel == "poly":
        terms *= (model._gamma * (X**2).sum(axis=1).max() + 1) ** model.degree
    assert_allclose(result, expected, rtol=1e-9, atol=1e-6 + 1e-13 * terms)


@pytest.mark.parametrize("layout", [np.asarray, sp.csr_array])
@pytest.mark.parametrize("name", ["SVC", "SVR"])
@pytest.mark.parametrize(
    ("parameters", "offset", "spread"),
    [
        ({"kernel": "linear"}, 20240101, 10),
        ({"kernel": "linear"}, 1.7e9, 1e3),
        ({"gamma": 0.1, "C": 1e4}, 20240101, 10),
        ({"gamma": 0.1}, 1.7e9, 1e7),
        ({"gamma": 0.01, "C": 1e6}, 0, 1),
    ],
)
def test_large_coefficients_and_offset_columns(parameters, offset, spread, name, layout):
    X, y = sample(name, 100, classes=3)
    X[:, 1] = offset + spread * X[:, 1]
    model = make(name, **parameters).fit(layout(X), y)
    assert_same_outputs(model, X + 0.25, "float64", atol=1e-6)


def test_a_column_that_float32_cannot_hold_gets_a_warning():
    X, y = sample("SVC")
    X[:, 2] = 20240101 + np.arange(len(X)) % 28
    model = pysvm.SVC(kernel="linear").fit(X, y)
    with pytest.warns(UserWarning, match="column 2.*float64"):
        assert_same_outputs(model, X, atol=1e-7)


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize(
    "parameters", [{}, {"break_ties": True}, {"decision_function_shape": "ovo"}], ids=str
)
def test_tied_votes(kernel, parameters):
    rng = np.random.RandomState(0)
    X, new = rng.randn(80, 6), rng.randn(400, 6)
    model = pysvm.SVC(kernel=kernel).fit(X, np.arange(80) % 4)
    assert (model.predict(new) != model.decision_function(new).argmax(axis=1)).any()
    assert_same_outputs(model.set_params(**parameters), new)


@pytest.mark.parametrize(
    ("labels", "flags"), [([1, -1], ""), ([3, 1, 2], ""), ([3, 1, 2], "-w1 0 -b 1"), ([4], "")]
)
def test_a_model_from_libsvm_settles_ties_by_its_file(labels, flags, tmp_path):
    rng = np.random.RandomState(0)
    X = np.eye(len(labels), 4) if len(labels) == 2 else rng.randn(60, 4)
    theirs = svmutil.svm_train(np.resize(labels, len(X)), X.tolist(), f"-q -t 0 {flags}")
    svmutil.svm_save_model(str(tmp_path / "model"), theirs)
    model = pysvm.load_libsvm_model(tmp_path / "model", n_features=4)
    assert_same_outputs(model, rng.randint(-3, 4, (500, 4)))


def test_a_value_of_exactly_zero():
    assert_same_outputs(pysvm.SVC(kernel="linear").fit([[-1], [1]], [0, 1]), np.zeros((1, 1)))
    assert_same_outputs(pysvm.OneClassSVM().fit(np.ones((4, 2))), np.ones((1, 2)))


@pytest.mark.parametrize(
    "labels",
    [
        np.array(["b", "é", ""]),
        np.array(["b", "c", "a"], dtype=object),
        np.array([True, False]),
        np.array([2.0, -1.0]),
        np.array([2**40, -3]),
        np.array([200, 3], dtype=np.uint8),
    ],
    ids=lambda labels: str(labels.dtype),
)
def test_labels_of_any_type(labels):
    X, y = sample("SVC", classes=len(labels))
    assert_same_outputs(pysvm.SVC().fit(X, labels[y]), X)


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_many_classes_and_one_without_weight(kernel):
    X, y = sample("SVC", 700, 8, classes=70)
    model = pysvm.SVC(kernel=kernel, probability=True, random_state=0, class_weight={3: 0})
    assert_same_outputs(model.fit(X, y), X[:40] + 0.1)


@pytest.mark.parametrize("kernel", KERNELS)
def test_wide_sparse_vectors_stay_sparse(kernel):
    X = sp.random_array((300, 30_000), density=1e-3, format="csr", rng=0)
    model = pysvm.SVC(kernel=kernel, gamma=0.1).fit(X, np.arange(300) % 3)
    assert exported(model).ByteSize() < 1e6
    assert_same_outputs(model, X[:20] + X[20:40])


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_no_support_vectors(kernel):
    X, y = sample("SVR")
    model = pysvm.SVR(kernel=kernel, epsilon=99).fit(X, y)
    assert len(model.support_) == 0
    assert_same_outputs(model, X)


@pytest.mark.parametrize("parameters", [{"gamma": 0}, {"kernel": "poly", "degree": 0}], ids=str)
def test_constant_kernels(parameters):
    X, y = sample("SVR")
    assert_same_outputs(pysvm.SVR(**parameters).fit(X, y), np.vstack([X, 0 * X]))


def test_a_precomputed_kernel_and_a_search():
    X, y = sample("SVC", classes=3)
    assert_same_outputs(pysvm.SVC(kernel="precomputed").fit(X @ X.T, y), (X[:9] + 1) @ X.T)
    assert_same_outputs(pysvm.SVCCV(Cs=[1, 10], gammas=[0.1], cv=2).fit(X, y), X)


@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_the_runtime_refuses_rows_that_are_not_finite(value):
    X, y = sample("SVC")
    graph = exported(pysvm.SVC().fit(X, y), "float64")
    assert len(served(graph, X)["prediction"]) == len(X)
    X[3, 1] = value
    with pytest.raises(Exception, match="Input X contains NaN or infinity"):
        served(graph, X)


def test_the_input_is_float32_rows_named_x():
    (source,) = exported(pysvm.SVC(probability=True).fit(*sample("SVC", classes=3))).graph.input
    assert onnx.helper.printable_value_info(source) == "%X[FLOAT, rowsx5]"


def test_what_onnx_cannot_hold_is_refused(monkeypatch):
    X, y = sample("SVC", classes=3)
    with pytest.raises(NotFittedError):
        to_onnx(pysvm.SVC())
    with pytest.raises(ValueError, match="callable"):
        to_onnx(pysvm.SVC(kernel=lambda A, B: A @ B.T).fit(X, y))
    with pytest.raises(ValueError, match="break_ties"):
        to_onnx(pysvm.SVC(break_ties=True, decision_function_shape="ovo").fit(X, y))
    with pytest.raises(ValueError, match="float32 or float64"):
        to_onnx(pysvm.SVC().fit(X, y), dtype=int)
    monkeypatch.setattr(onnx.checker, "MAXIMUM_PROTOBUF", 1000)
    with pytest.raises(ValueError, match="2 GB"):
        to_onnx(pysvm.SVC().fit(X, y))


def test_the_library_is_needed_only_by_the_call():
    output = run_code("""
        import sys
        sys.modules["onnx"] = None
        model = pysvm.SVC().fit([[0], [1]], [0, 1])
        model.to_sklearn()
        try:
            pysvm.io.to_onnx(model)
        except ImportError as error:
            print(error)
    """)
    assert "pysvm-smo[onnx]" in output


@pytest.mark.parametrize("fit_intercept", [True, False])
@pytest.mark.parametrize("classes", [2, 4])
def test_linear_estimators(classes, fit_intercept):
    X, y = sample("LinearSVC", classes=classes)
    rows = np.r_[X, 1e4 * X, np.zeros((1, 5))]
    for model, targets in [
        (pysvm.LinearSVC(probability=True), np.array(list("abcd"))[y]),
        (pysvm.LinearSVC(), y),
        (pysvm.LinearSVR(), y),
    ]:
        assert_same_outputs(model.set_params(fit_intercept=fit_intercept).fit(X, targets), rows)
