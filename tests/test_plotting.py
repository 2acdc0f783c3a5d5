"""What the plots draw."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from problems import sample
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from pysvm import (
    SVC,
    SVCCV,
    SVR,
    SVRCV,
    LinearSVC,
    LinearSVR,
    NuSVC,
    OneClassSVM,
    load_libsvm_model,
    save_libsvm_model,
)
from pysvm.plotting import plot_decision_regions, plot_regression, plot_search_scores


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("svm", "classes"), [(SVC(), 2), (SVC(), 3), (OneClassSVM(), 2)])
def test_support_vectors_are_circled(axes, svm, classes):
    X, y = sample("SVC", features=2, classes=classes)
    frame = pd.DataFrame(X, columns=["a", "b"])
    labels = np.array(["_x", r"$\bad$", "z"])[y] if isinstance(svm, SVC) else None
    model = make_pipeline(StandardScaler(), svm).fit(frame, labels)
    assert plot_decision_regions(model, frame, labels, axes) is axes
    assert_array_equal(axes.collections[-1].get_offsets(), X[svm.support_])
    assert len(axes.get_legend().get_texts()) == classes + 1
    axes.figure.canvas.draw()  # a label is text, not a formula


def test_the_curve_is_the_prediction(axes):
    X, y = sample("SVR", features=1)
    model = SVR().fit(X, y)
    grid, curve = plot_regression(model, X, y, axes).lines[0].get_data()
    assert_allclose(curve, model.predict(grid[:, None]))
    with pytest.raises(ValueError, match="exactly 2"):
        plot_decision_regions(model, X)


def test_the_heat_map_holds_the_scores(axes):
    search = SVCCV(Cs=3, gammas=[0.1, "scale"]).fit(*sample("SVC"))
    image = plot_search_scores(search, axes).images[0].get_array()
    assert_array_equal(image, search.cv_results_["mean_test_score"].reshape(3, 2))
    search = SVRCV(Cs=3, gammas=4, epsilons=2).fit(*sample("SVR"))
    image = plot_search_scores(search, axes).images[1].get_array()
    assert_array_equal(image, search.cv_results_["mean_test_score"].reshape(3, 2, 4).max(axis=1))


def test_the_heat_map_reads_pipelines_and_lists_of_grids(axes):
    grids = [
        {"nusvc__kernel": ["linear"], "nusvc__nu": [0.4, 0.5]},
        {"nusvc__gamma": [0.1], "nusvc__nu": [0.4, 0.5]},
    ]
    search = GridSearchCV(make_pipeline(NuSVC()), grids).fit(*sample("SVC"))
    image = plot_search_scores(search, axes).images[0].get_array()
    assert_array_equal(image, search.cv_results_["mean_test_score"].reshape(2, 2).T)
    assert (axes.get_ylabel(), axes.get_xlabel()) == ("nu", "gamma")
    with pytest.raises(ValueError, match="needs a search over"):
        plot_search_scores(GridSearchCV(SVC(), {"degree": [2]}).fit(*sample("SVC")))


def test_nothing_is_circled_if_the_model_does_not_know_its_rows(axes, tmp_path):
    X, y = sample("SVC", features=2)
    save_libsvm_model(SVC().fit(X, y), tmp_path / "model")
    plot_decision_regions(load_libsvm_model(tmp_path / "model"), X, y, axes)
    assert [text.get_text() for text in axes.get_legend().get_texts()] == ["0", "1"]


def test_linear_estimators_are_drawn_without_support_vectors():
    X, y = sample("LinearSVC", features=2)
    regions = plot_decision_regions(LinearSVC().fit(X, y), X, y)
    assert [text.get_text() for text in regions.get_legend().get_texts()] == ["0", "1"]
    model = LinearSVR().fit(X[:, :1], y)
    across, up = plot_regression(model, X[:, :1], y).lines[0].get_data()
    np.testing.assert_allclose(up, model.predict(across[:, None]))
