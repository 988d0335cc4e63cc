"""The probability that a claim holds, as a logistic function of a few features; and an answer's."""

import json
import math
from collections.abc import Mapping, Sequence
from functools import cache

from spacy_structsim.compare.logistic import sigmoid
from spacy_structsim.lexicon.wordlists import DATA

__all__ = ["SUPPORTED_FROM", "claim_weights", "overall", "probability_of"]

SUPPORTED_FROM = 0.5
_OTHERS = 0.15  # the power of each claim's probability but the worst


@cache
def claim_weights(is_tuned: bool) -> dict[str, float]:
    """Log odds for each feature, and the prior under "". `scripts/fit_claims.py` writes them."""
    setups = json.loads((DATA / "claims.json").read_bytes())
    return dict(setups["with a tuned judge" if is_tuned else "with a judge"])


def probability_of(features: Mapping[str, float], weights: Mapping[str, float]) -> float:
    """The probability that a claim with these features holds."""
    odds = sum(weight * features[name] if name else weight for name, weight in weights.items())
    return float(sigmoid(odds, math))


def overall(probabilities: Sequence[float]) -> float:
    """An answer's: its worst claim's, less a little for each other doubt, on that side of the cut.

    >>> overall([0.9]), round(overall([0.9, 0.9]), 3), round(overall([0.4, 0.9, 1.0]), 3)
    (0.9, 0.894, 0.394)
    """
    worst, *others = sorted(probabilities)
    floor = SUPPORTED_FROM * (worst >= SUPPORTED_FROM)
    return floor + (worst - floor) * math.prod(probability**_OTHERS for probability in others)
