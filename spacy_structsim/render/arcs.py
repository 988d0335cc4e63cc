"""Labelled arcs between words, as displaCy's manual "dep" data.

displaCy escapes a word's text but neither its tag nor an arc's label, so those are escaped here.
"""

from bisect import bisect_right
from collections.abc import Iterable, Mapping
from html import escape
from itertools import pairwise
from typing import Any

from spacy.tokens import Span

from spacy_structsim.quoting import printable
from spacy_structsim.structure.links.model import WALL

__all__ = ["arc_figures"]

_WALL_WORD = {"text": "LEFT-WALL", "tag": ""}


def _figure_starts(span: Span, arcs: list[tuple[str, int, int]]) -> list[int]:
    """The sentence starts that no arc passes over."""
    reach: dict[int, int] = {}
    for _, source, target in arcs:
        if source != WALL:
            left, right = sorted((source, target))
            reach[left] = max(right, reach.get(left, 0))
    starts, furthest = [], -1
    for token in span:
        if token.i == span.start or (token.is_sent_start and token.i > furthest):
            starts.append(token.i)
        furthest = max(furthest, reach.get(token.i, -1))
    return starts


def _figure(
    span: Span, arcs: list[tuple[str, int, int]], tags: Mapping[int, str]
) -> dict[str, Any]:
    ends = {end for _, source, target in arcs for end in (source, target)}
    words = [dict(_WALL_WORD)] if WALL in ends else []
    columns = {WALL: 0}
    for token in span:
        if not token.text.isspace() or token.i in ends:
            columns[token.i] = len(words)
            tag = escape(printable(tags.get(token.i, "")))
            words.append({"text": printable(token.text), "tag": tag})
    drawn = [
        {
            "start": columns[min(source, target)],
            "end": columns[max(source, target)],
            "label": escape(printable(label)),
            "dir": "right" if source < target else "left",
        }
        for label, source, target in arcs
    ]
    return {"words": words, "arcs": drawn}


def arc_figures(
    span: Span, arcs: Iterable[tuple[str, int, int]], tags: Mapping[int, str]
) -> list[dict[str, Any]]:
    """One figure to a sentence, or to several that an arc joins.

    An arc is a label, the index of its source token or `WALL`, and that of its target.
    """
    # displaCy would draw a repeated arc over itself, and fails on one from a word to itself.
    distinct = [arc for arc in dict.fromkeys(arcs) if arc[1] != arc[2]]
    starts = _figure_starts(span, distinct)
    groups: list[list[tuple[str, int, int]]] = [[] for _ in starts]
    for arc in distinct:
        groups[bisect_right(starts, arc[2]) - 1].append(arc)
    return [
        _figure(span.doc[start:end], group, tags)
        for (start, end), group in zip(pairwise([*starts, span.end]), groups, strict=True)
    ]
