"""The progress bar, the clock of ``max_time``, and the words of its warning."""

import io
import os
import sys
import time

import numpy as np
import pytest
from problems import sample
from processes import run_code, unsanitized
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics.pairwise import rbf_kernel

from pysvm import SVC, SVCCV
from pysvm._core import Status
from pysvm._estimator.reading import spec_of
from pysvm._estimator.reporting import warn_if_unconverged


def closed():
    stream = io.StringIO()
    stream.close()
    return stream


class BrokenPipe(io.StringIO):
    def write(self, text):
        raise BrokenPipeError(32, os.strerror(32))


@pytest.mark.parametrize("stream", [None, closed(), BrokenPipe()], ids=["none", "closed", "broken"])
@pytest.mark.parametrize("model", [SVC(verbose=True), SVCCV(Cs=1, gammas=1, verbose=1)], ids=repr)
def test_verbose_needs_no_standard_streams(model, stream, monkeypatch):
    X, y = sample("SVC")
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stderr", stream)
        patch.setattr(sys, "stdout", stream)
        model.fit(X, y)
    assert model.score(X, y) > 0.7


@unsanitized
def test_verbose_in_a_process_that_has_closed_its_standard_error():
    code = """
        import os
        os.close(2)
        print(pysvm.SVC(verbose=True).fit([[0], [1]], [0, 1]).predict([[2]]))
    """
    assert run_code(code, PYTHONUNBUFFERED="").strip() == "[1]"


def test_max_time_counts_the_time_of_a_callable_kernel():
    def slow(A, B):
        time.sleep(0.6)
        return rbf_kernel(A, B)

    with pytest.warns(ConvergenceWarning, match="max_time=0.5"):
        SVC(kernel=slow, C=100, max_time=0.5).fit(*sample("SVC", 1500))


def test_the_warning_says_when_there_was_no_time_to_measure_the_gap():
    statuses, gaps = np.array([0, 1, 1]) * Status.time_limit.value, np.array([0, 0.5, np.inf])
    with pytest.warns(ConvergenceWarning, match="in 2 of 3 pairs with no time left to measure"):
        warn_if_unconverged(spec_of(SVC(max_time=1)), statuses, gaps, "pairs")
