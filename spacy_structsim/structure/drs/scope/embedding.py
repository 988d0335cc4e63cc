"""Clauses that are not asserted: alternatives, conditions, and what is said or wanted."""

from spacy_structsim.lexicon.negation import denies_complement
from spacy_structsim.lexicon.wordlists import word_set
from spacy_structsim.structure.drs.scope.operators import (
    ALTERNATIVE,
    CLAUSE,
    CONDITIONAL,
    EMBEDDING,
    Operators,
    Rule,
)
from spacy_structsim.structure.parse import SUBJECTS

__all__ = ["RULES", "add_complement"]

_LIST_LENGTH = 30  # tokens in which the "neither" of a "nor" is sought
_REPORTING = word_set("grammar", "reporting")
_RAISED = {
    "not": [("not", "")],
    "necessary": [("modal", "necessary")],
    "advisable": [("modal", "advisable")],
    "possible": [("modal", "possible")],
    "impossible": [("not", ""), ("modal", "possible")],
    "forbidden": [("modal", "necessary"), ("not", "")],
}


def _disjunction(found: Operators, i: int) -> None:
    """ "tea, milk or coffee": a box for each. "Nor" also negates a clause that it starts."""
    parse = found.parse
    first = parse.heads[i]
    if parse.deps[i] != "cc":
        return
    if parse.lower[i] == "nor" and "neither" not in parse.lower[max(0, i - _LIST_LENGTH) : i]:
        last = next((c for c in parse.all_children(first, "conj") if c > i), first)
        if found.draft.is_clause(last):
            found.add(last, "not", "", i)
            return
    if any(operator.kind == "or" for operator in found.hosted.get(first, ())):
        return
    while parse.deps[first] == "conj" and parse.child(parse.heads[first], "cc") is None:
        first = parse.heads[first]
    members = found.draft.conjuncts(first)
    if len(members) > 1:
        shared = found.draft.is_clause(first) and parse.child(members[1], *SUBJECTS) is None
        for member in members:
            found.add(member, "or", "", i, CLAUSE if shared else ALTERNATIVE)


def _conditional(found: Operators, i: int) -> None:
    """ "If it rains, we stay". "Unless" is "if not"."""
    parse = found.parse
    clause = parse.heads[i]
    if parse.deps[i] != "mark" or parse.deps[clause] != "advcl":
        return
    before = parse.word_before(i)
    if before == "as":
        return
    label = f"{before} if" if before in ("only", "even") else "if"
    if before == "even":
        found.draft.sorts[i - 1] = ""
    found.conditions[clause] = (label, i)
    found.add(parse.heads[clause], "then", label, i, CONDITIONAL)
    if parse.lower[i] == "unless":
        found.add(clause, "not", "", i, EMBEDDING)


def add_complement(found: Operators, clause: int) -> None:
    """ "says that it works" is a report; "fails to work" a negation; "has to work" a modal."""
    draft, parse = found.draft, found.parse
    if clause in draft.raised:
        added, word = draft.raised[clause]
        for step, (kind, label) in enumerate(_RAISED.get(added, ())):
            found.add(clause, kind, label, word, EMBEDDING, position=step)
        return
    verb = parse.heads[clause]
    if parse.deps[clause] == "pcomp":
        if parse.lower[verb] != "from":
            return
        verb = parse.heads[verb]
    concept = draft.concepts[verb]
    if concept in _REPORTING:
        found.add(clause, "content", concept, verb, EMBEDDING, position=-1)
    if denies_complement(concept, infinitive=draft.is_infinitive(clause)):
        found.add(clause, "not", "", verb, EMBEDDING)


RULES: dict[str, Rule] = {
    **dict.fromkeys(word_set("grammar", "conditionals"), _conditional),
    "or": _disjunction,
    "nor": _disjunction,
}
