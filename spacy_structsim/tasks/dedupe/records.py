"""The parts of a de-duplication's result."""

from dataclasses import dataclass

from spacy_structsim.tasks.corpus.reading import Id
from spacy_structsim.tasks.places import TextDifference

__all__ = ["Conflict", "Duplicate", "Kept", "Record"]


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
class Conflict:
    """Near twins that say different things. Of exact copies, only the first is named."""

    a: Record
    b: Record
    score: float
    differences: tuple[TextDifference, ...]
