"""What the commands that open an index share."""

from collections.abc import Iterable
from typing import Annotated

import typer
from spacy.language import Language

from spacy_structsim.cli.options import Pipeline
from spacy_structsim.jobs.corpus.reading import Id
from spacy_structsim.jobs.index import Index, folder

__all__ = ["IndexArgument", "Spellings", "open_index"]

IndexArgument = Annotated[
    str, typer.Argument(metavar="INDEX", help="A folder from `structsim index`.")
]


class Spellings(dict[str, Id]):
    """Ids or groups by how they are typed, since 7 and "7" look the same in a table.

    >>> names = Spellings([7, "a"])
    >>> names["7"], names["8"]
    (7, '8')
    """

    def __init__(self, names: Iterable[Id]) -> None:
        super().__init__((str(name), name) for name in names)

    def __missing__(self, typed: str) -> str:
        return typed


def open_index(path: str, pipeline: Pipeline, method: str | None = None) -> tuple[Index, Language]:
    """The index and its pipeline, by default under the method that it was made with."""
    nlp = pipeline.load(method or folder.manifest_of(path)["settings"]["method"])
    return Index.from_disk(path, nlp), nlp
