"""What the rules and the verdict saw in a pair, for a method that builds on them."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from spacy_structsim.compare.aligned.conflicts import EXACT_RULES, View
from spacy_structsim.compare.aligned.scoring import WeighedConflict, lowered
from spacy_structsim.compare.aligned.verdict import is_certain
from spacy_structsim.compare.aligned.verdict.forms import changed_forms
from spacy_structsim.compare.aligned.verdict.leftovers import unaccounted, unread
from spacy_structsim.compare.aligned.verdict.retyping import is_retyped
from spacy_structsim.compare.reading.relations import formed_opposites
from spacy_structsim.compare.reading.text import Kind
from spacy_structsim.lexicon.spelling import is_known
from spacy_structsim.lexicon.wordlists import word_set

__all__ = ["GROUPS", "OF_EQUALS", "Basis", "basis_of", "combined"]

GROUPS = ("roles", "figures", "polarity", "words", "operators")
_GROUP_OF_KIND = {
    **dict.fromkeys(("role_swap", "direction", "attachment"), "roles"),
    **dict.fromkeys(("number", "symbol"), "figures"),
    **dict.fromkeys(("negation", "antonym"), "polarity"),
    **dict.fromkeys(("entity", "substitution"), "words"),
}
_IDLE = word_set("meaning", "side effects") | {"the"}
_NARROWING = (Kind.ADJECTIVE, Kind.NOUN_MODIFIER, Kind.VERB)
_OF_NAMES = ("other name", "other pronoun", "number")  # the last also finds codes
_MAY_AGREE = frozenset({"same figure", "other kind", "rounded"})  # "nine" and "9 in the morning"


class Basis(NamedTuple):
    """`probabilities` and `sure` have the probability of a real conflict in each of `GROUPS`.

    `sure` leaves out conflicts that rest on a doubtful parse, and those of two quantities that
    may be one, put in two ways. "figures" includes names.
    """

    graded: float
    kept: float  # the share of that which the conflicts leave
    probabilities: tuple[float, ...]
    sure: tuple[float, ...]
    edits: int = 0  # words, as they are written, that are in one text alone
    forms: int = 0  # differences of form, and words of one text alone that are no English
    lone_figures: int = 0  # names and quantities that the other text lacks
    is_retyped: bool = False
    is_subtle: bool = False  # a change that a judge overlooks


OF_EQUALS = Basis(1.0, 1.0, (0.0,) * len(GROUPS), (0.0,) * len(GROUPS), is_retyped=True)


def basis_of(a: View, b: View, graded: float, conflicts: list[WeighedConflict]) -> Basis:
    """The basis of one aligned pair."""
    certain = [
        item
        for item in conflicts
        if is_certain(item.conflict, a, b) and _MAY_AGREE.isdisjoint(item.conflict.features)
    ]
    sides = (a, b), (b, a)
    left = [(x.text.kinds[i], x.text.spoken(i)[0]) for x, y in sides for i in unaccounted(x, y)]
    strange = [word for _, word in left if not is_known(word)]
    return Basis(
        graded,
        lowered(graded, conflicts)[-1] / graded if graded > 0 else 1.0,
        _by_group(conflicts),
        _by_group(certain),
        len((a.text.vocabulary ^ b.text.vocabulary) - _IDLE),
        len([*changed_forms(a, b), *strange, *unread(a.text, b.text), *unread(b.text, a.text)]),
        sum(kind in (Kind.NAME, Kind.VALUE) for kind, _ in left),
        is_retyped(a.text, b.text),
        any(_has_other_prefix(x, y) or _only_narrows(x, y) for x, y in sides),
    )


def _has_other_prefix(view: View, other: View) -> bool:
    """ "*Under*paid" for "*over*paid", with no negation to turn it back."""
    ours, theirs = ({x.text.spoken(i)[0] for i in x.unshared} for x in (view, other))
    is_turned = len(view.text.negations) != len(other.text.negations)
    return not is_turned and any(not theirs.isdisjoint(formed_opposites(x)) for x in ours)


def _only_narrows(view: View, other: View) -> bool:
    """ "*Written* notice" for "notice", where nothing else is reworded."""
    if other.unshared or not (view.keeps_order() and other.keeps_order()):
        return False
    return any(view.text.kinds[i] in _NARROWING for i in unaccounted(view, other))


def combined(parts: Sequence[Basis], score: float) -> Basis:
    """The basis of a long pair, from its score and the bases of its pairs of sentences."""
    probabilities, sure, edits, forms, figures, _, subtle = list(
        zip(OF_EQUALS, *parts, strict=True)
    )[2:]
    believed, certain = (tuple(map(max, zip(*rows, strict=True))) for rows in (probabilities, sure))
    fewest = min((part.edits for part in parts if not part.is_retyped), default=max(edits))
    return Basis(
        score, 1.0, believed, certain, fewest, sum(forms), max(figures), False, any(subtle)
    )


def _by_group(conflicts: list[WeighedConflict]) -> tuple[float, ...]:
    doubts: dict[str, list[float]] = {group: [] for group in GROUPS}
    for conflict, probability, *_ in conflicts:
        is_figure = conflict.rule in (*EXACT_RULES, *_OF_NAMES)
        group = "figures" if is_figure else _GROUP_OF_KIND.get(conflict.kind, "operators")
        doubts[group].append(1 - probability)
    return tuple(1 - math.prod(doubts[group]) for group in GROUPS)
