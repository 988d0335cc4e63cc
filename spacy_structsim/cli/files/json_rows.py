"""JSON Lines, and one JSON array of objects."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from spacy_structsim.cli.files.source import Line, RawRow
from spacy_structsim.errors import InputError

__all__ = ["is_json", "json_array", "json_lines"]

_DEEPEST = 100  # lists and objects inside each other; writing them out takes a call for each


def is_json(line: str, suffix: str) -> bool:
    """Whether a file is JSON, by its first line or its name."""
    return suffix in (".jsonl", ".ndjson", ".json") or bool(
        re.match(r'\s*(\[\s*)?\{\s*"[^"]*"\s*:|\s*\[\s*$', line)
    )


def json_lines(lines: Iterable[Line]) -> Iterator[RawRow]:
    """One object on each line."""
    for number, text in lines:
        if text.strip():
            try:
                yield _row(number, json.loads(text, strict=False))
            except (ValueError, RecursionError) as error:
                reason = getattr(error, "msg", error)
                yield RawRow(number, {}, f"this is not one JSON object ({reason})")


def json_array(lines: Iterator[Line], name: str) -> Iterator[RawRow]:
    """One array of objects. Unlike the other formats, it is held in memory."""
    line, text = next(lines)
    text += "".join(more for _, more in lines)
    decoder, gap = json.JSONDecoder(strict=False), re.compile(r"[\s,]*")
    counted, end = 0, text.index("[") + 1
    while True:
        start = gap.match(text, end).end()  # type: ignore[union-attr]
        line, counted = line + text.count("\n", counted, start), start
        if text.startswith("]", start) and not text[start + 1 :].strip():
            return
        try:
            value, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            raise InputError(
                f"{name}, line {line}: this is not a JSON array of objects. "
                "Write one object on each line."
            ) from error
        yield _row(line, value)


def _row(line: int, value: object) -> RawRow:
    if isinstance(value, str):
        return RawRow(line, {"text": value})
    if not isinstance(value, dict):
        return RawRow(line, {}, 'this is not a JSON object, such as {"text": "..."}')
    if _is_too_deep(value):
        return RawRow(line, {}, f"this JSON is nested more than {_DEEPEST} deep")
    return RawRow(line, value)


def _is_too_deep(value: dict[str, Any]) -> bool:
    level: list[Any] = [value]
    for _ in range(_DEEPEST):
        members = chain.from_iterable(x.values() if isinstance(x, dict) else x for x in level)
        if not (level := [x for x in members if isinstance(x, dict | list)]):
            return False
    return True
