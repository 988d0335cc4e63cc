"""Which segments of the old version have become which of the new."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from spacy_structsim.jobs.diff.segments import Segment

__all__ = ["Counterparts", "Edit", "Run"]

Run = tuple[Segment, ...]  # neighbours in one version


class Edit(NamedTuple):
    """What some segments have become. A split has several `new` ones, and a merge several `old`."""

    old: Run
    new: Run
    is_equal: bool = False  # in its words

    def run(self, side: int) -> Run:
        """Its segments in the old (0) or the new (1) version."""
        return self.new if side else self.old


class Counterparts:
    """The edits so far. Each segment is in one at most."""

    def __init__(self, old: Sequence[Segment], new: Sequence[Segment]) -> None:
        self.sides = old, new
        self.edits: dict[Segment, Edit] = {}
        for side in self.sides:
            for position, segment in enumerate(side):
                segment.position = position

    def join(self, old: Iterable[Segment], new: Iterable[Segment], is_equal: bool = False) -> None:
        """Pair these, which ends any edits that they were in."""
        edit = Edit(tuple(old), tuple(new), is_equal)
        for segment in (*edit.old, *edit.new):
            self.part(segment)
        self.edits.update(dict.fromkeys((*edit.old, *edit.new), edit))

    def part(self, segment: Segment) -> None:
        """End the segment's edit, if it is in one."""
        if edit := self.edits.get(segment):
            for member in (*edit.old, *edit.new):
                del self.edits[member]

    def free(self, side: int) -> list[Segment]:
        """The segments of the old (0) or the new (1) version that have no counterpart."""
        return [x for x in self.sides[side] if x not in self.edits]

    def are_paired(self, old: Segment | None, new: Segment | None) -> bool:
        """Whether one has become the other."""
        return old is not None and old in self.edits and new in self.edits[old].new

    def __iter__(self) -> Iterator[Edit]:
        """The edits, in the old version's order."""
        found = ((x, self.edits.get(x)) for x in self.sides[0])
        return (edit for x, edit in found if edit and edit.old[0] is x)

    def in_place(self) -> list[Edit]:
        """The most edits that are in the same order in both versions. The others have moved."""
        edits = list(self)
        ends: list[int] = []  # for each length of a rising run, the least position it can end at
        lengths = []
        for edit in edits:
            length = bisect_left(ends, edit.new[0].position)
            ends[length : length + 1] = [edit.new[0].position]
            lengths.append(length)
        kept: list[Edit] = []
        for edit, length in zip(reversed(edits), reversed(lengths), strict=True):
            if length == len(ends) - len(kept) - 1:
                kept.append(edit)
        return kept[::-1]

    def expected(self) -> NDArray[np.float64]:
        """For each old position, the new one that the edits around it suggest."""
        known = [(x.old[0].position, x.new[0].position) for x in self.in_place()]
        old, new = zip((-1, -1), *known, tuple(map(len, self.sides)), strict=True)
        return np.interp(np.arange(len(self.sides[0])), old, new)
