"""The options of commands that read or write tables."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import Annotated, Any

import typer
from spacy.language import Language

from spacy_structsim.atomic import check_target
from spacy_structsim.cli.files.columns import LogColumns, log_columns, pair_columns
from spacy_structsim.cli.files.items import Pair, read_pairs
from spacy_structsim.cli.files.logs import Logged, read_log
from spacy_structsim.cli.files.source import Layout
from spacy_structsim.cli.files.table import INPUT_FORMATS, Table, open_table
from spacy_structsim.cli.files.writing import (
    OUTPUT_FORMATS,
    Write,
    check_stdout,
    input_files,
    open_writer,
    output_format,
)
from spacy_structsim.cli.messages import say
from spacy_structsim.errors import InputError

__all__ = [
    "ColumnAOption",
    "ColumnBOption",
    "EncodingOption",
    "HtmlOption",
    "IdColumnOption",
    "InputOptions",
    "LabelledColumns",
    "LogOptions",
    "OutputOptions",
    "TextColumnOption",
    "TextsArgument",
]


def _column(option: str, what: str) -> Any:
    return typer.Option(option, metavar="COLUMN", help=f"{what}: a name, or a number from 1.")


ColumnAOption = Annotated[str | None, _column("--column-a", "The first texts")]
ColumnBOption = Annotated[str | None, _column("--column-b", "The second texts")]
TextColumnOption = Annotated[str | None, _column("--text-column", "The texts")]
IdColumnOption = Annotated[str | None, _column("--id-column", "The ids")]
HtmlOption = Annotated[str | None, typer.Option(metavar="FILE", help="Also write a web page.")]
EncodingOption = Annotated[
    str | None, typer.Option("--encoding", help="If not UTF-8 or UTF-16, such as cp1252.")
]
TextsArgument = Annotated[
    str, typer.Argument(metavar="FILE", help="A table or lines of texts; - is standard input.")
]


@dataclass(frozen=True)
class InputOptions:
    """How to read a table."""

    input_format: Annotated[
        str | None, typer.Option(help=f"One of: {', '.join(INPUT_FORMATS)}.")
    ] = None
    separator: Annotated[
        str | None, typer.Option(help="The character between cells, or 'tab'.")
    ] = None
    encoding: EncodingOption = None
    header: Annotated[
        bool | None, typer.Option("--header/--no-header", help="Whether a row names the columns.")
    ] = None
    sheet: Annotated[str | None, typer.Option(help="The sheet of an xlsx file.")] = None
    skip_bad_rows: Annotated[
        bool,
        typer.Option("--skip-bad-rows", help="Report bad rows and go on, instead of stopping."),
    ] = False

    def open(
        self, path: str, *columns: str | None, single: bool = False
    ) -> AbstractContextManager[Table]:
        """The table. The `columns` that the user named, and `single`, are as for `open_table`."""
        separator = "\t" if self.separator in ("tab", r"\t") else self.separator
        layout = Layout(
            self.input_format, separator, self.encoding, self.header, self.sheet, self.skip_bad_rows
        )
        return open_table(path, layout, columns, single=single)


@dataclass(frozen=True)
class LabelledColumns:
    """Where a table has its two texts and its labels."""

    column_a: ColumnAOption = None
    column_b: ColumnBOption = None
    label_column: Annotated[str | None, _column("--label-column", "The labels")] = None

    def read(
        self, path: str, input: InputOptions, nlp: Language | None = None
    ) -> tuple[str, list[Pair]]:
        """The table's name and its pairs. The user is told which columns were taken."""
        with input.open(path, *self.named) as table:
            return table.name, self.pairs(table, nlp)

    @property
    def named(self) -> tuple[str | None, str | None, str | None]:
        """The three options."""
        return self.column_a, self.column_b, self.label_column

    def pairs(self, table: Table, nlp: Language | None = None) -> list[Pair]:
        """`read`, of a table that is open."""
        columns = pair_columns(table, *self.named, labelled=True)
        pairs = list(read_pairs(table, columns, nlp))
        say(
            f"{table.name}: {len(pairs):,} pairs of {columns.a!r} and {columns.b!r}, "
            f"labelled by {columns.label!r}."
        )
        return pairs


@dataclass(frozen=True)
class LogOptions:
    """Where a log has its answers, their contexts and their questions."""

    answer_column: Annotated[str | None, _column("--answer-column", "A log's answers")] = None
    contexts_column: Annotated[str | None, _column("--contexts-column", "A log's contexts")] = None
    question_column: Annotated[str | None, _column("--question-column", "A log's questions")] = None
    contexts_separator: Annotated[
        str | None, typer.Option(metavar="TEXT", help="What joins the contexts in one cell: '|'.")
    ] = None

    @property
    def named(self) -> tuple[str | None, str | None, str | None]:
        """The three columns' options."""
        return self.answer_column, self.contexts_column, self.question_column

    def read(
        self, table: Table, label: str | None = None, *, labelled: bool = False
    ) -> tuple[LogColumns, Iterator[Logged]]:
        """The columns and the rows. The user is told which columns were taken."""
        columns = log_columns(table, *self.named, label, labelled=labelled)
        roles = zip(("answers", "contexts", "questions", "labels"), columns[:4], strict=True)
        say(f"{table.name}: {', '.join(f'{role} in {name!r}' for role, name in roles if name)}.")
        return columns, read_log(table, columns, self.contexts_separator)


@dataclass(frozen=True)
class OutputOptions:
    """Where the results go."""

    file: Annotated[
        str | None,
        typer.Option("--output", "-o", metavar="FILE", help="Instead of standard output."),
    ] = None
    asked_format: Annotated[
        str | None, typer.Option("--format", help=f"One of: {', '.join(OUTPUT_FORMATS)}.")
    ] = None

    @property
    def format(self) -> str:
        """The format that was asked for, or else the one that suits the place."""
        return output_format(self.file, self.asked_format)

    @property
    def is_prose(self) -> bool:
        """Whether a result that can be put in words is wanted so, and not as rows."""
        return self.file in (None, "-") and self.asked_format in (None, "table")

    def check(self, inputs: Sequence[str | None], **others: str | None) -> None:
        """Raise, before the long work, if this or another output, by its option, cannot be."""
        output_format(self.file, self.asked_format)
        if self.file in (None, "-"):
            check_stdout(input_files(inputs))
        for option, file in others.items():
            if file == "-":
                raise InputError(f"--{option} takes a file's name, not -.")
        named = {"output": self.file, **others}
        files = {option: file for option, file in named.items() if file and file != "-"}
        for (first, a), (second, b) in combinations(files.items(), 2):
            if Path(a).expanduser().resolve() == Path(b).expanduser().resolve():
                raise InputError(f"--{second} needs a file of its own, apart from --{first}.")
        for file in files.values():
            if file.endswith(("/", os.sep)) or Path(file).expanduser().is_dir():
                raise InputError(f"Cannot write {file}: it is a folder. Name a file.")
            check_target(file, input_files(inputs))

    def open(self, columns: Iterable[str]) -> AbstractContextManager[Write]:
        """A function that writes one row. Call `check` first."""
        return open_writer(self.file, list(columns), self.format)
