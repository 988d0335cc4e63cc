"""Pair the segments that have the same words. No parser runs, and the time is near linear."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence

from spacy_structsim.jobs.diff.pairing import Counterparts
from spacy_structsim.jobs.diff.segments import Segment

__all__ = ["pair_equal", "pair_recut"]

_Identity = Callable[[Segment], Hashable]
_CUT = re.compile(r"(?:(?<![ .])[.,;:])?(?: |$)")  # the mark is a word's: not so in "cd .."
_LONGEST_RUN = 60  # segments
_MOST_TRIED = 8  # runs that start with the same word, the nearest first


def pair_equal(pairs: Counterparts) -> None:
    """A repeated segment goes with the copy that has its surroundings, or else the nearest.

    A field stays with its record's key before its value is looked for in another record.
    """
    groups: dict[Segment, int] = {}
    for side in pairs.sides:
        members = defaultdict(list)
        for segment in side:
            members[segment.group].append(segment.key)
        names = {group: hash(tuple(keys)) for group, keys in members.items()}
        groups |= {segment: names[segment.group] for segment in side}

    above = {x: _above(x) for side in pairs.sides for x in side}

    def placed(x: Segment) -> Hashable:
        return _words(x), _key(x.owner), _key(x.question), above[x]

    def owned(x: Segment) -> Hashable:
        return _words(x), _key(x.owner), _key(x.question)

    _pair_by(pairs, lambda x: (placed(x), groups[x]), only_sure=True)
    _pair_by(pairs, placed, only_sure=True)
    _pair_by(pairs, owned, only_sure=True)
    _pair_by(pairs, placed)
    _pair_by(pairs, lambda x: (_slot(x), above[x]) if x.label else x, False)
    _pair_by(pairs, owned)
    _pair_by(pairs, _words)


def _key(segment: Segment | None) -> str:
    return segment.key if segment else ""


def _above(segment: Segment) -> Hashable:
    """The words of its heading and its lead-in, and of the ones over those."""
    heading, lead = segment.heading, segment.lead
    return _key(heading), _key(heading and heading.heading), _key(lead), _key(lead and lead.lead)


def _words(segment: Segment) -> Hashable:
    return segment.key, segment.path


def _slot(segment: Segment) -> Hashable:
    return segment.label.text, segment.path, _key(segment.owner)


def _pair_by(
    pairs: Counterparts, identity: _Identity, is_equal: bool = True, *, only_sure: bool = False
) -> None:
    """Sure pairs are unique on both sides, or beside a pair. Unequal ones must be unique."""
    sides = [{x: identity(x) for x in pairs.free(side)} for side in (0, 1)]
    classes: dict[Hashable, tuple[list[Segment], list[Segment]]] = defaultdict(lambda: ([], []))
    for side, identities in enumerate(sides):
        for segment, found in identities.items():
            classes[found][side].append(segment)
    shared = [(old, new) for old, new in classes.values() if old and new]
    for old, new in shared:
        if len(old) == len(new) == 1 and (is_equal or _is_only(pairs, old[0], new[0])):
            pairs.join(old, new, old[0].key == new[0].key)
    if not is_equal or all(len(old) == len(new) == 1 for old, new in shared):
        return
    _spread(pairs, sides[0], sides[1])
    if not only_sure:
        expected = pairs.expected().tolist()
        for both in shared:
            old, new = ([x for x in side if x not in pairs.edits] for side in both)
            for a, b in _nearest([expected[x.position] for x in old], [x.position for x in new]):
                pairs.join([old[a]], [new[b]], True)


def _is_only(pairs: Counterparts, old: Segment, new: Segment) -> bool:
    """A label in prose, such as "Note:", may stand anywhere, so it pairs nothing."""
    return old.kind == new.kind == "field" and bool(old.owner or old.path or not old.shown)


def _spread(
    pairs: Counterparts, old: dict[Segment, Hashable], new: dict[Segment, Hashable]
) -> None:
    """From each pair, and from the ends of the versions, to neighbours that are equal too."""
    a, b = pairs.sides
    edits = list(pairs)
    starts = [(0, 0, 1), *((x.old[-1].position + 1, x.new[-1].position + 1, 1) for x in edits)]
    starts += [(x.old[0].position - 1, x.new[0].position - 1, -1) for x in edits]
    for within_group in (True, False):
        for i, j, step in [*starts, (len(a) - 1, len(b) - 1, -1)]:
            while 0 <= i < len(a) and 0 <= j < len(b) and old.get(a[i], 0) == new.get(b[j], 1):
                if within_group and not _continues(a, i, step) & _continues(b, j, step):
                    break
                if a[i] not in pairs.edits and b[j] not in pairs.edits:
                    pairs.join([a[i]], [b[j]], True)
                elif not pairs.are_paired(a[i], b[j]):
                    break
                i, j = i + step, j + step


def _continues(side: Sequence[Segment], at: int, step: int) -> bool:
    return 0 <= at - step < len(side) and side[at - step].group == side[at].group


def _nearest(old: Sequence[float], new: Sequence[float]) -> Iterator[tuple[int, int]]:
    """Each of the fewer rising positions with the nearest of the others that keeps the order."""
    few, many = (old, new) if len(old) <= len(new) else (new, old)
    first = 0
    for k, position in enumerate(few):
        last = len(many) - len(few) + k
        at = bisect_left(many, position, first, last)
        at -= at > first and position - many[at - 1] <= many[at] - position
        yield (k, at) if few is old else (at, k)
        first = at + 1


def pair_recut(pairs: Counterparts) -> None:
    """Pair runs that have the same words and are only cut in other places, as by a new layout."""
    openings = defaultdict(list)
    for segment in pairs.free(1):
        openings[_opening(segment)].append(segment)
    expected = pairs.expected()
    for old in pairs.free(0):
        found = openings.get(_opening(old), [])
        at = max(0, bisect_left(found, expected[old.position], key=lambda x: x.position) - 4)
        for new in found[at : at + _MOST_TRIED]:
            if runs := _equal_runs(pairs, old, new):
                pairs.join(*runs, True)
                break


def _opening(segment: Segment) -> str:
    return segment.key.split(maxsplit=1)[0].rstrip(".,;:") if segment.key else ""


def _equal_runs(
    pairs: Counterparts, old: Segment, new: Segment
) -> tuple[list[Segment], list[Segment]] | None:
    """Where one side is cut, the other may have a stop or a comma."""
    runs: tuple[list[Segment], list[Segment]] = [], []
    rests, starts = ["", ""], (old.position, new.position)
    while len(runs[0]) + len(runs[1]) < _LONGEST_RUN:
        side = int(bool(rests[0]))
        at = starts[side] + len(runs[side])
        if at == len(pairs.sides[side]) or (segment := pairs.sides[side][at]) in pairs.edits:
            return None
        runs[side].append(segment)
        rests[side] = " ".join(f"{segment.key} {segment.joiner.text}".split())
        if not all(rests):
            continue
        length = min(map(len, rests))
        if rests[0][:length] != rests[1][:length]:
            return None
        if not all(_CUT.match(rest, length) for rest in rests):
            return None
        rests = [rest[length:].lstrip(".,;:").lstrip() for rest in rests]
        if not any(rests):
            is_layout = len(runs[0]) + len(runs[1]) > 2 or old.kind != new.kind
            return runs if is_layout and old.path == new.path else None
    return None
