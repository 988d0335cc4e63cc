"""Parts of users' own texts. Unlike Spans, they need no Doc, and can leave a worker."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any

from spacy.tokens import Span

from spacy_structsim.methods.account import Difference
from spacy_structsim.pipeline.comparison import Comparison
from spacy_structsim.quoting import clipped
from spacy_structsim.text.cleaning import Cleaned

__all__ = ["Place", "TextDifference", "comparison_data", "place_of", "text_differences"]


@dataclass(frozen=True)
class Place:
    """`text` is `whole[start:end]`, of the whole text as the user gave it."""

    text: str
    start: int
    end: int


@dataclass(frozen=True)
class TextDifference:
    """A `Difference`, with places for its Spans."""

    kind: str
    a: Place | None
    b: Place | None
    cost: float

    @property
    def label(self) -> str:
        """The kind and both phrases, safe to print: `number: "500 mg" vs "50 mg"`."""
        a, b = (f'"{clipped(side.text)}"' if side else "nothing" for side in (self.a, self.b))
        return f"{self.kind}: {a} vs {b}"


def place_of(text: Cleaned, start: int, end: int) -> Place:
    """The place in the original for these characters of the cleaned text."""
    start, end = text.locate(start, end)
    return Place(text.original[start:end], start, end)


def text_differences(
    differences: Iterable[Difference], a: Cleaned, b: Cleaned
) -> tuple[TextDifference, ...]:
    """The differences between the Docs of two cleaned texts."""
    return tuple(
        TextDifference(item.kind, _place(item.a, a), _place(item.b, b), float(item.cost))
        for item in differences
    )


def comparison_data(comparison: Comparison, a: Cleaned, b: Cleaned) -> dict[str, Any]:
    """`Comparison.to_dict`, with the user's own texts, and places in them."""

    def place(span: Span, text: Cleaned) -> dict[str, Any]:
        return asdict(place_of(text, span.start_char, span.end_char))

    return {
        **comparison.to_dict(),
        "a": a.original,
        "b": b.original,
        "matches": [
            {"a": place(item.a, a), "b": place(item.b, b), "similarity": float(item.similarity)}
            for item in comparison.matches
        ],
        "differences": list(map(asdict, text_differences(comparison.differences, a, b))),
    }


def _place(span: Span | None, text: Cleaned) -> Place | None:
    return None if span is None else place_of(text, span.start_char, span.end_char)
