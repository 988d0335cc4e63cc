"""Rows of cells as records.

| Plan  | Price |        | Feature | Basic | Plus |        | Setting | Value |
| Basic | $5    |        | Price   | $5    | $12  |        | timeout | 30    |
a record to a row        a record to a column              one record
"""

import itertools
import re
from collections.abc import Iterator, Sequence

from spacy_structsim.documents.boxes import is_box, state_of
from spacy_structsim.documents.elements import NOTHING, DataRecord, Element, Field, tidy
from spacy_structsim.documents.mapped import MappedText, hull, joined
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
    if rows and any(is_box(cell.text) for cell in rows[0]):  # a form, which has no header
        yield from (Element("item", joined(map(tidy, row), " "), depth + 1) for row in rows)
        return
    if len(rows) > 1 and all(len(row) > 1 and is_box(row[0].text) for row in rows[1:]):
        yield from _ticked_rows(rows, depth)
        return
    if len(rows) < 2 or len(rows[0]) < 2 or max(map(len, rows[0])) > _LONGEST_KEY:
        once = {id(cell): cell for row in rows for cell in row}
        yield from (Element("paragraph", cell, depth) for cell in once.values())
        return
    rows = [[tidy(cell) for cell in row] for row in rows]
    records = list(_records(rows))
    yield from (Element("label", cell, depth) for cell in _unused(rows, records))
    yield from (Element("record", level=depth, record=record) for record in records)


def _ticked_rows(rows: _Rows, depth: int) -> Iterator[Element]:
    """A box in the first column is its whole row's."""
    header, *body = rows
    for box, *cells in body:
        state = MappedText.made(state_of(box.text.strip()), box.extent)
        yield Element("state", state, over=hull(cell.extent for cell in cells))
    yield from [Element("label", header[0], depth)] * bool(header[0])
    yield from table_elements([row[1:] for row in rows], depth)


def _unused(rows: _Rows, records: Sequence[DataRecord]) -> Iterator[MappedText]:
    """The cells that no record shows, such as the header of an empty column."""
    shown = [x for record in records for x in record.subjects[-1:]]
    shown += [x for r in records for item in r.fields if item.value for x in (item.key, item.value)]
    used = {
        at for text in {id(x): x for x in shown}.values() for at in text.places[:, 0].tolist()
    } - {-1}
    unused = (
        cell for row in rows for cell in row if cell and used.isdisjoint(cell.places[:, 0].tolist())
    )
    return iter({cell.extent: cell for cell in unused}.values())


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
