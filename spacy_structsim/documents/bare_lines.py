"""Lines that are a list though they have no marks, as against a sentence that was wrapped."""

from collections.abc import Sequence
from itertools import pairwise

from spacy_structsim.documents.sentence_ends import ends_with_stop, sure_ends
from spacy_structsim.documents.words import listed

__all__ = ["SHORT_LINE", "is_bare_list", "is_wrapped"]

SHORT_LINE = 50  # characters; a longer one may have been wrapped
_UNFINISHED = listed("words that want more") | listed("words before a noun")
_JOINING = listed("words that want more") - {"not", "never", "always"}


def is_bare_list(lines: Sequence[str], *, is_typed: bool = False) -> bool:
    """Whether each line stands by itself. A break that `is_typed`, as <br> is, is no wrapping.

    >>> is_bare_list(["oak stool", "pine shelf"]), is_bare_list(["It has ten", "oak stools"])
    (True, False)
    """
    if len(lines) < 2 or any(_runs_on(a, b) for a, b in pairwise(lines)):
        return False
    if lines[-1].endswith((":", ";", ",")) or any(any(sure_ends(line)) for line in lines):
        return False
    width = max(map(len, lines))
    is_upper = [not line.split()[0].islower() for line in lines if line[0].isalpha()]
    if ends_with_stop(lines[-1]):  # only an abbreviation's, as in "Acme Inc."
        return not any(sure_ends(lines[-1] + " A")) and all(is_upper) and width < SHORT_LINE
    if is_typed:
        return True
    if width >= SHORT_LINE and len(lines) < 3 and all(is_upper):
        return False  # a title, and its text
    if is_wrapped(lines):
        return False
    had_room = any(len(a) + len(b.split()[0]) < width for a, b in pairwise(lines))
    is_even = all(is_upper) or (not any(is_upper) and width < SHORT_LINE)
    return had_room or is_even or (all(" " not in line for line in lines[1:]) and len(lines) > 2)


def is_wrapped(lines: Sequence[str]) -> bool:
    """Whether each line is long, had no room for the next word, and ends in that word's case."""
    width = max(map(len, lines[:-1]), default=0)
    return bool(width) and all(
        len(a) >= SHORT_LINE
        and len(a) + len(b.split()[0]) >= width
        and a.split()[-1][0].isupper() == b[0].isupper()
        for a, b in pairwise(lines)
    )


def _runs_on(above: str, line: str) -> bool:
    if above.endswith((",", ";", ":", "-", "\xad")) or above.split()[-1] in _UNFINISHED:
        return True
    return line.split()[0] in _JOINING or (ends_with_stop(above) and any(sure_ends(above + " A")))
