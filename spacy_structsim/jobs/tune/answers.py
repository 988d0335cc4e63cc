"""Answers that are labelled as faithful to their sources or not."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from spacy.language import Language

from spacy_structsim.compare.results import Scores
from spacy_structsim.errors import InputError
from spacy_structsim.jobs.check.many import Answer
from spacy_structsim.jobs.check.reading import (
    ParsedAnswer,
    answer_document,
    documents_of,
    read_answer,
    read_sources,
)
from spacy_structsim.jobs.tune.claims import claims_of, labelled_claims
from spacy_structsim.jobs.tune.rows import Keys, Outcome
from spacy_structsim.models.base import Judge
from spacy_structsim.quoting import clipped
from spacy_structsim.training.examples import Example
from spacy_structsim.verify.verifier import ClaimVerifier
from spacy_structsim.verify.weights import overall

__all__ = ["LabelledAnswers"]


class _Label(NamedTuple):
    faithful: bool
    faults: None = None
    label: None = None


class LabelledAnswers:
    """`LabelledRows`, for `check`'s `supported`."""

    name, cut = "answers", "claims"

    def __init__(
        self, nlp: Language, method: Any, answers: Sequence[Answer], labels: Scores
    ) -> None:
        self._nlp, self._method, self._answers, self.labels = nlp, method, answers, labels
        self._sources = [
            tuple(x if isinstance(x, str) else x.text for x in answer.sources.values())
            for answer in answers
        ]

    def keys(self) -> dict[str, Keys]:
        return {
            "source": [[x for x in texts if x.strip()] for texts in self._sources],
            "set of sources": [[frozenset(texts)] for texts in self._sources],
            "answer": [[(x.question, x.text)] for x in self._answers],
        }

    def examples(self, rows: Sequence[int]) -> Iterator[tuple[int, list[Example]]]:
        """Where the labels do not tell which claim is at fault, the least supported is blamed."""
        for verifier, answers in self._by_source(rows):
            if verifier is None:
                yield from ((row, []) for row in answers)
                continue
            read = {k: claims_of(verifier, x, self._question(k)) for k, x in answers.items()}
            true = [x.example.hypothesis for k in read if self.labels[k] for x in read[k]]
            for row, claims in read.items():
                found = list(labelled_claims(_Label(bool(self.labels[row])), claims, true))
                own = [k for k, x in enumerate(claims) if x.example.hypothesis not in true]
                if own and not found:
                    said = verifier.margins(answers[row].passages, self._question(row))
                    worst = claims[min(own, key=said.__getitem__)].example
                    found = [worst._replace(label="not_entailment")]
                yield row, found

    def outcomes(
        self, rows: Sequence[int], judges: Sequence[Judge]
    ) -> Iterator[tuple[int, list[Outcome]]]:
        for verifier, answers in self._by_source(rows):
            for row, answer in answers.items():
                if verifier is None or not answer.sentences:
                    fixed = (1.0, math.inf) if answer.declined else (0.0, -math.inf)
                    yield row, [fixed] * len(judges)
                    continue
                asked = answer.passages, self._question(row)
                found = (verifier.with_judge(judge).margins(*asked) for judge in judges)
                yield row, [(overall([x for x, _ in y]), min(x for _, x in y)) for y in found]

    def _question(self, row: int) -> str | None:
        return self._answers[row].question

    def _by_source(
        self, rows: Sequence[int]
    ) -> Iterator[tuple[ClaimVerifier | None, dict[int, ParsedAnswer]]]:
        """Each set of sources is read once, with its answers. It has no verifier if it is empty."""
        together = defaultdict(list)
        for row in rows:
            together[self._sources[row]].append(row)
        for own in together.values():
            answer, parsed = self._answers[own[0]], {}
            try:
                sources = read_sources(self._nlp, documents_of(answer.sources))
                for row in own:
                    answer = self._answers[row]
                    text = answer_document(answer.text)
                    parsed[row] = read_answer(self._nlp, text, answer.question, sources.scopes)
            except InputError as error:
                raise InputError(
                    f'The answer "{clipped(answer.text, 60)}" or its sources: {error}'
                ) from error
            if sources.sentences:
                yield ClaimVerifier(self._method, sources.passages, sources.contexts), parsed
            else:
                yield None, parsed
