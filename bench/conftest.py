"""The options of the benchmark, its timing, and its closing report."""

import time
from pathlib import Path

import pytest
from libraries import missing_peer
from report import Result, draw_chart, tables
from timing import best_time
from workloads import workloads

#: A call is repeated for this long, and its best time counts.
PATIENCE_SECONDS = 0.4
results = []


def pytest_addoption(parser):
    parser.addoption("--data", type=Path, help="a folder of public data to benchmark on")
    parser.addoption("--chart", type=Path, help="where to draw the benchmark's speed-ups")


def pytest_ignore_collect(config):
    return None if config.getoption("benchmark_only", False) else True


def pytest_report_header(config):
    return missing_peer() if config.getoption("benchmark_only", False) else []


def pytest_generate_tests(metafunc):
    if "workload" in metafunc.fixturenames:
        chosen = workloads(metafunc.config.option.data)
        metafunc.parametrize("workload", chosen, ids=lambda w: w.name, scope="module")


@pytest.fixture
def timed(benchmark):
    """Times a call, keeps its best time for the report, and returns the call's value and that."""

    def run(call, operation, name, library):
        time.sleep(0.2)  # until the last library's threads have stopped spinning
        # The plugin's own loop would run a peer's minute-long fit several times.
        value, seconds = benchmark.pedantic(best_time, (call, PATIENCE_SECONDS))
        benchmark.extra_info["best_seconds"] = seconds
        results.append(Result(operation, name, library, seconds))
        return value, results[-1]

    return run


@pytest.hookimpl(tryfirst=True, optionalhook=True)
def pytest_benchmark_group_stats():
    return []  # the report below replaces the plugin's own


def pytest_terminal_summary(terminalreporter, config):
    if results:
        terminalreporter.write_line(tables(results))
        if missing_peer():
            terminalreporter.write_sep("!", red=True)
            terminalreporter.write_line(missing_peer(), red=True, bold=True)
        if config.option.chart:
            draw_chart(results, config.option.chart)
