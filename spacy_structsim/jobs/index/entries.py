"""What an index holds at one moment. A change makes a new `Entries`, so a search sees one state.

A text that was added under several ids is parsed and stored once, as a row.
"""

import json
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from spacy_structsim.errors import InputError
from spacy_structsim.jobs.arguments import as_list, is_missing
from spacy_structsim.jobs.corpus.keys import Keys
from spacy_structsim.jobs.corpus.reading import Id, as_id
from spacy_structsim.jobs.index.shortlist import Shortlist
from spacy_structsim.jobs.index.wording import plain_words

__all__ = ["Entries", "Stored", "checked_data", "checked_groups", "not_found"]


class Stored(NamedTuple):
    """What an id stands for. `data` is JSON text, so that no caller can change what is held."""

    row: int
    group: Id | None = None
    data: str | None = None


@dataclass(frozen=True)
class Entries:
    """`by_id` is in the order of adding. Texts, records and the shortlist go by row."""

    by_id: dict[Id, Stored] = field(default_factory=dict)
    texts: list[str] = field(default_factory=list)
    records: list[bytes] = field(default_factory=list)
    shortlist: Shortlist = field(default_factory=Shortlist)
    removed: int = 0  # entries, ever; their numbers are not given out again

    @property
    def added(self) -> int:
        """How many entries there have ever been."""
        return len(self.by_id) + self.removed

    @cached_property
    def rows(self) -> dict[str, int]:
        """The row of each text."""
        return {text: row for row, text in enumerate(self.texts)}

    @cached_property
    def ids(self) -> list[list[Id]]:
        """The ids of each row."""
        found: list[list[Id]] = [[] for _ in self.texts]
        for name, entry in self.by_id.items():
            found[entry.row].append(name)
        return found

    @cached_property
    def groups(self) -> dict[Id, list[Id]]:
        """The ids of each group."""
        found: dict[Id, list[Id]] = {}
        for name, entry in self.by_id.items():
            if entry.group is not None:
                found.setdefault(entry.group, []).append(name)
        return found

    @cached_property
    def vocabulary(self) -> Counter[str]:
        """How often each word occurs."""
        return Counter(word for text in self.texts for word in plain_words(text))

    def json_of(self, name: Id) -> str | None:
        """The entry's data, or else the first that its group has."""
        entry = self.by_id[name]
        others = () if entry.group is None else self.groups[entry.group]
        return entry.data or next(filter(None, (self.by_id[x].data for x in others)), None)

    def data_of(self, name: Id) -> Any:
        """`json_of`, as a value."""
        data = self.json_of(name)
        return data and json.loads(data)

    def with_rows(self, texts: list[str], records: list[bytes], keys: Keys) -> "Entries":
        """More rows, which no id has yet."""
        more = self.texts + texts, self.records + records, self.shortlist.extended(keys)
        return self._knowing(Entries(self.by_id, *more, self.removed), texts)

    def with_entries(self, entries: Mapping[Id, Stored]) -> "Entries":
        """More entries. One whose id is here already takes the old one's place."""
        by_id = {**self.by_id, **entries}
        self._hand_on_data(by_id, entries)
        changed = self._knowing(replace(self, by_id=by_id), ())
        is_replacing = len(changed.by_id) < len(self.by_id) + len(entries)
        return changed._without_spare_rows() if is_replacing else changed

    def without(self, ids: Collection[Id]) -> "Entries":
        """Fewer entries."""
        by_id = {name: entry for name, entry in self.by_id.items() if name not in ids}
        self._hand_on_data(by_id, ids)
        return replace(self, by_id=by_id, removed=self.added - len(by_id))._without_spare_rows()

    def _hand_on_data(self, later: dict[Id, Stored], changed: Collection[Id]) -> None:
        """In `later`, let phrasings that stay keep the data that they had from one that went."""
        holders = (self.by_id[name] for name in changed if name in self.by_id)
        for group in {x.group for x in holders if x.data and x.group is not None}:
            names = self.groups[group]
            holder = next(name for name in names if self.by_id[name].data)
            members = [name for name in names if name in later and later[name].group == group]
            if holder in members and later[holder].data:
                continue
            data, first = self.by_id[holder].data, None
            for name in members:
                if not later[name].data and name not in changed and first != data:
                    later[name] = later[name]._replace(data=data)
                first = first or later[name].data

    def _knowing(self, later: "Entries", more: Sequence[str]) -> "Entries":
        """Hand on `rows`, since a copy is far quicker than making it again."""
        new = {text: row for row, text in enumerate(more, len(self.texts))}
        vars(later)["rows"] = self.rows | new if new else self.rows
        return later

    def _without_spare_rows(self) -> "Entries":
        kept = sorted({entry.row for entry in self.by_id.values()})
        if len(kept) == len(self.texts):
            return self
        places = {row: place for place, row in enumerate(kept)}
        return Entries(
            {name: Stored(places[x.row], x.group, x.data) for name, x in self.by_id.items()},
            [self.texts[row] for row in kept],
            [self.records[row] for row in kept],
            self.shortlist.narrowed(np.array(kept, np.intp)),
            self.removed,
        )


def not_found(name: Id | None, known: Iterable[Id]) -> str:
    """An unknown name for a message, with a known one that is like it.

    >>> not_found("17", [7, 8]), not_found("x", [7, 8])
    ("'17' (did you mean 7?)", "'x'")
    """
    spelt = {str(x): x for x in known}
    near = get_close_matches(str(name), spelt, 1)
    return f"{name!r:.80}" + "".join(f" (did you mean {spelt[x]!r}?)" for x in near)


def checked_groups(groups: Any, count: int | None, name: str = "groups") -> list[Id | None]:
    """A plain string, an integer or None for each of `count` texts."""
    found: list[Id | None] = []
    for i, value in enumerate(_one_each(groups, count, name)):
        if value is not None and as_id(value) is None:
            raise InputError(
                f"{name}[{i}] is {value!r:.60}. Each must be a string, a whole number or None."
            )
        if isinstance(value, str) and not value.strip():
            raise InputError(f"{name}[{i}] is blank. Give a name, or None if there is none.")
        found.append(as_id(value))
    return found


def checked_data(data: Any, count: int) -> list[str | None]:
    """Each of `count` values as JSON text."""
    found = []
    for i, value in enumerate(_one_each(data, count, "data")):
        try:
            text = json.dumps(value, allow_nan=False, default=_from_numpy)
        except (TypeError, ValueError, RecursionError) as error:
            raise InputError(
                f"data[{i}] cannot be stored as JSON: {error}. Use strings, finite numbers, "
                "lists, dicts, and None for what is missing."
            ) from error
        found.append(None if value is None else text)
    return found


def _from_numpy(value: Any) -> Any:
    if not isinstance(value, np.generic | np.ndarray):
        raise TypeError(f"it holds a {type(value).__name__}")
    return value.tolist()


def _one_each(values: Iterable[Any] | None, count: int | None, name: str) -> list[Any]:
    found = [None] * (count or 0) if values is None else as_list(values, name)
    if count is not None and len(found) != count:
        raise InputError(
            f"There are {count} texts, and {name} has {len(found)} items. Give one for each text."
        )
    return [None if is_missing(value) else value for value in found]
