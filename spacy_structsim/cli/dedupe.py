"""`structsim dedupe FILE`."""

from collections.abc import Callable
from contextlib import ExitStack
from itertools import chain
from typing import Annotated, Any, NamedTuple

import typer
from spacy.language import Language

from spacy_structsim.atomic import atomic_file
from spacy_structsim.cli.dedupe_tables import (
    CLUSTERED,
    KEPT,
    PAIRED,
    clustered_rows,
    kept_rows,
    pair_rows,
)
from spacy_structsim.cli.file_options import (
    IdColumnOption,
    InputOptions,
    OutputOptions,
    TextsArgument,
)
from spacy_structsim.cli.files.cells import as_text
from spacy_structsim.cli.files.columns import heading_beside, joint_columns
from spacy_structsim.cli.files.items import UnusableError, text_in
from spacy_structsim.cli.files.source import notify
from spacy_structsim.cli.files.table import Row, Table
from spacy_structsim.cli.files.writing import open_writer, output_format
from spacy_structsim.cli.messages import say, status_line
from spacy_structsim.cli.options import MethodOption, Pipeline, SchedulerOption, WorkersOption
from spacy_structsim.cli.rows import OutputNames
from spacy_structsim.errors import InputError
from spacy_structsim.jobs.arguments import as_pattern
from spacy_structsim.jobs.corpus.reading import Id
from spacy_structsim.jobs.dedupe import DedupeResult, job
from spacy_structsim.jobs.dedupe.inputs import joined
from spacy_structsim.jobs.texts import length_fault

__all__ = ["dedupe"]


def _file(help: str) -> Any:
    return typer.Option(metavar="FILE", help=help)


def dedupe(
    path: TextsArgument,
    *,
    output: OutputOptions,
    clusters: Annotated[str | None, _file("Also write every row, with its cluster.")] = None,
    review: Annotated[str | None, _file("Also write the pairs that may be duplicates.")] = None,
    conflicts: Annotated[str | None, _file("Also write a table of the conflicts.")] = None,
    html: Annotated[str | None, _file("Also write a report.")] = None,
    against: Annotated[str | None, _file("Existing rows, which new ones may repeat.")] = None,
    threshold: Annotated[
        float, typer.Option(min=0, max=1, help="The least score of a duplicate.")
    ] = job.THRESHOLD,
    unsure: Annotated[
        bool, typer.Option("--unsure", help="Also merge unsure pairs that have no conflict.")
    ] = False,
    ignore: Annotated[
        str | None, typer.Option(metavar="REGEX", help="What is not compared, such as a prefix.")
    ] = None,
    method: MethodOption = None,
    pipeline: Pipeline,
    workers: WorkersOption = 1,
    scheduler: SchedulerOption = None,
    text_column: Annotated[
        list[str] | None,
        typer.Option(
            metavar="COLUMN", help="The texts: a name, or a number from 1. Repeat it for several."
        ),
    ] = None,
    id_column: IdColumnOption = None,
    input: InputOptions,
) -> None:
    """Keep one row of those that say the same, and list near twins that conflict."""
    others = {"clusters": clusters, "review": review, "conflicts": conflicts, "html": html}
    output.check([path, against, *pipeline.files], **others)
    pattern = as_pattern(ignore, "--ignore")
    if path == against == "-":
        raise InputError("Only one of FILE and --against can be standard input. Name a file.")
    asked = text_column or []
    with input.open(path, *asked, id_column, single=True) as table:
        columns = joint_columns(table, asked, id_column)
        nlp = pipeline.load(method)
        new = _read(table, *columns, nlp)
    if not asked and (heading := heading_beside(table, new.columns[0])):
        notify(
            f"{table.name}: {new.columns[0]!r} is compared, and {heading!r} is not. For both, use "
            f"--text-column {heading!r} --text-column {new.columns[0]!r}."
        )
    old = None
    if against is not None:
        with input.open(against, *asked, id_column, single=True) as table:
            old = _read(table, *joint_columns(table, asked, id_column), nlp)
        say(f"{table.name}: {len(old.rows):,} existing texts of {old.names}.")
    paired = PAIRED if old else PAIRED[:-1]
    with ExitStack() as stack:
        if html is not None:
            page = stack.enter_context(atomic_file(html))
        listed = {
            name: (stack.enter_context(open_writer(file, paired)), output_format(file, None))
            for name in ("conflicts", "review")
            if (file := others[name]) is not None
        }
        if clusters is not None:
            header, clustered = new.widened(CLUSTERED)
            write_all = stack.enter_context(open_writer(clusters, header))
        header, kept = new.widened(KEPT)
        write = stack.enter_context(output.open(header))
        with status_line() as show:
            result = job.dedupe(
                nlp,
                new.texts,
                new.ids,
                threshold=threshold,
                unsure=unsure,
                against=old.texts if old else None,
                against_ids=old.ids if old else None,
                ignore=pattern,
                keep_blank=True,
                workers=workers,
                scheduler=scheduler,
                progress=show,
            )
        if html is not None:
            page.write(result.to_html().encode())
        for name, (write_pair, format) in listed.items():
            for cells in pair_rows(getattr(result, name), format, paired):
                write_pair(cells)
        if clusters is not None:
            for position, added in clustered_rows(result):
                write_all(clustered(position, added))
        for position, added in kept_rows(result, output.format):
            write(kept(position, added))
    say(_summary(result, new.names, old is not None, review is not None))


class _Collection(NamedTuple):
    """A table's good rows. If it has no ids, they are `numbered` from 1."""

    table: Table
    columns: list[str]
    rows: list[Row]
    texts: list[str]
    ids: list[Id]
    numbered: bool

    @property
    def names(self) -> str:
        return " and ".join(map(repr, self.columns))

    def widened(self, added: tuple[str, ...]) -> tuple[list[str], Callable[[int, Any], Any]]:
        """The header of a table with `added` columns, and what makes its row for a position."""
        number = ["number"] * self.numbered
        names = OutputNames(self.table, [*number, *added])
        given = dict.fromkeys(chain(self.table.columns, *(row.cells for row in self.rows)))

        def row_at(position: int, cells: dict[str, Any]) -> dict[str, Any]:
            own = names.renamed(self.rows[position].cells)
            return {**dict.fromkeys(number, self.ids[position]), **own, **cells}

        return [*number, *(names[x] for x in given), *added], row_at


def _read(table: Table, columns: list[str], id_column: str | None, nlp: Language) -> _Collection:
    rows, texts = [], []
    for row in table:
        try:
            text = joined(text_in(row, column, None, blanks=True) for column in columns)
            if fault := length_fault(nlp, text):
                raise UnusableError(f"{' with '.join(map(repr, columns))} {fault}")
        except UnusableError as problem:
            table.reject(row.line, str(problem))
        else:
            rows.append(row)
            texts.append(text)
    ids: list[Id] = [
        as_text(row.cells[id_column]).strip() if id_column else i for i, row in enumerate(rows, 1)
    ]
    if len(set(ids) - {""}) < len(ids):
        notify(
            f"{table.name}: some ids in {id_column!r} repeat or are empty, so the results cannot "
            "tell those rows apart. Name another column with --id-column."
        )
    return _Collection(table, columns, rows, texts, ids, not id_column)


def _summary(result: DedupeResult, names: str, has_existing: bool, has_review: bool) -> str:
    known = sum(len(kept.duplicates) for kept in result.existing)
    parts = [
        f"Kept {len(result.kept):,} of {len(result.clusters):,} texts of {names}.",
        f"Duplicates: {result.removed:,}{f', {known:,} of existing rows' * has_existing}.",
        f"Conflicts: {len(result.conflicts):,}.",
    ]
    if result.review:
        parts.append(f"To review: {len(result.review):,}{' (see --review)' * (not has_review)}.")
    if result.blank:
        parts.append(f"Empty, and kept: {result.blank:,}.")
    return " ".join(parts)
