"""Choose a table's columns: by the user's options, else by their names, else by their content."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from spacy_structsim.cli.files.cells import (
    NAMES,
    as_text,
    is_blank,
    is_code,
    is_id_name,
    name_key,
    parse_label,
    side_of,
)
from spacy_structsim.cli.files.table import Table
from spacy_structsim.errors import InputError

__all__ = [
    "EntryColumns",
    "LogColumns",
    "PairColumns",
    "TextColumns",
    "entry_columns",
    "joint_columns",
    "log_columns",
    "pair_columns",
    "text_columns",
]


class PairColumns(NamedTuple):
    """The columns of a table of pairs."""

    a: str
    b: str
    label: str | None


class TextColumns(NamedTuple):
    """The columns of a table of single texts."""

    text: str
    id: str | None


class EntryColumns(NamedTuple):
    """The columns of a table of texts, each with its group and its data."""

    texts: TextColumns
    group: str | None
    data: list[str]


class LogColumns(NamedTuple):
    """The columns of a log of answers."""

    answer: str
    contexts: str
    question: str | None
    label: str | None
    id: str | None


def entry_columns(
    table: Table,
    text: str | None,
    id: str | None,
    group: str | None,
    data: Iterable[str] = (),
    *,
    labelled: bool = False,
) -> EntryColumns:
    """The arguments are the user's options. If `labelled`, groups are labels, and are sought."""
    group = _given(table, group, "--label-column" if labelled else "--group-column")
    if labelled and not group:
        found = _named([x for x in table.columns if x != text], "expected")
        if len(found) != 1:
            raise _unclear(table, "holds the expected groups or ids", "--label-column")
        group = found[0]
    kept = [x for x in dict.fromkeys(_given(table, name, "--data-column") for name in data) if x]
    return EntryColumns(text_columns(table, text, id, [group, *kept]), group, kept)


def log_columns(
    table: Table,
    answer: str | None = None,
    contexts: str | None = None,
    question: str | None = None,
    label: str | None = None,
    *,
    labelled: bool = False,
) -> LogColumns:
    """The arguments are the user's options. Of several known names, the first listed counts."""
    asked = {"answer": answer, "contexts": contexts, "question": question, "label": label}
    found = {role: _given(table, name, f"--{role}-column") for role, name in asked.items()}
    for role in list(asked)[: 3 + labelled]:
        free = {name_key(x): x for x in reversed(table.columns) if x not in found.values()}
        known = [free[key] for key in NAMES[f"logged {role}"] if key in free]
        found[role] = found[role] or next(iter(known), None)
    answer, contexts, question, label = found.values()
    if not answer:
        raise _unclear(table, "holds the answers", "--answer-column")
    if not contexts:
        raise _unclear(table, "holds the contexts", "--contexts-column")
    if answer == contexts:
        raise InputError(f"The answers and the contexts are both {answer!r}. Name two columns.")
    if labelled and not label:
        label = next(iter(_named(table.columns, "logged fault")), None)
        if not label:
            raise _unclear(table, "holds the labels", "--label-column")
    return LogColumns(answer, contexts, question, label, _id_column(table, found.values()))


def pair_columns(
    table: Table,
    a: str | None = None,
    b: str | None = None,
    label: str | None = None,
    *,
    labelled: bool = False,
) -> PairColumns:
    """The arguments are the user's options. A label column is sought only if `labelled`."""
    a, b = _given(table, a, "--column-a"), _given(table, b, "--column-b")
    label = _given(table, label, "--label-column")
    if len(table.columns) < 2:
        raise InputError(f"{table.name} has one column, and pairs need two.{table.advice}")
    if not (a and b):
        free = [column for column in table.columns if column != label]
        found = [(x, y) for x, y in _named_pairs(table, free) if a in (None, x) and b in (None, y)]
        if len(found) == 1:
            a, b = found[0]
        else:
            wanted = [a, b].count(None)
            texts = _by_content(table, [column for column in free if column not in (a, b)], wanted)
            if len(texts) != wanted:
                raise _unclear(table, "hold the two texts", "--column-a and --column-b")
            a, b = a or texts[0], b or texts[-1]
    if a == b:
        raise InputError(f"--column-a and --column-b are both {a!r}. Name two columns.")
    if labelled and not label:
        taken = a, b, _id_column(table, (a, b))
        free = [column for column in table.columns if column not in taken]
        labels = _named(free, "label")
        if len(labels) != 1:
            labels = [c for c in labels or free if _holds_labels(table, c) and not is_id_name(c)]
        if len(labels) != 1:
            raise _unclear(table, "holds the labels", "--label-column")
        label = labels[0]
    return PairColumns(a, b, label)


def text_columns(
    table: Table, text: str | None = None, id: str | None = None, others: Sequence[str | None] = ()
) -> TextColumns:
    """The arguments are the user's options. `others` are columns that have another use."""
    text, id = _given(table, text, "--text-column"), _given(table, id, "--id-column")
    if not text:
        free = [column for column in table.columns if column not in (id, *others)]
        has_ids = id or any(map(is_id_name, free))  # if not, a column of codes is taken to be them
        wordy = [x for x in free if has_ids or not all(map(is_code, _values(table, x)))]
        texts = _named(free, "text") or _by_content(table, wordy, 1)
        if not texts and len(free) == 1 and not (is_id_name(free[0]) or _named(free, "label")):
            texts = free  # even numbers, if that is all there is
        if len(texts) > 1:
            texts = [x for x in texts if name_key(x) == "text"] or _named(texts, "question")
        if not texts and not _named(free, "text"):
            texts = _named(free, "heading")
        if len(texts) != 1:
            raise _unclear(table, "holds the texts", "--text-column")
        text = texts[0]
    return TextColumns(text, id or _id_column(table, (text, *others)))


def joint_columns(
    table: Table, texts: Sequence[str], id: str | None = None
) -> tuple[list[str], str | None]:
    """`text_columns`, for any number of texts that are read together; and the column of ids."""
    asked: Sequence[str | None] = texts or [None]
    found = list(dict.fromkeys(text_columns(table, x, id).text for x in asked))
    return found, _given(table, id, "--id-column") or _id_column(table, found)


def _given(table: Table, name: str | None, option: str) -> str | None:
    if name is None or name in table.columns:
        return name
    if name.isdecimal() and 1 <= int(name) <= len(table.columns):
        return table.columns[int(name) - 1]
    alike = [column for column in table.columns if name_key(column) == name_key(name)]
    if len(alike) != 1:
        raise InputError(
            f"{table.name} has no column {name!r}. Give {option} a name or a number from: "
            f"{_listed(table)}.{table.advice}"
        )
    return alike[0]


def _named(columns: Iterable[str], role: str) -> list[str]:
    return [column for column in columns if name_key(column) in NAMES[role]]


def _named_pairs(table: Table, columns: list[str]) -> list[tuple[str, str]]:
    columns = [column for column in columns if not _holds_labels(table, column)]
    return [
        (x, y)
        for x in columns
        for y in columns
        if f"{name_key(x)}/{name_key(y)}" in NAMES["pairs"]
        or ((side := side_of(x)) and side[1] == 0 and side_of(y) == (side[0], 1))
    ]


def _values(table: Table, column: str) -> list[str]:
    return [as_text(row.cells[column]) for row in table.sample if not is_blank(row.cells[column])]


def _holds_labels(table: Table, column: str) -> bool:
    values = _values(table, column)
    return sum(parse_label(value) is not None for value in values) > len(values) / 2


def _by_content(table: Table, columns: list[str], wanted: int) -> list[str]:
    """The columns of words; if there are too many, those of them with several words to a cell."""
    texts = [
        column
        for column in columns
        if not is_id_name(column)
        and not _holds_labels(table, column)
        and any(letter.isalpha() for value in _values(table, column) for letter in value)
    ]
    if len(texts) <= wanted:
        return texts
    return [
        column
        for column in texts
        if sum(len(x.split()) > 1 for x in _values(table, column)) > len(_values(table, column)) / 4
    ]


def _id_column(table: Table, taken: Iterable[str | None]) -> str | None:
    free = [column for column in table.columns if column not in taken]
    ids = _named(free, "id") or [column for column in free if is_id_name(column)]
    if len(ids) == 1:
        return ids[0]
    if free and free[0] == "column1":  # unnamed, and first: ids if they are distinct codes
        values = _values(table, "column1")
        if len(set(values)) == len(table.sample) > 2 and all(
            not set(value.strip()) & set(" .,") for value in values
        ):
            return "column1"
    return next((column for column in ids if name_key(column) == "id"), None)


def _listed(table: Table) -> str:
    return ", ".join(
        f"{i} {column!r}"
        if table.named
        else f"{i} ({next(iter(_values(table, column)), '')[:30]!r})"
        for i, column in enumerate(table.columns, 1)
    )


def _unclear(table: Table, what: str, options: str) -> InputError:
    return InputError(
        f"{table.name}: cannot tell which of the columns {what}. "
        f"Use {options}, with a name or a number from: {_listed(table)}.{table.advice}"
    )
