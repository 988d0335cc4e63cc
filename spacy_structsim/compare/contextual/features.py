"""The evidence on many pairs as arrays, and the two small monotone models over them.

The *probability* that two texts are the same is a logistic function of some signs. The score is

    exp(-sum(weight * distance) * (1 - relief * probability))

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
from spacy_structsim.compare.logistic import log_odds
from spacy_structsim.compare.verdict.tokens import Sort
from spacy_structsim.models.base import CONTRADICTION, ENTAILMENT

__all__ = [
    "DISTANCES",
    "OF_CONFLICTS",
    "OF_JUDGE",
    "OF_TUNED",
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

DISTANCES = ("words", "likeness", "entailment", "contradiction", "conflicts", "roles")
OF_CONFLICTS = slice(4, None)  # of those
SIGNS = (
    "sameness", "likeness", "weaker entailment", "weaker entailment of questions",
    "stronger entailment", "contradiction", "cosine", "same by structure", "lone figure", *_GROUPS,
    "conflict in close wording", "close wording", "vetoed",
)  # fmt: skip
OF_TUNED = ("likeness", "sameness")
OF_JUDGE = (*OF_TUNED, "entailment", *SIGNS[2:6])
_ENCODER = 0.65  # its share beside the graded score, chosen on development data


class Features(NamedTuple):
    """A row for each pair."""

    distances: Array
    signs: Array
    share: Array  # of the texts, that differs
    related: Array  # whether the models have a say


def blend(graded: Any, cosines: Any) -> Any:
    """How alike the words are, by the structure and by the encoder."""
    return (1 - _ENCODER) * graded + _ENCODER * np.clip(cosines, 0, 1)


def unrelated_distances(graded: Array, cosines: Array) -> Array:
    """The distances of pairs that the judge is not asked about."""
    alike, far = blend(graded, cosines), np.ones(len(graded))
    return np.column_stack([_distance(alike), 1 - alike, far, far, 0 * far, 0 * far])


def features_of(evidence: Sequence[PairEvidence]) -> Features:
    """The features of one or more pairs."""
    return Features(*map(np.array, zip(*map(_features, evidence), strict=True)))


def _features(pair: PairEvidence) -> tuple[Any, ...]:
    """The score goes by the mean of a pair's pieces, and the verdict by the worst of them."""
    structure = pair.result.evidence
    if not len(pair.sizes):
        return np.zeros(len(DISTANCES)), np.zeros(len(SIGNS)), 0.0, False
    sizes = pair.sizes / pair.sizes.sum()
    related = sizes * (pair.cosines > UNRELATED)
    alike = blend(structure.graded, sizes @ pair.cosines)
    ratings = np.zeros((len(sizes), 2, 2)) if pair.ratings is None else pair.ratings
    likeness = related @ ratings[:, :, 1].mean(axis=1) + (1 - related.sum()) * alike
    mean = related @ np.sqrt(pair.probabilities.mean(axis=1))  # the root spreads near certainties
    probabilities, audit = _by_group(structure.conflicts), pair.audit
    distances = [
        _distance(alike),
        1 - likeness,
        1 - mean[ENTAILMENT],
        1 - related.sum() + mean[CONTRADICTION],
        _distance(max(structure.kept, 0.1)) * related.sum(),
        probabilities["roles"] * related.sum(),
    ]
    entailment = pair.probabilities[:, :, ENTAILMENT]
    weaker, closeness = _odds(entailment.min()), 3 / (3 + audit.edits)
    signs = [
        *(min(_odds(x) + _odds(y) for x, y in ratings[:, :, k]) / (2 - k) for k in (0, 1)),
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
        -max(probabilities.values()) * closeness,
        -closeness,  # the words that two texts share make any model think them alike
        -(not audit.is_open),
    ]
    return distances, np.array(signs, float), pair.share, pair.cosines.min() > UNRELATED


def _distance(likeness: Any) -> Any:
    return -np.log(np.maximum(likeness, 1e-6))


def _by_group(conflicts: list[WeighedConflict]) -> dict[str, float]:
    """The probability of a real conflict in each group."""
    doubts: dict[str, list[float]] = {group: [] for group in _GROUPS}
    for conflict, probability, *_ in conflicts:
        group = _GROUP_OF_KIND.get(conflict.kind, "operators")
        doubts["figures" if conflict.rule in _OF_FIGURES else group].append(1 - probability)
    return {group: 1 - math.prod(found) for group, found in doubts.items()}


def _odds(probability: float) -> float:
    return log_odds(probability, 1e-4) / 4
