"""The meaning of a text as flat, plain data: what the rules write and the methods read.

    "The dog did not bite Ann."

    boxes   0 main            nodes   dog (entity, box 0)     edges   agent(bite, dog)   in box 1
            1 not, inside 0           bite (event, box 1)             patient(bite, Ann) in box 1
                                      ann (name, box 0)

Tokens are named by their index in the Doc, and boxes by their index in `Structure.boxes`.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

__all__ = ["RULES_VERSION", "DoubtedRange", "Edge", "Node", "Scope", "Structure", "Value"]

# Raise this whenever the rules' output changes: structures stored by other rules are derived anew.
RULES_VERSION = 5


class Node(NamedTuple):
    """A discourse referent, introduced by `token`, whose name covers tokens `start` to `end`."""

    token: int
    concept: str  # a lower-case lemma; several words for "give up" and "new york"
    sort: str  # entity, name, pronoun, value, event or state
    box: int
    start: int
    end: int
    tense: str = ""  # past, present or future, for the predicate of a finite clause


class Edge(NamedTuple):
    """A relation between the referents of two tokens, which holds in `box`.

    A verb's role also records where the active clause would put it: its `slot` is "sole" (the
    subject of an intransitive), "subject", "object", "indirect", a preposition, or "asked" for
    the "what" of "what is it?".
    """

    name: str
    head: int
    dependent: int
    box: int
    slot: str = ""


class Scope(NamedTuple):
    """A box: the reach of the operator that `token` expresses.

    | kind       | label                                                                    |
    | ---------- | ------------------------------------------------------------------------ |
    | main       |                                                                          |
    | not        |                                                                          |
    | if, then   | if, only if, even if; both boxes have the same parent, token and label   |
    | or         | one box per alternative, all with the same parent and token              |
    | modal      | necessary, advisable, possible, hypothetical                             |
    | content    | the reporting or attitude verb's concept; `token` is that verb           |
    | quantifier | all, most, many, some, few, only, always, usually, sometimes, rarely     |
    | question   | the question word, or nothing for a yes-no question                      |
    | command    |                                                                          |
    """

    kind: str
    label: str
    parent: int  # -1 for the main box
    token: int  # -1 for the main box


class Value(NamedTuple):
    """The quantity that tokens `start` to `end` spell; its referent is that of `token`."""

    token: int
    start: int
    end: int
    kind: str  # number, ordinal, percent, money, measure, date, time or code
    value: str  # canonical, in the base unit: equal quantities have equal strings
    unit: str


class DoubtedRange(NamedTuple):
    """A reason not to trust the parse of the sentence from token `start` to `end`."""

    start: int
    end: int
    reason: str


class Structure(NamedTuple):
    """All that the rules read off one Doc. Nodes are in text order, boxes after their parents."""

    nodes: list[Node]
    edges: list[Edge]
    boxes: list[Scope]
    values: list[Value]
    doubts: list[DoubtedRange]

    def to_data(self) -> list[tuple[tuple[Any, ...], ...]]:
        """Strings and integers, fit for msgpack and JSON. The garbage collector ignores tuples."""
        return [tuple(map(tuple, part)) for part in self]

    @classmethod
    def from_data(cls, data: Sequence[Sequence[Sequence[Any]]]) -> "Structure":
        """The inverse of `to_data`, whichever sequence types the data came back as."""
        nodes, edges, boxes, values, doubts = data
        return cls(
            list(map(Node._make, nodes)),
            list(map(Edge._make, edges)),
            list(map(Scope._make, boxes)),
            list(map(Value._make, values)),
            list(map(DoubtedRange._make, doubts)),
        )
