"""Fit and predict, on each workload with each library."""

from functools import partial

import numpy as np
import pytest
from libraries import OURS, available, module
from reference import largest_gap
from workloads import cancer

pytestmark = pytest.mark.filterwarnings("ignore::FutureWarning")


@pytest.fixture(scope="module", params=available())
def library(request):
    return request.param


@pytest.fixture(scope="module")
def model(workload, library):
    """Shared by the timings below, so that the slow fits are not repeated."""
    if not hasattr(module(library), workload.estimator):
        pytest.skip(f"{library} has no {workload.estimator}")
    return workload.model(module(library))


def fitted(model, data):
    return model if hasattr(model, "support_") else model.fit(data.X, data.y)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_fit(timed, workload, library, model, dtype):
    data = workload.load()
    X = data.X.astype(dtype, copy=False)
    model = model if dtype == "float64" else workload.model(module(library))
    operation = "fit" if dtype == "float64" else "fit, float32"
    _, result = timed(partial(model.fit, X, data.y), operation, workload.name, library)
    result.gap = largest_gap(model, X, data.y)
    if hasattr(model, "score"):
        result.score = model.score(data.X_test.astype(dtype, copy=False), data.y_test)
    assert library != OURS or result.gap <= model.tol


@pytest.mark.parametrize("method", ["predict", "decision_function"])
def test_batch(timed, workload, library, model, method):
    if not hasattr(model, method):
        pytest.skip("a regressor only predicts")
    data = workload.load()
    values, _ = timed(
        partial(getattr(fitted(model, data), method), data.X_test), method, workload.name, library
    )
    assert np.isfinite(values).all()


def test_one_row(timed, library):
    data = cancer()
    model = module(library).SVC().fit(data.X, data.y)
    label, _ = timed(
        partial(model.predict, data.X_test[:1]), "predict one row", "cancer-rbf", library
    )
    assert label == data.y_test[0]
