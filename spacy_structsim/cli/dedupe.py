"""`structsim dedupe FILE`."""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import asdict
from itertools import chain
from typing import Annotated, Any

import typer

from spacy_structsim.atomic import atomic_file
from spacy_structsim.cli.file_options import (
    IdColumnOption,
    InputOptions,
    OutputOptions,
    TextColumnOption,
    TextsArgument,
)
from spacy_structsim.cli.files.cells import as_text
from spacy_structsim.cli.files.columns import text_columns
from spacy_structsim.cli.files.items import read_texts
from spacy_structsim.cli.files.source import notify
from spacy_structsim.cli.files.writing import open_writer, output_format
from spacy_structsim.cli.messages import say, status_line
from spacy_structsim.cli.options import MethodOption, Pipeline, SchedulerOption, WorkersOption
from spacy_structsim.cli.rows import OutputNames
from spacy_structsim.tasks.dedupe import DedupeResult, job

__all__ = ["dedupe"]

_ADDED = ("duplicates", "conflicts")
_CONFLICT_COLUMNS = ("id_a", "text_a", "id_b", "text_b", "score", "differences")
_CELL = 30_000  # characters; a spreadsheet takes little more


def dedupe(
    path: TextsArgument,
    *,
    output: OutputOptions,
    conflicts: Annotated[
        str | None, typer.Option(metavar="FILE", help="Also write a table of the conflicts.")
    ] = None,
    html: Annotated[str | None, typer.Option(metavar="FILE", help="Also write a report.")] = None,
    threshold: Annotated[
        float, typer.Option(min=0, max=1, help="The least score of a duplicate.")
    ] = job.THRESHOLD,
    unsure: Annotated[
        bool, typer.Option("--unsure", help="Also merge unsure pairs that have no conflict.")
    ] = False,
    method: MethodOption = None,
    pipeline: Pipeline,
    workers: WorkersOption = 1,
    scheduler: SchedulerOption = None,
    text_column: TextColumnOption = None,
    id_column: IdColumnOption = None,
    input: InputOptions,
) -> None:
    """Keep one row of those that say the same, and list near twins that conflict."""
    output.check([path, *pipeline.files], conflicts=conflicts, html=html)
    with input.open(path, text_column, id_column, single=True) as table:
        columns = text_columns(table, text_column, id_column)
        nlp = pipeline.load(method)
        rows = list(read_texts(table, columns, nlp))
    numbered = () if columns.id else ("number",)
    names = OutputNames(table, [*numbered, *_ADDED])
    given = dict.fromkeys(chain(table.columns, *(x.row.cells for x in rows)))
    ids = [as_text(x.id).strip() if columns.id else i for i, x in enumerate(rows, 1)]
    if len(set(ids) - {""}) < len(ids):
        notify(
            f"{table.name}: some ids in {columns.id!r} repeat or are empty, so the results cannot "
            "tell those rows apart. Name another column with --id-column."
        )
    with ExitStack() as stack:
        if html is not None:
            page = stack.enter_context(atomic_file(html))
        if conflicts is not None:
            listed = stack.enter_context(open_writer(conflicts, _CONFLICT_COLUMNS))
        write = stack.enter_context(output.open([*numbered, *(names[x] for x in given), *_ADDED]))
        with status_line() as show:
            result = job.dedupe(
                nlp,
                [row.text for row in rows],
                ids,
                threshold=threshold,
                unsure=unsure,
                workers=workers,
                scheduler=scheduler,
                progress=show,
            )
        if html is not None:
            page.write(result.to_html().encode())
        if conflicts is not None:
            for cells in _conflict_rows(result, output_format(conflicts, None) == "jsonl"):
                listed(cells)
        for position, added in _kept_rows(result, output.format):
            cells = names.renamed(rows[position].row.cells)
            write({**dict.fromkeys(numbered, ids[position]), **cells, **added})
    say(
        f"Kept {len(result.kept):,} of {len(rows):,} texts of {columns.text!r}. "
        f"Duplicates: {result.removed:,}. Conflicts: {len(result.conflicts):,}."
    )


def _kept_rows(result: DedupeResult, format: str) -> Iterator[tuple[int, dict[str, Any]]]:
    """The position of each kept row, with its duplicates and the conflicts of its group."""
    heads = {x.position: kept.position for kept in result.kept for x in (kept, *kept.duplicates)}
    clashes: dict[int, dict[int, Any]] = {}
    for conflict in result.conflicts:
        for own, other in ((conflict.a, conflict.b), (conflict.b, conflict.a)):
            kinds = list(dict.fromkeys(item.kind for item in conflict.differences))
            listed = clashes.setdefault(heads[own.position], {})
            listed.setdefault(other.position, {"id": other.id, "kinds": kinds})
    for kept in result.kept:
        copies = [{"id": x.id, "text": x.text, "score": x.score} for x in kept.duplicates]
        found = list(clashes.get(kept.position, {}).values())
        cells: tuple[Any, Any] = copies, found
        if format != "jsonl":
            cells = (
                _cell([f"{x.id} ({x.score:.3f})" for x in kept.duplicates], format),
                _cell([f"{x['id']} ({', '.join(x['kinds'])})" for x in found], format),
            )
        yield kept.position, dict(zip(_ADDED, cells, strict=True))


def _cell(items: list[str], format: str) -> str:
    text = "; ".join(items)
    if format == "xlsx" and len(text) > _CELL:
        notify("A list is too long for an xlsx cell, and is cut. Write CSV to get all of it.")
        return f"{text[:_CELL].rpartition('; ')[0]}; ... ({len(items):,} in all)"
    return text


def _conflict_rows(result: DedupeResult, nested: bool) -> Iterator[dict[str, Any]]:
    for conflict in result.conflicts:
        a, b, found = conflict.a, conflict.b, conflict.differences
        differences = list(map(asdict, found)) if nested else "; ".join(x.label for x in found)
        cells = a.id, a.text, b.id, b.text, conflict.score, differences
        yield dict(zip(_CONFLICT_COLUMNS, cells, strict=True))
