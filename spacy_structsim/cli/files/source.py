"""What the readers of all formats share, and the way from bytes to numbered lines."""

import codecs
import io
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import import_module
from typing import Any, BinaryIO, NamedTuple

from spacy_structsim.errors import InputError, MissingDependencyError, StructSimWarning

__all__ = [
    "SAMPLE",
    "BadRowError",
    "Layout",
    "Line",
    "RawRow",
    "notify",
    "read_lines",
    "require",
]

SAMPLE = 200  # rows from which a table's layout is inferred

Line = tuple[int, str]

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_UNDECODED = re.compile("[\udc80-\udcff]")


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


class _Rejoined(io.RawIOBase):
    """A stream with the bytes that were taken from its start put back. Pipes cannot seek."""

    def __init__(self, head: bytes, rest: BinaryIO) -> None:
        self._head, self._rest = io.BytesIO(head), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        return self._head.readinto(buffer) or self._rest.readinto(buffer)  # type: ignore[attr-defined]


def read_lines(
    head: bytes, rest: BinaryIO, name: str, encoding: str | None, as_saved: bool = False
) -> Iterator[Line]:
    """Numbered lines, with any line end as "\\n" and no NUL or BOM, unless `as_saved`.

    Without a BOM or an `encoding`, a line that is not UTF-8 is Windows-1252. That is decided line
    by line, since a stream's first accent can come anywhere.
    """
    chosen = encoding or _wide_encoding(head, name)
    stream = io.BufferedReader(_Rejoined(head, rest))
    number, legacy, nul = 0, False, False
    try:
        text = io.TextIOWrapper(
            stream, chosen or "utf-8", "surrogateescape", "" if as_saved else None
        )
        for number, line in enumerate(text, 1):
            if not line.isascii() and _UNDECODED.search(line):
                if chosen:
                    raise _undecodable(name, number, chosen)
                try:
                    line = line.encode(errors="surrogateescape").decode("cp1252")
                except UnicodeError as error:
                    raise _undecodable(name, number, "UTF-8 or Windows-1252") from error
                if not legacy:
                    legacy = True
                    notify(
                        f"{name}, line {number}: not UTF-8, so read as Windows-1252. "
                        "Use --encoding if it is something else."
                    )
            if as_saved:
                yield number, line
                continue
            if "\0" in line and not nul:
                nul = True
                notify(f"{name}, line {number}: NUL bytes are left out, here and further on.")
            yield number, line.replace("\0", "").lstrip("\ufeff").removesuffix("\x1a")
    except LookupError as error:
        raise InputError(f"Unknown --encoding {chosen!r}. Use a name such as cp1252.") from error
    except UnicodeError as error:
        raise _undecodable(name, f"{number + 1} or later", chosen) from error


def _wide_encoding(head: bytes, name: str) -> str | None:
    for mark, encoding in _MARKS.items():
        if head.startswith(mark):
            return encoding
    head = head[:4096]
    if head.rstrip(b"\0").count(0) > len(head) / 4:
        from charset_normalizer import from_bytes

        wide = ["utf_16_le", "utf_16_be", "utf_32_le", "utf_32_be"]
        if best := from_bytes(head, cp_isolation=wide).best():
            return best.encoding
    if sum(0 < byte < 9 or 13 < byte < 26 for byte in head) > 2 + len(head) / 50:
        raise InputError(
            f"{name} is not text. Unpack it, or save it as CSV, JSON Lines, xlsx or Parquet."
        )
    return None


def _undecodable(name: str, line: int | str, encoding: str | None) -> InputError:
    return InputError(
        f"{name}, line {line}: this is not {encoding}. Name the file's encoding with --encoding."
    )
