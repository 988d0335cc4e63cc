"""Lines that are like CSV, as rows of cells."""

import csv
import re
from collections.abc import Sequence

from spacy_structsim.documents.mapped import MappedText, joined
from spacy_structsim.documents.words import listed

__all__ = ["goes_on", "table_in"]

_SEPARATORS = "\t|;,"
_NO_KEYS = listed("words that start no key")
_MOST_TITLES = 3  # lines above the header


def table_in(lines: Sequence[MappedText]) -> tuple[list[MappedText], list[list[MappedText]]]:
    """The lines above a table's header, and its rows. With no table, all the lines and no rows."""
    whole = [line for line in _unwrapped(lines) if line.text.strip(_SEPARATORS)]
    for separator in _SEPARATORS:
        for start, header in enumerate(whole[:-1][: _MOST_TITLES + 1]):
            if separator in header.text.rstrip(separator):
                rows = [_cells(line, separator) for line in whole[start:]]
                if _is_table(rows, header.text, separator):
                    return [line.strip(separator) for line in whole[:start]], rows
    return list(lines), []


def goes_on(above: Sequence[MappedText], lines: Sequence[MappedText]) -> bool:
    """Whether these lines, after a blank one, are more rows of a table and not a new header."""
    if not lines or len(above) < 2:
        return False
    opening = above[: _MOST_TITLES + 2]
    rows = table_in([*opening, lines[0]])[1]
    if len(rows) < 3:
        return False
    last, new = ([any(map(str.isdigit, cell.text)) for cell in row] for row in rows[-2:])
    return last == new and (any(new) or len(lines) == 1)


def _unwrapped(lines: Sequence[MappedText]) -> list[MappedText]:
    """A line break between quotes ends no row."""
    groups: list[list[MappedText]] = []
    is_quoted = False
    for line in lines:
        if is_quoted:
            groups[-1].append(line)
        else:
            groups.append([line])
        is_quoted ^= bool(line.text.count('"') % 2)
    return list(lines) if is_quoted else [joined(group, " ") for group in groups]


def _cells(line: MappedText, separator: str) -> list[MappedText]:
    if separator == "|" and line.text.startswith("|"):
        line = line[1:].strip("|")
    if len(line) >= csv.field_size_limit():
        return []
    cells, at = [], 0
    text = line.text.replace("\0", " ")
    for cell in next(csv.reader([text], delimiter=separator, skipinitialspace=True), []):
        written = (
            cell if text.startswith(cell, text.find(cell[:1], at)) else cell.replace('"', '""')
        )
        start = max(at, text.find(written, at))
        at = start + len(written)
        cells.append(line[start:at].strip())
    return cells


def _is_table(rows: list[list[MappedText]], header: str, separator: str) -> bool:
    """Wrapped prose has commas too, but not as many in each line, nor short keys in its first."""
    keys = [cell.text for cell in rows[0]]
    if len(keys) < 2 or (any(len(row) != len(keys) for row in rows) and separator != "\t"):
        return False
    if any(len(key.split()) > 4 or re.search(r"[:=!?]|\w{4}\.$", key) for key in keys):
        return False
    if separator in "\t|":
        return all(1 < len(row) <= len(keys) for row in rows)
    is_figure = re.search(r"\d,\d{1,3}\b", header)  # "48,000 books"
    if is_figure or not all(keys[1:-1]) or any(key.isdigit() and len(key) != 4 for key in keys):
        return False
    is_tight = f"{separator} " not in header
    are_keys = all(key and key.split()[0].lower() not in _NO_KEYS for key in keys)
    are_short = all(len(cell.text.split()) <= 3 for row in rows for cell in row)
    return is_tight or (are_keys and are_short and not rows[-1][-1].text.endswith("."))
