"""Headings that no markup declares: a few words above a sentence, or a title with a number.

Opening hours        3. COPYING IN QUANTITY        2.1 Late fees        Section 4
"""

from collections.abc import Sequence
from typing import NamedTuple

from spacy.lang.en.stop_words import STOP_WORDS

from spacy_structsim.documents.elements import MINOR_RANK, Element
from spacy_structsim.documents.leads import is_open, points_ahead, stance_of_lead
from spacy_structsim.documents.sentence_ends import ends_with_stop, sure_ends
from spacy_structsim.documents.words import is_value, looks_like_clause

__all__ = ["LONGEST_TITLE", "Title", "inferred_titles", "is_numbered_title"]

LONGEST_TITLE = 5  # words
_LONGEST_NUMBERED = 12  # words
_READ = 200  # characters of what stands above
_NUMBERED_RANK = MINOR_RANK - 10  # of "2"; "2.1" has the next


class Title(NamedTuple):
    """An element that looks like a heading. Unless that `is_sure`, it may be a lead-in's item."""

    rank: int
    is_sure: bool


def inferred_titles(elements: Sequence[Element], starts: Sequence[int]) -> dict[int, Title]:
    """By position. `starts` has where each element's words start, after its number."""
    titles: dict[int, Title] = {}
    last: dict[int, int] = {}  # for each rank, the latest title of a run that no lead-in began
    for k, (element, start) in enumerate(zip(elements, starts, strict=True)):
        above = elements[k - 1] if k and k - 1 not in titles else None
        below = next((x for x in elements[k + 1 : k + 2] if x.kind != "break"), None)
        if rank := _rank(
            element, start, above if above and above.kind != "heading" else None, below
        ):
            previous = last.get(rank)
            is_next = previous is not None and _precedes(elements[previous].number, element.number)
            titles[k] = Title(rank, is_next)
            if is_next and previous is not None:
                titles[previous] = titles[k]
            is_first = element.number.rpartition(".")[2] in ("0", "1")
            if is_next or (is_first and not (k and _leads_in(elements[k - 1].text.text[-_READ:]))):
                last[rank] = k
    return titles


def _leads_in(words: str) -> bool:
    return words.endswith(":") or (
        points_ahead(words) and bool(is_open(words) or stance_of_lead(words))
    )


def _rank(element: Element, start: int, above: Element | None, below: Element | None) -> int:
    """Its rank if it is such a heading, or else 0. Its words follow its number, from `start`."""
    if element.kind not in ("paragraph", "item") or (element.stanza and element.kind == "item"):
        return 0
    words = element.text.text[start:]
    rank = _NUMBERED_RANK + element.number.count(".")
    if start and not words.strip(".:"):
        return rank
    if below is None or element.level > (element.kind == "item"):
        return 0
    if element.number and is_numbered_title(words) and _heads(element, above, below):
        return rank
    is_short = element.kind == "paragraph" and words.count(" ") < LONGEST_TITLE
    has_body = below.kind in ("record", "label") or below.text.text.endswith((".", ":"))
    is_title = words[:1].isupper() and words[-1].isalpha() and not (above and is_value(words))
    return MINOR_RANK if is_short and has_body and is_title and not below.level else 0


def is_numbered_title(words: str) -> bool:
    """Whether what follows a number is a title. With a full stop, it must have a title's capitals.

    >>> is_numbered_title("Combined Works."), is_numbered_title("Open the lid.")
    (True, False)
    """
    parts = words.split()
    if not words.lstrip('"')[:1].isupper() or len(parts) > _LONGEST_NUMBERED:
        return False
    if words.endswith((":", ";", ",", "?", "!")) or any(sure_ends(words)):
        return False
    if not any(x[0].islower() and x not in STOP_WORDS for x in parts):
        return not (ends_with_stop(words) and looks_like_clause(words) and not words.istitle())
    is_short = len(parts) <= LONGEST_TITLE
    return is_short and not (ends_with_stop(words) or looks_like_clause(words) or is_open(words))


def _heads(element: Element, above: Element | None, below: Element) -> bool:
    """Whether text stands under it, and it is not just one of a list's items."""
    if below.kind == "heading" or (
        element.kind == "item"
        and above
        and above.kind == "item"
        and _precedes(above.number, element.number)
    ):
        return False
    if below.kind == "item":
        return element.kind == "paragraph" or (element.text.text.isupper() and not below.number)
    return not _precedes(element.number, below.text.text.partition(" ")[0].rstrip(".)"))


def _precedes(number: str, following: str) -> bool:
    parent, dot, last = number.rpartition(".")
    return last.isdecimal() and following == f"{parent}{dot}{int(last) + 1}"
