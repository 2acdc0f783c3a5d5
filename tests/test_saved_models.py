"""Models saved by every released format version still open, whole."""

import io
import pickle
from pathlib import Path

import numpy as np
import pytest
import scipy.sparse as sp
from sklearn.exceptions import NotFittedError

import pysvm
from pysvm._estimator.saving import FORMAT_VERSION

FOLDER = Path(__file__).with_name("saved_models")
FILES = sorted(FOLDER.glob("*.pickle"))
VERSIONS = range(1, FORMAT_VERSION + 1)
each_file = pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
each_version = pytest.mark.parametrize("version", VERSIONS)
pytestmark = pytest.mark.filterwarnings("ignore:X does not have valid feature names")


def opened(version, name):
    return pickle.loads((FOLDER / f"v{version}-{name}.pickle").read_bytes())


class Raw:
    """Stands in for an estimator, and keeps its state just as it was saved."""


def raw_state(data):
    class Reader(pickle.Unpickler):
        def find_class(self, module, name):
            return Raw if module.startswith("pysvm") else super().find_class(module, name)

    return plain(Reader(io.BytesIO(data)).load()[0])


def plain(value):
    if isinstance(value, Raw):
        return {name: plain(part) for name, part in vars(value).items()}
    return value.toarray() if sp.issparse(value) else value


def in_version_2(state):
    renamed = {name: f"_pysvm{name}" for name in ("_kernel", "_kernel_call", "_fitted_C")}
    renamed["_libsvm_extras"] = "_pysvm_file_notes"
    return {
        renamed.get(name, name): in_version_2(value) if name == "best_estimator_" else value
        for name, value in state.items()
        if name != "_kernel_values"
    } | {"_pysvm_format": 2}


@each_file
def test_a_saved_model_gives_its_saved_outputs(path):
    model, rows, expected = pickle.loads(path.read_bytes())
    for method, values in expected.items():
        result = getattr(model, method)(rows)
        if result.dtype.kind == "f":
            np.testing.assert_allclose(result, values, atol=1e-12)
        else:
            assert result.tolist() == values
    assert model.get_params().keys() == type(model)().get_params().keys()


def test_every_version_has_the_saved_models_of_the_one_before():
    names = [{path.name[3:] for path in FOLDER.glob(f"v{version}-*")} for version in VERSIONS]
    assert len(names[0]) >= 17
    assert names[1] == names[0] | {"LinearSVC.pickle", "LinearSVR.pickle"}
    assert names[1:] == [names[1]] * (FORMAT_VERSION - 1)


@pytest.mark.parametrize("cls", [pysvm.SVC, pysvm.SVRCV, pysvm.LinearSVC])
def test_a_newer_version_is_refused_by_name(cls):
    state = cls().__getstate__() | {"_pysvm_format": FORMAT_VERSION + 1}
    with pytest.raises(ValueError, match=f"format version {FORMAT_VERSION + 1}"):
        cls().__setstate__(state)


@each_file
def test_a_model_is_saved_again_with_all_that_it_came_with(path):
    expected = raw_state(path.read_bytes())
    if path.name.startswith("v1-"):
        expected = in_version_2(expected)
    np.testing.assert_equal(raw_state(pickle.dumps(pickle.loads(path.read_bytes()))), expected)


@each_version
@pytest.mark.parametrize(
    ("name", "key", "count"), [("SVR", "probA", 1), ("OneClassSVM", "prob_density_marks", 10)]
)
def test_a_model_from_a_libsvm_file_writes_its_extras_again(name, key, count, version, tmp_path):
    pysvm.save_libsvm_model(opened(version, f"{name}-libsvm")[0], tmp_path / "model")
    lines = map(str.split, (tmp_path / "model").read_text().splitlines())
    assert [len(words) - 1 for words in lines if words[0] == key] == [count]


@each_version
def test_models_without_outputs_say_why_and_can_be_fitted(version):
    search, rows, _ = opened(version, "SVCCV-no-refit")
    assert search.best_params_ == search.cv_results_["params"][search.best_index_]
    with pytest.raises(AttributeError, match="refit=False"):
        search.predict(rows)
    model = opened(version, "SVC-unfitted")[0]
    with pytest.raises(NotFittedError):
        model.predict(rows)
    assert model.fit(rows, list("ababa")).class_weight_.tolist() == [2, 1]


@each_version
def test_a_saved_model_gives_a_warm_start(version):
    model = opened(version, "SVR")[0]
    X = np.random.RandomState(0).randn(30, 3).round(2)  # as in generate.py
    cold_steps = pysvm.SVR().fit(X, X.sum(axis=1)).n_iter_
    assert model.set_params(warm_start=True).fit(X, X.sum(axis=1)).n_iter_ < cold_steps / 2
