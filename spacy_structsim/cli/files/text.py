"""Which format a text file is in: JSON, separated values or plain lines."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from spacy_structsim.cli.files.cells import is_fence
from spacy_structsim.cli.files.header import commonest
from spacy_structsim.cli.files.json_rows import is_json, json_array, json_lines
from spacy_structsim.cli.files.separator import find_separator
from spacy_structsim.cli.files.source import SAMPLE, Layout, Line, RawRow
from spacy_structsim.cli.files.splitting import NO_SEPARATOR, has_bare_quotes, split_rows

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
        separator = separator or find_separator(sample, name, is_csv, single)
        if is_csv and not separator:
            return split_rows(chain(sample, lines), NO_SEPARATOR, 1)
    if not separator or (separator == "\t" and has_bare_quotes(sample)):
        cut = separator or NO_SEPARATOR
        return (RawRow(n, text.rstrip("\r\n").split(cut)) for n, text in chain(sample, lines))
    rows = [row.cells for row in split_rows(sample, separator) if any(map(str.strip, row.cells))]
    return split_rows(chain(sample, lines), separator, commonest(map(len, rows or [[""]])), name)
