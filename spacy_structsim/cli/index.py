"""`structsim index FILE --output INDEX`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from spacy_structsim.cli.file_options import (
    IdColumnOption,
    InputOptions,
    TextColumnOption,
    TextsArgument,
)
from spacy_structsim.cli.files.cells import as_text
from spacy_structsim.cli.files.columns import TextColumns, text_columns
from spacy_structsim.cli.files.items import TextRow, read_texts
from spacy_structsim.cli.files.table import Table
from spacy_structsim.cli.messages import say, status_line
from spacy_structsim.cli.options import MethodOption, Pipeline, SchedulerOption, WorkersOption
from spacy_structsim.errors import InputError
from spacy_structsim.tasks.index import Index, folder

__all__ = ["index"]


def index(
    path: TextsArgument,
    *,
    output: Annotated[
        str, typer.Option("--output", "-o", metavar="INDEX", help="The index's folder.")
    ],
    add: Annotated[bool, typer.Option("--add", help="Add to the index that is there.")] = False,
    replace: Annotated[
        bool, typer.Option("--replace", help="Replace the index that is there.")
    ] = False,
    method: MethodOption = None,
    pipeline: Pipeline,
    workers: WorkersOption = 1,
    scheduler: SchedulerOption = None,
    text_column: TextColumnOption = None,
    id_column: IdColumnOption = None,
    input: InputOptions,
) -> None:
    """Parse texts into an index for `structsim search`, or add them to one."""
    if output == "-":
        raise InputError("--output takes a folder's name, such as faq.index.")
    if add and replace:
        raise InputError("Give --add or --replace, not both.")
    folder.check_free(output)
    with folder.locked(output, lambda: say(f"Waiting for another command to finish {output}.")):
        if add:
            method = method or folder.manifest_of(output)["settings"]["method"]
        elif not replace and Path(output, folder.MANIFEST).expanduser().exists():
            raise InputError(f"There is an index at {output} already. Give --add or --replace.")
        with input.open(path, text_column, id_column, single=True) as table:
            columns = text_columns(table, text_column, id_column)
            nlp = pipeline.load(method)
            held = Index.from_disk(output, nlp) if add else Index(nlp)
            entries = dict(_entries(table, columns, read_texts(table, columns, nlp), held))
        if not (entries or add):
            raise InputError(f"{table.name} has no texts. Give a file with at least one.")
        with status_line() as show:
            texts, ids = list(entries.values()), list(entries)
            held.add(texts, ids, workers=workers, scheduler=scheduler, progress=show)
        held.to_disk(output)
    say(f"Added {len(entries):,} texts of {columns.text!r}. {output} holds {len(held):,}.")


def _entries(
    table: Table, columns: TextColumns, rows: Iterator[TextRow], held: Index
) -> Iterator[tuple[str | int, str]]:
    """Ids and texts. Without a column of ids, the texts are numbered on from the index's."""
    lines: dict[str | int, int] = {}
    for number, (row, text, cell) in enumerate(rows, len(held) + 1):
        name = as_text(cell).strip() if columns.id else number
        if name == "":
            table.reject(row.line, f"{columns.id!r} is empty")
        elif name in lines:
            table.reject(row.line, f"the id {name!r} is on line {lines[name]} too")
        elif name in held or str(name) in held or _as_number(name) in held:
            table.reject(row.line, f"the id {name!r} is in the index already")
        else:
            lines[name] = row.line
            yield name, text


def _as_number(name: str | int) -> str | int:
    """In a table of hits, the ids 7 and "7" would look the same."""
    digits = str(name)
    return int(digits) if digits.isdecimal() and len(digits) < 20 and digits[0] != "0" else name
