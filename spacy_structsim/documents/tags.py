"""HTML in running text: entities, comments, and tags that come in pairs.

A tag with no partner is a word that the text is about, as in "What does <b> do?". So is whatever
stands between backticks, and a comment, image or block in the middle of a sentence.
"""

import html
import re
from collections.abc import Iterator
from html.entities import html5

from spacy_structsim.documents.words import listed

__all__ = ["BLOCK_TAGS", "HIDDEN_TAGS", "INLINE_TAGS", "entities", "markup", "raised", "scripted"]

BLOCK_TAGS, INLINE_TAGS = listed("block tags"), listed("inline tags")
HIDDEN_TAGS, _STRUCK = listed("hidden tags"), listed("struck tags")
_VOID = {"br": "\n", "hr": "\n\n", "wbr": "", "img": ""}
_ENTITY = r"&(?:\#\d{1,7}|\#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,31});"
_MARKUP = re.compile(
    rf"""(?P<code>`[^`\n]+`)|(?P<entity>{_ENTITY})|(?P<comment><!--)
    |<(?P<closing>/?)(?P<name>[A-Za-z][\w:-]{{0,40}})(?:\s[^<>]*|/)?>""",
    re.VERBOSE,
)
_RAISED = str.maketrans("0123456789+-−–n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻ⁿ")
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_LOOSE_ENTITY = r"&(?:\#\d{1,7}|\#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,31});?"
_POWER = re.compile(r"[-+−–]?\d{1,9}")

_Change = tuple[int, int, str]


def entities(text: str, *, is_page: bool = False) -> Iterator[_Change]:
    """Each entity, with its character. In a page of HTML, many need no semicolon: "&pound5"."""
    for found in re.finditer(_LOOSE_ENTITY if is_page else _ENTITY, text):
        if is_page or found[0][1] == "#" or found[0][1:] in html5:
            yield *found.span(), html.unescape(found[0])


def raised(text: str) -> str:
    """What stands for a superscript: 10<sup>2</sup> is not 102."""
    return text.translate(_RAISED) if _POWER.fullmatch(text) else text


def scripted(tag: str, text: str) -> str:
    """What stands for the text of a <sup> or a <sub>. An ordinal's ending and a note's mark stay.

    >>> [scripted("sup", x) for x in ("-6", "n", "1.5", "st", "[1]")], scripted("sub", "2")
    (['⁻⁶', 'ⁿ', '^1.5', 'st', '[1]'], '₂')
    """
    words = text.strip()
    if words == "TM":
        return "™"
    if tag == "sub":
        return text.translate(_LOWERED)
    if re.fullmatch(r"[-+−–]?[\dn]+(?:,\d+)*|[-+−]", words):
        return text.translate(_RAISED)
    is_plain = not re.match(r"[-+−(]?\w", words) or words.lower() in ("st", "nd", "rd", "th")
    return text if is_plain else text.replace(words, "^" + words)


def markup(text: str, *, is_document: bool = False) -> list[_Change]:
    """Each piece of markup in order, with what should stand there.

    In a document, a script is never a word, and any tag that starts a line may wrap text.
    """
    changes, tags = _scan(text)
    if not is_document:
        changes = [x for x in changes if text[x[0]] == "&" or not _is_mid_sentence(text, *x[:2])]
    pairs = [pair for pair in _pairs(tags) if _is_markup(text, *pair, is_document)]
    if not is_document and all(_name(first) in HIDDEN_TAGS for first, _ in pairs):
        pairs = []
    for first, last in pairs:
        name, inner = _name(first), slice(first.end(), last.start())
        if name in HIDDEN_TAGS or (is_document and name in _STRUCK):
            changes.append((first.start(), last.end(), ""))
        elif name in ("sup", "sub") and is_document and "<" not in text[inner]:
            changes.append((first.start(), last.end(), scripted(name, html.unescape(text[inner]))))
        elif name == "sup" and _POWER.fullmatch(text, inner.start, inner.stop):
            changes.append((first.start(), last.end(), raised(text[inner])))
        elif name not in _STRUCK:
            new = " " if name in ("td", "th") else "\n\n" * _is_block(text, first, last)
            changes += [(*first.span(), new), (*last.span(), new)]
    for tag in tags:
        is_word = '"' not in tag[0] if _name(tag) == "img" else _stands_as_word(text, tag)
        if _name(tag) == "img" and not is_document:
            is_word = is_word or _is_mid_sentence(text, *tag.span())
        if _name(tag) in _VOID and (pairs or not is_word):
            changes.append((*tag.span(), _VOID[_name(tag)]))
    outermost: list[_Change] = []
    for change in sorted(changes):
        if not outermost or change[0] >= outermost[-1][1]:
            outermost.append(change)
    return outermost


def _scan(text: str) -> tuple[list[_Change], list[re.Match[str]]]:
    changes, tags, at, last_end = [], [], 0, text.rfind("-->")
    while found := _MARKUP.search(text, at):
        start, at = found.span()
        if found["entity"]:
            changes += [(start, at, new) for *_, new in entities(found[0])]
        elif found["comment"] and at <= last_end:
            at = text.index("-->", at) + 3
            changes.append((start, at, ""))
        elif found["name"]:
            tags.append(found)
    return changes, tags


def _name(tag: re.Match[str]) -> str:
    return tag["name"].lower()


def _pairs(tags: list[re.Match[str]]) -> Iterator[tuple[re.Match[str], re.Match[str]]]:
    unclosed: dict[str, list[re.Match[str]]] = {}
    for tag in tags:
        earlier = unclosed.setdefault(_name(tag), [])
        if not tag["closing"]:
            earlier.append(tag)
        elif earlier:
            yield earlier.pop(), tag


def _is_markup(text: str, first: re.Match[str], last: re.Match[str], is_document: bool) -> bool:
    """ "Between <b> and </b>" is about the tags, and <price> says something of what it holds."""
    name = _name(first)
    if name in BLOCK_TAGS and not is_document and _is_mid_sentence(text, first.start(), last.end()):
        return False
    if name in INLINE_TAGS or name in BLOCK_TAGS or name in HIDDEN_TAGS or name in _STRUCK:
        return not (_stands_as_word(text, first) and _stands_as_word(text, last))
    is_custom = "-" in name or ":" in name or "=" in first[0]
    return is_document and (is_custom or text[first.start() - 1 : first.start()] in ("", "\n", ">"))


def _is_block(text: str, first: re.Match[str], last: re.Match[str]) -> bool:
    """A tag that HTML does not have ends no sentence, unless it has its lines to itself."""
    name = _name(first)
    if name in INLINE_TAGS or (name in BLOCK_TAGS and name != "button"):
        return name in BLOCK_TAGS
    opens = text[first.start() - 1 : first.start()] in ("", "\n", ">")
    return opens and not re.match(r"[ ,.;]|\w|\n[a-z]", text[last.end() : last.end() + 2])


def _is_mid_sentence(text: str, start: int, end: int) -> bool:
    before, after = text[max(0, start - 2) : start], text[end : end + 2]
    return bool(re.fullmatch(r"[a-z,]\s", before) and re.match(r"\s[a-z]|\?", after))


def _stands_as_word(text: str, tag: re.Match[str]) -> bool:
    before, after = text[max(0, tag.start() - 2) : tag.start()], text[tag.end() : tag.end() + 2]
    opens = not before or bool(re.fullmatch(r"[\w,]\s|.?[\"'(]", before))
    return opens and bool(re.match(r"\s[a-z<]|[?.,\"')]|$", after)) and "=" not in tag[0]
