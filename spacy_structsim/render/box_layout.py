"""What a drawn box says, for text and HTML alike.

A drawing reads like a textbook DRS: `walk(x)` stands for `walk(e1), theme(e1, x1)`, with the role
and the tense in a note beside it. An event is named only if another condition refers to it.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from spacy_structsim.quoting import printable
from spacy_structsim.structure.drs.model import Box, Condition, Operator, Referent

__all__ = ["Line", "Panel", "doubt_lines", "lay_out"]

# Deeper boxes are drawn apart, or every line would carry the walls of all the boxes around it.
_MOST_NESTED = 6
_LETTERS = {"x1": "x", "x2": "y", "x3": "z"}
_SLOT_ORDER = {"sole": 0, "subject": 0, "object": 1, "indirect": 2}
_PREDICATES = ("event", "state")


class Line(NamedTuple):
    """A condition, and the note beside it."""

    text: str
    note: str = ""


@dataclass
class Panel:
    """A box as drawn: a title, the referents on top, then lines and inner panels in text order."""

    title: str
    referents: str = ""
    rows: list["Line | Panel"] = field(default_factory=list)


def _name(referent: Referent) -> str:
    return _LETTERS.get(referent.name, referent.name)


def _call(predicate: str, arguments: Iterable[str]) -> str:
    return f"{printable(predicate).replace(' ', '_')}({', '.join(arguments)})"


def _title(operator: Operator | None) -> str:
    return printable(operator.title) if operator else ""


def _folded(box: Box) -> dict[str, list[Condition]]:
    """By referent, the relations that its own line shows: a verb's roles, a pronoun's equality."""
    own = {referent.name for referent in box.referents}
    folded: dict[str, list[Condition]] = {}
    for condition in box.conditions:
        if len(condition.arguments) == 1:
            continue
        head, dependent = condition.arguments
        if condition.predicate == "equality":
            if dependent.name in own and dependent.sort == "pronoun":
                folded.setdefault(dependent.name, []).append(condition)
        elif head.name in own and head.sort in _PREDICATES:
            bearer = head.sort == "state" and condition.predicate == "experiencer"
            if bearer or condition.slot in _SLOT_ORDER:
                folded.setdefault(head.name, []).append(condition)
    return folded


def _own_lines(referent: Referent, folded: list[Condition], named: bool) -> Iterator[Line]:
    name, words = _name(referent), printable(referent.span.text)
    if referent.sort in _PREDICATES and folded:
        roles: dict[str, list[str]] = {}
        for role in sorted(folded, key=lambda role: _SLOT_ORDER.get(role.slot, 0)):
            roles.setdefault(printable(role.predicate), []).append(_name(role.arguments[1]))
        call = _call(referent.concept, map(" + ".join, roles.values()))
        notes = [", ".join(roles), referent.tense]
        yield Line(f"{name}: {call}" if named else call, "; ".join(filter(None, notes)))
    elif folded:
        yield Line(f"{name} = {' + '.join(_name(same.arguments[0]) for same in folded)}", words)
    elif referent.sort == "name":
        yield Line(f'named({name}, "{words}")')
    elif referent.sort != "value" or not referent.value:
        yield Line(_call(referent.concept, [name]), referent.tense)
    if referent.value:
        value = printable(f"{referent.value} {referent.unit}")
        yield Line(f"{name} = {value}", referent.kind + ("" if words == value else f": {words}"))


def _lines(box: Box, folded: dict[str, list[Condition]], named: set[str]) -> list[tuple[int, Line]]:
    """The box's lines, each with the index of the token that completes it."""
    shown = {id(condition) for conditions in folded.values() for condition in conditions}
    lines = []
    for condition in box.conditions:
        arguments = condition.arguments
        position = max(referent.token.i for referent in arguments)
        if len(arguments) == 1:
            name = arguments[0].name
            own = _own_lines(arguments[0], folded.get(name, []), name in named)
            lines += [(position, line) for line in own]
        elif id(condition) not in shown:
            equality = f"{_name(arguments[1])} = {_name(arguments[0])}"
            call = _call(condition.predicate, map(_name, arguments))
            lines.append((position, Line(equality if condition.predicate == "equality" else call)))
    return lines


def _mentioned(box: Box, folded: dict[str, list[Condition]]) -> Iterator[str]:
    """The referents that the box's relations name, other than on those referents' own lines."""
    owners = {id(condition): name for name, found in folded.items() for condition in found}
    for condition in box.conditions:
        if len(condition.arguments) == 2:
            owner = owners.get(id(condition))
            yield from (referent.name for referent in condition.arguments if referent.name != owner)


def _positions(drs: Box) -> dict[int, int]:
    """Each box's last token. Drawn there, it follows the names and pronouns that it mentions."""
    last: dict[int, int] = {}
    for box in reversed(list(drs.walk())):
        tokens = [each.token.i for condition in box.conditions for each in condition.arguments]
        latest = 0
        for inner in box.boxes:
            latest = last[id(inner)] = max(latest, last[id(inner)])
        # Boxes keep their order, and no line comes between "if" and "then".
        for first, second in pairwise(box.boxes):
            if second.operator and second.operator.kind == "then":
                last[id(first)] = last[id(second)]
        if box.operator and box.operator.token is not None:
            tokens.append(box.operator.token.i)
        last[id(box)] = max([latest, *tokens])
    return last


def lay_out(drs: Box) -> list[Panel]:
    """The panel of the DRS, then those of boxes too deep to draw in place."""
    folded = {id(box): _folded(box) for box in drs.walk()}
    named = {name for box in drs.walk() for name in _mentioned(box, folded[id(box)])}
    positions = _positions(drs)
    panels = [Panel(_title(drs.operator))]
    queue = [(drs, panels[0], 0)]
    for box, panel, depth in queue:
        own = folded[id(box)]
        panel.referents = ", ".join(
            _name(referent)
            for referent in box.referents
            if referent.sort not in _PREDICATES
            or referent.name in named
            or referent.name not in own
        )
        rows: list[tuple[int, Line | Panel]] = [*_lines(box, own, named)]
        for inner in box.boxes:
            child = Panel(_title(inner.operator))
            if depth < _MOST_NESTED:
                rows.append((positions[id(inner)], child))
                queue.append((inner, child, depth + 1))
            else:
                panels.append(child)
                rows.append((positions[id(inner)], Line(f"{child.title}: see box {len(panels)}")))
                child.title = f"box {len(panels)}: {child.title}"
                queue.append((inner, child, 0))
        panel.rows = [row for _, row in sorted(rows, key=lambda row: row[0])]
    return panels


def doubt_lines(drs: Box) -> list[str]:
    """A warning for each sentence whose parse looks unreliable."""
    return [printable(f'doubtful parse ({d.reason}): "{d.span.text}"') for d in drs.doubts]
