"""The result of comparing two texts."""

from dataclasses import dataclass
from typing import Any

from spacy.tokens import Span

from spacy_structsim.compare.results import Findings
from spacy_structsim.quoting import clipped
from spacy_structsim.render.html import comparison_html
from spacy_structsim.render.page import fragment, page
from spacy_structsim.render.text import comparison_text

__all__ = ["Comparison"]


@dataclass(frozen=True, kw_only=True)
class Comparison(Findings):
    """The score that `method` gave the texts `a` and `b`, and the evidence for it."""

    method: str
    a: Span
    b: Span

    def to_dict(self) -> dict[str, Any]:
        """Plain data, fit for JSON. Offsets count characters from the start of `a` or `b`."""
        return {
            "method": self.method,
            "a": self.a.text,
            "b": self.b.text,
            "score": self.score,
            "verdict": self.verdict,
            "probability": self.probability,
            "decided_by": self.decided_by,
            "coverage": list(self.coverage),
            "matches": [
                {**self._places(match.a, match.b), "similarity": float(match.similarity)}
                for match in self.matches
            ],
            "differences": [
                {"kind": item.kind, **self._places(item.a, item.b), "cost": float(item.cost)}
                for item in self.differences
            ],
            "matrices": [
                {
                    "name": matrix.name,
                    "rows": list(matrix.rows),
                    "columns": list(matrix.columns),
                    "values": [list(map(float, row)) for row in matrix.values],
                }
                for matrix in self.matrices
            ],
        }

    def to_html(self) -> str:
        """A whole page, with no script, that loads nothing."""
        title = f"{clipped(self.a.text)} vs {clipped(self.b.text)}"
        return page(title, comparison_html(self, self.method, self.a, self.b))

    def _places(self, a: Span | None, b: Span | None) -> dict[str, Any]:
        return {"a": _place(a, self.a), "b": _place(b, self.b)}

    def __repr__(self) -> str:
        return (
            f"Comparison(method={self.method!r}, score={self.score:.3f}, verdict={self.verdict!r})"
        )

    def __str__(self) -> str:
        return comparison_text(self, self.method, self.a, self.b)

    def _repr_html_(self) -> str:
        return fragment(comparison_html(self, self.method, self.a, self.b))


def _place(span: Span | None, whole: Span) -> dict[str, Any] | None:
    if span is None:
        return None
    origin = whole.start_char
    return {"text": span.text, "start": span.start_char - origin, "end": span.end_char - origin}
