"""Write rows as they come, to standard output or to a file that appears only when it is whole."""

import codecs
import csv
import json
import math
import os
import re
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from datetime import date, time
from pathlib import Path
from typing import Any

from rich.box import Box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from spacy_structsim.atomic import PathLike, atomic_file, is_among
from spacy_structsim.cli.files.cells import as_text
from spacy_structsim.cli.files.source import notify, require
from spacy_structsim.errors import InputError
from spacy_structsim.pipeline.settings import check_choice
from spacy_structsim.quoting import escaped

__all__ = [
    "OUTPUT_FORMATS",
    "Write",
    "check_stdout",
    "input_files",
    "open_writer",
    "output_format",
    "plain_value",
]

OUTPUT_FORMATS = ("csv", "tsv", "jsonl", "table", "xlsx", "parquet")

Cells = Mapping[str, Any]
Write = Callable[[Cells], Any]

_BINARY = ("xlsx", "parquet")
_NOT_WRITTEN = ("xls", "ods", "html", "xml", "pdf", "docx", "gz", "bz2", "xz", "zst", "zip")
_SUFFIXES = {"ndjson": "jsonl", "json": "jsonl", "txt": "table"}
_FORMULA = re.compile(r"[\t\r]|\s*[-=+@＝＋－＠]")
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?%?")
_NOT_XML = re.compile("[\0-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_DECIMAL = re.compile(r"-?(0|[1-9]\d{0,13})(\.\d{1,14})?", re.ASCII)
_SHEET_ROWS, _SHEET_CHARACTERS = 1_048_576, 32_767  # Excel's limits
_PAGE, _NARROWEST = 50, 12  # a printed table's rows, and the characters to allow for each column
_RULED = Box("    \n    \n -  \n" + "    \n" * 5, ascii=True)  # only a line under the header


def input_files(paths: Iterable[PathLike | None]) -> list[PathLike | int]:
    """What an output must not replace. Standard input can be redirected from a file."""
    return [0 if str(path) == "-" else path for path in paths if path is not None]


def check_stdout(inputs: Iterable[PathLike | int]) -> None:
    """Raise if standard output is redirected to an input, whose new rows would be read in turn."""
    with suppress(OSError):  # it may have no descriptor
        if os.path.isfile(descriptor := sys.stdout.fileno()) and is_among(descriptor, inputs):
            raise InputError("Standard output goes to the input file. Choose another name.")


def output_format(path: PathLike | None, format: str | None) -> str:
    """The format asked for, or the extension's; else a readable table on a terminal, or CSV."""
    path = None if str(path) == "-" else path
    if format is None:
        suffix = Path(path or "").suffix.lower()[1:]
        if suffix in _NOT_WRITTEN:
            raise InputError(
                f"Cannot write {path}: tables are not written as .{suffix}. End the name in .csv, "
                ".tsv, .jsonl, .xlsx, .parquet or .txt."
            )
        format = _SUFFIXES.get(suffix, suffix)
        if format not in OUTPUT_FORMATS:
            format = "table" if path is None and sys.stdout.isatty() else "csv"
    check_choice("--format", format, OUTPUT_FORMATS)
    if path is None and format in _BINARY:
        raise InputError(f"{format} cannot go to standard output. Name a file with --output.")
    return format


@contextmanager
def open_writer(
    path: PathLike | None, columns: Sequence[str], format: str | None = None
) -> Iterator[Write]:
    """A function that writes one row. Without a path, or with "-", rows go to standard output."""
    path = None if str(path) == "-" else path
    format = output_format(path, format)
    with ExitStack() as stack:
        file: Any
        if path is not None:
            file = stack.enter_context(atomic_file(path))
        else:
            sys.stdout.flush()
            file = sys.stdout.buffer
            stack.callback(file.flush)
        is_screen = sys.stdout.isatty() if path is None else file.isatty()
        if path is None and format == "table":
            file = sys.stdout  # for people, so in the terminal's encoding
        elif format not in _BINARY:
            file = codecs.getwriter("utf-8")(file, "backslashreplace")
            file = _Terminal(file, format == "jsonl") if is_screen else file
        write = stack.enter_context(_WRITERS[format](file, list(columns)))
        seen = set(columns)

        def checked(row: Cells) -> None:
            if format != "jsonl" and (new := row.keys() - seen):
                seen.update(new)
                notify(f"Only later rows have {sorted(new)}. Use --format jsonl to keep them.")
            try:
                write(row)
            except BrokenPipeError:
                raise
            except OSError as error:
                where = path or "standard output"
                raise InputError(f"Cannot write {where}: {error}. Choose another place.") from error

        yield checked


def _guarded(value: Any) -> str:
    """A leading apostrophe keeps a spreadsheet from running the cell."""
    text = as_text(value)
    if _FORMULA.match(text) and not (len(text) < 40 and _NUMBER.fullmatch(text.strip(" "))):
        return "'" + text
    return text


@contextmanager
def _separated(file: Any, columns: list[str], separator: str = ",") -> Iterator[Write]:
    # csv quotes a cell for the characters of its line end, so it is given both, and we cut one.
    class Lines:
        def write(self, line: str) -> None:
            file.write(line[:-2] + "\n")

    writer = csv.writer(Lines(), delimiter=separator)
    writer.writerow(map(_guarded, columns))
    yield lambda row: writer.writerow([_guarded(row.get(column)) for column in columns])


def plain_value(value: Any) -> Any:
    """A value that strict JSON can hold."""
    if isinstance(value, Mapping):
        return {str(key): plain_value(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain_value(item) for item in value]
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    if hasattr(value, "tolist"):  # NumPy's
        return plain_value(value.tolist())
    return value if value is None or isinstance(value, str | int) else as_text(value)


@contextmanager
def _json_lines(file: Any, columns: list[str]) -> Iterator[Write]:
    empty = dict.fromkeys(columns)
    yield lambda row: file.write(
        json.dumps(plain_value({**empty, **row}), ensure_ascii=False) + "\n"
    )


@contextmanager
def _batched(size: int, flush: Callable[[list[Cells]], None]) -> Iterator[Write]:
    rows: list[Cells] = []

    def write(row: Cells) -> None:
        rows.append(row)
        if len(rows) == size:
            flush(rows)
            rows.clear()

    yield write
    flush(rows)


class _Terminal:
    """Rows of data on a screen. Only a pipe or a file gets their control characters."""

    def __init__(self, file: Any, is_json: bool) -> None:
        self._file, self._is_json = file, is_json

    def write(self, text: str) -> None:
        self._file.write(escaped(text, is_json=self._is_json))


@contextmanager
def _table(file: Any, columns: list[str]) -> Iterator[Write]:
    """Pages of rows, each under the header. Long cells wrap, and nothing is cut."""
    width = max(shutil.get_terminal_size((120, 0)).columns, _NARROWEST * len(columns))
    console = Console(width=width, height=_PAGE)
    is_first = True

    def shown(value: Any) -> Text:  # rich would read a string as markup
        return Text(f"{value:.3f}" if isinstance(value, float) else escaped(as_text(value)))

    def flush(rows: list[Cells]) -> None:
        nonlocal is_first
        if not (rows or is_first):
            return
        file.write("" if is_first else "\n")
        is_first = False
        table = Table(box=_RULED, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
        for column in columns:
            table.add_column(shown(column), overflow="fold", max_width=60)
        for row in rows:
            table.add_row(*(shown(row.get(column)) for column in columns))
        for line in console.render_lines(table):
            file.write("".join(part.text for part in line).rstrip() + "\n")

    with _batched(_PAGE, flush) as write:
        yield write


@contextmanager
def _xlsx(file: Any, columns: list[str]) -> Iterator[Write]:
    openpyxl = require("openpyxl", "xlsx")
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    count = 0

    def cell(value: Any) -> Any:
        if isinstance(value, date | time) and getattr(value, "tzinfo", None) is None:
            return value
        value = plain_value(value)
        if value is None or (isinstance(value, int | float) and abs(value) < 1e15):
            return value
        text = as_text(value).encode(errors="backslashreplace").decode()
        text = _NOT_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", text)
        if len(text) > _SHEET_CHARACTERS:
            raise InputError(f"Row {count} has a cell too long for xlsx. Write CSV or JSON Lines.")
        if _DECIMAL.fullmatch(text) and f"{json.loads(text):.14g}" == text:
            return json.loads(text)  # reads back the same, as "007" and "1.10" would not
        made = openpyxl.cell.WriteOnlyCell(sheet, text)
        made.data_type = "s"  # never a formula
        return made

    def write(row: Cells) -> None:
        nonlocal count
        count += 1
        if count > _SHEET_ROWS:
            raise InputError(f"xlsx holds {_SHEET_ROWS:,} rows at most. Write CSV or Parquet.")
        sheet.append([cell(row.get(column)) for column in columns])

    try:
        write({column: column for column in columns})
        yield write
    except BaseException:
        with suppress(Exception):
            sheet.close()
        raise
    book.save(file)


@contextmanager
def _parquet(file: Any, columns: list[str]) -> Iterator[Write]:
    """The first rows decide each column's type. Empty, nested and mixed columns are text."""
    parquet, arrow = require("pyarrow.parquet", "parquet"), require("pyarrow", "parquet")
    writer: Any = None

    def array(name: str, values: list[Any]) -> Any:
        kind = writer.schema.field(name).type if writer else None
        if kind != arrow.string():
            try:
                found = arrow.array(values)
                if kind is not None:
                    return found.cast(kind)
                if not (arrow.types.is_null(found.type) or arrow.types.is_nested(found.type)):
                    return found
            except (arrow.ArrowException, OverflowError, UnicodeError) as error:
                if kind is not None:
                    raise InputError(
                        f"The column {name!r} changes its type from {kind}, which Parquet cannot "
                        "hold. Write CSV or JSON Lines."
                    ) from error
        texts = [x if x is None else as_text(x).encode(errors="backslashreplace") for x in values]
        return arrow.array(texts, arrow.string())

    def flush(rows: list[Cells]) -> None:
        nonlocal writer
        table = arrow.table({c: array(c, [row.get(c) for row in rows]) for c in columns})
        writer = writer or parquet.ParquetWriter(file, table.schema)
        writer.write_table(table)

    try:
        with _batched(5000, flush) as write:
            yield write
    finally:
        if writer:
            writer.close()


_WRITERS: dict[str, Callable[[Any, list[str]], Any]] = {
    "csv": _separated,
    "tsv": lambda file, columns: _separated(file, columns, "\t"),
    "jsonl": _json_lines,
    "table": _table,
    "xlsx": _xlsx,
    "parquet": _parquet,
}
