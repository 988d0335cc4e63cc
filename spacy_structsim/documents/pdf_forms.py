"""What a PDF page shows besides its drawn text: form fields, typed notes, and links."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from pdfminer.pdfpage import PDFPage
from pdfminer.pdftypes import resolve1
from pdfminer.psparser import PSLiteral
from pdfminer.utils import Matrix, Rect, apply_matrix_rect, decode_text

from spacy_structsim.documents.boxes import box_of

__all__ = ["Annotation", "annotations_of"]

# Flags of an annotation and of a field, in ISO 32000-1, 12.5.3 and 12.7.4.
_HIDDEN = 1 << 1 | 1 << 5
_PASSWORD, _PUSH_BUTTON = 1 << 13, 1 << 16
_MOST_PARENTS = 20


class Annotation(NamedTuple):
    """A "field" with its value and its name, a "link" with its target, or a "comment"."""

    kind: str
    text: str
    bounds: Rect
    name: str = ""


def annotations_of(page: PDFPage, matrix: Matrix) -> Iterator[Annotation]:
    """Those that show something. `matrix` takes the page's own coordinates to its text's."""
    listed = resolve1(page.annots)
    for entry in map(resolve1, listed if isinstance(listed, list) else ()):
        if not isinstance(entry, dict) or _flags(entry.get("F")) & _HIDDEN:
            continue
        corners = [resolve1(x) for x in resolve1(entry.get("Rect")) or ()]
        left, bottom, right, top = corners if len(corners) == 4 else (0, 0, 0, 0)
        bounds = apply_matrix_rect(matrix, (left, bottom, right, top))
        subtype, action = _string(entry.get("Subtype")), resolve1(entry.get("A"))
        if subtype == "Widget":
            name = _string(_inherited(entry, "TU") or _inherited(entry, "T"))
            found = Annotation("field", _shown(entry), bounds, name)
        elif subtype == "Link":
            found = Annotation(
                "link", _string(action.get("URI")) if isinstance(action, dict) else "", bounds
            )
        else:
            kind = "field" if subtype == "FreeText" else "comment"
            found = Annotation(kind, _string(entry.get("Contents")) * (subtype != "Popup"), bounds)
        if found.text:
            yield found


def _shown(widget: dict[str, Any]) -> str:
    kind, flags = _string(_inherited(widget, "FT")), _flags(_inherited(widget, "Ff"))
    value = _inherited(widget, "V")
    if kind == "Btn":
        is_on = _string(widget.get("AS", value)) not in ("", "Off")
        return "" if flags & _PUSH_BUTTON else box_of(is_on)
    if kind == "Sig":
        return box_of(value is not None)
    options = (resolve1(x) for x in _inherited(widget, "Opt") or ())
    labels = {_string(x[0]): _string(x[1]) for x in options if isinstance(x, list) and len(x) == 2}
    chosen = map(_string, value if isinstance(value, list) else [value])
    return "" if flags & _PASSWORD else ", ".join(labels.get(x, x) for x in chosen)


def _inherited(field: Any, key: str) -> Any:
    for _ in range(_MOST_PARENTS):
        if not isinstance(field, dict):
            break
        if key in field:
            return resolve1(field[key])
        field = resolve1(field.get("Parent"))
    return None


def _flags(value: Any) -> int:
    return found if isinstance(found := resolve1(value), int) else 0


def _string(value: Any) -> str:
    value = resolve1(value)
    value = value.name if isinstance(value, PSLiteral) else value
    value = value.get_data() if hasattr(value, "get_data") else value
    text = decode_text(value) if isinstance(value, bytes) else value
    return " ".join(text.split()) if isinstance(text, str) else ""
