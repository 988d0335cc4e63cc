"""Users' text, made safe and short enough to show."""

import re
from typing import Protocol

__all__ = ["clipped", "escaped", "printable", "quoted"]

_LONGEST_PHRASE = 60  # characters
# C0 and C1 but for tab and newline, Unicode's Bidi_Control, its line breaks, and non-characters
_CONTROL = re.compile(
    "[\0-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u206f"
    "\ud800-\udfff\ufffe\uffff]"
)


class _Phrase(Protocol):
    @property
    def text(self) -> str: ...


def printable(text: str) -> str:
    """The text on one line, with control characters spelled out so that they stay text."""
    line = " ".join(text.split())
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in line)


def escaped(text: str, *, is_json: bool = False) -> str:
    r"""The text with its spacing, and with what would steer a terminal spelled out.

    >>> print(escaped("a\u202eb\x9b"), escaped('"\x9b"', is_json=True))
    a\u202eb\x9b "\u009b"
    """
    return _CONTROL.sub(lambda x: f"\\u{ord(x[0]):04x}" if is_json else ascii(x[0])[1:-1], text)


def clipped(text: str, width: int = _LONGEST_PHRASE) -> str:
    """The printable text, less its middle if it is longer than `width`.

    >>> clipped("one two three four five", 15)
    'one tw ... five'
    """
    line = printable(text)
    if len(line) <= width:
        return line
    tail = (width - 5) * 2 // 5
    return f"{line[: width - 5 - tail].rstrip()} ... {line[-tail:].lstrip()}"


def quoted(phrase: _Phrase | tuple[int, int] | None) -> str:
    """A Span or a Place in quotes, a bare range as it is, or the word "nothing"."""
    if isinstance(phrase, tuple):
        return str(phrase)
    return "nothing" if phrase is None else f'"{clipped(phrase.text)}"'
