"""The spellings of numbers that LIBSVM reads, through C's strtod, and Python's float does not."""

import re

_HEXADECIMAL = re.compile(
    r"(?<![\w.])0x(?:[\da-f]+\.?[\da-f]*|\.[\da-f]+)(?:p[-+]?\d+)?(?!\S)", re.I
)


def _decimal(match: re.Match[str]) -> str:
    try:
        return repr(float.fromhex(match[0]))
    except OverflowError:
        return "inf"


def respelled(text: str) -> str:
    """The text with no blanks after a colon, no hexadecimal, and no ``nan(ind)`` from Windows."""
    # Most files have none of these, and a plain search is many times faster than a pattern.
    if ": " in text or ":\t" in text:
        text = re.sub(r":[ \t]+", ":", text)
    if "x" in text or "X" in text:
        text = _HEXADECIMAL.sub(_decimal, text)
    if "(" in text:
        text = re.sub(r"(?i)nan\(\w*\)", "nan", text)
    return text
