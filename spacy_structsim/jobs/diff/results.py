"""What `diff` gives: each sentence of two versions, with what became of it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from spacy_structsim.compare.results import Difference
from spacy_structsim.jobs.places import Place, marks_in
from spacy_structsim.render.changes import (
    FLAGGED,
    STATUSES,
    ChangeRow,
    VersionCell,
    changes_html,
    changes_text,
)
from spacy_structsim.render.page import fragment, page

__all__ = ["Change", "DiffResult", "Excerpt"]

_SLIGHT = 0.02  # the cost under which a difference of wording is not shown beside graver ones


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
    """Every part of both versions, once, in the new version's order."""

    changes: tuple[Change, ...]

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
        return (counts or "Both versions are empty") + f"; {moved:,} moved" * bool(moved)

    def to_dict(self) -> dict[str, Any]:
        """Plain data, fit for JSON."""
        return {"counts": self.counts, "changes": [change.to_dict() for change in self.changes]}

    def to_text(self, everything: bool = False) -> str:
        """What is flagged or has moved, for a terminal.

        Args:
            everything: Whether to show the other parts too.
        """
        rows = list(map(_row, self.changes))
        return f"{changes_text(rows, everything)}{self.summary}"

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
    shown = [x for x in change.differences if x.kind != "wording" or x.cost >= _SLIGHT]
    shown = shown or list(change.differences)
    old = _side(change.old, [x.a for x in shown])
    new = _side(change.new, [x.b for x in shown])
    return ChangeRow(change.status, change.moved, old, new, [x.label for x in shown])


def _side(whole: Excerpt | None, places: list[Place | None]) -> VersionCell | None:
    if whole is None:
        return None
    where = f"page {whole.page}" if whole.page else f"line {whole.line}"
    return VersionCell(whole.text, marks_in(whole, places), where, whole.context)
