"""HTML as elements. Comments, scripts, styles, and hidden or struck text are not content.

A tag that it does not know is inline, as in a browser, and its text is kept.
"""

import re
from collections import Counter
from dataclasses import dataclass, field
from html.parser import HTMLParser

from spacy_structsim.documents.boxes import TICKED, UNTICKED
from spacy_structsim.documents.controls import is_hidden, link_of, shown_by, states_of
from spacy_structsim.documents.elements import Element
from spacy_structsim.documents.mapped import MappedText, Range, joined
from spacy_structsim.documents.tables import table_elements
from spacy_structsim.documents.tags import BLOCK_TAGS, HIDDEN_TAGS, INLINE_TAGS, entities, scripted
from spacy_structsim.documents.words import any_of, listed

__all__ = ["ENDED_BY", "VOID_TAGS", "html_elements", "is_html"]

_PAGE = re.compile(r"\ufeff?\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype\s+html|html|head|body)\b", re.I)
_FRAGMENT = re.compile(rf"\ufeff?\s*<(?:!--|{any_of(BLOCK_TAGS | HIDDEN_TAGS)}[\s>])", re.I)
_MARKDOWN = re.compile(r"^(?:#{1,6} |```|[-*] |\|)", re.M)
_INLINE_START = re.compile(
    rf"\ufeff?\s*<(?:{any_of(INLINE_TAGS)}|input|img|select|svg|\w+-[\w-]+)[\s>]", re.I
)
_UNSEEN = HIDDEN_TAGS - {"svg"} | listed("struck tags") | {"desc", "metadata", "datalist", "rp"}
VOID_TAGS = listed("void tags")
# The tags that end an element whose own end tag HTML lets one leave out.
ENDED_BY = {
    "p": BLOCK_TAGS,
    "li": {"li"},
    "option": {"option", "optgroup"},
    "a": {"a"},
    "tr": {"tr", "tbody", "tfoot"},
    **{tag: {"dt", "dd"} for tag in ("dt", "dd")},
    **{tag: {"td", "th", "tr", "tbody", "tfoot"} for tag in ("td", "th")},
}
_MOST_UNCLOSED = 10  # open elements that one end tag ends
_WIDEST = 50  # columns or rows that one cell spans


def is_html(text: str) -> bool:
    """Whether the text is HTML throughout, and not Markdown with some in it."""
    is_inline = _INLINE_START.match(text) and not re.search(r"\n\s*\n", text.strip())
    if not (_FRAGMENT.match(text) or _PAGE.match(text) or is_inline) or _is_about_a_tag(text):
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


@dataclass
class _Span:
    """An open element that says something of its words."""

    tag: str
    depth: int  # how many of its kind are open, itself included
    extent: Range  # of its start tag
    marks: list[Element]
    label: str  # what it shows if it has no words, as an icon has none
    words: int  # how many pieces of text came before it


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
        self._spans: list[_Span] = []
        self._words = 0
        self._blocks: list[tuple[str, int]] = []  # each open one's tag and start
        self._options: list[tuple[Range, bool]] = []  # of the open <select>, and whether chosen
        self._is_inline_button = False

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
        if self._hiding or is_hidden(values) or tag in _UNSEEN:
            self._hiding += [tag] * (tag not in VOID_TAGS)
            return
        while self._spans and tag in ENDED_BY.get(self._spans[-1].tag, ()):
            self._close_span()
        if tag in ("dt", "dd") and self._open["dt"]:
            self._end_element("dt")
        start = self._position()
        extent = start, min(start + len(self.get_starttag_text() or ""), self._end)
        self._open[tag] += 1
        if tag == "button":  # it may be a word of a sentence
            self._is_inline_button = any(x.text.strip() for x in self._parts[-3:])
        if tag in ("br", "hr"):
            self._parts.append(MappedText.made("\n" * (1 + (tag == "hr"))))
        elif self._is_block(tag):
            self._open_block(tag, values)
            while self._blocks and tag in ENDED_BY.get(self._blocks[-1][0], ()):
                self._blocks.pop()
            self._blocks.append((tag, start))
        elif tag not in INLINE_TAGS and (tag == "button" or self._follows_a_tag(start)):
            self._parts.append(MappedText.made(" " * (tag != "wbr")))
        self._open_span(tag, values, extent)
        if tag in VOID_TAGS:
            self._end_element(tag)

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.handle_starttag(tag, attrs)
        if tag not in VOID_TAGS:
            self.handle_endtag(tag)

    def handle_endtag(self, tag: str) -> None:
        self._take_data()
        if tag in self._hiding:
            while self._hiding.pop() != tag:
                pass
        elif self._open[tag]:
            self._hiding.clear()  # what is hidden ends with the element around it
            self._end_element(tag)

    def _end_element(self, tag: str) -> None:
        while self._spans and self._spans[-1].tag == "option" and tag in ("select", "optgroup"):
            self._close_span()
        inner = [(x.tag, x.depth) for x in reversed(self._spans[-_MOST_UNCLOSED:])]
        if (tag, self._open[tag]) in inner:
            for _ in range(inner.index((tag, self._open[tag])) + 1):
                self._close_span()
        if tag == "select":
            self._close_select()
        if self._is_block(tag) and tag not in VOID_TAGS:
            self._close_block(tag)
            names = [name for name, _ in reversed(self._blocks[-_MOST_UNCLOSED:])]
            del self._blocks[len(self._blocks) - (names.index(tag) + 1 if tag in names else 0) :]
        self._open[tag] -= 1

    def _is_block(self, tag: str) -> bool:
        is_inline = (tag == "button" and self._is_inline_button) or (
            tag == "title" and self._open["svg"]
        )
        return tag in BLOCK_TAGS | {"optgroup"} and not is_inline

    def _follows_a_tag(self, start: int) -> bool:
        """Two unknown elements side by side, such as cards, are not one word."""
        return self._original[start - 1 : start] == ">"

    def _open_span(self, tag: str, values: dict[str, str], extent: Range) -> None:
        if words := shown_by(tag, values):
            self._show(words, extent)
        marks = [Element("state", MappedText.made(x, extent)) for x in states_of(values)]
        marks += link_of(tag, values, self._original, extent)
        label = values.get("aria-label") or values.get("title", "")
        if marks or label or tag == "option":
            self._spans.append(
                _Span(tag, self._open[tag], extent, marks, label, self._words - bool(words))
            )

    def _close_span(self) -> None:
        span = self._spans.pop()
        if span.words == self._words and span.tag not in ("link", "meta", "input", "iframe"):
            self._show(span.label, span.extent)
        over = span.extent[0], max(span.extent[1], self._position())
        self.elements += (mark._replace(over=over) for mark in span.marks)
        if span.tag == "option":
            self._options.append((over, any(x.text.text == "selected" for x in span.marks)))

    def _close_select(self) -> None:
        """Once one option is chosen, they are all as boxes are."""
        for over, is_chosen in self._options * any(x for _, x in self._options):
            state = MappedText.made(TICKED if is_chosen else UNTICKED, over)
            self.elements.append(Element("state", state, over=over))
        self._options = []

    def _show(self, words: str, extent: Range) -> None:
        """Words from an attribute, at their own place if they are written there as they read."""
        at = self._original.rfind(words, *extent) if words else -1
        text = (
            MappedText.of(self._original, at, at + len(words))
            if at >= 0
            else MappedText.made(words, extent)
        )
        self._parts += [" " + text.replaced(r"\s+", " ") + " "] * bool(words)
        self._words += bool(words)

    def finish(self) -> None:
        self._take_data()
        while self._spans:
            self._close_span()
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
            text = text.edited(entities(text.text, is_page=True))
            if tag := next((x for x in ("sup", "sub") if self._open[x]), ""):
                text = text.edited([(0, len(text), scripted(tag, text.text))])
            self._words += bool(text.text.strip())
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
                is_part = self._kind == "paragraph" and len(self._blocks) > 1  # as of a card
                stanza = self._blocks[-2][1] + 1 if is_part else 0
                self.elements.append(Element(self._kind, text, level, stanza=stanza))
                self._kind = "paragraph"

    def _awaits_its_value(self) -> bool:
        """Whether all that has been read is a term of a definition list."""
        return self._parts[0].text.endswith(": ") and not joined(self._parts[1:]).strip()


def _span(value: str) -> int:
    return min(max(1, int(value)), _WIDEST) if re.fullmatch("[0-9]{1,4}", value) else 1
