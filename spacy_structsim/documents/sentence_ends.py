"""Where a sentence surely ends, and where it surely does not, found with no parser."""

import re
from collections.abc import Iterator

from spacy_structsim.documents.mapped import MappedText
from spacy_structsim.documents.words import any_of, listed

__all__ = ["after_abbreviations", "sentences_of"]

_END = re.compile(r"""(?<![.!?])[.!?]+["')\]]*(?: ?\[[^\[\]]{1,80}\])* (?=["'(\[]?[A-Z\d])""")
_STATE = re.compile(r", [A-Z]{2}$")  # "Goleta, CA." is no "ca."
_ABBREVIATIONS = listed("abbreviations")
_BEFORE_A_WORD = re.compile(
    rf"(?i)(?<![\w.])(?<!\d )(?:{any_of('abbreviations before a word')}|no(?=\. \d))(\.) "
)


def sentences_of(text: MappedText) -> Iterator[MappedText]:
    """The text, cut only where a sentence surely ends.

    >>> [x.text for x in sentences_of(MappedText.of("Dr. Lee left. It rained."))]
    ['Dr. Lee left.', 'It rained.']
    """
    start = 0
    for found in _END.finditer(text.text):
        word = text.text[max(start, found.start() - 20) : found.start()].rpartition(" ")[2]
        is_initial = re.fullmatch(r"\(?(?:[A-Za-z]\.)*[A-Za-z]", word)
        is_state = _STATE.search(text.text[max(start, found.start() - 4) : found.start()])
        if (
            found[0][0] != "."
            or is_state
            or not (is_initial or word.lower().lstrip("([") in _ABBREVIATIONS)
        ):
            yield text[start : found.end() - 1]
            start = found.end()
    yield text[start:]


def after_abbreviations(text: str) -> tuple[int, ...]:
    """The offsets at which a parser may wrongly start a sentence, as in "Fig. 3"."""
    return tuple(
        at for found in _BEFORE_A_WORD.finditer(text) for at in (found.start(1), found.end())
    )
