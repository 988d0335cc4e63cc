"""A string or a file as a Document, in whichever format it is."""

import os
import re
import warnings
from pathlib import Path

from spacy_structsim.documents.configuration import configuration_elements
from spacy_structsim.documents.elements import Document
from spacy_structsim.documents.html import html_elements, is_html
from spacy_structsim.documents.json_records import json_elements
from spacy_structsim.documents.markdown import markdown_elements
from spacy_structsim.documents.xml_records import xml_elements
from spacy_structsim.errors import (
    ArgumentTypeError,
    InputError,
    MissingDependencyError,
    StructSimWarning,
)
from spacy_structsim.quoting import clipped

__all__ = ["binary_document", "document_of", "is_binary", "read_document"]

_PDF, _ZIP, _OLE = b"%PDF", b"PK\3\4", b"\xd0\xcf\x11\xe0"
_BINARY = (_PDF, _ZIP, _OLE, b"{\\rtf", b"\x1f\x8b", b"PAR1\x15")  # how such files start
# Viewers let a mail's or a server's own lines come first. The first object tells it from a mention.
_LATE_PDF = re.compile(rb"%PDF-\d\.\d[ \t]*[\r\n]+(?:%[^\r\n]*[\r\n]+)*\s*\d+ \d+ obj")
_HEAD = 4096  # bytes


def is_binary(head: bytes) -> bool:
    """Whether a file that starts so is for `binary_document`, and no text."""
    return head.startswith(_BINARY) or _pdf_start(head) > 0


def _pdf_start(data: bytes) -> int:
    found = None if data.startswith(_BINARY) else _LATE_PDF.search(data, 0, _HEAD)
    return found.start() if found and b"```" not in data[: found.start()] else 0


def document_of(text: str) -> Document:
    """Plain text, Markdown, HTML, JSON, YAML, INI, TOML or XML."""
    if is_html(text):
        return Document(text, tuple(html_elements(text)), _may_have_tags=True)
    if records := json_elements(text) or configuration_elements(text) or xml_elements(text):
        return Document(text, tuple(records))
    return Document(text, tuple(markdown_elements(text)), _may_have_tags=True)


def read_document(path: str | os.PathLike[str]) -> Document:
    """Read a PDF, a docx file, or text, Markdown, HTML or JSON in UTF-8, for `check` or `diff`.

    Args:
        path: The file.
    """
    if not isinstance(path, str | os.PathLike):
        raise ArgumentTypeError(f"path must be a file's path, not {type(path).__name__}.")
    name = clipped(str(path), 200)
    try:
        data = Path(path).read_bytes()
        text = None if is_binary(data) else data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"{name} is not UTF-8. Decode it, and pass the string.") from error
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", error)
        raise InputError(f"Cannot read {name}: {reason}. Check the path.") from error
    return binary_document(data, name) if text is None else document_of(text)


def binary_document(data: bytes, name: str) -> Document:
    """A PDF or a docx file. `name` is what messages call it."""
    data = data[_pdf_start(data) :]
    if data.startswith(_OLE):
        raise InputError(
            f"{name} is not plain text: it is an old or an encrypted Office file. Save it as docx, "
            "with no password."
        )
    if data.startswith(b"PAR1"):
        raise InputError(f"{name} is not plain text, but Parquet. For a log of answers, use --log.")
    if not data.startswith((_PDF, _ZIP)):
        raise InputError(f"{name} is not plain text, PDF or docx. Convert it, with pandoc for one.")
    try:
        from spacy_structsim.documents import docx, pdf
    except ImportError as error:
        raise MissingDependencyError(
            "PDF and docx files need the extra 'documents'. Install its packages: "
            "pip install pdfminer.six mammoth"
        ) from error
    if data.startswith(_ZIP):
        document, unread = docx.read_docx(data, name)
        if unread:
            message = f"{name} has {' and '.join(unread)}, which are not read. Type them as text."
            warnings.warn(message, StructSimWarning, stacklevel=3)
        return document
    document, blank = pdf.read_pdf(data, name)
    if blank:
        pages = clipped(", ".join(map(str, blank)))
        message = f"{name} has no text on page {pages}. If that is a scan, run OCR on it first."
        warnings.warn(message, StructSimWarning, stacklevel=3)
    return document
