"""`structsim score FILE`."""

from collections.abc import Iterator
from itertools import tee
from typing import Annotated

import typer

from spacy_structsim.cli.file_options import (
    ColumnAOption,
    ColumnBOption,
    InputOptions,
    OutputOptions,
)
from spacy_structsim.cli.files.columns import pair_columns
from spacy_structsim.cli.files.items import Pair, read_pairs
from spacy_structsim.cli.files.source import notify
from spacy_structsim.cli.messages import counted, status_line
from spacy_structsim.cli.options import MethodOption, Pipeline, SchedulerOption, WorkersOption
from spacy_structsim.cli.rows import OutputNames, differences_cell
from spacy_structsim.jobs.score import score_pairs

__all__ = ["score"]

_ADDED = ("score", "verdict", "differences")


def score(
    path: Annotated[
        str, typer.Argument(metavar="FILE", help="A table of pairs; - is standard input.")
    ],
    *,
    output: OutputOptions,
    method: MethodOption = None,
    pipeline: Pipeline,
    workers: WorkersOption = 1,
    scheduler: SchedulerOption = None,
    column_a: ColumnAOption = None,
    column_b: ColumnBOption = None,
    input: InputOptions,
) -> None:
    """Add a score, a verdict and the differences to each row of a table of pairs."""
    output.check([path, *pipeline.files])
    format = output.format
    with input.open(path, column_a, column_b) as table:
        columns = pair_columns(table, column_a, column_b)
        names = OutputNames(table, _ADDED)
        heading = [*(names[column] for column in table.columns), *_ADDED]

        def texts(pairs: Iterator[Pair]) -> Iterator[tuple[str, str]]:
            for pair in pairs:
                if not (pair.a.strip() and pair.b.strip()):
                    empty = columns.b if pair.a.strip() else columns.a
                    notify(f"{table.name}, line {pair.row.line}: {empty!r} is empty.")
                yield pair.a, pair.b

        nlp = pipeline.load(method)
        rows, ahead = tee(read_pairs(table, columns, nlp, blanks=True))
        results = score_pairs(nlp, texts(ahead), workers=workers, scheduler=scheduler)
        with output.open(heading) as write, status_line() as show:
            for found, pair in counted(zip(results, rows, strict=True), "pairs scored", show):
                added = found.score, found.verdict, differences_cell(found.differences, format)
                write({**names.renamed(pair.row.cells), **dict(zip(_ADDED, added, strict=True))})
