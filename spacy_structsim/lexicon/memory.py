"""A bounded cache for what is made of many words in one call."""

from collections.abc import Callable, Iterable, Sequence
from itertools import filterfalse
from typing import Any, Generic, TypeVar

__all__ = ["Memory"]

_Made = TypeVar("_Made")
_FLEETING = 500  # keys


class Memory(Generic[_Made]):
    """What was made for each key, until there are over `capacity`. Threads may share it.

    Keys for which `is_fleeting` holds go much sooner.

    >>> memory = Memory(10_000, str.isdigit)
    >>> _ = memory.recall(["a", *map(str, range(600))], list)
    >>> memory.recall(["a", "7"], lambda new: ["made again"] * len(new))
    ['a', 'made again']
    """

    def __init__(self, capacity: int, is_fleeting: Callable[[Any], bool] | None = None) -> None:
        self._capacity, self._is_fleeting = capacity, is_fleeting
        self._known: dict[Any, _Made] = {}
        self._fleeting: list[Any] = []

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
        if len(self._fleeting) > _FLEETING:
            gone, self._fleeting = set(self._fleeting), []
            self._known = {k: made for k, made in self._known.copy().items() if k not in gone}
        known = self._known
        if missing := list(dict.fromkeys(filterfalse(known.__contains__, keys))):
            known.update(zip(missing, make(missing), strict=True))
            if self._is_fleeting:
                self._fleeting += filter(self._is_fleeting, missing)
        return list(map(known.__getitem__, keys))
