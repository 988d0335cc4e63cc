"""Where sentences end, as far as punctuation shows it with no parser.

    It costs 5 p.a. Late fees apply. See Fig. 3.
                    ^ possible       ^ sure   ^ after an abbreviation, so neither

An end is given as the offset at which the next sentence starts.
"""

import re
from collections.abc import Iterator

from spacy_structsim.documents.mapped import MappedText
from spacy_structsim.documents.words import any_of, listed

__all__ = [
    "after_abbreviations",
    "ends_with_stop",
    "is_terminated",
    "lowercase_ends",
    "possible_ends",
    "sentences_of",
    "sure_ends",
]

_STOPS = ".!?"
_CLOSERS = "\"'’”)]*"
_CITATIONS = r"(?: ?\[[^\[\]]{1,80}\])*"
_END = re.compile(rf"(?<![{_STOPS}])[{_STOPS}]+[{re.escape(_CLOSERS)}]*{_CITATIONS} +(?=\S)")
_START = re.compile(r"""["'(\[]?[A-Z\d]""")
_INITIALS = re.compile(r"\(?(?:[A-Za-z]\.)*[A-Za-z]")
_STATE = re.compile(r", [A-Z]{2}$")  # "Goleta, CA." is no "ca."
_LOWERCASE_WORD = re.compile(r"(?<![\w.])[a-z]{4,}$")
_WORD = 20  # characters before a stop that are looked at
_ABBREVIATIONS = listed("abbreviations")
_BEFORE_A_WORD = re.compile(
    rf"(?i)(?<![\w.])(?<!\d )(?:{any_of('abbreviations before a word')}|no(?=\. \d))(\.) "
)


def ends_with_stop(text: str, also: str = "") -> bool:
    """Whether its last mark, inside any quotes and brackets, is a stop or one of `also`.

    >>> ends_with_stop('She said "No."'), ends_with_stop("Note:"), ends_with_stop("Note:", ":")
    (True, False, True)
    """
    return text.rstrip(_CLOSERS).endswith((*_STOPS, *also))


def is_terminated(text: str) -> bool:
    """Whether it ends as a sentence, a lead-in or an item of a list does."""
    return ends_with_stop(text, ":;…")


def possible_ends(text: str) -> list[int]:
    """After each stop that has a space and more text behind it.

    >>> possible_ends("Dr. Lee left.[2] It rained.")
    [4, 17]
    """
    return [found.end() for found in _END.finditer(text)]


def sure_ends(text: str) -> Iterator[int]:
    """Those before a capital or a digit, and after no initial or abbreviation."""
    for found in _END.finditer(text):
        before = _before(found)
        word = before.rpartition(" ")[2]
        is_short = _INITIALS.fullmatch(word) or word.lower().lstrip("([") in _ABBREVIATIONS
        if _START.match(text, found.end()) and (
            found[0][0] != "." or _STATE.search(before) or not is_short
        ):
            yield found.end()


def lowercase_ends(text: str) -> Iterator[int]:
    """Those between two words in lower case, of which the first is too long for an abbreviation.

    >>> list(lowercase_ends("it rained. we left at 5 p.m. sharp"))
    [11]
    """
    for found in _END.finditer(text):
        is_bare = len(found[0]) == 2
        if is_bare and text[found.end()].islower() and _LOWERCASE_WORD.search(_before(found)):
            yield found.end()


def sentences_of(text: MappedText) -> Iterator[MappedText]:
    """The text, cut only where a sentence surely ends.

    >>> [x.text for x in sentences_of(MappedText.of("Dr. Lee left. It rained."))]
    ['Dr. Lee left.', 'It rained.']
    """
    start = 0
    for end in sure_ends(text.text):
        yield text[start : start + len(text.text[start:end].rstrip())]
        start = end
    yield text[start:]


def after_abbreviations(text: str) -> tuple[int, ...]:
    """The offsets at which a parser may wrongly start a sentence, as in "Fig. 3"."""
    return tuple(
        at for found in _BEFORE_A_WORD.finditer(text) for at in (found.start(1), found.end())
    )


def _before(end: re.Match[str]) -> str:
    return end.string[max(0, end.start() - _WORD) : end.start()]
