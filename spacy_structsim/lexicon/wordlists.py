"""Word lists, read from `data/NAME.txt`.

[copulas]                      a set: words between spaces, "_" joining the words of a phrase
become remain seem

[modals]                       a table: a label, then the words that have it
necessary: must shall
"""

from functools import cache
from pathlib import Path

__all__ = ["DATA", "section_lines", "word_groups", "word_set", "word_table"]

DATA = Path(__file__).parent / "data"


@cache
def _sections(name: str) -> dict[str, list[str]]:
    sections: dict[str, list[str]] = {}
    lines: list[str] = []
    for line in (DATA / f"{name}.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            lines = sections[line.strip("[]")] = []
        elif line and not line.startswith("#"):
            lines.append(line)
    return sections


def _words(line: str) -> list[str]:
    return [word.replace("_", " ") for word in line.split()]


def section_lines(name: str, section: str) -> list[str]:
    """The lines of a section, as they stand."""
    return _sections(name)[section]


def word_set(name: str, section: str) -> frozenset[str]:
    """All the words of a section."""
    return frozenset(word for line in _sections(name)[section] for word in _words(line))


def word_table(name: str, section: str) -> dict[str, str]:
    """Each word of a section, with the label of its line.

    >>> word_table("grammar", "modals")["must"]
    'necessary'
    """
    rows = (line.split(":", 1) for line in _sections(name)[section])
    return {word: label for label, words in rows for word in _words(words)}


def word_groups(name: str, section: str) -> list[list[str]]:
    """The groups of a section: one to a line, or several between semicolons."""
    return [_words(group) for line in _sections(name)[section] for group in line.split(";")]
