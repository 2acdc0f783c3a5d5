"""Timing a call, and showing a time."""

import math
import time


def best_time(call, patience=0.6):
    """The call's value, and its least seconds over as many runs as start within `patience`."""
    best, deadline = math.inf, time.perf_counter() + patience
    while True:
        start = time.perf_counter()
        value = call()
        best = min(best, time.perf_counter() - start)
        if time.perf_counter() > deadline:
            return value, best


def duration(seconds):
    if not math.isfinite(seconds):
        return "-"
    unit, size = next(
        u for u in (("s", 1), ("ms", 1e-3), ("µs", 1e-6), ("ns", 1e-9)) if seconds > u[1] * 0.9995
    )
    return f"{seconds / size:.3g} {unit}"
