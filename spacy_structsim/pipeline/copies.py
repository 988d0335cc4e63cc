"""The copy of a Doc that the methods read in its place, and the way back to its own tokens.

There is one if cleaning changes the Doc's text, or if some of its tokens are merged:

    Doc       0 The   1 ␣   2 old dog   3 is   4 n’t
    copy      The     old     dog       is     n't
    firsts    0       2       2         3      4
    ends      1       3       3         4      5
"""

from bisect import bisect_left, bisect_right
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from spacy_structsim.compare.results import Difference, Findings, Match

__all__ = ["Copy", "on_own_tokens"]

_Finding = TypeVar("_Finding", Match, Difference)


class Copy(NamedTuple):
    """Token `i` of `doc` stands for the original's tokens from `firsts[i]` up to `ends[i]`."""

    doc: Doc
    firsts: list[int]
    ends: list[int]

    @classmethod
    def from_data(cls, vocab: Any, data: dict[str, Any]) -> "Copy":
        """From `firsts`, `ends`, and the arguments of `Doc` that have an item for each token."""
        if vocab.in_memory_zone:  # the original may outlast the zone, and the copy lives as long
            vocab = Vocab(lex_attr_getters=vocab.lex_attr_getters)
        columns: dict[str, Any] = {name: list(column) for name, column in data.items()}
        firsts, ends = columns.pop("firsts"), columns.pop("ends")
        return cls(Doc(vocab, **columns), firsts, ends)

    def then(self, other: "Copy") -> "Copy":
        """A copy of this copy, as one of the original."""
        firsts, ends = (
            [self.firsts[i] for i in other.firsts],
            [self.ends[i - 1] for i in other.ends],
        )
        return Copy(other.doc, firsts, ends)

    def bounds(self, start: int, end: int) -> tuple[int, int]:
        """The tokens of the copy that stand for any of these tokens of the original."""
        first = bisect_right(self.ends, start)
        return first, max(first, bisect_left(self.firsts, end)) if start < end else first


def on_own_tokens(
    found: Findings, a: Span, b: Span, copies: tuple[Copy | None, Copy | None]
) -> Findings:
    """Findings on the copies of `a` and `b`, moved to the tokens that hold their words."""

    def placed(span: Span | None, own: Span, copy: Copy | None) -> Span | None:
        if span is None or copy is None:
            return span
        start = max(own.start, copy.firsts[span.start]) if span.start < len(copy.doc) else own.end
        return own.doc[start : min(own.end, copy.ends[span.end - 1]) if len(span) else start]

    def moved(item: _Finding) -> _Finding:
        spans: dict = {"a": placed(item.a, a, copies[0]), "b": placed(item.b, b, copies[1])}
        return replace(item, **spans)

    matches: dict[tuple[int, ...], Match] = {}
    for match in sorted(map(moved, found.matches), key=lambda x: (x.a.start, x.similarity)):
        matches.setdefault((match.a.start, match.a.end, match.b.start, match.b.end), match)
    return replace(
        found, matches=tuple(matches.values()), differences=tuple(map(moved, found.differences))
    )
