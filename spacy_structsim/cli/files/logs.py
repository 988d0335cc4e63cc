"""A log's rows as answers, each with its list of contexts, however the format holds a list."""

import ast
import json
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from spacy_structsim.cli.files.cells import NAMES, as_text, is_blank, name_key
from spacy_structsim.cli.files.columns import LogColumns
from spacy_structsim.cli.files.items import UnusableError, label_in, text_in
from spacy_structsim.cli.files.source import notify
from spacy_structsim.cli.files.table import Row, Table
from spacy_structsim.jobs.check.many import Answer

__all__ = ["LOG_NAMES", "Logged", "contexts_in", "has_lists", "has_log_names", "is_log", "read_log"]

LOG_NAMES = [*NAMES["logged answer"], *NAMES["logged contexts"]]

_STRING = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\"""", re.S)
_OPENS_LIST = re.compile(r"""\[\s*(?:['"{]|\]$)""")
_RULE = re.compile(r"\| ?:?--|--:? ?\|")
_SNIFFED = 1_000_000  # characters of a file's first line


class Logged(NamedTuple):
    """`label` is None if the log has no such column, and higher for a faithful answer."""

    row: Row
    answer: Answer
    label: float | None


def read_log(table: Table, columns: LogColumns, separator: str | None = None) -> Iterator[Logged]:
    """Each good row. The others go to `table.reject`. An empty cell is kept, with a warning."""
    is_fault = name_key(columns.label) in NAMES["logged fault"]
    for row in table:
        try:
            if row.absent and {columns.answer, columns.contexts} & set(row.absent):
                raise UnusableError(f"the row ends before the column {row.absent[0]!r}")
            whole = row._replace(absent=())  # so that "1962" and "Yes" are answers
            text = text_in(whole, columns.answer, None, blanks=True)
            question = columns.question and text_in(whole, columns.question, None, blanks=True)
            contexts = _contexts(whole, columns.contexts, separator)
            label = label_in(row, columns.label) if columns.label else None
        except UnusableError as problem:
            table.reject(row.line, str(problem))
            continue
        if not (text and any(map(str.strip, contexts))):
            empty = columns.contexts if text else columns.answer
            notify(f"{table.name}, line {row.line}: {empty!r} is empty.")
        answer = Answer(text, dict(enumerate(contexts)), question or None)
        yield Logged(row, answer, 1 - label if is_fault and label is not None else label)


def contexts_in(cell: Any, separator: str | None = None) -> list[str]:
    """A list, one text, or a list as JSON, Python or NumPy writes it into a cell.

    >>> contexts_in("['It fell.', 'It rose.']"), contexts_in("['It fell.'\\n 'It rose.']")
    (['It fell.', 'It rose.'], ['It fell.', 'It rose.'])
    >>> contexts_in("[1] It fell."), contexts_in("It fell.|It rose.", "|")
    (['[1] It fell.'], ['It fell.', 'It rose.'])
    """
    if isinstance(cell, str) and _OPENS_LIST.match(cell.strip()):
        cell = _written_list(cell.strip())
    if isinstance(cell, list):
        return [_context(item) for item in cell]
    text = _context(cell)
    return [] if is_blank(text) else text.split(separator) if separator else [text]


def has_lists(table: Table) -> bool:
    """Whether a table is a log, and so no table of pairs: it has lists of contexts."""
    names = [x for x in table.columns if name_key(x) in NAMES["logged contexts"]]
    cells = (row.cells[name] for row in table.sample for name in names)
    return any(isinstance(x, list) or _OPENS_LIST.match(as_text(x)) for x in cells)


def has_log_names(table: Table) -> bool:
    """Whether a table has columns that are named as answers and as their contexts."""
    keys = set(map(name_key, table.columns))
    return all(keys.intersection(NAMES[f"logged {role}"]) for role in ("answer", "contexts"))


def is_log(text: str) -> bool:
    """Whether a file starts as a log does: with the names of answers and of their contexts."""
    head = text[:_SNIFFED].lstrip("[ \t\r\n")
    line = head.partition("\n")[0]
    names: Any = re.split("[,;\t]", line) if len(line) < 1000 else ()
    with suppress(ValueError, RecursionError):
        names = json.JSONDecoder(strict=False).raw_decode(head)[0] if head[:1] == "{" else names
    keys = set(map(name_key, names))
    contexts = set(NAMES["logged contexts"]) - set(NAMES["not only of logs"])
    return bool(keys & set(NAMES["logged answer"]) and keys & contexts)


def _contexts(row: Row, column: str, separator: str | None) -> list[str]:
    # DeepEval saves a list with bars between its items; but a Markdown table has them too.
    if name_key(column) == "retrievalcontext" and not _RULE.search(as_text(row.cells[column])):
        separator = separator or "|"
    try:
        found = contexts_in(row.cells[column], separator)
        "".join(found).encode()
    except UnicodeEncodeError as error:
        raise UnusableError(f"{column!r} holds half of a Unicode character") from error
    except ValueError as error:
        raise UnusableError(f"{column!r} starts as a list, but is cut off or damaged") from error
    return found


def _written_list(text: str) -> Any:
    with suppress(ValueError, RecursionError):
        return json.loads(text, strict=False)
    with (
        suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError),
        warnings.catch_warnings(),
    ):
        warnings.simplefilter("ignore")  # of escapes that Python does not know
        # NumPy writes no commas, and Python would join such strings into one.
        if re.fullmatch(r"\[[\s,]*\]", _STRING.sub("", text)):
            return [ast.literal_eval(x.replace("\n", "\\n")) for x in _STRING.findall(text)]
        return ast.literal_eval(re.sub(r"\}\n \{", "}, {", text))
    if re.match(r"\[[^\[\]]{0,200}\]\s*\w", text):  # prose, after a mark in brackets
        return text
    raise ValueError(text)


def _context(item: Any) -> str:
    """A retriever's document is its text. Any other object is a record."""
    if isinstance(item, dict):
        keys = {name_key(key): key for key, value in item.items() if isinstance(value, str)}
        return next((item[keys[x]] for x in NAMES["context text"] if x in keys), as_text(item))
    return as_text(item)
