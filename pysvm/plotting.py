"""Pictures of fitted models. Needs matplotlib, which the ``plot`` extra installs.

Each function draws on the Axes that it is given, or on a new one, and returns it.
"""

from typing import Any

import numpy as np
from sklearn.utils import check_array
from sklearn.utils.validation import check_is_fitted

from pysvm._typing import Floats, Input

try:
    import matplotlib.pyplot as plt
    from matplotlib.axes import Axes
    from matplotlib.colors import ListedColormap
except ImportError as error:
    raise ImportError("pysvm.plotting needs matplotlib: pip install matplotlib") from error

__all__ = ["plot_decision_regions", "plot_regression", "plot_search_scores"]

_GRID_POINTS = 300


def _points(X: Input, features: int) -> Floats:
    points: Floats = check_array(X, dtype=np.float64)
    if points.shape[1] != features:
        raise ValueError(f"This plot needs exactly {features} feature(s); X has {points.shape[1]}.")
    return points


def _span(values: Floats) -> Floats:
    margin = 0.1 * np.ptp(values) or 1.0
    return np.linspace(values.min() - margin, values.max() + margin, _GRID_POINTS)


def _like(X: Input, rows: Floats) -> Input:
    """Rows with X's column names, if it has any, since the model will expect them."""
    return type(X)(dict(zip(X.columns, rows.T, strict=True))) if hasattr(X, "columns") else rows


def _final_svm(model: Any) -> Any:
    """The SVM at the end of any pipelines and searches."""
    if hasattr(model, "best_estimator_"):
        return _final_svm(model.best_estimator_)
    return _final_svm(model[-1]) if hasattr(model, "steps") else model


def _literal(label: Any) -> str:
    """Text that matplotlib shows as it is, rather than as a formula."""
    return str(label).replace("$", r"\$")


def _finish(ax: Axes, model: Any, x: Floats, y: Floats, legend: dict[str, Any]) -> Axes:
    """Circle the support vectors, and add the legend."""
    svm = _final_svm(model)
    labels, handles = [*legend], [*legend.values()]
    if hasattr(svm, "support_") and svm.shape_fit_[0] == len(x):  # or it counts other rows
        centres = x[svm.support_], y[svm.support_]
        handles.append(ax.scatter(*centres, s=150, facecolors="none", edgecolors="black"))
        labels.append("support vectors")
    ax.legend(handles, labels, fontsize="small")
    return ax


def plot_decision_regions(model: Any, X: Input, y: Input = None, ax: Axes | None = None) -> Axes:
    """Draw a model's regions over its training rows, with the support vectors circled.

    With two classes, the boundary is a solid line and the margins are dashed.

    Parameters
    ----------
    model : fitted classifier or OneClassSVM, or a pipeline or search that ends in one
    X : array-like of shape (n_samples, 2)
        The rows that it was fitted on.
    y : array-like of shape (n_samples,), default=None
        Their labels. By default, the predicted ones.
    ax : Axes, default=None

    Returns
    -------
    ax : Axes
    """
    points = _points(X, 2)
    labels = np.ravel(model.predict(X) if y is None else y)
    across, up = np.meshgrid(_span(points[:, 0]), _span(points[:, 1]))
    grid = _like(X, np.column_stack([across.ravel(), up.ravel()]))
    classes = getattr(model, "classes_", np.array([-1, 1]))
    if (predicted := model.predict(grid)).ndim > 1:
        raise ValueError(
            "This plot needs one class for each row; the model predicts several labels."
        )
    regions = np.searchsorted(classes, predicted).reshape(across.shape)

    ax = ax or plt.subplots()[1]
    colours = [f"C{number}" for number in range(len(classes))]
    ax.contourf(
        across,
        up,
        regions,
        np.arange(len(classes) + 1) - 0.5,
        cmap=ListedColormap(colours),
        alpha=0.2,
    )
    if len(classes) == 2:
        values = model.decision_function(grid).reshape(across.shape)
        levels = [-1, 0, 1] if hasattr(model, "classes_") else [0]
        styles: Any = ["solid" if level == 0 else "dashed" for level in levels]
        ax.contour(across, up, values, levels, colors="black", linewidths=1, linestyles=styles)
    legend = {
        _literal(label): ax.scatter(
            points[labels == label, 0], points[labels == label, 1], color=colour, s=30
        )
        for label, colour in zip(classes, colours, strict=True)
    }
    return _finish(ax, model, points[:, 0], points[:, 1], legend)


def _draw_quantiles(ax: Axes, grid: Floats, curves: Floats, quantiles: Floats) -> None:
    for number, k in enumerate(np.argsort(-quantiles), 1):  # the legend runs as the curves lie
        ax.plot(grid, curves[:, k], color=f"C{number}", label=f"quantile {quantiles[k]:g}")
    if len(quantiles) > 1:
        band = curves.min(axis=1), curves.max(axis=1)
        ax.fill_between(grid, *band, color="grey", alpha=0.2, label=f"{np.ptp(quantiles):.0%} band")


def plot_regression(model: Any, X: Input, y: Input, ax: Axes | None = None) -> Axes:
    """Draw a fitted curve and its epsilon tube, with the support vectors circled.

    A `QuantileSVR` gets a curve for each quantile, and a band between the outermost.

    Parameters
    ----------
    model : fitted regressor, or a pipeline or search that ends in one
    X : array-like of shape (n_samples, 1)
        The rows that it was fitted on.
    y : array-like of shape (n_samples,) or (n_samples, 1)
        Their targets.
    ax : Axes, default=None

    Returns
    -------
    ax : Axes
    """
    x, targets = _points(X, 1)[:, 0], np.ravel(y)
    grid = _span(x)
    curve = model.predict(_like(X, grid[:, np.newaxis]))
    quantiles = getattr(_final_svm(model), "quantiles_", None)
    if quantiles is None and np.size(curve) > len(grid):
        raise ValueError(f"This plot needs one target; the model has {curve.shape[1]}.")
    ax = ax or plt.subplots()[1]
    if quantiles is not None:  # nearly every row is a support vector, so none is circled
        ax.scatter(x, targets, color="C0", s=12, alpha=0.6)
        _draw_quantiles(ax, grid, curve.reshape(len(grid), -1), quantiles)
        ax.legend(fontsize="small")
        return ax
    legend: dict[str, Any] = {"fit": ax.plot(grid, curve, color="C1")[0]}
    if epsilon := getattr(_final_svm(model), "epsilon", 0):
        legend["epsilon tube"] = ax.fill_between(
            grid, curve - epsilon, curve + epsilon, color="C1", alpha=0.15
        )
    ax.scatter(x, targets, color="C0", s=30)
    return _finish(ax, model, x, targets, legend)


def plot_search_scores(search: Any, ax: Axes | None = None) -> Axes:
    """Draw a heat map of a search's mean scores over C and gamma, with a star on the best point.

    A cell shows the best score over any other parameter. If the search has no C, the rows are nu.
    If it has no gamma, the columns are epsilon, or there is only one.

    Parameters
    ----------
    search : fitted SVCCV, SVRCV, or GridSearchCV over an SVM or a pipeline
    ax : Axes, default=None

    Returns
    -------
    ax : Axes
    """
    check_is_fitted(search)
    points = [
        {name.rpartition("__")[2]: value for name, value in point.items()}  # as in "svc__C"
        for point in search.cv_results_["params"]
    ]
    searched = set().union(*points)
    names = [
        next((name for name in choices if name in searched), "")
        for choices in (("C", "nu"), ("gamma", "epsilon"))
    ]
    if not any(names):
        raise ValueError("This plot needs a search over C, nu, gamma or epsilon.")
    ticks = [list(dict.fromkeys(point.get(name, "") for point in points)) for name in names]
    cells = [
        tuple(values.index(point.get(name, "")) for name, values in zip(names, ticks, strict=True))
        for point in points
    ]
    scores = np.full([len(values) for values in ticks], np.nan)
    for cell, score in zip(cells, search.cv_results_["mean_test_score"], strict=True):
        scores[cell] = np.fmax(scores[cell], score)

    ax = ax or plt.subplots(layout="constrained")[1]
    # The colours span the better half, where the differences that matter are.
    image = ax.imshow(scores, origin="lower", aspect="auto", vmin=float(np.nanmedian(scores)))
    ax.figure.colorbar(image, ax=ax, label="mean test score", extend="min")
    ax.plot(*cells[search.best_index_][::-1], marker="*", markersize=15, color="red")
    rows, columns = ([v if isinstance(v, str) else f"{v:.3g}" for v in values] for values in ticks)
    ax.set_yticks(range(len(rows)), rows)
    ax.set_xticks(range(len(columns)), columns, rotation=45, horizontalalignment="right")
    ax.set(ylabel=names[0], xlabel=names[1])
    return ax
