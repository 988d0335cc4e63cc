"""A three-way merge of an index, for when another writer has saved since this copy was opened.

    base     what the folder held when this copy last read or wrote it
    ours     this copy
    theirs   what the folder holds now

Our changes to the base are made to theirs. What both changed, each in its own way, is a conflict.
"""

from dataclasses import replace
from typing import NamedTuple

from spacy_structsim.errors import InputError
from spacy_structsim.jobs.corpus.reading import Id, spelt_as
from spacy_structsim.jobs.index.entries import Entries, Stored

__all__ = ["Base", "merged"]


class Base(NamedTuple):
    """A folder's checksum, and its entries without their parses and keys."""

    checksum: str
    entries: Entries

    @classmethod
    def of(cls, checksum: str, held: Entries) -> "Base":
        """It shares its memory with `held`."""
        return cls(checksum, Entries(held.by_id, held.texts, removed=held.removed))


def merged(base: Entries, ours: Entries, theirs: Entries) -> Entries:
    """Theirs with our changes, or an error that names the first conflict."""
    own, other = _changes(base, ours), _changes(base, theirs)
    _check_groups(base, ours, theirs, other)
    _check_groups(base, theirs, ours, own)
    for name in own:
        if spelt_as(name, other) in other and not _agree(ours, theirs, name):
            raise InputError(f"both changed the entry {name!r:.80}")
    own = {name: x for name, x in own.items() if spelt_as(name, other) not in other}
    put = {name: entry for name, entry in own.items() if entry is not None}
    rows = sorted({x.row for x in put.values() if ours.texts[x.row] not in theirs.rows})
    held = theirs
    if rows:
        texts, records = [ours.texts[x] for x in rows], [ours.records[x] for x in rows]
        held = held.with_rows(texts, records, ours.shortlist.keys_at(rows))
    entries = {
        spelt_as(name, held.by_id): Stored(
            held.rows[ours.texts[row]], spelt_as(group, held.groups), data
        )
        for name, (row, group, data) in put.items()
    }
    held = held.with_entries(entries).without({spelt_as(x, held.by_id) for x in own.keys() - put})
    for name, ours_name in zip(entries, put, strict=True):  # they moved an answer to this entry
        if not held.json_of(name) and (data := ours.json_of(ours_name)):
            held = held.with_entries({name: held.by_id[name]._replace(data=data)})
    return replace(held, removed=max(held.added, ours.added) - len(held.by_id))


def _changes(base: Entries, later: Entries) -> dict[Id, Stored | None]:
    """The entries that were added or replaced, and None for those that were removed."""
    names = base.by_id | later.by_id
    return {name: later.by_id.get(name) for name in names if not _agree(base, later, name)}


def _agree(a: Entries, b: Entries, name: Id) -> bool:
    """A phrasing that only took over its group's data has not changed."""
    here, there = spelt_as(name, a.by_id), spelt_as(name, b.by_id)
    x, y = a.by_id.get(here), b.by_id.get(there)
    if x is None or y is None:
        return x is y
    return (
        a.texts[x.row] == b.texts[y.row]
        and spelt_as(x.group, [y.group]) == y.group
        and (x.data == y.data or a.json_of(here) == b.json_of(there))
    )


def _check_groups(
    base: Entries, one: Entries, other: Entries, changes: dict[Id, Stored | None]
) -> None:
    """A phrasing from the `other` must not bring back a group that `one` removed."""
    for group, names in other.groups.items():
        is_removed = group in base.groups and spelt_as(group, one.groups) not in one.groups
        if is_removed and any(name in changes for name in names):
            raise InputError(f"one removed the group {group!r:.80}, which the other changed")
