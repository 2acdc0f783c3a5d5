"""The frozen model below the estimators, and what reaches it uncopied."""

import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
from numpy.testing import assert_array_equal
from problems import sample
from processes import python, unsanitized

from pysvm import SVC, SVR, _core
from pysvm._estimator.packing import model_of
from pysvm._model.kernels import KernelSpec
from pysvm.io._libsvm_model import to_model_file
from pysvm.io._onnx_outputs import build_model


@unsanitized
def test_a_fit_needs_no_scikit_learn():
    """The package's front imports the estimators, so it is not run."""
    code = """
import importlib.util, sys
import numpy as np
sys.modules["sklearn"] = None
sys.modules["pysvm"] = importlib.util.module_from_spec(importlib.util.find_spec("pysvm"))
from pysvm._core import Output
from pysvm._model.prediction import predict
from pysvm._model.problem import EMPTY, FitSpec, TrainingData
from pysvm._model.training import fit
spec = FitSpec("epsilon_svr", "linear", 0, 0, 0, 100, 0, 0.5, 1e-9, True, -1, None, 1, 1)
X = np.arange(3.0)[:, None]
model = fit(spec, TrainingData(X, 2 * X[:, 0], np.ones(3), np.ones(3), EMPTY, EMPTY))
print(predict(model, X + 1, Output.pair_values).round(6))
"""
    assert python("-c", code).strip() == "[2.  3.5 5. ]"


def test_formats_refuse_a_kernel_that_they_do_not_know():
    model = model_of(SVR().fit(*sample("SVR")))._replace(kernel=KernelSpec("laplacian", 1.0))
    with pytest.raises(ValueError, match="'laplacian' kernel, which LIBSVM lacks"):
        to_model_file(model, first_index=1)
    with pytest.raises(ValueError, match="no graph for the 'laplacian' kernel"):
        build_model(model, np.dtype(float), by_class=False, break_ties=False)


@pytest.mark.parametrize(
    "form", [np.asarray, np.asfortranarray, pd.DataFrame, sp.csr_array, sp.coo_array]
)
@pytest.mark.parametrize("dtype", ["u1", "i1", "u2", "i2", "u4", "i4", "?", "f4"])
def test_the_core_gets_small_types_as_they_are(dtype, form, monkeypatch):
    X, y = sample("SVC", density=0.6)
    X = abs(4 * X).round().astype(dtype)
    expected = SVC().fit(X.astype(float), y).decision_function(X.astype(float))
    seen, real = [], _core.Data
    monkeypatch.setattr(_core, "Data", lambda rows, n: seen.append(rows.dtype) or real(rows, n))
    monkeypatch.setattr("pysvm._model.blocks._BLOCK_VALUES", 23)  # so that X counts as large
    model = SVC().fit(form(X), y)
    assert seen == [dtype]
    assert model.support_vectors_.dtype == np.float64
    assert_array_equal(model.decision_function(form(X)), expected)


def test_repeated_entries_of_a_small_type_add_up_without_wrapping():
    X = sp.csr_array((np.array([200, 200, 1], "u1"), [0, 0, 0], [0, 2, 3]), shape=(2, 1))
    assert SVC().fit(X, [0, 1]).support_vectors_.toarray().tolist() == [[400], [1]]


def test_the_estimator_shares_the_coefficients_of_many_classes():
    estimator = SVC().fit(*sample("SVC", classes=3))
    assert np.shares_memory(model_of(estimator).coefficients, estimator.dual_coef_)
