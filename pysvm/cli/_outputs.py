"""A model's outputs, by the rules of LIBSVM's tools."""

import numpy as np

from pysvm._core import Output
from pysvm._model.density import MARKS_KEY, inlier_probabilities
from pysvm._model.fitted import FittedModel
from pysvm._model.prediction import predict
from pysvm._typing import Array, Floats, Matrix


def predictions(model: FittedModel, X: Matrix) -> Array:
    """A one-class value of exactly zero is an outlier."""
    if model.is_classifier:
        return model.classes[predict(model, X, Output.label).astype(np.intp)]
    values = predict(model, X, Output.pair_values)
    return values if model.is_regressor else np.where(values > 0, 1, -1)


def predictions_with_probabilities(model: FittedModel, X: Matrix) -> tuple[Array, Floats]:
    """A classifier then predicts its most probable class, and not by votes."""
    if model.is_classifier:
        probabilities = np.ones((X.shape[0], 1))
        if len(model.classes) > 1:
            probabilities = predict(model, X, Output.probabilities)
        return model.classes[probabilities.argmax(axis=1)], probabilities
    decisions = predict(model, X, Output.pair_values)
    normal = inlier_probabilities(decisions, model.file_notes[MARKS_KEY])
    return np.where(decisions > 0, 1, -1), np.column_stack([normal, 1 - normal])
