"""Measures a call in a process of its own, so that it can be cut off and its memory seen. Linux."""

import ctypes
import math
import multiprocessing
import os
import re
import signal
import warnings
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import scipy.sparse as sp
from timing import best_time


@dataclass
class Measurement:
    seconds: float  # the best of the runs
    megabytes: float = math.nan  # the first run's peak, less what was there before and its result
    finished: bool = True  # if not, `seconds` is a lower bound
    note: str = ""
    input_megabytes: float = 0  # of the call's first argument, if it is a `partial`


def megabytes(value):
    """The size of the arrays in a matrix, a model or a prediction."""
    if sp.issparse(value):
        return sum(map(megabytes, (value.data, value.indices, value.indptr)))
    if hasattr(value, "get_params"):
        return sum(map(megabytes, vars(value).values()))
    return np.asarray(value).nbytes / 2**20 if hasattr(value, "shape") else 0


def memory_bound(input_megabytes, cache_size=200):
    return cache_size + 2 * input_megabytes + 50


def _status(field):
    return int(re.search(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024


def _warning(result):
    return "warned" if getattr(result, "fit_status_", 0) else ""


def _serve(prepare, patience, describe, pipe):
    os.setpgid(0, 0)  # so that the commands that it starts are cut off with it
    warnings.simplefilter("ignore")
    try:
        call = prepare()
        size = sum(map(megabytes, getattr(call, "args", ())[:1]))
        ctypes.CDLL(None).malloc_trim(0)  # or the call could reuse freed memory unseen
        Path("/proc/self/clear_refs").write_text("5")  # resets the peak
        before = _status("VmRSS")
        pipe.send(None)
        result, best = best_time(call, 0)
        peak = max(0, _status("VmHWM") - before - megabytes(result))
        pipe.send(None)
        if best < patience:
            best = min(best, best_time(call, patience - best)[1])
        pipe.send(Measurement(best, peak, note=describe(result), input_megabytes=size))
    except Exception as error:
        pipe.send(Measurement(math.inf, note=f"{type(error).__name__}: {error}"[:70]))


def measure(prepare, limit=None, patience=0.4, describe=_warning):
    """Time the call that ``prepare()`` returns, again and again for `patience` seconds.

    A first run that takes more than `limit` seconds is cut off. `describe` makes the note from
    the call's value.
    """
    ours, theirs = multiprocessing.Pipe()
    child = multiprocessing.get_context("fork").Process(
        target=_serve, args=(prepare, patience, describe, theirs)
    )
    child.start()
    theirs.close()
    try:
        for wait in (None, limit, None):  # to prepare, for the first run, and for the rest
            if not ours.poll(wait):
                return Measurement(limit, finished=False)
            if result := ours.recv():
                return result
    except EOFError:
        return Measurement(math.inf, note="crashed")
    finally:
        with suppress(ProcessLookupError):
            os.killpg(child.pid, signal.SIGKILL)
        child.kill()
        child.join()
