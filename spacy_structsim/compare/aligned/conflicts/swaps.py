"""Two phrases that changed places: "the dog bit the man", "the man bit the dog".

Two kinds of evidence are weighed together, since either can mislead. The arcs say whether two
words took each other's roles; the surface says whether they took each other's places.
"""

from collections import defaultdict
from collections.abc import Iterator
from enum import IntEnum
from itertools import combinations, pairwise
from typing import NamedTuple

from spacy_structsim.compare.aligned.conflicts.pairing import (
    AKIN,
    ALIKE,
    OPPOSED,
    SORTS,
    Pairing,
    View,
    amount,
)
from spacy_structsim.compare.aligned.conflicts.slots import ROLES, TWO_WAY, VAGUE, Slot, Slots
from spacy_structsim.compare.aligned.conflicts.surface import (
    JOINERS,
    are_listed,
    frames_of,
    share_a_list,
)
from spacy_structsim.compare.reading.relations import LexicalRelation
from spacy_structsim.compare.reading.text import Kind

__all__ = ["report_swaps"]

_DIRECTIONS = frozenset({"to", "from", "before", "above", "in_front_of", "because", "if"})
_ANYWHERE = -2  # in place of a slot's head
_MOST_MOVED = 12  # blocks whose pairs are examined
_UNCROSSED = -1  # in place of a count of frames


class _Level(IntEnum):
    """What the arcs show of a swap, the weakest first."""

    SURFACE_ALONE = 0  # nothing
    SURFACE = 1  # some change to either phrase
    DISPLACED_AFAR = 2  # one word took the other's preposition, under another head
    DISPLACED = 3  # one took the other's slot
    EXCHANGED_ROUGHLY = 4  # one took the other's role, and left it some other slot of that verb
    EXCHANGED_LOOSELY = 5  # each took the other's slot, under heads that are not aligned
    EXCHANGED = 6
    REVERSED = 7  # the arc between the two turned round


class _Swap(NamedTuple):
    """Two phrases of the first text. `frames` is how many of their four neighbours stayed put."""

    first: range
    second: range
    level: _Level
    frames: int

    @property
    def is_mutual(self) -> bool:
        return self.level >= _Level.EXCHANGED_ROUGHLY


def report_swaps(pairing: Pairing, blocks: dict[int, range], lost: Slots, gained: Slots) -> None:
    """Report each pair of phrases that changed roles or places, the plainest first."""
    a = pairing.a
    if not pairing.in_order:
        _explain_conjuncts(a, blocks)
    swaps = _swaps(pairing, blocks, lost, gained)
    for swap in sorted(swaps, key=_doubtfulness):
        taken = a.explained | pairing.moved
        if sum(map(taken.issuperset, (swap.first, swap.second))) > (swap.frames == 4):
            continue
        words = [*swap.first, *swap.second]
        pairing.moved.update(words)
        if swap.is_mutual or (swap.frames == 4 and swap.first.stop < swap.second.start):
            a.explained.update(words)  # a less plain swap leaves its words to the other rules too
        _report(pairing, swap, lost, gained)


def _explain_conjuncts(a: View, blocks: dict[int, range]) -> None:
    """ "Ann sings and Bo dances" is "Bo dances and Ann sings", however the two were parsed."""
    for first, second in pairwise(dict.fromkeys(blocks.values())):
        if _frames(a, first, second) == 4 and are_listed(a, first, second):
            a.explained.update(first, second)


def _doubtfulness(swap: _Swap) -> tuple[int, ...]:
    displaced = swap.level in (_Level.DISPLACED, _Level.DISPLACED_AFAR)
    return not swap.is_mutual, -swap.frames, displaced, swap.first[0], swap.second[0]


def _swaps(pairing: Pairing, blocks: dict[int, range], lost: Slots, gained: Slots) -> list[_Swap]:
    a = pairing.a
    levels: dict[tuple[range, range], _Level] = {}
    for i, j, level in _role_exchanges(a, blocks, lost, gained):
        pair = blocks[min(i, j)], blocks[max(i, j)]
        if blocks[i] != blocks[j]:
            levels[pair] = max(level, levels.get(pair, level))
    if not pairing.in_order:
        phrases = [p for p in dict.fromkeys(blocks.values()) if not a.explained.issuperset(p)]
        for first, second in combinations(phrases[:_MOST_MOVED], 2):
            if (first, second) not in levels and (frames := _frames(a, first, second)) > 2:
                if any(i in lost or i in gained for i in (*first, *second)):
                    pair = first, second
                    if not (_are_peers(a, pair) or _is_hop(pair, lost, gained)):
                        levels[pair] = _Level.SURFACE
                elif frames == 4 and not _may_move(a, first, second):
                    levels[first, second] = _Level.SURFACE_ALONE
    return [
        _Swap(*pair, level, _frames(a, *pair))
        for pair, level in levels.items()
        if not are_listed(a, *pair)
    ]


def _are_peers(a: View, phrases: tuple[range, range]) -> bool:
    """ "3 + 7" may be turned round."""
    tops = {_top(a, phrase) for phrase in phrases}
    return any(arc.family == "peer" and {arc.head, arc.dependent} == tops for arc in a.text.arcs)


def _is_hop(phrases: tuple[range, range], lost: Slots, gained: Slots) -> bool:
    """In "a child holds *two* balls", "*two* children hold a ball", one modifier has moved."""
    return phrases[0].stop == phrases[1].start and any(
        len(phrase) == 1
        and all(
            any(slot[:2] == ("modifier", True) for slot in side.get(phrase[0], ()))
            for side in (lost, gained)
        )
        for phrase in phrases
    )


def _frames(a: View, first: range, second: range) -> int:
    return frames_of(a, first, second) if a.matched[first[0]] > a.matched[second[0]] else _UNCROSSED


def _role_exchanges(
    a: View, blocks: dict[int, range], lost: Slots, gained: Slots
) -> Iterator[tuple[int, int, _Level]]:
    """Pairs of words of which one took the other's slot, or each took the other's."""
    changed = sorted(i for i in lost.keys() | gained.keys() if i in blocks and i not in a.explained)
    takers: dict[Slot, list[int]] = defaultdict(list)
    for word in changed:
        for family, is_dependent, other in gained.get(word, ()):
            takers[family, is_dependent, other].append(word)
            if family not in VAGUE and family not in ROLES:
                takers[family, is_dependent, _ANYWHERE].append(word)
    for word in changed:
        won = gained.get(word, set())
        for slot in lost.get(word, ()):
            family, is_dependent, other = slot
            if not is_dependent:
                continue
            if other in blocks and (family, False, other) in won:
                yield word, other, _Level.REVERSED
            for taker in takers.get(slot, ())[:4]:
                yield word, taker, _exchange(slot, won, lost.get(taker, set()))
            if slot not in takers:
                for taker in takers.get((family, True, _ANYWHERE), ())[:4]:
                    yield word, taker, _Level.DISPLACED_AFAR


def _exchange(slot: Slot, won: set[Slot], left: set[Slot]) -> _Level:
    """A word lost `slot` to another, and `won` some. The other `left` some."""
    family, _, head = slot
    if any(is_dependent or other == head for _, is_dependent, other in won & left):
        return _Level.EXCHANGED if head >= 0 else _Level.EXCHANGED_LOOSELY
    stay = all(any(other[1:] == slot[1:] for other in slots) for slots in (won, left))
    return _Level.EXCHANGED_ROUGHLY if stay and family in ROLES else _Level.DISPLACED


def _may_move(view: View, first: range, second: range) -> bool:
    """Whether two phrases carry their own prepositions, share a role, or are one thing."""
    if Kind.LINKER in (view.text.kinds[first[0]], view.text.kinds[second[0]]):
        return True
    one, two = _top(view, first), _top(view, second)
    slots: dict[int, set[tuple[str, int]]] = {one: set(), two: set()}
    for family, head, dependent, _ in view.text.arcs:
        if {head, dependent} == {one, two} and family in TWO_WAY:
            return True
        if dependent in slots:
            slots[dependent].add((family, head))
    ends = {(arc.head, arc.dependent) for arc in view.text.arcs if arc.family in ("same", "kind")}
    if any(
        family == "peer" and (x, head) in ends
        for x, y in ((one, two), (two, one))
        for family, head in slots[y]
    ):
        return True  # "Ann is Bo's friend"
    return not slots[one].isdisjoint(slots[two]) or not (slots[one] or slots[two])


def _report(pairing: Pairing, swap: _Swap, lost: Slots, gained: Slots) -> None:
    a, words = pairing.a, [*swap.first, *swap.second]
    tops = [_top(a, swap.first), _top(a, swap.second)]
    slots = [slot for i in tops for side in (lost, gained) for slot in side.get(i, ())]
    families = {family for family, is_dependent, _ in slots if is_dependent}
    heads = {head for _, is_dependent, head in slots if is_dependent and head not in words}
    sorts = [SORTS[a.text.kinds[i]] for i in tops]
    groups = {"role" if f in ROLES else "vague" if f in VAGUE else "linked" for f in families}
    features = [
        *_surface_features(a, swap),
        "like sorts" if sorts[0] == sorts[1] else "unlike sorts",
        *(f"of {sort}" for sort in sorted(set(sorts))),
        *(f"by {group}" for group in sorted(groups)),
    ]
    if a.text.heads[tops[0]] == a.text.heads[tops[1]]:
        features.append("siblings")
    if a.text.terms[tops[0]].relation_to(a.text.terms[tops[1]]) in AKIN:
        features.append("synonyms")
    head = _likeness(a, *heads) if len(heads) == 1 else None
    if head:
        features.append(f"{head} head")
    # The arguments of one verb, each in the other's role, need little support from the surface.
    clean = swap.level == _Level.EXCHANGED and "role" in groups and "vague" not in groups
    rule = "exchange" if clean and head in ("same", "like") else "swap"
    kind = _kind_of_swap(families | {slot[0] for slot in slots if slot[0] in ("of", "than")}, sorts)
    there = pairing.b.extent(*(a.matched[i] for i in words))
    pairing.report(kind, rule, a, a.extent(*words), there, features)


def _surface_features(a: View, swap: _Swap) -> Iterator[str]:
    first, second, level, frames = swap
    between = a.text.between(first[-1], second[0])
    arcs = level.name.lower().replace("_", " ")
    surface = "uncrossed" if frames == _UNCROSSED else f"frames {frames}"
    yield from (arcs, surface, f"{arcs} {surface}")
    yield f"apart {amount(len(between))}"
    yield f"longest {amount(max(len(first), len(second)))}"
    if level == _Level.EXCHANGED and frames > 2:
        yield "plain"
    if 0 < len(between) < 3 and between[0] in JOINERS | {"(", "of", "is", "was", "'s"}:
        yield f"across {between[0]}"
    if share_a_list(a, first, second):
        yield "in a list"


def _likeness(a: View, word: int) -> str:
    relation = a.word_relations[word] if word >= 0 else LexicalRelation.NONE
    if relation in ALIKE:
        return "same" if relation == LexicalRelation.SAME else "like"
    return "opposite" if relation in OPPOSED else "other"


def _top(view: View, phrase: range) -> int:
    heads, kinds = view.text.heads, view.text.kinds
    tops = [
        i for i in phrase if kinds[i] != Kind.LINKER and (heads[i] == i or heads[i] not in phrase)
    ]
    return tops[-1] if tops else phrase[-1]


def _kind_of_swap(families: set[str], sorts: list[str]) -> str:
    if sorts == ["value", "value"]:
        return "number"
    if {"to", "from"} <= families or (
        {f.lstrip("~") for f in families} & _DIRECTIONS and "actor" not in families
    ):
        return "direction"
    return "attachment" if families <= {"modifier", "name"} else "role_swap"
