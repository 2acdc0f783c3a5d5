"""An estimator's outputs."""

import numpy as np
from sklearn.exceptions import NotFittedError

from pysvm import _core
from pysvm._estimator.attributes import as_csr, fitted_state, public_sign
from pysvm._estimator.packing import DAMAGE, altered
from pysvm._estimator.validation import check_prediction_rows, refuse_non_finite
from pysvm._model.blocks import core_layout
from pysvm._model.prediction import packed_normals
from pysvm._model.problem import EMPTY
from pysvm._model.threads import thread_count
from pysvm._typing import Estimator, Floats, Input, Matrix, State


def evaluate(estimator: Estimator, state: State, X: Input, output: _core.Output) -> Floats:
    """The output for X of the model in `state`, with the core's sign."""
    rows = check_prediction_rows(estimator, state, X)
    threads, count = 1, rows.shape[0]
    if count > 1:
        threads, rows = thread_count(state["n_jobs"]), core_layout(rows)
    few_rows = count <= _core.dense_tile_size  # they meet each support vector just once
    try:
        predictor = state["_pysvm_packed"].get(state, threads, few_rows)
        result: Floats | None = predictor.predict(
            rows,
            output,
            state["intercept_"],
            public_sign(len(state["_n_support"])),
            state.get("probA_", EMPTY),
            state.get("probB_", EMPTY),
            threads,
        )
    except DAMAGE as error:
        raise altered(estimator, error) from error
    if result is None:
        raise refuse_non_finite(estimator, rows)
    return result


def no_probabilities() -> Exception:
    error: Exception = NotFittedError(
        "predict_proba is not available when fitted with probability=False"
    )
    return error


def feature_coefficients(estimator: Estimator) -> Matrix:
    """A linear model's ``coef_``."""
    state = fitted_state(estimator)
    threads = thread_count(state["n_jobs"])
    try:
        predictor = state["_pysvm_packed"].get(state, threads)
        normals = packed_normals(predictor, state["support_vectors_"], threads)
    except DAMAGE as error:
        raise altered(estimator, error) from error
    if public_sign(len(state["_n_support"])) < 0:
        normals = 0 - normals  # a plain minus would give -0.0
    return normals if isinstance(normals, np.ndarray) else as_csr(normals)
