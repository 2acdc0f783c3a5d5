"""How many threads a call may use."""

import functools
import os

import joblib
import threadpoolctl

_limit: int | None = None  # set through threadpoolctl


@functools.cache
def _cpu_count(_affinity: int | None) -> int:
    """joblib honours affinity and container quotas, but reads files to do so. Hence the cache."""
    return int(joblib.cpu_count())


def _requested_threads() -> int:
    setting = os.environ.get("OMP_NUM_THREADS", "").partition(",")[0].strip()
    return int(setting) if setting.isdecimal() else 0


#: Read once, as OpenMP does. Dask, for one, sets the variable later, for its workers' sake.
_REQUESTED = _requested_threads()


def _available() -> int:
    return _cpu_count(os.process_cpu_count())


def _from_environment() -> int:
    return min(_REQUESTED, _available()) if _REQUESTED else _available()


def _default() -> int:
    return _from_environment() if _limit is None else min(_limit, _available())


def thread_count(n_jobs: int | None) -> int:
    """A positive ``n_jobs`` is taken as it is. None and -1 mean the default, -2 one fewer."""
    if n_jobs is None:
        return _default()
    return int(n_jobs) if n_jobs > 0 else max(1, _default() + 1 + int(n_jobs))


class _Controller(threadpoolctl.LibController):  # type: ignore[misc]
    user_api = "pysvm"
    internal_api = "pysvm"
    filename_prefixes = ("_core",)
    check_symbols = ("pysvm_core_marker",)

    def get_num_threads(self) -> int:
        return _default()

    def set_num_threads(self, num_threads: int) -> None:
        global _limit  # noqa: PLW0603
        # Leaving a `threadpool_limits` block sets the old count, which must not stay as a limit.
        _limit = None if num_threads == _from_environment() else max(1, num_threads)

    def get_version(self) -> None:
        return None


threadpoolctl.register(_Controller)
