"""Stopping, resuming and watching a fit."""

import numpy as np
import pytest
from problems import NAMES, fit_noting_warning, make, sample
from processes import linux_only, run_code, unsanitized
from reference import assert_optimal, largest_gap
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning

from pysvm import SVC, SVCCV


@pytest.mark.parametrize("rows", [300, 3000])
@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize("steps", [0, 7])
@pytest.mark.parametrize("name", NAMES)
def test_max_iter_is_honoured_and_the_true_gap_reported(name, steps, kernel, rows):
    X, y = sample(name, rows)
    with pytest.warns(ConvergenceWarning, match=rf"max_iter={steps}\).  Consider.*gap reached"):
        model = make(name, kernel=kernel, max_iter=steps).fit(X, y)
    assert np.all(model.n_iter_ == steps)
    assert model.fit_status_ == 1
    if name in ("SVC", "SVR", "OneClassSVM"):
        assert model.kkt_gap_[0] == pytest.approx(largest_gap(model, X, y))


@pytest.mark.parametrize("name", NAMES)
def test_a_huge_problem_is_not_begun_once_its_time_is_up(name):
    X, y = sample(name, 1_100_000, 1)
    model = make(name, max_time=1e-9)
    assert "max_time" in fit_noting_warning(model, X, y)
    assert len(model.support_) == 0
    assert np.isfinite(model.predict(X[:3])).all()


@unsanitized  # a sanitizer's build cannot finish a round within the 60 ms of grace
@pytest.mark.parametrize("name", NAMES)
def test_max_time_gives_a_model_and_warm_start_goes_on_from_it(name):
    X, y = sample(name, 3000, classes=3)
    harder = {"SVC": {"C": 30}, "NuSVC": {"nu": 0.8}}.get(name, {})
    model = make(name, max_time=1e-9, warm_start=True, **harder)
    assert "max_time=1e-09" in fit_noting_warning(model, X, y)
    objectives = [model.objective_.sum()]
    while fit_noting_warning(model, X, y):
        objectives.append(model.objective_.sum())
        assert len(objectives) < 500
    measured = [value for value in objectives if not np.isnan(value)]  # a stall cuts a round off
    assert all(model.objective_.sum() < first for first in measured[:1])
    assert_optimal(model, X, y)


@pytest.mark.parametrize("name", NAMES)
def test_warm_start_saves_steps(name):
    X, y = sample(name, 1500)
    model = make(name, warm_start=True, **({"nu": 0.7} if name == "NuSVC" else {}))
    cold_steps = np.sum(clone(model).fit(X, y).n_iter_)
    model.fit(X[:1480], y[:1480]).fit(X, y)
    assert np.sum(model.n_iter_) < cold_steps
    assert_optimal(model, X, y)
    if hasattr(model, "C"):
        model.set_params(C=1.05).fit(X, y)
        assert np.sum(model.n_iter_) < cold_steps
        assert_optimal(model, X, y)


def test_verbose_shows_the_gap_and_the_pairs(capsys):
    SVC(verbose=True).fit(*sample("SVC", classes=3))
    shown = capsys.readouterr().err
    assert "100%" in shown
    assert "(tol 0.001), pairs 3/3" in shown
    SVCCV(Cs=2, gammas=3, verbose=1).fit(*sample("SVC"))
    assert "fits 30/30" in capsys.readouterr().err
    SVC().fit(*sample("SVC"))
    assert capsys.readouterr() == ("", "")


@linux_only
@unsanitized
@pytest.mark.parametrize("threads", [1, 4])
def test_ctrl_c_ends_long_calls_and_leaves_the_estimator_alone(threads):
    # Left alone, each call takes minutes. The alarm ends the process if one does not stop.
    output = run_code(f"""
        import os, signal, threading
        signal.signal(signal.SIGINT, signal.default_int_handler)
        rng = np.random.RandomState(0)
        X, y = rng.randn(300_000, 30), rng.randint(6, size=300_000)
        small = sample("SVC")
        model = pysvm.SVC(C=1000, n_jobs={threads}).fit(*small)
        before = model.decision_function(small[0])
        large = pysvm.OneClassSVM(nu=1, n_jobs={threads}).fit(X[:20_000, :2])
        linear = pysvm.LinearSVC(n_jobs={threads})
        for call in (
            lambda: model.fit(X, y % 2),
            lambda: model.fit(X, y),
            lambda: large.predict(np.zeros((10_000_000, 2))),
            lambda: linear.fit(X, np.arange(len(X)) % 50_000),
            lambda: pysvm.SVCCV(n_jobs={threads}).fit(X, y % 2),
        ):
            signal.alarm(15)
            threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
            try:
                call()
            except KeyboardInterrupt:
                print("stopped")
        assert model.n_features_in_ == 5 and (model.decision_function(small[0]) == before).all()
    """)
    assert output.split() == ["stopped"] * 5


@pytest.mark.parametrize("model", [*map(make, NAMES), SVCCV(Cs=1, gammas=1)], ids=repr)
def test_a_warning_points_at_the_caller(model):
    with pytest.warns(ConvergenceWarning) as caught:
        clone(model).set_params(max_iter=1).fit(*sample("SVC"))
    assert {warning.filename for warning in caught} == {__file__}
