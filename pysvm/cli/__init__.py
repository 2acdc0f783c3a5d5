"""``pysvm train`` and ``pysvm predict``, with the flags and files of svm-train and svm-predict."""

import argparse
import gc
import re
import sys
import warnings
from collections.abc import Sequence
from typing import NoReturn

from pysvm import __version__
from pysvm.cli._predict import predict
from pysvm.cli._train import train

__all__ = ["main"]


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see {self.prog} --help)\n")


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="pysvm", description="Train and apply SVMs on LIBSVM's files.")
    parser.add_argument("--version", action="version", version=f"pysvm {__version__}")
    commands = parser.add_subparsers(required=True, metavar="{train,predict}")

    command = commands.add_parser("train", help="as svm-train", add_help=False)  # -h is shrinking
    command.set_defaults(run=train)
    add = command.add_argument
    add("--help", action="help", help="show this help and exit")
    add(
        "-s",
        dest="svm_type",
        type=int,
        choices=range(5),
        default=0,
        help="0 C-SVC (default), 1 nu-SVC, 2 one-class, 3 epsilon-SVR, 4 nu-SVR",
    )
    add(
        "-t",
        dest="kernel_type",
        type=int,
        choices=range(5),
        default=2,
        help="0 linear, 1 polynomial, 2 RBF (default), 3 sigmoid, 4 precomputed",
    )
    add("-d", dest="degree", type=int, default=3, help="default 3")
    add("-g", dest="gamma", type=float, default=0.0, help="default 1 / the largest index")
    add("-r", dest="coef0", type=float, default=0.0, help="default 0")
    add("-c", dest="C", type=float, default=1.0, help="default 1")
    add("-n", dest="nu", type=float, default=0.5, help="default 0.5")
    add("-p", dest="epsilon", type=float, default=0.1, help="default 0.1")
    add("-m", dest="cache_size", type=float, default=100.0, help="in MB; default 100")
    add("-e", dest="tol", type=float, default=1e-3, help="default 0.001")
    add("-h", dest="shrinking", type=int, choices=(0, 1), default=1, help="shrinking; default 1")
    add("-b", dest="probability", type=int, choices=(0, 1), default=0, help="fit probabilities")
    add(
        "-w",
        dest="weights",
        action="append",
        default=[],
        metavar="LABEL WEIGHT",
        help="as -w1 5: multiply C by 5 for label 1",
    )
    add("-v", dest="folds", type=int, help="cross-validate, and write no model")
    add("-q", dest="quiet", action="store_true", help="print no report")
    add("data")
    add("model", nargs="?", help="default: the data file's name, with .model added")

    command = commands.add_parser("predict", help="as svm-predict")
    command.set_defaults(run=predict)
    add = command.add_argument
    add("-b", dest="probability", type=int, choices=(0, 1), default=0, help="write probabilities")
    add("-q", dest="quiet", action="store_true", help="print no report")
    add("data")
    add("model")
    add("output")
    return parser


def _joined(arguments: Sequence[str]) -> list[str]:
    """Spell ``-w-1 5``, which argparse cannot read, with an "="."""
    words, joined = iter(arguments), []
    for word in words:
        if re.fullmatch(r"-w[+-]?\d+", word):
            joined.append(f"-w={word[2:]} {next(words, '')}")
        else:
            joined.append(word)
    return joined


def _one_line(message: object) -> str:
    return str(message).strip().partition("\n")[0]


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    if arguments is None:
        arguments = sys.argv[1:]
        gc.freeze()  # or Python's exit spends a tenth of a second searching the imported modules
    options = _parser().parse_args(_joined(arguments))
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: print(
                f"WARNING: {_one_line(message)}", file=sys.stderr
            )
            options.run(options)
    except (OSError, ValueError, MemoryError) as error:
        print(f"pysvm: {_one_line(error) or type(error).__name__}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
