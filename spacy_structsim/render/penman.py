"""A DRS as a graph in Penman notation, with nothing of it left out.

(b1 / box
   :referent (x1 / ann~e.0 :sort name)
   :box (b2 / not~e.2
      :referent (e1 / sleep~e.3 :sort event :tense past :agent x1)))

A relation is an edge of its head. One that holds in another box than its head is a node of that
box: `:condition (c1 / agent :head e1 :dependent x2)`.
"""

import json
import re
from collections.abc import Iterator
from itertools import count

from spacy.tokens import Token

from spacy_structsim.quoting import printable
from spacy_structsim.structure.drs.model import Box, Condition, Referent

__all__ = ["drs_penman"]

_INDENT, _DEEPEST = "   ", 12  # boxes; deeper ones are not indented further
_SYMBOL = re.compile(r"[^\W\d][\w-]*")
_VARIABLE = re.compile(r"[bcesx]\d+")
# Names that the notation or this graph uses for something else.
_RESERVED = frozenset({"instance", "sort", "tense", "kind", "amount", "unit"})


def _atom(text: str, token: Token | None = None) -> str:
    """A symbol where it can be one, or else a string; and then its token's index."""
    is_symbol = _SYMBOL.fullmatch(text) and not _VARIABLE.fullmatch(text)
    atom = text if is_symbol else json.dumps(printable(text), ensure_ascii=False)
    return atom if token is None else f"{atom}~e.{token.i}"


def _can_be_edge(condition: Condition) -> bool:
    name = condition.predicate
    return bool(_SYMBOL.fullmatch(name)) and name not in _RESERVED and not name.endswith("-of")


def _referent(referent: Referent, edges: list[Condition]) -> str:
    attributes = {
        "sort": referent.sort,
        "tense": referent.tense,
        "kind": referent.kind,
        "amount": referent.value,
        "unit": referent.unit,
    }
    parts = [f"{referent.name} / {_atom(referent.concept, referent.token)}"]
    parts += [f":{name} {_atom(value)}" for name, value in attributes.items() if value]
    parts += [f":{edge.predicate} {edge.arguments[1].name}" for edge in edges]
    return f"({' '.join(parts)})"


def _members(box: Box, numbers: Iterator[int]) -> Iterator[str]:
    edges: dict[str, list[Condition]] = {referent.name: [] for referent in box.referents}
    nodes: list[Condition] = []
    for condition in box.conditions:
        if len(condition.arguments) == 2:
            is_edge = condition.arguments[0].name in edges and _can_be_edge(condition)
            (edges[condition.arguments[0].name] if is_edge else nodes).append(condition)
    for referent in box.referents:
        yield f":referent {_referent(referent, edges[referent.name])}"
    for condition in nodes:
        head, dependent = (referent.name for referent in condition.arguments)
        node = f"c{next(numbers)} / {_atom(condition.predicate)}"
        yield f":condition ({node} :head {head} :dependent {dependent})"


def _outside(drs: Box) -> list[Referent]:
    """What an inner box speaks of, but leaves to the boxes around it to introduce."""
    boxes = list(drs.walk())
    own = {referent.name for box in boxes for referent in box.referents}
    used = {x.name: x for box in boxes for condition in box.conditions for x in condition.arguments}
    return [referent for name, referent in used.items() if name not in own]


def drs_penman(drs: Box) -> str:
    """One graph, after the text as its `snt`. It uses no recursion, so boxes may nest deeply."""
    lines = []
    if drs.span is not None:
        # "::" would start another field.
        lines.append("# ::snt " + re.sub(":(?=:)", ": ", printable(drs.span.text)))
    boxes, conditions = count(1), count(1)
    stack: list[tuple[Box | None, int]] = [(drs, 0)]
    while stack:
        box, depth = stack.pop()
        if box is None:
            lines.append(")")
            continue
        operator, margin = box.operator, "\n" + _INDENT * min(depth, _DEEPEST)
        concept = _atom(operator.kind, operator.token) if operator else "box"
        label = f" :label {_atom(operator.label)}" if operator and operator.label else ""
        opening = f"{margin}:box " if depth else "\n" * len(lines)
        lines.append(f"{opening}(b{next(boxes)} / {concept}{label}")
        members = list(_members(box, conditions))
        if not depth:
            members += [f":outside {_referent(referent, [])}" for referent in _outside(drs)]
        lines += [margin + _INDENT + member for member in members]
        stack += [(None, depth), *((inner, depth + 1) for inner in reversed(box.boxes))]
    return "".join(lines) + "\n"
