"""Clauses and items that have another number. That is shown, and is no change of meaning."""

import re
from collections import Counter
from collections.abc import Sequence

from spacy_structsim.compare.results import Difference
from spacy_structsim.documents.mapped import Range
from spacy_structsim.jobs.diff.judging import SAME, Assessment
from spacy_structsim.jobs.diff.pairing import Edit
from spacy_structsim.jobs.diff.segments import Segment

__all__ = ["by_number", "renumbered"]

_REACH = 80  # characters before a segment, with any markup
_LIST_MARK = re.compile(r"(?m)^[ \t>]*\(?(\d{1,3}|[a-z]|[ivx]{2,5})[.)][ \t*_]+\Z")


def renumbered(edits: Sequence[Edit]) -> dict[str, str]:
    """The new number of each clause whose old number was its own."""
    numbers = [(x.old[0].number, x.new[0].number) for x in edits]
    counts = Counter(old for old, _ in numbers)
    return {old: new for old, new in numbers if old and new and counts[old] == 1}


def by_number(edit: Edit, old: str, new: str) -> Assessment:
    """The edit's own numbers in the two originals, if they differ."""
    a, b = _number(edit.old[0], old), _number(edit.new[0], new)
    if a and b and old[slice(*a)] != new[slice(*b)]:
        return Assessment("same", (Difference("numbering", a, b),))
    return SAME


def _number(segment: Segment, original: str) -> Range | None:
    start, end = segment.extent
    first = max(0, start - _REACH)
    if not segment.number:
        found = _LIST_MARK.search(original, first, start)
        return found.span(1) if found else None
    at = original.rfind(
        segment.number, first, end if segment.kind == "heading" and segment.shown else start
    )
    return (at, at + len(segment.number)) if at >= 0 else None
