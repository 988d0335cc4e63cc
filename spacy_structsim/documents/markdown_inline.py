"""The words of one Markdown block, less emphasis, with its links and the state of its controls."""

import re
from collections.abc import Mapping, Sequence

from markdown_it.token import Token

from spacy_structsim.documents.controls import (
    attributes_of,
    is_hidden,
    link_of,
    shown_by,
    states_of,
)
from spacy_structsim.documents.elements import NOTHING, Element
from spacy_structsim.documents.mapped import MappedText, Range, joined
from spacy_structsim.documents.tags import markup

__all__ = ["InlineReader"]

_TARGET = re.compile(r"\](?:\((?:[^()]|\([^()]*\))*\)|\[[^\]]*\])?")
_STRUCK = re.compile(r"(?<!\w)~~(?!\s)[^~\n]+(?<!\s)~~")
_DUNDER = re.compile(r"__[a-z]+__")
_TAG = re.compile(r"<(/?)([A-Za-z][\w:-]*)")
_LINE_END = re.compile(r"\r\n?|\n")


class InlineReader:
    """Finds markdown-it's pieces again, from `at` on. `definitions` has each reference's place."""

    def __init__(self, text: str, at: int, end: int, definitions: Mapping[str, Range]) -> None:
        self.at = at
        self.marks: list[Element] = []
        self._text, self._end, self._definitions = text, end, definitions
        self._parts: list[MappedText] = []
        self._are_text: list[bool] = []  # for each open emphasis or link, whether its marks are
        self._links: list[tuple[str, int]] = []  # each open one's target and start
        self._tags: dict[str, list[tuple[int, int, dict[str, str]]]] = {}  # the open ones, by name

    def words(self, children: Sequence[Token]) -> MappedText:
        """The block's text. Afterwards, `at` is where it ends."""
        for k, child in enumerate(children):
            self._parts.append(self._piece(child, children[k + 1 : k + 2]))
        words = joined(self._parts)
        words = words.edited(markup(words.text, is_document=True))
        return words.replaced(_STRUCK).replaced("`")

    def _take(self, piece: str) -> MappedText:
        at, end = self.at, self._end
        if (start := self._text.find(piece, at, min(end, at + len(piece) + 1000))) < 0:
            return MappedText.made(piece, (at, min(end, at + len(piece))))
        self.at = start + len(piece)
        return MappedText.of(self._text, start, self.at)

    def _lines(self, content: str) -> MappedText:
        return joined(map(self._take, content.split("\n")), "\n")

    def _piece(self, child: Token, following: Sequence[Token]) -> MappedText:
        if child.type in ("text", "text_special"):
            return self._lines(child.content)
        if child.type == "html_inline":
            return self._tag(child.content)
        if child.type.endswith("break"):
            found = _LINE_END.search(self._text, self.at, self._end)
            self.at = found.end() if found else self.at
            return MappedText.made("\n")
        if child.type == "code_inline":
            self._take(child.markup)
            code = "`" + joined(map(self._take, child.content.split()), " ") + "`"
            self._take(child.markup)
            return code
        if child.tag in ("em", "strong"):
            return self._emphasis(child)
        if child.markup == "autolink":
            return NOTHING
        if child.type == "link_open":
            mark = self._take("[")  # brackets stay around a citation: [1](url), ([Harlow](url))
            is_cited = following[0].content.isdigit() or self._text.endswith("([", 0, self.at)
            self._are_text.append(is_cited)
            self._links.append((str(child.attrs["href"]), self.at))
            return mark if is_cited else NOTHING
        return self._target(child)

    def _emphasis(self, child: Token) -> MappedText:
        mark = self._take(child.markup)
        if child.nesting < 0:
            return mark if self._are_text.pop() else NOTHING
        start = self.at - len(mark)  # 2*3*4 and __init__ have no emphasis
        is_inside = self._text[max(0, start - 1) : start].isalnum()
        self._are_text.append(is_inside or bool(_DUNDER.match(self._text, start)))
        return mark if self._are_text[-1] else NOTHING

    def _target(self, child: Token) -> MappedText:
        """The end of a link, or an image, which is read as its alternative text."""
        words = self._lines(child.content) if child.type == "image" else NOTHING
        close = max(self._text.find("]", self.at, self._end), 0)
        if child.nesting and self._are_text.pop():
            words = self._take("]")
        written = _TARGET.match(self._text, close, self._end)
        self.at = written.end() if written else self.at
        if child.nesting:
            target, start = self._links.pop()
            place = close, self.at
            if not self._text.startswith("](", close):
                place = self._definitions.get(target, place)
            links = link_of("a", {"href": target}, self._text, place)
            self.marks += (link._replace(over=(start, close)) for link in links)
        return words

    def _tag(self, written: str) -> MappedText:
        """A tag stays for `markup` to judge, unless its attributes show that it is no word."""
        text = self._lines(written)
        if not (tag := _TAG.match(written)):
            return text
        name, start = tag[2].lower(), max(0, self.at - len(written))
        opened = self._tags.setdefault(name, [])
        if not tag[1]:
            values = attributes_of(written)
            if name not in ("input", "img") or not values:
                opened.append((start, len(self._parts), values))
                return text
            self._mark(name, values, start)
            shown = "" if is_hidden(values) else shown_by(name, values)
            return " " + MappedText.made(shown, (start, self.at)) + " "
        if opened:
            start, count, values = opened.pop()
            if is_hidden(values):
                del self._parts[count:]
                return NOTHING
            self._mark(name, values, start)
        return text

    def _mark(self, name: str, values: dict[str, str], start: int) -> None:
        tag = start, self._text.find(">", start, self.at) + 1 or self.at
        marks = [Element("state", MappedText.made(x, tag)) for x in states_of(values)]
        marks += link_of(name, values, self._text, tag)
        self.marks += (mark._replace(over=(start, self.at)) for mark in marks)
