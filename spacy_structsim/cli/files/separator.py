"""Whether a text file is a table or plain lines, and what stands between a table's cells.

    id,text                 The fee is $1,200.
    7,It rains.             Yes, it rains.

A sniffer finds a separator in both, since both have one comma on each line. Here, a table must also
have a header, or be cut as no sentence is.
"""

import re
from typing import NamedTuple

from spacy_structsim.cli.files.cells import NAMES, is_code, is_known_name, parse_label
from spacy_structsim.cli.files.header import commonest, find_start
from spacy_structsim.cli.files.source import Line, notify
from spacy_structsim.cli.files.splitting import split_rows
from spacy_structsim.documents.sentence_ends import ends_with_stop

__all__ = ["find_separator"]

_SEPARATORS = "\t;|,"  # on a tie the first wins: prose and decimals hold the later ones
_IN_NUMBER = re.compile(r"(?<=\d)\0(?=\d{3}\b|\d+ )")  # the cuts in "$1,200" and "1,5 litres"
_SENTENCE_GOES_ON = re.compile(r"""["'”’]?\s""")


class _Trial(NamedTuple):
    """What a separator makes of a file. The greatest is the likeliest."""

    is_table: bool = False
    known_names: int = 0
    share: float = 0  # of the rows, those of the usual width
    is_certain: bool = False


def find_separator(sample: list[Line], name: str, is_csv: bool, single: bool) -> str | None:
    """None for one column. Where `single` lets the file be either, the user is told the choice."""
    trials = {mark: _try(mark, sample, is_csv, single) for mark in _SEPARATORS}
    separator = max(trials, key=trials.__getitem__)
    best = trials[separator]
    first = sample[0][1].strip('"\r\n')
    is_heading = first.strip().lower() in NAMES["sure heading"] and not best.is_certain
    if not best.known_names and (is_known_name(first) or is_heading):
        return None  # one column under its name, whatever its texts hold
    if single and best.is_table and not best.is_certain:
        notify(
            f"{name}: read as a table, cut at {separator!r}. If each line is one text, use "
            "--input-format lines. --separator confirms the table."
        )
    elif single and not best.is_table and best.share == 1:
        notify(
            f"{name}: each line is read as one text, with its {separator!r}. If that stands "
            "between columns, name it with --separator. --input-format lines confirms the lines."
        )
    return separator if best.is_table else None


def _try(separator: str, sample: list[Line], is_csv: bool, single: bool) -> _Trial:
    rows = [row for row in split_rows(sample, separator) if any(map(str.strip, row.cells))]
    cut = [row.cells for row in rows if len(row.cells) > 1]
    if not cut:
        return _Trial()
    widths = list(map(len, cut))
    share = widths.count(commonest(widths)) / len(rows)
    known = max(_known_names(row.cells) for row in rows[:10])
    quoted = sum(f'"{separator}"' in text for _, text in sample)
    tight_rows = max(quoted, sum(_is_tight(x, separator, is_csv, single) for x in cut))
    has_header = find_start(rows, set(), None).has_header
    tight = 2 * tight_rows + (has_header or not single) > len(cut)  # either breaks a tie
    if known > 1 and (share > 0.2 or tight):
        return _Trial(True, known, share, True)
    is_likely = (is_csv and share == 1) or separator == "|"
    is_table = tight or (has_header and known > 0) or (is_likely and (has_header or not single))
    return _Trial(is_table and share >= 0.5, known, share, tight and has_header)


def _known_names(cells: list[str]) -> int:
    is_short = len(cells) > 1 and all(len(cell.split()) < 5 for cell in cells)
    return sum(map(is_known_name, cells)) if is_short else 0


def _is_tight(cells: list[str], separator: str, is_csv: bool, single: bool) -> bool:
    """Whether a row is cut where a sentence has no such mark, or beside an id or a label."""
    line = "\0".join(cells)
    if separator == ",":
        line = _IN_NUMBER.sub("", line)
    first, *rest = line.split("\0")
    return bool(rest) and (
        separator == "\t"
        or not all(map(_SENTENCE_GOES_ON.match, rest))
        or (is_csv and ends_with_stop(first))
        or is_code(first)
        or (not single and any(parse_label(cell) is not None for cell in (first, rest[-1])))
    )
