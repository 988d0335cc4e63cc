"""Separated values: CSV's rules where a row follows them. Elsewhere, quotes are text."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator

from spacy_structsim.cli.files.source import Line, RawRow, notify

__all__ = ["NO_SEPARATOR", "has_bare_quotes", "split_rows"]

NO_SEPARATOR, _GUARD = "\uffff", "\ufffe"  # Unicode keeps these two out of text

_TALLEST = 10_000  # lines in a row; a quote that is open for longer was never meant to close
_QUOTED = re.compile(r'"[^"]*(?:""[^"]*)*"')


def split_rows(
    lines: Iterable[Line], separator: str, width: int = 0, name: str = ""
) -> Iterator[RawRow]:
    """The rows. A stray quote spoils its own row at most, which is known by the table's `width`."""
    csv.field_size_limit(2**31 - 1)
    source = iter(lines)
    ahead: deque[Line] = deque()

    def take(taken: list[Line]) -> Iterator[str]:
        yield taken[0][1]
        while len(taken) < _TALLEST and (line := ahead.popleft() if ahead else next(source, None)):
            taken.append(line)
            yield line[1]

    while line := ahead.popleft() if ahead else next(source, None):
        number, text = line[0], line[1].rstrip("\r\n")
        if '"' not in text:
            yield RawRow(number, text.split(separator))
            continue
        taken = [line]
        cells = _cells(take(taken), separator)
        if cells and len(taken) > 1 and all(x.count(separator) + 1 == width for _, x in taken):
            if separator == "\t":  # two stray quotes, with whole rows between them
                cells = None
            elif name and width > 2:
                notify(
                    f"{name}, lines {number} to {taken[-1][0]}: quotes join these into one "
                    "row. If they are separate rows, close the quote on the first."
                )
        if cells:
            yield RawRow(number, cells)
            continue
        ahead.extendleft(reversed(taken[1:]))
        unpadded = re.sub(rf'" +(?={re.escape(separator)}|$)', '"', text)
        cells = _cells([unpadded], separator) or text.split(separator)
        if width and len(cells) != width:
            yield RawRow(number, cells, 'a quote is out of place; in a quoted cell, write " as ""')
        else:
            yield RawRow(number, cells)


def _cells(lines: Iterable[str], separator: str) -> list[str] | None:
    """One row, if its quotes are in order. Spaces may stand before an opening quote.

    >>> _cells(['  a, "b"," c"'], ",")
    ['  a', 'b', ' c']
    """
    # csv skips the spaces at the start of every cell or of none, so those to be kept get a guard.
    own_spaces = re.compile(rf'(?:^|(?<={re.escape(separator)}))(?= +(?![ "]))')
    guarded = (own_spaces.sub(_GUARD, line) for line in lines)
    try:
        cells = next(csv.reader(guarded, delimiter=separator, strict=True, skipinitialspace=True))
    except csv.Error:
        return None
    return [cell.replace(_GUARD, "") for cell in cells]


def has_bare_quotes(sample: list[Line]) -> bool:
    """Whether quotes are text, as in MSRP: a writer that quotes leaves none inside a bare cell."""
    cells = [cell.strip() for _, text in sample for cell in text.split("\t")]
    quoted = sum(bool(_QUOTED.fullmatch(cell)) for cell in cells)
    return sum('"' in cell.replace('""', "").strip('"') for cell in cells) > quoted
