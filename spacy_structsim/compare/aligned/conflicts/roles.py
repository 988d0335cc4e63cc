"""The same words, tied together in another way: by a swap, a move or another preposition."""

from spacy_structsim.compare.aligned.conflicts.pairing import SORTS, Pairing, View, amount, both
from spacy_structsim.compare.aligned.conflicts.slots import ROLES, VAGUE, Slot, changed_slots
from spacy_structsim.compare.aligned.conflicts.surface import shared_blocks
from spacy_structsim.compare.aligned.conflicts.swaps import report_swaps
from spacy_structsim.compare.reading.relations import LexicalRelation
from spacy_structsim.compare.reading.text import Kind
from spacy_structsim.lexicon.wordlists import word_groups

__all__ = ["role_conflicts"]


_EXCLUSIVE = frozenset(
    both(*(name.replace(" ", "_") for name in pair))
    for pair in word_groups("meaning", "exclusive relations")
)
_MUTUAL = frozenset({"near", "far_from"})
_NAMED = VAGUE | ROLES | {name for pair in _EXCLUSIVE for name in pair.split("/")}


def role_conflicts(pairing: Pairing) -> None:
    """Report words whose relations to the other shared words have changed."""
    a = pairing.a
    ours, theirs = _marks(a), _marks(pairing.b)
    _explain_converses(a, ours, theirs)
    _changed_voice(pairing)
    lost, gained = changed_slots(pairing)
    if pairing.in_order and not lost and not gained:
        return
    # Words that follow another preposition, wherever the parser hung that preposition.
    marks = {
        i: (mark, theirs[a.partners[i]])
        for i, mark in ours.items()
        if theirs.get(a.partners[i], mark) != mark
        and (
            a.matched[i] >= 0
            or a.word_relations[i] in (LexicalRelation.CONTRAST, LexicalRelation.OTHER_VALUE)
        )
        and (i in lost or i in gained or a.text.kinds[i] == Kind.RESOLVED)
    }
    blocks = shared_blocks(a)
    report_swaps(pairing, blocks, lost, gained)
    for word, (mark, other) in marks.items():
        if word not in a.explained:
            _report_mark(pairing, word, mark, other)
    for word in sorted(lost.keys() & gained.keys()):
        if word not in a.explained and word not in marks:
            _report_move(pairing, word, blocks.get(word), lost[word], gained[word])


def _changed_voice(pairing: Pairing) -> None:
    """ "A was guided by B" against "A guided B": the words stay put, and only "by" is lost."""
    for view in (pairing.a, pairing.b):
        text, other = view.text, view.other
        if "by" not in text.wording[0] or "by" in other.text.tokens[slice(*other.text.bounds)]:
            continue
        for doer in range(2, len(text.keys)):
            if "by" not in text.between(doer - 1, doer) or text.kinds[doer] == Kind.VALUE:
                continue
            verb = next((i for i in range(doer - 1, 0, -1) if SORTS[text.kinds[i]] == "verb"), 0)
            places = [view.matched[i] for i in (verb - 1, verb, doer)]
            in_place = verb and 0 <= places[0] == places[1] - 1 and places[2] == places[1] + 1
            if in_place and {"a", "an", "the"}.issuperset(other.text.between(*places[1:])):
                pairing.a.explained.add(verb if view is pairing.a else places[1])
                here, there = view.extent(verb - 1, doer), other.extent(*places)
                pairing.report("role_swap", "changed voice", view, here, there)


def _explain_converses(a: View, ours: dict[int, str], theirs: dict[int, str]) -> None:
    """ "A stands behind B" is "B stands in front of A", and neither word has changed its role."""
    for i, mark in ours.items():
        opposite = mark if mark in _MUTUAL else mark[1:] if mark[0] == "~" else "~" + mark
        for other in (a.other.matched[j] for j in theirs if theirs[j] == opposite):
            shared = other not in (i, -1) and a.matched[i] >= 0
            if mark in _MUTUAL and (other in ours or a.matched[i] in theirs):
                continue  # "born in A near B" is not "born in B near A"
            if shared and ours.get(other) != opposite and theirs.get(a.matched[i]) != mark:
                a.explained.update((i, other))


def _marks(view: View) -> dict[int, str]:
    """The preposition or conjunction that introduces each word."""
    arcs = view.text.arcs
    return {a.dependent: a.family for a in arcs if a.family not in VAGUE and a.family not in ROLES}


def _report_mark(pairing: Pairing, word: int, ours: str, theirs: str) -> None:
    """ "*before* breakfast" against "*after* breakfast", or "*to* Rome" against "*from* Rome"."""
    a, b = pairing.a, pairing.b
    extents = []
    for view, i in ((a, word), (b, a.partners[word])):
        text = view.text
        linkers = (k for k in range(i) if text.heads[k] == i and text.kinds[k] == Kind.LINKER)
        extents.append(view.extent(i, *linkers))
    plain = ours.lstrip("~"), theirs.lstrip("~")
    is_exclusive = not _EXCLUSIVE.isdisjoint((both(ours, theirs), both(*plain)))
    rule = "opposite" if plain[0] == plain[1] else "exclusive" if is_exclusive else "other"
    features = [both(*map(_general, plain))]
    here, there = extents
    pairing.report("direction", f"{rule} relation", a, here, there, features, plain=rule != "other")


def _general(family: str) -> str:
    """Features end up in weights files, which must not quote what was parsed as a preposition."""
    return family if family in _NAMED else "linked"


def _report_move(
    pairing: Pairing, word: int, block: range | None, lost: set[Slot], gained: set[Slot]
) -> None:
    """ "the *hidden* files in the folder", or "she *was advised*" against "she *advised*"."""
    a, b = pairing.a, pairing.b
    ours, theirs = (sorted(s for s in slots if s[1] and s[2] >= 0) for slots in (lost, gained))
    if not ours or not theirs or block is None:
        return
    (family, _, head), (their_family, _, their_head) = ours[0], theirs[0]
    features = [
        SORTS[a.text.kinds[word]],
        "heads firm" if min(a.matched[head], a.matched[their_head]) >= 0 else "heads loose",
    ]
    here, there = (
        view.extent(*words) if max(words) - min(words) < 5 else view.extent(words[0])
        for view, words in ((a, (word, head)), (b, (a.matched[word], a.counterpart(their_head))))
    )
    if head == their_head:
        if {family, their_family} & ROLES:
            pair = both(
                *(f if f in ROLES or f == "to" else "other" for f in (family, their_family))
            )
            pairing.report("role_swap", "changed role", a, here, there, [*features, pair])
        return
    if head in block and their_head in block:
        return  # the same words in the same order, which the parser read in two ways
    if head in a.explained and their_head in a.explained:
        return  # the heads changed places, and that has been reported
    groups = [f if f in ROLES or f in VAGUE else "linked" for f in (family, their_family)]
    sorts = [SORTS[a.text.kinds[h]] for h in (head, their_head)]
    sides = [(word < h) != (a.matched[word] < a.partners[h]) for h in (head, their_head)]
    features += [
        both(*groups),
        "crossed" if any(sides) else "uncrossed",
        both(*sorts),
        f"block {amount(len(block))}",
    ]
    if word in pairing.moved:
        features.append("in a swap")
    a.explained.update(block)
    pairing.moved.update(block)
    is_count = a.text.kinds[word] == Kind.VALUE and word < head < word + 4
    of_nouns = family == their_family == "modifier" and sorts == ["noun", "noun"]
    rule = "moved count" if is_count and of_nouns else "move"
    pairing.report("role_swap" if family in ROLES else "attachment", rule, a, here, there, features)
