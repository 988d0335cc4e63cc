"""`structsim search INDEX QUERY`."""

import os
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, Any

import typer

from spacy_structsim.cli.file_options import (
    IdColumnOption,
    InputOptions,
    OutputOptions,
    TextColumnOption,
)
from spacy_structsim.cli.files.columns import text_columns
from spacy_structsim.cli.files.items import read_texts
from spacy_structsim.cli.files.prose import check_argument
from spacy_structsim.cli.files.source import notify
from spacy_structsim.cli.messages import counted, say, status_line
from spacy_structsim.cli.options import MethodOption, Pipeline
from spacy_structsim.cli.rows import differences_cell
from spacy_structsim.errors import InputError
from spacy_structsim.tasks.index import Index, folder

__all__ = ["search"]

_COLUMNS = ("query", "rank", "id", "text", "score", "verdict", "differences")


def search(
    path: Annotated[str, typer.Argument(metavar="INDEX", help="A folder from `structsim index`.")],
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
    method = method or folder.manifest_of(path)["settings"]["method"]
    output.check([queries, *pipeline.files])
    if output.file and _resolved(output.file).parent == _resolved(path):
        raise InputError(f"{output.file} would be inside the index. Choose another folder.")
    format, nlp = output.format, pipeline.load(method)
    held = Index.from_disk(path, nlp)
    with ExitStack() as stack:
        heading = list(_COLUMNS)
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
            found = held.search(query["query"], k, shortlist=shortlist)
            hits = [hit for hit in found if hit.score >= min_score]
            if not hits:
                write(query)  # a query is never dropped
            for rank, hit in enumerate(hits, 1):
                differences = differences_cell(hit.differences, format)
                write({**query, "rank": rank, **hit.to_dict(), "differences": differences})


def _resolved(path: str) -> Path:
    return Path(path).expanduser().resolve()
