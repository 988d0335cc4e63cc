"""Two phrases that changed places: "the dog bit the man", "the man bit the dog".

Two kinds of evidence are weighed together, since either can mislead. The arcs say whether two
words took each other's roles; the surface says whether they took each other's places.
"""

from collections import defaultdict
from itertools import combinations

from spacy_structsim.methods.aligned.conflicts.pairing import (
    ALIKE,
    OPPOSED,
    SORTS,
    Pairing,
    View,
    amount,
)
from spacy_structsim.methods.aligned.conflicts.slots import (
    ROLES,
    TWO_WAY,
    VAGUE,
    Slot,
    Slots,
)
from spacy_structsim.methods.aligned.text import Kind
from spacy_structsim.methods.aligned.ties import Tie

__all__ = ["report_swaps", "shared_blocks"]

_DIRECTIONS = frozenset({"to", "from", "before", "above", "in_front_of", "because", "if"})
_ARTICLES = frozenset({"the", "a", "an", "``", "''", '"', "“", "”", "-"})
_COMMAS = frozenset({",", "and", "or"})
_JOINERS = frozenset({"and", "or", "nor", ",", "&", "/", "-", "vs", "versus"}) | _ARTICLES
_ANYWHERE = -2  # in place of a slot's head
_LEVELS = [
    "displaced afar",
    "displaced",
    "exchanged roughly",
    "exchanged loosely",
    "exchanged",
    "reversed",
]
_MOST_MOVED = 12  # blocks whose pairs are examined


def report_swaps(pairing: Pairing, blocks: dict[int, range], lost: Slots, gained: Slots) -> None:
    """Report each pair of phrases that changed roles or places."""
    for (first, second), clues in _swaps(pairing, blocks, lost, gained).items():
        _report_swap(pairing, first, second, clues, lost, gained)


def shared_blocks(view: View) -> dict[int, range]:
    """For each shared word, the run of words around it that is the same in both texts."""
    blocks: dict[int, range] = {}
    firm, start = view.firm, 0
    for i, j in enumerate(firm):
        if j < 0:
            start = i + 1
        elif i + 1 == len(firm) or firm[i + 1] != j + 1 or _gap(view, i) != _gap(view.other, j):
            blocks.update(dict.fromkeys(range(start, i + 1), range(start, i + 1)))
            start = i + 1
    return blocks


def _gap(view: View, word: int) -> bool:
    """Whether a conjunction or a sentence's end follows the word."""
    between = view.text.between(word, word + 1)
    return bool(between) and between[0] in ("and", "or", ".", "by", "if", "unless", "than", "to")


def _swaps(
    pairing: Pairing, blocks: dict[int, range], lost: Slots, gained: Slots
) -> dict[tuple[range, range], list[str]]:
    """Pairs of phrases that took each other's roles or places, the plainest first, with clues."""
    a = pairing.a
    levels: dict[tuple[range, range], str] = {}
    for (i, j), level in sorted(_role_exchanges(a, blocks, lost, gained).items()):
        if blocks[i] != blocks[j]:
            levels[blocks[i], blocks[j]] = max(
                level, levels.get((blocks[i], blocks[j]), level), key=_LEVELS.index
            )
    if not pairing.in_order:
        phrases = [p for p in dict.fromkeys(blocks.values()) if not a.settled.issuperset(p)]
        for first, second in combinations(phrases[:_MOST_MOVED], 2):
            if a.firm[first[0]] > a.firm[second[0]] and (first, second) not in levels:
                frames = _frames(a, first, second)
                if frames > 2 and any(i in lost or i in gained for i in (*first, *second)):
                    levels[first, second] = "surface"
                elif frames == 4 and not _may_move(a, first, second):
                    levels[first, second] = "surface alone"
    found = []
    for (first, second), level in levels.items():
        if not _are_listed(a, first, second):
            frames = _frames(a, first, second) if a.firm[first[0]] > a.firm[second[0]] else -1
            found.append(
                (
                    level[:2] != "ex",
                    -frames,
                    level[:2] == "di",
                    first[0],
                    second[0],
                    first,
                    second,
                    level,
                )
            )
    return {
        (first, second): [level, f"frames {-frames}" if frames < 1 else "uncrossed"]
        for _, frames, *_, first, second, level in sorted(found, key=lambda item: item[:5])
    }


def _role_exchanges(
    a: View, blocks: dict[int, range], lost: Slots, gained: Slots
) -> dict[tuple[int, int], str]:
    """Pairs of words of which one took the other's slot, or each took the other's."""
    changed = sorted(i for i in lost.keys() | gained.keys() if i in blocks and i not in a.settled)
    takers: dict[Slot, list[int]] = defaultdict(list)
    for word in changed:
        for slot in gained.get(word, ()):
            takers[slot].append(word)
            if slot[1] and slot[0] not in VAGUE | ROLES:
                takers[slot[0], True, _ANYWHERE].append(word)
    levels: dict[tuple[int, int], str] = {}
    for word in changed:
        won = gained.get(word, set())
        for slot in sorted(lost.get(word, ())):
            family, is_dependent, other = slot
            if not is_dependent:
                continue
            if other in blocks and (family, False, other) in won:
                levels[min(word, other), max(word, other)] = "reversed"
            rivals = takers.get(slot) or takers.get((family, True, _ANYWHERE), ())
            for taker in rivals[:4]:
                left = lost.get(taker, set())
                if slot not in gained[taker]:
                    level = "displaced afar"
                elif any(s[1] or s[2] == other for s in won & left):
                    level = "exchanged" + " loosely" * (other < 0)
                elif family in ROLES and all(
                    any(s[1:] == slot[1:] for s in x) for x in (won, left)
                ):
                    level = "exchanged roughly"
                else:
                    level = "displaced"
                if taker != word:
                    pair = min(word, taker), max(word, taker)
                    levels[pair] = max(levels.get(pair, level), level, key=_LEVELS.index)
    return levels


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
        if head in slots and family == "modifier" and dependent not in (*first, *second):
            slots[head].add(("described as", dependent))
    heads = {head for slot in slots.values() for _, head in slot}
    if len(heads) == 1 and any(family == "near" for slot in slots.values() for family, _ in slot):
        return True  # "A stands beside B"
    return not slots[one].isdisjoint(slots[two]) or not (slots[one] or slots[two])


def _frames(a: View, first: range, second: range) -> int:
    """Of the four tokens beside two phrases, how many stand beside the other in the other text."""
    ours = _neighbours(a, first[0], first[-1]) + _neighbours(a, second[0], second[-1])
    theirs = [w for p in (second, first) for w in _neighbours(a.other, a.firm[p[0]], a.firm[p[-1]])]
    count = sum(_is_same_token(a, x, y) for x, y in zip(ours, theirs, strict=True))
    touching = (
        len(first) + len(second) < 5
        and first.stop == second.start
        and a.touches(first[-1])
        and a.firm[second[-1]] + 1 == a.firm[first[0]]
    )
    return min(4, count + 2 * touching)


def _is_same_token(view: View, ours: int, theirs: int) -> bool:
    """Whether two tokens are equal, or are in words that are each other's counterparts."""
    text, other = view.text, view.other.text
    if text.token(ours) == other.token(theirs):
        return True
    word = text.word_at(ours)
    return word >= 0 and 0 <= view.firm[word] == other.word_at(theirs)


def _neighbours(view: View, first: int, last: int) -> tuple[int, int]:
    text = view.text
    before, after = text.extents[first][0] - 1, text.extents[last][1]
    while before >= text.bounds[0] and text.tokens[before] in _ARTICLES:
        before -= 1
    while after < text.bounds[1] and text.tokens[after] in _ARTICLES:
        after += 1
    return before, after


def _are_listed(view: View, first: range, second: range) -> bool:
    """Whether two phrases are plainly items of one list, whatever the parser made of it."""
    between = view.text.between(first[-1], second[0])
    return _JOINERS.issuperset(between) and not {"and", "or", "nor", "&"}.isdisjoint(between)


def _share_a_list(view: View, first: range, second: range) -> bool:
    """ "*Ann*, Bo, *Cy* and Di": only commas and more items stand between the two."""
    text = view.text
    between = text.between(first[-1], second[0])
    if not between or between[0] not in _COMMAS or not _COMMAS.intersection(between[-2:]):
        return False
    after = text.tokens[text.extents[second[-1]][1] : text.bounds[1]]
    return not {"and", "or"}.isdisjoint((*between, *after)) and not any(
        SORTS[kind] in ("verb", "linker") for kind in text.kinds[first.stop : second.start]
    )


def _report_swap(
    pairing: Pairing, first: range, second: range, clues: list[str], lost: Slots, gained: Slots
) -> None:
    a, b = pairing.a, pairing.b
    words = [*first, *second]
    if sum(a.settled.issuperset(phrase) for phrase in (first, second)) > (clues[1] == "frames 4"):
        return
    a.settled.update(words)
    pairing.moved.update(words)
    tops = [_top(a, phrase) for phrase in (first, second)]
    slots = [slot for i in tops for side in (lost, gained) for slot in side.get(i, ())]
    families = {family for family, is_dependent, _ in slots if is_dependent}
    sorts = [SORTS[a.text.kinds[i]] for i in tops]
    kind = _kind_of_swap(families | {slot[0] for slot in slots if slot[0] in ("of", "than")}, sorts)
    between = a.text.between(first[-1], second[0])
    groups = {
        "role" if family in ROLES else "vague" if family in VAGUE else "linked"
        for family in families
    }
    plain = clues[0] == "exchanged" and clues[1] in ("frames 3", "frames 4")
    clues += [
        " ".join(clues),
        "like sorts" if sorts[0] == sorts[1] else "unlike sorts",
        f"apart {amount(len(between))}",
        f"longest {amount(max(len(first), len(second)))}",
        *(f"of {sort}" for sort in sorted(set(sorts))),
        *(f"by {group}" for group in sorted(groups)),
    ]
    if 0 < len(between) < 3 and between[0] in _JOINERS | {"(", "of", "is", "was", "'s"}:
        clues.append(f"across {between[0]}")
    if a.text.heads[tops[0]] == a.text.heads[tops[1]]:
        clues.append("siblings")
    if plain:
        clues.append("plain")
    if _share_a_list(a, first, second):
        clues.append("in a list")
    terms = [a.text.terms[i] for i in tops]
    if terms[0].tie_with(terms[1]) in ALIKE | {Tie.LOOSE}:
        clues.append("synonyms")
    heads = {head for _, is_dependent, head in slots if is_dependent and head not in words}
    if len(heads) == 1:
        head = heads.pop()
        tie = a.ties[head] if head >= 0 else Tie.NONE
        clues.append(
            "same head"
            if tie == Tie.SAME
            else "like head"
            if tie in ALIKE
            else "opposite head"
            if tie in OPPOSED
            else "other head"
        )
    there = b.extent(*(a.firm[i] for i in words))
    pairing.report(kind, "swap", a, a.extent(*words), there, clues)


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
