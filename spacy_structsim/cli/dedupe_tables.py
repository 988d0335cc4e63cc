"""The tables that `structsim dedupe` writes."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict
from typing import Any

from spacy_structsim.cli.files.source import notify
from spacy_structsim.jobs.dedupe import DedupeResult
from spacy_structsim.jobs.dedupe.records import Twins

__all__ = ["CLUSTERED", "KEPT", "PAIRED", "clustered_rows", "kept_rows", "pair_rows"]

KEPT = ("duplicates", "conflicts")
CLUSTERED = ("cluster", "cluster_size", "outcome", "duplicate_of", "score")
PAIRED = ("id_a", "text_a", "id_b", "text_b", "score", "differences", "existing")
_CELL = 30_000  # characters; a spreadsheet takes little more

Added = Iterator[tuple[int, dict[str, Any]]]  # a row's position, and the cells that it gains


def clustered_rows(result: DedupeResult) -> Added:
    """Every row, in order. A cluster's size counts its existing row too."""
    cells: dict[int, tuple[Any, ...]] = {}
    for outcome, groups in (("duplicate", result.kept), ("existing", result.existing)):
        for kept in groups:
            size = 1 + len(kept.duplicates)
            cells.update({x.position: (size, outcome, kept.id, x.score) for x in kept.duplicates})
    for kept in result.kept:
        outcome = "kept" if kept.text.strip() else "empty"
        cells[kept.position] = 1 + len(kept.duplicates), outcome, None, None
    for position, cluster in enumerate(result.clusters):
        yield position, dict(zip(CLUSTERED, (cluster + 1, *cells[position]), strict=True))


def kept_rows(result: DedupeResult, format: str, cells_at: Callable[[int], Any]) -> Added:
    """Each kept row, with its duplicates and the conflicts of its group.

    `cells_at` gives the row at a position.
    """
    clashes: dict[int, dict[tuple[int, bool], Any]] = {}
    for conflict in result.conflicts:
        a, b, existing = conflict.a, conflict.b, conflict.existing
        kinds = list(dict.fromkeys(item.kind for item in conflict.differences))
        for own, other in ((b, a),) if existing else ((a, b), (b, a)):
            listed = clashes.setdefault(result.clusters[own.position], {})
            item = {"id": other.id, "kinds": kinds} | ({"existing": True} if existing else {})
            item |= {"columns": [x.name for x in conflict.fields]} if conflict.fields else {}
            listed.setdefault((other.position, existing), item)
    for kept in result.kept:
        copies = [
            {"id": x.id, "text": x.text, "score": x.score, "row": cells_at(x.position)}
            for x in kept.duplicates
        ]
        found = list(clashes.get(result.clusters[kept.position], {}).values())
        cells: tuple[Any, Any] = copies, found
        if format != "jsonl":
            cells = (
                _cell([f"{x.id} ({x.score:.3f})" for x in kept.duplicates], format),
                _cell(list(map(_clash, found)), format),
            )
        yield kept.position, dict(zip(KEPT, cells, strict=True))


def _clash(item: dict[str, Any]) -> str:
    reasons = ", ".join([*item["kinds"], *item.get("columns", ())])
    return f"{'existing ' * ('existing' in item)}{item['id']} ({reasons})"


def _cell(items: list[str], format: str) -> str:
    text = "; ".join(items)
    if format == "xlsx" and len(text) > _CELL:
        notify("A list is too long for an xlsx cell, and is cut. Write CSV to get all of it.")
        return f"{text[:_CELL].rpartition('; ')[0]}; ... ({len(items):,} in all)"
    return text


def pair_rows(pairs: Iterable[Twins], format: str, columns: Iterable[str]) -> Iterator[Any]:
    """A row for each pair, with those of `PAIRED` that are in `columns`."""
    for pair in pairs:
        a, b, found = pair.a, pair.b, pair.differences
        cells_differ = [
            {"kind": "column", "column": x.name, "a": {"text": x.a}, "b": {"text": x.b}}
            for x in pair.fields
        ]
        differences = (
            [*map(asdict, found), *cells_differ]
            if format == "jsonl"
            else _cell([x.label for x in found] + [x.label for x in pair.fields], format)
        )
        cells = a.id, a.text, b.id, b.text, pair.score, differences, pair.existing
        yield dict(zip(columns, cells, strict=False))
