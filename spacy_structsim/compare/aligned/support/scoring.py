"""How well a claim is supported, as a probability: a logistic model over a few named features.

An answer scores as its worst claim, less a little for each doubt about the others.
"""

import json
import math
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

from spacy_structsim.compare.aligned.support.status import Judgement
from spacy_structsim.compare.aligned.support.vocabulary import Novelty, content_words
from spacy_structsim.compare.logistic import sigmoid
from spacy_structsim.compare.reading.text import Kind, Text
from spacy_structsim.lexicon.wordlists import DATA

__all__ = ["ClaimModel", "features_of", "shipped_claim_model"]

_NEAR = 4  # sentences
_OTHERS = 0.15  # the power of each claim's probability but the worst
_CONFLICTS = ("number", "entity", "negation", "antonym", "role_swap", "unasserted", "modality")
_MISREAD, _SHORT = frozenset({"entity", "negation", "antonym", "modality"}), 5  # words
_SURE = frozenset({*_CONFLICTS, "direction", "symbol", "narrower", "tense"})


class ClaimModel(NamedTuple):
    """`weights` are log odds, with the prior under "". `bar` and `leniency` set the `cut`."""

    weights: Mapping[str, float]
    bar: float = 0.0
    leniency: float = 0.0

    def probability(self, features: Mapping[str, float]) -> float:
        """The probability that a claim with these features holds."""
        odds = sum(
            weight * features[name] if name else weight for name, weight in self.weights.items()
        )
        return sigmoid(odds, math)

    def cut(self, claims: int) -> float:
        """The least probability of a supported claim. Among many it is lower, or none passes."""
        return sigmoid(self.bar - self.leniency * math.log(claims), math)

    def overall(self, probabilities: Sequence[float]) -> float:
        """The score of an answer with these claims."""
        worst, *others = sorted(probabilities)
        return worst * math.prod(probability**_OTHERS for probability in others)


@cache
def shipped_claim_model(name: str) -> ClaimModel:
    """The model for "aligned", for "contextual", or for "contextual without a judge"."""
    return ClaimModel(**json.loads((DATA / "claims-v1.json").read_bytes())[name])


def features_of(
    claim: Text, judgement: Judgement, novelty: Novelty, near: Sequence[Text]
) -> dict[str, float]:
    """What the words and the rules say. Each feature is higher for a better supported claim."""
    words = content_words(claim)
    count, doubts = max(1, len(words)), set(judgement.doubts)
    nearby = {key for text in near[:_NEAR] for key in text.keys}
    is_close = judgement.related and judgement.unsaid <= max(1, count // 4)
    is_open = "entity" not in doubts and _is_left_open(claim, novelty.names, near[0])
    return {
        "supported": judgement.status == "supported",
        "contradicted": -(judgement.status == "contradicted"),
        "new words": -math.log1p(len(novelty.words)),
        "share of new words": -len(novelty.words) / count,
        "new name": -min(2, len(novelty.names)) * (not is_open),
        "name left open": -is_open,
        "new figure": -min(2, len(novelty.figures)),
        "words nearby": sum(claim.keys[i] in nearby for i in words) / count,
        "words in one sentence": 1 - min(1, judgement.unsaid / count),
        "flipped words": -math.log1p(len(novelty.flipped)),
        "binding": -_is_vetoed(claim, judgement),
        "length": math.log(count),
        **{f"{kind} nearby": -(is_close and kind in doubts) for kind in _CONFLICTS},
    }


def _is_left_open(claim: Text, names: list[int], passage: Text) -> bool:
    """Whether the new names fill out "Curie", or are one name where the passage has "she"."""
    known = {i for i, kind in enumerate(claim.kinds) if kind == Kind.NAME and i not in names}
    is_one = bool(names) and names[-1] - names[0] == len(names) - 1
    is_fuller = (
        is_one
        and names[-1] + 1 in known
        and claim.extents[names[-1]][1] == claim.extents[names[-1] + 1][0]
    )
    return is_fuller or (is_one and Kind.PRONOUN in passage.kinds[:3])


def _is_vetoed(claim: Text, judgement: Judgement) -> bool:
    """Whether a passage has all the claim's words, and differs in what the rules are sure of.

    An instruction is often drawn from a passage that only describes or allows it. A long claim
    often joins several passages, and one of them alone then seems to have another name or sense.
    """
    if judgement.status != "not_found":
        return judgement.status == "contradicted"
    kinds = {objection.kind for objection in judgement.objections}
    is_command = any(op.kind == "command" for op in claim.operators)
    is_sure = bool(kinds) and kinds <= _SURE and not judgement.unsaid
    if kinds <= _MISREAD and len(content_words(claim)) > _SHORT:
        return False
    return is_sure and not (is_command and kinds.isdisjoint({"narrower", "number"}))
