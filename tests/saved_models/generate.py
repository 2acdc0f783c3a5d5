"""Save one small model of each kind, in the format of the pysvm that runs this.

Run it for each new format version. A file that is there already is never written again.
"""

import pickle
import tempfile
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import scipy.sparse as sp
import sklearn.svm
from sklearn.datasets import dump_svmlight_file
from sklearn.metrics.pairwise import laplacian_kernel

import pysvm
from pysvm.cli import main

rng = np.random.RandomState(0)
X = rng.randn(30, 3).round(2)
labels, targets = np.array(list("abc"))[X.argmax(axis=1)], X.sum(axis=1)


def from_libsvm(y, flags, *, zero_based=False):
    with tempfile.TemporaryDirectory() as folder:
        data, model = f"{folder}/data", f"{folder}/model"
        dump_svmlight_file(X, y, data, zero_based=zero_based)
        assert main(["train", "-q", "-b", "1", *flags.split(), data, model]) == 0
        return pysvm.load_libsvm_model(model)


models = {
    "SVC": pysvm.SVC(probability=True, random_state=0).fit(X, labels),
    "SVC-sparse": pysvm.SVC(kernel="linear").fit(sp.csr_matrix(X), labels == "a"),
    "SVC-precomputed": pysvm.SVC(kernel="precomputed").fit(X @ X.T, labels),
    "SVC-callable": pysvm.SVC(kernel=laplacian_kernel).fit(X, labels),
    "SVC-frame": pysvm.SVC().fit(pd.DataFrame(X, columns=list("uvw")), labels),
    "SVC-sklearn": pysvm.from_sklearn(sklearn.svm.SVC(C=3).fit(X, labels)),
    "SVC-libsvm": from_libsvm(np.array([5, 9, 2])[X.argmax(axis=1)], "-s 0", zero_based=True),
    "SVC-unfitted": pysvm.SVC(C=3, class_weight={"a": 2}),
    "NuSVC": pysvm.NuSVC(kernel="poly").fit(X, labels),
    "SVR": pysvm.SVR().fit(X, targets),
    "SVR-libsvm": from_libsvm(targets, "-s 3"),
    "NuSVR": pysvm.NuSVR(kernel="sigmoid", gamma=0.05).fit(X, targets),
    "OneClassSVM": pysvm.OneClassSVM().fit(X),
    "OneClassSVM-libsvm": from_libsvm(np.ones(len(X)), "-s 2"),
    "SVCCV": pysvm.SVCCV(Cs=2, gammas=2, cv=2).fit(X, labels),
    "SVCCV-no-refit": pysvm.SVCCV(Cs=2, gammas=2, cv=2, refit=False).fit(X, labels),
    "SVRCV": pysvm.SVRCV(Cs=2, gammas=2, epsilons=1, cv=2).fit(X, targets),
    "LinearSVC": pysvm.LinearSVC(probability=True).fit(X, labels),
    "LinearSVR": pysvm.LinearSVR(fit_intercept=False).fit(X, targets),
}
version = pysvm.SVC().__getstate__()["_pysvm_format"]
warnings.filterwarnings("ignore", "X does not have valid feature names")
for name, model in models.items():
    path = Path(__file__).with_name(f"v{version}-{name}.pickle")
    rows = (X @ X.T if name.endswith("precomputed") else X)[:5] * 0.9
    methods = ("predict", "decision_function", "predict_proba") if hasattr(model, "n_iter_") else ()
    expected = {m: getattr(model, m)(rows).tolist() for m in methods if hasattr(model, m)}
    if not path.exists():
        path.write_bytes(pickle.dumps((model, rows.tolist(), expected), protocol=4))
