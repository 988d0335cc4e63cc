"""What every method hands upward: scores, matches, differences, verdicts and support.

An `Account` or a `Support` names tokens by their ranges, so it needs no Doc and can leave a worker.
`Findings` has the same with Spans, for users.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from spacy.tokens import Span

from spacy_structsim.quoting import quoted

__all__ = [
    "CONFLICT_KINDS",
    "STATUSES",
    "Account",
    "Difference",
    "Extent",
    "Findings",
    "Item",
    "Match",
    "Matrix",
    "Objection",
    "Scores",
    "Support",
    "findings_of",
]

Scores = NDArray[np.float64]
Extent = tuple[int, int]  # a range of a Doc's tokens

# The kinds of difference that change the meaning. The others are wording, missing and added.
CONFLICT_KINDS = (
    "role_swap", "direction", "attachment", "negation", "antonym", "number", "entity",
    "substitution", "modality", "quantifier", "connective", "question", "tense", "symbol",
)  # fmt: skip
STATUSES = ("supported", "contradicted", "not_found")  # the first that any passage gives counts


class Item(NamedTuple):
    """A match and its similarity, or a difference and its cost."""

    kind: str
    a: Extent | None
    b: Extent | None
    amount: float


class Account(NamedTuple):
    """All that is said of one pair. The differences' costs add up to 1 - score."""

    score: float
    coverage: tuple[float, float]
    verdict: str | None
    matches: list[Item]
    differences: list[Item]
    decided_by: str = "structure"  # or "encoder" or "judge"
    basis: Any = None  # what one method hands to another that builds on it


class Objection(NamedTuple):
    """One thing that stands against a claim, with its tokens in the claim and in the source."""

    kind: str
    claim: Extent | None
    source: Extent | None


class Support(NamedTuple):
    """A claim's status. It rests on tokens `bounds` of the Doc of source passage `passage`."""

    status: str
    passage: int
    bounds: Extent
    objections: tuple[Objection, ...] = ()
    related: bool = True  # whether that passage is near enough to be shown
    score: float = 0.0  # from 0 to 1: how well the sources support it
    cited: tuple[int, ...] = ()  # further passages that it rests on


@dataclass(frozen=True)
class Match:
    """A phrase of each text that say the same thing, and how alike they are."""

    a: Span
    b: Span
    similarity: float

    @property
    def label(self) -> str:
        """Both phrases, safe to print."""
        return f"{quoted(self.a)} ~ {quoted(self.b)}"

    def __str__(self) -> str:
        return f"{self.label} (similarity {self.similarity:.3f})"

    def __repr__(self) -> str:
        return f"Match({self.label}, similarity={self.similarity:.3f})"


@dataclass(frozen=True)
class Difference:
    """One way in which the texts differ, and what it took off the score."""

    kind: str
    a: Span | None
    b: Span | None
    cost: float

    @property
    def label(self) -> str:
        """The kind and both phrases, safe to print: `number: "500 mg" vs "50 mg"`."""
        return f"{self.kind}: {quoted(self.a)} vs {quoted(self.b)}"

    def __str__(self) -> str:
        return f"{self.label} (cost {self.cost:.3f})"

    def __repr__(self) -> str:
        return f"Difference({self.label}, cost={self.cost:.3f})"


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
    matches: tuple[Match, ...] = ()
    differences: tuple[Difference, ...] = ()
    matrices: tuple[Matrix, ...] = ()
    decided_by: str = "structure"


def findings_of(account: Account, a: Span, b: Span) -> Findings:
    """An account of two Spans, with the costliest difference first."""
    return Findings(
        account.score,
        account.coverage,
        account.verdict,
        tuple(
            Match(Span(a.doc, *item.a), Span(b.doc, *item.b), item.amount)
            for item in account.matches
            if item.a and item.b
        ),
        tuple(
            Difference(kind, here and Span(a.doc, *here), there and Span(b.doc, *there), cost)
            for kind, here, there, cost in sorted(account.differences, key=lambda x: -x.amount)
        ),
        decided_by=account.decided_by,
    )
