"""Running out of memory, and not leaking it. bench/memory.py measures the peaks."""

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
