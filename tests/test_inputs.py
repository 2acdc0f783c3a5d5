"""Every kind of input that scikit-learn takes, and clear errors for the rest."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
import scipy.sparse as sp
import sklearn
from numpy.testing import assert_allclose, assert_array_equal
from problems import NAMES, make, outputs, sample
from reference import assert_optimal, dense
from sklearn.exceptions import DataConversionWarning, NotFittedError
from sklearn.metrics.pairwise import rbf_kernel

from pysvm import SVC, SVCCV, SVR, NuSVC


def read_only(X):
    X = X.copy()
    X.flags.writeable = False
    return X


def unaligned(X):
    copy = np.zeros(X.nbytes + 1, np.uint8)[1:].view(X.dtype).reshape(X.shape)
    copy[:] = X
    return copy


def long_indices(X):
    S = sp.csr_array(X)
    S.indices, S.indptr = S.indices.astype(np.int64), S.indptr.astype(np.int64)
    return S


def unsorted_halves(X):
    """Each entry stored twice at half its value, in falling order, and read-only."""
    S = sp.csr_matrix(X[:, ::-1])
    parts = (S.data.repeat(2) / 2, (X.shape[1] - 1 - S.indices).repeat(2), 2 * S.indptr)
    return sp.csr_matrix(tuple(map(read_only, parts)), shape=X.shape)


FORMS = [
    np.ndarray.tolist,
    np.asfortranarray,
    read_only,
    unaligned,
    pd.DataFrame,
    pl.DataFrame,
    lambda X: X.astype(np.float32),
    lambda X: X.astype(np.int16),
    lambda X: X.astype(">f8"),
    lambda X: X.astype(object),
    lambda X: X.repeat(2, axis=1)[:, ::2],
    sp.csr_matrix,
    sp.csc_array,
    sp.coo_array,
    sp.lil_matrix,
    sp.dok_array,
    sp.bsr_matrix,
    lambda X: sp.csr_array(X, dtype=np.float32),
    lambda X: sp.csr_array(X, dtype=int),
    long_indices,
    unsorted_halves,
]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("name", NAMES)
def test_every_form_of_x_gives_the_same_model(name, form):
    X, y = sample(name, density=0.7)
    X = (4 * X).round()
    given = form(X)
    assert_array_equal(outputs(make(name).fit(given, y), given), outputs(make(name).fit(X, y), X))
    assert_array_equal(dense(given), X)


def test_memmap(tmp_path):
    X, y = sample("SVC")
    np.save(tmp_path / "X.npy", X)
    mapped = np.load(tmp_path / "X.npy", mmap_mode="r")
    assert_array_equal(SVC().fit(mapped, y).predict(mapped), SVC().fit(X, y).predict(X))


@pytest.mark.parametrize("kernel", ["rbf", "linear", lambda A, B: A @ B.T])
def test_the_model_keeps_no_reference_to_the_data(kernel):
    X, y = sample("SVC")
    probe = X.copy()
    expected = SVC(kernel=kernel).fit(probe, y).decision_function(probe)
    model = SVC(kernel=kernel).fit(X, y)
    X[:], y[:] = 0, 0
    assert_allclose(model.decision_function(probe), expected)


@pytest.mark.parametrize(
    "labels", [["no", "yes"], [False, True], [-3.0, 8.0], np.array(["a", "b"], object)]
)
@pytest.mark.parametrize("container", [np.asarray, list, pd.Series])
def test_labels_come_back_as_they_went_in(labels, container):
    X, y = sample("SVC")
    model = SVC().fit(X, container(np.asarray(labels)[y]))
    assert_array_equal(model.predict(X), np.asarray(labels)[SVC().fit(X, y).predict(X)])


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_feature_names(frame):
    X, y = sample("SVC", features=2)
    model = SVC().fit(frame({"a": X[:, 0], "b": X[:, 1]}), y)
    assert model.feature_names_in_.tolist() == ["a", "b"]
    with pytest.raises(ValueError, match="feature names"):
        model.predict(frame({"b": X[:, 1], "a": X[:, 0]}))
    with pytest.warns(UserWarning, match="feature names"):
        model.predict(X)
    assert not hasattr(model.fit(X, y), "feature_names_in_")


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
@pytest.mark.parametrize("rows", [1, 150])
def test_a_frame_of_mixed_columns_is_read_as_scikit_learn_reads_it(frame, rows):
    X, y = sample("SVR", 150, 3)
    columns = {"a": X[:, 0].astype(np.float32), "b": (X[:, 1] * 9).astype(int), "c": X[:, 2] > 0}
    for names in ("a", "ab", "abc"):
        data = frame({name: columns[name] for name in names})
        model, head = SVR().fit(data, y), data.head(rows)
        assert_allclose(model.predict(head), model.to_sklearn().predict(head), atol=1e-12)
    with pytest.raises(ValueError, match="NaN"):
        model.predict(frame({"a": [np.nan], "b": [1.0], "c": [1.0]}))
    with pytest.raises(ValueError, match="feature names"):
        model.predict(frame({"a": [1.0], "b": [1.0]}))


def test_a_column_of_targets_is_flattened_with_a_warning():
    X, y = sample("SVR")
    with pytest.warns(DataConversionWarning):
        assert_array_equal(SVR().fit(X, y[:, None]).predict(X), SVR().fit(X, y).predict(X))


@pytest.mark.parametrize("name", NAMES)
def test_a_large_float32_kernel_matrix(name):
    X, y = sample(name, 2500)
    K = rbf_kernel(X).astype(np.float32)
    assert_optimal(
        make(name, kernel="precomputed", **({"nu": 0.8} if name == "NuSVC" else {})).fit(K, y), K, y
    )


@pytest.mark.parametrize("name", NAMES)
def test_precomputed_and_callable_kernels_match_the_built_in_one(name):
    X, y = sample(name, 300, classes=3)
    weights = np.arange(300) % 5

    def kernel(A, B):
        return (A @ B.T + 1) ** 2

    model = make(name, kernel="poly", degree=2, gamma=1, coef0=1, tol=1e-8)
    expected = outputs(model.fit(X, y, sample_weight=weights), X[:50])
    model.set_params(kernel="precomputed").fit(kernel(X, X), y, sample_weight=weights)
    assert_allclose(outputs(model, kernel(X[:50], X)), expected, atol=1e-5)
    model.set_params(kernel=kernel).fit(X, y, sample_weight=weights)
    assert_allclose(outputs(model, X[:50]), expected, atol=1e-5)


def test_a_callable_kernel_on_strings():
    def common_letters(A, B):
        return [[len(set(a) & set(b)) for b in B] for a in A]

    model = SVC(kernel=common_letters).fit(["cat", "act", "dog", "god"], list("ccdd"))
    assert model.predict(["tack", "good"]).tolist() == ["c", "d"]


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_a_billion_empty_columns_cost_nothing(kernel):
    X, y = sample("SVC", 100, 30, density=0.2)
    S = sp.csr_matrix(X)
    wide = sp.csr_matrix((S.data, S.indices * 2**25, S.indptr), shape=(100, 2**30))
    keep = X[:, 7] == 0  # so that prediction meets a column that training did not
    model = SVC(kernel=kernel, gamma=0.1, tol=1e-8)
    expected = model.fit(X[keep], y[keep]).decision_function(X)
    assert_allclose(model.fit(wide[keep], y[keep]).decision_function(wide), expected, atol=1e-6)
    if kernel == "linear":
        assert model.coef_.shape == (1, 2**30)


@pytest.mark.parametrize("gone", [0, 1, 2])
@pytest.mark.parametrize("name", ["SVC", "NuSVC"])
def test_a_class_of_zero_weight_stays_and_is_never_predicted(name, gone):
    X, y = sample(name, 90, classes=3)
    kept = y != gone
    model = make(name, gamma=0.2, probability=True, random_state=0).fit(X, y, sample_weight=kept)
    assert model.classes_.tolist() == [0, 1, 2]
    assert_array_equal(model.predict(X), make(name, gamma=0.2).fit(X[kept], y[kept]).predict(X))
    assert model.predict_proba(X)[:, gone].max() < 1e-9


@pytest.mark.parametrize("name", ["SVC", "NuSVC"])
def test_class_weights_act_as_sample_weights(name):
    X, y = sample(name)
    by_class = make(name, class_weight={1: 2}).fit(X, y)
    assert_array_equal(outputs(by_class, X), outputs(make(name).fit(X, y, sample_weight=1 + y), X))
    balanced = make(name, class_weight="balanced").fit(X[:5], y[:5])
    assert_allclose(balanced.class_weight_, [5 / 6, 5 / 4])


@pytest.mark.parametrize("weights", [np.nan, np.inf, 0, -1, np.ones(3), np.ones((80, 2))])
@pytest.mark.parametrize("name", NAMES)
def test_unusable_weights_are_refused(name, weights):
    with pytest.raises(ValueError, match="weight"):
        make(name).fit(*sample(name), sample_weight=weights)


def test_infeasible_nu_is_refused_before_the_kernel_runs():
    with pytest.raises(ValueError, match=r"nu is infeasible.*0\.2"):
        NuSVC(kernel=lambda A, B: 1 / 0).fit(sample("SVC")[0], np.arange(80) < 8)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("C", 0),
        ("C", np.nan),
        ("gamma", -1),
        ("gamma", "big"),
        ("degree", 2.0),
        ("kernel", "rfb"),
        ("shrinking", 1),
        ("tol", 0),
        ("max_iter", -2),
        ("n_jobs", 0),
        ("max_time", 0),
        ("coef0", np.inf),
        ("class_weight", "auto"),
        ("random_state", -1),
        ("probability", "yes"),
        ("warm_start", None),
    ],
)
def test_bad_parameters_are_named(name, value):
    with pytest.raises(ValueError, match=f"The '{name}' parameter of SVC must be") as caught:
        SVC(**{name: value}).fit(*sample("SVC"))
    assert isinstance(caught.value, TypeError)


def test_skipping_validation_excuses_types_but_not_values():
    X, y = sample("SVC")
    loose = {"shrinking": 1, "probability": 1, "degree": 2.0, "max_iter": 1e6, "n_jobs": 1.0}
    strict = SVC(kernel="poly", degree=2, probability=True, random_state=0).fit(X, y)
    with sklearn.config_context(skip_parameter_validation=True):
        model = SVC(kernel="poly", random_state=0, **loose).fit(X, y)
        for bad in ({"C": -1}, {"degree": -1.0}, {"degree": 2.5}, {"tol": np.nan}, {"n_jobs": 0}):
            with pytest.raises(ValueError, match="parameter of SVC"):
                SVC(**bad).fit(X, y)
    assert_array_equal(model.predict_proba(X), strict.predict_proba(X))


@pytest.mark.parametrize("form", [np.asfortranarray, unaligned, lambda X: X.astype(np.int16)])
def test_copying_in_blocks_changes_nothing(form, monkeypatch):
    X, y = sample("SVC", classes=4)
    X = (4 * X).round()

    def results(form):
        model = SVC(kernel="linear", warm_start=True).fit(form(X), y).fit(form(X), y)
        search = SVCCV(kernel="precomputed", Cs=[0.01]).fit(form(X @ X.T), y)
        assert_array_equal(model.support_vectors_, X[model.support_])
        return model.coef_, model.n_iter_, model.decision_function(form(X)), search.best_score_

    expected = results(np.asarray)
    monkeypatch.setattr("pysvm._model.blocks._BLOCK_VALUES", 23)
    for ours, whole in zip(results(form), expected, strict=True):
        assert_array_equal(ours, whole)


@pytest.mark.parametrize("bad", [np.nan, np.inf])
@pytest.mark.parametrize("form", [np.asarray, sp.csr_matrix])
@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize("assume_finite", [False, True])
def test_non_finite_input_is_refused(bad, form, kernel, assume_finite):
    X, y = sample("SVC", features=60, density=0.1)
    model = SVC(kernel=kernel).fit(form(X), y)
    X[77, 1] = bad
    with sklearn.config_context(assume_finite=assume_finite):
        for call in (model.predict, lambda X: model.fit(X, y)):
            with pytest.raises(ValueError, match=r"NaN|infinity"):
                call(form(X))


@pytest.mark.parametrize("form", [sp.csr_matrix, sp.csc_matrix, long_indices])
@pytest.mark.parametrize(
    ("part", "place", "value"),
    [
        ("indices", 3, 10**6),
        ("indices", 0, -1),
        ("indptr", 2, 10**6),
        ("indptr", -1, 10**6),
        ("indptr", 0, -5),
    ],
)
def test_malformed_sparse_arrays_are_refused(form, part, place, value):
    X, y = sample("SVC")
    model, S = SVC().fit(form(X), y), form(X)
    getattr(S, part)[place] = value
    for call in (model.predict, lambda X: model.fit(X, y)):
        with pytest.raises(ValueError, match="malformed"):
            call(S)


def test_input_past_a_limit_is_refused_by_name():
    with pytest.raises(ValueError, match="2,147,483,647 rows"):
        SVC().fit(np.broadcast_to(0.0, (2**31, 1)), np.broadcast_to(0, 2**31))
    with pytest.raises(ValueError, match="2,147,483,646 features"):
        SVC().fit(sp.csr_array((2, 2**40)), [0, 1])
    with pytest.raises(ValueError, match="4,096 classes"):
        SVC().fit(np.zeros((10_000, 1)), np.arange(10_000) // 2)


def test_a_failed_fit_leaves_the_estimator_as_it_was():
    X, y = sample("SVC")
    model = SVC()
    with pytest.raises(ValueError, match="classes"):
        model.fit(X, 0 * y)
    assert not hasattr(model, "n_features_in_")
    with pytest.raises(NotFittedError):
        model.predict(X)
    expected = model.fit(X, y).decision_function(X)
    with pytest.raises(ValueError, match="NaN"):
        model.fit(np.full((80, 2), np.nan), y + 5)
    assert (model.n_features_in_, model.classes_.tolist()) == (5, [0, 1])
    assert_array_equal(model.decision_function(X), expected)
