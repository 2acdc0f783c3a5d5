"""Runs code in a new interpreter, for whatever could hang, crash or change the process."""

import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
#: Sanitizers take address space, hold freed memory back, and slow everything down.
unsanitized = pytest.mark.skipif("LD_PRELOAD" in os.environ, reason="not under a sanitizer")


def python(*arguments, cwd=ROOT / "tests", status=0, **environment):
    """The standard output of a Python command, which must end with `status`."""
    result = subprocess.run(
        [sys.executable, *map(str, arguments)],
        cwd=cwd,
        env=os.environ | environment,
        capture_output=True,
        text=True,
        timeout=600,
        check=False,
    )
    assert result.returncode == status, result.stdout[-4000:] + result.stderr[-4000:]
    return result.stdout


def run_code(code, **environment):
    prelude = "import numpy as np, pysvm\nfrom problems import *\n"
    return python("-c", prelude + textwrap.dedent(code), **environment)
