"""Check each sentence of a text against its sources."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass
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
from spacy_structsim.tasks.places import Place
from spacy_structsim.tasks.sentences import Sentence, read_sentences
from spacy_structsim.tasks.texts import as_text, clean, each_text, verdict_method_of

__all__ = ["CheckResult", "Claim", "Evidence", "Reason", "check"]


@dataclass(frozen=True)
class Evidence(Place):
    """A sentence of a source, or two. `source` is its key or position; lines count from 1."""

    source: Any
    line: int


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
    """The text's sentences, in order."""

    claims: tuple[Claim, ...]

    @property
    def counts(self) -> dict[str, int]:
        """How many claims have each status."""
        return {name: sum(claim.status == name for claim in self.claims) for name in STATUSES}

    @property
    def supported(self) -> bool:
        """Whether every claim is supported."""
        return all(claim.status == "supported" for claim in self.claims)

    @property
    def summary(self) -> str:
        """The counts, in words."""
        return ", ".join(f"{n:,} {name.replace('_', ' ')}" for name, n in self.counts.items())

    def to_dict(self) -> dict[str, Any]:
        """Plain data, fit for JSON."""
        return {"counts": self.counts, "claims": [claim.to_dict() for claim in self.claims]}

    def to_html(self) -> str:
        """A whole page, with no script, that loads nothing."""
        return page(f"Check: {self.summary}", claims_html(list(map(_card, self.claims))))

    def _repr_html_(self) -> str:
        return fragment(claims_html(list(map(_card, self.claims))))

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
    text: str | Iterable[str],
    source: str | Iterable[str] | Mapping[Any, str],
    *,
    workers: int = 1,
    progress: Callable[[str], None] | None = None,
) -> CheckResult:
    """Find out whether the sources support each sentence of `text`.

    `source` is one text, a list of texts, or texts by name. A list for `text` is read as its
    paragraphs, joined by blank lines. `workers` processes parse; `progress` is told of each step.
    """
    method, report = verdict_method_of(nlp, "check"), progress or (lambda step: None)
    if not callable(report):
        raise ArgumentTypeError(f"progress must be a function, such as print, not {progress!r}.")
    if not _is_one(text):
        text = "\n\n".join(each_text(text, "text"))
    sources = _sources(source)
    texts = [clean(as_text(text, "text")), *map(clean, sources.values())]
    with Workers(nlp, workers=workers) as pool:
        sentences = list(read_sentences(nlp, texts, pool, report))
    claims = [sentence for sentence in sentences if not sentence.owner]
    if not claims or len(claims) == len(sentences):
        empty = "source" if claims else "text to check"
        raise InputError(f"The {empty} has no words. Give at least one sentence.")
    shelved, names = sentences[len(claims) :], [None, *sources]
    shelf = method.shelve([sentence.passage for sentence in shelved], [Context()] * len(shelved))
    found: list[Claim] = []
    for claim, support in zip(claims, shelf.supports([x.passage for x in claims]), strict=True):
        report(f"Checking sentence {len(found) + 1:,} of {len(claims):,}")
        sentence = shelved[support.passage]
        found.append(_claim(claim, support, sentence, names[sentence.owner]))
    return CheckResult(tuple(found))


def _is_one(value: object) -> bool:
    """Whether the argument is meant as one text, though it may be of the wrong type."""
    return isinstance(value, str | bytes | Doc | Span) or not isinstance(value, Iterable)


def _sources(source: Any) -> dict[Any, str]:
    if isinstance(source, os.PathLike):
        raise ArgumentTypeError("source is a path. Pass the file's content: path.read_text().")
    if _is_one(source):
        return {0: as_text(source, "source")}
    if isinstance(source, Mapping):
        return {name: as_text(text, f"source[{name!r}]") for name, text in source.items()}
    return dict(enumerate(each_text(source, "source")))


def _claim(claim: Sentence, support: Support, sentence: Sentence, source: Any) -> Claim:
    own = vars(claim.place(claim.passage.start, claim.passage.end))
    if support.status == "not_found" and not support.related:
        return Claim(**own, status=support.status)
    theirs = sentence.place(*support.bounds)
    before = sentence.cleaned.original[: theirs.start]
    line = 1 + before.count("\n") + before.count("\r") - before.count("\r\n")
    evidence = Evidence(**vars(theirs), source=source, line=line)
    reasons = tuple(
        Reason(kind, here and claim.place(*here), there and sentence.place(*there))
        for kind, here, there in support.objections
    )
    if support.status == "not_found":
        return Claim(**own, status=support.status, nearest=evidence, reasons=reasons)
    return Claim(**own, status=support.status, evidence=evidence, reasons=reasons)


def _origin(evidence: Evidence) -> str:
    name = evidence.source if isinstance(evidence.source, str) else f"source {evidence.source}"
    return f"{clipped(name, 100)}, line {evidence.line}"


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
