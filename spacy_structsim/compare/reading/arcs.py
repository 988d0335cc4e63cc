"""Relations as arcs between words, with one family for all ways to say the same."""

from functools import lru_cache

from spacy_structsim.compare.reading.text import Arc, family_of
from spacy_structsim.compare.reading.words import Reader
from spacy_structsim.lexicon.morphology import CACHE_SIZE, lemma_of
from spacy_structsim.lexicon.wordlists import word_set
from spacy_structsim.structure.drs.structure import Edge

__all__ = ["read_arcs"]


_SYMMETRIC = word_set("meaning", "symmetric")
_MODIFIERS = frozenset({"compound", "quantity", "manner", "degree", "time", "location", "related"})
_SLOTS = {"subject": "actor", "sole": "actor", "object": "undergoer", "indirect": "to"}


# Most arcs recur from text to text, and one object for each saves both time and memory.
_shared_arc = lru_cache(CACHE_SIZE)(Arc)


def read_arcs(reader: Reader) -> list[Arc]:
    """The arcs between the words. From here on, the index leads from "be" to its subject."""
    index, nodes = reader.index, reader.nodes
    subjects: dict[int, list[int]] = {}  # of "be", which hands them what is said of it
    for edge in reader.edges:
        if edge.slot in ("sole", "subject") and nodes[edge.head].concept == "be":
            subjects.setdefault(edge.head, []).append(edge.dependent)
    arcs = []
    for edge in reader.edges:
        if edge.slot == "asked" or (
            edge.name == "equality" and edge.dependent in reader.antecedents
        ):
            continue
        for head in subjects.get(edge.head, (edge.head,))[:4]:
            for dependent in subjects.get(edge.dependent, (edge.dependent,))[:4]:
                if head in index and dependent in index and index[head] != index[dependent]:
                    arcs.append(_arc(reader, edge, index[head], index[dependent]))
    for token, part in reader.parts:
        if index.get(token, part) != part:
            arcs.append(_shared_arc("name", index[token], part, "name"))
    for name, left, right in reader.sums:
        if left in index and right in index:
            arcs.append(_shared_arc(family_of(name), index[left], index[right], name))
    for token, people in subjects.items():
        if people[0] in index:
            index[token] = index[people[0]]
    return arcs


def _arc(reader: Reader, edge: Edge, head: int, dependent: int) -> Arc:
    name = edge.name
    family = _SLOTS.get(edge.slot) or family_of(edge.slot or name)
    if name == "recipient":
        family = "to"
    elif edge.slot == "sole" and name != "agent":
        family = "sole"
    symmetric = reader.keys[head] in _SYMMETRIC
    if reader.parse.deps[edge.head] == "amod" and reader.parse.heads[edge.head] == edge.dependent:
        return _shared_arc("modifier", dependent, head, name)
    if name == "experiencer" and not edge.slot:
        if symmetric:
            return _shared_arc("peer", head, dependent, name)
        return _shared_arc("modifier", dependent, head, name)
    if name in _MODIFIERS:
        family = "modifier"
    elif name == "is" and _is_class(reader, edge.dependent):
        family = "kind"
    elif name in ("is", "equality"):
        family = "same"
    elif symmetric and family in ("actor", "undergoer", "sole", "with", "to", "from", "as", "of"):
        family = "peer"
    return _shared_arc(family, head, dependent, name)


def _is_class(reader: Reader, noun: int) -> bool:
    """ "Cats are animals" cannot be turned round, as "Paris is the capital" can."""
    parse = reader.parse
    if lemma_of(parse.lower[parse.heads[noun]], "VBZ") != "be":
        return True  # "became"
    article = parse.child(noun, "det", "poss")
    return parse.tags[noun] == "NNS" if article is None else parse.lower[article] in ("a", "an")
