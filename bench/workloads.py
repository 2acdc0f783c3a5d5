"""The reference workloads. docs/performance.md lists the files of the data folder."""

import lzma
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import scipy.sparse as sp
from sklearn import datasets
from sklearn.feature_extraction.text import TfidfTransformer, TfidfVectorizer
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import MinMaxScaler, StandardScaler, normalize, scale

import pysvm


class Data(NamedTuple):
    X: Any
    X_test: Any
    y: np.ndarray
    y_test: np.ndarray


@dataclass(frozen=True)
class Workload:
    name: str
    estimator: str
    parameters: dict
    source: Callable[[], Data]

    def load(self):
        return _load(self.source)

    def model(self, svm, **more):
        return getattr(svm, self.estimator)(**self.parameters | more)


@lru_cache(maxsize=1)
def _load(source):
    return source()


def fit_call(workload, **parameters):
    data = workload.load()
    return partial(workload.model(pysvm, **parameters).fit, data.X, data.y)


def _scaled(data, scaler):
    return data._replace(X=scaler.fit_transform(data.X), X_test=scaler.transform(data.X_test))


def _held_out(X, y):
    return Data(*train_test_split(X, y, test_size=0.2, random_state=0))


def _svmlight(path, features):
    with (lzma.open if path.suffix == ".xz" else open)(path, "rb") as file:
        X, y = datasets.load_svmlight_file(file, n_features=features)
    # scikit-learn's SVMs take only 32-bit indices, which the constructor chooses where it can.
    return sp.csr_matrix((X.data, X.indices, X.indptr), shape=X.shape), y


def raw_cancer():
    return _held_out(*datasets.load_breast_cancer(return_X_y=True))


def cancer():
    return _scaled(raw_cancer(), StandardScaler())


def digits():
    return _held_out(*datasets.load_digits(return_X_y=True))


def generated_classes(rows=10_000):
    return _held_out(*datasets.make_classification(rows, n_informative=10, random_state=0))


def generated_curve():
    return _held_out(*datasets.make_friedman1(6000, noise=1, random_state=0))


def _two_files(train, test, features, dense=True):
    (X, y), (X_test, y_test) = _svmlight(train, features), _svmlight(test, features)
    return Data(*(A.toarray() if dense else A for A in (X, X_test)), y, y_test)


def adult(folder, dense=True):
    return _two_files(folder / "a8a.xz", folder / "a8a.t.xz", 123, dense)


def svmguide1(folder):
    data = _two_files(folder / "svmguide1", folder / "svmguide1.t", 4)
    return _scaled(data, MinMaxScaler((-1, 1)))


def _table(path, target, scaler, encode):
    rows = pd.read_csv(path).dropna()
    X = np.array(pd.get_dummies(rows.drop(columns=target)), dtype=float, order="C")
    return _scaled(_held_out(X, encode(rows[target].to_numpy())), scaler)


def _labelled_table(path, target):
    return _table(
        path, target, MinMaxScaler((-1, 1)), lambda y: np.unique(y, return_inverse=True)[1]
    )


def housing(folder):
    return _table(
        folder / "housing.csv.xz", "median_house_value", StandardScaler(), lambda y: y / 1e5
    )


def _fashion(folder):
    with np.load(folder / "fashion12k.npz") as file:
        return _held_out(file["X"] / 255, file["y"].astype(int))


def _messages(folder):
    with lzma.open(folder / "sms.tsv.xz", "rt", encoding="utf-8") as file:
        rows = [line.partition("\t") for line in file]
    X = TfidfVectorizer(ngram_range=(1, 2)).fit_transform([row[2] for row in rows])
    return _held_out(X.sorted_indices(), np.array([int(row[0] == "spam") for row in rows]))


def _word_counts(path):
    with np.load(path) as file:
        counts = sp.csr_matrix(
            (file["data"], file["indices"], file["indptr"]), tuple(file["shape"])
        )
        y, is_early = file["y"].astype(int), file["train"]
    data = Data(counts[is_early], counts[~is_early], y[is_early], y[~is_early])
    return _scaled(data, TfidfTransformer())


def _posts(folder):
    return _word_counts(folder / "news20.npz")


def newswire(folder):
    """Its y has a column for each of 90 labels."""
    return _word_counts(folder / "reuters.npz")


def _arrays(path, encode, scaler, rows=None):
    with np.load(path) as file:
        data = _held_out(np.array(file["X"], float, order="C"), encode(file["y"]))
    return _scaled(data._replace(X=data.X[:rows], y=data.y[:rows]), scaler)


def forest_cover(folder, scaler, rows=None):
    return _arrays(folder / "covtype.npz", lambda y: y.astype(int), scaler, rows)


def flights(folder):
    return _arrays(folder / "flights.npz", lambda minutes: minutes / 60, StandardScaler())


def ijcnn1(folder):
    X, y, X_test, y_test = datasets.load_svmlight_files(
        [folder / "ijcnn1.trn.bz2", folder / "ijcnn1.tst.bz2"]
    )
    return Data(X.toarray(), X_test.toarray(), y, y_test)


def robot_arm(folder):
    rows = np.loadtxt(folder / "kin40k.csv.gz", delimiter=",")
    return _scaled(_held_out(rows[:, :-1].copy(), scale(rows[:, -1])), StandardScaler())


def overlapping_classes(rows):
    """A curved boundary in eight dimensions, with a fifth of the rows on its wrong side."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(rows + 100_000, 8))
    signal = np.sin(2 * X[:, 0]) + X[:, 1] * X[:, 2] + abs(X[:, 3]) - 0.8 + X[:, 4:].sum(axis=1) / 8
    y = (signal + 0.9 * rng.normal(size=len(X)) > 0).astype(int)
    return Data(X[:rows], X[rows:], y[:rows], y[rows:])


def embeddings(rows=25_000, features=384, classes=100):
    """Like an encoder's output: rows of length one, whose spectrum decays."""
    rng = np.random.default_rng(0)
    y = rng.integers(classes, size=rows)
    centres = 0.3 * rng.normal(size=(classes, features))
    X = (centres[y] + rng.normal(size=(rows, features))) / np.sqrt(4 + np.arange(features))
    rotation = np.linalg.qr(rng.normal(size=(features, features))).Q
    return _held_out(normalize(X @ rotation).astype(np.float32), y)


def linear_workloads(folder):
    """The same for LinearSVC and LinearSVR."""
    bundled = [Workload("cancer", "LinearSVC", {}, cancer)]
    if folder is None:
        return [
            *bundled,
            Workload("generated", "LinearSVC", {}, generated_classes),
            Workload("generated-svr", "LinearSVR", {}, generated_curve),
        ]
    posts = partial(_posts, folder)
    forest = partial(forest_cover, folder, StandardScaler())
    return [
        Workload("news20", "LinearSVC", {}, posts),
        Workload("news20-hinge", "LinearSVC", {"loss": "hinge", "C": 10}, posts),
        Workload("news20-l1", "LinearSVC", {"penalty": "l1"}, posts),
        Workload("sms", "LinearSVC", {}, partial(_messages, folder)),
        *bundled,
        Workload("adult", "LinearSVC", {}, partial(adult, folder, dense=False)),
        Workload("covtype", "LinearSVC", {}, forest),
        Workload("fashion", "LinearSVC", {}, partial(_fashion, folder)),
        Workload("embeddings", "LinearSVC", {}, embeddings),
        Workload("housing-svr", "LinearSVR", {}, partial(housing, folder)),
        Workload("flights-svr", "LinearSVR", {}, partial(flights, folder)),
    ]


def workloads(folder):
    """Bundled data; and the public data in `folder`, or generated data if that is None."""
    linear = {"kernel": "linear"}
    bundled = [
        Workload("cancer-rbf", "SVC", {}, cancer),
        Workload("cancer-raw-rbf", "SVC", {"gamma": 4.5e-5}, raw_cancer),
        Workload("cancer-raw-linear", "SVC", linear, raw_cancer),
        Workload("digits-rbf", "SVC", {"gamma": 1e-3}, digits),
    ]
    if folder is None:
        return [
            *bundled,
            Workload("generated-rbf", "SVC", {}, generated_classes),
            Workload("generated-linear", "SVC", linear, generated_classes),
            Workload("generated-svr", "SVR", {"C": 10}, generated_curve),
        ]
    census, houses, images, messages = (
        partial(f, folder) for f in (adult, housing, _fashion, _messages)
    )
    shuttle = partial(_labelled_table, folder / "shuttle.csv.xz", "Class")
    letter = partial(_labelled_table, folder / "letter.csv.xz", "lettr")
    narrow = {"C": 10, "gamma": 0.05}
    return [
        *bundled,
        Workload("adult-rbf", "SVC", {}, census),
        Workload("adult-sparse-rbf", "SVC", narrow, partial(adult, folder, dense=False)),
        Workload("adult-linear", "SVC", linear, census),
        Workload("adult-nu", "NuSVC", {"nu": 0.4}, census),
        Workload(
            "web-sparse-rbf", "SVC", narrow, lambda: _held_out(*_svmlight(folder / "w8a.xz", 300))
        ),
        Workload("letter-rbf", "SVC", {"C": 16, "gamma": 2}, letter),
        Workload("shuttle-rbf", "SVC", {"C": 100}, shuttle),
        Workload("shuttle-oneclass", "OneClassSVM", {"nu": 0.05}, shuttle),
        Workload("fashion-rbf", "SVC", {"C": 10}, images),
        Workload("fashion-poly", "SVC", {"C": 10, "kernel": "poly"}, images),
        Workload("housing-svr", "SVR", {"C": 10}, houses),
        Workload("housing-nusvr", "NuSVR", {}, houses),
        Workload("sms-linear", "SVC", linear, messages),
        Workload("sms-rbf", "SVC", {"C": 10}, messages),
    ]
