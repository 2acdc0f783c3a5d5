"""LIBSVM's model file, read and written as it stands. docs/formats.md describes it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NoReturn

import numpy as np
import scipy.sparse as sp

from pysvm import _core
from pysvm._model.csr import canonical_csr
from pysvm._model.density import DENSITY_MARKS
from pysvm._model.limits import MAX_CLASSES, MAX_FEATURES
from pysvm._model.problem import CLASSIFIERS
from pysvm._typing import Floats, Matrix
from pysvm._warnings import warn
from pysvm.io._files import READ_ERRORS, FilePath, open_text, replacing
from pysvm.io._numbers import respelled

#: In the order of svm-train's -s and -t.
SVM_TYPES = ("c_svc", "nu_svc", "one_class", "epsilon_svr", "nu_svr")
KERNEL_TYPES = ("linear", "polynomial", "rbf", "sigmoid", "precomputed")
#: pysvm's name for each.
KERNEL_NAME_OF = dict(zip(KERNEL_TYPES, KERNEL_TYPES, strict=True), polynomial="poly")
KERNEL_KEYS = {
    "polynomial": ("degree", "gamma", "coef0"),
    "rbf": ("gamma",),
    "sigmoid": ("gamma", "coef0"),
}

#: The header's keys in order, with the type of their values.
_KEYS: dict[str, type] = {
    "svm_type": str,
    "kernel_type": str,
    "degree": int,
    "gamma": float,
    "coef0": float,
    "nr_class": int,
    "total_sv": int,
    "rho": float,
    "label": int,
    "probA": float,
    "probB": float,
    "prob_density_marks": float,
    "nr_sv": int,
}
_LIST_KEYS = ("rho", "label", "probA", "probB", "prob_density_marks", "nr_sv")
#: LIBSVM leaves infinities and NaN in these if a class has no weight, or a pair has no margin.
_UNBOUNDED_KEYS = ("rho", "probA", "probB", "prob_density_marks")
_LINES_AT_ONCE = 1000  # so that the text is never in memory whole


@dataclass
class ModelFile:
    header: dict[str, Any]
    coefficients: Floats  #: (classes - 1, support vectors)
    vectors: Matrix  #: CSR. Column i is the file's index i, so column 0 is usually empty.


def write_model_file(model: ModelFile, path: FilePath) -> None:
    """Each number is the shortest text that reads back to the same value."""
    with replacing(path) as stream:
        for key in _KEYS:
            if key in model.header:
                print(key, *np.atleast_1d(model.header[key]).tolist(), file=stream)
        print("SV", file=stream)
        vectors, coefficients = canonical_csr(model.vectors), model.coefficients.T
        for first in range(0, len(coefficients), _LINES_AT_ONCE):
            part = slice(first, first + _LINES_AT_ONCE)
            stream.write(_core.vector_lines(coefficients[part], vectors[part]))


class _Reader:
    """Nothing is allocated on the header's word: memory grows only with the lines really read."""

    def __init__(self, path: FilePath, stream: Iterator[str]) -> None:
        self._path = path
        self._number = 0
        self._lines = self._filled_lines(stream)
        self._header: dict[str, Any] = {}
        self._line_of: dict[str, int] = {}
        self._has_failed_pair = False

    def _fail(self, problem: str, key: str = "") -> NoReturn:
        number = self._line_of.get(key, max(1, self._number))
        raise ValueError(f"{self._path}, line {number}: {problem}") from None

    def _filled_lines(self, stream: Iterator[str]) -> Iterator[str]:
        try:
            for self._number, line in enumerate(stream, 1):
                if line.strip():
                    yield respelled(line)
        except EOFError:
            self._fail("the compressed file is truncated")
        except READ_ERRORS as error:
            self._fail(str(error))

    def _read_header_line(self, key: str, words: list[str]) -> None:
        if key not in _KEYS:
            self._fail(f"{key[:30]!r} is not a key of a LIBSVM model file")
        if key in self._header:
            self._fail(f"{key} is given twice")
        try:
            values = [_KEYS[key](word) for word in words]
        except ValueError:
            self._fail(f"{key} must be followed by {'whole ' * (_KEYS[key] is int)}numbers")
        bound = 2**31 if _KEYS[key] is int else np.inf
        is_bounded = _KEYS[key] is not str and key not in _UNBOUNDED_KEYS
        if is_bounded and not all(-bound <= v < bound and v != -np.inf for v in values):
            self._fail(f"a value of {key} is out of range")
        if key not in _LIST_KEYS and len(values) != 1:
            self._fail(f"{key} needs one value, not {len(values)}")
        self._header[key] = np.array(values, dtype=_KEYS[key]) if key in _LIST_KEYS else values[0]
        self._line_of[key] = self._number

    def _require(self, *keys: str) -> None:
        for key in keys:
            if key not in self._header:
                self._fail(f"the header lacks {key}")

    def _check_header(self) -> None:
        header = self._header
        self._require("svm_type", "kernel_type", "nr_class", "total_sv", "rho")
        for key, choices in (("svm_type", SVM_TYPES), ("kernel_type", KERNEL_TYPES)):
            if header[key] not in choices:
                self._fail(f"{key} must be one of {', '.join(choices)}", key)
        self._require(*KERNEL_KEYS.get(header["kernel_type"], ()))
        for key in ("degree", "gamma", "total_sv", "nr_sv"):
            if np.any(header.get(key, 0) < 0):
                self._fail(f"{key} must not be negative", key)

        is_classifier, classes = header["svm_type"] in CLASSIFIERS, header["nr_class"]
        least, most = (1, MAX_CLASSES) if is_classifier else (2, 2)
        if not least <= classes <= most:
            self._fail(f"nr_class must be at least {least} and at most {most}", "nr_class")
        if classes == 1 and header["total_sv"]:
            self._fail("a model of one class has no support vectors", "total_sv")
        pairs = classes * (classes - 1) // 2
        lengths = dict.fromkeys(("rho", "probA", "probB"), pairs)
        lengths.update(label=classes, nr_sv=classes, prob_density_marks=DENSITY_MARKS)
        for key, length in lengths.items():
            if key in header and len(header[key]) != length:
                self._fail(f"{key} needs {length} values, not {len(header[key])}", key)
        if is_classifier:
            self._require("label", "nr_sv")
            self._has_failed_pair = not np.isfinite(header["rho"]).all()
            if "probA" in header or "probB" in header:
                self._require("probA", "probB")
            if len(set(header["label"])) != classes:
                self._fail("a label is repeated", "label")
            if header["nr_sv"].sum() != header["total_sv"]:
                self._fail("nr_sv does not add up to total_sv", "nr_sv")

    def _read_vector(self, line: str, count: int) -> Floats:
        """The coefficients, then indices and values in turn."""
        if not re.fullmatch(rf"\s*(?:[^\s:]+\s+){{{count}}}(?:\+?\d+:[^\s:]+\s+)*", line + " "):
            self._fail(f"expected {count} coefficient(s), then index:value pairs")
        try:
            numbers = np.array(line.replace(":", " ").split(), dtype=np.float64)
        except ValueError as error:
            self._fail(str(error)[:100])
        indices = numbers[count::2]
        if not np.isfinite(numbers[count if self._has_failed_pair else 0 :]).all():
            self._fail("a number is not finite")
        if (indices[1:] <= indices[:-1]).any() or (len(indices) and indices[-1] >= MAX_FEATURES):
            self._fail(f"indices must increase, and stay below {MAX_FEATURES:,}")
        if self._header["kernel_type"] == "precomputed" and not (
            indices.tolist() == [0] and 1 <= numbers[-1] < MAX_FEATURES and numbers[-1].is_integer()
        ):
            self._fail("a precomputed kernel needs 0:<row number> and no other pair")
        return numbers

    def read(self) -> ModelFile:
        for line in self._lines:
            key, *words = line.split()
            if key == "SV" and not words:
                break
            self._read_header_line(key, words)
        else:
            self._fail("the file ends before its SV line")
        self._check_header()

        count, total = self._header["nr_class"] - 1, self._header["total_sv"]
        rows: list[Floats] = []
        for line in self._lines:
            if len(rows) == total:
                self._fail(f"there are more support vectors than the {total} of total_sv")
            rows.append(self._read_vector(line, count))
        if len(rows) < total:
            self._fail(f"the file ends after {len(rows)} of its {total} support vectors")
        if rows and not line.endswith("\n"):
            warn(
                f"{self._path}, line {self._number}: there is no final line break, so the file "
                "may be cut short"
            )

        pairs = np.concatenate([np.empty(0), *(row[count:] for row in rows)])
        indices = pairs[::2].astype(np.int32)
        starts = np.cumsum([0, *((len(row) - count) // 2 for row in rows)])
        vectors = sp.csr_array(
            (pairs[1::2].copy(), indices, starts), shape=(total, int(indices.max(initial=0)) + 1)
        )
        coefficients = np.array([row[:count] for row in rows]).reshape(total, count).T
        return ModelFile(self._header, np.ascontiguousarray(coefficients), vectors)


def read_model_file(path: FilePath) -> ModelFile:
    """Raises ValueError, with the line number, unless the file is whole and well formed."""
    with open_text(path) as stream:
        return _Reader(path, stream).read()
