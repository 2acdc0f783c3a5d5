"""Estimators to and from LIBSVM's model files."""

from dataclasses import replace
from typing import Any

import numpy as np
import scipy.sparse as sp

from pysvm._base import BaseSVM
from pysvm._model import signed_coefficients
from pysvm._patch import ESTIMATORS
from pysvm._typing import Array, Matrix
from pysvm.io._common import fitted_model, imported_result
from pysvm.io._files import FilePath
from pysvm.io._libsvm_format import KERNEL_KEYS, ModelFile, read_model_file, write_model_file

ESTIMATOR_OF_TYPE = {cls._formulation.name: cls for cls in ESTIMATORS.values()}
#: What LIBSVM's regressors and one-class models keep for `-b 1`. pysvm only carries it along.
_EXTRAS = ("probA", "prob_density_marks")


def kernel_name(kernel_type: str) -> str:
    return "poly" if kernel_type == "polynomial" else kernel_type


def with_columns(X: Matrix, width: int, shift: int = 0) -> Matrix:
    """A CSR matrix with the same entries, moved `shift` columns to the right."""
    return sp.csr_matrix((X.data, X.indices + shift, X.indptr), shape=(X.shape[0], width))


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


def _file_vectors(model: BaseSVM, first_index: int) -> Matrix:
    if model._kernel[0] == "precomputed":
        return sp.csr_matrix(model.support_[:, np.newaxis].astype(np.int64) + 1)
    vectors = sp.csr_matrix(model.support_vectors_)
    count, width = vectors.shape
    if first_index and count and vectors.indices.max(initial=-1) < width - 1:
        # The format has no width, so a zero in the last column of the last vector records it.
        starts = np.append(vectors.indptr[:-1], vectors.nnz + 1)
        parts = (np.append(vectors.data, 0), np.append(vectors.indices, width - 1), starts)
        vectors = sp.csr_matrix(parts, shape=vectors.shape)
    return with_columns(vectors, width + first_index, first_index)


def to_model_file(model: BaseSVM, first_index: int = 1) -> ModelFile:
    """`first_index` is what the file calls the model's first column."""
    state = model.__dict__
    if "_kernel_call" in state:
        raise ValueError("A LIBSVM model file cannot hold a callable kernel. Use pickle or skops.")
    name, gamma, coef0, degree = model._kernel
    kernel_type = "polynomial" if name == "poly" else name
    parameters = {"degree": degree, "gamma": gamma, "coef0": coef0}
    header = {
        "svm_type": model._formulation.name,
        "kernel_type": kernel_type,
        **{key: parameters[key] for key in KERNEL_KEYS.get(kernel_type, ())},
        "nr_class": max(2, model._class_count()),
        "total_sv": len(model.support_),
        "rho": -model._intercept_,
        **state.get("_libsvm_extras", {}),
    }
    if "classes_" in state:
        if state["break_ties"] and model._class_count() > 2:
            raise ValueError(
                "A LIBSVM model file cannot hold break_ties=True. Set it to False first."
            )
        header.update(label=_whole_labels(state["classes_"]), nr_sv=model.n_support_)
        if len(state["probA_"]):
            header.update(probA=state["probA_"], probB=state["probB_"])
    return ModelFile(header, signed_coefficients(state), _file_vectors(model, first_index))


def from_model_file(file: ModelFile, width: int) -> BaseSVM:
    """An estimator for rows of `width` columns, with the classes in the file's order."""
    header = file.header
    name = kernel_name(header["kernel_type"])
    parameters = {key: header[key] for key in KERNEL_KEYS.get(header["kernel_type"], ())}
    model: BaseSVM = ESTIMATOR_OF_TYPE[header["svm_type"]](kernel=name, **parameters)
    is_given = name == "precomputed"
    support = file.vectors.data.astype(int) - 1 if is_given else np.arange(header["total_sv"])
    counts = header["nr_sv"] if file.is_classifier else np.array([len(support)])
    result = imported_result(support, counts, file.coefficients, -header["rho"])

    state = model.__dict__
    state.update(n_features_in_=width, shape_fit_=(width if is_given else len(support), width))
    if file.is_classifier:
        state.update(
            classes_=header["label"],
            class_weight_=np.ones(len(counts)),
            probability="probA" in header,
        )
        if "probA" in header:
            result.update(slopes=header["probA"], offsets=header["probB"])
    else:
        state["_libsvm_extras"] = {key: header[key] for key in _EXTRAS if key in header}
    kernel = (name, float(parameters.get("gamma", 0)), float(model.coef0), model.degree)
    model._set_model(
        kernel, np.empty((0, 0)) if is_given else with_columns(file.vectors, width), result
    )
    return model


def least_width(file: ModelFile) -> int:
    """How many columns the rows need, to cover all that the model uses."""
    if file.header["kernel_type"] == "precomputed":
        return int(file.vectors.data.max(initial=1))
    return int(file.vectors.shape[1])


def _with_sorted_classes(file: ModelFile) -> ModelFile:
    """The same model with its labels in order. A pair that turns round changes sign."""
    header = dict(file.header)
    order = np.argsort(header["label"])
    starts = np.cumsum([0, *header["nr_sv"]])
    members = [np.arange(starts[old], starts[old + 1]) for old in order]
    blocks = []
    for new, old in enumerate(order):
        others = np.delete(order, new)  # row r of a class's block is its r-th opponent
        turned = (np.delete(np.arange(len(order)), new) < new) != (others < old)
        block = file.coefficients[np.ix_(others - (others > old), members[new])]
        blocks.append(np.where(turned[:, np.newaxis], -block, block))

    first, second = np.triu_indices(len(order), 1)
    number = np.zeros((len(order), len(order)), dtype=int)
    number[first, second] = number[second, first] = np.arange(len(first))
    pairs, signs = number[order[first], order[second]], np.sign(order[second] - order[first])
    header.update(
        label=header["label"][order], nr_sv=header["nr_sv"][order], rho=signs * header["rho"][pairs]
    )
    if "probA" in header:
        header.update(probA=header["probA"][pairs], probB=signs * header["probB"][pairs])
    return ModelFile(header, np.hstack(blocks), file.vectors[np.concatenate(members)])


def save_libsvm_model(estimator: Any, path: FilePath) -> None:
    """Write a model as a LIBSVM model file, at full precision.

    If the write fails, a file that was there before stays whole.

    Parameters
    ----------
    estimator : fitted SVC, NuSVC, SVR, NuSVR, OneClassSVM, SVCCV or SVRCV
        The format cannot hold a callable kernel, ``break_ties=True``, or labels other than
        32-bit integers. Those raise ValueError.
    path : str or path-like
        A name that ends in ``.gz`` or ``.bz2`` is compressed.
    """
    write_model_file(to_model_file(fitted_model(estimator)), path)


def load_libsvm_model(
    path: FilePath, *, n_features: int | None = None, zero_based: bool = False
) -> BaseSVM:
    """Read a LIBSVM model file.

    Parameters
    ----------
    path : str or path-like
        A truncated or malformed file raises ValueError, with the line number.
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
    if file.is_classifier:
        file = _with_sorted_classes(file)
    if not zero_based and file.vectors.indices.all():
        file = replace(file, vectors=with_columns(file.vectors, file.vectors.shape[1] - 1, -1))
    width = least_width(file)
    if n_features is not None and n_features < width:
        raise ValueError(f"n_features is {n_features}, but {path} uses {width} columns.")
    return from_model_file(file, width if n_features is None else n_features)
