"""Text that is no table: a file as one string to give offsets into."""

import os
from collections.abc import Sequence
from pathlib import Path

from spacy_structsim.atomic import is_among
from spacy_structsim.cli.files.decoding import decoded_lines
from spacy_structsim.cli.files.reports import is_kept_rows, is_report
from spacy_structsim.cli.files.source import name_of, notify, open_bytes
from spacy_structsim.cli.files.writing import input_files
from spacy_structsim.documents.elements import Document
from spacy_structsim.documents.reading import binary_document, is_binary
from spacy_structsim.errors import InputError
from spacy_structsim.jobs.index.folder import MANIFEST
from spacy_structsim.quoting import clipped

__all__ = ["read_prose", "read_sources"]

_READABLE = (
    ".txt", ".text", ".md", ".markdown", ".mdx", ".rst", ".html", ".htm", ".json", ".jsonl", ".csv",
    ".tsv", ".pdf", ".docx",
)  # fmt: skip
_HIDDEN = (".", "~$")  # Word keeps the latter beside a document that is open


def read_prose(
    path: str, encoding: str | None = None, *, may_be_empty: bool = False
) -> str | Document:
    """A file, or standard input for "-". Text keeps its own line ends, and loses any BOM."""
    name = name_of(path)
    with open_bytes(path) as file:
        if is_binary(file.peek()):
            return binary_document(file.read(), name)
        text = "".join(line for _, line in decoded_lines(file, name, encoding))
    if not (may_be_empty or any(map(str.isalnum, text))):
        raise InputError(f"{name} is empty. Give a file with at least one sentence.")
    return text.removeprefix("\ufeff")


def read_sources(
    paths: Sequence[str], text: str, encoding: str | None
) -> dict[str, str | Document]:
    """The files, and the documents at any depth of the folders, by name.

    Our own reports are left out, and so is the `text` to be checked, unless there is nothing else.
    That holds for named files too, since a shell names all of a folder's for `docs/*`.
    """
    names = [x for path in paths for x in (_within(path, text) if _is_folder(path) else [path])]
    own = [x for x in names if x != "-" and is_among(x, input_files([text]))]
    if own and len(own) < len(names):
        notify(f"Left out of the sources, as the text itself: {_listed(own)}.")
        names = [x for x in names if x not in own]
    found = {name: read_prose(name, encoding) for name in names}
    reports = [
        name
        for name, content in found.items()
        if name != "-"
        and isinstance(content, str)
        and (is_report(content) or (name not in paths and is_kept_rows(content)))
    ]
    if len(reports) == len(found):
        raise InputError(
            f"The output of structsim is no source: {_listed(reports)}. Give the documents that "
            "the text rests on."
        )
    if reports:
        notify(f"Left out of the sources, as the output of structsim: {_listed(reports)}.")
    return {name: content for name, content in found.items() if name not in reports}


def _listed(names: Sequence[str]) -> str:
    return clipped(", ".join(names), 300)


def _is_folder(path: str) -> bool:
    return path not in ("", "-") and os.path.isdir(path)


def _within(folder: str, text: str) -> list[str]:
    found = sorted(x for x in Path(folder).rglob("*") if x.is_file())
    found = [
        x for x in found if not any(p.startswith(_HIDDEN) for p in x.relative_to(folder).parts)
    ]
    indexes = {x.parent for x in found if x.name == MANIFEST}
    used = [x for x in found if x.suffix.lower() in _READABLE and x.parent not in indexes]
    used = [x for x in used if x.stat().st_size and not is_among(x, input_files([text]))]
    if left := sorted(set(found) - set(used)):
        names = _listed([str(x.relative_to(folder)) for x in left])
        notify(f"{folder}: left out, as empty, no document or the text itself: {names}.")
    if not used:
        raise InputError(
            f"{folder} has no documents. Give files that end in {', '.join(_READABLE)}."
        )
    return list(map(str, used))
