"""What the commands that add results to users' rows share."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Any

from spacy_structsim.cli.files.source import notify
from spacy_structsim.cli.files.table import Table
from spacy_structsim.compare.results import Difference
from spacy_structsim.jobs.places import Place

__all__ = ["OutputNames", "differences_cell", "listed_cell"]

_LISTED = 8  # differences in one cell


class OutputNames(dict[str, str]):
    """Each input column's name in the output, where the `added` columns keep theirs.

    In JSON Lines, a new column can come on any row.
    """

    def __init__(self, table: Table, added: Iterable[str]) -> None:
        self._table = table.name
        self._own = {column.casefold() for column in table.columns}
        self._taken = set(added)

    def __missing__(self, column: str) -> str:
        name = column
        if column.casefold() in self._taken:
            name = column.casefold()
            while name in self._taken or name in self._own:
                name = f"input_{name}"
            self._taken.add(name)
            notify(f"{self._table}: the column {column!r} is written as {name!r}.")
        self._own.add(column.casefold())
        self[column] = name
        return name

    def renamed(self, cells: dict[str, Any]) -> dict[str, Any]:
        """A row's cells under these names."""
        return {self[column]: cell for column, cell in cells.items()}


def differences_cell(differences: Sequence[Difference[Place]], format: str) -> Any:
    """All of them as data in JSON Lines; else in words, the costliest that are not of wording."""
    if format == "jsonl":
        return [asdict(item) for item in differences]
    return listed_cell([item.label for item in differences if item.kind != "wording"])


def listed_cell(labels: list[str]) -> str:
    """The first few, and how many more there are."""
    more = [f"and {len(labels) - _LISTED} more"] * (len(labels) > _LISTED)
    return "; ".join(labels[:_LISTED] + more)
