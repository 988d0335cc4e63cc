"""The evidence on many pairs as arrays, and the two small monotone models over them.

The *probability* that two texts are the same is a logistic function of some signs. The score is

    exp(-sum(weight * distance) * (1 - RELIEF * probability))

No weight is negative, so more likeness or entailment never lowers either, nor a conflict raises it.
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from spacy_structsim.compare.aligned.conflicts import EXACT_RULES
from spacy_structsim.compare.aligned.scoring import WeighedConflict
from spacy_structsim.compare.contextual.evidence import UNRELATED, PairEvidence
from spacy_structsim.compare.verdict.decision import is_vetoed
from spacy_structsim.compare.verdict.tokens import Sort
from spacy_structsim.models.base import CONTRADICTION, ENTAILMENT

__all__ = [
    "DISTANCES",
    "OF_CONFLICTS",
    "RELIEF",
    "SIGNS",
    "Features",
    "blend",
    "features_of",
    "unrelated_distances",
]

Array = NDArray[Any]

_GROUPS = ("roles", "figures", "polarity", "words", "operators")  # of conflicts
_GROUP_OF_KIND = {
    **dict.fromkeys(("role_swap", "direction", "attachment"), "roles"),
    **dict.fromkeys(("number", "symbol"), "figures"),
    **dict.fromkeys(("negation", "antonym"), "polarity"),
    **dict.fromkeys(("entity", "substitution"), "words"),
}
_OF_FIGURES = (*EXACT_RULES, "other name", "other pronoun", "number")  # the last also finds codes

DISTANCES = ("words", "entailment", "contradiction", "conflicts", "roles")
OF_CONFLICTS = slice(3, None)  # of those
SIGNS = (
    "weaker entailment", "weaker entailment of questions", "stronger entailment", "contradiction",
    "cosine", "same by structure", "lone figure", *_GROUPS, "conflict in close wording",
)  # fmt: skip
# These were chosen on development data.
RELIEF = 0.7  # of the distances, for texts that are surely the same
_ENCODER = 0.65  # its share beside the graded score
_RELATED = 0.5  # a cosine from which the judge and the conflicts count in full
_SOFTENING = 0.5  # a power that keeps the order among the judge's near certainties
_SURE = 0.6  # the probability from which a conflict of roles is never overruled
_CLOSE, _FREE = 3, 6  # words in one text alone: up to the first, a conflict counts in full


class Features(NamedTuple):
    """A row for each pair."""

    distances: Array
    signs: Array
    share: Array  # of the texts, that differs
    vetoed: Array  # whether the structure forbids "same"
    related: Array  # whether the models have a say


def blend(graded: Any, cosines: Any) -> Any:
    """How alike the words are, by the structure and by the encoder."""
    return (1 - _ENCODER) * graded + _ENCODER * np.clip(cosines, 0, 1)


def unrelated_distances(graded: Array, cosines: Array) -> Array:
    """The distances of pairs that the judge is not asked about."""
    words, far = -np.log(np.maximum(blend(graded, cosines), 1e-6)), np.ones(len(graded))
    return np.column_stack([words, far, far, 0 * far, 0 * far])


def features_of(evidence: Sequence[PairEvidence]) -> Features:
    """The features of one or more pairs."""
    return Features(*map(np.array, zip(*map(_features, evidence), strict=True)))


def _features(pair: PairEvidence) -> tuple[Any, ...]:
    """The score goes by the mean of a pair's pieces, and the verdict by the worst of them."""
    structure = pair.result.evidence
    if not len(pair.sizes):
        return np.zeros(len(DISTANCES)), np.zeros(len(SIGNS)), 0.0, True, False
    sizes = pair.sizes / pair.sizes.sum()
    cosine = float(sizes @ pair.cosines)
    gates = np.clip((pair.cosines - UNRELATED) / (_RELATED - UNRELATED), 0, 1)
    soft = np.maximum(pair.probabilities, 1e-6) ** _SOFTENING
    soft = (soft / soft.sum(axis=2, keepdims=True)).mean(axis=1)
    probabilities, audit = _by_group(structure.conflicts), structure.audit
    distances = [
        -np.log(max(blend(structure.graded, cosine), 1e-6)),
        1 - sizes @ (gates * soft[:, ENTAILMENT]),
        1 - sizes @ (gates * (1 - soft[:, CONTRADICTION])),
        -np.log(max(structure.kept, 0.1)) * (sizes @ gates),
        probabilities["roles"] * (sizes @ gates),
    ]
    entailment = pair.probabilities[:, :, ENTAILMENT]
    weaker, closeness = _odds(entailment.min()), (_FREE - audit.edits) / (_FREE - _CLOSE + 1)
    signs = [
        weaker * (not pair.asks),
        weaker * pair.asks,  # two wordings of one question often entail one way alone
        _odds(entailment.max(axis=1).min()),
        -_odds(pair.probabilities[:, :, CONTRADICTION].max()),
        2 * pair.cosines.min(),
        not audit.edits,
        -any(
            x.sort >= Sort.NAME
            for item in audit.leftovers
            if not item.moved
            for x in item.a + item.b
        ),
        *(-probability for probability in probabilities.values()),
        -max(probabilities.values()) * np.clip(closeness, 0, 1),
    ]
    vetoed = is_vetoed(
        audit, str(pair.result.verdict), _by_group(structure.certain)["roles"] >= _SURE
    )
    return distances, np.array(signs, float), pair.share, vetoed, pair.cosines.min() > UNRELATED


def _by_group(conflicts: list[WeighedConflict]) -> dict[str, float]:
    """The probability of a real conflict in each group."""
    doubts: dict[str, list[float]] = {group: [] for group in _GROUPS}
    for conflict, probability, *_ in conflicts:
        group = _GROUP_OF_KIND.get(conflict.kind, "operators")
        doubts["figures" if conflict.rule in _OF_FIGURES else group].append(1 - probability)
    return {group: 1 - math.prod(found) for group, found in doubts.items()}


def _odds(probability: float) -> float:
    probability = min(max(probability, 1e-4), 1 - 1e-4)
    return float(np.log(probability / (1 - probability))) / 4
