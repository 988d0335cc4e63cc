"""Which relations between the shared words are in one text alone."""

from collections import defaultdict

from spacy_structsim.compare.aligned.conflicts.pairing import Pairing, View
from spacy_structsim.compare.reading.text import Arc, Kind, Text

__all__ = [
    "ROLES",
    "TWO_WAY",
    "VAGUE",
    "Slot",
    "Slots",
    "agree",
    "agree_turned",
    "changed_slots",
    "coreferents",
]

VAGUE = frozenset(
    {"modifier", "of", "name", "content", "adjunct", "same", "kind", "peer", "result"}
)
TWO_WAY = frozenset({"same", "peer", "near", "when", "adjunct", "far_from"})
ROLES = frozenset({"actor", "undergoer", "sole"})

# A place in the structure: a family, whether the word is its dependent, and the other word.
Slot = tuple[str, bool, int]
Slots = dict[int, set[Slot]]


def changed_slots(pairing: Pairing) -> tuple[Slots, Slots]:
    """For each word of the first text, the slots that it has only there, and only in the second."""
    a, b = pairing.a, pairing.b
    same = coreferents(a.text)
    ours = [
        (arc, same.get(arc.head, arc.head), same.get(arc.dependent, arc.dependent))
        for arc in a.text.arcs
    ]
    theirs = []
    for arc in b.text.arcs:
        head, dependent = b.counterpart(arc.head), b.counterpart(arc.dependent)
        theirs.append((arc, same.get(head, head), same.get(dependent, dependent)))
    shared = {same.get(i, i) for i, j in enumerate(a.partners) if j >= 0}
    ours = [(arc, h if h in shared else -1, d if d in shared else -1) for arc, h, d in ours]
    return _unanswered(a, ours, theirs), _unanswered(a, theirs, ours)


def coreferents(text: Text) -> dict[int, int]:
    """A pronoun, or a noun repeated with no modifier to tell it apart, is its first mention."""
    keys = text.keys
    if len(set(keys)) == len(keys):
        return {}
    described = {arc.head for arc in text.arcs if arc.family in ("modifier", "name", "of")}
    first: dict[str, int] = {}
    same = {}
    for i, (key, kind) in enumerate(zip(keys, text.kinds, strict=True)):
        nominal = kind in (Kind.NOUN, Kind.SUBJECT, Kind.OBJECT, Kind.NAME, Kind.PRONOUN)
        if key in first and (kind == Kind.RESOLVED or (nominal and i not in described)):
            same[i] = first[key]
        first.setdefault(key, i)
    return same


def _unanswered(
    a: View, ours: list[tuple[Arc, int, int]], theirs: list[tuple[Arc, int, int]]
) -> Slots:
    slots: Slots = defaultdict(set)
    verbatim = {(arc.family, arc.name, head, dependent) for arc, head, dependent in theirs}
    ours = [item for item in ours if (item[0].family, item[0].name, *item[1:]) not in verbatim]
    answers: dict[tuple[int, int], list[Arc]] = defaultdict(list)
    for arc, head, dependent in theirs if ours else ():
        answers[head, dependent].append(arc)
    for arc, head, dependent in ours:
        if head == dependent or head in a.explained or dependent in a.explained:
            continue
        if any(agree(arc, other) for other in answers.get((head, dependent), ())) or any(
            agree_turned(arc, other) for other in answers.get((dependent, head), ())
        ):
            continue
        if dependent >= 0:
            slots[dependent].add((arc.family, True, head))
        if head >= 0 and dependent >= 0:
            slots[head].add((arc.family, False, dependent))
    return slots


def agree(ours: Arc, theirs: Arc) -> bool:
    """Whether two arcs between the same words can say the same: "X fears Y", "Y frightens X"."""
    names, families = {ours.name, theirs.name}, {ours.family, theirs.family}
    if names <= {"experiencer", "stimulus"} and families <= ROLES:
        return len(names) == 1
    return (
        len(families) == 1 or bool(families & VAGUE) or ("sole" in families and families <= ROLES)
    )


def agree_turned(ours: Arc, theirs: Arc) -> bool:
    """The same for arcs that point opposite ways: "the running dog" and "the dog runs"."""
    families = {ours.family, theirs.family}
    if len(families) == 1:
        return ours.family in TWO_WAY
    return ours.family.lstrip("~") == theirs.family.lstrip("~") or (
        not families.isdisjoint(VAGUE) and families <= VAGUE | ROLES and families != _OF_MODIFIED
    )


_OF_MODIFIED = {"of", "modifier"}  # "afraid of the child" is not "the afraid child"
