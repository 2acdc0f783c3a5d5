"""The libraries that are compared. Each module has the classes of ``sklearn.svm``."""

import subprocess
import sys
from functools import cache
from importlib import import_module

OURS = "pysvm"
_MODULES = {OURS: "pysvm", "intelex": "sklearnex.svm", "scikit-learn": "sklearn.svm"}


@cache
def missing_peer():
    """A warning, unless intelex imports. Another process tries, to keep this one clean."""
    command = [sys.executable, "-c", f"import {_MODULES['intelex']}"]
    attempt = subprocess.run(command, capture_output=True, text=True, check=False)
    if attempt.returncode == 0:
        return ""
    cause = attempt.stderr.strip().rpartition("\n")[2] or f"exit status {attempt.returncode}"
    return (
        f"WARNING: scikit-learn-intelex, the fastest peer, is left out ({cause}). These speed-ups "
        "are over scikit-learn alone, and overstate pysvm's lead. It needs the bench extra, on "
        "Python 3.14 and x86-64 Linux."
    )


def available():
    return [name for name in _MODULES if name != "intelex" or not missing_peer()]


def peers():
    return available()[1:]


def module(library):
    return import_module(_MODULES[library])
