"""The entries of a cache, in SQLite. Nothing is held outside it, so processes can share a file.

Of a prompt, only the request is stored. The model's settings, which may hold a key, the earlier
turns and the context are there as digests.
"""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from spacy_structsim.errors import ArgumentTypeError, InputError
from spacy_structsim.integrations.cache.database import Database

__all__ = ["Address", "EntryStore", "RequestKeys"]

_NEXT_USE = "(select coalesce(max(used), 0) + 1 from entries)"
_LEAST_USED = "select id from entries order by used limit ?"
_TEXT = "utf-8", "surrogatepass"


class Address(NamedTuple):
    """Digests: of the whole call; of the model; of those calls whose requests may be compared;
    and of the text around the request."""

    key: bytes
    model: bytes
    partition: bytes  # the column "shelf"
    frame: bytes


class RequestKeys(NamedTuple):
    """What a request's likely matches are found by."""

    amounts: int = 0
    reading: int = 0
    vector: bytes = b""


class EntryStore:
    """At most `max_size` entries, each for `ttl` seconds. Threads take turns."""

    def __init__(
        self, path: str | os.PathLike[str] | None, max_size: int, ttl: float | None
    ) -> None:
        if not (path is None or isinstance(path, str | os.PathLike)):
            raise ArgumentTypeError(f"path must be the name of a file, or None, not {path!r}.")
        self.path = None if path is None else os.path.abspath(os.path.expanduser(path))
        self._max_size, self._ttl, self._database = max_size, ttl, Database(self.path)
        try:
            with self._open():
                pass
            if self.path:
                self._database.close()  # a server may be about to fork
        except (sqlite3.Error, OSError) as error:
            raise InputError(
                f"{self.path} cannot be opened as a cache: {error}. Name a file in a folder that "
                "you can write to; if this one is a damaged cache, delete it."
            ) from error

    def find(self, key: bytes) -> int | None:
        """The id of the entry for this very call."""
        with self._open() as db:
            query = "select id from entries where key = ? and created > ?"
            row = db.execute(query, (key, self._oldest())).fetchone()
        return row[0] if row else None

    def keys_in(self, partition: bytes, frame: bytes | None) -> list[tuple[int, int, int, bytes]]:
        """The id and keys of each entry in a partition that has this frame, or with None, any."""
        query = "select id, amounts, reading, vector from entries indexed by by_shelf"
        query += " where shelf = ? and created > ?" + " and frame = ?" * bool(frame)
        with self._open() as db:
            return db.execute(query, (partition, self._oldest(), *[frame] * bool(frame))).fetchall()

    def request(self, id: int) -> str | None:
        """None if the entry has gone meanwhile."""
        with self._open() as db:
            row = db.execute("select request from entries where id = ?", (id,)).fetchone()
        return row[0].lstrip(b" ").decode(*_TEXT) if row else None

    def use(self, id: int) -> str | None:
        """The entry's answer, which makes it the last to be dropped."""
        with self._open() as db:
            with suppress(sqlite3.OperationalError):  # a full disk need not cost the hit
                db.execute(f"update entries set used = {_NEXT_USE} where id = ?", (id,))
            row = db.execute("select answer from entries where id = ?", (id,)).fetchone()
        return row[0] if row else None

    def put(self, address: Address, keys: RequestKeys, request: str, answer: str) -> None:
        """Add or replace an entry, and drop those that are too old or too many."""
        with self._open() as db:
            padded = self._database.padding + request.encode(*_TEXT)
            with db:
                db.execute("begin immediate")
                dropped = db.execute("delete from entries where key = ?", (address.key,)).rowcount
                db.execute(
                    f"insert into entries values (null, ?, ?, ?, ?, ?, {_NEXT_USE}, ?, ?, ?, ?, ?)",
                    (*address, time.time(), *keys, padded, answer),
                )
                (size,) = db.execute("select count(*) from entries").fetchone()
                dropped += db.execute(
                    f"delete from entries where id in ({_LEAST_USED})",
                    (max(0, size - self._max_size),),
                ).rowcount
            if dropped:
                self._database.empty_log()

    def clear(self, model: bytes | None) -> None:
        """Drop the entries of one model, or of all."""
        with self._open() as db:
            db.execute("delete from entries where model = coalesce(?, model)", (model,))
            with suppress(sqlite3.OperationalError):  # it needs room, and the text is gone without
                db.execute("vacuum")
            if not self._database.empty_log(insist=True):
                raise InputError(
                    f"The entries are dropped, but their text is still in {self.path}, which "
                    "another program is reading. Close that, and clear the cache again."
                )

    def size(self) -> int:
        """How many entries have not expired."""
        with self._open() as db:
            query = "select count(*) from entries where created > ?"
            return db.execute(query, (self._oldest(),)).fetchone()[0]

    def close(self) -> None:
        """Let go of the file until it is next needed. Entries in memory are lost."""
        if self._database.is_open:
            with suppress(sqlite3.Error), self._open():  # for what has expired
                pass
        self._database.close()

    def _oldest(self) -> float:
        return float("-inf") if self._ttl is None else time.time() - self._ttl

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        """Every call first drops the entries that have expired."""
        with self._database.open() as db:
            expired, oldest = "from entries where created <= ?", (self._oldest(),)
            if self._ttl and db.execute(f"select 1 {expired} limit 1", oldest).fetchall():
                with suppress(sqlite3.OperationalError):  # a full disk need not cost a hit
                    db.execute(f"delete {expired}", oldest)
                    self._database.empty_log()
            yield db
