"""A stream in pieces of a size that is worth sending to a worker."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

__all__ = ["chunked"]

Difference = TypeVar("Difference")

_CHARACTERS = 100_000  # to a chunk, so that long texts take no more memory


def chunked(
    items: Iterable[Difference], size: int, characters: Callable[[Difference], int] | None = None
) -> Iterator[list[Difference]]:
    """Lists of `size` items, and then the rest. Items of many `characters` make shorter lists.

    >>> list(chunked("abc", 2))
    [['a', 'b'], ['c']]
    >>> list(chunked([150_000, 5, 5], 3, characters=int))
    [[150000], [5, 5]]
    """
    chunk, length = [], 0
    for item in items:
        chunk.append(item)
        length += characters(item) if characters else 0
        if len(chunk) == size or length > _CHARACTERS:
            yield chunk
            chunk, length = [], 0
    if chunk:
        yield chunk
