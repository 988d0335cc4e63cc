"""Run the rules over a parse, in order, and freeze what they found."""

from collections.abc import Sequence

from spacy_structsim.structure.drs.anaphora import resolve_pronouns
from spacy_structsim.structure.drs.clauses import add_clauses
from spacy_structsim.structure.drs.constructions import simplify_constructions
from spacy_structsim.structure.drs.draft import Draft
from spacy_structsim.structure.drs.modifiers import add_modifiers
from spacy_structsim.structure.drs.referents import add_referents
from spacy_structsim.structure.drs.repair import repair_parse
from spacy_structsim.structure.drs.scope import Scopes, find_scopes
from spacy_structsim.structure.drs.structure import Edge, Node, Structure
from spacy_structsim.structure.parse import Parse

__all__ = ["build_structure", "build_structures", "draft_structures"]

_STEPS = (
    repair_parse, add_referents, simplify_constructions, Draft.walk, add_clauses, add_modifiers,
)  # fmt: skip


def build_structure(parse: Parse) -> Structure:
    """The discourse representation of a parsed text.

    >>> words, tags = ["Dogs", "chase", "cats"], ["NNS", "VBP", "NNS"]
    >>> parse = Parse(words, [1, 1, 0], words, tags, ["nsubj", "ROOT", "dobj"], [1, 1, 1])
    >>> [(x.name, words[x.head], words[x.dependent]) for x in build_structure(parse).edges]
    [('agent', 'chase', 'Dogs'), ('theme', 'chase', 'cats')]
    """
    return build_structures([parse])[0]


def build_structures(parses: Sequence[Parse]) -> list[Structure]:
    """The same for many texts, which is quicker."""
    return [
        Structure(_nodes(x, scopes), _edges(x, scopes), scopes.boxes, x.values, x.doubts)
        for x, scopes in draft_structures(parses)
    ]


def draft_structures(parses: Sequence[Parse]) -> list[tuple[Draft, Scopes]]:
    """All that the rules find, on a repaired copy of each parse."""
    drafts = [Draft(parse.copy()) for parse in parses]
    for step in _STEPS:
        for draft in drafts:
            step(draft)
    found = [(draft, find_scopes(draft)) for draft in drafts]
    for draft, scopes in found:
        resolve_pronouns(draft, scopes)
    return found


def _nodes(draft: Draft, scopes: Scopes) -> list[Node]:
    concepts, extents, tenses = draft.concepts, draft.extents, draft.tenses
    return [
        Node(i, concepts[i], sort, scopes.home[i], *extents.get(i, (i, i + 1)), tenses.get(i, ""))
        for i, sort in enumerate(draft.sorts)
        if sort
    ]


def _edges(draft: Draft, scopes: Scopes) -> list[Edge]:
    """Each relation once, between referents. A relative pronoun keeps its `equality`."""
    sorts, merged = draft.sorts, draft.stands_for
    edges: dict[tuple[str, int, int], Edge] = {}
    for name, head, dependent, anchor, slot in draft.edges:
        box = scopes.inner[anchor]
        if dependent in scopes.local and scopes.inner[dependent] > box:
            box = scopes.inner[dependent]
        if head in merged:
            head = draft.referent(head)
        if dependent in merged and slot != "relative":
            dependent = draft.referent(dependent)
        if head != dependent and sorts[head] and (sorts[dependent] or slot == "relative"):
            edges.setdefault((name, head, dependent), Edge(name, head, dependent, box, slot))
    return list(edges.values())
