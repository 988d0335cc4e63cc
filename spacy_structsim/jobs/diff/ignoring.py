"""What the user asks `diff` to leave out: patterns, CSS selectors, kinds of change, statuses."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from spacy_structsim.compare.results import CONFLICT_KINDS
from spacy_structsim.documents.elements import Document
from spacy_structsim.documents.mapped import MappedText
from spacy_structsim.documents.selectors import selects, without_elements
from spacy_structsim.errors import SettingsError
from spacy_structsim.jobs.arguments import as_pattern
from spacy_structsim.jobs.diff.results import Change
from spacy_structsim.jobs.diff.segments import Segment
from spacy_structsim.pipeline.settings import check_choice
from spacy_structsim.render.changes import QUIET

__all__ = ["KINDS", "ONLY", "Ignored", "ignored_in", "statuses_of"]

ONLY = {"added": ("added",), "removed": ("removed",), "changed": ("changed", "unsure")}
_OF_DIFFERENCES = (*CONFLICT_KINDS, "link", "context", "order", "numbering", "tracking", "state")
KINDS = (*_OF_DIFFERENCES, "added", "removed", "moved")
_NO_PATTERN = re.compile(r"[.#][A-Za-z_-][\w-]*(?:[ >.#,]+[\w-]+)*")  # ".ad" would match "had"
_GONE = "…"


@dataclass(frozen=True)
class Ignored:
    """The parts of the text and of the markup, and the kinds of change, that do not count."""

    patterns: tuple[re.Pattern[str], ...] = ()
    selectors: tuple[str, ...] = ()
    kinds: frozenset[str] = frozenset()

    def document(self, document: Document) -> Document:
        """Without the elements that a selector matches."""
        return without_elements(document, self.selectors) if self.selectors else document

    def cut_out(self, segments: list[Segment]) -> list[Segment]:
        """Without what a pattern matches. A segment left with no word stays only as a context."""
        for pattern in self.patterns:
            for segment in segments:
                _cut_out(pattern, segment)
        contexts = {over for x in segments for over in (x.heading, x.lead, x.owner)}
        return (
            [x for x in segments if x.key != _GONE or x in contexts] if self.patterns else segments
        )

    def change(self, change: Change) -> Change | None:
        """Without the differences of those kinds; None if they were all there was to it."""
        if change.status in self.kinds:
            return None
        kinds = self.kinds.intersection(_OF_DIFFERENCES)
        kept = tuple(x for x in change.differences if x.kind not in kinds)
        is_trimmed = len(kept) < len(change.differences)
        if change.flagged and is_trimmed and all(x.kind in QUIET for x in kept):
            return None
        return replace(change, differences=kept, moved=change.moved and "moved" not in self.kinds)


def ignored_in(ignore: Any, documents: Sequence[Document]) -> Ignored:
    """Sort the values of `ignore`. A prefix decides; else a kind, a selector, or a pattern."""
    found: dict[str, list[Any]] = {"re": [], "css": [], "kind": []}
    for value in _each(ignore):
        sort, _, rest = value.partition(":") if isinstance(value, str) else ("re", "", value)
        if sort not in found or not rest:
            sort, rest = _sort_of(value, documents), value
        found[sort].append(rest)
    kinds = [_singular(kind) for kind in found["kind"]]
    for kind in kinds:
        check_choice("kind of change", kind, KINDS)
    patterns = (as_pattern(value, "ignore") for value in found["re"])
    return Ignored(tuple(filter(None, patterns)), tuple(found["css"]), frozenset(kinds))


def statuses_of(only: Any) -> frozenset[str]:
    """The statuses that `only` stands for. What is unsure may have changed."""
    names = [x.strip().lower() for value in _each(only) for x in str(value).split(",")]
    for name in names:
        check_choice("value of only", name, ONLY)
    return frozenset(status for name in names for status in ONLY[name])


def _each(values: Any) -> list[Any]:
    is_many = isinstance(values, Iterable) and not isinstance(values, str | bytes)
    return list(values) if is_many else [values] * (values is not None)


def _singular(kind: str) -> str:
    return kind.lower().removesuffix("s")


def _sort_of(value: str, documents: Sequence[Document]) -> str:
    if not value.strip():
        raise SettingsError("ignore is empty. Give a pattern, a CSS selector or a kind of change.")
    if value.islower() and _singular(value) in KINDS:
        return "kind"
    is_selector = _NO_PATTERN.fullmatch(value) or any(selects(x, value) for x in documents)
    return "css" if is_selector else "re"


def _cut_out(pattern: re.Pattern[str], segment: Segment) -> None:
    """A pattern reads a field as its label, a colon and its value."""
    offset = len(segment.label) + 2 if segment.label else 0
    words = f"{segment.label.text}: {segment.text.text}" if offset else segment.text.text
    if not (spans := [x.span() for x in pattern.finditer(words) if x[0]]):
        return
    extent = segment.extent
    label = segment.label.edited((i, min(k, offset - 2), "") for i, k in spans if i < offset - 2)
    text = segment.text.edited((max(0, i - offset), k - offset, "") for i, k in spans if k > offset)
    text = text.replaced(r"(?<= ) +| +(?=[.,;:]$)|\(\)").strip()
    segment.label = label.strip()
    segment.reword(text if any(map(str.isalnum, text.text)) else MappedText.made(_GONE, extent))
