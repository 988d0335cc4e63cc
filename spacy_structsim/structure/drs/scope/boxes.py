"""The walk down the tree that opens each host's boxes, and gives every word its box."""

from typing import NamedTuple

from spacy_structsim.lexicon.wordlists import word_set
from spacy_structsim.structure.drs.draft import NOMINAL, Draft
from spacy_structsim.structure.drs.scope.operators import (
    ALTERNATIVE,
    Operators,
    PendingBox,
)
from spacy_structsim.structure.drs.structure import Scope
from spacy_structsim.structure.parse import SUBJECTS

__all__ = ["Scopes", "open_boxes"]

_DEFINITE = word_set("grammar", "definite determiners")
_BESIDE = frozenset({"advcl", "parataxis", "intj", "dep"})
_NEAR = 8  # boxes around a pronoun in which a conditional is sought


class Scopes(NamedTuple):
    """The boxes; for each token, the box of its referent; and the box of what is said of it."""

    boxes: list[Scope]
    home: list[int]
    inner: list[int]
    local: set[int]  # nouns that bring their own box to a relation: "without sugar", "tea or ..."


def open_boxes(found: Operators) -> Scopes:
    """Heads come before their dependents, so a box is made before those inside it."""
    draft, parse = found.draft, found.parse
    boxes = [Scope("main", "", -1, -1)]
    inner = [0] * len(parse)
    if not found.hosted:
        return Scopes(boxes, inner, inner, set())
    home = inner[:]
    outside = inner[:]  # the box around a clause's own negation, modals and alternatives
    local = set()
    for i in draft.order:
        head, dep = parse.heads[i], parse.deps[i]
        box = 0 if head == i else inner[head]
        if not box and i not in found.hosted and i not in found.conditions:
            continue
        if head != i and box != outside[head]:
            box = _inherited(found, i, box, outside[head])
        if dep == "conj" and i in found.hosted:
            box = _beside_alternatives(boxes, box, found.hosted[i])
        if i in found.conditions:
            label, token = found.conditions[i]
            then = _enclosing(boxes, inner[head], "then", token)
            boxes.append(Scope("if", label, boxes[then].parent, token))
            box = len(boxes) - 1
        operators = found.hosted.get(i)
        presupposed = draft.sorts[i] in NOMINAL and i not in found.bound and _is_given(draft, i)
        if presupposed and draft.sorts[i] == "pronoun":
            presupposed = not _within_conditional(boxes, box)  # its antecedent may be in the "if"
        if presupposed and not operators and dep not in ("attr", "conj"):
            box = 0
        outside[i] = box
        for operator in sorted(operators) if operators else ():
            boxes.append(Scope(operator.kind, operator.label, box, operator.token))
            box = len(boxes) - 1
            if operator.rank < ALTERNATIVE:
                outside[i] = box
        if operators and (draft.sorts[i] in NOMINAL or parse.lower[head] == "without"):
            local.add(i)
        inner[i] = box
        home[i] = 0 if presupposed else box
    return Scopes(boxes, home, inner, local)


def _inherited(found: Operators, i: int, inner: int, outside: int) -> int:
    """ "A dog did not bark because it slept": neither the dog nor its sleep is negated."""
    parse = found.parse
    dep = parse.deps[i]
    if dep in _BESIDE or (dep in SUBJECTS and i not in found.bound and not _is_any(parse.lower, i)):
        return outside
    if dep == "conj":
        head = parse.heads[i]
        own = parse.child(i, *SUBJECTS, "aux", "auxpass", "neg") is not None
        finite = parse.tags[i] in ("VBZ", "VBD", "VBP") and parse.child(head, "aux") is not None
        if own or finite or found.draft.has_word(head, "but") or found.draft.has_word(i, "no"):
            return outside
    return inner


def _is_any(words: list[str], i: int) -> bool:
    return words[i].startswith("any") or "any" in words[max(0, i - 2) : i]


def _beside_alternatives(boxes: list[Scope], box: int, operators: list[PendingBox]) -> int:
    """An alternative goes beside the one before it, not inside."""
    for operator in operators:
        if operator.kind == "or" and (sibling := _enclosing(boxes, box, "or", operator.token)):
            return boxes[sibling].parent
    return box


def _enclosing(boxes: list[Scope], box: int, kind: str, token: int) -> int:
    while box and (boxes[box].kind, boxes[box].token) != (kind, token):
        box = boxes[box].parent
    return box


def _within_conditional(boxes: list[Scope], box: int) -> bool:
    for _ in range(_NEAR):
        if boxes[box].kind in ("main", "if", "then"):
            break
        box = boxes[box].parent
    return boxes[box].kind in ("if", "then")


def _is_given(draft: Draft, noun: int) -> bool:
    """Names, pronouns and definites are presupposed: their referents go in the main box."""
    parse = draft.parse
    if draft.sorts[noun] != "entity":
        return draft.sorts[noun] == "name" or parse.tags[noun] in ("PRP", "PRP$")
    return any(parse.deps[i] == "poss" or parse.lower[i] in _DEFINITE for i in parse.children[noun])
