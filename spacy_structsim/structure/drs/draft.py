"""A structure under construction, and the questions about the parse that all rules ask."""

from spacy_structsim.structure.drs.structure import DoubtedRange, Value
from spacy_structsim.structure.parse import SUBJECTS, Parse

__all__ = ["NOMINAL", "Draft"]

NOMINAL = frozenset({"entity", "name", "pronoun", "value"})
_LONGEST_CHAIN = 8  # of words that stand for one another: "is going to have to be able to go"


class Draft:
    """Referents and relations, by token, as the rules find them.

    A token with a `sort` introduces a referent. A token without one may still stand for another
    token's referent: "York" for "New", "is" for "red" in "is red", "who" for its noun.
    """

    __slots__ = (
        "concepts", "conjoined", "doubts", "edges", "elided", "extents", "order", "parse",
        "passives", "raised", "sentences", "sorts", "stands_for", "subjects", "tenses", "values",
    )  # fmt: skip

    def __init__(self, parse: Parse) -> None:
        self.parse = parse
        self.sentences = parse.sentences()
        self.order: list[int] = []
        self.sorts = [""] * len(parse)
        self.concepts: list[str] = []
        self.stands_for: dict[int, int] = {}
        self.extents: dict[int, tuple[int, int]] = {}
        self.tenses: dict[int, str] = {}
        self.subjects: dict[int, list[int]] = {}  # as spoken or understood, by predicate
        self.passives: set[int] = set()
        self.raised: dict[int, tuple[str, int]] = {}  # complement: what is added to it, by whom
        self.elided: dict[int, int] = {}  # an auxiliary, and the verb that it repeats
        self.doubts: list[DoubtedRange] = []
        self.values: list[Value] = []
        self.edges: list[tuple[str, int, int, int, str]] = []
        self.conjoined = True  # False once the repaired parse is known to have no conjunct

    def walk(self) -> None:
        """List every token after its head, once the tree has its final shape."""
        self.order = self.parse.roots()
        for i in self.order:
            self.order.extend(self.parse.children[i])

    def merge(self, token: int, into: int) -> None:
        """Let `token` stand for the referent of `into`, and introduce none of its own."""
        if self.referent(into) != token:
            self.sorts[token] = ""
            self.stands_for[token] = into

    def referent(self, token: int) -> int:
        """The token that introduces what `token` stands for."""
        if token in self.stands_for:
            for _ in range(_LONGEST_CHAIN):
                token = self.stands_for.get(token, token)
        return token

    def relate(
        self, name: str, head: int, dependent: int, *, anchor: int | None = None, slot: str = ""
    ) -> None:
        """Add a relation, which holds in the scope of `anchor` (by default, of its head)."""
        self.edges.append((name, head, dependent, head if anchor is None else anchor, slot))

    def relate_each(self, name: str, head: int, dependent: int) -> None:
        """Add a relation to `dependent` and to each of its conjuncts."""
        for member in self.conjuncts(dependent):
            self.edges.append((name, head, member, head, ""))

    def conjuncts(self, token: int) -> list[int]:
        """`token` and what is coordinated after it: "Ann, Bo and Cy". No clause joins a noun."""
        if not self.conjoined:
            return [token]
        parse = self.parse
        target = self.referent(token)
        found = [token]
        if target > token and self.sorts[target] in NOMINAL and parse.deps[target] == "pobj":
            found = [target]  # "some of the cats and dogs"
        clausal = parse.tags[token][:2] == "VB"
        for member in found:
            for i in parse.children[member]:
                if parse.deps[i] == "conj" and (clausal or not self.is_clause(i)):
                    found.append(i)
        return found

    def is_clause(self, token: int) -> bool:
        """Whether `token` heads a finite clause, or any clause with a subject."""
        parse = self.parse
        return (
            parse.tags[token] in ("VBZ", "VBD", "VBP", "VB")
            or parse.child(token, *SUBJECTS, "aux", "auxpass") is not None
        )

    def is_infinitive(self, verb: int) -> bool:
        """ "to *leave*", but not "*went* to Rome"."""
        return any(
            self.parse.lower[i] in ("to", "na") for i in self.parse.all_children(verb, "aux")
        )

    def has_word(self, head: int, *words: str) -> bool:
        """Whether one of these words depends on `head`."""
        lower = self.parse.lower
        return any(lower[i] in words for i in self.parse.children[head])
