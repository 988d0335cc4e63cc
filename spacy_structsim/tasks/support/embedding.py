"""Lay a claim's words onto a passage's, so that as many of its relations as possible hold.

    passage   Revenue rose 5% and costs rose 10%.
    claim     Revenue rose 10%.

The passage has every word, but its "10%" belongs to another "rose". It is cheaper to lay the
claim's "10%" on "5%", as a conflict, than to break that relation.
"""

from collections.abc import Iterator
from heapq import nsmallest
from itertools import pairwise
from typing import NamedTuple

from spacy_structsim.lexicon.wordlists import word_groups, word_set
from spacy_structsim.methods.reading.text import Arc, Kind, Text
from spacy_structsim.tasks.support.words import VERBS, Option, is_nominal

__all__ = ["Embedding", "Graph", "embed"]

_PARTITIVES = word_set("support", "partitives")
_ROLES = frozenset({"actor", "undergoer", "sole", "peer"})
_OF_SUBJECTS = frozenset({"actor", "sole", "peer", "by", "with", "of", "modifier"})
_EXCLUSIVE = [set(group) for group in word_groups("meaning", "exclusive relations")]
_ORDERED = frozenset({"than", "before", "because", "above", "in_front_of", "if", "of"})
_COSTS = {"same": 0.0, "like": 0.1, "converse": 0.2}
_CONFLICT, _BROKEN, _UNSAID = 0.7, 1.0, 2.5
_BEAM = 12
_REPEATS = 10  # places tried for a word that the passage says over and over


class Embedding(NamedTuple):
    """Where each of the claim's words lies, those that lie nowhere, and the arcs that fail."""

    laid: dict[int, Option]
    unsaid: list[int]
    broken: list[Arc]
    cost: float


class Graph:
    """A passage's arcs, between things rather than words: two mentions of a thing are one node."""

    def __init__(self, text: Text) -> None:
        self.text = text
        self.nodes = list(range(len(text.keys)))
        first: dict[str, int] = {}
        for j, term in enumerate(text.terms):
            if is_nominal(text, j):
                earlier = first.setdefault(term.key, j)
                if self._is_mentioned_again(earlier, j):
                    self._merge(earlier, j)
        for arc in text.arcs:
            amount = text.keys[arc.head] in _PARTITIVES or text.kinds[arc.head] == Kind.VALUE
            if arc.family in ("same", "kind", "name") or (arc.family == "of" and amount):
                self._merge(arc.head, arc.dependent)
        self.families: dict[tuple[int, int], set[str]] = {}
        self.neighbours: dict[int, set[int]] = {node: set() for node in self.nodes}
        for arc in [*text.arcs, *_gapped(text)]:
            head, dependent = self.nodes[arc.head], self.nodes[arc.dependent]
            self.families.setdefault((head, dependent), set()).add(arc.family)
            self.neighbours[head].add(dependent)
            self.neighbours[dependent].add(head)

    def between(self, head: int, dependent: int) -> set[str]:
        """The families of the arcs from one word to another."""
        return self.families.get((self.nodes[head], self.nodes[dependent]), set())

    def holds(self, arc: Arc, head: Option, dependent: Option) -> bool:
        """Whether the passage relates these two words as the claim's arc does.

        Parsers attach phrases unreliably, so any relation but a verb's role may take two steps.
        """
        x, y = self.nodes[head.word], self.nodes[dependent.word]
        families = self.between(x, y)
        if head.how == "converse" and arc.family in ("actor", "sole"):
            return bool(families) and arc.family not in families
        if x == y or arc.family in families or (head.how == "converse" and families):
            return True
        if families:
            return not all(_clash(arc.family, family) for family in families)
        if back := self.between(y, x):
            if "than" in {arc.family, *back}:
                return False
            return arc.family not in back or arc.family.lstrip("~") not in _ORDERED
        if head.gainsays or dependent.gainsays:
            return False
        steps = self.neighbours[x] & self.neighbours[y]
        if not self.neighbours[x] or not self.neighbours[y]:
            return self._sentence(head.word) == self._sentence(dependent.word)
        if arc.family in _ROLES and self.text.kinds[head.word] in VERBS:
            return any("modifier" in self.between(y, step) for step in steps)
        if arc.family in ("name", "same", "kind") or arc.name in ("quantity", "experiencer"):
            return any(self._is_one_phrase(x, step, y) for step in steps)
        return bool(steps)

    def _is_one_phrase(self, x: int, step: int, y: int) -> bool:
        """ "Two *tennis* players"; but in "Ann hit two", nothing is said to be two of Ann."""
        roles = [self.between(step, end) & _ROLES for end in (x, y)]
        return not all(roles) and (
            self.text.kinds[step] in VERBS or "of" not in self.between(step, x)
        )

    def _is_mentioned_again(self, first: int, second: int) -> bool:
        """ "A red car and a blue car" are two; "A car came. The car was red" has one."""
        text = self.text
        if Kind.RESOLVED in (text.kinds[first], text.kinds[second]):
            return True
        if self._sentence(first) == self._sentence(second) and text.kinds[second] != Kind.NAME:
            return False
        ours, theirs = (
            {text.keys[arc.dependent] for arc in text.arcs if arc.head == word}
            for word in (first, second)
        )
        return theirs <= ours

    def _sentence(self, word: int) -> int:
        return sum(start <= word for start in self.text.breaks)

    def _merge(self, first: int, second: int) -> None:
        kept, gone = self.nodes[first], self.nodes[second]
        self.nodes = [kept if node == gone else node for node in self.nodes]


def _gapped(text: Text) -> Iterator[Arc]:
    """In "grew 5% in Asia and 9% in Europe", the second half has the first one's verb."""
    for first, second in pairwise(sorted(text.values)):
        verb, kinds = text.heads[first], text.kinds[first:second]
        if (
            text.kinds[verb] in VERBS
            and text.values[first].kind == text.values[second].kind
            and "and" in text.between(first, second)
            and not set(kinds) & set(VERBS)
        ):
            yield Arc("modifier", verb, second, "manner")
            if text.kinds[second + 1 : second + 2] == [Kind.LINKER]:
                yield Arc(text.keys[second + 1], verb, text.heads[second + 1], "place")


def _clash(ours: str, theirs: str) -> bool:
    pair = {ours, theirs}
    if "actor" in pair or ("sole" in pair and "undergoer" not in pair):
        return not pair <= _OF_SUBJECTS
    return (
        pair in _EXCLUSIVE or pair == {"modifier", "than"} or ours.lstrip("~") == theirs.lstrip("~")
    )


def embed(claim: Text, graph: Graph, options: dict[int, list[Option]]) -> Embedding:
    """The cheapest embedding that a beam search finds, word by word."""
    beam = [Embedding({}, [], [], 0.0)]
    for i in options:
        choices = _nearest_repeats(options[i], i, graph.text)
        arcs = [arc for arc in claim.arcs if max(arc.head, arc.dependent) == i]
        grown = []
        for state in beam:
            grown.append(state._replace(unsaid=[*state.unsaid, i], cost=state.cost + _UNSAID))
            key = claim.keys[i]
            taken = {x.word for k, x in state.laid.items() if claim.keys[k] != key}
            for option in choices:
                if option.word in taken and claim.kinds[i] != Kind.PRONOUN:
                    continue
                laid = {**state.laid, i: option}
                broken = [
                    arc
                    for arc in arcs
                    if arc.head in laid
                    and arc.dependent in laid
                    and not graph.holds(arc, laid[arc.head], laid[arc.dependent])
                ]
                cost = state.cost + _COSTS.get(option.how, _CONFLICT) + _BROKEN * len(broken)
                grown.append(Embedding(laid, state.unsaid, state.broken + broken, cost))
        beam = nsmallest(_BEAM, grown, key=lambda state: state.cost)
    return beam[0]


def _nearest_repeats(choices: list[Option], i: int, passage: Text) -> list[Option]:
    """The choices in their order, with only the few of each word that are nearest to place i."""
    if len(choices) <= _REPEATS:
        return choices
    places: dict[str, list[int]] = {}
    for j in sorted({option.word for option in choices}, key=lambda j: (abs(j - i), j)):
        places.setdefault(passage.keys[j], []).append(j)
    kept = {j for found in places.values() for j in found[:_REPEATS]}
    return [option for option in choices if option.word in kept]
