"""A whole Doc's structure, indexed for reading its parts."""

from bisect import bisect_left, bisect_right
from functools import cached_property

from spacy_structsim.structure.drs.structure import Edge, Structure
from spacy_structsim.structure.parse import Parse

__all__ = ["IndexedDoc"]

_NO_DOUBTS: frozenset[str] = frozenset()


class IndexedDoc:
    """A Doc's parse and structure, indexed so that reading a part costs only that part."""

    def __init__(self, parse: Parse, structure: Structure) -> None:
        self.parse, self.structure = parse, structure
        self.nodes = {node.token: node for node in structure.nodes}
        self.values = {value.token: value for value in structure.values}
        self._starts = [start for start, _ in parse.sentences()]

    def sentences(self, start: int, end: int) -> list[tuple[int, int]]:
        """The range, cut at the start of each sentence."""
        cuts = self._starts[bisect_right(self._starts, start) : bisect_left(self._starts, end)]
        return list(zip([start, *cuts], [*cuts, end], strict=True))

    def doubts(self, start: int, end: int) -> frozenset[str]:
        """The reasons to doubt the parse of any sentence that reaches into the range."""
        if not (doubts := self.structure.doubts):
            return _NO_DOUBTS
        first = bisect_right(doubts, start, key=lambda doubt: doubt.end)
        last = bisect_left(doubts, end, key=lambda doubt: doubt.start)
        return frozenset(doubt.reason for doubt in doubts[first:last])

    def edges(self, start: int, end: int) -> list[Edge]:
        """The edges whose dependent is in the range."""
        if end - start == len(self.parse):
            return self.structure.edges
        found = [k for i in range(start, end) for k in self._edges_to.get(i, ())]
        return [self.structure.edges[k] for k in sorted(found)]

    @cached_property
    def _edges_to(self) -> dict[int, list[int]]:
        index: dict[int, list[int]] = {}
        for k, edge in enumerate(self.structure.edges):
            index.setdefault(edge.dependent, []).append(k)
        return index
