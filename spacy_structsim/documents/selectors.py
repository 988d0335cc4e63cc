"""A page less the elements that CSS selectors match, such as a banner or a date.

Those elements are blanked and the page is read again, so every offset stays as it was.
"""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from html.parser import HTMLParser

import soupsieve
from bs4 import BeautifulSoup, Tag

from spacy_structsim.documents.elements import Document
from spacy_structsim.documents.html import ENDED_BY, VOID_TAGS, html_elements, is_html
from spacy_structsim.documents.mapped import Range
from spacy_structsim.documents.markdown import markdown_elements
from spacy_structsim.errors import SettingsError
from spacy_structsim.quoting import clipped

__all__ = ["selects", "without_elements"]


def without_elements(document: Document, selectors: Iterable[str]) -> Document:
    """The document with no words from the HTML elements that match. Its `text` is unchanged.

    HTML inside Markdown counts. A format that has no tags, such as PDF or JSON, loses nothing.
    """
    compiled = list(map(_compiled, selectors))
    if not (compiled and document._may_have_tags):
        return document
    tree = _Tree(document.text)
    found = sorted(tree.extents[id(tag)] for x in compiled for tag in x.select(tree.root))
    parts, done = [], 0
    for start, end in found:
        if end > done:
            start = max(start, done)
            parts += [document.text[done:start], " " * (end - start)]
            done = end
    if not parts:
        return document
    read = html_elements if is_html(document.text) else markdown_elements
    return replace(document, _elements=tuple(read("".join(parts) + document.text[done:])))


def selects(document: Document, text: str) -> bool:
    """Whether the text is a CSS selector that matches an element of the document."""
    try:
        selector = _compiled(text)
    except SettingsError:
        return False
    return document._may_have_tags and selector.select_one(_Tree(document.text).root) is not None


def _compiled(selector: str) -> soupsieve.SoupSieve:
    try:
        return soupsieve.compile(selector)
    except (soupsieve.SelectorSyntaxError, NotImplementedError, ValueError) as error:
        reason = clipped(str(error).partition("\n")[0])
        raise SettingsError(
            f"{clipped(selector)!r} is no CSS selector ({reason}). Write one such as "
            "'nav', '.banner' or '#updated'."
        ) from error


class _Tree(HTMLParser):
    """Beautiful Soup's own builder keeps no element's end, and nests an <li> in the one before."""

    def __init__(self, text: str) -> None:
        super().__init__()
        self.root = BeautifulSoup("", "html.parser")
        self.extents: dict[int, Range] = {}
        self._text, self._lines = text, [0, *(x.end() for x in re.finditer("\n", text))]
        self._open: list[tuple[Tag, int]] = [(self.root, 0)]
        self._counts: Counter[str] = Counter()
        self.feed(text.replace("<![", "<! "))
        while len(self._open) > 1:
            self._close(len(text))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        start = self._position()
        while tag in ENDED_BY.get(self._open[-1][0].name, ()):
            self._close(start)
        self._open.append((self.root.new_tag(tag, attrs={k: v or "" for k, v in attrs}), start))
        self._counts[tag] += 1
        if tag in VOID_TAGS:
            self._close(start + len(self.get_starttag_text() or ""))

    def handle_endtag(self, tag: str) -> None:
        if self._counts[tag]:
            at = self._position()
            while self._open[-1][0].name != tag:
                self._close(at)
            self._close(self._text.find(">", at) + 1)

    def handle_data(self, data: str) -> None:
        self._open[-1][0].append(data)

    def _close(self, end: int) -> None:
        tag, start = self._open.pop()
        self._counts[tag.name] -= 1
        self.extents[id(tag)] = start, end
        self._open[-1][0].append(tag)

    def _position(self) -> int:
        line, column = self.getpos()
        return self._lines[line - 1] + column
