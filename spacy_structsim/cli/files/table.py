"""A file of any format as named columns and a stream of rows."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from spacy_structsim.atomic import PathLike
from spacy_structsim.cli.files.binary import parquet_records, xlsx_records
from spacy_structsim.cli.files.cells import as_text, is_blank, is_fence, name_key
from spacy_structsim.cli.files.decoding import decoded_lines, without_marks
from spacy_structsim.cli.files.header import commonest, filled, find_start
from spacy_structsim.cli.files.source import (
    SAMPLE,
    BadRowError,
    Layout,
    RawRow,
    name_of,
    notify,
    open_bytes,
)
from spacy_structsim.cli.files.text import text_records
from spacy_structsim.errors import InputError
from spacy_structsim.pipeline.settings import check_choice

__all__ = ["INPUT_FORMATS", "Row", "Table", "open_table"]

INPUT_FORMATS = ("csv", "tsv", "jsonl", "lines")  # xlsx and Parquet are known by their content


class Row(NamedTuple):
    """The line on which a row starts, and its cells by column. `absent` are those it lacks."""

    line: int
    cells: dict[str, Any]
    absent: Sequence[str] = ()


class Table:
    """Iterate over it once for its rows. `sample` has the first few, for choosing columns.

    `advice` is what to try, in this format, if the wanted columns are missing.
    """

    def __init__(
        self,
        name: str,
        records: Iterator[RawRow],
        layout: Layout,
        names: Iterable[str],
        advice: str,
    ) -> None:
        self.name, self.advice = name, advice
        self._layout = layout
        records = (record for record in records if not _is_nothing(record))
        head = list(islice(records, SAMPLE))
        if not head:
            raise InputError(f"{name} is empty. Give a file with at least one row.")
        self._header: list[Any] | None = None
        if isinstance(head[0].cells, dict):
            self.named = True
            self.columns = list(dict.fromkeys(key for record in head for key in record.cells))
            if not self.columns:
                raise BadRowError(f"{name}, line {head[0].line}: {head[0].problem}. Correct it.")
        else:
            head = self._take_header(head, {name_key(n) for n in names if not n.isdigit()})
        self.sample = [row for row in map(self._row, head) if isinstance(row, Row)]
        self._records = chain(head, records)

    def __iter__(self) -> Iterator[Row]:
        for record in self._records:
            if record.cells == self._header:
                notify(f"{self.name}, line {record.line}: skipped, as it repeats the header.")
            elif isinstance(row := self._row(record), Row):
                yield row
            else:
                self.reject(record.line, row)

    def reject(self, line: int, problem: str) -> None:
        """Report a bad row: by raising, or by a warning if the user chose to skip such rows."""
        where = f"{self.name}, line {line}: {problem}."
        if not self._layout.skip_bad_rows:
            raise BadRowError(f"{where} Correct it, or use --skip-bad-rows.")
        notify(f"{where} Skipped.")

    def _row(self, record: RawRow) -> Row | str:
        line, cells, problem = record
        if problem:
            return problem
        if isinstance(cells, dict):
            return Row(line, {**dict.fromkeys(self.columns), **cells})
        width = len(self.columns)
        if not all(map(is_blank, cells[width:])):
            return (
                f"{len(cells)} cells, where the table has {width}; "
                "a cell that holds the separator needs quotes around it"
            )
        return Row(line, dict(zip_longest(self.columns, cells[:width])), self.columns[len(cells) :])

    def _take_header(self, head: list[RawRow], names: set[str]) -> list[RawRow]:
        start, self.named, is_guess = find_start(head, names, self._layout.header)
        if start:
            lines = ", ".join(str(record.line) for record in head[:start])
            notify(
                f"{self.name}, line{'s' * (start > 1)} {lines}: skipped as a title "
                f"({as_text(filled(head[0])[0])[:40]!r})."
            )
        if is_guess:
            notify(
                f"{self.name}, line {head[start].line}: taken for the columns' names. If it is a "
                "row like the others, use --no-header. --header confirms it."
            )
        body = head[start + self.named :]
        width = commonest(_extent(record.cells) for record in body or head)
        if self.named:
            self._header = header = head[start].cells
            # Unnamed columns at the end count if the header leaves room for them.
            used = max((_extent(record.cells) for record in body), default=0)
            width = max(_extent(header), min(used, len(header)))
        else:
            header = []
            room = commonest(len(record.cells) for record in body)
            width = max(width, min(room, max(_extent(record.cells) for record in body)))
        self.columns = []
        for i, cell in zip_longest(range(1, width + 1), header[:width]):
            name = as_text(cell).strip() or ("text" if width == 1 else f"column{i}")
            while name in self.columns:
                name += f"_{i}"
            self.columns.append(name)
        return body


@contextmanager
def open_table(
    path: PathLike,
    layout: Layout | None = None,
    names: Iterable[str | None] = (),
    *,
    single: bool = False,
) -> Iterator[Table]:
    """Open a file, or standard input for "-". Column `names` help find the header.

    `single` says that one column will do, so that the file may be plain lines.
    """
    layout = layout or Layout()
    if layout.format is not None:
        check_choice("--input-format", layout.format, INPUT_FORMATS)
    if layout.separator is not None and (len(layout.separator) != 1 or layout.separator in '"\r\n'):
        raise InputError(f"--separator takes one character or 'tab', not {layout.separator!r}.")
    name, given = name_of(path), [column for column in names if column]
    with ExitStack() as stack:
        file = stack.enter_context(open_bytes(path))
        head = file.peek()
        records: Iterator[RawRow]
        advice = ""
        if head.startswith(b"PK\3\4"):
            records = stack.enter_context(closing(xlsx_records(file, name, layout.sheet)))
            advice = " If the table is on another sheet, name that with --sheet."
        elif head.startswith(b"PAR1\x15"):
            records = stack.enter_context(closing(parquet_records(file, name)))
        elif head.startswith(b"\xd0\xcf\x11\xe0"):
            raise InputError(f"{name} is an old or encrypted Excel file. Save it as xlsx or CSV.")
        elif head.startswith((b"\x1f\x8b", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd")):
            raise InputError(f"{name} is compressed. Unpack it, or pipe it in and name - as file.")
        else:
            lines = without_marks(decoded_lines(file, name, layout.encoding), name)
            single = (
                single and not layout.format and set(given) <= {"1", "text"}
            )  # as plain lines have
            records = text_records(lines, name, Path(path).suffix.lower(), layout, single)
            advice = " If it has more columns, name the character between them with --separator."
        yield Table(name, records, layout, given, advice)


def _is_nothing(record: RawRow) -> bool:
    """An empty row, or the fence around a table that was copied from Markdown."""
    cells = filled(record)
    if len(cells) == 1 and is_fence(cells[0]):
        return True
    return not (record.problem or cells)


def _extent(cells: list[Any]) -> int:
    return max((i for i, cell in enumerate(cells, 1) if not is_blank(cell)), default=0)
