"""A lock that leaves its owner fit to copy and pickle."""

from threading import Lock
from typing import Any

__all__ = ["PicklableLock"]


class PicklableLock:
    """Threads take turns inside `with`. A copy is a new lock, which nobody holds."""

    def __init__(self) -> None:
        self._lock = Lock()

    def __enter__(self) -> None:
        self._lock.acquire()

    def __exit__(self, *error: object) -> None:
        self._lock.release()

    def __reduce__(self) -> tuple[Any, ...]:
        return PicklableLock, ()
