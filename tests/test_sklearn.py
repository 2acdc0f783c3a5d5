"""scikit-learn's own tests and checks, and the tools that wrap an estimator."""

import inspect
import re

import numpy as np
import pytest
import scipy.sparse as sp
import sklearn
import sklearn.svm
from numpy.testing import assert_allclose, assert_array_equal
from problems import NAMES, make, sample
from processes import ROOT, python
from reference import BY_DEFINITION
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import AdaBoostClassifier, AdaBoostRegressor, BaggingClassifier
from sklearn.feature_selection import RFE
from sklearn.inspection import DecisionBoundaryDisplay
from sklearn.model_selection import GridSearchCV, cross_validate
from sklearn.multiclass import OneVsRestClassifier
from sklearn.multioutput import MultiOutputRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import estimator_html_repr
from sklearn.utils.estimator_checks import parametrize_with_checks

import pysvm


def test_scikit_learns_own_svm_tests(tmp_path):
    report = python(
        *("-m", "pytest", "-q", "-p", "upstream_plugin", "-p", "no:cacheprovider"),
        *("--pyargs", "sklearn.svm.tests"),
        cwd=tmp_path,
        PYTHONPATH=str(ROOT / "tests"),
    )
    passed, total = map(int, re.search(r"fitted pysvm: (\d+) of (\d+)", report).groups())
    assert passed > 270
    assert total - passed <= 7  # the plugin explains each


def expected_failures(estimator):
    """Each of these is expected of scikit-learn's own class too, if it has the kernel."""
    if not hasattr(estimator, "gamma"):
        return {}
    reason = 'gamma="scale" ignores the weights'
    checks = {f"check_sample_weight_equivalence_on_{x}_data": reason for x in ("dense", "sparse")}
    if isinstance(estimator, pysvm.NuSVC):
        checks["check_class_weight_classifiers"] = "its weights make nu infeasible"
    if estimator.kernel in ("chi2", "intersection"):
        checks["check_class_weight_classifiers"] = "it ignores the tag positive_only"
    return checks


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@parametrize_with_checks(
    [
        *map(make, [*NAMES, "QuantileSVR"]),
        pysvm.SVC(multi_class="ovr"),
        pysvm.OneClassSVM(probability=True),
        *(pysvm.SVC(kernel=kernel, C=10, break_ties=True) for kernel in BY_DEFINITION),
        # One gamma, since the checks' data can leave several exactly tied.
        *(cv(Cs=2, gammas=[0.1], cv=2) for cv in (pysvm.SVCCV, pysvm.SVRCV)),
    ],
    expected_failed_checks=expected_failures,
)
def test_estimator_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("name", NAMES)
def test_parameters_and_defaults_are_scikit_learns(name):
    ours, theirs = make(name).get_params(), getattr(sklearn.svm, name)().get_params()
    if name.endswith("SVC"):
        theirs["probability"] = False
    theirs |= {"SVC": {"multi_class": "ovo"}, "OneClassSVM": {"probability": False}}.get(name, {})
    assert ours == theirs | {"n_jobs": None, "warm_start": False, "max_time": None}
    assert f"{name}(tol=0.5)" in estimator_html_repr(make(name, tol=0.5).fit(*sample(name)))
    for parameter in inspect.signature(getattr(pysvm, name)).parameters:
        assert f"\n{parameter} : " in getattr(pysvm, name).__doc__


@pytest.mark.parametrize("form", [np.asarray, sp.csr_array])
@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("name", NAMES)
def test_fitted_attributes_are_scikit_learns(name, classes, form):
    X, y = sample(name, classes=classes)
    X += 1
    parameters = {"kernel": "linear", "tol": 1e-9} | ({"nu": 0.79} if name == "NuSVC" else {})
    ours = make(name, **parameters).fit(form(X), y)
    theirs = getattr(sklearn.svm, name)(**parameters).fit(form(X), y)
    for attribute in dir(theirs):
        if not re.fullmatch(r"[a-z]\w+_", attribute) or not hasattr(theirs, attribute):
            continue
        a, b = getattr(ours, attribute), getattr(theirs, attribute)
        assert (type(a), np.shape(a), getattr(a, "dtype", 0)) == (
            type(b),
            np.shape(b),
            getattr(b, "dtype", 0),
        ), attribute
        if attribute != "n_iter_":
            a, b = (v.toarray() if sp.issparse(v) else v for v in (a, b))
            assert_allclose(a, b, atol=1e-3, err_msg=attribute)


WRAPPERS = {
    "Pipeline": lambda svm: make_pipeline(StandardScaler(), svm.SVC(tol=1e-7)),
    "GridSearchCV": lambda svm: GridSearchCV(svm.SVC(tol=1e-7), {"C": [0.1, 10]}, n_jobs=2),
    "CalibratedClassifierCV": lambda svm: CalibratedClassifierCV(svm.SVC(tol=1e-7)),
    "RFE": lambda svm: RFE(svm.SVC(kernel="linear", tol=1e-7), n_features_to_select=2),
    "Bagging": lambda svm: BaggingClassifier(svm.SVC(tol=1e-7), random_state=0),
    "AdaBoost": lambda svm: AdaBoostClassifier(
        svm.SVC(C=100, tol=1e-7), n_estimators=4, random_state=0
    ),
    "OneVsRest": lambda svm: OneVsRestClassifier(svm.SVC(tol=1e-7)),
    "break_ties": lambda svm: svm.SVC(kernel="linear", break_ties=True, tol=1e-7),
}


@pytest.mark.parametrize("wrapper", WRAPPERS)
def test_classifier_wrappers_predict_as_with_scikit_learn(wrapper):
    X, y = sample("SVC", 150, classes=3)
    ours, theirs = (WRAPPERS[wrapper](svm).fit(X, y).predict(X) for svm in (pysvm, sklearn.svm))
    assert_array_equal(ours, theirs)


def test_regressor_wrappers_predict_as_with_scikit_learn():
    X, y = sample("SVR")
    for wrap, targets in [
        (MultiOutputRegressor, np.column_stack([y, y**2])),
        (lambda model: AdaBoostRegressor(model, n_estimators=3, random_state=0), y),
    ]:
        ours, theirs = (wrap(svm.SVR(tol=1e-8)).fit(X, targets) for svm in (pysvm, sklearn.svm))
        assert_allclose(ours.predict(X), theirs.predict(X), atol=1e-4)


def test_decision_boundary_display(axes):
    X, y = sample("SVC", features=2)
    ours, theirs = (
        DecisionBoundaryDisplay.from_estimator(svm.SVC(tol=1e-8).fit(X, y), X, ax=axes).response
        for svm in (pysvm, sklearn.svm)
    )
    assert_allclose(ours, theirs, atol=1e-4)


def test_metadata_routing_delivers_weights():
    X, y = sample("SVC")
    weights = 1.0 + 5 * y
    split = (np.arange(60), np.arange(60, 80))
    with sklearn.config_context(enable_metadata_routing=True):
        model = (
            pysvm.SVC().set_fit_request(sample_weight=True).set_score_request(sample_weight=False)
        )
        result = cross_validate(
            model, X, y, cv=[split], params={"sample_weight": weights}, return_estimator=True
        )
    expected = pysvm.SVC().fit(X[:60], y[:60], sample_weight=weights[:60])
    assert_array_equal(result["estimator"][0].dual_coef_, expected.dual_coef_)


@pytest.mark.parametrize("wrapper", [w for w in WRAPPERS if w not in ("AdaBoost", "Pipeline")])
def test_with_routing_on_weights_arrive_unrequested_as_with_scikit_learn(wrapper):
    X, y = sample("SVC", 150, classes=3)
    weights = 1.0 + np.arange(150) % 7
    with sklearn.config_context(enable_metadata_routing=True):
        models = [WRAPPERS[wrapper](svm) for svm in (pysvm, sklearn.svm)]
        method = "predict_proba" if wrapper == "CalibratedClassifierCV" else "decision_function"
        ours, theirs = (getattr(m.fit(X, y, sample_weight=weights), method)(X) for m in models)
    assert_allclose(ours, theirs, atol=1e-4)


@pytest.mark.parametrize("name", [*NAMES, "SVCCV", "SVRCV"])
def test_with_routing_on_every_estimator_takes_weights_from_a_pipeline(name):
    X, y = sample(name.removesuffix("CV"))
    weights = 1.0 + np.arange(80) % 3
    expected = make(name).fit(X, y, sample_weight=weights).predict(X)
    with sklearn.config_context(enable_metadata_routing=True):
        routed = make_pipeline(make(name)).fit(X, y, sample_weight=weights)
    assert_array_equal(routed.predict(X), expected)


def test_probabilities_outlive_scikit_learns_parameter():
    code = """
import sklearn.svm as svm
class Plain(svm.SVR):
    pass
svm.SVC = svm.NuSVC = svm._classes.SVC = svm._classes.NuSVC = Plain
import pysvm, pysvm.io, pysvm.cli
from problems import sample
X, y = sample("SVC")
print(pysvm.SVCCV(Cs=1, gammas=1, probability=True).fit(X, y).predict_proba(X).shape)
"""
    assert python("-c", code).strip() == "(80, 2)"


def test_nothing_of_sklearn_svm_is_missing():
    assert set(sklearn.svm.__all__) <= set(pysvm.__all__)
    assert pysvm.l1_min_c is sklearn.svm.l1_min_c


def test_patches_may_end_in_any_order():
    original = sklearn.svm.SVC
    with pysvm.patch_sklearn():
        pysvm.patch_sklearn()
    assert sklearn.svm.SVC is pysvm.SVC
    pysvm.unpatch_sklearn()
    assert sklearn.svm.SVC is original


def test_patching_nests_and_is_undone():
    original = sklearn.svm.SVC
    with pysvm.patch_sklearn():
        with pysvm.patch_sklearn():
            assert sklearn.svm.NuSVR is pysvm.NuSVR
        assert sklearn.svm.SVC is pysvm.SVC
        assert type(pysvm.SVC().fit(*sample("SVC")).to_sklearn()) is original
    assert sklearn.svm.SVC is original
    pysvm.patch_sklearn()
    assert sklearn.svm.SVC is pysvm.SVC
    pysvm.unpatch_sklearn()
    assert sklearn.svm.SVC is original
