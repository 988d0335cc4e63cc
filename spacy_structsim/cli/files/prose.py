"""Text that is no table: an argument, or a file as one string to give offsets into."""

from spacy.language import Language

from spacy_structsim.cli.files.decoding import decoded_lines
from spacy_structsim.cli.files.source import name_of, open_bytes
from spacy_structsim.errors import InputError
from spacy_structsim.tasks.texts import check_length

__all__ = ["check_argument", "read_prose"]

_NOT_TEXT = (b"%PDF", b"PK\3\4", b"\xd0\xcf\x11\xe0", b"{\\rtf", b"\x1f\x8b", b"PAR1\x15")


def check_argument(nlp: Language, text: str, name: str) -> str:
    """A text from the command line, unless the pipeline cannot take it."""
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise InputError(f"{name} is not valid UTF-8. Convert it, with iconv for one.") from error
    return check_length(nlp, text, name)


def read_prose(path: str, encoding: str | None = None) -> str:
    """The text of a file, or of standard input for "-", with its own line ends and no BOM."""
    name = name_of(path)
    with open_bytes(path) as file:
        if file.peek().startswith(_NOT_TEXT):
            raise InputError(
                f"{name} is not plain text. Convert it, with pdftotext or pandoc for one."
            )
        text = "".join(line for _, line in decoded_lines(file, name, encoding))
    if not any(map(str.isalnum, text)):
        raise InputError(f"{name} is empty. Give a file with at least one sentence.")
    return text.removeprefix("\ufeff")
