"""The rest of each text's row. Texts that say the same are kept apart if their rows differ."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from spacy_structsim.errors import InputError
from spacy_structsim.jobs.arguments import each, is_missing
from spacy_structsim.jobs.corpus.reading import as_id
from spacy_structsim.jobs.dedupe.records import FieldDifference

__all__ = ["Fields", "differing", "read_fields", "split", "with_links"]

Fields = dict[str, str]

_LINK = re.compile(r"""\s(?:href|src)\s*=\s*("[^"<>]*"|'[^'<>]*'|[^\s<>]+)""", re.IGNORECASE)


def read_fields(values: Any, count: int, name: str) -> list[Fields]:
    """The argument `name`, with each value as text. A field that only other rows have is empty."""
    if values is None:
        return [{}] * count
    rows = []
    for i, row in enumerate(each(values, name)):
        if not isinstance(row, Mapping):
            raise InputError(f"{name}[{i}] is {row!r:.60}. Give a dict, such as {{'amount': 5}}.")
        rows.append({str(key): _shown(value) for key, value in row.items()})
    if len(rows) != count:
        raise InputError(
            f"There are {count} texts, and {name} has {len(rows)} items. Give one for each text."
        )
    empty = {key: "" for row in rows for key in row}
    return [empty | row for row in rows]


def with_links(fields: list[Fields], texts: list[str]) -> list[Fields]:
    """One more field: where a text's HTML points to. Cleaning takes that out of the text."""
    links = [" ".join(x.strip("\"'") for x in _LINK.findall(text)) for text in texts]
    if not any(links):
        return fields
    return [{**row, "link targets": x} for row, x in zip(fields, links, strict=True)]


def differing(a: Fields, b: Fields) -> tuple[FieldDifference, ...]:
    """The fields that both have, with other values."""
    return tuple(FieldDifference(key, a[key], b[key]) for key in a if a[key] != b.get(key, a[key]))


def split(
    old: list[int], new: list[int], fields: list[Fields], score: Callable[[int, int], float | None]
) -> dict[int, tuple[int, float]]:
    """For each `new` place of a group, the first with equal fields that it duplicates, or itself.

    `old` are the group's existing places. `score` is None for texts that are no duplicates.
    """
    shared = [key for key in fields[old[0]] if key in fields[new[0]]] if old else []
    existing: dict[tuple[str, ...], list[int]] = {}
    for place in old:
        existing.setdefault(tuple(fields[place][key] for key in shared), []).append(place)
    kept: dict[tuple[str, ...], list[int]] = {}
    found = {}
    for place in new:
        alike = kept.setdefault(tuple(fields[place].values()), [])
        heads = [*existing.get(tuple(fields[place][key] for key in shared), ()), *alike]
        scored = ((head, x) for head in heads if (x := score(head, place)) is not None)
        found[place] = next(scored, (place, 1.0))
        if found[place][0] == place:
            alike.append(place)
    return found


def _shown(value: Any) -> str:
    """So that 7, 7.0 and "7" are equal, as they are in a table."""
    whole = as_id(value)
    return "" if is_missing(value) else str(value if whole is None else whole).strip()
