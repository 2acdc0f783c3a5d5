"""``pysvm predict``."""

from argparse import Namespace

import numpy as np

from pysvm._model.rounding import for_import
from pysvm._typing import Array, Floats
from pysvm.cli._data import kernel_columns, read_data
from pysvm.cli._outputs import predictions, predictions_with_probabilities
from pysvm.cli._reports import laplace_note, regression_figures
from pysvm.io._files import replacing
from pysvm.io._libsvm_format import read_model_file
from pysvm.io._libsvm_model import from_model_file, with_columns


def _figures(y: Floats, predicted: Array, is_regression: bool) -> list[str]:
    if is_regression:
        return [f"{figure} (regression)" for figure in regression_figures(y, predicted)]
    right = np.count_nonzero(predicted == y)
    return [f"Accuracy = {100 * right / len(y):g}% ({right}/{len(y)}) (classification)"]


def predict(options: Namespace) -> None:
    file = read_model_file(options.model)
    model = for_import(from_model_file(file, first_index=0))
    is_regression = model.is_regressor
    has_probabilities = (
        "prob_density_marks" if model.formulation == "one_class" else "probA"
    ) in file.header
    if options.probability and not has_probabilities:
        raise ValueError(f"{options.model} has no probability estimates. Train it with -b 1.")
    X, y = read_data(options.data, to_train=False)
    if model.kernel.is_precomputed:
        X = kernel_columns(options.data, X, model.width)
    else:  # either file may have features that the other lacks
        width = max(X.shape[1], model.width)
        X = with_columns(X, width)
        model = model._replace(width=width, vectors=with_columns(model.vectors, width))

    report, lines = [], []
    writes_probabilities = options.probability and not is_regression
    if writes_probabilities:
        labels = " ".join(map(str, model.classes))
        lines.append(f"labels {labels}" if model.is_classifier else "label normal outlier")
    elif options.probability:
        report.append(laplace_note(file.header["probA"][0]))
    elif has_probabilities:
        report.append("Model supports probability estimates, but disabled in prediction.")
    if len(y) == 0:
        report.append(f"{options.data} has no rows")
    elif writes_probabilities:
        predicted, probabilities = predictions_with_probabilities(model, X)
        rows = zip(predicted.tolist(), probabilities.tolist(), strict=True)
        lines += [" ".join([str(label), *map("{:g}".format, row)]) for label, row in rows]
        report += _figures(y, predicted, is_regression)
    else:
        predicted = predictions(model, X)
        lines += [f"{value:.17g}" for value in predicted.tolist()]
        report += _figures(y, predicted, is_regression)
    with replacing(options.output) as stream:
        stream.write("\n".join([*lines, ""]))
    if not options.quiet:
        print(*report, sep="\n")
