"""Users' text, made safe and short enough to show."""

from typing import Protocol

__all__ = ["clipped", "printable", "quoted"]

_LONGEST_PHRASE = 60  # characters


class _Phrase(Protocol):
    @property
    def text(self) -> str: ...


def printable(text: str) -> str:
    """The text on one line, with control characters spelled out so that they stay text."""
    line = " ".join(text.split())
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in line)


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
