"""The parts of a de-duplication's result."""

from dataclasses import dataclass

from spacy_structsim.compare.results import Difference
from spacy_structsim.jobs.corpus.reading import Id
from spacy_structsim.jobs.places import Place
from spacy_structsim.quoting import clipped

__all__ = ["Conflict", "Duplicate", "FieldDifference", "Kept", "Record", "Twins", "UnsurePair"]


@dataclass(frozen=True, slots=True)
class Record:
    """A text as it was given, and its position in the input, from 0."""

    position: int
    id: Id
    text: str


@dataclass(frozen=True, slots=True)
class Duplicate(Record):
    """A text that can be dropped, and its score against the kept one."""

    score: float


@dataclass(frozen=True, slots=True)
class Kept(Record):
    """The first text of its group."""

    duplicates: tuple[Duplicate, ...]


@dataclass(frozen=True, slots=True)
class FieldDifference:
    """A field in which the rows of two texts differ, and its value in each, as text."""

    name: str
    a: str
    b: str

    @property
    def label(self) -> str:
        """The name and both values, safe to print: `amount: "50" vs "70"`."""
        return f'{clipped(self.name)}: "{clipped(self.a)}" vs "{clipped(self.b)}"'


@dataclass(frozen=True, slots=True)
class Twins:
    """Two texts that are much alike. Of copies, only the first is named.

    If `existing`, then `a` is one of the texts in `against`, and its position is among those.
    """

    a: Record
    b: Record
    score: float
    differences: tuple[Difference[Place], ...]
    existing: bool
    fields: tuple[FieldDifference, ...] = ()


@dataclass(frozen=True, slots=True)
class Conflict(Twins):
    """Near twins that say different things, or whose `fields` differ."""


@dataclass(frozen=True, slots=True)
class UnsurePair(Twins):
    """Texts that may say the same, and were not merged."""
