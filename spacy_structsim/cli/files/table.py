"""A file of any format as named columns and a stream of rows."""

import os
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from itertools import chain, islice, zip_longest
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from spacy_structsim.cli.files.binary import parquet_records, xlsx_records
from spacy_structsim.cli.files.cells import (
    as_text,
    is_blank,
    is_fence,
    is_known_name,
    name_key,
    parse_label,
    side_of,
)
from spacy_structsim.cli.files.delimited import text_records
from spacy_structsim.cli.files.source import SAMPLE, BadRowError, Layout, RawRow, notify, read_lines
from spacy_structsim.errors import InputError
from spacy_structsim.pipeline.settings import check_choice

__all__ = ["INPUT_FORMATS", "Row", "Table", "open_table"]

INPUT_FORMATS = ("csv", "tsv", "jsonl", "lines")  # xlsx and Parquet are known by their content
_TITLE_ROWS = 20


class Row(NamedTuple):
    """The line on which a row starts, and its cells by column. `absent` are those it lacks."""

    line: int
    cells: dict[str, Any]
    absent: Sequence[str] = ()


class Table:
    """Iterate over it once for its rows. `sample` has the first few, for choosing columns."""

    def __init__(
        self, name: str, records: Iterator[RawRow], layout: Layout, names: Iterable[str] = ()
    ) -> None:
        self.name = name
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
        start, self.named = _find_start(head, names, self._layout.header)
        if start:
            lines = ", ".join(str(record.line) for record in head[:start])
            notify(
                f"{self.name}, line{'s' * (start > 1)} {lines}: skipped as a title "
                f"({as_text(_filled(head[0])[0])[:40]!r})."
            )
        body = head[start + self.named :]
        width = _commonest(_extent(record.cells) for record in body or head)
        if self.named:
            self._header = header = head[start].cells
            # Unnamed columns at the end count if the header leaves room for them.
            used = max((_extent(record.cells) for record in body), default=0)
            width = max(_extent(header), min(used, len(header)))
        else:
            header = []
            room = _commonest(len(record.cells) for record in body)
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
    path: str | os.PathLike[str], layout: Layout | None = None, names: Iterable[str | None] = ()
) -> Iterator[Table]:
    """Open a file, or standard input for "-". Column `names` help find the header."""
    layout = layout or Layout()
    if layout.format is not None:
        check_choice("--input-format", layout.format, INPUT_FORMATS)
    if layout.separator is not None and (len(layout.separator) != 1 or layout.separator in '"\r\n'):
        raise InputError(f"--separator takes one character or 'tab', not {layout.separator!r}.")
    name = "standard input" if str(path) == "-" else str(path)
    with ExitStack() as stack:
        try:
            file = sys.stdin.buffer if str(path) == "-" else stack.enter_context(open(path, "rb"))
            head = file.read(4096)
        except OSError as error:
            raise InputError(f"Cannot read {name}: {error.strerror}. Check the path.") from error
        records: Any
        if head.startswith(b"PK\3\4"):
            records = xlsx_records(head, file, name, layout.sheet)
            stack.enter_context(closing(records))
        elif head.startswith(b"PAR1\x15"):
            records = parquet_records(head, file, name)
            stack.enter_context(closing(records))
        elif head.startswith(b"\xd0\xcf\x11\xe0"):
            raise InputError(f"{name} is an old or encrypted Excel file. Save it as xlsx or CSV.")
        elif head.startswith((b"\x1f\x8b", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd")):
            raise InputError(f"{name} is compressed. Unpack it, or pipe it in and name - as file.")
        else:
            lines = read_lines(head, file, name, layout.encoding)
            records = text_records(lines, name, Path(path).suffix.lower(), layout)
        yield Table(name, records, layout, filter(None, names))


def _filled(record: RawRow) -> list[Any]:
    cells = record.cells.values() if isinstance(record.cells, dict) else record.cells
    return [cell for cell in cells if not is_blank(cell)]


def _is_nothing(record: RawRow) -> bool:
    """An empty row, or the fence around a table that was copied from Markdown."""
    cells = _filled(record)
    if len(cells) == 1 and is_fence(cells[0]):
        return True
    return not (record.problem or cells)


def _is_value(cell: Any) -> bool:
    """Whether a cell is a label that cannot be a name, as "y" can."""
    text = as_text(cell).strip()
    return parse_label(text) is not None and not (len(text) == 1 and text.isalpha())


def _extent(cells: list[Any]) -> int:
    return max((i for i, cell in enumerate(cells, 1) if not is_blank(cell)), default=0)


def _commonest(numbers: Iterable[int]) -> int:
    counts = Counter(numbers)
    return max(counts, key=lambda n: (counts[n], n))


def _find_start(head: list[RawRow], names: set[str], header: bool | None) -> tuple[int, bool]:
    """How many rows are a title, and whether the next is a header."""
    if header is False:
        return 0, False
    usual = _commonest(len(_filled(record)) for record in head)
    full = None  # the first row that is as wide as the table
    for i, record in enumerate(head[:_TITLE_ROWS]):
        cells = _filled(record)
        known = sum(is_known_name(cell) or name_key(cell) in names for cell in cells)
        if i == 0 and _has_both_sides(cells):
            known += 2
        if full is None and len(cells) >= usual:
            full = i
        wordy = not any(map(_is_value, cells))
        if wordy and (known > 1 or (known and i == full)) and (full is None or i - full < 3):
            return i, True
    start = full or 0
    # A short row of data, or a header with an unnamed column, is no title.
    while start and len(_filled(head[start - 1])) > max(1, usual / 2):
        start -= 1
    return start, header or (usual > 1 and _is_header(head[start].cells, head[start + 1 :]))


def _has_both_sides(cells: list[Any]) -> bool:
    """Whether two cells are short names such as "a" and "b", or "Q1" and "Q2"."""
    sides = {side_of(as_text(cell)) for cell in cells if len(as_text(cell)) <= 2}
    return any(side and (side[0], 1 - side[1]) in sides for side in sides)


def _is_header(first: list[Any], body: list[RawRow]) -> bool:
    """Whether a row of unknown words stands out as names: over numbers, or longer texts."""
    texts = [as_text(cell).strip() for cell in first]
    if any(_is_value(text) or text.endswith((".", "!")) for text in texts):
        return False
    contrasts = []
    for i, text in enumerate(texts):
        below = [r.cells[i] for r in body if i < len(r.cells) and not is_blank(r.cells[i])]
        if text and below:
            words = median(len(as_text(cell).split()) for cell in below)
            if sum(parse_label(cell) is not None for cell in below) > 0.8 * len(below):
                contrasts.append(max(len(x.split()) for x in texts) <= 4)
            elif words >= 4:
                contrasts.append(len(text.split()) <= min(3, words / 2))
    return bool(contrasts) and all(contrasts)
