"""What the encoder and the judge say of the claims of one answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from spacy_structsim.compare.aligned.support.shelf import Examination, SentenceIndex
from spacy_structsim.compare.aligned.support.stock import content_words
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
    """The first opinion is on the whole claim, and any others are on its clauses."""

    examination: Examination
    opinions: list[Entailment]


class ClaimVerifier:
    """Only sentences that bear on some claim are encoded, so a long source costs no more."""

    def __init__(self, shelf: SentenceIndex, encoder: Encoder, judge: Judge | None) -> None:
        self._shelf, self._encoder, self._judge = shelf, encoder, judge
        self._vectors: dict[int, NDArray[np.float32]] = {}

    def hear(self, claims: Sequence[Passage], question: str | None) -> list[ClaimJudgment]:
        """A claim that a source has word for word needs no model, and gets no opinion."""
        shelf, texts = self._shelf, self._shelf.texts
        hearings = [ClaimJudgment(found, []) for found in shelf.examine(claims, question)]
        asked = [
            (hearing, statement)
            for hearing, claim in zip(hearings, claims, strict=True)
            if not hearing.examination.is_verbatim
            for statement in hypotheses_of(hearing.examination.claim, claim.parse, question)
        ]
        near = {k for hearing, _ in asked for k in self._near(hearing)}
        new = sorted(k for k in near if k not in self._vectors)
        strings = [*(x.text for _, x in asked), *(texts[k].written() for k in new)]
        vectors = unit_vectors(self._encoder, strings)
        self._vectors.update(zip(new, vectors[len(asked) :], strict=True))
        for (hearing, statement), vector in zip(asked, vectors, strict=False):
            cosines = {k: round(float(self._vectors[k] @ vector), 4) for k in self._near(hearing)}
            evidence = covering(_keys(hearing.examination, statement), texts, cosines)
            hearing.opinions.append(Entailment(statement, cosines, evidence))
        if self._judge is not None:
            opinions = [x for hearing in hearings for x in hearing.opinions if x.evidence]
            self._rule(self._judge, [(x, x.evidence) for x in opinions])
            further = ((x, widened(x.evidence, texts, x.cosines)) for x in opinions)
            self._rule(
                self._judge,
                [
                    (x, more)
                    for x, more in further
                    if x.entailment < _SETTLED and more != x.evidence
                ],
            )
        return hearings

    def _near(self, hearing: ClaimJudgment) -> list[int]:
        return [k for k in hearing.examination.candidates if self._shelf.contexts[k].asserted]

    def _rule(self, judge: Judge, cases: list[tuple[Entailment, list[int]]]) -> None:
        """Each opinion keeps the evidence that speaks most for its statement."""
        premises = [premise_of(x, self._shelf.texts, self._shelf.contexts) for _, x in cases]
        found = judgements(judge, premises, [opinion.statement.text for opinion, _ in cases])
        for (opinion, evidence), probabilities in zip(cases, found.tolist(), strict=True):
            entailment, _, contradiction = probabilities[:: -1 if opinion.statement.denied else 1]
            if entailment > opinion.entailment:
                opinion.evidence = evidence
                opinion.entailment, opinion.contradiction = entailment, contradiction


def _keys(found: Examination, statement: Hypothesis) -> set[str]:
    claim = found.claim
    own = {claim.keys[i] for i in content_words(claim) if claim.extents[i][0] in statement.tokens}
    return own | found.asked
