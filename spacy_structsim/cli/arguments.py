"""Texts that are typed on the command line."""

from spacy.language import Language

from spacy_structsim.errors import InputError
from spacy_structsim.jobs.texts import check_length

__all__ = ["check_argument"]


def check_argument(nlp: Language, text: str, name: str) -> str:
    """The text, unless the pipeline cannot take it."""
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise InputError(f"{name} is not valid UTF-8. Convert it, with iconv for one.") from error
    return check_length(nlp, text, name)
