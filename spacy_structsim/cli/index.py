"""`structsim index FILE --output INDEX`, and `structsim remove INDEX ID`."""

from collections.abc import Iterator
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import typer
from spacy.language import Language

from spacy_structsim.cli.file_options import (
    IdColumnOption,
    InputOptions,
    TextColumnOption,
    TextsArgument,
)
from spacy_structsim.cli.files.cells import id_text, is_blank
from spacy_structsim.cli.files.columns import EntryColumns, entry_columns
from spacy_structsim.cli.files.items import read_texts
from spacy_structsim.cli.files.source import notify
from spacy_structsim.cli.files.table import Table
from spacy_structsim.cli.files.writing import plain_value
from spacy_structsim.cli.messages import say, status_line
from spacy_structsim.cli.options import MethodOption, Pipeline, SchedulerOption, WorkersOption
from spacy_structsim.cli.stored import IndexArgument, open_index
from spacy_structsim.errors import InputError
from spacy_structsim.jobs.corpus.reading import Id, spelt_as
from spacy_structsim.jobs.index import Index, folder
from spacy_structsim.jobs.index.entries import Entries
from spacy_structsim.jobs.index.index import entries_of

__all__ = ["index", "remove"]


class _Entry(NamedTuple):
    """In the order of the arguments of `Index.add`."""

    text: str
    id: Id
    group: Id | None
    data: dict[str, Any] | None


def index(
    path: TextsArgument,
    *,
    output: Annotated[
        str, typer.Option("--output", "-o", metavar="INDEX", help="The index's folder.")
    ],
    add: Annotated[bool, typer.Option("--add", help="Add to the index that is there.")] = False,
    update: Annotated[
        bool, typer.Option("--update", help="Add, and replace the entries with the same ids.")
    ] = False,
    replace: Annotated[
        bool, typer.Option("--replace", help="Replace the index that is there.")
    ] = False,
    method: MethodOption = None,
    pipeline: Pipeline,
    workers: WorkersOption = 1,
    scheduler: SchedulerOption = None,
    text_column: TextColumnOption = None,
    id_column: IdColumnOption = None,
    group_column: Annotated[
        str | None,
        typer.Option(metavar="COLUMN", help="The intent of which a text is a phrasing."),
    ] = None,
    data_column: Annotated[
        list[str] | None,
        typer.Option(metavar="COLUMN", help="A column that hits bring back. Can be repeated."),
    ] = None,
    input: InputOptions,
) -> None:
    """Parse texts into an index for `structsim search`, or add them to one."""
    if output == "-":
        raise InputError("--output takes a folder's name, such as faq.index.")
    if (add or update) and replace:
        raise InputError(f"Give {'--add' if add else '--update'} or --replace, not both.")
    add, data = add or update, data_column or []
    folder.check_free(output)
    with _locked(output):
        if add:
            method = method or folder.manifest_of(output)["settings"]["method"]
        elif not replace and Path(output, folder.MANIFEST).expanduser().exists():
            raise InputError(f"There is an index at {output} already. Give --add or --replace.")
        with input.open(path, text_column, id_column, group_column, *data, single=True) as table:
            columns = entry_columns(table, text_column, id_column, group_column, data)
            if update and not columns.texts.id:
                raise InputError(f"--update needs ids. Name {table.name}'s with --id-column.")
            nlp = pipeline.load(method, "contextual")
            held = Index.from_disk(output, nlp) if add else Index(nlp)
            before = entries_of(held)
            entries = list(_entries(table, columns, nlp, before, update))
        if not (entries or add):
            raise InputError(f"{table.name} has no texts. Give a file with at least one.")
        _check_nothing_is_lost(entries, columns, before)
        if columns.group and (alone := [x.text for x in entries if x.group is None]):
            notify(
                f"{table.name}: {columns.group!r} is empty for {len(alone):,} of the texts, such "
                f"as {alone[0]!r:.60}. They are in no group."
            )
        with status_line() as show:
            lists: list[Any] = [[entry[i] for entry in entries] for i in range(4)]
            held.add(*lists, replace=update, workers=workers, scheduler=scheduler, progress=show)
        held.to_disk(output)
    added = len(held) - len(before.by_id)
    replaced = f", and replaced {len(entries) - added:,}" * update
    say(f"Added {added:,} texts of {columns.texts.text!r}{replaced}. {_size(output, held)}")


def remove(
    path: IndexArgument,
    ids: Annotated[
        list[str] | None, typer.Argument(metavar="ID", help="The entries to remove.")
    ] = None,
    *,
    group: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Remove all of this group. Can be repeated."),
    ] = None,
    pipeline: Pipeline,
) -> None:
    """Remove entries from an index. If one of them is not there, none is removed."""
    if not (ids or group):
        raise InputError("Give the ids of the entries to remove, or a group with --group.")
    folder.manifest_of(path)
    folder.check_free(path)
    with _locked(path):
        held, _ = open_index(path, pipeline)
        before = entries_of(held)
        held.remove(ids or (), groups=group or ())
        held.to_disk(path)
    say(f"Removed {len(before.by_id) - len(held):,} texts. {_size(path, held)}")


def _locked(path: str) -> AbstractContextManager[None]:
    return folder.locked(path, lambda: say(f"Waiting for another command to finish {path}."))


def _size(path: str, held: Index) -> str:
    groups = len(entries_of(held).groups)
    return f"{path} holds {len(held):,}{f', in {groups:,} groups' * bool(groups)}."


def _entries(
    table: Table, columns: EntryColumns, nlp: Language, held: Entries, update: bool
) -> Iterator[_Entry]:
    """Without a column of ids, the texts are numbered on from the index's."""
    lines: dict[Id, int] = {}
    rows = read_texts(table, columns.texts, nlp)
    for number, (row, text, cell) in enumerate(rows, held.added + 1):
        typed = id_text(cell) if columns.texts.id else number
        name = spelt_as(typed, held.by_id)
        if name == "":
            table.reject(row.line, f"{columns.texts.id!r} is empty")
        elif name in lines:
            table.reject(row.line, f"the id {typed!r} is on line {lines[name]} too")
        elif name in held.by_id and not update:
            table.reject(row.line, f"the id {typed!r} is in the index already")
        else:
            lines[name] = row.line
            group = id_text(row.cells[columns.group]) if columns.group else ""
            data = {column: plain_value(row.cells[column]) for column in columns.data}
            is_empty = all(map(is_blank, data.values()))
            yield _Entry(text, name, group or None, None if is_empty else data)


def _check_nothing_is_lost(entries: list[_Entry], columns: EntryColumns, held: Entries) -> None:
    """A forgotten option must not strip the entries that are replaced."""
    for name in (entry.id for entry in entries if entry.id in held.by_id):
        _, group, data = held.by_id[name]
        for what, is_lost in (
            ("group", group is not None and not columns.group),
            ("data", data is not None and not columns.data),
        ):
            if is_lost:
                raise InputError(
                    f"The entry {name!r} would lose its {what}. Give --{what}-column, or remove "
                    "the entry first."
                )
