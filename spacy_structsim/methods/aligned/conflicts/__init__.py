"""Rules that look at two aligned texts for changes of meaning.

A rule only proposes a conflict, and lists the clues that it saw. The weights decide from the clues
how likely the conflict is to be real. What is plainly a rewording is never proposed.
"""

from spacy_structsim.methods.aligned.conflicts.context import (
    CONTEXT_CLUES,
    with_context,
    without_context,
)
from spacy_structsim.methods.aligned.conflicts.numbers import number_conflicts
from spacy_structsim.methods.aligned.conflicts.operators import operator_conflicts
from spacy_structsim.methods.aligned.conflicts.pairing import Pairing, Proposal, View
from spacy_structsim.methods.aligned.conflicts.polarity import polarity_conflicts
from spacy_structsim.methods.aligned.conflicts.roles import role_conflicts
from spacy_structsim.methods.aligned.conflicts.symbols import EXACT_RULES, symbol_conflicts
from spacy_structsim.methods.aligned.conflicts.words import word_conflicts

__all__ = [
    "CONTEXT_CLUES",
    "EXACT_RULES",
    "Pairing",
    "Proposal",
    "View",
    "apply_rules",
    "find_conflicts",
    "without_context",
]


def apply_rules(a: View, b: View) -> Pairing:
    """Run every rule. Each leaves alone what an earlier one explained."""
    pairing = Pairing(a, b)
    polarity_conflicts(pairing)
    role_conflicts(pairing)
    number_conflicts(pairing)
    word_conflicts(pairing)
    operator_conflicts(pairing)
    symbol_conflicts(pairing)
    return pairing


def find_conflicts(a: View, b: View) -> list[Proposal]:
    """Every conflict that a rule proposes, with clues to the rewording around it."""
    conflicts = with_context(apply_rules(a, b))
    del a.other, b.other  # a cycle would have to wait for the garbage collector
    return conflicts
