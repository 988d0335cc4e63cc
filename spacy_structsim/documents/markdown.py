"""Markdown, and so plain text, as elements.

markdown-it gives the lines of each block, and no offsets. Its pieces of text come in order, so each
is found again from where the last one ended.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache
from itertools import groupby, pairwise
from typing import Any

from markdown_it import MarkdownIt, rules_block
from markdown_it.rules_block import StateBlock
from markdown_it.rules_block.table import escapedSplit, getLine
from markdown_it.token import Token

from spacy_structsim.documents.elements import MINOR_RANK, Element
from spacy_structsim.documents.html import html_elements
from spacy_structsim.documents.json_records import json_elements
from spacy_structsim.documents.mapped import MappedText
from spacy_structsim.documents.markdown_inline import InlineReader
from spacy_structsim.documents.numbering import closes_bracket
from spacy_structsim.documents.tables import table_elements
from spacy_structsim.documents.tags import BLOCK_TAGS, HIDDEN_TAGS
from spacy_structsim.documents.words import listed
from spacy_structsim.errors import InputError

__all__ = ["markdown_elements"]

_DEEPEST = 100  # levels of markdown-it, past which it drops text. A list takes two.
_PROSE_FENCES = listed("fences of prose")
_FIGURE = re.compile(r">=? ?[$€£]?\d+(?![.)] |\d)|\d{3,}[.)]")  # "> 5 mg", "1962."
_TAG = re.compile(r"<(/?)([A-Za-z][\w-]*)")
_BOLD = re.compile(r"(\*\*|__)([^*_\n]{1,100})\1")

_Rule = Callable[[StateBlock, int, int, bool], bool]


def markdown_elements(original: str) -> Iterator[Element]:
    """The elements of a whole text."""
    text = original.replace("\0", " ")
    text = " " + text[1:] if text.startswith("\ufeff") else text
    starts = [0, *(found.end() for found in re.finditer(r"\r\n?|\n", text)), len(text)]
    closed = {name.lower() for closing, name in _TAG.findall(text) if closing}
    env: dict[str, Any] = {"closed": closed}
    tokens = _parser().parse(text, env)
    definitions = {
        x["href"]: (starts[x["map"][0]], starts[x["map"][1]])
        for x in env.get("references", {}).values()
    }
    depth = at = 0
    opens_item, number = False, ""
    rows: list[list[MappedText]] = []
    for before, token in pairwise([Token("", "", 0), *tokens]):
        start, end = (starts[line] for line in token.map or (0, 0))
        if token.level >= _DEEPEST - 1:
            raise InputError("Lists or quotes are nested about 50 deep or more. Flatten them.")
        if token.type.startswith("list_item"):
            depth, opens_item = depth + token.nesting, token.nesting > 0
            number = token.info
        elif token.type == "tr_open":
            rows.append([])
        elif token.type == "table_close":
            yield from table_elements(rows, depth)
            rows = []
        elif token.type == "html_block":
            yield from html_elements(original, start, end, depth)
        elif token.type == "fence":
            start = starts[(token.map or [0])[0] + 1]
            end = start + len(text[start:end].rstrip().removesuffix(token.markup))
            kind = "paragraph" if token.info.strip().lower() in _PROSE_FENCES else "code"
            records = json_elements(original, start, end)
            yield from records or [Element(kind, MappedText.of(original, start, end), depth)]
        elif token.type == "inline":
            if before.type == "paragraph_open" and opens_item:
                start = max(start, text.find(token.content[:20].partition("\n")[0], start, end))
            inline = InlineReader(text, max(start, at), end, definitions)
            found = inline.words(token.children or [])
            at = inline.at
            yield from inline.marks
            if rows:
                rows[-1].append(found)
            elif before.type == "heading_open" and "\n" not in token.content:
                yield Element("heading", found, int(before.tag[1]))
            else:
                parts = _paragraph(text, found, "item" if opens_item else "paragraph", depth)
                yield from (x._replace(number=number * opens_item) for x in parts)
            opens_item = False


def _paragraph(text: str, words: MappedText, kind: str, depth: int) -> Iterator[Element]:
    """A few bold words at its start are a heading if they have a line, or else may be a label."""
    start = (words.extent or (0, 0))[0]
    bold = _BOLD.match(text, start - 2) if start >= 2 else None
    if not bold or not words.text.startswith(bold[2]):
        yield Element(kind, words, depth)
        return
    title, rest = words[: len(bold[2])], words[len(bold[2]) :]
    if not depth and title.text[-1] not in ".:!" and rest.text[:1] in ("", "\n"):
        yield Element("heading", title, MINOR_RANK)
        yield Element(kind, rest.strip(), depth)
        return
    is_short = title.text.count(" ") < 4 and ":" not in title.text
    mark = re.match(r" [-–—] |—|\n" + "| " * title.text.endswith("."), rest.text)
    is_label = is_short and mark and rest.text[mark.end() :][:1].isupper()
    yield Element(
        kind, title.strip(".") + ": " + rest[mark.end() :] if mark and is_label else words, depth
    )


@cache
def _parser() -> MarkdownIt:
    """CommonMark with tables, less the rules that would take plain prose for markup."""
    parser = MarkdownIt("commonmark", {"maxNesting": _DEEPEST}).enable("table")
    parser.disable(["code", "text_join", "entity"])  # indented text is prose
    parser.normalizeLink = str  # type: ignore[assignment,method-assign]  # as it is written
    ends = ["paragraph", "reference", "blockquote"]
    for name, rule, is_prose, alt in (
        ("blockquote", rules_block.blockquote, _is_figure, [*ends, "list"]),
        ("fence", rules_block.fence, _is_underline, [*ends, "list"]),
        ("list", _list, _is_figure, ends),
        ("html_block", rules_block.html_block, _is_word, ends),
        ("reference", rules_block.reference, _is_note, []),
    ):
        parser.block.ruler.at(name, _unless(is_prose, rule), {"alt": alt})
    parser.block.ruler.at("table", _whole_table, {"alt": ["paragraph", "reference"]})
    return parser


def _list(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    is_wrap = line and closes_bracket(getLine(state, line - 1), getLine(state, line))
    return not is_wrap and rules_block.list_block(state, line, end, silent)


def _whole_table(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Cells past the header's width stay in the last one, where markdown-it would drop them."""
    first = len(state.tokens)
    if not rules_block.table(state, line, end, silent):
        return False
    cells = (token for token in state.tokens[first:] if token.type == "inline")
    for number, row in groupby(cells, lambda token: (token.map or [line])[0]):
        *before, last = row
        written = escapedSplit(getLine(state, number).strip().removeprefix("|"))
        last.content = "|".join(written[len(before) :]).strip("| \t")
    return True


def _unless(is_prose: Callable[[str, StateBlock], bool], rule: _Rule) -> _Rule:
    def guarded(state: StateBlock, line: int, end: int, silent: bool) -> bool:
        opening = state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]
        return not is_prose(opening, state) and rule(state, line, end, silent)

    return guarded


def _is_figure(line: str, state: StateBlock) -> bool:
    return bool(_FIGURE.match(line))


def _is_underline(line: str, state: StateBlock) -> bool:
    """A long row of tildes, as under a title in reStructuredText, starts no block of code."""
    return bool(re.fullmatch(r"~{5,}\s*", line))


def _is_word(line: str, state: StateBlock) -> bool:
    """ "<div> is a tag" starts no block of HTML, and Markdown goes on inside <context>."""
    if not (tag := _TAG.match(line)):
        return not (line.startswith("<!--") and state.src.rfind("-->") > state.bMarks[state.line])
    name = tag[2].lower()
    return name not in state.env["closed"] or not (name in BLOCK_TAGS or name in HIDDEN_TAGS)


def _is_note(line: str, state: StateBlock) -> bool:
    """ "[Ann]: Yes." and "[Score]: 4.5/5" define no link."""
    return not re.search(r"\]:\s*(?:$|[<#/]|\S*(?:[.:]/|\.[a-z]{2}))", line[:1000])
