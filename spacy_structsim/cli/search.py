"""`structsim search INDEX QUERY`."""

import json
import os
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, Any

import typer
from spacy.language import Language

from spacy_structsim.cli.arguments import check_argument
from spacy_structsim.cli.file_options import (
    IdColumnOption,
    InputOptions,
    OutputOptions,
    TextColumnOption,
)
from spacy_structsim.cli.files.cells import id_text
from spacy_structsim.cli.files.columns import entry_columns, text_columns
from spacy_structsim.cli.files.items import read_texts
from spacy_structsim.cli.files.source import notify
from spacy_structsim.cli.files.table import Table
from spacy_structsim.cli.messages import counted, say, status_line
from spacy_structsim.cli.options import MethodOption, Pipeline
from spacy_structsim.cli.rows import differences_cell
from spacy_structsim.cli.stored import IndexArgument, open_index
from spacy_structsim.errors import InputError
from spacy_structsim.jobs.corpus.reading import Id, spelt_as
from spacy_structsim.jobs.index import Hit, Index
from spacy_structsim.jobs.index.entries import Entries, not_found
from spacy_structsim.jobs.index.index import entries_of

__all__ = ["labelled_queries", "search"]

_COLUMNS = ("query", "rank", "id", "text", "score", "verdict", "differences")


def search(
    path: IndexArgument,
    texts: Annotated[
        list[str] | None, typer.Argument(metavar="QUERY", help="The texts to look for.")
    ] = None,
    *,
    queries: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="A table or lines of queries; - is standard input."),
    ] = None,
    k: Annotated[int, typer.Option("--top", "-k", min=1, help="Hits for each query.")] = 10,
    min_score: Annotated[float, typer.Option(min=0, max=1, help="Leave out lower hits.")] = 0.0,
    shortlist: Annotated[
        int | None, typer.Option(min=1, help="How many texts to compare in full.")
    ] = None,
    fix_typos: Annotated[
        bool | None,
        typer.Option(
            "--fix-typos/--no-fix-typos", help="Mend the queries' typos. Default: if it has groups."
        ),
    ] = None,
    output: OutputOptions,
    method: MethodOption = None,
    pipeline: Pipeline,
    text_column: TextColumnOption = None,
    id_column: IdColumnOption = None,
    input: InputOptions,
) -> None:
    """Find an index's best texts for each query, with their verdicts and differences."""
    if bool(texts) == (queries is not None):
        raise InputError("Give either the queries, each in quotes, or a file with --queries.")
    for text in texts or ():
        if os.path.isfile(text):
            notify(f"{text} is taken as a query. To read queries from that file, use --queries.")
    output.check([queries, *pipeline.files])
    if output.file and _resolved(output.file).parent == _resolved(path):
        raise InputError(f"{output.file} would be inside the index. Choose another folder.")
    format, (held, nlp) = output.format, open_index(path, pipeline, method)
    added = _added_columns(entries_of(held), format)
    with ExitStack() as stack:
        heading = [*_COLUMNS[:4], *added.values(), *_COLUMNS[4:]]
        asked: Iterable[dict[str, Any]]
        if queries is None:
            asked = [{"query": check_argument(nlp, text, "A query")} for text in texts or ()]
        else:
            table = stack.enter_context(input.open(queries, text_column, id_column, single=True))
            columns = text_columns(table, text_column, id_column)
            say(f"{table.name}: the queries are in {columns.text!r}.")
            heading = ["query_id"] * bool(columns.id) + heading
            asked = (
                {"query_id": row.id, "query": row.text} if columns.id else {"query": row.text}
                for row in read_texts(table, columns, nlp)
            )
        write = stack.enter_context(output.open(heading))
        for query in counted(asked, "queries", stack.enter_context(status_line())):
            hits = held.search(
                query["query"], k, shortlist=shortlist, min_score=min_score, fix_typos=fix_typos
            )
            if not hits:
                write(query)  # a query is never dropped
            for rank, hit in enumerate(hits, 1):
                write({**query, "rank": rank, **_cells(hit, added, format)})


def labelled_queries(
    table: Table, held: Index, nlp: Language, text: str | None, label: str | None
) -> tuple[list[str], list[Id | None]]:
    """The arguments of `Index.calibrate`. An empty label says that the query has no answer."""
    columns, group, _ = entry_columns(table, text, None, label, labelled=True)
    entries = entries_of(held)
    names = entries.by_id | entries.groups
    queries, expected = list[str](), list[Id | None]()
    for row, query, _ in read_texts(table, columns, nlp):
        typed = id_text(row.cells[str(group)])
        if typed and spelt_as(typed, names) not in names:
            problem = f"the index has no group or id {not_found(typed, names)}"
            table.reject(row.line, f"{problem}; for a query with no answer, leave the cell empty")
        else:
            queries.append(query)
            expected.append(typed or None)
    say(
        f"{table.name}: {len(queries):,} queries in {columns.text!r}, labelled by {group!r}; "
        f"{expected.count(None):,} have no answer."
    )
    return queries, expected


def _added_columns(held: Entries, format: str) -> dict[tuple[str, ...], str]:
    """The columns for groups and data, by their place in a hit. A table has one for each key."""
    added: dict[tuple[str, ...], str] = {("group",): "group"} if held.groups else {}
    values = [json.loads(x) for x in dict.fromkeys(x.data for x in held.by_id.values()) if x]
    if values and (format == "jsonl" or not all(isinstance(x, dict) for x in values)):
        return {**added, ("data",): "data"}
    taken = {"query_id", "group", *_COLUMNS}
    for key in dict.fromkeys(key for value in values for key in value):
        name = key
        while name.casefold() in taken:
            name = f"data_{name}"
        taken.add(name.casefold())
        added["data", key] = name
    return added


def _cells(hit: Hit, added: dict[tuple[str, ...], str], format: str) -> dict[str, Any]:
    cells = {"id": hit.id, "text": hit.text, "score": hit.score, "verdict": hit.verdict}
    for (field, *key), column in added.items():
        value = getattr(hit, field)
        cells[column] = value.get(*key) if key and value is not None else value
    return {**cells, "differences": differences_cell(hit.differences, format)}


def _resolved(path: str) -> Path:
    return Path(path).expanduser().resolve()
