"""Whether two texts are the same, different, or too close to call. A false "same" costs most."""

import math
from collections.abc import Mapping

from spacy_structsim.methods.aligned.conflicts import Proposal, View
from spacy_structsim.methods.aligned.scoring import Weighed
from spacy_structsim.methods.reading.text import Kind
from spacy_structsim.methods.reading.ties import Tie

__all__ = ["verdict_on"]

_RARE = 5  # uses in WordNet's corpus
_MOST_LEFT = 4  # words without a counterpart, in two texts that are the same
_UNVOUCHED = frozenset({Tie.NONE, Tie.SIBLING, Tie.SPELLING})
_OF_PARSE = frozenset({"swap", "exchange", "move", "moved count", "changed role"})


def verdict_on(
    limits: Mapping[str, float], a: View, b: View, graded: float, conflicts: list[Weighed]
) -> str:
    """Where the word order differs the parse decides, so a doubtful parse decides nothing."""
    doubts = (a.text.doubts | b.text.doubts) - {"repaired"}
    certain = [item for item in conflicts if not (doubts and _needs_parse(item.conflict, doubts))]
    if graded < limits["different_below"] or _any_real(certain) >= limits["conflict_from"]:
        return "different"
    if graded < limits["same_from"] or _any_real(conflicts) >= limits["doubt_from"]:
        return "unsure"
    if (
        any(item.conflict.doubt for item in conflicts)
        or _has_lookalike(a, b)
        or _has_lookalike(b, a)
    ):
        return "unsure"
    if not (a.keeps_order() and b.keeps_order()) and (
        doubts - {"fragment"} or (doubts and conflicts)
    ):
        return "unsure"
    return "unsure" if _only_adds(a, b) or _only_adds(b, a) or _leaves_much(a, b) else "same"


def _has_lookalike(view: View, other: View) -> bool:
    """ "Maria" for "Mario", or one rare word for another: only spelling makes them alike."""
    text = view.text
    for i, j in enumerate(view.matched):
        if j < 0 or view.best[i] == 1 or view.ties[i] not in _UNVOUCHED:
            continue
        term = text.terms[i]
        if text.kinds[i] == Kind.NAME or not term.key.replace(" ", "").isalpha():
            return True
        theirs = other.text.keys[j]
        is_twin = term.key[:3] == theirs[:3] and term.key not in theirs and theirs not in term.key
        if is_twin and view.ties[i] != Tie.SPELLING and term.frequency < _RARE:
            return True
    return False


def _leaves_much(a: View, b: View) -> bool:
    """Whether a name or a quantity has no counterpart, or several words have none."""
    kinds = [view.text.kinds[i] for view in (a, b) for i in view.unshared if view.matched[i] < 0]
    words = sum(kind < Kind.PRONOUN for kind in kinds)
    return Kind.NAME in kinds or Kind.VALUE in kinds or words > _MOST_LEFT


def _needs_parse(conflict: Proposal, doubts: frozenset[str]) -> bool:
    """In a mere fragment, two words that changed places around others are plain to see."""
    plain = "frames 4" in conflict.clues and "apart 0" not in conflict.clues
    return conflict.rule in _OF_PARSE and not (plain and doubts == {"fragment"})


def _any_real(conflicts: list[Weighed]) -> float:
    return 1 - math.prod(1 - item.belief for item in conflicts)


def _only_adds(view: View, other: View) -> bool:
    """ "Delete the hidden files" says all that "Delete the files" does, but is not the same."""
    kinds = view.text.kinds
    return not other.unshared and any(kinds[i] < Kind.PRONOUN for i in view.unshared)
