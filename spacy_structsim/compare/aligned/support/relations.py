"""Whether a passage relates its words as the claim does, directly or through words between."""

from collections.abc import Iterator
from itertools import pairwise

from spacy_structsim.compare.aligned.conflicts.pairing import SORTS
from spacy_structsim.compare.aligned.conflicts.slots import ROLES, agree, agree_turned, coreferents
from spacy_structsim.compare.reading.text import Arc, Kind, Text
from spacy_structsim.lexicon.wordlists import word_set

__all__ = ["Relations"]

_PARTITIVES = word_set("support", "partitives")
_SEPARATORS = word_set("support", "separators")
_PARTIES = ROLES | {"peer"}
_ORDERED = frozenset({"than", "before", "because", "above", "in_front_of", "if", "of"})
_ITEM_LENGTH = 3  # words, from the figure on: "9% in Europe"


class Relations:
    """A passage's arcs, between things rather than words: two mentions of a thing are one node."""

    def __init__(self, text: Text) -> None:
        self.text = text
        self.nodes = list(range(len(text.keys)))
        for mention, first in coreferents(text).items():
            ours, theirs = (
                {text.keys[x.dependent] for x in text.arcs if x.head == i} for i in (first, mention)
            )
            is_again = self._are_apart(first, mention) and theirs <= ours  # "A car. The car..."
            if is_again or text.kinds[mention] in (Kind.RESOLVED, Kind.NAME):
                self._merge(first, mention)
        for arc in text.arcs:
            amount = text.keys[arc.head] in _PARTITIVES or arc.head in text.values
            if arc.family in ("same", "kind", "name") or (arc.family == "of" and amount):
                self._merge(arc.head, arc.dependent)
        self._arcs: dict[tuple[int, int], list[Arc]] = {}
        self._neighbours: dict[int, set[int]] = {node: set() for node in self.nodes}
        for arc in [*text.arcs, *_gapped(text)]:
            head, dependent = self.nodes[arc.head], self.nodes[arc.dependent]
            self._arcs.setdefault((head, dependent), []).append(arc)
            self._neighbours[head].add(dependent)
            self._neighbours[dependent].add(head)
        self._owners = dict(_list_items(text))

    def hold(self, arc: Arc, head: int, dependent: int, *, directly: bool = False) -> bool:
        """Whether two of the passage's words are related as in the claim's arc.

        Parsers attach phrases unreliably, so any relation but a verb's role may take two steps.
        Which preposition makes the relation is for the conflict rules to judge.
        """
        x, y, is_role = self.nodes[head], self.nodes[dependent], arc.family in _PARTIES
        if x == y:
            return True
        if there := self._arcs.get((x, y)):
            return any(agree(arc, other) or _are_exchangeable(arc, other) for other in there)
        if back := self._arcs.get((y, x)):
            return any(agree_turned(arc, other) or not _is_ordered(arc, other) for other in back)
        if directly:
            return False
        if not self._neighbours[x] or not self._neighbours[y]:
            return not self._are_apart(head, dependent)
        steps = self._neighbours[x] & self._neighbours[y]
        if is_role and SORTS[self.text.kinds[head]] == "verb":
            return any("modifier" in self._families(y, step) for step in steps)
        if arc.family in ("name", "same", "kind") or arc.name in ("quantity", "experiencer"):
            return any(self._is_one_phrase(x, step, y) for step in steps)
        if arc.family == "of":  # the age of Ola's father is not Ola's
            return any(
                "of" not in self._families(x, step) & self._families(step, y) for step in steps
            )
        return bool(steps)

    def other_items(self, words: list[int]) -> int:
        """How many of the words go with a figure of a list that is not among them."""
        if self.text.values.keys().isdisjoint(words):
            return 0
        return sum(self._owners.get(j, j) not in words for j in words)

    def _families(self, head: int, dependent: int) -> set[str]:
        return {arc.family for arc in self._arcs.get((head, dependent), ())}

    def _is_one_phrase(self, x: int, step: int, y: int) -> bool:
        """ "Two *tennis* players"; but in "Ann hit two", nothing is said to be two of Ann."""
        if all(self._families(step, end) & _PARTIES for end in (x, y)):
            return False
        return SORTS[self.text.kinds[step]] == "verb" or "of" not in self._families(step, x)

    def _are_apart(self, first: int, second: int) -> bool:
        return any(min(first, second) < start <= max(first, second) for start in self.text.breaks)

    def _merge(self, first: int, second: int) -> None:
        kept, gone = self.nodes[first], self.nodes[second]
        self.nodes = [kept if node == gone else node for node in self.nodes]


def _are_exchangeable(ours: Arc, theirs: Arc) -> bool:
    """ "Cuts *with* a knife" may be said as "a knife cuts", and "climbs *up* it" as "climbs it"."""
    pair = {ours.family, theirs.family}
    if "actor" in pair or ("sole" in pair and "undergoer" not in pair):
        return pair <= {"actor", "sole", "peer", "by", "with"}
    return ours.family.lstrip("~") != theirs.family.lstrip("~")


def _is_ordered(ours: Arc, theirs: Arc) -> bool:
    same = ours.family == theirs.family and ours.family.lstrip("~") in _ORDERED
    return same or "than" in (ours.family, theirs.family)


def _listed_figures(text: Text) -> Iterator[tuple[int, int, int]]:
    """Two figures of a kind with no verb between them, and the token that parts their items."""
    for first, second in pairwise(sorted(text.values)):
        tokens = range(text.extents[first][1], text.extents[second][0])
        cuts = [token for token in tokens if text.tokens[token] in _SEPARATORS]
        verbless = all(
            SORTS[text.kinds[i]] != "verb" and i not in text.breaks
            for i in range(first + 1, second)
        )
        if cuts and verbless and text.values[first].kind == text.values[second].kind:
            yield first, second, cuts[-1]


def _gapped(text: Text) -> Iterator[Arc]:
    """In "grew 5% in Asia and 9% in Europe", the second half has the first one's verb."""
    for first, second, _ in _listed_figures(text):
        verb = text.heads[first]
        if SORTS[text.kinds[verb]] == "verb":
            yield Arc("modifier", verb, second, "manner")
            if text.kinds[second + 1 : second + 2] == (Kind.LINKER,):
                yield Arc(text.keys[second + 1], verb, text.heads[second + 1], "place")


def _list_items(text: Text) -> Iterator[tuple[int, int]]:
    """The figure that each word of such a list goes with: "Asia" with "5%"."""
    for first, second, cut in _listed_figures(text):
        ours = [i for i in range(first + 1, second) if text.extents[i][0] < cut]
        theirs = range(first + len(ours) + 1, min(second + _ITEM_LENGTH, len(text.keys)))
        for figure, words in ((first, ours), (second, theirs if ours else ())):
            yield from ((i, figure) for i in words if text.keys.count(text.keys[i]) == 1)
