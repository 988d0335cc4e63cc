"""A claim laid onto a passage, and the questions about the two that all rules ask."""

from collections.abc import Iterator, Set
from typing import NamedTuple

from spacy.tokens import Doc

from spacy_structsim.methods.reading.text import Kind, Text, TextOperator
from spacy_structsim.tasks.support.embedding import Graph, embed
from spacy_structsim.tasks.support.words import (
    PLACEHOLDERS,
    VERBS,
    Option,
    options_for,
    spoken,
)

__all__ = ["Case", "Extent", "Finding", "extent_of", "tokens_before"]

Extent = tuple[int, int]


class Finding(NamedTuple):
    """Why a claim is not supported, with token ranges in the claim and the passage."""

    kind: str
    claim: Extent | None
    passage: Extent | None


class Case:
    """`image` maps the claim's words to the passage's, and `used` has the latter.

    `doc` is the claim's. `names` has the source's names in parts, as ("curie", "marie").
    """

    def __init__(self, claim: Text, doc: Doc, passage: Text, names: Set[tuple[str, str]]) -> None:
        self.claim, self.doc, self.passage, self.graph = claim, doc, passage, Graph(passage)
        options = options_for(claim, doc, passage)
        for word in [*_known_name_parts(claim, passage, names), *_ones(claim, passage, options)]:
            options.pop(word, None)
        self.laid, self.unsaid, self.broken, self.cost = embed(claim, self.graph, options)
        self.image = {i: option.word for i, option in self.laid.items()}
        self.used = set(self.image.values())
        self.predicates = {
            j for j in self.used if passage.kinds[j] in (*VERBS, Kind.ADJECTIVE)
        } or self.used
        self.claim_negations = _negations(claim)
        self.denials = [op for op in _negations(passage) if op.focus in self.used]

    def finding(self, kind: str, i: int) -> Finding:
        """A finding about the claim's word `i`, and the word that it lies on."""
        there = self.passage.extents[self.image[i]] if i in self.image else None
        return Finding(kind, self.claim.extents[i], there)

    def rivals(self) -> list[int]:
        """The claim's words that lie on something else, with one word for a whole name."""
        rivals = [i for i, option in self.laid.items() if option.gainsays]
        parts = {a.dependent for a in self.claim.arcs if a.family == "name" and a.head in rivals}
        return [i for i in rivals if i not in parts]

    def dropped_from(self, op: TextOperator) -> list[int]:
        """The words under an operator of the passage that the claim leaves out."""
        passage, nodes = self.passage, {self.graph.nodes[j] for j in self.used}
        return [
            j
            for j in op.reach
            if self.graph.nodes[j] not in nodes
            and passage.kinds[j] < Kind.LINKER
            and passage.keys[j] not in PLACEHOLDERS
        ]


def extent_of(text: Text, op: TextOperator) -> Extent:
    """The operator's own word, or else the word that it is about."""
    inside = text.bounds[0] <= op.token < text.bounds[1]
    return (op.token, op.token + 1) if inside else text.extents[op.focus]


def tokens_before(text: Text, word: int, count: int = 2) -> set[str]:
    """The few tokens before a word, within the text."""
    start = text.extents[word][0]
    return set(text.tokens[max(text.bounds[0], start - count) : start])


def _negations(text: Text) -> list[TextOperator]:
    """Less those that come in twos on one word: "not unpaid"."""
    found: dict[int, TextOperator] = {}
    for op in text.operators:
        if op.kind == "not" and found.pop(op.focus, None) is None:
            found[op.focus] = op
    return list(found.values())


def _known_name_parts(claim: Text, passage: Text, names: Set[tuple[str, str]]) -> Iterator[int]:
    """ "Marie" needs no support where the passage has "Curie" or "she" alone."""
    for arc in claim.arcs:
        head = claim.keys[arc.head]
        if arc.family == "name" and (head, claim.keys[arc.dependent]) in names:
            named = {other.head for other in passage.arcs if other.family == "name"}
            if any(x.key == head and j not in named for j, x in enumerate(passage.terms)):
                yield arc.dependent


def _ones(claim: Text, passage: Text, options: dict[int, list[Option]]) -> Iterator[int]:
    """The "one" of "one man" needs no support but "a man"."""
    for arc in claim.arcs:
        if arc.name == "quantity" and spoken(claim, arc.dependent) == ["one"]:
            nouns = [x.word for x in options.get(arc.head, ()) if not x.gainsays]
            if any(tokens_before(passage, j, 3) & {"a", "an"} for j in nouns):
                yield arc.dependent
