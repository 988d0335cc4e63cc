"""The verdict, and the bounds that it sets on the score. A wrong "same" costs most.

all is accounted for                    same        scores 0.95 or more
a protected difference, or a conflict   different
anything else left over                 unsure, unless a model may settle it
"""

from collections.abc import Mapping

from spacy_structsim.compare.verdict.audit import Audit

__all__ = ["by_structure", "is_vetoed", "proven_score", "unproven_score", "with_model"]

_PROVEN = 0.95
_SQUEEZED_FROM = 0.9
# Probabilities of "same", chosen on development data.
_SAME_FROM, _DIFFERENT_BELOW = 0.67, 0.12
_SAME_IF_SMALL = 0.85  # the words that two texts share make any model think them alike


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


def is_vetoed(audit: Audit, verdict: str, is_swapped: bool) -> bool:
    """Whether the structure's verdict stands, whatever a model says."""
    is_plain = audit.is_small and verdict == "different"
    return audit.is_proven or audit.is_protected or is_swapped or is_plain


def with_model(audit: Audit, probability: float) -> str | None:
    """A model's verdict on a pair that is not vetoed, or None if the structure's stands."""
    if probability < _DIFFERENT_BELOW:
        return "different"
    if not audit.is_open:
        return None
    cut = _SAME_IF_SMALL if audit.is_small else _SAME_FROM
    return "same" if probability >= cut else "unsure"
