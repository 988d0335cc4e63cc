"""What the commands that open an index share."""

from typing import Annotated

import typer
from spacy.language import Language

from spacy_structsim.cli.files.source import notify
from spacy_structsim.cli.options import Pipeline
from spacy_structsim.jobs.index import Index, folder

__all__ = ["IndexArgument", "open_index"]

IndexArgument = Annotated[
    str, typer.Argument(metavar="INDEX", help="A folder from `structsim index`.")
]


def open_index(path: str, pipeline: Pipeline, method: str | None = None) -> tuple[Index, Language]:
    """The index and its pipeline, by default under the method that it was made with."""
    method = method or folder.manifest_of(path)["settings"]["method"]
    if pipeline.judge and method != "contextual":
        notify(f"{method} asks no judge. To use --judge, build {path} with --method contextual.")
    nlp = pipeline.load(method)
    return Index.from_disk(path, nlp), nlp
