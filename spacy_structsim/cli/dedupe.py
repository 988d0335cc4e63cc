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
from spacy_structsim.cli.files.cells import as_text, id_text, is_id_name, name_key
from spacy_structsim.cli.files.columns import joint_columns
from spacy_structsim.cli.files.fields import bookkeeping_columns
from spacy_structsim.cli.files.items import UnusableError, text_in
from spacy_structsim.cli.files.source import notify
from spacy_structsim.cli.files.table import Row, Table
from spacy_structsim.cli.files.writing import open_writer, output_format
from spacy_structsim.cli.messages import say, status_line
from spacy_structsim.cli.options import MethodOption, Pipeline, SchedulerOption, WorkersOption
from spacy_structsim.cli.rows import OutputNames
from spacy_structsim.errors import InputError
from spacy_structsim.jobs.arguments import as_pattern
from spacy_structsim.jobs.corpus.reading import Id, as_id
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
    """Keep one row of those that say the same, and list near twins that conflict.

    Without --text-column, rows must also be equal in all other columns but ids and timestamps.
    """
    others = {"clusters": clusters, "review": review, "conflicts": conflicts, "html": html}
    output.check([path, against, *pipeline.files], **others)
    pattern = as_pattern(ignore, "--ignore")
    if path == against == "-":
        raise InputError("Only one of FILE and --against can be standard input. Name a file.")
    asked = text_column or []
    with input.open(path, *asked, id_column, single=True) as table:
        columns = joint_columns(table, asked, id_column)
        nlp = pipeline.load(method, "contextual")
        new = _read(table, *columns, nlp)
    old = None
    if against is not None:
        with input.open(against, *asked, id_column, single=True) as table:
            old = _read(table, *joint_columns(table, asked, id_column), nlp)
        say(f"{table.name}: {len(old.rows):,} existing texts of {old.names}.")
    fields = [] if asked else new.content(id_column)
    known = {name_key(x): x for x in (old.content(id_column) if old and not asked else ())}
    shared = {x: known[name_key(x)] for x in fields if name_key(x) in known}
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
                fields=new.fields({x: x for x in fields}),
                against_fields=old.fields(shared) if old else None,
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
        for position, added in kept_rows(result, output.format, lambda i: new.rows[i].cells):
            write(kept(position, added))
    say(_summary(result, new.names, old is not None, review is not None))
    apart = [x for x in result.conflicts if x.fields and not x.differences]
    if apart and fields:
        names = ", ".join(dict.fromkeys(repr(x.name) for pair in apart for x in pair.fields))
        say(
            f"Kept, though they repeat a text: {len(apart):,} that differ in {names}. To compare "
            f"only some columns, name each, as in --text-column {new.columns[0]!r}."
        )


class _Collection(NamedTuple):
    """A table's good rows. Without an `id_column`, they are numbered from 1."""

    table: Table
    columns: list[str]
    rows: list[Row]
    texts: list[str]
    ids: list[Id]
    id_column: str | None

    @property
    def names(self) -> str:
        return " and ".join(map(repr, self.columns))

    @property
    def all_columns(self) -> list[str]:
        """In JSON Lines, a new column can come on any row."""
        return list(dict.fromkeys(chain(self.table.columns, *(row.cells for row in self.rows))))

    def content(self, named_id: str | None) -> list[str]:
        """The columns beside the texts in which duplicates must be equal."""
        others = [x for x in self.all_columns if x not in self.columns]
        is_sure = named_id or not is_id_name(self.id_column or "")  # "customer_id" is a guess
        aside = bookkeeping_columns(
            others, self.rows, self.texts, self.id_column if is_sure else None
        )
        return [x for x in others if x not in aside]

    def fields(self, columns: dict[str, str]) -> list[dict[str, str]]:
        """Each row's cells in the columns that are the values, under the names that are keys."""
        return [{k: id_text(row.cells.get(x)) for k, x in columns.items()} for row in self.rows]

    def widened(self, added: tuple[str, ...]) -> tuple[list[str], Callable[[int, Any], Any]]:
        """The header of a table with `added` columns, and what makes its row for a position."""
        number = ["number"] * (not self.id_column)
        names = OutputNames(self.table, [*number, *added])

        def row_at(position: int, cells: dict[str, Any]) -> dict[str, Any]:
            own = names.renamed(self.rows[position].cells)
            return {**dict.fromkeys(number, self.ids[position]), **own, **cells}

        return [*number, *(names[x] for x in self.all_columns), *added], row_at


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
        _id_in(row.cells[id_column]) if id_column else i for i, row in enumerate(rows, 1)
    ]
    if len(set(map(str, ids)) - {""}) < len(ids):
        notify(
            f"{table.name}: some ids in {id_column!r} repeat or are empty, so the results cannot "
            "tell those rows apart. Name another column with --id-column."
        )
    return _Collection(table, columns, rows, texts, ids, id_column)


def _id_in(cell: Any) -> Id:
    """A number stays one, so that the results name a row as the row itself does."""
    name = as_id(cell)
    return name if isinstance(name, int) else as_text(cell).strip()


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
