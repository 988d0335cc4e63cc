"""Our relations, as Boxer would give them to Farouk's equations.

Our DRS gives one structure to many wordings, so it leaves out words that Boxer keeps. Each rule
here undoes one such difference in kind.
"""

from collections.abc import Iterator

from spacy_structsim.structure.drs.structure import Edge, Structure
from spacy_structsim.structure.parse import Parse

__all__ = ["boxer_edges"]

# Boxer's relation for a word under its head, and the slot that it fills.
_RELATION_OF_DEP = {
    "nsubj": ("agent", "subject"),
    "nsubjpass": ("theme", "object"),
    "dobj": ("theme", "object"),
    "compound": ("compound", ""),
    "nmod": ("compound", ""),
    "poss": ("of", ""),
}


def boxer_edges(parse: Parse, structure: Structure, copula: bool) -> list[Edge]:
    """The structure's edges and those that Boxer has besides. The equations ignore their boxes."""
    edges = structure.edges if copula else list(_without_copulas(parse, structure.edges))
    return [*edges, *_absorbed_words(parse, structure, edges), *_conjuncts(parse)]


def _without_copulas(parse: Parse, edges: list[Edge]) -> Iterator[Edge]:
    """To Boxer "be" is no event, so "The cat is in the garden" has in(cat, garden)."""
    subjects: dict[int, list[int]] = {}
    for edge in edges:
        if parse.lemmas[edge.head] == "be" and edge.name == "theme":
            subjects.setdefault(edge.head, []).append(edge.dependent)
    for edge in edges:
        if parse.lemmas[edge.head] != "be":
            yield edge
        elif edge.name != "theme":
            yield from (edge._replace(head=subject) for subject in subjects.get(edge.head, ()))


def _absorbed_words(parse: Parse, structure: Structure, edges: list[Edge]) -> Iterator[Edge]:
    """Boxer relates every content word: also those of "New York", "a lot of", "make a decision".

    A quantity stays one word, which is compared by its value.
    """
    related = {token for edge in edges for token in (edge.head, edge.dependent)}
    in_values = {i for value in structure.values for i in range(value.start, value.end)}
    for i, (dep, head) in enumerate(zip(parse.deps, parse.heads, strict=True)):
        if dep == "pobj":
            edge = Edge(parse.lower[head], parse.heads[head], i, 0)
        elif dep == "amod":
            edge = Edge("experiencer", i, head, 0)
        elif dep in _RELATION_OF_DEP:
            name, slot = _RELATION_OF_DEP[dep]
            edge = Edge(name, head, i, 0, slot)
        else:
            continue
        ends = {edge.head, edge.dependent}
        absorbed = ends - related
        if absorbed and absorbed.isdisjoint(in_values) and all(_is_content(parse, x) for x in ends):
            yield edge


def _is_content(parse: Parse, i: int) -> bool:
    return parse.tags[i].startswith(("NN", "JJ", "VB")) and parse.lemmas[i] != "be"


def _conjuncts(parse: Parse) -> Iterator[Edge]:
    """Each noun of "cats, dogs and mice" is a part of what the conjunction stands for."""
    for joint, dep in enumerate(parse.deps):
        last = parse.heads[joint]
        if dep != "cc" or not parse.tags[last].startswith("NN"):
            continue
        members = [*parse.all_children(last, "conj")[:1], last]
        while parse.deps[last] == "conj" and parse.heads[last] != last:
            last = parse.heads[last]
            if parse.child(last, "cc") is not None:
                break
            members.append(last)
        yield from (Edge("subset_of", member, joint, 0) for member in members)
