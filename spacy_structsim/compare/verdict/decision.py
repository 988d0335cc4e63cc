"""The verdict, and the bounds that it sets on the score. A wrong "same" costs most.

all is accounted for                    same        scores 0.95 or more
a protected difference, or a conflict   different
anything else left over                 unsure, unless a model may settle it
"""

import math
from collections.abc import Mapping

from spacy_structsim.compare.logistic import margin
from spacy_structsim.compare.verdict.audit import Audit

__all__ = [
    "SAME_FROM",
    "by_structure",
    "proven_score",
    "same_margin",
    "unproven_score",
    "with_model",
]

_PROVEN = 0.95
_SQUEEZED_FROM = 0.9
SAME_FROM, _DIFFERENT_BELOW = 0.75, 0.12  # probabilities of "same", chosen on development data


def proven_score(likeness: float) -> float:
    """The score of texts that are proven the same. The closer wording still ranks first."""
    return _PROVEN + (1 - _PROVEN) * likeness


def unproven_score(score: float) -> float:
    """The score of texts with something left over: in the same order, but under any proven one."""
    return min(score, (score + _SQUEEZED_FROM) / 2)


def by_structure(audit: Audit, graded: float, conflict: float, limits: Mapping[str, float]) -> str:
    """The verdict with no model. `conflict` is the probability that the rules found a real one."""
    if audit.is_proven:
        return "same"
    is_changed = audit.is_protected or conflict >= limits["conflict_from"]
    return "different" if is_changed or graded < limits["different_below"] else "unsure"


def with_model(audit: Audit, verdict: str, probability: float | None) -> tuple[str, float, bool]:
    """The verdict, the probability of "same", and whether the structure's `verdict` stood.

    After the vetoes the verdict is a cut on a model's probability, which is None if none was asked.
    """
    if audit.is_proven:
        return verdict, 1.0, True
    if audit.is_protected or probability is None:
        return verdict, 0.0, True
    if probability < _DIFFERENT_BELOW and (audit.is_open or verdict != "different"):
        return "different", probability, False
    if not audit.is_open:
        return verdict, min(probability, 0.5), True
    return "same" if probability >= SAME_FROM else "unsure", probability, False


def same_margin(audit: Audit, probability: float) -> tuple[float, float]:
    """The probability of "same", and the log odds by which it passes: infinite if no cut counts."""
    if audit.is_proven:
        return 1.0, math.inf
    shown = with_model(audit, "unsure", probability)[1]
    may_pass = probability > 0 and with_model(audit, "unsure", 1.0)[0] == "same"
    return shown, margin(probability, SAME_FROM) if may_pass else -math.inf
