"""A pytest plugin under which scikit-learn's own SVM tests get pysvm's classes."""

import functools

import pytest
from sklearn.svm import _base, _classes

import pysvm
from pysvm._estimator import fitting
from pysvm._linear import fitting as linear_fitting

#: They ask for the warnings that come before scikit-learn drops a feature which pysvm keeps.
DEPRECATIONS = ("test_probability_raises_futurewarning", "test_svc_nusvc_probA_probB_deprecated")
#: It wants a warning after two iterations on six rows, which are solved exactly by then.
TOO_EASY = "test_linear_svm_convergence_warnings"
fitted_ours = set()
passed = set()
current = None


def refuse(*_args, **_kwargs):
    raise AssertionError("scikit-learn's own solver was reached")


def noting(function):
    @functools.wraps(function)
    def noted(*args):
        fitted_ours.add(current)
        return function(*args)

    return noted


def pytest_configure(config):
    config.addinivalue_line("markers", "thread_unsafe: scikit-learn's own marker")
    pysvm.patch_sklearn()
    _base.BaseLibSVM.fit = _classes._fit_liblinear = refuse
    for module in (fitting, linear_fitting):
        module.spec_of = noting(module.spec_of)


def pytest_collection_modifyitems(items):
    for item in items:
        if item.name.startswith(DEPRECATIONS):
            item.add_marker(pytest.mark.xfail(reason="probability is not deprecated", strict=True))
        if item.name.startswith(TOO_EASY):
            item.add_marker(pytest.mark.xfail(reason="the fit converges", strict=True))


def pytest_runtest_logstart(nodeid):
    global current  # noqa: PLW0603
    current = nodeid


def pytest_runtest_logreport(report):
    if report.when == "call" and report.passed:
        passed.add(report.nodeid)


def pytest_terminal_summary(terminalreporter):
    terminalreporter.write_line(f"fitted pysvm: {len(fitted_ours & passed)} of {len(fitted_ours)}")
