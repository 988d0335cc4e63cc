"""Whether two texts are the same, different, or too close to call. A false "same" costs most.

Texts are the same only if all that differs between them is accounted for:

retyping.py    they have the same tokens in the same order, but for typos, acronyms and the like;
leftovers.py   or else each word has an equivalent in the other text, or is known to say nothing.
forms.py       And no word or sign that both have differs in number, aspect or spelling.
"""

import math
from collections.abc import Mapping
from typing import NamedTuple

from spacy_structsim.compare.aligned.conflicts import EXACT_RULES, ConflictCandidate, View
from spacy_structsim.compare.aligned.scoring import WeighedConflict
from spacy_structsim.compare.aligned.verdict.forms import changed_forms
from spacy_structsim.compare.aligned.verdict.leftovers import has_leftovers, unread
from spacy_structsim.compare.aligned.verdict.retyping import is_retyped
from spacy_structsim.compare.results import Difference

__all__ = ["Ruling", "is_certain", "verdict_on"]

_IN_ORDER = 0.1  # off the least score of "same", if no word has moved and no rule has spoken
_OF_PARSE = frozenset({"swap", "exchange", "move", "moved count", "changed role"})


class Ruling(NamedTuple):
    """A verdict, and the differences that cost nothing yet stand in the way of "same"."""

    verdict: str
    costless: tuple[Difference, ...] = ()


def verdict_on(
    limits: Mapping[str, float], a: View, b: View, graded: float, conflicts: list[WeighedConflict]
) -> Ruling:
    """The verdict on two aligned texts."""
    is_exact = any(item.conflict.rule in (*EXACT_RULES, "label") for item in conflicts)
    retyped = not is_exact and is_retyped(a.text, b.text)
    verdict = "same" if retyped else _by_structure(limits, a, b, graded, conflicts)
    if verdict != "same":
        return Ruling(verdict)
    costless = tuple(changed_forms(a, b))
    if not retyped:
        costless += (
            *(Difference("missing", where, None, 0.0) for where in unread(a.text, b.text)),
            *(Difference("added", None, where, 0.0) for where in unread(b.text, a.text)),
        )
    is_unsure = costless or (not retyped and has_leftovers(a, b))
    return Ruling("unsure" if is_unsure else "same", costless)


def _by_structure(
    limits: Mapping[str, float], a: View, b: View, graded: float, conflicts: list[WeighedConflict]
) -> str:
    """Where the word order differs the parse decides, so a doubtful parse decides nothing."""
    doubts = _doubts(a, b)
    certain = [item for item in conflicts if is_certain(item.conflict, a, b)]
    if graded < limits["different_below"] or _any_real(certain) >= limits["conflict_from"]:
        return "different"
    in_order = a.keeps_order() and b.keeps_order()
    if graded < limits["same_from"] - _IN_ORDER * (in_order and not conflicts):
        return "unsure"
    if _any_real(conflicts) >= limits["doubt_from"]:
        return "unsure"
    return "same" if in_order or not (doubts - {"fragment"} or (doubts and conflicts)) else "unsure"


def is_certain(conflict: ConflictCandidate, a: View, b: View) -> bool:
    """Whether the conflict rests on no doubtful parse.

    In a mere fragment, two words that changed places around others are plain to see.
    """
    doubts = _doubts(a, b)
    plain = "frames 4" in conflict.features and "apart 0" not in conflict.features
    return not doubts or conflict.rule not in _OF_PARSE or (plain and doubts == {"fragment"})


def _doubts(a: View, b: View) -> frozenset[str]:
    return (a.text.doubts | b.text.doubts) - {"repaired"}


def _any_real(conflicts: list[WeighedConflict]) -> float:
    return 1 - math.prod(1 - item.probability for item in conflicts)
