"""A cache's SQLite file: private to its user, clean of what was deleted, and safe across forks."""

import os
import sqlite3
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from weakref import WeakSet

from spacy_structsim.errors import InputError
from spacy_structsim.forks import ForkSafeLock, ProcessBound, before_fork, delaying_forks

__all__ = ["Database"]

_APPLICATION = 0x53534341  # "SSCA", in the file's header
_FORMAT = 1
_PATIENCE = 5.0  # seconds to wait for another process
_PAGE = 2048  # bytes: the least that holds a vector in an index's own page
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
_SUFFIXES = ("", "-wal", "-shm", "-journal")


class Database:
    """One connection, made on first use, at which threads take turns. No `path` is memory.

    `padding` goes before each request. SQLite's `secure_delete` misses the copies that rows leave
    when they move between pages. With a page of spaces before them, the request and the answer
    lie in overflow pages, which are a row's own, and are zeroed with it.
    """

    def __init__(self, path: str | None) -> None:
        self.path, self.padding = path, b""
        self._lock = ForkSafeLock()
        self._connection: ProcessBound[sqlite3.Connection] | None = None
        self._log_has_deleted = False
        if path:
            _FILES.add(self)

    @contextmanager
    def open(self) -> Iterator[sqlite3.Connection]:
        """The connection, for this thread alone."""
        with delaying_forks(), self._lock:
            if self._connection is None:
                self._connection = ProcessBound(self._connect())
            elif self.path and self._connection.is_inherited:
                # Even a new connection would take the parent's locks for its own.
                raise InputError(
                    f"{self.path} was open in a process that forked without telling Python. "
                    "Call the cache's close() before the fork, or make the cache after it."
                )
            if self._log_has_deleted:
                self.empty_log()
            yield self._connection.value

    def empty_log(self, insist: bool = False) -> bool:
        """Inside `open`, after a deletion. Whether it could be done.

        What a reader prevents is tried again at each call, but waited for only once.
        """
        assert self._connection is not None
        wait = insist or not self._log_has_deleted
        db, self._log_has_deleted = self._connection.value, True
        db.execute(f"pragma busy_timeout = {wait * _PATIENCE * 1000:.0f}")
        try:
            with suppress(sqlite3.OperationalError):
                is_busy, _, _ = db.execute("pragma wal_checkpoint(truncate)").fetchone()
                self._log_has_deleted = bool(is_busy)
        finally:
            db.execute(f"pragma busy_timeout = {_PATIENCE * 1000:.0f}")
        return not self._log_has_deleted

    @property
    def is_open(self) -> bool:
        """Whether this process has a connection of its own, or one to memory."""
        connection = self._connection
        return connection is not None and not (self.path and connection.is_inherited)

    def close(self) -> None:
        """Let go of the file until it is next needed. Entries in memory are lost."""
        with delaying_forks(), self._lock:
            if self._connection and self.is_open:
                self._connection.value.close()
                self._connection = None

    def _connect(self) -> sqlite3.Connection:
        if self.path:
            _create(Path(self.path).resolve())
        db = sqlite3.connect(
            self.path or ":memory:", _PATIENCE, isolation_level=None, check_same_thread=False
        )
        try:
            db.execute("pragma trusted_schema = off")
            db.execute("pragma secure_delete = on")
            db.execute(f"pragma page_size = {_PAGE}")  # which only a new file heeds
            with db:
                db.execute("begin immediate")
                is_new = _is_new(db, self.path)
                if self.path:
                    _make_private(os.path.realpath(self.path))
                for statement in _SCHEMA if is_new else ():
                    db.execute(statement)
            if self.path:
                self.padding = b" " * db.execute("pragma page_size").fetchone()[0]
                with suppress(sqlite3.OperationalError):  # the next connection tries again
                    self._rewrite_once(db)
                with suppress(sqlite3.OperationalError):  # another process is setting it too
                    db.execute("pragma journal_mode = wal")
                self._log_has_deleted = True  # by a process that was killed, perhaps
            db.execute("pragma synchronous = normal")
        except BaseException:
            db.close()
            raise
        return db

    def _rewrite_once(self, db: sqlite3.Connection) -> None:
        """Pad an earlier release's entries, and drop what it deleted. `auto_vacuum` marks that."""
        if not db.execute("pragma auto_vacuum").fetchone()[0]:
            db.create_function("padded", 1, lambda request: self.padding + request.lstrip(b" "))
            db.execute("update entries set request = padded(request)")
            db.execute("pragma auto_vacuum = full")
            db.execute("vacuum")


def _create(path: Path) -> None:
    """SQLite gives its other files this one's permissions.

    One that exists is never opened here: closing it would drop this process's locks on it.
    """
    for folder in reversed(path.parents):
        if not folder.exists():
            folder.mkdir(mode=0o700, exist_ok=True)
    with _CREATING, suppress(FileExistsError):
        path.touch(mode=0o600, exist_ok=False)


def _make_private(path: str) -> None:
    for name in (path + suffix for suffix in _SUFFIXES):
        with suppress(FileNotFoundError, PermissionError):  # the latter if it is another user's
            if (mode := stat.S_IMODE(os.stat(name).st_mode)) & 0o077:
                os.chmod(name, mode & 0o700)


def _close_files() -> None:
    """SQLite notes a process's locks in its memory, so no connection may be open at a fork."""
    for database in list(_FILES):
        database.close()


_CREATING = ForkSafeLock()
_FILES: WeakSet[Database] = WeakSet()
before_fork(_close_files)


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
