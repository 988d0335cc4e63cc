"""Text that is no table: an argument, or a file as one string to give offsets into."""

import os
from collections.abc import Sequence
from pathlib import Path

from spacy.language import Language

from spacy_structsim.cli.files.decoding import decoded_lines
from spacy_structsim.cli.files.source import name_of, notify, open_bytes
from spacy_structsim.documents.elements import Document
from spacy_structsim.documents.reading import binary_document, is_binary
from spacy_structsim.errors import InputError
from spacy_structsim.jobs.texts import check_length
from spacy_structsim.quoting import clipped

__all__ = ["check_argument", "read_prose", "source_files"]

_READABLE = (
    ".txt", ".text", ".md", ".markdown", ".mdx", ".rst", ".html", ".htm", ".json", ".jsonl", ".csv",
    ".tsv", ".pdf", ".docx",
)  # fmt: skip
_HIDDEN = (".", "~$")  # Word keeps the latter beside a document that is open


def check_argument(nlp: Language, text: str, name: str) -> str:
    """A text from the command line, unless the pipeline cannot take it."""
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise InputError(f"{name} is not valid UTF-8. Convert it, with iconv for one.") from error
    return check_length(nlp, text, name)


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


def source_files(paths: Sequence[str], text: str) -> list[str]:
    """The files, and the documents at any depth of the folders, less the `text` to be checked."""
    return [x for path in paths for x in (_within(path, text) if _is_folder(path) else [path])]


def _is_folder(path: str) -> bool:
    return path not in ("", "-") and os.path.isdir(path)


def _within(folder: str, text: str) -> list[str]:
    found = sorted(x for x in Path(folder).rglob("*") if x.is_file())
    found = [
        x for x in found if not any(p.startswith(_HIDDEN) for p in x.relative_to(folder).parts)
    ]
    own = Path(text).resolve()
    used = [x for x in found if x.suffix.lower() in _READABLE and x.resolve() != own]
    used = [x for x in used if x.stat().st_size]
    if left := sorted(set(found) - set(used)):
        names = clipped(", ".join(str(x.relative_to(folder)) for x in left), 300)
        notify(f"{folder}: left out, as empty, no document or the text itself: {names}.")
    if not used:
        raise InputError(
            f"{folder} has no documents. Give files that end in {', '.join(_READABLE)}."
        )
    return list(map(str, used))
