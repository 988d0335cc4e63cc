"""A claim's status and score, from what the rules and the models say of it."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from spacy_structsim.compare.aligned.support.scoring import ClaimModel, shipped_claim_model
from spacy_structsim.compare.aligned.support.sentence_index import Examination, SentenceIndex
from spacy_structsim.compare.base import Passage
from spacy_structsim.compare.contextual.support.verifier import (
    ClaimJudgment,
    ClaimVerifier,
    Entailment,
)
from spacy_structsim.compare.results import Difference, Support
from spacy_structsim.models.base import Encoder, Judge

__all__ = ["JudgedIndex", "decide", "judged_features"]

_SUREST = 6.0  # log odds, beyond which the judge's probabilities are not told apart
_AGREES, _ACCUSES = 0.9, 0.98  # probabilities of contradiction: with one of `_CHANGES`, and without
_DOUBTED = 0.3  # the highest score of a claim that the judge accuses
_ON_TOPIC = 0.4  # a cosine, from which a passage is worth showing and may contradict
_MOST_WORDS = 0.7
_WITHHELD = 0.5  # the highest score of a claim that no model may pass
_WITHHOLDING = ("binding", "new name", "name left open", "new figure")
_PLAIN_CHANGES = ("new figure", "number nearby", "flipped words")
_CHANGES = (*_PLAIN_CHANGES, "new name", "entity nearby", "negation nearby", "antonym nearby")


class JudgedIndex:
    """`aligned`'s index, with the models' word on each claim that no source has verbatim."""

    def __init__(self, index: SentenceIndex, encoder: Encoder, judge: Judge | None) -> None:
        self._texts, self.verifier = index.texts, ClaimVerifier(index, encoder, judge)
        self._model = shipped_claim_model("contextual" if judge else "contextual without a judge")

    def supports(self, claims: Sequence[Passage], question: str | None = None) -> Iterator[Support]:
        for judgment in self.verifier.verify(claims, question):
            status, score = decide(self._model, judged_features(judgment), len(claims))
            yield self._support(judgment, status)._replace(score=score)

    def overall(self, scores: Sequence[float]) -> float:
        return self._model.overall(scores)

    def _support(self, judgment: ClaimJudgment, status: str) -> Support:
        """The rules' passage and reasons where they decided, and else what the judge read."""
        found, entailments = judgment
        by_rules = found.support._replace(status=status)
        stands = status == found.support.status != "not_found" or found.features["binding"]
        if stands or not any(x.evidence for x in entailments):
            return by_rules
        worst = min(entailments[1:] or entailments, key=lambda x: x.entailment - x.contradiction)
        read = entailments if status == "supported" else [worst, entailments[0]]
        first, *more = dict.fromkeys(k for x in read for k in x.evidence)
        objections = () if status == "supported" else _objections(found, worst, first, status)
        related = found.judgement.related or worst.cosines.get(first, 0.0) >= _ON_TOPIC
        bounds = self._texts[first].bounds
        return Support(status, first, bounds, objections, related, cited=tuple(more))


def judged_features(judgment: ClaimJudgment) -> dict[str, float]:
    """The rules' features and the models'. Each is higher for a better supported claim."""
    found, entailments = judgment
    if not entailments:
        certain = dict.fromkeys(("entailment", "weakest clause", "no contradiction"), 1.0)
        return found.features | certain | {"cosine": 1.0, "judged": 0.0}
    whole, clauses = entailments[0], entailments[1:] or entailments
    return found.features | {
        "entailment": _odds(whole.entailment),
        "weakest clause": _odds(min(x.entailment for x in clauses)),
        "no contradiction": -_odds(max(x.contradiction for x in clauses)),
        "cosine": max(whole.cosines.values(), default=0.0),
        "judged": float(whole.entailment + whole.contradiction > 0),
    }


def decide(model: ClaimModel, features: Mapping[str, float], claims: int) -> tuple[str, float]:
    """The status and the score of one of so many claims of an answer."""
    probability, against = model.probability(features), -features["no contradiction"]
    if features["supported"] and not (features["short answer"] and features["judged"]):
        return "supported", probability
    if any(features[name] for name in _WITHHOLDING):
        probability = min(probability, _WITHHELD)
    elif probability >= model.cut(claims):
        return "supported", probability
    if features["contradicted"]:
        is_accused = against >= 0 or not features["judged"]
    else:
        is_accused = probability < _DOUBTED and against >= _odds_to_accuse(features)
    return "contradicted" if is_accused else "not_found", probability


def _odds_to_accuse(features: Mapping[str, float]) -> float:
    """The more that the words show of a change, the less sure of it the judge need be."""
    if features["words nearby"] < 0.5 or not features["judged"]:
        return math.inf
    # Where the rules veto and yet do not accuse, the figure may be derived: "half" of twelve.
    if any(features[name] for name in _PLAIN_CHANGES) and not features["binding"]:
        return 0.0
    if features["share of new words"] < -0.25 or features["cosine"] < _ON_TOPIC:
        return math.inf
    return _odds(_AGREES if any(features[name] for name in _CHANGES) else _ACCUSES)


def _odds(probability: float) -> float:
    """Log odds, from -1 to 1."""
    odds = math.log(max(probability, 1e-9) / max(1 - probability, 1e-9))
    return max(-1.0, min(1.0, odds / _SUREST))


def _objections(
    found: Examination, worst: Entailment, passage: int, status: str
) -> tuple[Difference, ...]:
    """Words that no source has, conflicts with the passage, or else the least supported clause."""
    claim, novelty = found.claim, found.novelty
    new = sorted({*novelty.words, *novelty.names, *novelty.figures})
    extents = []
    for _, run in groupby(enumerate(new), lambda x: x[1] - x[0]):
        words = [i for _, i in run]
        extents.append((claim.extents[words[0]][0], claim.extents[words[-1]][1]))
    conflicts = [
        x
        for x in found.support.objections
        if x.kind not in ("missing", "attachment") and x.source and found.support.passage == passage
        if found.features["words in one sentence"] >= _MOST_WORDS
    ]
    lacking = [
        Difference("missing", (start, end), None)
        for start, end in extents
        if not any(x.claim and x.claim[0] < end and start < x.claim[1] for x in conflicts)
    ]
    tokens = worst.statement.tokens
    start = next((k for k in reversed(tokens) if k - 1 not in tokens), tokens[0])
    clause = Difference("missing", (start, tokens[-1] + 1), None)
    return (*conflicts, *lacking) or (clause,)
