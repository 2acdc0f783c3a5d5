"""A pytest plugin under which scikit-learn's own SVM tests get pysvm's classes."""

import functools

import pytest
from sklearn.svm import _base

import pysvm
from pysvm._estimator import fitting

#: They ask for the warnings that come before scikit-learn drops a feature which pysvm keeps.
DEPRECATIONS = ("test_probability_raises_futurewarning", "test_svc_nusvc_probA_probB_deprecated")
fitted_ours = set()
passed = set()
current = None


def refuse(*_args, **_kwargs):
    raise AssertionError("scikit-learn's own solver was reached")


def pytest_configure(config):
    config.addinivalue_line("markers", "thread_unsafe: scikit-learn's own marker")
    pysvm.patch_sklearn()
    _base.BaseLibSVM.fit = refuse
    spec_of = fitting.spec_of

    @functools.wraps(spec_of)
    def noting(*args):
        fitted_ours.add(current)
        return spec_of(*args)

    fitting.spec_of = noting


def pytest_collection_modifyitems(items):
    for item in items:
        if item.name.startswith(DEPRECATIONS):
            item.add_marker(pytest.mark.xfail(reason="probability is not deprecated", strict=True))


def pytest_runtest_logstart(nodeid):
    global current  # noqa: PLW0603
    current = nodeid


def pytest_runtest_logreport(report):
    if report.when == "call" and report.passed:
        passed.add(report.nodeid)


def pytest_terminal_summary(terminalreporter):
    terminalreporter.write_line(f"fitted pysvm: {len(fitted_ours & passed)} of {len(fitted_ours)}")
