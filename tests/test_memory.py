"""Keeping to the memory bound, running out of memory, and not leaking it."""

import numpy as np
import pytest
import scipy.sparse as sp
from problems import fit_noting_warning, make, sample, traced
from processes import linux_only, run_code, unsanitized

pytestmark = [linux_only, unsanitized]

STATM = """
        import os
        def megabytes(field):
            with open("/proc/self/statm") as statm:
                return int(statm.read().split()[field]) * os.sysconf("SC_PAGE_SIZE") / 2**20
"""


def test_running_out_of_address_space_raises_memory_error():
    output = run_code(f"""{STATM}
        import resource
        X, y = sample("SVC", 20_000, 150)
        small = sample("SVC")
        pysvm.SVC().fit(*small)
        resource.setrlimit(resource.RLIMIT_AS, (int((megabytes(0) + 100) * 2**20),) * 2)
        for threads in (1, 2, 16):
            model = pysvm.SVC(cache_size=10_000, n_jobs=threads)
            try:
                model.fit(X, y)
            except MemoryError:
                print(hasattr(model, "n_features_in_"), model.fit(*small).score(*small) > 0.7)
    """)
    assert output.split() == ["False", "True"] * 3


def test_ten_thousand_fits_leave_memory_flat():
    output = run_code(f"""{STATM}
        problems = [(name, *sample(name, 150, 20)) for name in NAMES]
        threaded = sample("SVC", 1500, classes=5)
        for turn in range(11_000):
            if turn == 1000:
                start = megabytes(1)
            name, X, y = problems[turn % 5] if turn % 50 else ("SVC", *threaded)
            make(name).fit(X, y).predict(X)
        print(megabytes(1) - start)
    """)
    assert float(output) < 3


def wide_bytes():
    return sample("SVC", 12_000, 784)[0].astype(np.int8), np.arange(12_000) % 2


def text():
    X = sp.random_array((20_000, 30_000), density=0.004, format="csr", dtype="f4", rng=0)
    return X, np.arange(20_000) % 2


@pytest.mark.parametrize("threads", [1, 16])
@pytest.mark.parametrize(
    ("name", "parameters", "load"),
    [
        ("SVC", {"max_iter": 500}, wide_bytes),
        ("SVC", {"max_iter": 500, "tol": 1e-9}, text),
        ("SVC", {}, lambda: sample("SVC", 2100, classes=700)),
        ("SVC", {"max_iter": 300}, lambda: sample("SVC", 30_000, 300, classes=6)),
        ("SVR", {"kernel": "linear"}, lambda: sample("SVR", 300_000, 4)),
    ],
    ids=["bytes", "text", "many classes", "wide pairs", "linear"],
)
def test_what_the_core_allocates_stays_within_the_bound(name, parameters, load, threads):
    X, y = load()
    model = make(name, cache_size=10, n_jobs=threads, **parameters)
    trace = traced(fit_noting_warning, model, X, y)[1]
    data = sum(a.nbytes for a in (X.data, X.indices, X.indptr)) if sp.issparse(X) else X.nbytes
    kept = sum(8 * a.size for a in (model.dual_coef_, *[model.intercept_] * 4))
    assert trace.peak_bytes - kept < (10 + 50) * 2**20 + 2 * data
