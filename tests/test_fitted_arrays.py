"""Edits of a fitted model take effect or are refused, and damage raises."""

import copy
import pickle

import joblib
import numpy as np
import pytest
import scipy.sparse as sp
import sklearn.svm
from numpy.testing import assert_allclose, assert_array_equal
from problems import sample
from reference import dense
from sklearn.metrics.pairwise import rbf_kernel

from pysvm import SVC, SVR, OneClassSVM, from_sklearn

forms = pytest.mark.parametrize("form", [np.asarray, sp.csr_matrix])


def mapped(mode):
    def load(model, folder):
        joblib.dump(model, folder / "model")
        return joblib.load(folder / "model", mmap_mode=mode)

    return load


ORIGINS = {
    "fit": lambda model, _: model,
    "pickle 4": lambda model, _: pickle.loads(pickle.dumps(model, 4)),
    "pickle 5": lambda model, _: pickle.loads(pickle.dumps(model, 5)),
    "copy": lambda model, _: copy.copy(model),
    "deepcopy": lambda model, _: copy.deepcopy(model),
    "mmap r": mapped("r"),
    "mmap r+": mapped("r+"),
    "from_sklearn": lambda model, _: from_sklearn(model.to_sklearn()),
}


def stored(matrix):
    return matrix.data if sp.issparse(matrix) else matrix


def assert_follows_its_attributes(model, X):
    kernel = rbf_kernel(X, dense(model.support_vectors_), gamma=model.gamma)
    assert_allclose(model.predict(X), kernel @ dense(model.dual_coef_)[0] + model.intercept_)


@forms
@pytest.mark.parametrize("origin", ORIGINS)
def test_the_packed_arrays_refuse_edits(origin, form, tmp_path):
    X, y = sample("SVR", 600)
    model = ORIGINS[origin](SVR(gamma=0.2).fit(form(X), y), tmp_path)
    for _ in ("before a prediction", "after one"):
        for matrix in (model.support_vectors_, model.dual_coef_, model.support_):
            with pytest.raises(ValueError, match="read-only"):
                matrix *= 2  # noqa: PLW2901
            for array in [stored(matrix), *([matrix.indices] if sp.issparse(matrix) else [])]:
                with pytest.raises(ValueError, match="WRITEABLE"):
                    array.flags.writeable = True
        assert_follows_its_attributes(model, X)


@pytest.mark.parametrize("form", [np.array, sp.csr_array, sp.csc_array, sp.coo_array])
@pytest.mark.parametrize("attribute", ["support_vectors_", "dual_coef_"])
def test_an_assigned_array_stays_the_users_and_its_edits_take_effect(attribute, form):
    X, y = sample("SVR")
    model = SVR(gamma=0.2).fit(X, y)
    own = form(getattr(model, attribute))
    setattr(model, attribute, own)
    twin = copy.copy(model)
    for _ in range(3):
        assert_follows_its_attributes(model, X)
        assert_follows_its_attributes(twin, X)
        stored(own)[0] += 0.5
    assert getattr(model, attribute) is own


@pytest.mark.parametrize("attribute", ["support_vectors_", "dual_coef_"])
def test_new_parts_of_a_sparse_array_take_effect(attribute):
    X, y = sample("SVR")
    model = SVR(gamma=0.2).fit(sp.csr_array(X), y)
    before, matrix = model.predict(X), getattr(model, attribute)
    matrix.data = 2 * matrix.data
    assert_follows_its_attributes(model, X)
    matrix.data /= 2
    assert_array_equal(model.predict(X), before)


def test_edits_of_the_small_arrays_take_effect():
    X, y = sample("SVC")
    model = SVC(probability=True).fit(X, y)
    before = model.decision_function(X)
    model.intercept_ += 100
    model.classes_[1] = 7
    model.probA_[:] = model.probB_[:] = 0
    assert_allclose(model.decision_function(X), before + 100)
    assert set(model.predict(X)) == {7}
    assert_allclose(model.predict_proba(X), 0.5)


@forms
@pytest.mark.parametrize("name", ["coef_", "n_support_", "offset_", "_intercept_", "_dual_coef_"])
def test_computed_attributes_refuse_edits(name, form):
    model = OneClassSVM(kernel="linear").fit(form(sample("SVC")[0]))
    with pytest.raises(ValueError, match="read-only"):
        stored(getattr(model, name))[0] = 0
    with pytest.raises(AttributeError, match="cannot be changed"):
        model._gamma = 1.0


def test_the_source_of_a_conversion_stays_writable():
    theirs = sklearn.svm.SVR().fit(*sample("SVR"))
    for model in (from_sklearn(theirs).to_sklearn(), theirs):
        assert model.support_vectors_.flags.writeable
        assert model.dual_coef_.flags.writeable


def with_value(value, part="data"):
    def spoil(matrix):
        matrix = copy.deepcopy(matrix)
        (getattr(matrix, part) if sp.issparse(matrix) else matrix).flat[1] = value
        return matrix

    return spoil


def without_last(part):
    def spoil(matrix):
        setattr(matrix, part, getattr(matrix, part)[:-1])
        return matrix

    return spoil


DAMAGE = [
    ("support_vectors_", lambda a: a[:2]),
    ("support_vectors_", lambda a: a[:, :2]),
    ("support_vectors_", with_value(np.nan)),
    ("dual_coef_", lambda a: None),
    ("dual_coef_", lambda a: a[:, :2]),
    ("dual_coef_", lambda a: a[:1]),
    ("dual_coef_", with_value(np.inf)),
    ("support_", lambda a: a[:1]),
    ("support_", with_value(-(2**30))),
    ("support_", lambda a: a + 0.5),
    ("classes_", lambda a: a[:1]),
    ("_n_support", lambda a: a * [-1, 1, 3]),
    ("_n_support", lambda a: a[:2]),
]
SPARSE_DAMAGE = [
    (attribute, spoil)
    for attribute in ("support_vectors_", "dual_coef_")
    for spoil in (
        *(with_value(value, part) for value in (2**30, -5) for part in ("indices", "indptr")),
        *map(without_last, ("data", "indices", "indptr")),
    )
]
ALTERED = "internal representation of SVC was altered"


def damaged(form, attribute, spoil):
    X, y = sample("SVC", classes=3)
    model = SVC(kernel="linear", probability=True, warm_start=True).fit(form(X), y)
    model.predict(X)
    setattr(model, attribute, spoil(getattr(model, attribute)))
    return model, form(X), y


@pytest.mark.parametrize(
    ("form", "attribute", "spoil"),
    [(np.asarray, *case) for case in DAMAGE]
    + [(sp.csr_matrix, *case) for case in DAMAGE + SPARSE_DAMAGE],
)
def test_every_use_of_a_damaged_model_raises(form, attribute, spoil):
    original, X, y = damaged(form, attribute, spoil)
    for model in (original, pickle.loads(pickle.dumps(original))):
        for call in (model.predict, model.decision_function, model.predict_proba):
            with pytest.raises(ValueError, match=ALTERED):
                call(X[:1])
        with pytest.raises(ValueError, match=ALTERED):
            model.coef_  # noqa: B018
        with pytest.raises(ValueError, match=ALTERED):
            model.fit(X, y)
        assert model.set_params(warm_start=False).fit(X, y).score(X, y) > 0.5


@forms
@pytest.mark.parametrize("attribute", ["intercept_", "probA_", "probB_"])
def test_a_short_array_of_pairs_raises(form, attribute):
    model, X, y = damaged(form, attribute, lambda a: a[:1])
    for call in (model.predict_proba, lambda X: model.fit(X, y)):
        with pytest.raises(ValueError, match=ALTERED):
            call(X)


@forms
@pytest.mark.parametrize(
    ("attribute", "value"), [("support_", 2**30), ("intercept_", np.nan), ("probA_", np.nan)]
)
def test_a_warm_start_refuses_impossible_values(form, attribute, value):
    model, X, y = damaged(form, attribute, with_value(value))
    with pytest.raises(ValueError, match=ALTERED):
        model.fit(X, y)
