"""A table's rows as checked pairs, or as single texts."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from spacy.language import Language

from spacy_structsim.cli.files.cells import as_text, is_blank, parse_label
from spacy_structsim.cli.files.columns import PairColumns, TextColumns
from spacy_structsim.cli.files.table import Row, Table
from spacy_structsim.jobs.texts import length_fault

__all__ = ["Pair", "TextRow", "UnusableError", "label_in", "read_pairs", "read_texts", "text_in"]

_UNSEEN = re.compile(r"\x1b\[[0-9;]*m|[\0\ufeff\u200b\xad]")  # terminal colours; no width


class Pair(NamedTuple):
    """`label` is None if the table has no such column."""

    row: Row
    a: str
    b: str
    label: float | None


class TextRow(NamedTuple):
    """`id` is None if the table has no such column."""

    row: Row
    text: str
    id: Any


class UnusableError(Exception):
    """Why a row cannot be used."""


def read_pairs(
    table: Table, columns: PairColumns, nlp: Language | None = None, *, blanks: bool = False
) -> Iterator[Pair]:
    """Each good row. The others go to `table.reject`.

    Among those are rows with a text too long for `nlp`, and unless `blanks`, with an empty one.
    """
    for row in table:
        try:
            a, b = (text_in(row, column, nlp, blanks) for column in (columns.a, columns.b))
            label = label_in(row, columns.label) if columns.label else None
        except UnusableError as problem:
            table.reject(row.line, str(problem))
        else:
            yield Pair(row, a, b, label)


def read_texts(
    table: Table, columns: TextColumns, nlp: Language | None = None
) -> Iterator[TextRow]:
    """Each good row. The others go to `table.reject`, as does a text too long for `nlp`."""
    for row in table:
        try:
            text = text_in(row, columns.text, nlp, blanks=False)
        except UnusableError as problem:
            table.reject(row.line, str(problem))
        else:
            yield TextRow(row, text, row.cells[columns.id] if columns.id else None)


def text_in(row: Row, column: str, nlp: Language | None, blanks: bool) -> str:
    """The cell's text, which may be empty if `blanks`."""
    cell = row.cells[column]
    own = as_text(cell)  # given as it is, so that offsets point into the cell
    text = _UNSEEN.sub("", own).strip()
    # In a short row, a number in a text's place has slid there from the next column.
    if row.absent and (parse_label(text) is not None or not (text or blanks)):
        raise UnusableError(f"the row ends before the column {row.absent[0]!r}")
    if isinstance(cell, list | dict):
        raise UnusableError(f"{column!r} holds a {type(cell).__name__}, not a text")
    if not (text or blanks):
        raise UnusableError(f"{column!r} is empty")
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise UnusableError(f"{column!r} holds half of a Unicode character") from error
    if nlp and (fault := length_fault(nlp, own)):
        raise UnusableError(f"{column!r} {fault}")
    return own if text else ""


def label_in(row: Row, column: str) -> float:
    """The cell's label."""
    cell = row.cells[column]
    label = parse_label(cell)
    if label is None:
        found = "is empty" if is_blank(cell) else f"holds {as_text(cell)[:40]!r}"
        raise UnusableError(f"{column!r} {found}, but needs a number, true/false or yes/no")
    return label
