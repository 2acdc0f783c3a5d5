"""``pysvm predict``."""

from argparse import Namespace
from dataclasses import replace

import numpy as np

from pysvm._typing import Array, Floats, Matrix
from pysvm.cli._data import kernel_columns, read_data
from pysvm.cli._reports import laplace_note, regression_figures
from pysvm.io._files import replacing
from pysvm.io._libsvm import from_model_file, with_columns
from pysvm.io._libsvm_format import DENSITY_MARKS, read_model_file
from pysvm.io._parts import Parts, estimator_from
from pysvm.io._rounding import for_import


def predictions(parts: Parts, X: Matrix) -> Array:
    """As LIBSVM's, for which a one-class value of exactly zero is an outlier."""
    model = estimator_from(parts)
    if parts.kind == "one_class":
        return np.where(model.decision_function(X) > 0, 1, -1)
    return model.predict(X)


def predictions_with_probabilities(parts: Parts, X: Matrix) -> tuple[Array, Floats]:
    """A classifier then predicts its most probable class, and not by votes."""
    model = estimator_from(parts)
    if parts.is_classifier:
        probabilities = (
            model.predict_proba(X) if len(parts.classes) > 1 else np.ones((X.shape[0], 1))
        )
        return parts.classes[probabilities.argmax(axis=1)], probabilities
    decisions = model.decision_function(X)
    bins = np.searchsorted(parts.file_notes["prob_density_marks"], decisions, side="right")
    normal = np.clip(bins / DENSITY_MARKS, 0.001, 0.999)  # as in LIBSVM, never certain
    return np.where(decisions > 0, 1, -1), np.column_stack([normal, 1 - normal])


def _figures(y: Floats, predicted: Array, is_regression: bool) -> list[str]:
    if is_regression:
        return [f"{figure} (regression)" for figure in regression_figures(y, predicted)]
    right = np.count_nonzero(predicted == y)
    return [f"Accuracy = {100 * right / len(y):g}% ({right}/{len(y)}) (classification)"]


def predict(options: Namespace) -> None:
    file = read_model_file(options.model)
    parts = for_import(from_model_file(file, first_index=0))
    is_regression = parts.kind.endswith("svr")
    has_probabilities = (
        "prob_density_marks" if parts.kind == "one_class" else "probA"
    ) in file.header
    if options.probability and not has_probabilities:
        raise ValueError(f"{options.model} has no probability estimates. Train it with -b 1.")
    X, y = read_data(options.data, to_train=False)
    if parts.kernel.name == "precomputed":
        X = kernel_columns(options.data, X, parts.width)
    else:  # either file may have features that the other lacks
        width = max(X.shape[1], parts.width)
        X = with_columns(X, width)
        parts = replace(parts, width=width, vectors=with_columns(parts.vectors, width))

    report, lines = [], []
    writes_probabilities = options.probability and not is_regression
    if writes_probabilities:
        labels = " ".join(map(str, parts.classes))
        lines.append(f"labels {labels}" if parts.is_classifier else "label normal outlier")
    elif options.probability:
        report.append(laplace_note(file.header["probA"][0]))
    elif has_probabilities:
        report.append("Model supports probability estimates, but disabled in prediction.")
    if len(y) == 0:
        report.append(f"{options.data} has no rows")
    elif writes_probabilities:
        predicted, probabilities = predictions_with_probabilities(parts, X)
        rows = zip(predicted.tolist(), probabilities.tolist(), strict=True)
        lines += [" ".join([str(label), *map("{:g}".format, row)]) for label, row in rows]
        report += _figures(y, predicted, is_regression)
    else:
        predicted = predictions(parts, X)
        lines += [f"{value:.17g}" for value in predicted.tolist()]
        report += _figures(y, predicted, is_regression)
    with replacing(options.output) as stream:
        stream.write("\n".join([*lines, ""]))
    if not options.quiet:
        print(*report, sep="\n")
