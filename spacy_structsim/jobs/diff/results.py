"""What `diff` gives: each sentence of two versions, with what became of it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from spacy_structsim.compare.results import Difference
from spacy_structsim.jobs.places import Place
from spacy_structsim.render.changes import (
    FLAGGED,
    STATUSES,
    ChangeRow,
    Marks,
    Reason,
    VersionCell,
    changed_words,
)
from spacy_structsim.render.changes_html import changes_html
from spacy_structsim.render.changes_text import changes_text
from spacy_structsim.render.page import fragment, page

__all__ = ["Change", "DiffResult", "Excerpt"]


@dataclass(frozen=True)
class Excerpt(Place):
    """A sentence, a heading, an item, a value or code; in a split or a merge, several sentences.

    Lines count from 1, and only a PDF gives a `page`. `context` has what stands over it: its
    heading and lead-in, and a value's record and keys.
    """

    line: int
    page: int | None = None
    context: tuple[str, ...] = ()


@dataclass(frozen=True)
class Change:
    """`status` is "same", "reworded", "changed", "unsure", "added" or "removed".

    Of each difference, `a` is a place in the old version and `b` one in the new.
    """

    status: str
    old: Excerpt | None
    new: Excerpt | None
    moved: bool = False
    differences: tuple[Difference[Place], ...] = ()

    @property
    def flagged(self) -> bool:
        """Whether the meaning has changed, or may have."""
        return self.status in FLAGGED

    def to_dict(self) -> dict[str, Any]:
        """Plain data, fit for JSON."""
        data = {**asdict(self), "differences": list(map(asdict, self.differences))}
        for side in filter(None, (data["old"], data["new"])):
            side["context"] = list(side["context"])
        return data


@dataclass(frozen=True, repr=False)
class DiffResult:
    """Every part of both versions, once, in the new version's order.

    `ignored` counts the flagged changes that `ignore` and `only` have taken out.
    """

    changes: tuple[Change, ...]
    ignored: int = 0

    @property
    def flagged(self) -> tuple[Change, ...]:
        """Those that are changed, unsure, added or removed."""
        return tuple(change for change in self.changes if change.flagged)

    @property
    def counts(self) -> dict[str, int]:
        """How many changes have each status."""
        found = Counter(change.status for change in self.changes)
        return {status: found[status] for status in STATUSES}

    @property
    def summary(self) -> str:
        """The counts, in words."""
        counts = ", ".join(f"{n:,} {status}" for status, n in self.counts.items() if n)
        moved = sum(change.moved for change in self.changes)
        more = f"; {moved:,} moved" * bool(moved) + f"; {self.ignored:,} ignored" * bool(
            self.ignored
        )
        return (counts or "Nothing to show") + more

    def to_dict(self) -> dict[str, Any]:
        """Plain data, fit for JSON."""
        return {"counts": self.counts, "changes": [change.to_dict() for change in self.changes]}

    def to_text(self, everything: bool = False, *, color: bool = False) -> str:
        """What is flagged, the gravest first, and what has moved or is renumbered.

        Args:
            everything: Whether to show the other parts too.
            color: Whether changed words are marked by a terminal's colours, and not by brackets.
        """
        rows = list(map(_row, self.changes))
        return f"{changes_text(rows, everything, color)}{self.summary}"

    def to_html(self, names: Sequence[str] = ("Old", "New")) -> str:
        """A whole page, with no script, that loads nothing.

        Args:
            names: The headings of its two columns.
        """
        return page(f"Diff: {self.summary}", changes_html(list(map(_row, self.changes)), names))

    def _repr_html_(self) -> str:
        return fragment(changes_html(list(map(_row, self.changes)), ("Old", "New")))

    def __iter__(self) -> Iterator[Change]:
        return iter(self.changes)

    def __len__(self) -> int:
        return len(self.changes)

    def __repr__(self) -> str:
        return f"DiffResult({self.summary})"

    def __str__(self) -> str:
        return self.to_text()


def _row(change: Change) -> ChangeRow:
    old, new = change.old, change.new
    is_edited = old and new and change.status != "same"
    marks = changed_words(old.text, new.text) if old and new and is_edited else ((), ())
    reasons = [
        Reason(x.kind, x.a.text if x.a else "", x.b.text if x.b else "", x.label)
        for x in change.differences
    ]
    return ChangeRow(
        change.status, change.moved, _side(old, marks[0]), _side(new, marks[1]), reasons
    )


def _side(whole: Excerpt | None, marks: Marks) -> VersionCell | None:
    if whole is None:
        return None
    where = f"page {whole.page}" if whole.page else f"line {whole.line}"
    return VersionCell(whole.text, marks, where, whole.context)
