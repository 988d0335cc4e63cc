"""What every method hands upward: scores, matches, differences and verdicts.

A `PairResult` names tokens by their ranges, so it needs no Doc and can leave a
worker. `Findings` has the same with Spans, for users.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray
from spacy.tokens import Span

from spacy_structsim.quoting import quoted

__all__ = [
    "CONFLICT_KINDS",
    "Difference",
    "Extent",
    "Findings",
    "Match",
    "Matrix",
    "PairResult",
    "Scores",
    "findings_of",
]

Scores = NDArray[np.float64]
Extent = tuple[int, int]  # a range of a Doc's tokens

# The kinds of difference that change the meaning. The others are wording, missing and added.
CONFLICT_KINDS = (
    "role_swap", "direction", "attachment", "negation", "antonym", "number", "entity",
    "substitution", "modality", "quantifier", "connective", "question", "tense", "symbol",
)  # fmt: skip


Where = TypeVar("Where")  # a range of tokens or of characters, a Span, or a Place
Elsewhere = TypeVar("Elsewhere")


@dataclass(frozen=True)
class Match(Generic[Where]):
    """A phrase of each text that say the same thing, and how alike they are."""

    a: Where
    b: Where
    similarity: float

    @property
    def label(self: "Match[Any]") -> str:
        """Both phrases, safe to print."""
        return f"{quoted(self.a)} ~ {quoted(self.b)}"

    def __str__(self) -> str:
        return f"{self.label} (similarity {self.similarity:.3f})"

    def __repr__(self) -> str:
        return f"Match({self.label}, similarity={self.similarity:.3f})"


@dataclass(frozen=True)
class Difference(Generic[Where]):
    """One way in which two texts differ, and what it took off the score.

    In a check, the first text is the claim and the second its source.
    """

    kind: str
    a: Where | None
    b: Where | None
    cost: float = 0.0

    @property
    def claim(self) -> Where | None:
        """`a`, in a check."""
        return self.a

    @property
    def source(self) -> Where | None:
        """`b`, in a check."""
        return self.b

    @property
    def label(self: "Difference[Any]") -> str:
        """The kind and both phrases, safe to print: `number: "500 mg" vs "50 mg"`."""
        if self.b is None or (self.a is None and self.kind in ("added", "wording")):
            return f"{self.kind}: {quoted(self.b if self.a is None else self.a)}"
        return f"{self.kind}: {quoted(self.a)} vs {quoted(self.b)}"

    def placed(
        self, in_a: Callable[[Where], Elsewhere | None], in_b: Callable[[Where], Elsewhere | None]
    ) -> "Difference[Elsewhere]":
        """The same difference, with its place in each text given in another way.

        Args:
            in_a: Gives the new place for one in the first text.
            in_b: The same for the second text.
        """
        a = None if self.a is None else in_a(self.a)
        return Difference(self.kind, a, None if self.b is None else in_b(self.b), float(self.cost))

    def __str__(self) -> str:
        return f"{self.label} (cost {self.cost:.3f})"

    def __repr__(self) -> str:
        return f"Difference({self.label}, cost={self.cost:.3f})"


class PairResult(NamedTuple):
    """All that is said of one pair. The differences' costs add up to 1 - score."""

    score: float
    coverage: tuple[float, float]
    verdict: str | None
    matches: list[Match[Extent]]
    differences: list[Difference[Extent]]
    decided_by: str = "structure"  # or "encoder" or "judge"
    probability: float | None = None  # that the texts mean the same, if the method can tell
    evidence: Any = None  # what one method hands to another that builds on it


@dataclass(frozen=True)
class Matrix:
    """One of the papers' similarity tables: the first text's rows, the second text's columns."""

    name: str
    rows: tuple[str, ...]
    columns: tuple[str, ...]
    values: tuple[tuple[float, ...], ...]


@dataclass(frozen=True)
class Findings:
    """A score and the evidence for it."""

    score: float
    coverage: tuple[float, float]
    verdict: str | None = None
    matches: tuple[Match[Span], ...] = ()
    differences: tuple[Difference[Span], ...] = ()
    matrices: tuple[Matrix, ...] = ()
    decided_by: str = "structure"
    probability: float | None = None


def findings_of(result: PairResult, a: Span, b: Span) -> Findings:
    """A result of two Spans, with the costliest difference first."""
    return Findings(
        result.score,
        result.coverage,
        result.verdict,
        tuple(Match(Span(a.doc, *x.a), Span(b.doc, *x.b), x.similarity) for x in result.matches),
        tuple(
            item.placed(lambda x: Span(a.doc, *x), lambda x: Span(b.doc, *x))
            for item in sorted(result.differences, key=lambda x: -x.cost)
        ),
        decided_by=result.decided_by,
        probability=result.probability,
    )
