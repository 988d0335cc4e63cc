"""Labelled claims as examples. A source of any length goes through `check`'s own first steps."""

import re
from collections.abc import Iterator, Sequence

from spacy.language import Language

from benchmarks.answer_sets import Case
from spacy_structsim.jobs.check.reading import (
    answer_document,
    documents_of,
    read_answer,
    read_sources,
)
from spacy_structsim.jobs.texts import component_of
from spacy_structsim.jobs.tune.claims import claims_of, label_of, labelled_claims
from spacy_structsim.training.examples import Example
from spacy_structsim.verify.verifier import ClaimVerifier

__all__ = ["as_checked", "as_given"]

_SPACED = re.compile(r" ([.,;:!?%)]|'s\b|n't\b)|([($]) ")
_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "`` ": '"', " ''": '"'}


def as_given(cases: Sequence[Case]) -> Iterator[Example]:
    """For sets whose source is no longer than a premise."""
    for source, _, answers in cases:
        for answer in answers:
            words = () if answer.faithful else None
            texts = map(_untokenised, (source, answer.text))
            yield Example(*texts, label_of(answer), unsupported=words)


def as_checked(nlp: Language, cases: Sequence[Case]) -> Iterator[Example]:
    """Each different claim of each case, if the labels tell whether that claim holds."""
    method = component_of(nlp).scorer.method()
    for source, question, answers in cases:
        parsed = read_sources(nlp, documents_of(source))
        if not parsed.sentences:
            continue
        verifier = ClaimVerifier(method, parsed.passages, parsed.contexts)
        texts = (
            read_answer(nlp, answer_document(x.text), question, parsed.scopes) for x in answers
        )
        read = [(x, claims_of(verifier, y, question)) for x, y in zip(answers, texts, strict=True)]
        true = [claim.example.hypothesis for x, found in read if x.faithful for claim in found]
        examples = (y for answer, found in read for y in labelled_claims(answer, found, true))
        yield from {example.hypothesis: example for example in examples}.values()


def _untokenised(text: str) -> str:
    for old, new in _BRACKETS.items():
        text = text.replace(old, new)
    return _SPACED.sub(r"\1\2", " ".join(text.split()))
