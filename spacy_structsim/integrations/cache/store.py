"""The entries of a cache, in SQLite. Nothing is held outside it, so processes can share a file.

Of a prompt, only the request is stored. The model's settings, which may hold a key, the earlier
turns and the context are there as digests.
"""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Lock
from typing import NamedTuple

from spacy_structsim.errors import ArgumentTypeError, InputError

__all__ = ["Address", "EntryStore", "RequestKeys"]

_APPLICATION = 0x53534341  # "SSCA", in the file's header
_FORMAT = 1
_PATIENCE = 5.0  # seconds to wait for another process
_SCHEMA = (
    """create table entries (
        id integer primary key autoincrement, key blob not null unique, model blob not null,
        shelf blob not null, frame blob not null, created real not null, used integer not null,
        amounts integer not null, reading integer not null, vector blob not null,
        request blob not null, answer text not null)""",
    "create index by_shelf on entries (shelf, frame, created, amounts, reading, vector)",
    "create index by_age on entries (created)",
    "create index by_use on entries (used)",
    f"pragma application_id = {_APPLICATION}",
    f"pragma user_version = {_FORMAT}",
)
_NEXT_USE = "(select coalesce(max(used), 0) + 1 from entries)"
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
        self._max_size, self._ttl, self._lock = max_size, ttl, Lock()
        self._db: sqlite3.Connection | None = None
        self._process = os.getpid()
        try:
            with self._open():
                pass
        except sqlite3.Error as error:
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
        return row[0].decode(*_TEXT) if row else None

    def use(self, id: int) -> str | None:
        """The entry's answer, which makes it the last to be dropped."""
        with self._open() as db:
            with suppress(sqlite3.OperationalError):  # a full disk need not cost the hit
                db.execute(f"update entries set used = {_NEXT_USE} where id = ?", (id,))
            row = db.execute("select answer from entries where id = ?", (id,)).fetchone()
        return row[0] if row else None

    def put(self, address: Address, keys: RequestKeys, request: str, answer: str) -> None:
        """Add or replace an entry, and drop those that are too old or too many."""
        row = (*address, time.time(), *keys, request.encode(*_TEXT), answer)
        with self._open() as db, db:
            db.execute("begin immediate")
            db.execute("delete from entries where created <= ?", (self._oldest(),))
            db.execute(
                f"replace into entries values (null, ?, ?, ?, ?, ?, {_NEXT_USE}, ?, ?, ?, ?, ?)",
                row,
            )
            (size,) = db.execute("select count(*) from entries").fetchone()
            db.execute(
                "delete from entries where id in (select id from entries order by used limit ?)",
                (max(0, size - self._max_size),),
            )

    def clear(self, model: bytes | None) -> None:
        """Drop the entries of one model, or of all."""
        with self._open() as db:
            db.execute("delete from entries where model = coalesce(?, model)", (model,))

    def size(self) -> int:
        """How many entries have not expired."""
        with self._open() as db:
            query = "select count(*) from entries where created > ?"
            return db.execute(query, (self._oldest(),)).fetchone()[0]

    def close(self) -> None:
        """Let go of the file until it is next needed. Entries in memory are lost."""
        with self._lock:
            if self._db:
                self._db.close()
            self._db = None

    def _oldest(self) -> float:
        return float("-inf") if self._ttl is None else time.time() - self._ttl

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        if self._process != os.getpid():  # neither a lock nor an open file may cross a fork
            self._process, self._lock = os.getpid(), Lock()
            if self.path:
                self.close()
        with self._lock:
            self._db = self._db or _connect(self.path)
            yield self._db


def _connect(path: str | None) -> sqlite3.Connection:
    db = sqlite3.connect(
        path or ":memory:", _PATIENCE, isolation_level=None, check_same_thread=False
    )
    try:
        db.execute("pragma trusted_schema = off")
        with db:
            db.execute("begin immediate")
            if _is_new(db, path):
                for statement in _SCHEMA:
                    db.execute(statement)
        with suppress(sqlite3.OperationalError):  # another process is setting it too
            db.execute("pragma journal_mode = wal")
        db.execute("pragma synchronous = normal")
    except BaseException:
        db.close()
        raise
    return db


def _is_new(db: sqlite3.Connection, path: str | None) -> bool:
    queries = "pragma application_id", "pragma user_version", "select count(*) from sqlite_master"
    application, version, tables = (db.execute(query).fetchone()[0] for query in queries)
    if not (application or version or tables):
        return True
    if application != _APPLICATION:
        raise InputError(f"{path} is another program's database. Give the cache a file of its own.")
    if version > _FORMAT:
        raise InputError(
            f"{path} is a cache of a later format, {version}. Upgrade spacy-structsim."
        )
    return False
