"""HTML as elements. Comments, scripts, styles, and hidden or struck text are not content."""

import re
from collections import Counter
from dataclasses import dataclass, field
from html.parser import HTMLParser

from spacy_structsim.documents.elements import Element
from spacy_structsim.documents.mapped import MappedText, joined
from spacy_structsim.documents.tables import table_elements
from spacy_structsim.documents.tags import BLOCK_TAGS, HIDDEN_TAGS, INLINE_TAGS, entities, raised
from spacy_structsim.documents.words import any_of, listed

__all__ = ["ENDED_BY", "VOID_TAGS", "html_elements", "is_html"]

_PAGE = re.compile(r"\ufeff?\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype\s+html|html|head|body)\b", re.I)
_FRAGMENT = re.compile(rf"\ufeff?\s*<(?:!--|{any_of(BLOCK_TAGS | HIDDEN_TAGS)}[\s>])", re.I)
_MARKDOWN = re.compile(r"^(?:#{1,6} |```|[-*] |\|)", re.M)
_UNSEEN = HIDDEN_TAGS | listed("struck tags")
VOID_TAGS = listed("void tags")
_INVISIBLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.I)
# The tags that end an element whose own end tag HTML lets one leave out.
ENDED_BY = {
    "p": BLOCK_TAGS,
    "li": {"li"},
    "option": {"option"},
    "tr": {"tr", "tbody", "tfoot"},
    **{tag: {"dt", "dd"} for tag in ("dt", "dd")},
    **{tag: {"td", "th", "tr", "tbody", "tfoot"} for tag in ("td", "th")},
}
_WIDEST = 50  # columns or rows that one cell spans


def is_html(text: str) -> bool:
    """Whether the text is HTML throughout, and not Markdown with some in it."""
    if not (_FRAGMENT.match(text) or _PAGE.match(text)) or _is_about_a_tag(text):
        return False
    return bool(_PAGE.match(text)) or (text.rstrip().endswith(">") and not _MARKDOWN.search(text))


def _is_about_a_tag(text: str) -> bool:
    return "</" not in text and not text.lstrip().startswith("<!")


def html_elements(
    original: str, start: int = 0, end: int | None = None, depth: int = 0
) -> list[Element]:
    """The elements of a part of the text, which stands in `depth` lists."""
    reader = _HtmlReader(original, start, len(original) if end is None else end, depth)
    # With no `close()`, a tag that never ends takes the rest of the text, as in a browser.
    reader.feed(original[start:end].replace("<![", "<! ") + "<br>")
    reader.finish()
    return reader.elements


@dataclass
class _Grid:
    """A table that is being read. A cell that spans columns or rows is repeated in each."""

    rows: list[list[MappedText]] = field(default_factory=list)
    hanging: dict[int, tuple[int, MappedText]] = field(default_factory=dict)  # by column: last row
    spans: tuple[int, int] | None = None  # of the open cell

    def add(self, cell: MappedText, columns: int, rows: int) -> None:
        self.fill()
        for _ in range(columns):
            self.hanging[len(self.rows[-1])] = len(self.rows) + rows - 1, cell
            self.rows[-1].append(cell)

    def fill(self) -> None:
        while (above := self.hanging.get(len(self.rows[-1]))) and above[0] >= len(self.rows):
            self.rows[-1].append(above[1])


class _HtmlReader(HTMLParser):
    def __init__(self, original: str, start: int, end: int, depth: int) -> None:
        super().__init__()
        self.elements: list[Element] = []
        self._original, self._end, self._depth = original, end, depth
        self._lines = [start, *(x.end() for x in re.compile("\n").finditer(original, start, end))]
        self._parts: list[MappedText] = []
        self._kind, self._rank = "paragraph", 0
        self._data: int | None = None  # where the text since the last tag starts
        self._open: Counter[str] = Counter()
        self._hiding: list[str] = []  # the hidden element that is open, and those open in it
        self._grids: list[_Grid] = []

    def handle_data(self, data: str) -> None:
        self._data = self._position() if self._data is None else self._data

    def handle_comment(self, data: str) -> None:
        self._take_data()

    handle_decl = handle_pi = unknown_decl = handle_comment  # type: ignore[assignment]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._take_data()
        values = {name: value or "" for name, value in attrs}
        while self._hiding and tag in ENDED_BY.get(self._hiding[-1], ()):
            self._hiding.pop()
        if tag in VOID_TAGS:
            self._parts.append(MappedText.made("\n" * (tag in ("br", "hr") and not self._hiding)))
            return
        hidden = "hidden" in values or _INVISIBLE.search(values.get("style", ""))
        if self._hiding or hidden or tag in _UNSEEN:
            self._hiding.append(tag)
            return
        self._open[tag] += 1
        if tag not in INLINE_TAGS:
            self._open_block(tag, values)

    def handle_endtag(self, tag: str) -> None:
        self._take_data()
        if tag in self._hiding:
            while self._hiding.pop() != tag:
                pass
        elif self._open[tag]:
            self._hiding.clear()  # what is hidden ends with the element around it
            if tag not in INLINE_TAGS:
                self._close_block(tag)
            self._open[tag] -= 1

    def finish(self) -> None:
        self._take_data()
        while self._grids:
            self._close_block("table")
        self._flush()

    def _position(self) -> int:
        line, column = self.getpos()
        return min(self._lines[line - 1] + column, self._end)

    def _take_data(self) -> None:
        if self._data is not None and not self._hiding:
            text = MappedText.of(self._original, self._data, self._position())
            text = text if self._open["pre"] else text.replaced(r"(?<![-\xad])\s+", " ")
            text = text.edited(entities(text.text))
            if self._open["sup"]:
                text = text.edited([(0, len(text), raised(text.text))])
            self._parts.append(text)
        self._data = None

    def _open_block(self, tag: str, values: dict[str, str]) -> None:
        if self._grids and tag in ("tr", "td", "th"):
            self._close_cell()
            grid = self._grids[-1]
            if tag == "tr" or not grid.rows:
                grid.rows.append([])
            if tag != "tr":
                grid.spans = _span(values.get("colspan", "")), _span(values.get("rowspan", ""))
            return
        if tag == "table" and self._grids:
            self._grids[-1].spans = None  # a table around a table is only layout
        self._flush()
        if tag == "table":
            self._grids.append(_Grid())
        elif tag == "pre":
            self._kind = "code"
        elif tag == "li":
            self._kind = "item"
        elif tag == "title" or re.fullmatch("h[1-6]", tag):
            self._kind, self._rank = "heading", 1 if tag == "title" else int(tag[1])
        elif tag in ("ul", "ol"):
            self._depth += 1

    def _close_block(self, tag: str) -> None:
        if self._grids and tag in ("tr", "td", "th", "table"):
            self._close_cell()
            if tag == "table":
                self.elements += table_elements(self._grids.pop().rows, self._depth)
        elif tag == "dt":
            self._parts = [joined(self._parts).strip(":") + ": "]
        elif tag == "caption":
            self._parts = [joined(self._parts).strip(":") + ":"]
            self._flush()
        else:
            self._flush()
            self._kind = "paragraph"
            self._depth -= tag in ("ul", "ol") and self._depth > 0

    def _close_cell(self) -> None:
        grid = self._grids[-1]
        if grid.spans:
            grid.add(joined(self._parts).strip(), *grid.spans)
            self._parts, grid.spans, self._kind = [], None, "paragraph"
            grid.fill()
        else:
            self._flush()

    def _flush(self) -> None:
        if self._grids and self._grids[-1].spans:
            self._parts.append(MappedText.made("\n\n"))
        elif self._open["dd"] and self._parts and self._awaits_its_value():
            del self._parts[1:]
        else:
            text, self._parts = joined(self._parts).strip(), []
            if text:
                level = self._rank if self._kind == "heading" else self._depth
                self.elements.append(Element(self._kind, text, level))
                self._kind = "paragraph"

    def _awaits_its_value(self) -> bool:
        """Whether all that has been read is a term of a definition list."""
        return self._parts[0].text.endswith(": ") and not joined(self._parts[1:]).strip()


def _span(value: str) -> int:
    return min(max(1, int(value)), _WIDEST) if re.fullmatch("[0-9]{1,4}", value) else 1
