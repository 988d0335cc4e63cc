"""Sources in an index, and what the verifier says of claims, as places in the user's own texts."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from spacy.language import Language

from spacy_structsim.compare.results import Extent
from spacy_structsim.documents.elements import Document
from spacy_structsim.documents.mapped import Range
from spacy_structsim.errors import InputError, SettingsError
from spacy_structsim.jobs.arguments import Progress, as_progress, silent
from spacy_structsim.jobs.check.reading import (
    ParsedAnswer,
    ParsedSources,
    answer_document,
    documents_of,
    read_answer,
    read_sources,
)
from spacy_structsim.jobs.check.results import CheckResult, Claim, Evidence
from spacy_structsim.jobs.places import Locator, Place
from spacy_structsim.jobs.sentences import Sentence
from spacy_structsim.jobs.texts import as_text, component_of
from spacy_structsim.verify.verifier import ClaimVerifier, Support, fetch_models
from spacy_structsim.verify.weights import overall

__all__ = [
    "SourceTexts",
    "Sources",
    "as_question",
    "check",
    "check_document",
    "checking_method",
    "prepare_sources",
]

SourceTexts = str | Document | Iterable[str | Document] | Mapping[Any, str | Document]

_NO_WORDS = "The {} has no words. Give at least one sentence."


class Sources:
    """What `prepare_sources` gives. Pass it to `check` as the source, from any thread."""

    def __init__(self, nlp: Language, parsed: ParsedSources) -> None:
        method = checking_method(nlp)
        self._nlp, self._parsed = nlp, parsed
        self._origins = [(name, Locator(document)) for name, document in parsed.documents.items()]
        self._verifier = (
            ClaimVerifier(method, parsed.passages, parsed.contexts) if parsed.sentences else None
        )

    def __repr__(self) -> str:
        return f"Sources({len(self._origins):,} texts, {len(self._parsed.sentences):,} sentences)"

    def _result(self, answer: ParsedAnswer, question: str | None, show: Progress) -> CheckResult:
        claims = []
        for count, claim in enumerate(self._claims(answer, question), 1):
            show(f"Checking sentence {count:,} of {len(answer.sentences):,}")
            claims.append(claim)
        score = overall([claim.score for claim in claims]) if claims else float(answer.declined)
        skipped = tuple(_place(answer.text, x) for x in answer.skipped)
        return CheckResult(tuple(claims), skipped, score, answer.declined)

    def _claims(self, answer: ParsedAnswer, question: str | None) -> Iterator[Claim]:
        bare = [Claim(**vars(_place(answer.text, x)), status="not_found") for x in answer.extents]
        if self._verifier is None:
            yield from bare
            return
        supports = self._verifier.supports(answer.passages, question)
        for claim, own, support in zip(bare, answer.sentences, supports, strict=True):
            claim = replace(claim, status=support.status, score=float(support.score))
            yield self._grounded(claim, answer.text, own, support)

    def _grounded(self, claim: Claim, text: str, own: Sentence, support: Support) -> Claim:
        """The claim with its passages and its reasons. With no passage near, only its own part."""

        def in_claim(tokens: Extent) -> Place:
            return _place(text, own.extent(*tokens))

        is_found = support.status != "not_found"
        if not (is_found or support.related):
            gaps = (x for x in support.objections if x.a and not x.b)
            faults = (x.placed(in_claim, in_claim) for x in gaps)
            return replace(claim, reasons=tuple(faults))
        theirs = self._parsed.sentences[support.passage]
        source = self._origins[theirs.owner][1].text
        reasons = tuple(
            x.placed(in_claim, lambda tokens: _place(source, theirs.extent(*tokens)))
            for x in support.objections
        )
        shown = [self._evidence(support.passage)]
        for more in map(self._evidence, support.cited):  # a record's fields may show one place
            if not any(_holds(x, more) for x in shown):
                shown.append(more)
        claim = replace(claim, reasons=reasons, cited=tuple(shown[1:]))
        return replace(claim, evidence=shown[0]) if is_found else replace(claim, nearest=shown[0])

    def _evidence(self, number: int) -> Evidence:
        sentence = self._parsed.sentences[number]
        start, end = sentence.passage.start, sentence.passage.end
        name, lines = self._origins[sentence.owner]
        place = _place(lines.text, sentence.extent(start, end, whole=True))
        line, page = lines.line_and_page(place.start)
        return Evidence(**vars(place), source=name, line=line, page=page)


def checking_method(nlp: Language) -> Any:
    """`contextual`, whatever the pipeline's own method. Models that cannot be had fail here."""
    method: Any = component_of(nlp).scorer.method("contextual")
    fetch_models(method)
    return method


def prepare_sources(
    nlp: Language,
    source: SourceTexts,
    *,
    workers: int = 1,
    progress: Progress | None = None,
) -> Sources:
    """Parse and index sources once, to `check` many texts against.

    Args:
        nlp: A pipeline with `struct_sim`, as `load` gives.
        source: One text, a list of texts, or texts by name, as for `check`.
        workers: How many local processes parse; -1 is one for each core.
        progress: Is called with a line of text for each step.
    """
    checking_method(nlp)
    parsed = read_sources(nlp, documents_of(source), workers, as_progress(progress))
    if not (parsed.sentences or parsed.has_asides):
        raise InputError(_NO_WORDS.format("source"))
    return Sources(nlp, parsed)


def check(
    nlp: Language,
    text: str | Document | Iterable[str],
    source: SourceTexts | Sources,
    question: str | None = None,
    *,
    workers: int = 1,
    progress: Progress | None = None,
) -> CheckResult:
    """Find out whether the sources support each sentence of a text.

    Each text is plain text, Markdown, HTML, JSON, or what `read_document` gives.

    Args:
        nlp: A pipeline with `struct_sim`, as `load` gives.
        text: What to check. A list is read as its paragraphs, joined by blank lines.
        source: One text, a list of texts, texts by name, or what `prepare_sources` gives.
        question: The question that `text` answers, if any.
        workers: How many local processes parse; -1 is one for each core.
        progress: Is called with a line of text for each step.
    """
    component_of(nlp)
    show, answer, question = as_progress(progress), answer_document(text), as_question(question)
    if not any(map(str.isalnum, answer.text)):
        raise InputError(_NO_WORDS.format("text to check"))
    if not isinstance(source, Sources):
        source = prepare_sources(nlp, source, workers=workers, progress=show)
    elif source._nlp is not nlp:
        raise SettingsError(
            "These sources were prepared with another pipeline. Pass that one, or call "
            "prepare_sources with this one."
        )
    result = check_document(source, answer, question, workers, show)
    if not (result.claims or result.skipped):
        raise InputError(_NO_WORDS.format("text to check"))
    return result


def check_document(
    sources: Sources,
    answer: Document,
    question: str | None,
    workers: int = 1,
    progress: Progress = silent,
) -> CheckResult:
    """`check`, where the answer or the sources may have no words."""
    parsed = read_answer(sources._nlp, answer, question, sources._parsed.scopes, workers, progress)
    return sources._result(parsed, question, progress)


def as_question(value: Any, where: str = "question") -> str | None:
    """The question, or None for a blank one."""
    return None if value is None else as_text(value, where).strip() or None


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


def _holds(outer: Evidence, inner: Evidence) -> bool:
    return outer.source == inner.source and outer.start <= inner.start <= inner.end <= outer.end
