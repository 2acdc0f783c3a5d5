"""Opening text files."""

import bz2
import gzip
import os
import shutil
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

type FilePath = str | os.PathLike[str]
#: What reading can raise, if a compressed file is damaged.
READ_ERRORS = (EOFError, OSError, zlib.error)


def _opener(path: FilePath) -> Any:
    return {".gz": gzip.open, ".bz2": bz2.open}.get(Path(path).suffix.lower(), open)


def open_text(path: FilePath) -> IO[str]:
    """For reading. Bytes that are not UTF-8 pass in a comment, and fail to parse elsewhere."""
    return _opener(path)(path, "rt", encoding="utf-8-sig", errors="replace")


@contextmanager
def replacing(path: FilePath) -> Iterator[IO[str]]:
    """For writing. The old file stays whole until the new one is."""
    # A pipe or a device cannot be replaced. Nor can an open descriptor, even if it leads to a file.
    is_descriptor = os.fspath(path).startswith(("/dev/std", "/dev/fd/", "/proc/"))
    if is_descriptor or (Path(path).exists() and not Path(path).is_file()):
        with Path(path).open("a", encoding="ascii") as stream:
            yield stream
        return
    target = Path(path).resolve()
    try:
        if target.exists():  # renaming over a file would ignore its permissions
            os.close(os.open(target, os.O_WRONLY))
        with tempfile.TemporaryDirectory(prefix=".pysvm-", dir=target.parent) as folder:
            draft = Path(folder, target.name)  # gzip records the name
            with _opener(path)(draft, "xt", encoding="ascii", newline="\n") as stream:
                yield stream
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
    except OSError as error:
        if error.filename is not None:
            error.filename = os.fspath(path)  # not the draft's name
        raise
