"""Labelled claims as examples. A source of any length goes through `check`'s own first steps."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from spacy.language import Language

from benchmarks.answer_sets import Answer, Case
from spacy_structsim.jobs.check.reading import (
    answer_document,
    documents_of,
    read_answer,
    read_sources,
)
from spacy_structsim.jobs.texts import component_of
from spacy_structsim.training.examples import Example
from spacy_structsim.verify.verifier import ClaimVerifier

__all__ = ["as_checked", "as_given", "changed_words"]

_SPACED = re.compile(r" ([.,;:!?%)]|'s\b|n't\b)|([($]) ")
_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "`` ": '"', " ''": '"'}
_EDITED = 0.7  # the share of its words that an edited sentence keeps


class _Claim(NamedTuple):
    example: Example
    places: list[tuple[int, int] | None]  # of each word of the hypothesis, in the answer


def as_given(cases: Sequence[Case]) -> Iterator[Example]:
    """For sets whose source is no longer than a premise."""
    for source, _, answers in cases:
        for answer in answers:
            words = () if answer.faithful else None
            texts = map(_untokenised, (source, answer.text))
            yield Example(*texts, _label(answer), unsupported=words)


def as_checked(nlp: Language, cases: Sequence[Case]) -> Iterator[Example]:
    """Each different claim of each case, if the labels tell whether that claim holds."""
    method = component_of(nlp).scorer.method()
    for source, question, answers in cases:
        parsed = read_sources(nlp, documents_of(source))
        if not parsed.sentences:
            continue
        verifier = ClaimVerifier(method, parsed.passages, parsed.contexts)
        read = [(x, _claims(nlp, verifier, x, question, parsed.scopes)) for x in answers]
        true = [claim.example.hypothesis for x, found in read if x.faithful for claim in found]
        examples = (y for answer, found in read for y in _labelled(answer, found, true))
        yield from {example.hypothesis: example for example in examples}.values()


def changed_words(old: str, new: str) -> list[int]:
    """The positions of the words of `new` that `old` lacks at that place."""
    ours, theirs = ([word.strip(".,;:").lower() for word in x.split()] for x in (old, new))
    steps = SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes()
    return [k for step, _, _, start, end in steps if step != "equal" for k in range(start, end)]


def _claims(
    nlp: Language, verifier: ClaimVerifier, answer: Answer, question: str | None, scopes: set[str]
) -> list[_Claim]:
    parsed = read_answer(nlp, answer_document(answer.text), question, scopes)
    found = zip(parsed.sentences, verifier.premises(parsed.passages, question), strict=True)
    return [
        _Claim(
            Example(premise.text, statement.text),
            [tokens and sentence.extent(*tokens) for _, tokens in statement.words],
        )
        for sentence, (statement, premise) in found
    ]


def _labelled(answer: Answer, claims: list[_Claim], true: list[str]) -> Iterator[Example]:
    """With no marked words, a fault is in the one claim that no faithful answer has."""
    if answer.faithful or answer.faults:
        for example, places in claims:
            words = [
                k
                for k, place in enumerate(places)
                if place and any(a < place[1] and place[0] < b for a, b in answer.faults or ())
            ]
            label = _label(answer) if words else "entailment"
            yield example._replace(label=label, unsupported=words)
    elif len(own := [x.example for x in claims if x.example.hypothesis not in true]) == 1:
        text = own[0].hypothesis
        words = min((changed_words(x, text) for x in true), key=len, default=[])
        is_edit = 0 < len(words) <= (1 - _EDITED) * len(text.split())
        yield own[0]._replace(label=_label(answer), unsupported=words if is_edit else None)


def _label(answer: Answer) -> str:
    return answer.label or ("entailment" if answer.faithful else "not_entailment")


def _untokenised(text: str) -> str:
    for old, new in _BRACKETS.items():
        text = text.replace(old, new)
    return _SPACED.sub(r"\1\2", " ".join(text.split()))
