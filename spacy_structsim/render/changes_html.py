"""A diff as a page, with the versions side by side. All text is escaped."""

from collections.abc import Sequence

from spacy_structsim.render.changes import (
    FLAGGED,
    LINKS,
    STATUSES,
    Aside,
    ChangeRow,
    VersionCell,
    asides_of,
    reasons_of,
    runs_of,
    sections_of,
)
from spacy_structsim.render.page import safe

__all__ = ["changes_html"]

_LOOKS = {
    "changed": ("conflict", "≠"), "removed": ("conflict", "−"), "added": ("conflict", "+"),
    "unsure": ("gap", "?"), "reworded": ("wording", "≈"), "same": ("match", "="),
}  # fmt: skip
_STYLE = """
body:has(.ss-diff), .structsim:has(.ss-diff) { max-width: 76rem; }
.structsim .ss-diff { width: 100%; border-collapse: collapse; table-layout: fixed; }
.structsim .ss-diff :is(td, th) { padding: .45em .7em; text-align: left; vertical-align: top; }
.structsim .ss-diff td { border-top: 1px solid var(--ss-rule); }
.structsim .ss-diff thead td { border: 0; width: 9.5em; }
.structsim .ss-diff .ss-why td { border: 0; padding-top: 0; }
.structsim .ss-diff :is(del, ins) { padding: .08em .1em; border-radius: 3px; font-weight: 650; }
.structsim .ss-diff del { background: #e0503a38; text-decoration: line-through #e0503a99; }
.structsim .ss-diff ins { background: #2fa84f40; text-decoration: underline #2fa84f; }
.structsim summary { cursor: pointer; }
@media (max-width: 640px) {
  .structsim .ss-diff :is(tr, tbody, thead) { display: grid; grid-template-columns: 1fr 1fr; }
  .structsim .ss-diff :is(tr, td:first-child, [colspan]) { grid-column: 1 / 3; }
  .structsim .ss-diff td:first-child:empty { display: none; }
  .structsim .ss-diff td + td { border: 0; }
}
"""


def changes_html(rows: Sequence[ChangeRow], names: Sequence[str]) -> str:
    """What matters most comes first; then, folded, what is not flagged, and everything."""
    ranked, asides = sections_of(rows), asides_of(rows)
    unsure = sum(x.status == "unsure" for _, found in ranked for x in found)
    sure, links = sum(len(found) for _, found in ranked) - unsure, len(asides.get(LINKS, ()))
    headline = f"{sure or 'No'} change{'s' * (sure != 1)} of meaning"
    headline += f", {unsure:,} unsure" * bool(unsure)
    headline += f", {links:,} link target{'s' * (links > 1)}" * bool(links)
    counts = {status: sum(x.status == status for x in rows) for status in STATUSES}
    badges = " ".join(_badge(status, f"{n:,} ") for status, n in counts.items() if n)
    quiet = [x for x in rows if x.status == "reworded" or (x.moved and x.status == "same")]
    sections = [
        *((title, list(map(_cells, found)), True) for title, found in ranked),
        *((title, list(map(_aside, found)), title == LINKS) for title, found in asides.items()),
        ("Reworded or moved", list(map(_cells, quiet)), False),
        ("In the document's order", list(map(_cells, rows)), False),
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


def _table(rows: Sequence[str], names: Sequence[str]) -> str:
    heads = "".join(f'<th scope="col"><bdi>{safe(name)}</bdi></th>' for name in names)
    return (
        f'<table class="ss-diff"><thead><tr><td></td>{heads}</tr></thead>'
        f"<tbody>{''.join(rows)}</tbody></table>"
    )


def _cells(row: ChangeRow) -> str:
    badge = _badge(row.status) if row.status != "same" else '<span class="ss-note">same</span>'
    badge += '<div class="ss-note">moved</div>' * row.moved
    sides = "".join(
        f"<td>{_cell(row, side, tag) if side else ''}</td>"
        for side, tag in ((row.old, "del"), (row.new, "ins"))
    )
    why = "<br/>".join(map(safe, reasons_of(row) if row.status in FLAGGED else ()))
    why = why and f'<tr class="ss-why"><td></td><td colspan="2" class="ss-note">{why}</td></tr>'
    return f"<tr><td>{badge}</td>{sides}</tr>{why}"


def _aside(aside: Aside) -> str:
    sides = f"<td>{_marked(aside.old, 'del')}</td><td>{_marked(aside.new, 'ins')}</td>"
    return f'<tr><td class="ss-note">{safe(aside.new.where)}</td>{sides}</tr>'


def _marked(cell: VersionCell, tag: str) -> str:
    parts = (
        " " * text[0].isspace()
        + (f"<{tag}>{safe(text)}</{tag}>" if is_marked else safe(text))
        + " " * text[-1].isspace()
        for is_marked, text in runs_of(cell)
    )
    return f"<bdi>{''.join(parts)}</bdi>"


def _cell(row: ChangeRow, side: VersionCell, tag: str) -> str:
    text = _marked(side, tag)
    if row.status == "same" and not row.moved:
        return text
    origin = " · ".join(filter(None, (side.where, " › ".join(side.context))))
    return f'<div class="ss-note"><bdi>{safe(origin)}</bdi></div>{text}'
