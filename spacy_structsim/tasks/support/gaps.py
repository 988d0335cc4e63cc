"""What a claim says and the passage does not."""

from collections.abc import Iterator

from spacy_structsim.lexicon.wordlists import word_set
from spacy_structsim.methods.reading.text import Kind, family_of
from spacy_structsim.tasks.support.case import Case, Finding
from spacy_structsim.tasks.support.hedges import WITHDRAWING, force_of
from spacy_structsim.tasks.support.words import (
    is_nominal,
)

__all__ = ["broken_relations", "linkers", "narrowings", "unread"]

_WEAK_LINKERS = word_set("support", "weak linkers")


def broken_relations(case: Case) -> Iterator[Finding]:
    """The passage has both words, and does not say the one of the other."""
    for i in dict.fromkeys(arc.dependent for arc in case.broken):
        yield case.finding("attachment", i)


def linkers(case: Case) -> Iterator[Finding]:
    """ "Because", "before", "behind" and their like are claims in themselves."""
    theirs = {arc.family.lstrip("~") for arc in case.passage.arcs}
    theirs |= {family_of(term.key).lstrip("~") for term in case.passage.terms}
    for i, kind in enumerate(case.claim.kinds):
        key = case.claim.keys[i]
        if kind == Kind.LINKER and key not in _WEAK_LINKERS and not key.startswith("accord"):
            families = {family_of(key)} | {
                arc.family
                for arc in case.claim.arcs
                if arc.dependent == case.claim.heads[i] or key in arc.name.split("_")  # due_to
            }
            if theirs.isdisjoint(family.lstrip("~") for family in families):
                yield Finding("missing", case.claim.extents[i], None)


def narrowings(case: Case) -> Iterator[Finding]:
    """ "No refunds for opened items" is not "no refunds"; "all sick dogs" is not "all dogs"."""
    dropped = [j for op in case.denials for j in case.dropped_from(op)]
    for op in case.claim.operators:
        if force_of(op) == ("quantifier", "all") and is_nominal(case.claim, op.focus):
            noun = case.image.get(op.focus)
            dropped += [a.dependent for a in case.passage.arcs if a.head == noun]
    for j in dropped:
        if j not in case.used and case.passage.kinds[j] < Kind.LINKER:
            yield Finding("narrower", None, case.passage.extents[j])


def unread(case: Case) -> Iterator[Finding]:
    """A figure or a name that the parse made no word of must be in the passage as it is."""
    read = {k for i in range(len(case.claim.keys)) for k in range(*case.claim.extents[i])}
    theirs = set(case.passage.tokens[slice(*case.passage.bounds)])
    for token in case.doc[slice(*case.claim.bounds)]:
        telling = token.pos_ == "PROPN" or any(map(str.isdigit, token.text))
        telling = telling or token.lower_ in WITHDRAWING
        if telling and token.i not in read and token.lower_ not in theirs:
            yield Finding("missing", (token.i, token.i + 1), None)
