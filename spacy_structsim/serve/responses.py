"""The results' shapes, for the OpenAPI schema alone. A later release may add fields."""

from typing import Any, Literal

from pydantic import BaseModel

__all__ = ["CheckResult", "Comparison", "DiffResult", "Error", "Health", "Hits", "Ranking"]

Verdict = Literal["same", "different", "unsure"] | None


class Error(BaseModel):
    """The message names the fix."""

    message: str


class Health(BaseModel):
    status: Literal["ok", "down"]
    version: str
    method: str
    workers: int
    index: bool
    needs_key: bool


class Place(BaseModel):
    """A part of a text that was sent. Offsets count Unicode code points."""

    text: str
    start: int
    end: int


class Match(BaseModel):
    a: Place
    b: Place
    similarity: float


class Difference(BaseModel):
    kind: str
    a: Place | None
    b: Place | None
    cost: float


class Comparison(BaseModel):
    method: str
    a: str
    b: str
    score: float
    verdict: Verdict
    probability: float | None
    decided_by: str | None
    coverage: list[float]
    matches: list[Match]
    differences: list[Difference]
    matrices: list[dict[str, Any]]


class Evidence(Place):
    source: int | str
    line: int
    page: int | None


class Reason(BaseModel):
    kind: str
    claim: Place | None
    source: Place | None


class Claim(Place):
    status: Literal["supported", "contradicted", "not_found"]
    score: float
    evidence: Evidence | None
    nearest: Evidence | None
    cited: list[Evidence]
    reasons: list[Reason]


class CheckResult(BaseModel):
    supported: bool
    score: float
    declined: bool
    counts: dict[str, int]
    claims: list[Claim]
    skipped: list[Place]


class Excerpt(Place):
    line: int
    page: int | None
    context: list[str]


class Change(BaseModel):
    status: Literal["same", "reworded", "changed", "unsure", "added", "removed"]
    old: Excerpt | None
    new: Excerpt | None
    moved: bool
    differences: list[Difference]


class DiffResult(BaseModel):
    counts: dict[str, int]
    changes: list[Change]


class Hit(BaseModel):
    id: int | str
    text: str
    score: float
    group: int | str | None
    data: Any
    verdict: Verdict
    differences: list[Difference]


class Hits(BaseModel):
    hits: list[Hit]


class Ranked(BaseModel):
    index: int
    relevance_score: float
    document: dict[str, Any] | None = None


class Ranking(BaseModel):
    id: str
    results: list[Ranked]
    meta: dict[str, Any]
