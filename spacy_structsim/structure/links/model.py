"""Links as plain data."""

from typing import NamedTuple

__all__ = ["WALL", "LinkArc", "Linkage"]

WALL = -1


class LinkArc(NamedTuple):
    """A link between two tokens, by index; `left` is `WALL` for the left wall."""

    label: str
    left: int
    right: int


Linkage = list[LinkArc]
