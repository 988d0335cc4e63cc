"""What the views of a diff share: its rows, their order, and the words that are marked in them."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import groupby
from typing import NamedTuple

__all__ = [
    "FLAGGED",
    "LINKS",
    "QUIET",
    "STATUSES",
    "Aside",
    "ChangeRow",
    "Marks",
    "Reason",
    "VersionCell",
    "asides_of",
    "changed_words",
    "differing_runs",
    "reasons_of",
    "runs_of",
    "sections_of",
]

STATUSES = ("changed", "removed", "added", "unsure", "reworded", "same")
FLAGGED = STATUSES[:4]
LINKS = "Link targets"
QUIET = {"numbering": "Renumbered", "tracking": "Tracking parameters"}
_ASIDES = {"link": LINKS, **QUIET}
_GRAVE = frozenset({"number", "modality", "role_swap", "direction", "entity", "negation", "state"})
_SECTIONS = (
    "Numbers, duties, parties and negations", "Other changes of meaning", "Added or removed",
    "Unsure: read these",
)  # fmt: skip
_TOKEN = re.compile(r"\w+(?:[.,'’]\w+)*|\S")
_MOST_TOKENS = 1_500  # between the first and the last that differ; aligning them is quadratic
_MOST_REASONS = 8

Marks = Sequence[tuple[int, int]]


class VersionCell(NamedTuple):
    """A part of one version, with ranges of characters to mark, and what stands over it."""

    text: str
    marks: Marks
    where: str
    context: Sequence[str]


class Reason(NamedTuple):
    """A difference: its kind, its words in each version, and all that as one label."""

    kind: str
    old: str
    new: str
    label: str


class ChangeRow(NamedTuple):
    """One change."""

    status: str
    moved: bool
    old: VersionCell | None
    new: VersionCell | None
    reasons: Sequence[Reason]


class Aside(NamedTuple):
    """One target or number that has given way to another, and all the places where it has."""

    old: VersionCell
    new: VersionCell


def sections_of(rows: Sequence[ChangeRow]) -> list[tuple[str, list[ChangeRow]]]:
    """The flagged rows by what matters most, but for those in which only a link has changed.

    A new name tends to recur throughout, so it ends its section.
    """
    found: list[list[ChangeRow]] = [[] for _ in _SECTIONS]
    for row in rows:
        kinds = {x.kind for x in row.reasons}
        if row.status == "unsure" and not (kinds and kinds <= _ASIDES.keys()):
            found[0 if kinds & _GRAVE else 3].append(row)
        elif row.status == "changed":
            found[not kinds & _GRAVE].append(row)
        elif row.status in ("added", "removed"):
            found[2].append(row)
    found[0].sort(key=lambda x: (_GRAVE & {y.kind for y in x.reasons} == {"entity"}, x.status))
    return [(title, some) for title, some in zip(_SECTIONS, found, strict=True) if some]


def asides_of(rows: Sequence[ChangeRow]) -> dict[str, list[Aside]]:
    """Link targets, numbering and tracking parameters, by title. Equal changes are told once."""
    places: dict[str, dict[tuple[str, str], list[str]]] = {title: {} for title in _ASIDES.values()}
    for row in rows:
        for x in (x for x in row.reasons if x.kind in _ASIDES):
            where = row.new.where if row.new else ""
            places[_ASIDES[x.kind]].setdefault((x.old, x.new), []).append(where)
    return {
        title: [_aside(*texts, wheres) for texts, wheres in found.items()]
        for title, found in places.items()
        if found
    }


def _aside(old: str, new: str, wheres: list[str]) -> Aside:
    unit = wheres[0].partition(" ")[0]
    numbers = [where.partition(" ")[2] for where in dict.fromkeys(wheres)]
    where = f"{unit}{'s' * (len(numbers) > 1)} {', '.join(numbers)}"
    ours, theirs = changed_words(old, new)
    return Aside(VersionCell(old, ours, where, ()), VersionCell(new, theirs, where, ()))


def reasons_of(row: ChangeRow) -> list[str]:
    """The labels to list under a row. The marks already show a mere change of words."""
    own = [x for x in row.reasons if x.kind not in _ASIDES]
    named = [x.label for x in own if x.kind not in ("wording", "added", "missing")]
    is_marked = any(side and side.marks for side in (row.old, row.new))
    labels = named or [x.label for x in own if not is_marked]
    more = len(labels) - _MOST_REASONS
    return [*labels[:_MOST_REASONS], *[f"and {more:,} more"] * (more > 0)]


def changed_words(old: str, new: str) -> tuple[Marks, Marks]:
    """The ranges of each text that the other lacks at that place.

    >>> changed_words("Pay within 30 days.", "Pay it within 10 days.")
    ([(11, 13)], [(4, 6), (14, 16)])
    """
    tokens = [list(_TOKEN.finditer(text)) for text in (old, new)]
    ours, theirs = ([token[0] for token in side] for side in tokens)
    marks: tuple[list[tuple[int, int]], list[tuple[int, int]]] = [], []
    for i, k, j, m in differing_runs(ours, theirs):
        for side, (first, end) in enumerate(((i, k), (j, m))):
            if first < end:
                marks[side].append((tokens[side][first].start(), tokens[side][end - 1].end()))
    return marks


def differing_runs(a: Sequence[str], b: Sequence[str]) -> Iterator[tuple[int, int, int, int]]:
    """The start and the end, in `a` and then in `b`, of each run of tokens that differ."""
    shorter = min(len(a), len(b))
    first = next((k for k in range(shorter) if a[k] != b[k]), shorter)
    last = next((k for k in range(shorter - first) if a[-1 - k] != b[-1 - k]), shorter - first)
    a, b = a[first : len(a) - last], b[first : len(b) - last]
    steps: Sequence[tuple[str, int, int, int, int]] = [("replace", 0, len(a), 0, len(b))]
    if max(len(a), len(b)) <= _MOST_TOKENS:
        steps = SequenceMatcher(None, a, b, autojunk=False).get_opcodes()
    for step, i, k, j, m in steps:
        if step != "equal":
            yield first + i, first + k, first + j, first + m


def runs_of(cell: VersionCell) -> Iterator[tuple[bool, str]]:
    """The text in parts, each with whether it is marked."""
    ends = [0, *(at for mark in cell.marks for at in mark), len(cell.text)]
    parts = ((k % 2 == 1, cell.text[ends[k] : ends[k + 1]]) for k in range(len(ends) - 1))
    for is_marked, run in groupby((x for x in parts if x[1]), lambda x: x[0]):
        yield is_marked, "".join(text for _, text in run)
