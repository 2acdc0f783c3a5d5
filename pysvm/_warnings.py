"""Warnings that point at the first caller outside pysvm."""

import os
import warnings
from pathlib import Path

_PACKAGE = (f"{Path(__file__).parent}{os.sep}",)


def warn(message: str, category: type[Warning] = UserWarning) -> None:
    warnings.warn(message, category, skip_file_prefixes=_PACKAGE)
