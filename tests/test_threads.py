"""Python threads, processes, and the default number of threads."""

from concurrent.futures import ThreadPoolExecutor

import joblib
import numpy as np
import pytest
from numpy.testing import assert_array_equal
from problems import sample
from processes import linux_only, run_code, unsanitized
from threadpoolctl import threadpool_info, threadpool_limits

from pysvm import SVC, SVCCV, SVR
from pysvm._model.threads import thread_count


def fitted_values(seed):
    X, y = sample("SVC", 2400, classes=2 + seed % 2, seed=seed)
    return SVC(n_jobs=3, probability=True, random_state=0).fit(X, y).predict_proba(X)


def test_concurrent_fits_give_the_serial_results():
    with ThreadPoolExecutor(4) as pool:
        for seed, values in enumerate(pool.map(fitted_values, range(6))):
            assert_array_equal(values, fitted_values(seed))


def test_predictions_see_a_whole_model_while_it_is_being_refitted():
    X, y = sample("SVR", 600)
    answers = [SVR().fit(X, targets).predict(X) for targets in (y, -y)]
    model = SVR(n_jobs=2).fit(X, y)
    with ThreadPoolExecutor(3) as pool:
        refits = pool.submit(lambda: [model.fit(X, y * (-1) ** k) for k in range(30)])
        for values in pool.map(model.predict, [X] * 300):
            assert any(np.array_equal(values, answer) for answer in answers)
        refits.result()


def test_searches_and_linear_fits_do_not_depend_on_the_threads():
    X, y = sample("SVC", 900, classes=3)
    one, many = (SVCCV(Cs=3, gammas=2, n_jobs=n).fit(X, y).cv_results_ for n in (1, 7))
    assert_array_equal(one["mean_test_score"], many["mean_test_score"])
    X, y = sample("SVC", 20_000, 10)
    one, many = (SVC(kernel="linear", C=100, n_jobs=n).fit(X, y).dual_coef_ for n in (1, 7))
    assert_array_equal(one, many)


@unsanitized
def test_joblib_workers():
    X, y = sample("SVC", 2400)
    models = joblib.Parallel(n_jobs=2)(joblib.delayed(SVC(n_jobs=n).fit)(X, y) for n in (None, 2))
    for model in models:
        assert_array_equal(model.dual_coef_, SVC().fit(X, y).dual_coef_)


@linux_only
@unsanitized
def test_fork_while_another_thread_is_fitting():
    run_code("""
        import os, signal, threading
        X, y = sample("SVC", 4000)
        expected = pysvm.SVC(n_jobs=2).fit(X, y).predict(X)
        busy = threading.Thread(target=pysvm.SVC(n_jobs=2, C=100).fit, args=sample("SVC", 20_000))
        busy.start()
        if (child := os.fork()) == 0:
            signal.alarm(60)
            os._exit(int((pysvm.SVC(n_jobs=2).fit(X, y).predict(X) != expected).any()))
        assert os.waitpid(child, 0)[1] == 0
    """)


@unsanitized
def test_exit_while_daemon_threads_are_in_the_core():
    run_code("""
        import threading, time
        def forever(rows):
            data = sample("SVC", rows)
            while True:
                pysvm.SVC(n_jobs=2).fit(*data).predict(data[0])
        for rows in (200, 3000, 100_000):
            threading.Thread(target=forever, args=(rows,), daemon=True).start()
        time.sleep(0.5)
    """)


def test_the_default_follows_threadpoolctl(monkeypatch):
    monkeypatch.setattr("pysvm._model.threads._REQUESTED", 0)
    cores = joblib.cpu_count()
    assert [thread_count(n) for n in (None, -1, -2, 5)] == [cores, cores, max(1, cores - 1), 5]
    with threadpool_limits(1):
        assert thread_count(None) == 1
        assert [p["num_threads"] for p in threadpool_info() if p["user_api"] == "pysvm"] == [1]
    assert thread_count(None) == cores


@unsanitized
@pytest.mark.parametrize(("setting", "limit"), [("1", 1), ("1,4", 1), ("", None), ("many", None)])
def test_omp_num_threads_is_read_once_at_import(setting, limit):
    code = f"""
        import os
        from pysvm._model.threads import thread_count
        print(thread_count(None))
        os.environ["OMP_NUM_THREADS"] = "{99 if limit else 1}"
        print(thread_count(None))
    """
    assert run_code(code, OMP_NUM_THREADS=setting).split() == [str(limit or joblib.cpu_count())] * 2


@linux_only
@unsanitized
def test_the_default_follows_affinity_and_the_callers_is_left_alone():
    run_code("""
        import os
        from pysvm._model.threads import thread_count
        cores = os.sched_getaffinity(0)
        for _ in range(50):
            pysvm.SVC().fit(*sample("SVC", 1500, classes=5))
        assert os.sched_getaffinity(0) == cores
        os.sched_setaffinity(0, [min(cores)])
        assert thread_count(None) == 1
    """)
