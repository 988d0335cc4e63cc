"""From bytes to numbered lines."""

import codecs
import io
import math
from collections.abc import Iterator

from charset_normalizer import CharsetMatches, from_bytes

from spacy_structsim.cli.files.source import Line, notify
from spacy_structsim.errors import InputError

__all__ = ["decoded_lines", "without_marks"]

_NARROW = ["utf_8", "cp1252"]  # by preference: nearly all UTF-8 is valid Windows-1252 too
_WIDE = ["utf_16_le", "utf_16_be", "utf_32_le", "utf_32_be"]
_MARKS = {
    "utf_32": (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE),
    "utf_16": (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE),
}


def decoded_lines(file: io.BufferedReader, name: str, encoding: str | None) -> Iterator[Line]:
    """Each line with its own line end.

    UTF-8 and Windows-1252 are told apart line by line, since a stream's first accent can come
    anywhere, and joined files hold both.
    """
    encoding = encoding or _wide_encoding(file.peek(), name)
    number, told = 0, False
    try:
        with io.TextIOWrapper(file, encoding or "latin_1", newline="") as lines:
            for number, line in enumerate(lines, 1):
                if not (encoding or line.isascii()):
                    found = _readings(line.encode("latin_1"), _NARROW)
                    if not found:
                        raise _undecodable(name, number, "UTF-8 or Windows-1252")
                    reading = min(found, key=lambda x: _NARROW.index(x.encoding))
                    line = str(reading)
                    if reading.encoding == "cp1252" and not told:
                        told = True
                        notify(
                            f"{name}, line {number}: not UTF-8, so read as Windows-1252. "
                            "Use --encoding if it is something else."
                        )
                yield number, line
    except LookupError as error:
        raise InputError(f"Unknown --encoding {encoding!r}. Use a name such as cp1252.") from error
    except UnicodeError as error:
        raise _undecodable(name, f"{number + 1} or later", encoding) from error


def without_marks(lines: Iterator[Line], name: str) -> Iterator[Line]:
    """The lines less NUL bytes, byte order marks and DOS's end-of-file mark."""
    told = False
    for number, line in lines:
        if "\0" in line and not told:
            told = True
            notify(f"{name}, line {number}: NUL bytes are left out, here and further on.")
        yield number, line.replace("\0", "").lstrip("\ufeff").removesuffix("\x1a")


def _readings(data: bytes, encodings: list[str]) -> CharsetMatches:
    """No threshold, because short or odd text is still text."""
    return from_bytes(data, cp_isolation=encodings, threshold=math.inf, preemptive_behaviour=False)


def _wide_encoding(head: bytes, name: str) -> str | None:
    for encoding, marks in _MARKS.items():
        if head.startswith(marks):  # charset-normalizer overrules it if `head` ends in mid-emoji
            return encoding
    if head.rstrip(b"\0").count(0) > len(head) / 4 and (best := _readings(head, _WIDE).best()):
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
