"""Users' tables, read as people save them and written safely. See docs/files.md.

with open_table(path) as table:
    columns = pair_columns(table)
    with open_writer(output, [*table.columns, "score"]) as write:
        for pair in read_pairs(table, columns, nlp):
            write({**pair.row.cells, "score": ...})
"""

from spacy_structsim.cli.files.columns import TextColumns, pair_columns, text_columns
from spacy_structsim.cli.files.items import Pair, TextRow, read_pairs, read_texts
from spacy_structsim.cli.files.source import BadRowError, Layout, notify
from spacy_structsim.cli.files.table import INPUT_FORMATS, Table, open_table
from spacy_structsim.cli.files.writing import (
    OUTPUT_FORMATS,
    Write,
    check_stdout,
    input_files,
    open_writer,
    output_format,
)

__all__ = [
    "INPUT_FORMATS",
    "OUTPUT_FORMATS",
    "BadRowError",
    "Layout",
    "Pair",
    "Table",
    "TextColumns",
    "TextRow",
    "Write",
    "check_stdout",
    "input_files",
    "notify",
    "open_table",
    "open_writer",
    "output_format",
    "pair_columns",
    "read_pairs",
    "read_texts",
    "text_columns",
]
