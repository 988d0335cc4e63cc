"""Pair the segments that differ, by their words' vectors and their places.

Close pairs come first, from anywhere in the document. Then a pair takes in a neighbour that has
the rest of its words, as in a split or a merge. Last, what stands between the same pairs in both
versions is paired however little alike it is, since a free rewording may share no word.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from spacy_structsim.jobs.diff.pairing import Counterparts, Run
from spacy_structsim.jobs.diff.segments import Segment
from spacy_structsim.lexicon.vectors import Vectors, checked_rows, unit_rows

__all__ = ["Likeness", "pair_similar"]

_WORD = re.compile(r"\w{1,40}")
_MOST_WORDS = 400  # of a segment, that give its vector
# Cosines, chosen on development data.
_CLOSE, _MOVED = 0.75, 0.55  # from which a pair is made first, and at all if it is out of place
_NEAR = 0.15  # added for two segments in the same place
_SAME_WORD = 0.6
_GAIN = 0.03  # that a split or a merge must bring
_COVERED = 0.5  # of each part's words, by weight, that the whole must have
_CANDIDATES, _REACH = 4, 3  # the most alike, and the neighbours on each side of the expected place
_MOST_PARTS = 12
_ROWS = 512  # of the table of cosines at once


class Likeness:
    """The vectors of some segments. A word weighs as much as its vector is long."""

    def __init__(self, vectors: Vectors, segments: Sequence[Segment]) -> None:
        numbers: dict[str, int] = {}
        self._words = {
            x: [numbers.setdefault(word, len(numbers)) for word in _words(x)] for x in segments
        }
        self._table = checked_rows(vectors, list(numbers) or ["the"])
        self._weights = np.linalg.norm(self._table, axis=1)
        self._sums = {x: self._table[words].sum(axis=0) for x, words in self._words.items()}

    def __contains__(self, segment: Segment) -> bool:
        return segment in self._words

    def rows(self, segments: Sequence[Segment]) -> NDArray[np.float32]:
        """A row of length 1 for each."""
        return unit_rows(np.array([self._sums[x] for x in segments]))

    def cosine(self, a: Run, b: Run) -> float:
        """Of two runs."""
        x, y = unit_rows(np.array([sum(self._sums[x] for x in run) for run in (a, b)]))
        return float(x @ y)

    def brings(self, part: Segment, others: Run, whole: Run) -> bool:
        """Whether the whole has most of this part's words, and some that the others lack."""
        own = self._words[part]
        in_whole, in_others = (self._found(own, run) for run in (whole, others))
        weights = self._weights[own]
        is_new = bool((in_whole & ~in_others).any())
        return is_new and float(weights @ in_whole) >= _COVERED * float(weights.sum())

    def _found(self, words: list[int], run: Run) -> NDArray[np.bool_]:
        others = [word for segment in run for word in self._words[segment]]
        cosines = unit_rows(self._table[words]) @ unit_rows(self._table[others]).T
        return (cosines >= _SAME_WORD).any(axis=1) | np.isin(words, others)


def _words(segment: Segment) -> list[str]:
    return _WORD.findall(segment.key.lower().replace("_", " "))[:_MOST_WORDS] or [segment.key[:40]]


def pair_similar(pairs: Counterparts, likeness: Likeness) -> None:
    """Pair what is left, as far as it is alike or in the same place."""
    for least in (_CLOSE + _NEAR, _CLOSE, _MOVED):
        _pair_best(pairs, likeness, least)
    _widen(pairs, likeness)
    _pair_best(pairs, likeness, -1.0)
    _widen(pairs, likeness)


def _pair_best(pairs: Counterparts, likeness: Likeness, least: float) -> None:
    """Below `_MOVED`, a pair must be in place."""
    found = sorted(_candidates(pairs, likeness), key=lambda x: -x[0])
    for score, is_in_place, old, new in found:
        is_free = old not in pairs.edits and new not in pairs.edits
        if is_free and score >= least and (is_in_place or score >= _MOVED):
            pairs.join([old], [new])


def _candidates(
    pairs: Counterparts, likeness: Likeness
) -> Iterator[tuple[float, bool, Segment, Segment]]:
    old, new = pairs.free(0), pairs.free(1)
    if not (old and new):
        return
    expected, columns = pairs.expected(), likeness.rows(new)
    positions, kept = [x.position for x in new], pairs.in_place()
    anchors = [x.old[0].position for x in kept], [x.new[0].position for x in kept]
    beside = _beside(pairs)
    for start in range(0, len(old), _ROWS):
        table = likeness.rows(old[start : start + _ROWS]) @ columns.T
        bests = np.argpartition(-table, min(_CANDIDATES, len(new)) - 1)[:, :_CANDIDATES].tolist()
        for a, cosines, best in zip(old[start:], table, bests, strict=False):
            at, gap = (
                bisect_left(positions, expected[a.position]),
                bisect_left(anchors[0], a.position),
            )
            near = range(max(0, at - _REACH), min(len(new), at + _REACH))
            next_to = [k for x in beside.get(a, ()) if (k := bisect_left(positions, x)) < len(new)]
            for k in sorted({*best, *near, *next_to}):
                b = new[k]
                is_beside = b.position in beside.get(a, ())
                is_in_place = is_beside or gap == bisect_left(anchors[1], b.position)
                distance = 0 if is_beside else abs(expected[a.position] - b.position)
                bonus = _NEAR * (1 + is_in_place) / 2 / (1 + distance / _REACH)
                if _may_pair(pairs, a, b):
                    yield float(cosines[k] + bonus), is_in_place, a, b


def _beside(pairs: Counterparts) -> dict[Segment, list[int]]:
    """For an old segment next to a pair in its paragraph, the new position on that side of it."""
    found: dict[Segment, list[int]] = {}
    for edit in pairs:
        for end, step in ((0, -1), (-1, 1)):
            ends = edit.old[end], edit.new[end]
            a, b = (_neighbour(pairs, side, ends[side], step) for side in (0, 1))
            if a and b and (a.group, b.group) == (ends[0].group, ends[1].group):
                found.setdefault(a, []).append(b.position)
    return found


def _neighbour(pairs: Counterparts, side: int, segment: Segment, step: int) -> Segment | None:
    at = segment.position + step
    return pairs.sides[side][at] if 0 <= at < len(pairs.sides[side]) else None


def _may_pair(pairs: Counterparts, old: Segment, new: Segment) -> bool:
    """Code goes with code, and a field with no field of a record that is known to be another."""
    if old.owner and new.owner and (old.owner in pairs.edits or new.owner in pairs.edits):
        return pairs.are_paired(old.owner, new.owner)
    return (old.kind == "code") == (new.kind == "code")


def _widen(pairs: Counterparts, likeness: Likeness) -> None:
    """Let each pair of unequal sentences take in free neighbours, on one side."""
    for edit in list(pairs):
        if edit.is_equal or not all(x in likeness and _is_prose(x) for x in (*edit.old, *edit.new)):
            continue
        runs = [edit.old, edit.new]
        while len(runs[0]) + len(runs[1]) <= _MOST_PARTS:
            options = [(likeness.cosine(*x), x) for x in _wider(pairs, likeness, runs)]
            cosine, wider = max(options, key=lambda x: x[0], default=(-1.0, runs))
            if cosine < likeness.cosine(*runs) + _GAIN / max(map(len, runs)):
                break
            runs = wider
            pairs.join(runs[0], runs[1])


def _wider(pairs: Counterparts, likeness: Likeness, runs: list[Run]) -> Iterator[list[Run]]:
    for side, run in enumerate(runs):
        whole = runs[1 - side]
        for end, step in ((0, -1), (-1, 1)) if len(whole) == 1 else ():
            part = _neighbour(pairs, side, run[end], step)
            if not part or part in pairs.edits or part not in likeness or not _is_prose(part):
                continue
            if likeness.brings(part, run, whole):
                wider = (part, *run) if step < 0 else (*run, part)
                yield [whole, wider] if side else [wider, whole]


def _is_prose(segment: Segment) -> bool:
    return segment.kind == "text" or (segment.kind == "field" and segment.shown is not None)
