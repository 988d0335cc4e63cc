"""The alignment as two columns of phrases in text order, joined by lines.

dog ──╮╭── man
bit ──┼┼── bit        Rows have a fixed height, so the lines need no script,
man ──╯╰── dog        and the figure fits any width.
"""

from collections.abc import Sequence
from typing import NamedTuple

from spacy.tokens import Span

from spacy_structsim.compare.results import Difference, Match
from spacy_structsim.quoting import clipped
from spacy_structsim.render.digest import severity
from spacy_structsim.render.marked import number_badge
from spacy_structsim.render.page import safe

__all__ = ["alignment_figure"]

_ROW = 30  # pixels, as in styles.css
_MOST_MATCHES = 20
_Place = tuple[int, int]


class _Link(NamedTuple):
    ends: tuple[Span | None, Span | None]
    look: str
    similarity: float | None = None


def alignment_figure(matches: Sequence[Match], differences: Sequence[Difference]) -> str:
    """Solid lines join matches. Dashed ones join differences whose words match nothing."""
    links = [_Link((m.a, m.b), "match", m.similarity) for m in _chosen(matches, differences)]
    hidden = len(matches) - len(links)
    for item in differences:
        ends = item.a, item.b
        if not any(any(map(_overlap, ends, link.ends)) for link in links):
            links.append(_Link(ends, severity(item)))
    if not any(all(link.ends) for link in links):
        return ""
    left, right = (_rows(links, side) for side in (0, 1))
    height = _ROW * max(len(left), len(right))
    paths = []
    for link in links:
        a, b = link.ends
        if a and b:
            y, z = (
                _ROW * (list(rows).index(_place(end)) + 0.5)
                for rows, end in ((left, a), (right, b))
            )
            paths.append(f'<path class="ss-{link.look}" d="M0 {y}C50 {y} 50 {z} 100 {z}"/>')
    spoken = "; ".join(
        f"{clipped(a.text)} with {clipped(b.text)}" for (a, b), *_ in links if a and b
    )
    more = f'<div class="ss-note">and {hidden:,} more matches</div>' if hidden else ""
    return (
        f'<div class="ss-links"><div class="ss-left">{_column(left, 0, differences)}</div>'
        f'<svg role="img" aria-label="{safe(spoken)}" viewBox="0 0 100 {height}" '
        f'style="height:{height}px" preserveAspectRatio="none">{"".join(paths)}</svg>'
        f"<div>{_column(right, 1, differences)}</div></div>{more}"
    )


def _chosen(matches: Sequence[Match], differences: Sequence[Difference]) -> list[Match]:
    """Of many matches, those nearest to a difference."""
    starts = [item.a.start for item in differences if item.a] or [0]
    nearest = sorted(matches, key=lambda match: min(abs(match.a.start - i) for i in starts))
    return nearest[:_MOST_MATCHES]


def _rows(links: list[_Link], side: int) -> dict[_Place, tuple[Span, _Link]]:
    """One row for each phrase, though it may have several links."""
    rows = {_place(end): (end, link) for link in reversed(links) if (end := link.ends[side])}
    return {place: rows[place] for place in sorted(rows)}


def _column(
    rows: dict[_Place, tuple[Span, _Link]], side: int, differences: Sequence[Difference]
) -> str:
    cells = []
    for span, link in rows.values():
        words = safe(clipped(span.text))
        notes = [
            number_badge(k, item)
            for k, item in enumerate(differences)
            if _overlap(span, item.b if side else item.a)
        ]
        if side and link.similarity is not None and link.similarity < 1:
            notes.append(f'<span class="ss-note" title="similarity">{link.similarity:.2f}</span>')
        cells.append(
            f'<div class="ss-row"><bdi class="ss-phrase ss-{link.look}" title="{words}">{words}'
            f"</bdi>{''.join(notes)}</div>"
        )
    return "".join(cells)


def _place(span: Span) -> _Place:
    return span.start, span.end


def _overlap(a: Span | None, b: Span | None) -> bool:
    return a is not None and b is not None and a.start < b.end and b.start < a.end
