"""A DRS as data for JSON. Boxes are a flat list, since JSON readers limit nesting."""

from typing import Any

from spacy.tokens import Span

from spacy_structsim.structure.drs.model import Box, Condition, Referent

__all__ = ["drs_data"]

_FORMAT = 1


def _place(span: Span) -> dict[str, Any]:
    return {"text": span.text, "start_char": span.start_char, "end_char": span.end_char}


def _referent(referent: Referent) -> dict[str, Any]:
    quantity = {"kind": referent.kind, "value": referent.value, "unit": referent.unit}
    return {
        "name": referent.name,
        "concept": referent.concept,
        "sort": referent.sort,
        "tense": referent.tense or None,
        "quantity": quantity if referent.value else None,
        "token": referent.token.i,
        **_place(referent.span),
    }


def _condition(condition: Condition) -> dict[str, Any]:
    return {
        "predicate": condition.predicate,
        "arguments": [referent.name for referent in condition.arguments],
        "slot": condition.slot or None,
    }


def _box(box: Box, parent: int | None) -> dict[str, Any]:
    operator = box.operator
    return {
        "parent": parent,
        "kind": operator.kind if operator else "main",
        "label": operator.label if operator else "",
        "token": operator.token.i if operator and operator.token is not None else None,
        "referents": [_referent(referent) for referent in box.referents],
        "conditions": [_condition(condition) for condition in box.conditions],
    }


def drs_data(drs: Box) -> dict[str, Any]:
    """Each box comes after its `parent`, an index into `boxes`. Offsets are those of the Doc."""
    boxes = []
    parents: dict[int, int] = {}
    for i, box in enumerate(drs.walk()):
        boxes.append(_box(box, parents.get(id(box))))
        parents.update((id(inner), i) for inner in box.boxes)
    return {
        "format": _FORMAT,
        "text": None if drs.span is None else drs.span.text,
        "boxes": boxes,
        "doubts": [{"reason": doubt.reason, **_place(doubt.span)} for doubt in drs.doubts],
    }
