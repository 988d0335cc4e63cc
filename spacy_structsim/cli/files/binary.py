"""xlsx and Parquet. Both keep their index at the end, so a pipe is first copied to a file."""

import re
import warnings
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from shutil import copyfileobj
from tempfile import TemporaryFile
from typing import Any, BinaryIO

from spacy_structsim.cli.files.cells import NAMES, name_key
from spacy_structsim.cli.files.source import RawRow, notify, require
from spacy_structsim.errors import InputError, StructSimError

__all__ = ["parquet_records", "xlsx_records"]

# How xlsx spells what XML cannot hold. openpyxl's `unescape` would also change a typed "_x0041_".
_ESCAPE = re.compile("_x(00[01][0-9A-F]|005F|FFF[EF])_", re.IGNORECASE)


def xlsx_records(source: BinaryIO, name: str, sheet: str | None) -> Generator[RawRow, None, None]:
    """The rows of the named sheet, or of the first visible one that has any and is no "Read me"."""
    openpyxl = require("openpyxl", "xlsx")
    with _whole(source, name, "xlsx") as file:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="openpyxl")  # about styles that it drops
            book = openpyxl.load_workbook(file, read_only=True, data_only=True)
        for page in book.worksheets:
            page.reset_dimensions()  # some programs store a wrong size
        if sheet is None:
            pages = [p for p in book.worksheets if p.sheet_state == "visible" and _has_cells(p)]
            pages.sort(key=lambda page: name_key(page.title) in NAMES["notes sheet"])
            if len(pages) > 1:
                others = ", ".join(repr(page.title) for page in pages[1:])
                notify(f"{name}: reading {pages[0].title!r}. Use --sheet for one of {others}.")
        else:
            pages = [p for p in book.worksheets if p.title.casefold() == sheet.casefold()]
            if not pages:
                names = ", ".join(map(repr, book.sheetnames))
                raise InputError(f"{name} has no sheet {sheet!r}. Give --sheet one of: {names}.")
        for page in pages[:1]:
            for number, cells in enumerate(page.iter_rows(values_only=True), 1):
                yield RawRow(number, list(map(_unescaped, cells)))


def parquet_records(source: BinaryIO, name: str) -> Generator[RawRow, None, None]:
    """The rows, numbered from 1."""
    parquet = require("pyarrow.parquet", "parquet")
    with _whole(source, name, "Parquet") as file:
        table = parquet.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
        rows = (row for batch in table.iter_batches(1024) for row in batch.to_pylist())
        for number, cells in enumerate(rows, 1):
            yield RawRow(number, cells)


def _unescaped(cell: Any) -> Any:
    if not isinstance(cell, str):
        return cell
    return _ESCAPE.sub(lambda found: chr(int(found[1], 16)), cell)


def _has_cells(page: Any) -> bool:
    return any(cell is not None for row in page.iter_rows(values_only=True) for cell in row)


@contextmanager
def _whole(source: BinaryIO, name: str, kind: str) -> Iterator[Any]:
    try:
        if source.seekable():
            yield source
        else:
            with TemporaryFile() as copy:
                copyfileobj(source, copy)
                copy.seek(0)
                yield copy
    except StructSimError:
        raise
    except Exception as error:  # the libraries pass on whatever their own parsers raise
        raise InputError(
            f"{name} is damaged, or is no {kind} file ({error}). Save it again, or as CSV."
        ) from error
