"""Check each sentence of a text against its sources."""

import os
import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span

from spacy_structsim.errors import ArgumentTypeError, InputError
from spacy_structsim.methods.account import STATUSES, Support
from spacy_structsim.methods.base import Context
from spacy_structsim.parallel import Workers
from spacy_structsim.quoting import clipped
from spacy_structsim.render.claims import Card, claims_html
from spacy_structsim.render.page import fragment, page
from spacy_structsim.tasks.arguments import each
from spacy_structsim.tasks.places import Place
from spacy_structsim.tasks.sentences import Sentence, is_clause, read_sentences
from spacy_structsim.tasks.texts import as_text, each_text, verdict_method_of
from spacy_structsim.text.blocks import blocks_of
from spacy_structsim.text.elements import Document
from spacy_structsim.text.reading import document_of
from spacy_structsim.text.traced import Range
from spacy_structsim.text.wordings import Wording, claimed, scopes_of, stated

__all__ = ["CheckResult", "Claim", "Evidence", "Reason", "check"]


@dataclass(frozen=True)
class Evidence(Place):
    """A sentence of a source, or two. `source` is its key or position; lines count from 1.

    It may also be a record or a list's item. Only a PDF gives a `page`.
    """

    source: Any
    line: int
    page: int | None = None


@dataclass(frozen=True)
class Reason:
    """One thing that stands against a claim, with its place in the text and in the source."""

    kind: str
    claim: Place | None
    source: Place | None

    @property
    def label(self) -> str:
        """The kind and the phrases, safe to print: `number: "50 mg" vs "500 mg"`."""
        phrases = (f'"{clipped(side.text)}"' for side in (self.claim, self.source) if side)
        return f"{self.kind}: {' vs '.join(phrases)}{' in the source' * (not self.claim)}"


@dataclass(frozen=True)
class Claim(Place):
    """A sentence that is "supported" or "contradicted" by its `evidence`, or "not_found".

    One that is not found has no evidence. Its `reasons` are about the `nearest` passage, if any.
    """

    status: str
    evidence: Evidence | None = None
    nearest: Evidence | None = None
    reasons: tuple[Reason, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        """Plain data, fit for JSON. A source's name, such as a Path, becomes a string."""
        data = {**asdict(self), "reasons": [asdict(reason) for reason in self.reasons]}
        for place in filter(None, (data["evidence"], data["nearest"])):
            if not isinstance(place["source"], str | int):
                place["source"] = str(place["source"])
        return data


@dataclass(frozen=True, repr=False)
class CheckResult:
    """The text's claims in order, and the parts of it that were `skipped` as stating no fact."""

    claims: tuple[Claim, ...]
    skipped: tuple[Place, ...] = ()

    @property
    def counts(self) -> dict[str, int]:
        """How many claims have each status."""
        return {name: sum(claim.status == name for claim in self.claims) for name in STATUSES}

    @property
    def supported(self) -> bool:
        """Whether every claim is supported. A text that claims nothing does not pass."""
        return bool(self.claims) and all(claim.status == "supported" for claim in self.claims)

    @property
    def summary(self) -> str:
        """The counts, in words."""
        counts = {**self.counts, **({"skipped": len(self.skipped)} if self.skipped else {})}
        return ", ".join(f"{n:,} {name.replace('_', ' ')}" for name, n in counts.items())

    def to_dict(self) -> dict[str, Any]:
        """Plain data, fit for JSON."""
        return {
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
        return claims_html(list(map(_card, self.claims)), [x.text for x in self.skipped])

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
            if found := claim.evidence:
                lines.append(f"{'':<14}{_origin(found)}: {clipped(found.text, 400)}")
            lines += [f"{'':<14}{reason.label}" for reason in claim.reasons]
        return "\n".join([*lines, "", self.summary])


def check(
    nlp: Language,
    text: str | Document | Iterable[str],
    source: str | Document | Iterable[str | Document] | Mapping[Any, str | Document],
    *,
    workers: int = 1,
    progress: Callable[[str], None] | None = None,
) -> CheckResult:
    """Find out whether the sources support each sentence of `text`.

    `source` is one text, a list of texts, or texts by name. Each is plain text, Markdown, HTML,
    JSON, or what `read_document` gives. A list for `text` is read as its paragraphs, joined by
    blank lines. `workers` processes parse; `progress` is told of each step.
    """
    method, report = verdict_method_of(nlp, "check"), progress or (lambda step: None)
    if not callable(report):
        raise ArgumentTypeError(f"progress must be a function, such as print, not {progress!r}.")
    if not _is_one(text):
        text = "\n\n".join(each_text(text, "text"))
    sources, answer = _sources(source), _document(text, "text")
    blocks = [blocks_of(document) for document in sources.values()]
    scopes = scopes_of([block for found in blocks for block in found])
    claims, skipped = claimed(blocks_of(answer), answer.text, partial(is_clause, nlp), scopes)
    texts = [claims, *(list(stated(found)) for found in blocks)]
    with Workers(nlp, workers=workers) as pool:
        sentences = list(read_sentences(nlp, texts, pool, report))
    ours = [sentence for sentence in sentences if not sentence.owner]
    if not (ours or skipped) or len(ours) == len(sentences):
        empty = "source" if ours or skipped else "text to check"
        raise InputError(f"The {empty} has no words. Give at least one sentence.")
    shelved, origins = sentences[len(ours) :], [_Origin(*item) for item in sources.items()]
    shelf = method.shelve([x.passage for x in shelved], [_context(x.wording) for x in shelved])
    found: dict[Range, Claim] = {}
    supports = shelf.supports([x.passage for x in ours])
    for count, (own, support) in enumerate(zip(ours, supports, strict=True), 1):
        report(f"Checking sentence {count:,} of {len(ours):,}")
        theirs = shelved[support.passage]
        claim = _claim(answer.text, own, support, theirs, origins[theirs.owner - 1])
        key = claim.start, claim.end  # the wordings of one claim have one place
        found[key] = min(found.get(key, claim), claim, key=lambda x: STATUSES.index(x.status))
    return CheckResult(tuple(found.values()), tuple(_place(answer.text, x) for x in skipped))


class _Origin:
    """A source, with the means to say where in it a passage stands."""

    def __init__(self, name: Any, document: Document) -> None:
        self.text, self._name, self._document = document.text, name, document
        self._line_starts = [found.end() for found in re.finditer(r"\r\n?|\n", document.text)]

    def evidence(self, extent: Range) -> Evidence:
        place = _place(self.text, extent)
        line = 1 + bisect_right(self._line_starts, place.start)
        page = self._document.page_at(place.start)
        return Evidence(**vars(place), source=self._name, line=line, page=page)


def _context(wording: Wording) -> Context:
    return Context("\n".join(wording.block.headings), wording.asserted)


def _is_one(value: object) -> bool:
    """Whether the argument is meant as one text, though it may be of the wrong type."""
    return isinstance(value, str | bytes | Doc | Span) or not isinstance(value, Iterable)


def _document(value: Any, where: str) -> Document:
    return value if isinstance(value, Document) else document_of(as_text(value, where))


def _sources(source: Any) -> dict[Any, Document]:
    if isinstance(source, os.PathLike):
        raise ArgumentTypeError(
            "source is a path. Pass the file's content: path.read_text(), or read_document(path) "
            "for a PDF or a docx file."
        )
    if _is_one(source):
        return {0: _document(source, "source")}
    named = source.items() if isinstance(source, Mapping) else enumerate(each(source, "source"))
    return {name: _document(text, f"source[{name!r}]") for name, text in named}


def _place(text: str, extent: Range) -> Place:
    """The place, with the marks that open or close an emphasis inside it."""
    start, end = extent
    for mark in ("**", "__", "*", "`"):
        if text.count(mark, start, end) % 2:
            if text.endswith(mark, 0, start):
                start -= len(mark)
            elif text.startswith(mark, end):
                end += len(mark)
    return Place(text[start:end], start, end)


def _claim(text: str, own: Sentence, support: Support, theirs: Sentence, origin: _Origin) -> Claim:
    place = vars(_place(text, own.extent(own.passage.start, own.passage.end, whole=True)))
    if support.status == "not_found" and not support.related:
        return Claim(**place, status=support.status)
    evidence = origin.evidence(theirs.extent(*support.bounds, whole=True))
    reasons = tuple(
        Reason(
            kind,
            here and _place(text, own.extent(*here)),
            there and _place(origin.text, theirs.extent(*there)),
        )
        for kind, here, there in support.objections
    )
    if support.status == "not_found":
        return Claim(**place, status=support.status, nearest=evidence, reasons=reasons)
    return Claim(**place, status=support.status, evidence=evidence, reasons=reasons)


def _origin(evidence: Evidence) -> str:
    name = evidence.source if isinstance(evidence.source, str) else f"source {evidence.source}"
    where = f"page {evidence.page}" if evidence.page else f"line {evidence.line}"
    return f"{clipped(name, 100)}, {where}"


def _card(claim: Claim) -> Card:
    def marks(whole: Place, places: Iterable[Place | None]) -> list[tuple[int, int]]:
        return [(x.start - whole.start, x.end - whole.start) for x in places if x]

    card = Card(claim.status, claim.text, marks(claim, (reason.claim for reason in claim.reasons)))
    if (shown := claim.evidence or claim.nearest) is None:
        return card
    return card._replace(
        passage=shown.text,
        passage_marks=marks(shown, (reason.source for reason in claim.reasons)),
        origin=f"{_origin(shown)}, characters {shown.start:,} to {shown.end:,}",
        reasons=[reason.label for reason in claim.reasons],
    )
