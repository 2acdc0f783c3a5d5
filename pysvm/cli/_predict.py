"""``pysvm predict``."""

from argparse import Namespace
from typing import Any

import numpy as np

from pysvm._typing import Floats, Matrix
from pysvm.cli._data import kernel_columns, read_data
from pysvm.cli._reports import laplace_note, regression_figures
from pysvm.io._files import replacing
from pysvm.io._libsvm import from_model_file, least_width, with_columns
from pysvm.io._libsvm_format import DENSITY_MARKS, ModelFile, read_model_file


def _with_probabilities(file: ModelFile, model: Any, X: Matrix) -> tuple[str, Floats, Floats]:
    """The output's first line, the predicted labels and the probabilities."""
    if file.is_classifier:
        labels, probabilities = file.header["label"], model.predict_proba(X)
        return (
            " ".join(["labels", *map(str, labels)]),
            labels[probabilities.argmax(axis=1)],
            probabilities,
        )
    decisions = model.decision_function(X)
    bins = np.searchsorted(file.header["prob_density_marks"], decisions, side="right")
    normal = np.clip(bins / DENSITY_MARKS, 0.001, 0.999)  # as in LIBSVM, never certain
    return (
        "label normal outlier",
        np.where(decisions >= 0, 1, -1),
        np.column_stack([normal, 1 - normal]),
    )


def predict(options: Namespace) -> None:
    file = read_model_file(options.model)
    is_regression = file.header["svm_type"].endswith("svr")
    has_probabilities = (
        "prob_density_marks" if file.header["svm_type"] == "one_class" else "probA"
    ) in file.header
    if options.probability and not has_probabilities:
        raise ValueError(f"{options.model} has no probability estimates. Train it with -b 1.")
    X, y = read_data(options.data)
    if file.header["kernel_type"] == "precomputed":
        X = kernel_columns(options.data, X, least_width(file))
    else:  # either file may have features that the other lacks
        X = with_columns(X, max(X.shape[1], least_width(file)))
    model: Any = from_model_file(file, X.shape[1])

    report = []
    if options.probability and not is_regression:
        heading, predicted, probabilities = _with_probabilities(file, model, X)
        rows = zip(predicted.tolist(), probabilities.tolist(), strict=True)
        lines = [
            heading,
            *(" ".join([str(label), *map("{:g}".format, row)]) for label, row in rows),
        ]
    else:
        predicted = model.predict(X)
        lines = [f"{value:.17g}" for value in predicted.tolist()]
        if options.probability:
            report.append(laplace_note(file.header["probA"][0]))
        elif has_probabilities:
            report.append("Model supports probability estimates, but disabled in prediction.")
    with replacing(options.output) as stream:
        stream.write("\n".join(lines) + "\n")

    if is_regression:
        report += [f"{figure} (regression)" for figure in regression_figures(y, predicted)]
    else:
        right = np.count_nonzero(predicted == y)
        report.append(f"Accuracy = {100 * right / len(y):g}% ({right}/{len(y)}) (classification)")
    if not options.quiet:
        print(*report, sep="\n")
