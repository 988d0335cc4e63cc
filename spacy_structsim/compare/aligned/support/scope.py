"""Where the passage has the claim's words, but asserts less of them."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from spacy_structsim.compare.aligned.conflicts import ConflictCandidate, View
from spacy_structsim.compare.aligned.conflicts.operators import extent_of
from spacy_structsim.compare.aligned.conflicts.pairing import SORTS
from spacy_structsim.compare.aligned.support.relations import Relations
from spacy_structsim.compare.aligned.support.words import ASSERTING, PLACEHOLDERS, is_nominal
from spacy_structsim.compare.reading.text import Kind, Text, TextOperator
from spacy_structsim.compare.results import Difference
from spacy_structsim.lexicon.wordlists import word_set

__all__ = [
    "WITHDRAWING",
    "dropped_from",
    "embeddings",
    "narrowings",
    "weaker_force",
    "with_operators_on",
]

WITHDRAWING = word_set("support", "withdrawing")
_DISPUTING = word_set("support", "disputing")
_COMPLEMENTS = word_set("support", "before a disputed clause")
_COPULAS = word_set("support", "after a disputed clause")
_TURNS = word_set("support", "turns")
_FOLLOWS = {tuple(pair.split(">")) for pair in word_set("support", "forces")}


def with_operators_on(passage: Text, used: set[int]) -> Text:
    """The passage with only the operators that bear on these words."""
    predicates = {j for j in used if SORTS[passage.kinds[j]] in ("verb", "adjective")} or used
    kept = [op for op in passage.operators if op.focus in used or predicates <= set(op.reach)]
    return replace(passage, operators=tuple(kept))


def weaker_force(found: ConflictCandidate, a: View, b: View) -> Difference | None:
    """The objection in two operators that differ, unless the passage's implies the claim's."""
    ours, theirs = found.forces
    commands = [any(op.kind == "command" for op in view.text.operators) for view in (a, b)]
    if found.kind == "modality" and found.rule != "lone if":  # a command is a "must"
        ours, theirs = ours or "necessary" * commands[0], theirs or "necessary" * commands[1]
    if ours == theirs or (theirs or "none", ours or "none") in _FOLLOWS:
        return None
    if found.rule in ("lone or", "lone question") and not theirs:
        return None
    if ours == "if" and not theirs and any(arc.family == "when" for arc in b.text.arcs):
        return None  # "when it rains" gives "if it rains"
    if found.rule == "lone or" and any(op.label == "possible" for op in a.text.operators):
        return None  # "may cancel or move" gives "may cancel"
    if theirs == "hypothetical" and _is_reported_future(a.text, b.text):
        return None
    supposed = found.rule in ("lone if", "lone or", "lone question") and theirs
    claim, source = found.a if found.forces[0] else None, found.b if found.forces[1] else None
    return Difference("unasserted" if supposed else found.kind, claim, source)


def _is_reported_future(claim: Text, passage: Text) -> bool:
    """ "She said that it would close" supports "it will close"."""
    arcs, keys = passage.arcs, passage.keys
    said = any(arc.family == "content" and keys[arc.head] in ASSERTING for arc in arcs)
    return said and "future" in claim.tenses.values()


def embeddings(b: View) -> Iterator[Difference]:
    """ "Plans to close" does not support "closes", nor "a former mayor" "a mayor"."""
    passage = b.text
    denied = {op.focus for op in passage.negations if b.partners[op.focus] >= 0}
    if not denied:
        yield from (Difference("unasserted", None, extent_of(b, op)) for op in passage.negations)
    # "Do not leave without paying" denies no paying.
    yield from (
        Difference("unasserted", None, extent_of(b, op)) for op in passage.negations if op.negated
    )
    yield from _disputes(b)
    for arc in passage.arcs:
        head, dependent = b.partners[arc.head] >= 0, b.partners[arc.dependent] >= 0
        if dependent and not head and arc.family in ("content", "purpose"):
            asserted = arc.family == "content" and passage.keys[arc.head] in ASSERTING
            if not asserted and arc.dependent not in denied:
                yield Difference("unasserted", None, b.extent(arc.head))
        elif head and not dependent and arc.family == "if":
            yield Difference("unasserted", None, b.extent(arc.dependent))
        elif head and not dependent and passage.keys[arc.dependent] in WITHDRAWING:
            yield Difference("modality", None, b.extent(arc.dependent))


def _disputes(b: View) -> Iterator[Difference]:
    """ "It is untrue that it closed", "falsely reported as closed", "that it closed is a myth"."""
    passage = b.text
    for first, last in pairwise([*passage.breaks, len(passage.keys)]):
        used = [j for j in range(first, last) if b.partners[j] >= 0]
        for j in range(first, last) if used else ():
            if b.partners[j] < 0 and not _DISPUTING.isdisjoint(
                [passage.keys[j], *passage.spoken(j)]
            ):
                span = (
                    passage.between(j, used[-1]) if j < used[-1] else passage.between(used[-1], j)
                )
                if _is_about(span, follows=j > used[-1]):
                    yield Difference("unasserted", None, b.extent(j))


def _is_about(between: list[str], follows: bool) -> bool:
    """Whether these tokens tie a disputing word to a clause, and do not turn to the truth."""
    links = _COPULAS if follows else _COMPLEMENTS
    return not links.isdisjoint(between) and _TURNS.isdisjoint(between)


def narrowings(a: View, b: View, relations: Relations) -> Iterator[Difference]:
    """ "No refunds for opened items" is not "no refunds"; "all sick dogs" is not "all dogs"."""
    dropped = [j for op in b.text.negations for j in dropped_from(op, b, relations)]
    for op in a.text.operators:
        if op.label == "all" and is_nominal(a.text, op.focus):
            dropped += [arc.dependent for arc in b.text.arcs if arc.head == a.partners[op.focus]]
    for j in dropped:
        if b.partners[j] < 0 and b.text.kinds[j] < Kind.LINKER:
            yield Difference("narrower", None, b.extent(j))


def dropped_from(op: TextOperator, b: View, relations: Relations) -> list[int]:
    """The words under an operator of the passage that the claim leaves out."""
    used = {node for node, i in zip(relations.nodes, b.partners, strict=True) if i >= 0}
    return [
        j
        for j in op.reach
        if relations.nodes[j] not in used
        and b.text.kinds[j] < Kind.LINKER
        and b.text.keys[j] not in PLACEHOLDERS
    ]
