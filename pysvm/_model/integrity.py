"""Checks a model whose arrays may have been edited or damaged."""

import numpy as np

from pysvm._model.blocks import all_finite
from pysvm._model.fitted import FittedModel
from pysvm._model.kernels import check_signs


def check_expansion(model: FittedModel) -> None:
    """Raise unless the support vectors, their counts and their coefficients are sound."""
    support, counts, vectors = model.support, model.counts, model.vectors
    for indices in (support, counts):
        if indices.ndim != 1 or indices.dtype.kind not in "iu":
            raise ValueError("the indices and counts of support vectors must be whole numbers")
    size, sizes = len(support), counts.tolist()
    outputs = model.output_count
    if model.is_classifier and len(model.classes) != max(len(sizes), outputs):
        raise ValueError("the classes and their counts of support vectors disagree")
    shape = (max(1, outputs, len(sizes) - 1), size)
    if min(sizes) < 0 or sum(sizes) != size or model.coefficients.shape != shape:
        raise ValueError("the support vectors, their counts and their coefficients disagree")
    if vectors.shape != (size, model.width) and not model.kernel.is_precomputed:
        raise ValueError("the support vectors have the wrong shape")
    values = vectors if isinstance(vectors, np.ndarray) else vectors.data
    if not (values.dtype.kind in "fiub" and all_finite(values) and all_finite(model.coefficients)):
        raise ValueError("the support vectors and their coefficients must be finite")
    check_signs(model.kernel.name, vectors)


def check_remainder(model: FittedModel, training_rows: int) -> None:
    """For a warm start. It does not use all of a model, but any damage casts doubt on the rest."""
    pairs = len(model.pairs().first) * model.output_count
    if model.support.min(initial=0) < 0 or model.support.max(initial=-1) >= training_rows:
        raise ValueError("a support index is out of range")
    if model.intercepts.size != pairs or np.isnan(model.intercepts).any():
        raise ValueError("there must be one intercept for each pair of classes")
    sigmoids = np.array([model.slopes, model.offsets])
    if sigmoids.shape not in ((2, 0), (2, pairs)) or np.isnan(sigmoids).any():
        raise ValueError("there must be one sigmoid for each pair of classes")
