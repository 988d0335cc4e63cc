"""Rows of cells as records.

| Plan  | Price |        | Feature | Basic | Plus |        | Setting | Value |
| Basic | $5    |        | Price   | $5    | $12  |        | timeout | 30    |
a record to a row        a record to a column              one record
"""

import itertools
import re
from collections.abc import Iterator, Sequence

from spacy_structsim.documents.elements import NOTHING, DataRecord, Element, Field, tidy
from spacy_structsim.documents.mapped import MappedText, hull
from spacy_structsim.documents.subjects import named
from spacy_structsim.documents.words import is_name, listed, words_of

__all__ = ["table_elements"]

_OVER_KEYS, _OVER_VALUES = listed("headers over keys"), listed("headers over values")
_OF_ROWS = listed("headers that describe a row")
_LONGEST_KEY = 80  # characters
_FIGURE = re.compile(r"[$€£]\s?\d|\d.*[%$€£]|(?!(?:19|20)\d\d$)[\d.,]+$")

_Rows = Sequence[Sequence[MappedText]]


def table_elements(cells: _Rows, depth: int = 0) -> Iterator[Element]:
    """A record for each thing that the table describes. One that is only layout gives its text."""
    rows = [row for row in cells if any(cell.text.strip() for cell in row)]
    while rows and len(set(map(id, rows[0]))) == 1:  # a title across the table
        yield Element("paragraph", rows.pop(0)[0], depth)
        if len(cells) - len(rows) > 2:
            break
    if len(rows) < 2 or len(rows[0]) < 2 or max(map(len, rows[0])) > _LONGEST_KEY:
        once = {id(cell): cell for row in rows for cell in row}
        yield from (Element("paragraph", cell, depth) for cell in once.values())
        return
    for record in _records([[tidy(cell) for cell in row] for row in rows]):
        yield Element("record", level=depth, record=record)


def _records(rows: _Rows) -> Iterator[DataRecord]:
    if len(rows) > 2 and _has_groups(rows[0]):
        pairs = zip(rows[0], rows[1], strict=False)
        rows = [[a if a.text == b.text else (a + " " + b).strip() for a, b in pairs], *rows[2:]]
    header, body = rows[0], rows[1:]
    first, second = (" ".join(words_of(cell.text)) for cell in header[:2])
    if len(header) == 2 and (_FIGURE.match(header[1].text) or header[0].text.endswith(":")):
        yield from named([_pairs(rows, 1)])  # it has no header
    elif second in _OVER_VALUES and (first in _OVER_KEYS or not first):
        yield from named([_pairs(body, 1)])
        rest = [_fields(header, row)[:1] + _fields(header, row)[2:] for row in body]
        yield from named(rest * (len(header) > 2), first_names=True)
    elif (first in _OVER_KEYS or not (first or _has_names(body))) and second not in _OF_ROWS:
        for column, name in enumerate(header[1:], 1):
            yield DataRecord(_pairs(body, column), (name,) if name else ())
    else:
        yield from named([_fields(header, row) for row in body], first_names=True)


def _has_groups(header: Sequence[MappedText]) -> bool:
    """Whether a cell spans several columns, which the next row tells apart."""
    return any(a and a.extent == b.extent for a, b in itertools.pairwise(header))


def _has_names(body: _Rows) -> bool:
    return all(is_name(row[0].text.partition(" ")[0]) for row in body)


def _fields(header: Sequence[MappedText], row: Sequence[MappedText]) -> tuple[Field, ...]:
    keys = [*header, *[NOTHING] * (len(row) - len(header))]
    pairs = zip(keys, row, strict=False)
    return tuple(Field(key, cell, hull([row[0].extent, cell.extent])) for key, cell in pairs)


def _pairs(rows: _Rows, column: int) -> tuple[Field, ...]:
    return tuple(
        Field(row[0].strip(":"), row[column], hull([row[0].extent, row[column].extent]))
        for row in rows
        if column < len(row)
    )
