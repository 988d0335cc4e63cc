"""What a view of a comparison shows: the differences that matter, and the text around them."""

from collections.abc import Iterable
from typing import NamedTuple

from spacy.tokens import Span

from spacy_structsim.compare.results import Difference, Findings

__all__ = ["Digest", "digest_of", "excerpts", "severity", "summary"]

_MOST_DIFFERENCES = 12
_SLIGHT = 0.005  # a difference of wording that costs less is not listed, unless it is one of form
_CONTEXT = 6  # tokens on each side of a difference


class Digest(NamedTuple):
    """The listed differences, costliest first, and the number and cost of the others."""

    differences: list[Difference]
    others: int
    other_cost: float

    @property
    def others_label(self) -> str:
        """The name of the line that stands for the unlisted differences."""
        return f"{self.others} other difference{'s' * (self.others != 1)}"


def severity(difference: Difference) -> str:
    """One of "conflict", "gap" (only one text says it) and "wording"."""
    return {"missing": "gap", "added": "gap", "wording": "wording"}.get(difference.kind, "conflict")


def digest_of(findings: Findings) -> Digest:
    """Conflicts are chosen first, since in a long text even a grave one costs little."""
    ranked = sorted(
        (
            item
            for item in findings.differences
            if item.kind != "wording" or not 0 < item.cost < _SLIGHT
        ),
        key=lambda item: (severity(item) != "conflict", -item.cost),
    )
    listed = sorted(ranked[:_MOST_DIFFERENCES], key=lambda item: -item.cost)
    rest = sum(item.cost for item in findings.differences) - sum(item.cost for item in listed)
    worth_a_line = len(ranked) > len(listed) or round(rest, 3) > 0
    others = len(findings.differences) - len(listed) if worth_a_line else 0
    return Digest(listed, others, max(0.0, rest))


def summary(findings: Findings, method: str) -> list[tuple[str, str]]:
    """The headline figures, each with its label."""
    there, back = findings.coverage
    return [
        ("score", f"{findings.score:.3f}"),
        *([("verdict", findings.verdict)] if findings.verdict else []),
        *(
            [("decided", f"by the {findings.decided_by}, at {findings.probability:.0%} for same")]
            if findings.decided_by != "structure"
            else []
        ),
        ("coverage", f"{there:.3f} of A in B, {back:.3f} of B in A"),
        ("method", method),
    ]


def excerpts(text: Span, places: Iterable[Span | None], budget: int) -> list[range]:
    """About `budget` of the Doc's tokens, in order: those around `places`, then the opening."""
    whole = range(text.start, text.end)
    if len(whole) <= budget:
        return [whole]
    kept: set[int] = set()
    for place in places:
        if place is not None and len(kept) < budget:
            end = min(place.end, place.start + budget // 4)
            kept.update(i for i in range(place.start - _CONTEXT, end + _CONTEXT) if i in whole)
    kept.update(whole[: max(0, budget // 5 - len(kept))])
    starts = sorted(i for i in kept if i - 1 not in kept)
    ends = sorted(i + 1 for i in kept if i + 1 not in kept)
    return list(map(range, starts, ends))
