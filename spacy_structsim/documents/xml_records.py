"""XML that holds data as records: a tag or an attribute is the key of what it holds.

Tags around prose, as a prompt's <context> is, are left to the reader of Markdown.
"""

import re
from xml.etree import ElementTree

from spacy_structsim.documents.elements import NOTHING, Element
from spacy_structsim.documents.json_records import DEEPEST, DataNode, tree_elements
from spacy_structsim.documents.mapped import MappedText
from spacy_structsim.documents.sentence_ends import ends_with_stop
from spacy_structsim.documents.tags import BLOCK_TAGS, INLINE_TAGS, entities
from spacy_structsim.errors import InputError

__all__ = ["xml_elements"]

# `ElementTree` gives no offsets, but has found the text well formed before these are used.
_PIECE = re.compile(
    r"""<!--.*?-->|<\?.*?\?>|<!\[CDATA\[(?P<raw>.*?)\]\]>|<![^>]*>|(?P<text>[^<]+)
    |<(?P<closing>/?)(?P<name>[^\s/>]+)(?:[^"'>]|"[^"]*"|'[^']*')*>""",
    re.VERBOSE | re.DOTALL,
)
_ATTRIBUTE = re.compile(r"""([^\s=]+)\s*=\s*(["'])(.*?)\2""", re.DOTALL)
_LONGEST_DATUM = 80  # characters


def xml_elements(text: str) -> list[Element]:
    """The elements of a whole text, or none if it is no such data."""
    if not _is_data(text):
        return []
    stack: list[tuple[MappedText, int, list[DataNode]]] = [(NOTHING, 0, [])]
    for piece in _PIECE.finditer(text):
        if piece["name"] and not piece["closing"]:
            found = _ATTRIBUTE.finditer(text, piece.end("name"), piece.end())
            fields = [DataNode(_at(text, x, 1), _at(text, x, 3), x.span()) for x in found]
            stack.append((_at(text, piece, "name"), piece.start(), fields))
            if len(stack) > DEEPEST // 2:
                raise InputError(f"The XML is nested over {DEEPEST // 2} deep. Flatten it.")
        if piece["closing"] or (piece["name"] and piece[0].endswith("/>")):
            key, start, members = stack.pop()
            stack[-1][2].append(_node(key, members, (start, piece.end())))
        elif (group := "raw" if piece["raw"] else "text") and (piece[group] or "").strip(
            "\ufeff \t\r\n"
        ):
            stack[-1][2].append(DataNode(NOTHING, _at(text, piece, group), piece.span()))
    return list(
        tree_elements((DataNode(NOTHING, NOTHING, (0, len(text)), "{", tuple(stack[0][2])),))
    )


def _is_data(text: str) -> bool:
    bare = text.lstrip("\ufeff \t\r\n")
    if not bare.startswith("<") or "<!ENTITY" in bare:
        return False
    try:
        root = ElementTree.fromstring(bare)
    except (ElementTree.ParseError, ValueError):
        return False
    is_declared = bare.startswith("<?xml")
    if root.tag in ({"html"} if is_declared else BLOCK_TAGS | INLINE_TAGS) or not len(root):
        return False
    if any(x.strip() for y in root.iter() for x in (y.tail, len(y) and y.text) if x):
        return False  # a sentence runs through its tags
    values = ((x.text or "").strip() for x in root.iter())
    return is_declared or not any(len(x) > _LONGEST_DATUM or ends_with_stop(x) for x in values)


def _at(text: str, found: re.Match[str], group: int | str) -> MappedText:
    words = MappedText.of(text, *found.span(group)).strip()
    return words if group == "raw" else words.edited(entities(words.text))


def _node(key: MappedText, members: list[DataNode], extent: tuple[int, int]) -> DataNode:
    """A tag that comes several times is one list."""
    if len(members) == 1 and not members[0].key:
        return DataNode(key, members[0].value, extent)
    by_key: dict[str, list[DataNode]] = {}
    for member in members:
        by_key.setdefault(member.key.text, []).append(member)
    lists = (
        found[0] if len(found) == 1 else DataNode(found[0].key, NOTHING, extent, "[", tuple(found))
        for found in by_key.values()
    )
    return DataNode(key, NOTHING, extent, "{", tuple(lists))
