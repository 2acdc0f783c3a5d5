"""Between a fitted model and the contents of a LIBSVM model file."""

import numpy as np
import scipy.sparse as sp

from pysvm._model.fitted import FittedModel
from pysvm._model.kernels import KernelSpec
from pysvm._typing import Array, Matrix
from pysvm._warnings import warn
from pysvm.io._libsvm_format import (
    KERNEL_KEYS,
    KERNEL_NAME_OF,
    ModelFile,
)

#: For `-b 1`. Unless they are sigmoids, the estimators only carry them along.
_PROBABILITY_KEYS = ("probA", "probB", "prob_density_marks")
#: Outweighs any kernel sum, and thousands of it still have a finite sum.
_HUGE_INTERCEPT = 1e300
#: A sigmoid's offset that leaves the first class of its pair the least probability.
_HOPELESS_OFFSET = 100.0


def _kernel_type(kernel: KernelSpec) -> str:
    for kernel_type, name in KERNEL_NAME_OF.items():
        if name == kernel.name:
            return kernel_type
    raise ValueError(
        f"A LIBSVM model file cannot hold the {kernel.name!r} kernel, which LIBSVM lacks. "
        "Use pickle or skops."
    )


def with_columns(X: Matrix, width: int, shift: int = 0) -> Matrix:
    """A CSR array with the same entries, moved `shift` columns to the right."""
    return sp.csr_array((X.data, X.indices + shift, X.indptr), shape=(X.shape[0], width))


def are_file_labels(labels: Array) -> bool:
    """LIBSVM's labels are 32-bit integers."""
    is_whole = labels.dtype.kind in "iuf" and (labels == np.round(labels)).all()
    return bool(is_whole and -(2**31) <= labels.min() <= labels.max() < 2**31)


def _whole_labels(classes: Array) -> Array:
    if not are_file_labels(classes):
        raise ValueError(
            "A LIBSVM model file holds only labels that are 32-bit integers, but these are "
            f"{classes.tolist()[:3]!r} ... Encode them with LabelEncoder before fitting."
        )
    return classes.astype(int)


def to_model_file(model: FittedModel, first_index: int) -> ModelFile:
    """`first_index` is what the file calls the model's first column."""
    kernel_type = _kernel_type(model.kernel)
    classes = len(model.classes) if model.is_classifier else 2
    pairs = classes * (classes - 1) // 2  # in a file, one class has none
    header = {
        "svm_type": model.formulation,
        "kernel_type": kernel_type,
        **{key: getattr(model.kernel, key) for key in KERNEL_KEYS.get(kernel_type, ())},
        "nr_class": classes,
        "total_sv": len(model.support),
        "rho": -model.intercepts[:pairs],
        **{key: model.file_notes[key] for key in _PROBABILITY_KEYS if key in model.file_notes},
    }
    if model.is_classifier:
        header.update(label=_whole_labels(model.classes), nr_sv=model.counts)
    if len(model.slopes):
        header.update(probA=model.slopes[:pairs], probB=model.offsets[:pairs])
    if kernel_type == "precomputed":
        vectors = sp.csr_array(model.support[:, np.newaxis].astype(np.int64) + 1)
    else:
        vectors = with_columns(sp.csr_array(model.vectors), model.width + first_index, first_index)
    return ModelFile(header, model.coefficients, vectors)


def _with_definite_pairs(model: FittedModel) -> FittedModel:
    """A classifier with LIBSVM's verdicts on infinity and NaN, but no NaN in its arithmetic.

    There, NaN votes for the second class of a pair, and gives it all the probability.
    """
    if np.isfinite(np.concat([model.intercepts, model.slopes, model.offsets])).all():
        return model
    pair_of = model.pair_of_coefficients()
    has_failed = np.isnan(model.intercepts)
    has_failed[pair_of[~np.isfinite(model.coefficients)]] = True
    if has_failed.any():
        warn(
            f"LIBSVM failed to train {has_failed.sum()} of this model's pairs of classes. As in "
            "LIBSVM, each of those always votes for its second class."
        )
    intercepts = np.where(has_failed, -np.inf, model.intercepts)
    model = model._replace(coefficients=np.where(has_failed[pair_of], 0.0, model.coefficients))
    if len(model.slopes):
        with np.errstate(invalid="ignore"):
            is_lost = has_failed | np.isnan(model.slopes * intercepts + model.offsets)
        rising = np.sign(intercepts) * np.isinf(intercepts)
        model = model._replace(
            slopes=np.where(is_lost, rising, model.slopes),
            offsets=np.where(is_lost, _HOPELESS_OFFSET, model.offsets),
        )
        if len(model.support):  # pysvm would give no probability to a class without vectors
            gaps = np.cumsum(model.counts)[model.counts == 0]
            model = model.with_vectors_at(
                np.insert(np.arange(len(model.support)), gaps, 0),
                np.maximum(model.counts, 1),
                np.insert(model.coefficients, gaps, 0.0, axis=1),
            )
    if len(intercepts) > 1:  # a class's score adds up its pairs
        intercepts = intercepts.clip(-_HUGE_INTERCEPT, _HUGE_INTERCEPT)
    return model._replace(intercepts=intercepts)


def from_model_file(file: ModelFile, first_index: int) -> FittedModel:
    """As narrow as the model allows, and with the classes in the file's order."""
    header = file.header
    parameters = {key: header[key] for key in KERNEL_KEYS.get(header["kernel_type"], ())}
    kernel = KernelSpec(KERNEL_NAME_OF[header["kernel_type"]], **parameters)
    notes = {key: header[key] for key in _PROBABILITY_KEYS if key in header}
    if kernel.is_precomputed:
        support, vectors = file.vectors.data.astype(int) - 1, np.empty((0, 0))
        width = int(support.max(initial=0)) + 1
    else:
        width = max(1, file.vectors.shape[1] - first_index)
        support = np.arange(header["total_sv"])
        vectors = with_columns(file.vectors, width, -first_index)
        notes["first_index"] = first_index
    has_pairs = header["nr_class"] > 1
    model = FittedModel(
        formulation=header["svm_type"],
        kernel=kernel,
        width=width,
        support=support,
        vectors=vectors,
        counts=np.array([len(support)]),
        coefficients=file.coefficients if has_pairs else np.empty((1, 0)),
        intercepts=-header["rho"] if has_pairs else np.zeros(1),
        file_notes=notes,
    )
    if not model.is_classifier:
        return model
    model = model._replace(classes=header["label"], counts=header["nr_sv"])
    if has_pairs and "probA" in header:
        model = model._replace(slopes=notes.pop("probA"), offsets=notes.pop("probB"))
    return _with_definite_pairs(model)
