"""Which of a table's first rows are a title, and which is the header."""

from collections import Counter
from collections.abc import Iterable
from statistics import median
from typing import Any, NamedTuple

from spacy_structsim.cli.files.cells import (
    NAMES,
    as_text,
    is_blank,
    is_code,
    is_known_name,
    name_key,
    parse_label,
    side_of,
)
from spacy_structsim.cli.files.source import RawRow

__all__ = ["commonest", "filled", "find_start"]

_TITLE_ROWS = 20


class Start(NamedTuple):
    """`is_guess` is for a header that has no known name."""

    title_rows: int
    has_header: bool
    is_guess: bool = False


def filled(record: RawRow) -> list[Any]:
    """The cells that show something."""
    cells = record.cells.values() if isinstance(record.cells, dict) else record.cells
    return [cell for cell in cells if not is_blank(cell)]


def _is_value(cell: Any) -> bool:
    """Whether a cell is a label that cannot be a name, as "y" can."""
    text = as_text(cell).strip()
    return parse_label(text) is not None and not (len(text) == 1 and text.isalpha())


def commonest(numbers: Iterable[int]) -> int:
    """Of equally common numbers, the highest."""
    counts = Counter(numbers)
    return max(counts, key=lambda n: (counts[n], n))


def find_start(head: list[RawRow], names: set[str], header: bool | None) -> Start:
    """`names` are the keys of the columns that the user named, and `header` is the option."""
    if header is False:
        return Start(0, False)
    usual = commonest(len(filled(record)) for record in head)
    widths = [len(filled(record)) for record in head[:_TITLE_ROWS]]
    full = next((i for i, width in enumerate(widths) if width >= usual), None)
    # "Title" may also label a row above the header, so it counts only if no other name does.
    for keys in (names, {*names, *NAMES["sure heading"]}):
        if (found := _named_row(head, keys, full)) is not None:
            return Start(found, True)
    start = full or 0
    # A short row of data, or a header with an unnamed column, is no title.
    while start and len(filled(head[start - 1])) > max(1, usual / 2):
        start -= 1
    is_guess = not header and usual > 1 and _is_header(head[start].cells, head[start + 1 :])
    return Start(start, header or is_guess, is_guess)


def _named_row(head: list[RawRow], names: set[str], full: int | None) -> int | None:
    """The first row with known names. `full` is the first that is as wide as the table."""
    for i, record in enumerate(head[:_TITLE_ROWS]):
        cells = filled(record)
        known = sum(is_known_name(cell) or name_key(cell) in names for cell in cells)
        if i == 0 and _has_both_sides(cells):
            known += 2
        wordy = not any(map(_is_value, cells))
        opens = i == full or (i > 0 and len(cells) > 1 and record.line > head[i - 1].line + 1)
        if wordy and (known > 1 or (known and opens)) and (full is None or i - full < 3):
            return i
    return None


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
            elif is_code(text) and all(map(is_code, below)):
                return False
            elif words >= 4:
                contrasts.append(len(text.split()) <= min(3, words / 2))
    return bool(contrasts) and all(contrasts)
