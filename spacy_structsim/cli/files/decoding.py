"""From bytes to numbered lines."""

import io
import json
from collections.abc import Iterator

from spacy_structsim.cli.files.source import Line, notify
from spacy_structsim.errors import InputError

__all__ = ["decoded_lines", "without_marks"]


def decoded_lines(file: io.BufferedReader, name: str, encoding: str | None) -> Iterator[Line]:
    """Each line with its own line end. Unless it is named, the encoding is one of Unicode's."""
    encoding, number = encoding or json.detect_encoding(file.peek()), 0
    try:
        with io.TextIOWrapper(file, encoding, newline="") as lines:
            for number, line in enumerate(lines, 1):
                yield number, line
    except LookupError as error:
        raise InputError(f"Unknown --encoding {encoding!r}. Use a name such as cp1252.") from error
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):  # in a block of which no line was given yet
            number += error.object.count(b"\n", 0, error.start)
        raise InputError(
            f"{name}, line {number + 1}: this is not text in {encoding.removesuffix('-sig')}. Save "
            "it as UTF-8, or name its encoding, such as --encoding cp1252 for a CSV file from "
            "Excel on Windows."
        ) from error


def without_marks(lines: Iterator[Line], name: str) -> Iterator[Line]:
    """The lines less NUL bytes, byte order marks and DOS's end-of-file mark."""
    told = False
    for number, line in lines:
        if "\0" in line and not told:
            told = True
            notify(f"{name}, line {number}: NUL bytes are left out, here and further on.")
        yield number, line.replace("\0", "").lstrip("\ufeff").removesuffix("\x1a")
