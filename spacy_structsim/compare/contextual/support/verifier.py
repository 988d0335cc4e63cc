"""What the encoder and the judge say of the claims of one answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from spacy_structsim.compare.aligned.support.sentence_index import Examination, SentenceIndex
from spacy_structsim.compare.aligned.support.vocabulary import content_words
from spacy_structsim.compare.base import Passage
from spacy_structsim.compare.contextual.evidence import judgements, unit_vectors
from spacy_structsim.compare.contextual.support.hypotheses import Hypothesis, hypotheses_of
from spacy_structsim.compare.contextual.support.premises import covering, premise_of, widened
from spacy_structsim.models.base import Encoder, Judge

__all__ = ["ClaimJudgment", "ClaimVerifier", "Entailment"]

_SETTLED = 0.8  # a probability of entailment for which no further evidence is read


@dataclass
class Entailment:
    """One statement, the sentences that were read for it, and the judge's probabilities."""

    statement: Hypothesis
    cosines: dict[int, float]
    evidence: list[int]
    entailment: float = 0.0
    contradiction: float = 0.0


class ClaimJudgment(NamedTuple):
    """The first entailment is on the whole claim, and any others are on its clauses."""

    examination: Examination
    entailments: list[Entailment]


class ClaimVerifier:
    """Only sentences that bear on some claim are encoded, so a long source costs no more."""

    def __init__(self, index: SentenceIndex, encoder: Encoder, judge: Judge | None) -> None:
        self._index, self._encoder, self._judge = index, encoder, judge
        self._vectors: dict[int, NDArray[np.float32]] = {}

    def verify(self, claims: Sequence[Passage], question: str | None) -> list[ClaimJudgment]:
        """A claim that a source has word for word needs no model, and gets no entailments."""
        index, texts = self._index, self._index.texts
        judgments = [ClaimJudgment(found, []) for found in index.examine(claims, question)]
        asked = [
            (judgment, statement)
            for judgment, claim in zip(judgments, claims, strict=True)
            if not judgment.examination.is_verbatim
            for statement in hypotheses_of(judgment.examination.claim, claim.parse, question)
        ]
        near = {k for judgment, _ in asked for k in self._near(judgment)}
        new = sorted(k for k in near if k not in self._vectors)
        strings = [*(x.text for _, x in asked), *(texts[k].written() for k in new)]
        vectors = unit_vectors(self._encoder, strings)
        self._vectors.update(zip(new, vectors[len(asked) :], strict=True))
        for (judgment, statement), vector in zip(asked, vectors, strict=False):
            cosines = {k: round(float(self._vectors[k] @ vector), 4) for k in self._near(judgment)}
            evidence = covering(_keys(judgment.examination, statement), texts, cosines)
            judgment.entailments.append(Entailment(statement, cosines, evidence))
        if self._judge is not None:
            entailments = [x for judgment in judgments for x in judgment.entailments if x.evidence]
            self._ask(self._judge, [(x, x.evidence) for x in entailments])
            further = ((x, widened(x.evidence, texts, x.cosines)) for x in entailments)
            self._ask(
                self._judge,
                [
                    (x, more)
                    for x, more in further
                    if x.entailment < _SETTLED and more != x.evidence
                ],
            )
        return judgments

    def _near(self, judgment: ClaimJudgment) -> list[int]:
        return [k for k in judgment.examination.candidates if self._index.contexts[k].asserted]

    def _ask(self, judge: Judge, cases: list[tuple[Entailment, list[int]]]) -> None:
        """Each keeps the evidence that speaks most for its statement."""
        premises = [premise_of(x, self._index.texts, self._index.contexts) for _, x in cases]
        found = judgements(judge, premises, [result.statement.text for result, _ in cases])
        for (result, evidence), probabilities in zip(cases, found.tolist(), strict=True):
            entailment, _, contradiction = probabilities[:: -1 if result.statement.denied else 1]
            if entailment > result.entailment:
                result.evidence = evidence
                result.entailment, result.contradiction = entailment, contradiction


def _keys(found: Examination, statement: Hypothesis) -> set[str]:
    claim = found.claim
    own = {claim.keys[i] for i in content_words(claim) if claim.extents[i][0] in statement.tokens}
    return own | found.asked
