"""Estimators to and from LIBSVM's model files."""

from typing import Any

import numpy as np
import scipy.sparse as sp

from pysvm._catalog import estimator_from
from pysvm._estimator.base import BaseSVM
from pysvm._estimator.packing import model_of
from pysvm._model.fitted import FittedModel
from pysvm._model.kernels import KernelSpec
from pysvm._model.rounding import for_export, for_import
from pysvm._typing import Array, Matrix
from pysvm._warnings import warn
from pysvm.io._estimators import svm_in
from pysvm.io._files import FilePath
from pysvm.io._libsvm_format import (
    KERNEL_KEYS,
    KERNEL_NAME_OF,
    ModelFile,
    read_model_file,
    write_model_file,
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


def _with_entries_in(columns: set[int], vectors: Matrix) -> Matrix:
    """The last vector gets an explicit zero in each of the columns that no vector uses."""
    entries = sp.coo_array(vectors)
    unused = [column for column in columns if column not in entries.col]
    if not unused or entries.shape[0] == 0:
        return vectors
    rows = np.concat([entries.row, np.full(len(unused), entries.shape[0] - 1)])
    values = np.concat([entries.data, np.zeros(len(unused))])
    return sp.csr_array((values, (rows, np.concat([entries.col, unused]))), shape=entries.shape)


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


def save_libsvm_model(estimator: Any, path: FilePath) -> None:
    """Write a model as a LIBSVM model file, at full precision.

    If the write fails, a file that was there before stays whole. A read-only one raises
    PermissionError.

    Parameters
    ----------
    estimator : fitted SVC, NuSVC, SVR, NuSVR, OneClassSVM, SVCCV or SVRCV
        The format cannot hold a callable kernel, ``break_ties=True``, or labels other than
        32-bit integers. Those raise ValueError.
    path : str or path-like
        A name that ends in ``.gz`` or ``.bz2`` is compressed.
    """
    svm = svm_in(estimator)
    model = model_of(svm)
    if model.kernel_call:
        raise ValueError("A LIBSVM model file cannot hold a callable kernel. Use pickle or skops.")
    if len(model.classes) > 2 and svm.break_ties:
        raise ValueError("A LIBSVM model file cannot hold break_ties=True. Set it to False first.")
    model = for_export(model.with_classes_in(model.tie_order()))
    first_index = model.file_notes.get("first_index", 1)
    if not model.kernel.is_precomputed:
        # The format has neither a width nor a first index, so explicit zeros record them.
        ends = {model.width - 1} if first_index else {0, model.width - 1}
        model = model._replace(vectors=_with_entries_in(ends, model.vectors))
    write_model_file(to_model_file(model, first_index), path)


def load_libsvm_model(
    path: FilePath, *, n_features: int | None = None, zero_based: bool = False
) -> BaseSVM:
    """Read a LIBSVM model file.

    Parameters
    ----------
    path : str or path-like
        A truncated or malformed file raises ValueError, with the line number. One that only
        lacks its final line break is read with a warning.
    n_features : int, default=None
        The width of the rows to predict; for a precomputed kernel, the number of training rows.
        The file does not record it, so the default is the largest index in the file.
    zero_based : bool, default=False
        Whether index 0 is column 0, as in data from ``dump_svmlight_file``. By default that is
        supposed only if a support vector uses index 0; otherwise index 1 is column 0.

    Returns
    -------
    model : SVC, NuSVC, SVR, NuSVR or OneClassSVM
        It takes dense or sparse rows. Parameters that the file lacks, such as ``C``, have their
        defaults.
    """
    file = read_model_file(path)
    model = from_model_file(file, first_index=int(not zero_based and file.vectors.indices.all()))
    if n_features is not None:
        if n_features < model.width:
            raise ValueError(f"n_features is {n_features}, but {path} uses {model.width} columns.")
        if not model.kernel.is_precomputed:
            model = model._replace(vectors=with_columns(model.vectors, n_features))
        model = model._replace(width=n_features)
    model = for_import(model.with_classes_in(np.argsort(model.classes)))
    if not model.kernel.is_precomputed:
        model = model._replace(support=np.arange(len(model.support)))
    return estimator_from(model)
