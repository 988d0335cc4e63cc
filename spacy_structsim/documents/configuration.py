"""YAML, INI and TOML as records, so that each value has all the keys above it.

Comments are read too, as paragraphs. Lines such as "Name: Ida" with no nesting are not read here,
but as the layout of a paragraph.
"""

import re
from collections.abc import Iterator

import yaml

from spacy_structsim.documents.elements import NOTHING, Element
from spacy_structsim.documents.json_records import DEEPEST, DataNode, tree_elements
from spacy_structsim.documents.mapped import MappedText, hull
from spacy_structsim.errors import InputError

__all__ = ["configuration_elements"]

_NESTING = re.compile(r": *(?:[&#][^\n]{0,200})?[\r\n]|: \[?\{")
_YAML_START = re.compile(r"""(?:\s|#.*\n|---|%YAML.*\n|- )*["']?[\w$][\w./-]*["']?:\s""")
_COMMENT = re.compile(r"#+[ \t]*([^\r\n]*)")
_KEY = r"""(?:"[^"\n]*"|[\w$@./\\:-]+(?:\ [\w.-]+){0,4})"""
_LINE = re.compile(
    rf"""[ \t]*(?:[\#;]+[ \t]*(?P<comment>.*)
    |(?P<opening>\[\[?)(?P<section>[^\[\]\n]{{1,200}})\]\]?(?:[ \t]+[\#;][ \t]*(?P<remark>.*))?
    |(?P<key>{_KEY})[ \t]*(?:=|:(?=\s))[ \t]*(?P<value>.*))?""",
    re.VERBOSE,
)


def configuration_elements(text: str) -> list[Element]:
    """The elements of a whole text, or none if it is no such file."""
    text = " " + text[1:] if text.startswith("\ufeff") else text
    return _sections(text) or _yaml(text)


def _yaml(text: str) -> list[Element]:
    """Much prose is valid YAML, so it must nest mappings, and have the keys of a program."""
    if not (_YAML_START.match(text.lstrip()) and _NESTING.search(text)):
        return []
    stack: list[tuple[yaml.Event | None, list[DataNode]]] = [(None, [])]
    comments, keys, done, is_nested = [], [], 0, False
    try:
        for event in yaml.parse(text.replace("\0", " "), yaml.SafeLoader):
            start, end = _bounds(event)
            if isinstance(event, yaml.ScalarEvent | yaml.AliasEvent):
                comments += _comments(text, done, start)
                stack[-1][1].append(DataNode(NOTHING, _scalar(text, event), (start, end)))
                done = end
            elif isinstance(event, yaml.CollectionStartEvent):
                is_inner = any(isinstance(x, yaml.MappingStartEvent) for x, _ in stack)
                is_nested |= is_inner and isinstance(event, yaml.MappingStartEvent)
                stack.append((event, []))
                if len(stack) > DEEPEST:
                    raise InputError(f"The YAML is nested over {DEEPEST} deep. Flatten it.")
            elif isinstance(event, yaml.CollectionEndEvent):
                opening, members = stack.pop()
                if isinstance(opening, yaml.MappingStartEvent):
                    keys += [x.value.text for x in members[::2]]
                stack[-1][1].append(_collection(text, opening, members, done))
    except yaml.YAMLError:
        return []
    roots = stack[0][1]
    are_names = 2 * sum(not x[:1].isupper() and " " not in x for x in keys) > len(keys)
    if not (is_nested and are_names and all(keys) and all(x.mark or not x.value for x in roots)):
        return []
    return [*tree_elements(tuple(roots)), *_apart(comments + _comments(text, done, len(text)))]


def _bounds(event: yaml.Event) -> tuple[int, int]:
    start, end = event.start_mark, event.end_mark
    return (start.index, end.index) if start and end else (0, 0)


def _comments(text: str, start: int, end: int) -> list[MappedText]:
    return [MappedText.of(text, *x.span(1)) for x in _COMMENT.finditer(text, start, end)]


def _apart(comments: list[MappedText]) -> Iterator[Element]:
    for comment in filter(None, comments):
        yield Element("break")
        yield Element("paragraph", comment)


def _scalar(text: str, event: yaml.ScalarEvent | yaml.AliasEvent) -> MappedText:
    """As it is written, with any anchor or tag, less its quotes or its "|"."""
    written = MappedText.of(text, *_bounds(event)).strip()
    style = getattr(event, "style", None)
    if style in ("|", ">"):
        return written.replaced(r"^[|>][-+\d]*").strip()
    return NOTHING if written.text in ("null", "~") else _unquoted(written)


def _unquoted(text: MappedText) -> MappedText:
    return text[1:-1] if re.fullmatch(r"""("|').*\1""", text.text, re.S) else text


def _collection(
    text: str, opening: yaml.Event | None, members: list[DataNode], end: int
) -> DataNode:
    start, stop = _bounds(opening) if opening else (0, 0)
    is_mapping = isinstance(opening, yaml.MappingStartEvent)
    if is_mapping:
        pairs = zip(members[::2], members[1::2], strict=True)
        members = [
            x._replace(key=key.value, extent=(key.extent[0], x.extent[1])) for key, x in pairs
        ]
    if found := re.compile(r"(?:[&!]\S+ ?)+").match(text, start, stop):  # its anchor or its tag
        members.append(DataNode(NOTHING, MappedText.of(text, *found.span()).strip(), found.span()))
    return DataNode(NOTHING, NOTHING, (start, max(stop, end)), "[{"[is_mapping], tuple(members))


def _sections(text: str) -> list[Element]:
    """INI and TOML. `configparser` and `tomllib` give no offsets, and drop comments."""
    if not (re.search(r"^[ \t]*\[", text, re.M) and "=" in text):
        return []
    tables: list[tuple[MappedText, list[DataNode]]] = [(NOTHING, [])]
    comments, unclosed = [], 0  # the brackets or quotes that the last value leaves open
    for line in re.finditer(r"[^\r\n]*[^\s]", text):
        found, members = _LINE.fullmatch(text, *line.span()), tables[-1][1]
        if members and (unclosed > 0 or (not found and line[0][0].isspace())):
            key, _, (start, _), *_ = members[-1]
            members[-1] = DataNode(key, NOTHING, (start, line.end()))
            unclosed += _opened(line[0], unclosed)
        elif not found:
            return []
        elif found["key"]:
            key = _unquoted(MappedText.of(text, *found.span("key")))
            members.append(DataNode(key, NOTHING, (found.start("key"), line.end())))
            unclosed = _opened(found["value"], 0) * found["value"].startswith(("[", "{", '"', "'"))
        else:
            remark = "remark" if found["section"] else "comment"
            comments += [MappedText.of(text, *found.span(remark))] * bool(found[remark])
            if found["section"]:
                tables.append((MappedText.of(text, *found.span("section")).strip(), []))
    if len(tables) < 2 or not any(members for _, members in tables):
        return []
    (_, top), *sections = ((name, [_valued(text, x) for x in found]) for name, found in tables)
    root = DataNode(NOTHING, NOTHING, (0, len(text)), "{", (*top, *_tables(text, sections)))
    return [*tree_elements((root,)), *_apart(comments)]


def _tables(text: str, sections: list[tuple[MappedText, list[DataNode]]]) -> Iterator[DataNode]:
    """Those that are written [[so]] are one list, and "[so.inner]" is part of the last of them."""
    lists: dict[str, list[tuple[MappedText, list[DataNode]]]] = {}
    for name, members in sections:
        extent, outer = hull([name.extent]), name.text.partition(".")[0]
        table = DataNode(name, NOTHING, extent, "{", tuple(members))
        if outer != name.text and outer in lists:
            lists[outer][-1][1].append(table._replace(key=name[len(outer) + 1 :]))
        elif text.endswith("[[", 0, extent[0]):
            lists.setdefault(name.text, []).append((name, members))
        else:
            yield table
    for found in lists.values():
        tables = tuple(
            DataNode(NOTHING, NOTHING, hull([k.extent]), "{", tuple(x)) for k, x in found
        )
        yield DataNode(found[0][0], NOTHING, tables[0].extent, "[", tables)


def _opened(line: str, unclosed: int) -> int:
    if (line.count('"""') + line.count("'''")) % 2:
        return -1 if unclosed else 1
    bare = re.sub(r""""[^"]*"|'[^']*'""", "", line)
    return sum(map(bare.count, "[{")) - sum(map(bare.count, "]}"))


def _valued(text: str, node: DataNode) -> DataNode:
    """With what follows its key. An array is one value, however it is wrapped."""
    start, end = node.extent
    sign = re.compile("[=:]").search(text, hull([node.key.extent])[1], end)
    value = MappedText.of(text, sign.end() if sign else start, end).strip()
    if value.text.startswith("["):
        value = value.replaced(r"(?<=\[)\s+|,?\s*(?=\]$)").replaced(
            r"""(?<=["'\d]),\s*(?=["'])""", ", "
        )
    return node._replace(value=_unquoted(value))
