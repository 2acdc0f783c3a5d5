"""A user's subclass has the run of its own attributes."""

import pickle

import numpy as np
import pytest
import sklearn.svm
from numpy.testing import assert_allclose, assert_array_equal
from problems import NAMES, outputs, sample
from sklearn.base import BaseEstimator
from sklearn.metrics.pairwise import rbf_kernel

import pysvm

ALL_NAMES = [*NAMES, "SVCCV", "SVRCV"]
HELPERS = [
    "_adopt", "_best", "_fit", "_fitted_C", "_formulation", "_gamma", "_grid", "_kernel",
    "_kernel_call", "_kernel_values", "_limits", "_model", "_packed", "_precedence", "_predict",
    "_read", "_run", "_scorer", "_splits", "_train", "_warm_start",
]  # fmt: skip


def fitted(cls, name):
    parameters = {"Cs": 2, "gammas": 2} if name.endswith("CV") else {"warm_start": True}
    X, y = sample(name.removesuffix("CV"), classes=3)
    return cls(**parameters).fit(X, y).fit(X, y), X


@pytest.mark.parametrize("name", ALL_NAMES)
def test_every_private_name_is_prefixed_or_is_scikit_learns(name):
    model, X = fitted(getattr(pysvm, name), name)
    model.predict(X)
    theirs = {*dir(BaseEstimator), *dir(sklearn.svm.SVC().fit(*sample("SVC")))}
    private = {n for n in dir(model) if n.startswith("_") and not n.startswith(("_pysvm_", "__"))}
    assert private - theirs <= {"_estimator_type", "_BaseSearch__metadata_request__fit"}


@pytest.mark.parametrize("name", ALL_NAMES)
def test_a_subclass_may_have_helpers_of_any_common_name(name):
    base = getattr(pysvm, name)
    model, X = fitted(type(name, (base,), dict.fromkeys(HELPERS, lambda self: "mine")), name)
    assert_array_equal(model.predict(X), fitted(base, name)[0].predict(X))
    assert_allclose(model.to_sklearn().predict(X / 2), model.predict(X / 2))
    assert {getattr(model, helper)() for helper in HELPERS} == {"mine"}


class Regressor(pysvm.SVR):
    pass


class Search(pysvm.SVRCV):
    pass


@pytest.mark.parametrize(("cls", "name"), [(Regressor, "SVR"), (Search, "SVRCV")])
def test_a_subclass_may_have_attributes_of_any_common_name_and_save_them(cls, name):
    X, y = sample("SVR")
    foreign = ["nu", "refit", "classes_"] if name == "SVR" else ["C", "gamma", "max_time"]
    mine = dict.fromkeys([*HELPERS, *foreign], "mine")
    model = cls()
    for attribute, value in mine.items():
        setattr(model, attribute, value)
    model = pickle.loads(pickle.dumps(model)).fit(X, y)
    for twin in (model, pickle.loads(pickle.dumps(model))):
        assert_array_equal(twin.predict(X), getattr(pysvm, name)().fit(X, y).predict(X))
        assert {attribute: getattr(twin, attribute) for attribute in mine} == mine


def test_one_class_predict_does_not_go_through_an_overridden_method():
    class Doubling(pysvm.OneClassSVM):
        def decision_function(self, X):
            return super().decision_function(2 * X)

        def predict(self, X):
            return super().predict(2 * X)

    X, _ = sample("SVC")
    assert_array_equal(Doubling().fit(X).predict(X), pysvm.OneClassSVM().fit(X).predict(2 * X))


def self_scaling(name, **parameters):
    class SelfScaling(getattr(pysvm, name)):
        def __init__(self):
            super().__init__(kernel=self.gram, tol=1e-8, **parameters)

        def gram(self, A, B):
            if A is B:
                self.width_ = 1 / (A.shape[1] * A.var())
            return rbf_kernel(A, B, gamma=self.width_) * (np.nan if A.max() > 100 else 1)

    return SelfScaling()


@pytest.mark.parametrize("name", [*NAMES, "SVCCV"])
def test_what_a_kernel_method_stores_is_kept_by_a_fit_and_undone_by_a_failure(name):
    X, y = sample(name)
    model = self_scaling(name, **({"Cs": [1]} if name == "SVCCV" else {}))
    with pytest.raises(ValueError, match="NaN"):
        model.fit(1000 * X, y)
    assert not hasattr(model, "width_")
    expected = outputs(getattr(sklearn.svm, name.removesuffix("CV"))(tol=1e-8).fit(X, y), X / 4)
    assert_allclose(outputs(model.fit(3 * X, y).fit(X, y), X / 4), expected, atol=1e-4)
    with pytest.raises(ValueError, match="NaN"):
        model.fit(1000 * X, y)
    assert_allclose(outputs(model, X / 4), expected, atol=1e-4)
