"""Where the passage has the claim's words, but puts them less strongly."""

from collections.abc import Iterator

from spacy_structsim.lexicon.wordlists import word_set
from spacy_structsim.methods.reading.text import TextOperator
from spacy_structsim.tasks.support.case import Case, Finding, extent_of
from spacy_structsim.tasks.support.words import (
    ASSERTING,
)

__all__ = ["WITHDRAWING", "added_force", "force_of", "hedges", "is_asserted"]

WITHDRAWING = word_set("support", "withdrawing")
_FORCES = {"always": "all", "usually": "most", "sometimes": "some", "rarely": "few"}


def force_of(op: TextOperator) -> tuple[str, str]:
    """The kind and label by which operators are compared: a command is a "must"."""
    if op.kind == "command":
        return "modal", "necessary"
    return op.kind, _FORCES.get(op.label, op.label) if op.kind != "question" else ""


def is_asserted(case: Case) -> bool:
    """What a passage only supposes or asks, it neither supports nor contradicts."""
    return not any(item.kind in ("unasserted", "question") for item in hedges(case))


def hedges(case: Case) -> Iterator[Finding]:
    """The passage says it only as a possibility, a plan, a condition or a question."""
    yield from _operators(case)
    yield from _embeddings(case)
    yield from _tenses(case)


def _operators(case: Case) -> Iterator[Finding]:
    """ "It may close", "if it closes" and "does it close?" do not support "it closes"."""
    passage, ours = case.passage, {force_of(op) for op in case.claim.operators}
    kinds = {kind for kind, _ in ours}
    free_choice = ("modal", "possible") in ours  # "may cancel or move" gives "may cancel"
    for op in passage.operators:
        kind, label = force_of(op)
        if op.focus not in case.used and not case.predicates <= set(op.reach):
            continue
        if kind == "not":
            if op.focus not in case.used and not case.denials:
                yield Finding("unasserted", None, extent_of(passage, op))
        elif passage.tokens[op.token] == "would" and _is_reported_future(case):
            continue
        elif kind == "modal" and op.kind != "command" and "modal" not in kinds:
            yield Finding("modality", None, extent_of(passage, op))
        elif label == "few" and (kind, label) not in ours:
            yield Finding("quantifier", None, extent_of(passage, op))
        elif kind == "or" and (free_choice or op.negated):
            continue
        elif kind in ("if", "question", "or") and kind not in kinds:
            yield Finding("unasserted", None, extent_of(passage, op))


def _embeddings(case: Case) -> Iterator[Finding]:
    """ "Plans to close" does not support "closes", nor "a former mayor" "a mayor"."""
    passage = case.passage
    for arc in passage.arcs:
        head, dependent = arc.head in case.used, arc.dependent in case.used
        if dependent and not head and arc.family in ("content", "purpose"):
            asserted = arc.family == "content" and passage.keys[arc.head] in ASSERTING
            if not (asserted or any(op.focus == arc.dependent for op in case.denials)):
                yield Finding("unasserted", None, passage.extents[arc.head])
        elif head and not dependent and arc.family == "if":
            yield Finding("unasserted", None, passage.extents[arc.dependent])
        elif head and not dependent and passage.keys[arc.dependent] in WITHDRAWING:
            yield Finding("modality", None, passage.extents[arc.dependent])


def _tenses(case: Case) -> Iterator[Finding]:
    """ "Will close" does not support "closed"."""
    forceless = not case.claim.operators
    for i, j in case.image.items():
        tenses = case.claim.tenses.get(i), case.passage.tenses.get(j)
        done = case.doc[case.claim.extents[i][0]].tag_ in ("VBD", "VBN") and not tenses[0]
        if set(tenses) == {"past", "future"} or (done and tenses[1] == "future" and forceless):
            yield case.finding("tense", i)


def _is_reported_future(case: Case) -> bool:
    """ "She said that it would close" supports "it will close"."""
    arcs, keys = case.passage.arcs, case.passage.keys
    said = any(arc.family == "content" and keys[arc.head] in ASSERTING for arc in arcs)
    return said and "future" in case.claim.tenses.values()


def added_force(case: Case) -> Iterator[Finding]:
    """The claim says "all", "only", "must" or "if", and the passage does not."""
    theirs = {
        force_of(op)
        for op in case.passage.operators
        if op.focus in case.used or case.used.intersection(op.reach)
    }
    if ("quantifier", "all") in theirs:
        theirs.add(("quantifier", "most"))
    modal = any(kind == "modal" for kind, _ in theirs)
    for op in case.claim.operators:
        kind, label = force_of(op)
        weak = label in ("some", "several") or (label == "possible" and not op.negated)
        weak = weak or (not modal and (op.kind == "command" or label == "possible"))
        if kind in ("modal", "quantifier", "if") and (kind, label) not in theirs and not weak:
            name = "quantifier" if kind == "quantifier" else "modality"
            yield Finding(name, extent_of(case.claim, op), None)
