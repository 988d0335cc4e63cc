"""The operators found so far, each hung on its host word."""

from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

from spacy_structsim.structure.drs.draft import NOMINAL, Draft

__all__ = [
    "ALTERNATIVE",
    "CLAUSE",
    "CONDITIONAL",
    "EMBEDDING",
    "MOOD",
    "Operators",
    "PendingBox",
    "Rule",
]

_WITHIN_CLAUSE = frozenset({
    "nsubj", "nsubjpass", "dobj", "dative", "pobj", "prep", "agent", "attr", "poss", "npadvmod",
    "advmod", "light", "det", "predet", "amod", "preconj",
})  # fmt: skip

# Operators of a lower rank are outside those of a higher one; equals go by word order.
EMBEDDING, MOOD, CONDITIONAL, ALTERNATIVE, CLAUSE = range(5)


class PendingBox(NamedTuple):
    """A box yet to be opened. Those of one host sort from the outermost to the innermost."""

    rank: int
    position: float
    kind: str
    label: str
    token: int


class Operators:
    """What the rules add to, and `open_boxes` reads."""

    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.parse = draft.parse
        self.hosted: dict[int, list[PendingBox]] = defaultdict(list)
        self.bound: set[int] = set()  # nouns that stay inside their operator's box
        self.conditions: dict[int, tuple[str, int]] = {}  # if-clause: label and conjunction

    def add(
        self,
        host: int,
        kind: str,
        label: str,
        token: int,
        rank: int = CLAUSE,
        *,
        position: float | None = None,
    ) -> None:
        """Hang an operator on `host`. By default, its `position` in its rank is that of `token`."""
        position = token if position is None else position
        self.hosted[host].append(PendingBox(rank, position, kind, label, token))

    def clause_of(self, token: int) -> int:
        """The clause that a quantified phrase takes scope over; "with no hat" keeps its own."""
        parse = self.parse
        while parse.deps[token] in _WITHIN_CLAUSE or (
            parse.deps[token] == "conj" and parse.tags[token][:2] == "NN"
        ):
            head = parse.heads[token]
            if parse.deps[token] == "conj" or (
                parse.deps[token] == "pobj" and parse.lower[head] == "with"
            ):
                break
            if self.draft.sorts[token] in NOMINAL:
                self.bound.add(token)
            token = head
        return token


# A rule is called for each token that is one of its words.
Rule = Callable[[Operators, int], None]
