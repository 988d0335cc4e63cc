"""Text that is no table: an argument, or a file as one string to give offsets into."""

from spacy.language import Language

from spacy_structsim.cli.files.decoding import decoded_lines
from spacy_structsim.cli.files.source import name_of, open_bytes
from spacy_structsim.errors import InputError
from spacy_structsim.tasks.texts import check_length
from spacy_structsim.text.elements import Document
from spacy_structsim.text.reading import BINARY, binary_document

__all__ = ["check_argument", "read_prose"]


def check_argument(nlp: Language, text: str, name: str) -> str:
    """A text from the command line, unless the pipeline cannot take it."""
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise InputError(f"{name} is not valid UTF-8. Convert it, with iconv for one.") from error
    return check_length(nlp, text, name)


def read_prose(path: str, encoding: str | None = None) -> str | Document:
    """A file, or standard input for "-". Text keeps its own line ends, and loses any BOM."""
    name = name_of(path)
    with open_bytes(path) as file:
        if file.peek().startswith(BINARY):
            return binary_document(file.read(), name)
        text = "".join(line for _, line in decoded_lines(file, name, encoding))
    if not any(map(str.isalnum, text)):
        raise InputError(f"{name} is empty. Give a file with at least one sentence.")
    return text.removeprefix("\ufeff")
