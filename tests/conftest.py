import pytest


def pytest_ignore_collect(config):
    return True if config.getoption("benchmark_only", False) else None


@pytest.fixture
def axes():
    """Off-screen axes."""
    import matplotlib.pyplot as plt  # noqa: PLC0415 - wheels are tested without it

    plt.switch_backend("agg")
    figure, ax = plt.subplots()
    yield ax
    plt.close(figure)
