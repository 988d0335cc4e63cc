"""What keeps a forked child, as under gunicorn or Celery, clear of its parent's threads and files.

A fork copies all memory but only one thread. So the child must find no lock held and no library in
the middle of a call, and must neither use nor destroy what belongs to a thread that it lacks.
"""

import ctypes
import logging  # noqa: F401  # its hook takes a lock, so it must be older than ours, and run later
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from threading import Condition, Lock, RLock, get_ident
from typing import Any, Generic, TypeVar
from weakref import WeakSet

__all__ = ["ForkSafeLock", "ProcessBound", "before_fork", "delaying_forks"]

Value = TypeVar("Value")


class ForkSafeLock:
    """Threads take turns inside `with`. In a child or a copy, no other thread holds it."""

    def __init__(self) -> None:
        self._lock: Any = RLock()
        _LOCKS.add(self)

    def __enter__(self) -> None:
        self._lock.acquire()

    def __exit__(self, *error: object) -> None:
        self._lock.release()

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), ()

    def _renew(self) -> None:
        if self._lock.acquire(blocking=False):  # it is free, or the forking thread's
            self._lock.release()
        else:
            self._lock = RLock()


class ProcessBound(Generic[Value]):
    """Holds a value that only this process may destroy. A child that drops it leaks it."""

    _getpid = staticmethod(os.getpid)  # here, as a module's names are gone at exit
    _leak = staticmethod(ctypes.pythonapi.Py_IncRef)
    _pointer = ctypes.py_object

    def __init__(self, value: Value) -> None:
        self.value, self._owner = value, os.getpid()

    @property
    def is_inherited(self) -> bool:
        """Whether this process is a child of the one that made the value."""
        return self._getpid() != self._owner

    def __del__(self) -> None:
        if self.is_inherited:
            self._leak(self._pointer(self.value))


class _Gate:
    """Any number of threads may be inside. A fork shuts it, and waits until the others are out."""

    def __init__(self) -> None:
        self.changed = Condition(Lock())
        self.inside: set[int] = set()
        self.forking: set[int] = set()

    def shut(self) -> None:
        me = get_ident()
        with self.changed:
            self.forking.add(me)
            if me not in self.inside:  # or the others may be waiting for this thread
                self.changed.wait_for(lambda: not self.inside)
        for prepare in _PREPARATIONS:
            prepare()

    def open(self) -> None:
        with self.changed:
            self.forking.discard(get_ident())
            self.changed.notify_all()

    def renew(self) -> None:
        self.changed = Condition(Lock())
        self.inside &= {get_ident()}
        self.forking.clear()


@contextmanager
def delaying_forks() -> Iterator[None]:
    """Another thread's fork waits for this block: a call into a library with locks of its own.

    The block must not wait for a thread that may itself be about to enter such a block.
    """
    me = get_ident()
    if me in _GATE.inside or me in _GATE.forking:
        yield
        return
    try:
        with _GATE.changed:
            while _GATE.forking:
                _GATE.changed.wait()
            _GATE.inside.add(me)
        yield
    finally:
        with _GATE.changed:
            _GATE.inside.discard(me)
            if _GATE.forking:
                _GATE.changed.notify_all()


def before_fork(prepare: Callable[[], None]) -> None:
    """Have `prepare` run in the parent at each fork, once no thread delays it."""
    _PREPARATIONS.append(prepare)


def _in_child() -> None:
    _GATE.renew()
    for lock in list(_LOCKS):
        lock._renew()
    if sys.version_info < (3, 12):  # until then, each cached_property has one lock for all objects
        for name, module in list(sys.modules.items()):
            for owner in vars(module).values() if name.startswith(f"{__package__}.") else ():
                if isinstance(owner, type) and owner.__module__ == name:
                    for member in vars(owner).values():
                        if isinstance(member, cached_property):
                            vars(member)["lock"] = RLock()


_GATE = _Gate()
_LOCKS: WeakSet[ForkSafeLock] = WeakSet()
_PREPARATIONS: list[Callable[[], None]] = []
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_GATE.shut, after_in_parent=_GATE.open, after_in_child=_in_child)
