"""Save one small model of each kind. Run it once for each new format version, and never again."""

import pickle
from pathlib import Path

import numpy as np
import scipy.sparse as sp

import pysvm
from pysvm._saving import FORMAT_VERSION

rng = np.random.RandomState(0)
X = rng.randn(30, 3).round(2)
labels, targets = np.array(list("abc"))[X.argmax(axis=1)], X.sum(axis=1)
cases = {
    "SVC": (pysvm.SVC(probability=True, random_state=0), X, labels),
    "SVC-sparse": (pysvm.SVC(kernel="linear"), sp.csr_matrix(X), labels == "a"),
    "SVC-precomputed": (pysvm.SVC(kernel="precomputed"), X @ X.T, labels),
    "NuSVC": (pysvm.NuSVC(kernel="poly"), X, labels),
    "SVR": (pysvm.SVR(), X, targets),
    "NuSVR": (pysvm.NuSVR(kernel="sigmoid", gamma=0.05), X, targets),
    "OneClassSVM": (pysvm.OneClassSVM(), X, None),
    "SVCCV": (pysvm.SVCCV(Cs=2, gammas=2, cv=2), X, labels),
    "SVRCV": (pysvm.SVRCV(Cs=2, gammas=2, epsilons=1, cv=2), X, targets),
}
for name, (model, data, y) in cases.items():
    model.fit(data, y)
    rows = (data.toarray() if sp.issparse(data) else data)[:5] * 0.9
    methods = [m for m in ("predict", "decision_function", "predict_proba") if hasattr(model, m)]
    expected = {method: getattr(model, method)(rows).tolist() for method in methods}
    with Path(__file__).with_name(f"v{FORMAT_VERSION}-{name}.pickle").open("xb") as file:
        pickle.dump((model, rows.tolist(), expected), file, protocol=4)
