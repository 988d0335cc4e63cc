"""What the readers of all formats share."""

import io
import sys
import warnings
from dataclasses import dataclass
from importlib import import_module
from typing import Any, NamedTuple

from spacy_structsim.atomic import PathLike
from spacy_structsim.errors import InputError, MissingDependencyError, StructSimWarning

__all__ = [
    "SAMPLE",
    "BadRowError",
    "Layout",
    "Line",
    "RawRow",
    "name_of",
    "notify",
    "open_bytes",
    "require",
]

SAMPLE = 200  # rows from which a table's layout is inferred

Line = tuple[int, str]


@dataclass(frozen=True)
class Layout:
    """What the user says about a file. What is None is inferred."""

    format: str | None = None
    separator: str | None = None
    encoding: str | None = None
    header: bool | None = None
    sheet: str | None = None
    skip_bad_rows: bool = False


class RawRow(NamedTuple):
    """Cells as a format gives them: by position or by name. Or else, what is wrong with them."""

    line: int
    cells: Any
    problem: str = ""


class BadRowError(InputError):
    """One row cannot be used. The message has the file and the line."""


def notify(message: str) -> None:
    """Tell the user; the command prints it on standard error."""
    warnings.warn(message, StructSimWarning, stacklevel=2)


def require(module: str, extra: str) -> Any:
    """Import a module that comes with one of our extras."""
    try:
        return import_module(module)
    except ImportError as error:
        package = module.partition(".")[0]
        raise MissingDependencyError(
            f"{extra} files need {package}. Install it: pip install {package}"
        ) from error


def name_of(path: PathLike) -> str:
    """What messages call a file."""
    return "standard input" if str(path) == "-" else str(path)


def open_bytes(path: PathLike) -> io.BufferedReader:
    """A file, or standard input for "-". `peek()` gives its first 4 KB, even from a slow pipe."""
    try:
        file: Any = sys.stdin.buffer if str(path) == "-" else open(path, "rb")  # noqa: SIM115
        return io.BufferedReader(file, 4096)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
