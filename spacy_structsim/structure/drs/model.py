"""The public, typed view of a `Structure`: relations, and boxes of referents and conditions.

    "The dog did not bite Ann."   [x1 x2 | dog(x1) ann(x2) not [e1 | bite(e1) agent(e1, x1) ...]]

A Span keeps the edges that have both ends inside it, the boxes around them, and in its DRS the
antecedents of its pronouns.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, TypeVar

from spacy.tokens import Span, Token

from spacy_structsim.quoting import printable
from spacy_structsim.structure.drs.structure import Edge, Node, Structure

__all__ = [
    "Box",
    "Condition",
    "Doubt",
    "Operator",
    "Referent",
    "Relation",
    "antecedents_in",
    "read_drs",
    "read_relations",
]

_LETTERS = {"event": "e", "state": "s"}
_SHALLOW = 32  # boxes; a scope that is no deeper is a plain tuple


@dataclass(frozen=True)
class Operator:
    """What opens a box: its `kind` ("not", "if", "modal"...), a finer `label`, and its word."""

    kind: str
    label: str
    token: Token | None

    @property
    def title(self) -> str:
        """The operator in a word or two: "not", "necessary", "content: say"."""
        if self.kind in ("content", "question") and self.label:
            return f"{self.kind}: {self.label}"
        return self.kind if self.kind == "then" else self.label or self.kind

    def __repr__(self) -> str:
        return f"{self.kind}:{printable(self.label)}" if self.label else self.kind


class _DeepScope(Sequence[Operator]):
    """Reads like a tuple, but shares its outer operators, so that depth costs linear space."""

    __slots__ = ("_length", "_operator", "_outer")

    def __init__(self, outer: Sequence[Operator], operator: Operator) -> None:
        self._outer, self._operator, self._length = outer, operator, len(outer) + 1

    def __len__(self) -> int:
        return self._length

    def __reversed__(self) -> Iterator[Operator]:
        scope: Sequence[Operator] = self
        while isinstance(scope, _DeepScope):
            yield scope._operator
            scope = scope._outer
        yield from reversed(scope)

    def __iter__(self) -> Iterator[Operator]:
        return reversed(list(reversed(self)))

    def __getitem__(self, index: Any) -> Any:
        wanted = range(self._length)[index]
        places = [wanted] if isinstance(wanted, int) else wanted
        inner = list(islice(reversed(self), self._length - min(places, default=self._length)))
        found = tuple(inner[self._length - 1 - place] for place in places)
        return found[0] if isinstance(wanted, int) else found

    def __eq__(self, other: object) -> bool:
        return isinstance(other, tuple | _DeepScope) and tuple(self) == tuple(other)

    def __hash__(self) -> int:
        return hash(tuple(self))

    def __repr__(self) -> str:
        return repr(tuple(self))


@dataclass(frozen=True)
class Relation:
    """A named relation between two words. `scope` has the boxes around it, outermost first."""

    name: str
    head: Token
    dependent: Token
    scope: Sequence[Operator] = ()

    def __repr__(self) -> str:
        scope = "".join(f"{operator!r} " for operator in self.scope)
        return printable(f"{scope}{self.name}({self.head}, {self.dependent})")


@dataclass(frozen=True)
class Referent:
    """Something that the text speaks of. A quantity has a `value`, a `unit` and a `kind`."""

    name: str
    concept: str
    sort: str
    token: Token
    span: Span
    tense: str = ""
    value: str = ""
    unit: str = ""
    kind: str = ""

    def __repr__(self) -> str:
        return self.name


@dataclass(frozen=True)
class Condition:
    """A concept that holds of one referent, or a relation that holds between two.

    A verb's role has the `slot` that an active clause would give it: "subject", "object"...
    """

    predicate: str
    arguments: tuple[Referent, ...]
    slot: str = ""

    def __repr__(self) -> str:
        names = ", ".join(referent.name for referent in self.arguments)
        return f"{printable(self.predicate)}({names})"


@dataclass(frozen=True)
class Doubt:
    """A reason not to trust the parse of a sentence."""

    reason: str
    span: Span


@dataclass(frozen=True, eq=False)
class Box:
    """Referents, conditions and inner boxes.

    The outermost box has no `operator`, and it alone has the text's `span` and its `doubts`.
    No method recurses, since boxes may nest deeper than Python's stack.
    """

    referents: tuple[Referent, ...]
    conditions: tuple[Condition, ...]
    boxes: tuple["Box", ...] = ()
    operator: Operator | None = None
    span: Span | None = None
    doubts: tuple[Doubt, ...] = ()

    def walk(self) -> Iterator["Box"]:
        """This box and all the boxes within it, each before its own."""
        stack = [self]
        while stack:
            box = stack.pop()
            yield box
            stack.extend(reversed(box.boxes))

    def _flat(self) -> tuple[Any, ...]:
        return tuple((b.referents, b.conditions, b.operator, len(b.boxes)) for b in self.walk())

    def __eq__(self, other: object) -> bool:
        return self._flat() == other._flat() if isinstance(other, Box) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._flat())

    def __repr__(self) -> str:
        shown: dict[int, str] = {}
        for box in reversed(list(self.walk())):
            referents = " ".join(referent.name for referent in box.referents)
            parts = [*map(repr, box.conditions), *(shown.pop(id(inner)) for inner in box.boxes)]
            operator = f"{box.operator!r} " if box.operator else ""
            shown[id(box)] = f"{operator}[{referents} | {', '.join(parts)}]"
        return shown[id(self)]


_B = TypeVar("_B", bound=Box)


def read_relations(structure: Structure, span: Span) -> list[Relation]:
    """The relations with both ends in `span`."""
    doc, inside = span.doc, range(span.start, span.end)
    scopes: list[Sequence[Operator]] = []
    for box, operator in zip(structure.boxes, _operators(structure, span), strict=True):
        if operator is None:
            scopes.append(())
        elif len(outer := scopes[box.parent]) < _SHALLOW:
            scopes.append((*outer, operator))
        else:
            scopes.append(_DeepScope(outer, operator))
    return [
        Relation(name, doc[head], doc[dependent], scopes[box])
        for name, head, dependent, box, *_ in structure.edges
        if head in inside and dependent in inside
    ]


def read_drs(structure: Structure, span: Span, box_type: type[_B]) -> _B:
    """The boxes of `span`, as instances of `box_type`."""
    edges = _edges_with_antecedents(structure, span)
    referents: list[list[Referent]] = [[] for _ in structure.boxes]
    conditions: list[list[Condition]] = [[] for _ in structure.boxes]
    by_token = {}
    for node, referent in _referents(structure, edges, span):
        by_token[node.token] = referent
        referents[node.box].append(referent)
        conditions[node.box].append(Condition(node.concept, (referent,)))
    for edge in edges:
        arguments = (by_token[edge.head], by_token[edge.dependent])
        conditions[edge.box].append(Condition(edge.name, arguments, edge.slot))

    scopes, operators = structure.boxes, _operators(structure, span)
    inner: list[list[int]] = [[] for _ in structure.boxes]
    closed: dict[int, _B] = {}

    def contents(i: int) -> tuple[tuple[Referent, ...], tuple[Condition, ...], tuple[Box, ...]]:
        # In text order, and a condition before its consequence.
        inner[i].sort(key=lambda j: (scopes[j].token, scopes[j].kind == "then", j))
        return tuple(referents[i]), tuple(conditions[i]), tuple(closed[j] for j in inner[i])

    for i in range(len(scopes) - 1, 0, -1):
        if conditions[i] or inner[i] or span.start <= scopes[i].token < span.end:
            closed[i] = box_type(*contents(i), operators[i])
            inner[scopes[i].parent].append(i)
    doubts = tuple(
        Doubt(doubt.reason, span.doc[doubt.start : doubt.end])
        for doubt in structure.doubts
        if doubt.start < span.end and span.start < doubt.end
    )
    return box_type(*contents(0), None, span, doubts)


def antecedents_in(structure: Structure) -> dict[int, list[int]]:
    """The tokens that each pronoun or apposition stands for."""
    antecedents: dict[int, list[int]] = {}
    for edge in structure.edges:
        if edge.name == "equality":
            antecedents.setdefault(edge.dependent, []).append(edge.head)
    return antecedents


def _operators(structure: Structure, span: Span) -> list[Operator | None]:
    doc = span.doc
    return [
        None if parent < 0 else Operator(kind, label, doc[token] if token >= 0 else None)
        for kind, label, parent, token, *_ in structure.boxes
    ]


def _edges_with_antecedents(structure: Structure, span: Span) -> list[Edge]:
    inside = range(span.start, span.end)
    antecedents = antecedents_in(structure)
    queue = [token for token in antecedents if token in inside]
    reached = set(queue)
    for token in queue:
        fresh = [head for head in antecedents.get(token, ()) if head not in reached]
        reached.update(fresh)
        queue.extend(fresh)
    return [
        edge
        for edge in structure.edges
        if (edge.head in inside and edge.dependent in inside)
        or (edge.name == "equality" and edge.dependent in reached)
    ]


def _referents(
    structure: Structure, edges: list[Edge], span: Span
) -> Iterator[tuple[Node, Referent]]:
    doc = span.doc
    ends = {token: edge.box for edge in edges for token in (edge.head, edge.dependent)}
    nodes = {
        node.token: node
        for node in structure.nodes
        if span.start <= node.token < span.end or node.token in ends
    }
    for token in ends.keys() - nodes.keys():
        concept = (doc[token].lemma_ or doc[token].text).lower()
        nodes[token] = Node(token, concept, "entity", ends[token], token, token + 1)
    values = {value.token: value for value in structure.values}
    counts: Counter[str] = Counter()
    for token, node in sorted(nodes.items()):
        letter = _LETTERS.get(node.sort, "x")
        counts[letter] += 1
        name, words = f"{letter}{counts[letter]}", doc[node.start : node.end]
        quantity = ("", "", "")
        if value := values.get(token):
            quantity = (value.value, value.unit, value.kind)
        yield (
            node,
            Referent(name, node.concept, node.sort, doc[token], words, node.tense, *quantity),
        )
