"""Whether lines are a table or prose, and a table's rows of cells.

    id,text                 The fee is $1,200.
    7,It rains.             Yes, it rains.

Both have one comma on each line. So a table must also have a header, or be cut as no sentence is.
`sniff` decides that, for a file and for a document's paragraph alike.
"""

import csv
import re
from collections.abc import Callable, Sequence
from statistics import multimode
from typing import NamedTuple

from spacy_structsim.documents.mapped import MappedText, joined
from spacy_structsim.documents.words import listed

__all__ = ["SEPARATORS", "Fit", "goes_on", "sniff", "table_in"]

SEPARATORS = "\t;|,"  # on a tie the first wins: prose and decimals hold the later ones
_IN_NUMBER = re.compile(r"(?<=\d)\0(?=\d{3}\b|\d+ )")  # the cuts in "$1,200" and "1,5 litres"
_SENTENCE_GOES_ON = re.compile(r"""["'”’]?\s""")
_NO_KEYS = listed("words that start no key")
_MOST_TITLES = 3  # lines above the header


class Fit(NamedTuple):
    """What a separator makes of some lines. The greatest is the likeliest."""

    is_table: bool = False
    known_names: int = 0
    share: float = 0  # of the rows, those of the usual width
    is_certain: bool = False


def sniff(
    rows: Sequence[Sequence[str]],
    separator: str,
    *,
    has_header: bool,
    known_names: int = 0,
    quoted: int = 0,
    is_csv: bool = False,
    may_be_prose: bool = True,
    has_value: Callable[[str, str], bool] = lambda first, last: False,
) -> Fit:
    """Whether these rows, cut at the separator and with their spaces, are a table.

    `known_names` counts the header's usual names, and `quoted` the rows with quotes on both sides
    of a cut. `has_value` tells by a row's outer cells that it holds an id or a label.
    """
    cut = [cells for cells in rows if len(cells) > 1]
    if not cut:
        return Fit()
    widths = list(map(len, cut))
    share = widths.count(multimode(widths)[0]) / len(rows)
    tight_rows = max(quoted, sum(_is_tight(cells, separator, has_value) for cells in cut))
    tight = 2 * tight_rows + (has_header or not may_be_prose) > len(cut)  # either breaks a tie
    if known_names > 1 and (share > 0.2 or tight):
        return Fit(True, known_names, share, True)
    is_likely = ((is_csv and share == 1) or separator == "|") and (has_header or not may_be_prose)
    is_table = tight or (has_header and known_names > 0) or is_likely
    return Fit(is_table and share >= 0.5, known_names, share, tight and has_header)


def _is_tight(cells: Sequence[str], separator: str, has_value: Callable[[str, str], bool]) -> bool:
    """Whether a row is cut where a sentence has no such mark, or beside an id or a label."""
    line = "\0".join(cells)
    first, *rest = (_IN_NUMBER.sub("", line) if separator == "," else line).split("\0")
    return bool(rest) and (
        separator == "\t"
        or not all(map(_SENTENCE_GOES_ON.match, rest))
        or has_value(first, rest[-1])
    )


def table_in(lines: Sequence[MappedText]) -> tuple[list[MappedText], list[list[MappedText]]]:
    """The lines above a table's header, and its rows. With no table, all the lines and no rows."""
    whole = [line for line in _unwrapped(lines) if line.text.strip(SEPARATORS)]
    for separator in SEPARATORS:
        for start, header in enumerate(whole[:-1][: _MOST_TITLES + 1]):
            if separator in header.text.rstrip(separator):
                rows = [_cells(line, separator) for line in whole[start:]]
                if _is_table(rows, [line.text for line in whole[start:]], separator):
                    return [line.strip(separator) for line in whole[:start]], rows
    return list(lines), []


def goes_on(above: Sequence[MappedText], lines: Sequence[MappedText]) -> bool:
    """Whether these lines, after a blank one, are more rows of a table and not a new header."""
    if not lines or len(above) < 2:
        return False
    opening = above[: _MOST_TITLES + 2]
    rows = table_in([*opening, lines[0]])[1]
    if len(rows) < 3:
        return False
    last, new = ([any(map(str.isdigit, cell.text)) for cell in row] for row in rows[-2:])
    return last == new and (any(new) or len(lines) == 1)


def _unwrapped(lines: Sequence[MappedText]) -> list[MappedText]:
    """A line break between quotes ends no row."""
    groups: list[list[MappedText]] = []
    is_quoted = False
    for line in lines:
        if is_quoted:
            groups[-1].append(line)
        else:
            groups.append([line])
        is_quoted ^= bool(line.text.count('"') % 2)
    return list(lines) if is_quoted else [joined(group, " ") for group in groups]


def _cells(line: MappedText, separator: str) -> list[MappedText]:
    if separator == "|" and line.text.startswith("|"):
        line = line[1:].strip("|")
    if len(line) >= csv.field_size_limit():
        return []
    cells, at = [], 0
    text = line.text.replace("\0", " ")
    for cell in next(csv.reader([text], delimiter=separator, skipinitialspace=True), []):
        written = (
            cell if text.startswith(cell, text.find(cell[:1], at)) else cell.replace('"', '""')
        )
        start = max(at, text.find(written, at))
        at = start + len(written)
        cells.append(line[start:at].strip())
    return cells


def _is_table(rows: list[list[MappedText]], lines: list[str], separator: str) -> bool:
    """In a document, a table has a header and no ragged rows, as wrapped prose has."""
    keys = [cell.text for cell in rows[0]]
    least = 2 if separator == "\t" else max(2, len(keys))
    if not all(least <= len(row) <= len(keys) for row in rows) or not _are_keys(keys, separator):
        return False
    are_named = all(key and key.split()[0].lower() not in _NO_KEYS for key in keys)
    are_short = all(len(cell.text.split()) <= 3 for row in rows for cell in row)
    is_plain = are_named and are_short and not rows[-1][-1].text.endswith(".")
    cut = [re.sub(r'"[^"]*"', "_", line).split(separator) for line in lines]
    return sniff(cut, separator, has_header=True, known_names=int(is_plain)).is_table


def _are_keys(keys: list[str], separator: str) -> bool:
    if any(len(key.split()) > 4 or re.search(r"[:=!?]|\w{4}\.$", key) for key in keys):
        return False
    if separator in "\t|":
        return True
    is_figure = re.search(r"\d,\d{1,3}\b", separator.join(keys))  # "48,000 books"
    return not is_figure and all(keys[1:-1]) and all(len(x) == 4 for x in keys if x.isdigit())
