"""What tuning asks of labelled rows, be they pairs or answers."""

from collections.abc import Hashable, Iterator, Sequence
from typing import Protocol

from spacy_structsim.compare.results import Scores
from spacy_structsim.models.base import Judge
from spacy_structsim.training.examples import Example

__all__ = ["Keys", "LabelledRows", "Outcome"]

Keys = Sequence[Sequence[Hashable]]  # for each row, what it may share with others
Outcome = tuple[float, float]  # a score, and the log odds by which the row passes


class LabelledRows(Protocol):
    """Rows are given by their positions, and come back in any order."""

    labels: Scores  # 1 for a row that should pass, else 0
    name: str  # of the rows, in the plural
    cut: str  # the field of `Cuts` that decides them

    def keys(self) -> dict[str, Keys]:
        """Ways to keep related rows together, the strictest first, by what they share."""

    def examples(self, rows: Sequence[int]) -> Iterator[tuple[int, list[Example]]]:
        """What each row teaches."""

    def outcomes(
        self, rows: Sequence[int], judges: Sequence[Judge]
    ) -> Iterator[tuple[int, list[Outcome]]]:
        """How each row fares under each judge."""
