"""Which format a text file is in: JSON, separated values or plain lines."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from spacy_structsim.cli.files.cells import NAMES, is_code, is_fence, is_known_name, parse_label
from spacy_structsim.cli.files.header import commonest, find_start
from spacy_structsim.cli.files.json_rows import is_json, json_array, json_lines
from spacy_structsim.cli.files.source import SAMPLE, Layout, Line, RawRow, notify
from spacy_structsim.cli.files.splitting import NO_SEPARATOR, has_bare_quotes, split_rows
from spacy_structsim.documents.delimited import SEPARATORS, Fit, sniff
from spacy_structsim.documents.sentence_ends import ends_with_stop

__all__ = ["text_records"]


def text_records(
    lines: Iterator[Line], name: str, suffix: str, layout: Layout, single: bool
) -> Iterator[RawRow]:
    """The records of a text file, whose format is inferred from its first lines."""
    first = next((line for line in lines if line[1].strip() and not is_fence(line[1])), None)
    if first is None:
        return iter(())
    sample = [first, *islice(lines, 5 * SAMPLE)]
    if layout.format == "jsonl" or (not layout.format and is_json(first[1], suffix)):
        bare = (line for line in chain(sample, lines) if not is_fence(line[1]))
        return json_array(bare, name) if first[1].lstrip().startswith("[") else json_lines(bare)
    separator = None
    if layout.format != "lines":
        separator = layout.separator or {"tsv": "\t"}.get(layout.format or "")
        if hint := re.fullmatch(r'"?sep=(.)"?\s*', first[1]):  # Excel's
            separator, sample = separator or hint[1], sample[1:]
        is_csv = bool(layout.format) or suffix in (".csv", ".tsv")
        separator = separator or _separator(sample, name, is_csv, single)
        if is_csv and not separator:
            return split_rows(chain(sample, lines), NO_SEPARATOR, 1)
    if not separator or (separator == "\t" and has_bare_quotes(sample)):
        cut = separator or NO_SEPARATOR
        return (RawRow(n, text.rstrip("\r\n").split(cut)) for n, text in chain(sample, lines))
    rows = [row.cells for row in split_rows(sample, separator) if any(map(str.strip, row.cells))]
    return split_rows(chain(sample, lines), separator, commonest(map(len, rows or [[""]])), name)


def _separator(sample: list[Line], name: str, is_csv: bool, single: bool) -> str | None:
    """None for one column. Where `single` lets the file be either, the user is told the choice."""
    fits = {mark: _fit(mark, sample, is_csv, single) for mark in SEPARATORS}
    separator = max(fits, key=fits.__getitem__)
    best = fits[separator]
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


def _fit(separator: str, sample: list[Line], is_csv: bool, single: bool) -> Fit:
    rows = [row for row in split_rows(sample, separator) if any(map(str.strip, row.cells))]
    if not any(len(row.cells) > 1 for row in rows):
        return Fit()

    def has_value(first: str, last: str) -> bool:
        is_labelled = not single and any(parse_label(cell) is not None for cell in (first, last))
        return is_labelled or is_code(first) or (is_csv and ends_with_stop(first))

    return sniff(
        [row.cells for row in rows],
        separator,
        has_header=find_start(rows, set(), None).has_header,
        known_names=max(_known_names(row.cells) for row in rows[:10]),
        quoted=sum(f'"{separator}"' in text for _, text in sample),
        is_csv=is_csv,
        may_be_prose=single,
        has_value=has_value,
    )


def _known_names(cells: list[str]) -> int:
    is_short = len(cells) > 1 and all(len(cell.split()) < 5 for cell in cells)
    return sum(map(is_known_name, cells)) if is_short else 0
