"""The words that make a figure a bound or an estimate: "no more than 5", "5 or more", "about 5"."""

from collections.abc import Sequence
from typing import NamedTuple

from spacy_structsim.lexicon.wordlists import word_table

__all__ = ["Bound", "bound_of", "opens_bound"]

_BEFORE = word_table("quantities", "bounds")
_AFTER = word_table("quantities", "bounds after")
_LONGEST = 3  # tokens


class Bound(NamedTuple):
    """`sign` is <, ≤, >, ≥, ~ (about), ~< (nearly) or empty. Its tokens are `start` to `end`."""

    sign: str
    start: int
    end: int


def bound_of(tokens: Sequence[str], start: int, end: int) -> Bound:
    """The bound of the figure at these of the lower-case tokens.

    >>> bound_of(["no", "more", "than", "5"], 3, 4), bound_of(["5", "or", "more"], 0, 1).sign
    (Bound(sign='≤', start=0, end=3), '≥')
    """
    for first in range(max(0, start - _LONGEST), start):
        if sign := _BEFORE.get(" ".join(tokens[first:start])):
            return Bound(sign, first, start)
    if sign := _AFTER.get(" ".join(tokens[end : end + 2])):
        return Bound(sign, end, end + 2)
    return Bound("", start, start)


def opens_bound(tokens: Sequence[str], i: int) -> int:
    """Where the figure would start if a bound starts at token `i`, or else 0."""
    ends = range(i + _LONGEST, i, -1)
    return next((end for end in ends if " ".join(tokens[i:end]) in _BEFORE), 0)
