"""Rules that look at two aligned texts for changes of meaning.

A rule only proposes a conflict, and lists the features that it saw. The weights decide from those
how likely the conflict is to be real. What is plainly a rewording is never proposed.
"""

from collections.abc import Iterable

from spacy_structsim.compare.aligned.conflicts.context import (
    CONTEXT_FEATURES,
    with_context,
    without_context,
)
from spacy_structsim.compare.aligned.conflicts.numbers import number_conflicts
from spacy_structsim.compare.aligned.conflicts.operators import operator_conflicts
from spacy_structsim.compare.aligned.conflicts.pairing import ConflictCandidate, Pairing, View
from spacy_structsim.compare.aligned.conflicts.polarity import polarity_conflicts
from spacy_structsim.compare.aligned.conflicts.roles import role_conflicts
from spacy_structsim.compare.aligned.conflicts.symbols import EXACT_RULES, symbol_conflicts
from spacy_structsim.compare.aligned.conflicts.words import word_conflicts

__all__ = [
    "CONTEXT_FEATURES",
    "EXACT_RULES",
    "ConflictCandidate",
    "Pairing",
    "View",
    "apply_rules",
    "find_conflicts",
    "without_context",
]

_RULES = (
    polarity_conflicts, role_conflicts, number_conflicts, word_conflicts, operator_conflicts,
    symbol_conflicts,
)  # fmt: skip


def apply_rules(pairs: Iterable[tuple[View, View]]) -> list[Pairing]:
    """Run every rule on each pair. Each leaves alone what an earlier one explained."""
    pairings = [Pairing(a, b) for a, b in pairs]
    for rule in _RULES:  # on all the pairs in a row, which is quicker
        for pairing in pairings:
            rule(pairing)
    return pairings


def find_conflicts(pairs: Iterable[tuple[View, View]]) -> list[list[ConflictCandidate]]:
    """For each pair, every conflict that a rule proposes, with the rewording around it."""
    found = []
    for pairing in apply_rules(pairs):
        found.append(with_context(pairing))
        del pairing.a.other, pairing.b.other  # a cycle would have to wait for the garbage collector
    return found
