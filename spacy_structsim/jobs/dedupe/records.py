"""The parts of a de-duplication's result."""

from dataclasses import dataclass

from spacy_structsim.compare.results import Difference
from spacy_structsim.jobs.corpus.reading import Id
from spacy_structsim.jobs.places import Place

__all__ = ["Conflict", "Duplicate", "Kept", "Record", "Twins", "UnsurePair"]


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
class Twins:
    """Two texts that are much alike. Of copies, only the first is named.

    If `existing`, then `a` is one of the texts in `against`, and its position is among those.
    """

    a: Record
    b: Record
    score: float
    differences: tuple[Difference[Place], ...]
    existing: bool


@dataclass(frozen=True, slots=True)
class Conflict(Twins):
    """Near twins that say different things."""


@dataclass(frozen=True, slots=True)
class UnsurePair(Twins):
    """Texts that may say the same, and were not merged."""
