"""SVCCV and SVRCV, against GridSearchCV over scikit-learn's own estimators."""

import pickle
from functools import partial

import joblib
import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
import sklearn.svm
from numpy.testing import assert_allclose, assert_array_equal
from problems import sample
from processes import unsanitized
from sklearn.datasets import load_breast_cancer, load_diabetes
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import accuracy_score, make_scorer, max_error
from sklearn.metrics.pairwise import sigmoid_kernel
from sklearn.model_selection import GridSearchCV, GroupKFold, KFold, ShuffleSplit, TimeSeriesSplit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from pysvm import SVC, SVCCV, SVR, SVRCV
from pysvm._search.study import Study

GRID = {"C": [10, 0.1, 1], "gamma": [0.02, "scale", 0.5]}


def assert_same_search(name, X, y, grid=GRID, fit=None, cv=None, scoring=None, **parameters):
    search = {"SVC": SVCCV, "SVR": SVRCV}[name]
    lists = {f"{key}s": values for key, values in grid.items()}
    ours = search(**lists, cv=cv, scoring=scoring, tol=1e-8, **parameters).fit(X, y, **fit or {})
    peer = getattr(sklearn.svm, name)(tol=1e-8, **parameters)
    theirs = GridSearchCV(peer, grid, cv=cv, scoring=scoring).fit(X, y, **fit or {})

    assert list(pd.DataFrame(ours.cv_results_)) == list(theirs.cv_results_)
    assert ours.cv_results_["params"] == theirs.cv_results_["params"]
    for key in theirs.cv_results_:
        if key.endswith("test_score"):
            exact = name == "SVC" and scoring is None
            assert_allclose(
                ours.cv_results_[key], theirs.cv_results_[key], atol=1e-14 if exact else 1e-4
            )
    assert (ours.best_params_, ours.n_splits_) == (theirs.best_params_, theirs.n_splits_)
    assert ours.best_score_ == pytest.approx(theirs.best_score_, abs=1e-4)
    assert ours.score(X, y) == pytest.approx(theirs.score(X, y), abs=1e-4)
    assert_array_equal(ours.predict(X), ours.best_estimator_.predict(X))


@pytest.mark.parametrize("form", [np.asarray, sp.csr_matrix])
@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("class_weight", [None, "balanced"])
def test_classification(form, classes, class_weight):
    X, y = sample("SVC", 300, classes=classes)
    keep = (y > 0) | (np.arange(300) < 130)
    # With balanced classes and a small C no vector is free, and the intercept is not unique.
    grid = GRID | {"C": [30, 3, 10]} if class_weight else GRID
    assert_same_search("SVC", form(X[keep]), y[keep] * 3 - 1, grid, class_weight=class_weight)


def test_regression():
    assert_same_search("SVR", *sample("SVR", 200), GRID | {"epsilon": [0.01, 0.3]})


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(
    "kernel", ["linear", "poly", "sigmoid", "precomputed", lambda A, B: A @ B.T]
)
def test_kernels(kernel, classes):
    X, y = sample("SVC", 150, classes=classes)
    grid = {"C": [0.3, 3]} | ({"gamma": [0.01, 0.03]} if kernel in ("poly", "sigmoid") else {})
    assert_same_search("SVC", X @ X.T if kernel == "precomputed" else X, y, grid, kernel=kernel)


def lopsided(A, B):
    return sigmoid_kernel(A, B, gamma=0.5) + 0.01 * A[:, :1]


def self_scaling(A, B):
    return sigmoid_kernel(A, B, gamma=1 / np.abs(B).max())


NOT_CONVEX = {
    "sigmoid": {"kernel": "sigmoid"},
    "poly": {"kernel": "poly", "coef0": -1.0, "degree": 2},
    "precomputed": {"kernel": "precomputed"},
    "callable": {"kernel": partial(sigmoid_kernel, gamma=2.0)},
    "asymmetric": {"kernel": lopsided, "max_iter": 300},
    "self-scaling": {"kernel": self_scaling},
}


def assert_same_as_plain_fits(name, X, y, parameters, cv=3, scoring=None, weights=None):
    search, estimator = {"SVC": (SVCCV, SVC), "SVR": (SVRCV, SVR)}[name]
    grid = {"C": [10, 0.1, 100]} | ({"epsilon": [0.1, 0.3]} if name == "SVR" else {})
    if parameters["kernel"] in ("sigmoid", "poly"):
        grid["gamma"] = [0.5, "scale", 2.0]
    lists = {f"{key}s": values for key, values in grid.items()}
    ours = search(**lists, cv=cv, scoring=scoring, **parameters)
    plain = GridSearchCV(estimator(**parameters), grid, cv=cv, scoring=scoring, error_score="raise")
    for model in (ours, plain):
        model.fit(X, y, **({} if weights is None else {"sample_weight": weights}))
    for key, expected in plain.cv_results_.items():
        if key.startswith("split"):
            assert_allclose(ours.cv_results_[key], expected, rtol=1e-12, atol=1e-14)
    assert_array_equal(ours.predict(X), plain.predict(X))


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(
    ("name", "classes", "scoring"),
    [("SVC", 2, None), ("SVC", 3, None), ("SVC", 2, "roc_auc"), ("SVR", 2, None),
     ("SVR", 2, "neg_mean_absolute_error")],
)  # fmt: skip
@pytest.mark.parametrize("kernel", NOT_CONVEX)
def test_an_indefinite_kernel_scores_exactly_as_plain_fits_do(kernel, name, classes, scoring):
    X, y = sample(name, 120, 2, classes)
    X = sigmoid_kernel(X, gamma=2.0) if kernel == "precomputed" else X
    shuffled = ShuffleSplit(3, test_size=0.3, random_state=0)
    for cv, weights in [(3, None), (shuffled, np.arange(120) % 5)]:
        assert_same_as_plain_fits(name, X, y, NOT_CONVEX[kernel], cv, scoring, weights)


@pytest.mark.parametrize("form", [sp.csr_array, lambda X: pd.DataFrame(X, columns=["a", "b"])])
@pytest.mark.parametrize("scoring", [None, "f1_macro"])
def test_cold_fits_of_folds_that_lack_a_class_or_repeat_rows(form, scoring):
    X, y = sample("SVC", 120, 2, classes=3)
    cv = [(np.flatnonzero(y > 0), np.arange(60)), (np.arange(150) % 100, np.arange(90, 120))]
    parameters = {"kernel": "sigmoid", "class_weight": "balanced"}
    assert_same_as_plain_fits("SVC", form(X), np.array(list("cab"))[y], parameters, cv, scoring)


def test_cold_fits_of_probabilities_and_of_strings():
    parameters = {"kernel": "sigmoid", "probability": True, "random_state": 0}
    assert_same_as_plain_fits("SVC", *sample("SVC", 90), parameters, scoring="neg_log_loss")
    words = ["cat", "act", "tack", "dog", "god", "good"] * 3
    letters = {"kernel": lambda A, B: [[len(set(a) & set(b)) for b in B] for a in A]}
    assert_same_as_plain_fits("SVC", words, list("cccddd") * 3, letters)


def test_cold_fits_show_progress_warn_and_name_a_bad_fold(capsys):
    X, y = sample("SVC")
    with pytest.warns(ConvergenceWarning, match="30 of 30 fits"):
        SVCCV(kernel="sigmoid", Cs=2, gammas=3, max_iter=1, refit=False, verbose=True).fit(X, y)
    assert "fits 7/30" in capsys.readouterr().err
    with pytest.raises(ValueError, match="split 0 cannot be fitted"):
        SVCCV(kernel="sigmoid", cv=TimeSeriesSplit(3)).fit(X, np.sort(y))


@pytest.mark.parametrize("search", [SVCCV, SVRCV])
@pytest.mark.parametrize("gammas", [[0.1, 1], np.array([0.1]), ("scale",)])
def test_a_list_of_gammas_is_not_dropped_in_silence(search, gammas):
    X, y = sample("SVC")
    for kernel in ("precomputed", lambda A, B: 1 / 0):
        with pytest.raises(ValueError, match="gammas cannot be tuned"):
            search(kernel=kernel, gammas=gammas).fit(X @ X.T, y)
    with pytest.warns(UserWarning, match="gammas is ignored") as caught:
        linear = search(kernel="linear", Cs=2, gammas=gammas).fit(X, y)
    assert caught[0].filename == __file__
    assert linear.best_params_ == search(kernel="linear", Cs=2).fit(X, y).best_params_


def test_many_features_share_their_dot_products():
    assert_same_search("SVC", *sample("SVC", 160, 600), {"C": [1, 9], "gamma": [1e-4, 1e-3]})


@pytest.mark.parametrize(
    "cv", [3, ShuffleSplit(3, train_size=0.4, test_size=0.2, random_state=0), TimeSeriesSplit(3),
           [(np.arange(150) % 100, np.arange(90, 150))]],
)  # fmt: skip
def test_splitters(cv):
    assert_same_search("SVC", *sample("SVC", 150), cv=cv)


def test_groups():
    assert_same_search(
        "SVC", *sample("SVC", 150), cv=GroupKFold(3), fit={"groups": np.arange(150) // 20}
    )


@pytest.mark.parametrize(
    ("name", "scoring"),
    [("SVC", "roc_auc"), ("SVC", "f1_macro"), ("SVR", "neg_mean_absolute_error"),
     ("SVR", lambda model, X, y: -abs(model.predict(X) - y).max() - len(model.support_) / 1e3)],
)  # fmt: skip
def test_scorers(name, scoring):
    grid = GRID | ({"epsilon": [0.1]} if name == "SVR" else {})
    assert_same_search(name, *sample(name, 150), grid, scoring=scoring)


@pytest.mark.parametrize("scoring", [None, "neg_mean_squared_error"])
def test_weights_reach_fitting_and_scoring(scoring):
    X, y = sample("SVR", 120)
    weights = np.arange(120) % 4
    search = SVRCV(Cs=[2], gammas=[0.2], epsilons=[0.1], cv=3, scoring=scoring, tol=1e-8)
    search.fit(X, y, sample_weight=weights)
    for fold, (train, test) in enumerate(KFold(3).split(X)):
        model = sklearn.svm.SVR(C=2, gamma=0.2, tol=1e-8).fit(X[train], y[train], weights[train])
        scorer = sklearn.metrics.get_scorer(scoring or "r2")
        expected = scorer(model, X[test], y[test], sample_weight=weights[test])
        assert search.cv_results_[f"split{fold}_test_score"][0] == pytest.approx(expected, abs=1e-5)


def test_scorers_and_splitters_get_the_data_as_it_was_given():
    class ByIndex(KFold):
        def split(self, X, y, groups=None):
            for k in range(5):
                yield np.flatnonzero(X.index % 5 != k), np.flatnonzero(y.index % 5 == k)

    def scorer(model, X, y):
        return ((model.predict(X) == y.loc[X.index]) * X["b"].abs()).mean()

    X, y = sample("SVC", 150, 2)
    X = pd.DataFrame(X, columns=["a", "b"], index=np.arange(150) + 1000)
    assert_same_search("SVC", X, pd.Series(y, X.index), cv=ByIndex(), scoring=scorer)


def test_metadata_routing_delivers_groups_and_lets_a_scorer_decline_weights():
    X, y = sample("SVC", 150)
    fit = {"groups": np.arange(150) // 20, "sample_weight": 1.0 + np.arange(150) % 7}
    with sklearn.config_context(enable_metadata_routing=True):
        scorer = make_scorer(accuracy_score).set_score_request(sample_weight=False)
        options = {"cv": GroupKFold(3), "scoring": scorer}
        ours = SVCCV(Cs=[1], gammas=[0.1], tol=1e-8, **options).set_fit_request(sample_weight=True)
        make_pipeline(ours).fit(X, y, **fit)
        peer = sklearn.svm.SVC(gamma=0.1, tol=1e-8).set_fit_request(sample_weight=True)
        theirs = GridSearchCV(peer, {"C": [1]}, **options).fit(X, y, **fit)
    assert ours.best_score_ == pytest.approx(theirs.best_score_)


@pytest.mark.parametrize(
    "scoring",
    [
        lambda: "balanced_accuracy",
        lambda: make_scorer(accuracy_score),
        lambda: make_scorer(accuracy_score).set_score_request(sample_weight="other_weights"),
        lambda: lambda model, X, y, sample_weight=None: model.score(X, y, sample_weight),
    ],
)
def test_with_routing_on_a_scorer_gets_weights_just_when_grid_search_gives_it_them(scoring):
    with sklearn.config_context(enable_metadata_routing=True):
        fit = {"sample_weight": 1.0 + np.arange(150) % 7}
        assert_same_search("SVC", *sample("SVC", 150), fit=fit, scoring=scoring())


def test_max_iter_is_for_each_fit_and_does_not_add_up():
    X, y = sample("SVC", 150)
    with pytest.warns(ConvergenceWarning):
        alone, last = (
            SVCCV(Cs=Cs, gammas=[1], max_iter=5).fit(X, y).cv_results_["mean_test_score"][-1]
            for Cs in ([16], [1, 2, 4, 8, 16])
        )
    assert alone == last


def test_folds_that_cannot_be_used_are_named():
    X, y = sample("SVC")
    with pytest.raises(ValueError, match=r"split 0 cannot be fitted.*same class"):
        SVCCV(cv=TimeSeriesSplit(3)).fit(X, np.sort(y))
    with pytest.raises(ValueError, match="Split 1 cannot be scored"):
        SVRCV(cv=4).fit(X, y, sample_weight=np.arange(80) // 20 != 1)
    with pytest.raises(ValueError, match="Every point scored NaN"):
        SVRCV(Cs=1, gammas=1, cv=80).fit(X, y)


def test_a_metric_that_takes_no_weights_scores_without_them():
    X, y = sample("SVR", 120)
    search = SVRCV(Cs=2, gammas=2, scoring=make_scorer(max_error, greater_is_better=False))
    with pytest.warns(UserWarning, match="does not take sample_weight"):
        weighted = search.fit(X, y, sample_weight=np.ones(120)).best_score_
    assert weighted == search.fit(X, y).best_score_


def test_scoring_probabilities():
    X, y = sample("SVC", 200, classes=3)
    parameters = {"probability": True, "random_state": 0, "tol": 1e-8}
    ours = SVCCV(Cs=[0.1, 10], gammas=[0.1], scoring="neg_log_loss", **parameters).fit(X, y)
    plain = GridSearchCV(SVC(gamma=0.1, **parameters), {"C": [0.1, 10]}, scoring="neg_log_loss")
    expected = plain.fit(X, y).cv_results_["mean_test_score"]
    assert_allclose(ours.cv_results_["mean_test_score"], expected, atol=0.01)
    assert_array_equal(ours.predict_proba(X), ours.best_estimator_.predict_proba(X))


def test_held_out_labels_do_not_reach_their_fold_even_at_a_loose_tol():
    X, y = sample("SVC", 400)
    splits = list(KFold(4).split(X))
    flipped = y.copy()
    flipped[splits[2][1]] ^= 1
    search = SVCCV(Cs=4, gammas=["scale", 0.1], cv=splits, tol=0.5, class_weight="balanced")
    scores = [search.fit(X, labels).cv_results_["split2_test_score"] for labels in (y, flipped)]
    assert_allclose(scores[0], 1 - scores[1])


def test_small_pieces_give_the_same_results(monkeypatch):
    X, y = sample("SVC", 200)
    whole = SVCCV(Cs=3, gammas=[0.1, "scale", 1]).fit(X, y).cv_results_
    monkeypatch.setattr("pysvm._search.pieces._PIECE_VALUES", 700)
    pieces = SVCCV(Cs=3, gammas=[0.1, "scale", 1]).fit(X, y).cv_results_
    assert_array_equal(pieces["split3_test_score"], whole["split3_test_score"])


def test_a_test_fold_may_repeat_rows():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(900, 5))
    y, test = X[:, 0] + rng.normal(size=900) > 0, np.arange(600, 900)
    once, twice = (
        SVCCV(Cs=[1, 4, 16, 64], gammas=[0.2], cv=[(np.arange(600), rows)], refit=False).fit(X, y)
        for rows in (test, np.r_[test, test])
    )
    assert_array_equal(twice.cv_results_["mean_test_score"], once.cv_results_["mean_test_score"])


def test_too_many_pairs_to_hold_at_once_are_fitted_in_turn(monkeypatch):
    X, y = sample("SVC", classes=4)
    monkeypatch.setattr("pysvm._search.pieces._PIECE_VALUES", 100)
    monkeypatch.delattr("pysvm._search.pieces.run_shared_fits")
    assert_same_search("SVC", X, y)


def test_the_defaults_suit_the_units_of_the_data():
    X, y = load_breast_cancer(return_X_y=True)
    assert make_pipeline(StandardScaler(), SVCCV()).fit(X, y)[-1].best_score_ > 0.97
    assert SVCCV().fit(X * 1e6, y).best_score_ > 0.94
    X, y = load_diabetes(return_X_y=True)
    for kernel in ("rbf", "linear"):
        assert SVRCV(kernel=kernel).fit(X, y * 1e-6).best_score_ > 0.46


def test_refit_pickle_and_bad_parameters():
    X, y = sample("SVC")
    search = SVCCV(Cs=2, gammas=2).fit(X, y)
    assert_array_equal(pickle.loads(pickle.dumps(search)).predict(X), search.predict(X))
    with pytest.raises(AttributeError, match="refit=False"):
        search.set_params(refit=False).fit(X, y).predict(X)
    for bad in ({"Cs": []}, {"Cs": [1, -1]}, {"gammas": 0.5}, {"scoring": ["f1", "accuracy"]}):
        with pytest.raises(ValueError, match="parameter of SVCCV"):
            SVCCV(**bad).fit(X, y)
    with pytest.warns(ConvergenceWarning, match="20 of 20 fits"):
        SVCCV(Cs=2, gammas=2, max_iter=1, refit=False).fit(X, y)


@unsanitized
def test_a_dask_cluster_gets_the_data_once_and_gives_the_same_scores():
    from dask.distributed import Client, LocalCluster, get_task_stream  # noqa: PLC0415 - slow

    X, y = sample("SVC", 1500, 20)
    search = SVCCV(Cs=4, gammas=8)
    expected = search.fit(X, y).cv_results_["mean_test_score"]
    cold = SVCCV(kernel="sigmoid", Cs=2, gammas=2, cv=2)
    cold_expected = cold.fit(X, y).cv_results_["mean_test_score"]
    configured = SVCCV(Cs=1, gammas=1, scoring=lambda *_: sklearn.get_config()["working_memory"])
    options = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": None,
    }
    with LocalCluster(**options) as cluster, Client(cluster) as client:
        scattered, scatter = [], client.scatter
        client.scatter = lambda data, **kwargs: scattered.append(data) or scatter(data, **kwargs)
        with get_task_stream() as stream, joblib.parallel_config(backend="dask"):
            search.fit(X, y)
        shipped = [type(data) for data in scattered]
        with joblib.parallel_config(backend="dask"), sklearn.config_context(working_memory=7):
            assert configured.fit(X[:50], y[:50]).best_score_ == 7
            assert_array_equal(cold.fit(X, y).cv_results_["mean_test_score"], cold_expected)
    assert_array_equal(search.cv_results_["mean_test_score"], expected)
    assert len(stream.data) == 8
    assert shipped == [Study]


def test_a_row_of_zero_weight_does_not_shift_the_default_grid():
    X, y = sample("SVR")
    y[0] = 1e6
    weighted = SVRCV(gammas=[0.1]).fit(X, y, np.arange(len(y)) > 0)
    without = SVRCV(gammas=[0.1]).fit(X[1:], y[1:])
    assert weighted.cv_results_["params"] == without.cv_results_["params"]


def test_score_gives_weights_only_to_a_scorer_that_takes_them():
    X, y = sample("SVC")
    weights = list(range(len(y)))
    search = SVCCV(Cs=[0.1], gammas=1, scoring=make_scorer(accuracy_score)).fit(X, y)
    predicted = search.predict(X)
    assert search.score(X, y, weights) == accuracy_score(y, predicted, sample_weight=weights)
    search.set_params(scoring=lambda model, X, y: model.score(X, y))
    with pytest.warns(UserWarning, match="does not take sample_weight"):
        assert search.score(X, y, weights) == accuracy_score(y, predicted)
