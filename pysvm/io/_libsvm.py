"""Estimators to and from LIBSVM's model files."""

from typing import Any

import numpy as np
import scipy.sparse as sp

from pysvm._catalog import estimator_from
from pysvm._estimator.base import BaseSVM
from pysvm._estimator.packing import model_of
from pysvm._model.rounding import for_export, for_import
from pysvm._typing import Matrix
from pysvm.io._estimators import svm_in
from pysvm.io._files import FilePath
from pysvm.io._libsvm_format import (
    read_model_file,
    write_model_file,
)
from pysvm.io._libsvm_model import from_model_file, to_model_file, with_columns


def _with_entries_in(columns: set[int], vectors: Matrix) -> Matrix:
    """The last vector gets an explicit zero in each of the columns that no vector uses."""
    entries = sp.coo_array(vectors)
    unused = [column for column in columns if column not in entries.col]
    if not unused or entries.shape[0] == 0:
        return vectors
    rows = np.concat([entries.row, np.full(len(unused), entries.shape[0] - 1)])
    values = np.concat([entries.data, np.zeros(len(unused))])
    return sp.csr_array((values, (rows, np.concat([entries.col, unused]))), shape=entries.shape)


def save_libsvm_model(estimator: Any, path: FilePath) -> None:
    """Write a model as a LIBSVM model file, at full precision.

    If the write fails, a file that was there before stays whole. A read-only one raises
    PermissionError.

    Parameters
    ----------
    estimator : fitted SVC, NuSVC, SVR, NuSVR, QuantileSVR, OneClassSVM, SVCCV or SVRCV
        The format cannot hold a kernel that LIBSVM lacks, several outputs, ``break_ties=True``, or
        labels other than 32-bit integers. Those raise ValueError.
    path : str or path-like
        A name that ends in ``.gz`` or ``.bz2`` is compressed.
    """
    svm = svm_in(estimator)
    model = model_of(svm)
    model.check_single_output("A LIBSVM model file")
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
