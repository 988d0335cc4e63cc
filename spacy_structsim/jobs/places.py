"""Parts of users' own texts. Unlike Spans, they need no Doc, and can leave a worker."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any

from spacy.tokens import Span

from spacy_structsim.compare.results import Difference
from spacy_structsim.documents.cleaning import Cleaned
from spacy_structsim.documents.elements import Document
from spacy_structsim.pipeline.comparison import Comparison

__all__ = [
    "Locator",
    "Place",
    "comparison_data",
    "marks_in",
    "place_of",
    "text_differences",
]


@dataclass(frozen=True)
class Place:
    """`text` is `whole[start:end]`, of the whole text as the user gave it."""

    text: str
    start: int
    end: int


class Locator:
    """Says where in a document a character stands."""

    def __init__(self, document: Document) -> None:
        self.text, self._page_at = document.text, document.page_at
        self._starts = [0, *(x.end() for x in re.finditer(r"\r\n?|\n", document.text))]

    def line_and_page(self, offset: int) -> tuple[int, int | None]:
        """Both count from 1. Only a PDF has pages."""
        return bisect_right(self._starts, offset), self._page_at(offset)


def marks_in(whole: Place, places: Iterable[Place | None]) -> list[tuple[int, int]]:
    """The ranges of the places, counted from the start of `whole`."""
    return [(x.start - whole.start, x.end - whole.start) for x in places if x]


def place_of(text: Cleaned, start: int, end: int) -> Place:
    """The place in the original for these characters of the cleaned text."""
    start, end = text.locate(start, end)
    return Place(text.original[start:end], start, end)


def text_differences(
    differences: Iterable[Difference[Span]], a: Cleaned, b: Cleaned
) -> tuple[Difference[Place], ...]:
    """The differences between the Docs of two cleaned texts."""
    return tuple(item.placed(partial(_place, a), partial(_place, b)) for item in differences)


def comparison_data(comparison: Comparison, a: Cleaned, b: Cleaned) -> dict[str, Any]:
    """`Comparison.to_dict`, with the user's own texts, and places in them."""
    return {
        **comparison.to_dict(),
        "a": a.original,
        "b": b.original,
        "matches": [
            {
                "a": asdict(_place(a, item.a)),
                "b": asdict(_place(b, item.b)),
                "similarity": float(item.similarity),
            }
            for item in comparison.matches
        ],
        "differences": list(map(asdict, text_differences(comparison.differences, a, b))),
    }


def _place(text: Cleaned, span: Span) -> Place:
    return place_of(text, span.start_char, span.end_char)
