"""JSON, JSON Lines and printed Python data as records, each value with its place."""

import ast
import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from spacy_structsim.documents.elements import NOTHING, DataRecord, Element, Field, tidy
from spacy_structsim.documents.mapped import MappedText, Range
from spacy_structsim.documents.subjects import as_words, named
from spacy_structsim.documents.tables import table_elements
from spacy_structsim.documents.tags import markup
from spacy_structsim.documents.words import is_form, is_name, is_word, listed
from spacy_structsim.errors import InputError

__all__ = ["DEEPEST", "DataNode", "json_elements", "tree_elements"]

DEEPEST = 100
_LONGEST_PATH = 120  # characters of "the address of the owner of ..."
_TOKEN = re.compile(
    r"""\s*(?:(?P<mark>[\[\]{}])|(?P<string>"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')
    |(?P<bare>-?\d[\d.eE+-]*|true|false|null|True|False|None|NaN))\s*(?P<after>[:,]?)""",
    re.VERBOSE,
)
_ESCAPE = re.compile(r"(?:\\u[0-9a-fA-F]{4})+|\\x[0-9a-fA-F]{2}|\\U[0-9a-fA-F]{8}|\\.")
_WRAPPERS = listed("keys that only wrap")


class DataNode(NamedTuple):
    """A value under its key. `mark` is "{" or "[" for one that has `members`."""

    key: MappedText
    value: MappedText
    extent: Range
    mark: str = ""
    members: tuple["DataNode", ...] = ()


def json_elements(original: str, start: int = 0, end: int | None = None) -> list[Element]:
    """The elements of a part of the text, or none if it is not such data."""
    text = original[start:end]
    first = len(text) - len(text.lstrip("\ufeff \t\r\n"))
    if not text.startswith(("{", "["), first):
        return []
    roots = _parse(original, start + first, start + len(text.rstrip()))
    if not roots or all(not x.members or (x.mark == "[" and _is_figures(x)) for x in roots):
        return []
    return list(tree_elements(roots)) or [Element("paragraph")]


def tree_elements(roots: tuple[DataNode, ...]) -> Iterator[Element]:
    """The records of objects and lists, whichever notation they were written in."""
    return _of_list(roots, NOTHING, (), ())


def _is_figures(node: DataNode) -> bool:
    return all(member.value.text.isdigit() for member in node.members)  # "[1]"


def _parse(text: str, at: int, end: int) -> tuple[DataNode, ...]:
    """`json` gives no offsets, and drops a repeated key. Commas are optional, as between lines."""
    stack: list[tuple[str, MappedText, int, list[DataNode]]] = [("", NOTHING, at, [])]
    key, key_start = NOTHING, None
    while at < end:
        if not (token := _TOKEN.match(text, at, end)):
            return ()
        kind = next(name for name in ("mark", "string", "bare") if token[name])
        (start, stop), at = token.span(kind), token.end()
        if token["after"] == ":":
            key, key_start = _value(text, kind, start, stop), start
            continue
        start_with_key = start if key_start is None else key_start
        if token["mark"] in ("{", "["):
            stack.append((token["mark"], key, start_with_key, []))
            if len(stack) > DEEPEST + 1:
                raise InputError(f"The JSON is nested over {DEEPEST} deep. Flatten it.")
        elif token["mark"]:
            mark, name, opening, members = stack.pop()
            if mark + token["mark"] not in ("{}", "[]"):
                return ()
            stack[-1][3].append(DataNode(name, NOTHING, (opening, stop), mark, tuple(members)))
        else:
            stack[-1][3].append(
                DataNode(key, _value(text, kind, start, stop), (start_with_key, stop))
            )
        key, key_start = NOTHING, None
    roots = stack[0][3]
    return tuple(roots) if len(stack) == 1 and all(root.mark for root in roots) else ()


def _value(text: str, kind: str, start: int, end: int) -> MappedText:
    if kind != "string":
        return (
            NOTHING
            if text[start:end] in ("null", "None", "NaN")
            else MappedText.of(text, start, end)
        )
    value = MappedText.of(text, start + 1, end - 1)
    value = value.edited((*x.span(), _unescaped(x[0])) for x in _ESCAPE.finditer(value.text))
    value = value.edited(markup(value.text, is_document=True)).strip()
    return value if "\n" in value.text else tidy(value)


def _unescaped(escape: str) -> str:
    try:
        return str(
            ast.literal_eval(f'"{escape}"') if escape[1] in "xU" else json.loads(f'"{escape}"')
        )
    except (ValueError, SyntaxError):
        return escape[1:]


def _of_list(
    nodes: tuple[DataNode, ...],
    key: MappedText,
    owners: tuple[MappedText, ...],
    path: tuple[str, ...],
) -> Iterator[Element]:
    objects = [node for node in nodes if node.mark == "{"]
    records = named(list(map(_fields, objects)), first_names=len(objects) > 1)
    for node, record in zip(objects, records, strict=True):
        yield from _of_object(node, record._replace(path=path), key, owners, len(objects) > 1)
    lists = [node for node in nodes if node.mark == "["]
    is_even = len(lists) > 1 and all(len(row.members) == len(lists[0].members) for row in lists)
    if is_even and all(not cell.mark for row in lists for cell in row.members):
        yield from table_elements([[cell.value for cell in row.members] for row in lists])
    else:
        for node in lists:
            yield from _of_list(node.members, key, owners, path)
            yield from (Element("paragraph", x.value) for x in node.members if x.value)


def _fields(node: DataNode) -> list[Field]:
    fields = []
    for member in node.members:
        if member.mark and not member.members:
            fields.append(Field(member.key, NOTHING, member.extent))
        elif member.mark == "[":
            fields += [
                Field(member.key, x.value, x.extent, True) for x in member.members if x.value
            ]
        elif not member.mark:
            fields.append(Field(member.key, member.value, member.extent))
    return fields


def _of_object(
    node: DataNode,
    record: DataRecord,
    key: MappedText,
    owners: tuple[MappedText, ...],
    is_one_of_many: bool,
) -> Iterator[Element]:
    """The object's own record, then those of the objects in it."""
    words = as_words(key[:_LONGEST_PATH])
    path = (*record.path, *(x.text for x in record.subjects[-1:] if key or is_one_of_many))
    if is_one_of_many and not record.subjects:  # its first value sets it apart
        path += tuple(x.value.text[:_LONGEST_PATH] for x in record.fields[:1])
    if words.text in _WRAPPERS:
        words = NOTHING
    if record.subjects and words:  # "The manager of Ola is Ben."
        name = Field(key, record.subjects[-1], node.extent, is_one_of_many)
        yield Element("record", record=DataRecord((name,), owners, is_restated=True))
        if not is_one_of_many:
            record = record._replace(subjects=_path(key, words, (), False) + record.subjects)
    elif not record.subjects:
        record = record._replace(subjects=_path(key, words, owners, is_one_of_many))
    yield Element("record", text=words, record=record)
    own_keys = {field.key.text for field in record.fields}
    for member in node.members:
        if member.mark:
            inner = member.members if member.mark == "[" else (member,)
            # "The age of the father of Ola" is too easily read as Ola's own.
            keys = {x.key.text for part in inner for x in part.members}
            owners = record.subjects[-1:] * (own_keys.isdisjoint(keys) or _has_name(inner))
            yield from _of_list(inner, member.key, owners, (*path, member.key.text))


def _has_name(nodes: tuple[DataNode, ...]) -> bool:
    return all(record.subjects for record in named(list(map(_fields, nodes))))


def _path(
    key: MappedText, words: MappedText, owners: tuple[MappedText, ...], is_one_of_many: bool
) -> tuple[MappedText, ...]:
    """What to call an object with no name of its own: "Ola", "the address of Ola"."""
    if not words:
        return () if is_one_of_many else owners
    if " " not in words.text and (is_name(key.text) or not is_word(key.text)):
        return (words,)
    if is_one_of_many and is_form(words.text, "n"):
        words = words.strip("s")
    name = ("one " if is_one_of_many else "the ") + words
    return (name + " of " + owners[0] if owners and len(owners[0]) < _LONGEST_PATH else name,)
