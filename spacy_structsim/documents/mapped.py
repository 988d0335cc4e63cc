"""A string in which each character knows its place in the user's text, if it has one."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

__all__ = ["MappedText", "Range", "hull", "joined"]

Range = tuple[int, int]


@dataclass(frozen=True, eq=False, slots=True)
class MappedText:
    """`places` has a start and an end for each character of `text`, or -1 if we put it there.

    >>> sentence = "It is " + MappedText.of("age: 52")[5:] + "."
    >>> sentence.text, sentence.extent
    ('It is 52.', (5, 7))
    """

    text: str
    places: NDArray[np.int32]

    @classmethod
    def of(cls, original: str, start: int = 0, end: int | None = None) -> "MappedText":
        """A part of the original as it stands."""
        text = original[start:end]
        starts = np.arange(start, start + len(text), dtype=np.int32)
        return cls(text, np.stack([starts, starts + 1], axis=1))

    @classmethod
    def made(cls, text: str, extent: Range | None = None) -> "MappedText":
        """Our own words, which may stand for a part of the original."""
        return cls(text, np.full((len(text), 2), extent or (-1, -1), np.int32))

    @property
    def extent(self) -> Range | None:
        """The least range of the original that holds all of it."""
        if not self.text:
            return None
        start, end = int(self.places.min()), int(self.places.max())
        return (start, end) if start >= 0 else self.extent_within((0, end))

    def extent_within(self, bounds: Range) -> Range | None:
        """`extent`, of the characters that come from within these bounds."""
        found = self.places[(self.places[:, 0] >= bounds[0]) & (self.places[:, 1] <= bounds[1])]
        return (int(found.min()), int(found.max())) if len(found) else None

    def edited(self, changes: Iterable[tuple[int, int, str]]) -> "MappedText":
        """With each of these ranges, given in order, replaced."""
        parts, done = [], 0
        for start, end, new in changes:
            if new != self.text[start:end]:
                parts += [self[done:start], MappedText.made(new, self[start:end].extent)]
                done = end
        return joined([*parts, self[done:]]) if parts else self

    def replaced(self, pattern: re.Pattern[str] | str, new: str = "") -> "MappedText":
        """With each match replaced."""
        return self.edited((*found.span(), new) for found in re.finditer(pattern, self.text))

    def split(self, pattern: re.Pattern[str] | str) -> Iterator["MappedText"]:
        """The parts between the matches."""
        done = 0
        for found in re.finditer(pattern, self.text):
            yield self[done : found.start()]
            done = found.end()
        yield self[done:] if done else self

    def strip(self, ends: str = "") -> "MappedText":
        """Without white space around it, nor any of `ends` at its end."""
        end = len(self.text.rstrip().rstrip(ends + " "))
        return self[len(self.text) - len(self.text.lstrip()) : end]

    def capitalised(self) -> "MappedText":
        """With a capital first, unless its first word has one inside, as "iPhone" does."""
        first = self.text.partition(" ")[0]
        return self.edited([(0, 1, first[0].upper())]) if first.islower() else self

    def __getitem__(self, part: slice) -> "MappedText":
        return MappedText(self.text[part], self.places[part])

    def __add__(self, other: "MappedText | str") -> "MappedText":
        return joined([self, other])

    def __radd__(self, other: str) -> "MappedText":
        return joined([other, self])

    def __len__(self) -> int:
        return len(self.text)

    def __repr__(self) -> str:
        return f"MappedText({self.text!r})"


def joined(parts: Iterable[MappedText | str], separator: str = "") -> MappedText:
    """The parts as one."""
    spaced = [x for part in parts for x in (separator, part)][1:]
    found = [MappedText.made(x) if isinstance(x, str) else x for x in spaced if x] or [
        MappedText.made("")
    ]
    if len(found) == 1:
        return found[0]
    return MappedText("".join(x.text for x in found), np.concatenate([x.places for x in found]))


def hull(extents: Iterable[Range | None]) -> Range:
    """The least range that holds them all."""
    found = list(filter(None, extents)) or [(0, 0)]
    return min(start for start, _ in found), max(end for _, end in found)
