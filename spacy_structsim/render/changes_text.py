"""A diff for a terminal. Changed words are in colour, or else in brackets, as git has them."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from spacy_structsim.quoting import clipped
from spacy_structsim.render.changes import (
    FLAGGED,
    LINKS,
    Aside,
    ChangeRow,
    VersionCell,
    asides_of,
    reasons_of,
    runs_of,
    sections_of,
)

__all__ = ["changes_text"]

_BRACKETS = {"-": "[-{}-]", "+": "{{+{}+}}"}
_COLOURS = {"-": "\x1b[1;4;31m{}\x1b[0m", "+": "\x1b[1;4;32m{}\x1b[0m"}
_LONGEST = 400  # characters of a run of words, marked or not
_MOST_NUMBERS = 12


def changes_text(rows: Sequence[ChangeRow], everything: bool, color: bool) -> str:
    """What matters most comes first, and what is not flagged last."""
    styles, asides = _COLOURS if color else _BRACKETS, asides_of(rows)
    sections = [
        (title, len(found), [_lines(row, styles) for row in found])
        for title, found in sections_of(rows)
    ]
    for title, found in asides.items():
        lines = _numbers(found) if title == "Renumbered" else _addresses(found, styles)
        sections.append((title + ", not flagged" * (title != LINKS), len(found), [lines]))
    if quiet := list(_quiet(rows, everything, styles)):
        count = sum(x.status not in FLAGGED and (everything or x.moved) for x in rows)
        sections.append((f"{'The rest' if everything else 'Moved'}, not flagged", count, quiet))
    heading = "\x1b[1m{}\x1b[0m" if color else "{}"
    return "".join(
        heading.format(f"== {title} ({count:,})")
        + "\n\n"
        + "".join("\n".join(lines) + "\n\n" for lines in blocks)
        for title, count, blocks in sections
    )


def _quiet(
    rows: Sequence[ChangeRow], everything: bool, styles: dict[str, str]
) -> Iterator[list[str]]:
    """A run of rows that only moved is shown by its first."""
    for has_moved, run in groupby(rows, lambda x: x.moved and x.status not in FLAGGED):
        found = [x for x in run if x.status not in FLAGGED]
        if everything:
            yield from (_lines(row, styles) for row in found)
        elif has_moved:
            more = [f"    and {len(found) - 1:,} more"] * (len(found) > 1)
            yield [*_lines(found[0], styles), *more]


def _lines(row: ChangeRow, styles: dict[str, str]) -> list[str]:
    sides = [side for side in (row.old, row.new) if side]
    where = " -> ".join(dict.fromkeys(side.where for side in sides))
    context = clipped(" > ".join(sides[-1].context), 120)
    head = f"{row.status}{', moved' * row.moved}  {where}{f'  ({context})' * bool(context)}"
    if row.status == "same":
        return [head, f"    {clipped(sides[-1].text, _LONGEST)}"]
    texts = [f"  {x} {_marked(y, styles[x])}" for x, y in (("-", row.old), ("+", row.new)) if y]
    return [head, *texts, *(f"    {reason}" for reason in reasons_of(row))]


def _marked(cell: VersionCell, style: str) -> str:
    longest = _LONGEST if cell.marks else 3 * _LONGEST
    return "".join(
        " " * text[0].isspace()
        + (style if is_marked else "{}").format(clipped(text, longest))
        + " " * (text[-1].isspace() and not text.isspace())
        for is_marked, text in runs_of(cell)
    )


def _addresses(asides: list[Aside], styles: dict[str, str]) -> list[str]:
    return [
        line
        for old, new in asides
        for line in (
            clipped(new.where, 120),
            *(f"  {x} {_marked(y, styles[x])}" for x, y in (("-", old), ("+", new)) if y.text),
        )
    ]


def _numbers(asides: list[Aside]) -> list[str]:
    shown = [f"{clipped(old.text)} -> {clipped(new.text)}" for old, new in asides[:_MOST_NUMBERS]]
    more = len(asides) - len(shown)
    return [", ".join(shown) + f", and {more:,} more" * (more > 0)]
