"""What `check` gives: claims, each with its score, its evidence and what stands against it."""

import os
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from itertools import zip_longest
from typing import Any

from spacy_structsim.compare.results import Difference
from spacy_structsim.jobs.places import Place, marks_in
from spacy_structsim.quoting import clipped
from spacy_structsim.render.claims import Card, Quote, claims_html
from spacy_structsim.render.page import fragment, page
from spacy_structsim.verify.verifier import STATUSES

__all__ = ["CheckResult", "Claim", "Evidence", "card_of", "origin_of"]


@dataclass(frozen=True)
class Evidence(Place):
    """A sentence of a source, or two. `source` is its key or position; lines count from 1.

    It may also be a record or a list's item. Only a PDF gives a `page`.
    """

    source: Any
    line: int
    page: int | None = None


@dataclass(frozen=True)
class Claim(Place):
    """A sentence that is "supported" or "contradicted" by its `evidence`, or "not_found".

    One that is not found has no evidence. Its `reasons` are about the `nearest` passage, if any.
    `score` is from 0 to 1, and higher is better supported. `cited` has the further passages that
    were read with that one.
    """

    status: str
    evidence: Evidence | None = None
    nearest: Evidence | None = None
    reasons: tuple[Difference[Place], ...] = ()
    score: float = 0.0
    cited: tuple[Evidence, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        """Plain data, fit for JSON. A source's name, such as a Path, becomes a string."""
        data = asdict(self)
        reasons = [{"kind": x["kind"], "claim": x["a"], "source": x["b"]} for x in data["reasons"]]
        data.update(reasons=reasons, cited=list(data["cited"]))
        for place in filter(None, (data["evidence"], data["nearest"], *data["cited"])):
            if not isinstance(place["source"], str | int):
                place["source"] = str(place["source"])
        return data


@dataclass(frozen=True, repr=False)
class CheckResult:
    """The text's claims in order, and the parts of it that were `skipped` as stating no fact.

    `score` is from 0 to 1, and higher is better supported. A text has `declined` if it claims
    nothing, and says that it cannot answer.
    """

    claims: tuple[Claim, ...]
    skipped: tuple[Place, ...] = ()
    score: float = 0.0
    declined: bool = False

    @property
    def counts(self) -> dict[str, int]:
        """How many claims have each status."""
        return {name: sum(claim.status == name for claim in self.claims) for name in STATUSES}

    @property
    def supported(self) -> bool:
        """Whether every claim is supported. With no claims, only a text that `declined` passes."""
        if not self.claims:
            return self.declined
        return all(claim.status == "supported" for claim in self.claims)

    @property
    def summary(self) -> str:
        """The counts, in words."""
        counts = {**self.counts, **({"skipped": len(self.skipped)} if self.skipped else {})}
        return ", ".join(f"{n:,} {name.replace('_', ' ')}" for name, n in counts.items())

    def to_dict(self) -> dict[str, Any]:
        """Plain data, fit for JSON."""
        return {
            "supported": self.supported,
            "score": self.score,
            "declined": self.declined,
            "counts": self.counts,
            "claims": [claim.to_dict() for claim in self.claims],
            "skipped": list(map(asdict, self.skipped)),
        }

    def to_html(self) -> str:
        """A whole page, with no script, that loads nothing."""
        return page(f"Check: {self.summary}", self._html())

    def _repr_html_(self) -> str:
        return fragment(self._html())

    def _html(self) -> str:
        return claims_html(
            list(map(card_of, self.claims)), self.score, [x.text for x in self.skipped]
        )

    def __iter__(self) -> Iterator[Claim]:
        return iter(self.claims)

    def __len__(self) -> int:
        return len(self.claims)

    def __repr__(self) -> str:
        return f"CheckResult({self.summary})"

    def __str__(self) -> str:
        lines = []
        for claim in self.claims:
            lines.append(f"{claim.status.replace('_', ' '):<14}{clipped(claim.text, 400)}")
            passages = (claim.evidence, *claim.cited) if claim.evidence else ()
            notes = [f"{origin_of(x)}: {clipped(x.text, 400)}" for x in passages]
            notes += [reason.label for reason in claim.reasons]
            for margin, note in zip_longest([f"  {claim.score:.2f}"], notes, fillvalue=""):
                lines.append(f"{margin:<14}{note}".rstrip())
        declines = ": the text declines to answer" * self.declined
        return "\n".join([*lines, "", f"Score {self.score:.2f}{declines}", self.summary])


def origin_of(evidence: Evidence) -> str:
    """The source, and the page or the line, safe to print."""
    is_named = isinstance(evidence.source, str | os.PathLike)
    name = str(evidence.source) if is_named else f"source {evidence.source}"
    where = f"page {evidence.page}" if evidence.page else f"line {evidence.line}"
    return f"{clipped(name, 100)}, {where}"


def card_of(claim: Claim) -> Card:
    """The claim and its passages, as the HTML views take them."""
    first = claim.evidence or claim.nearest
    quotes = [
        Quote(
            x.text,
            marks_in(
                x, (why.source for why in claim.reasons if first and x.source == first.source)
            ),
            f"{origin_of(x)}, characters {x.start:,} to {x.end:,}",
        )
        for x in filter(None, (first, *claim.cited))
    ]
    own = marks_in(claim, (reason.claim for reason in claim.reasons))
    return Card(
        claim.status, claim.score, claim.text, own, quotes, [x.label for x in claim.reasons]
    )
