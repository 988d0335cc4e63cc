"""What an HTML element shows by its attributes: a box, a value, an image's text, and its state."""

import re
from collections.abc import Mapping
from html.parser import HTMLParser

from spacy_structsim.documents.boxes import box_of
from spacy_structsim.documents.elements import Element
from spacy_structsim.documents.mapped import MappedText, Range

__all__ = ["attributes_of", "is_hidden", "link_of", "shown_by", "states_of"]

_INVISIBLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden|line-through", re.I)
_STATES = ("disabled", "selected", "readonly", "required")
_ARIA_STATES = {"aria-disabled": "disabled", "aria-selected": "selected", "aria-pressed": "pressed"}


def shown_by(tag: str, values: Mapping[str, str]) -> str:
    """The words that stand where the element starts.

    >>> shown_by("input", {"type": "radio", "checked": ""}), shown_by("img", {"alt": "Sold"})
    ('☒', 'Sold')
    """
    kind = values.get("type", "").lower() if tag == "input" else ""
    if kind in ("checkbox", "radio") or "checked" in values:
        return box_of("checked" in values)
    if "aria-checked" in values:
        return box_of(values["aria-checked"].lower() == "true")
    if tag in ("img", "area") or kind == "image":
        return values.get("alt", "")
    if tag in ("input", "textarea") and kind not in ("hidden", "password"):
        return values.get("value") or values.get("placeholder", "")
    if tag in ("progress", "meter"):
        return "/".join(values[x] for x in ("value", "max") if x in values)
    return values.get("label", "") if tag in ("optgroup", "option") else ""


def states_of(values: Mapping[str, str]) -> list[str]:
    """Such as "disabled"."""
    declared = (state for name, state in _ARIA_STATES.items() if values.get(name) == "true")
    return sorted({*(name for name in _STATES if name in values), *declared})


def is_hidden(values: Mapping[str, str]) -> bool:
    """Whether the element hides its text or strikes it, by an attribute of its own."""
    return "hidden" in values or bool(_INVISIBLE.search(values.get("style", "")))


def link_of(tag: str, values: Mapping[str, str], original: str, extent: Range) -> list[Element]:
    """The element's link, if it has one. `extent` holds the target in the original.

    One that starts with "#" leads within the document, and changes with its headings.
    """
    target = values.get({"a": "href", "area": "href", "form": "action"}.get(tag, ""), "").strip()
    if not target or target.startswith("#"):
        return []
    forms = ((original.find(x, *extent), len(x)) for x in (target, target.replace("&", "&amp;")))
    place = next(((at, at + length) for at, length in forms if at >= 0), extent)
    return [Element("link", MappedText.made(target, place))]


def attributes_of(tag: str) -> dict[str, str]:
    """Those of a start tag as it is written."""
    reader = _Attributes()
    reader.feed(tag)
    return reader.values


class _Attributes(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.values: dict[str, str] = {}

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.values = {name: value or "" for name, value in attrs}
