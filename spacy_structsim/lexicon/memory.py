"""A bounded cache for what is made of many words in one call."""

from collections.abc import Callable, Iterable, Sequence
from itertools import filterfalse
from typing import Any, Generic, TypeVar

__all__ = ["Memory"]

_Made = TypeVar("_Made")


class Memory(Generic[_Made]):
    """What was made for each key, until there are over `capacity`. Threads may share it."""

    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._known: dict[Any, _Made] = {}

    def recall(
        self, keys: Sequence[Any], make: Callable[[list[Any]], Iterable[_Made]]
    ) -> list[_Made]:
        """The value of each key. Those that are new are made in one call.

        >>> memory = Memory(10)
        >>> memory.recall("aba", lambda new: map(str.upper, new)), memory.recall("bc", list)
        (['A', 'B', 'A'], ['B', 'c'])
        """
        # Replaced when full, never cleared, so that another thread keeps what it has seen.
        if len(self._known) > self._capacity:
            self._known = {}
        known = self._known
        if missing := list(dict.fromkeys(filterfalse(known.__contains__, keys))):
            known.update(zip(missing, make(missing), strict=True))
        return list(map(known.__getitem__, keys))
