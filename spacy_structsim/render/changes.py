"""Two versions' changes as text, and side by side as HTML. All text is escaped."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from spacy_structsim.quoting import clipped
from spacy_structsim.render.claims import marked_text
from spacy_structsim.render.page import safe

__all__ = ["FLAGGED", "STATUSES", "ChangeRow", "VersionCell", "changes_html", "changes_text"]

_LOOKS = {
    "changed": ("conflict", "≠"), "removed": ("conflict", "−"), "added": ("conflict", "+"),
    "unsure": ("gap", "?"), "reworded": ("wording", "≈"), "same": ("match", "="),
}  # fmt: skip
STATUSES = tuple(_LOOKS)
FLAGGED = STATUSES[:4]
_LONGEST = 1_000  # characters of a side in a terminal
_MOST_REASONS = 8
_STYLE = """
body:has(.ss-diff), .structsim:has(.ss-diff) { max-width: 76rem; }
.structsim .ss-diff { width: 100%; border-collapse: collapse; table-layout: fixed; }
.structsim .ss-diff :is(td, th) { padding: .45em .7em; text-align: left; vertical-align: top; }
.structsim .ss-diff td { border-top: 1px solid var(--ss-rule); }
.structsim .ss-diff th:first-child { width: 9.5em; }
.structsim .ss-diff .ss-why td { border: 0; padding-top: 0; }
.structsim summary { cursor: pointer; }
@media (max-width: 640px) {
  .structsim .ss-diff :is(tr, tbody, thead) { display: grid; grid-template-columns: 1fr 1fr; }
  .structsim .ss-diff :is(tr, td:first-child, [colspan]) { grid-column: 1 / 3; }
  .structsim .ss-diff :is(th:first-child, td:first-child:empty) { display: none; }
  .structsim .ss-diff td + td { border: 0; }
}
"""


class VersionCell(NamedTuple):
    """A part of one version, with ranges of characters to mark, and what stands over it."""

    text: str
    marks: Sequence[tuple[int, int]]
    where: str
    context: Sequence[str]


class ChangeRow(NamedTuple):
    """One change, and its differences in words."""

    status: str
    moved: bool
    old: VersionCell | None
    new: VersionCell | None
    reasons: Sequence[str]


def changes_text(rows: Sequence[ChangeRow], everything: bool) -> str:
    """In the document's order. A run of rows that only moved is shown by its first."""
    blocks = []
    for only_moved, run in groupby(rows, lambda x: x.moved and x.status not in FLAGGED):
        found = [x for x in run if everything or only_moved or x.status in FLAGGED]
        if only_moved and not everything:
            more = [f"    and {len(found) - 1:,} more"] * (len(found) > 1)
            blocks.append([*_lines(found[0]._replace(reasons=())), *more])
        else:
            blocks += (list(_lines(row)) for row in found)
    return "".join("\n".join(lines) + "\n\n" for lines in blocks)


def _lines(row: ChangeRow) -> Iterator[str]:
    sides = [side for side in (row.old, row.new) if side]
    where = " -> ".join(dict.fromkeys(side.where for side in sides))
    context = clipped(" > ".join(sides[-1].context), 120)
    yield f"{row.status}{', moved' * row.moved}  {where}{f'  ({context})' * bool(context)}"
    if row.status == "same":
        yield f"    {clipped(sides[-1].text, _LONGEST)}"
        return
    for sign, side in (("-", row.old), ("+", row.new)):
        if side:
            yield f"  {sign} {clipped(side.text, _LONGEST)}"
    yield from (f"    {reason}" for reason in _reasons(row))


def _reasons(row: ChangeRow) -> list[str]:
    more = len(row.reasons) - _MOST_REASONS
    return [*row.reasons[:_MOST_REASONS], *[f"and {more:,} more"] * (more > 0)]


def changes_html(rows: Sequence[ChangeRow], names: Sequence[str]) -> str:
    """Changes of meaning first; then, folded, what was reworded or moved, and everything."""
    sure = [x for x in rows if x.status in FLAGGED and x.status != "unsure"]
    unsure = [x for x in rows if x.status == "unsure"]
    quiet = [x for x in rows if x.status == "reworded" or (x.moved and x.status == "same")]
    headline = f"{len(sure) or 'No'} change{'s' * (len(sure) != 1)} of meaning"
    headline += f", {len(unsure):,} unsure" * bool(unsure)
    counts = {status: sum(x.status == status for x in rows) for status in STATUSES}
    badges = " ".join(_badge(status, f"{n:,} ") for status, n in counts.items() if n)
    sections = [
        ("Changed, added or removed", sure, True),
        ("Unsure: read these", unsure, True),
        ("Reworded or moved", quiet, False),
        ("Both versions in full", rows, False),
    ]
    return (
        f"<style>{' '.join(_STYLE.split())}</style>"
        f'<div class="ss-head"><span class="ss-score" role="heading" aria-level="1">{headline}'
        f'</span></div><div class="ss-head">{badges}</div>'
        + "".join(
            f'<details{" open" * is_open}><summary class="ss-title">{title} ({len(found):,})'
            f"</summary>{_table(found, names)}</details>"
            for title, found, is_open in sections
            if found
        )
    )


def _badge(status: str, count: str = "") -> str:
    look, sign = _LOOKS[status]
    return f'<span class="ss-verdict ss-{look}">{sign} {count}{status}</span>'


def _table(rows: Sequence[ChangeRow], names: Sequence[str]) -> str:
    heads = "".join(f'<th scope="col"><bdi>{safe(name)}</bdi></th>' for name in names)
    return (
        f'<table class="ss-diff"><thead><tr><th scope="col">Status</th>{heads}</tr></thead>'
        f"<tbody>{''.join(map(_cells, rows))}</tbody></table>"
    )


def _cells(row: ChangeRow) -> str:
    badge = _badge(row.status) if row.status != "same" else '<span class="ss-note">same</span>'
    badge += '<div class="ss-note">moved</div>' * row.moved
    sides = "".join(f"<td>{_cell(row, side) if side else ''}</td>" for side in (row.old, row.new))
    why = "<br/>".join(map(safe, _reasons(row) if row.status in FLAGGED else ()))
    why = why and f'<tr class="ss-why"><td></td><td colspan="2" class="ss-note">{why}</td></tr>'
    return f"<tr><td>{badge}</td>{sides}</tr>{why}"


def _cell(row: ChangeRow, side: VersionCell) -> str:
    text = marked_text(side.text, side.marks, _LOOKS[row.status][0])
    if row.status == "same" and not row.moved:
        return text
    origin = " · ".join(filter(None, (side.where, " › ".join(side.context))))
    return f'<div class="ss-note"><bdi>{safe(origin)}</bdi></div>{text}'
