"""Two texts with their words aligned, as the rules see them."""

from collections.abc import Container, Iterable
from typing import NamedTuple

from spacy_structsim.compare.reading.relations import LexicalRelation
from spacy_structsim.compare.reading.text import Kind, Text
from spacy_structsim.compare.results import Extent

__all__ = [
    "AKIN",
    "ALIKE",
    "OPPOSED",
    "SORTS",
    "ConflictCandidate",
    "Pairing",
    "View",
    "amount",
    "both",
]


ALIKE = frozenset(
    {
        LexicalRelation.SPELLING,
        LexicalRelation.SYNONYM,
        LexicalRelation.DERIVED,
        LexicalRelation.LISTED,
        LexicalRelation.SAME,
    }
)
AKIN = ALIKE | {LexicalRelation.LOOSE}
OPPOSED = frozenset(
    {LexicalRelation.ANTONYM, LexicalRelation.USER_ANTONYM, LexicalRelation.CONVERSE}
)
SORTS: dict[int, str] = {
    **dict.fromkeys(Kind, "noun"), Kind.NAME: "name", Kind.VALUE: "value", Kind.VERB: "verb",
    Kind.MAIN_VERB: "verb", Kind.ADJECTIVE: "adjective", Kind.ADVERB: "adverb",
    Kind.PRONOUN: "pronoun", Kind.RESOLVED: "pronoun", Kind.LINKER: "linker", Kind.FILLER: "linker",
}  # fmt: skip
_MATCHING = AKIN | OPPOSED | {LexicalRelation.KIND, LexicalRelation.OPPOSING}
_MATCHING_COSINE = 0.5
_AMOUNTS = "0 1 2 few few some some".split()  # noqa: SIM905


class ConflictCandidate(NamedTuple):
    """What `rule` saw at these tokens of each text. `kind` is its name for the user."""

    kind: str
    rule: str
    a: Extent | None
    b: Extent | None
    features: tuple[str, ...]
    forces: tuple[str, str] = ("", "")  # of two operators that differ, as in ("all", "some")


class View:
    """One text, and what became of each of its words in the other."""

    __slots__ = (
        "best",
        "cosines",
        "explained",
        "matched",
        "other",
        "partners",
        "text",
        "unshared",
        "word_relations",
    )
    other: "View"

    def __init__(
        self,
        text: Text,
        partners: list[int],
        cosines: list[float],
        word_relations: list[int],
        best: list[float],
    ) -> None:
        self.text, self.partners, self.cosines, self.word_relations, self.best = (
            text, partners, cosines, word_relations, best,
        )  # fmt: skip
        count, kinds, linker = len(text.keys), text.kinds, Kind.LINKER
        # The partner if it is surely this word's counterpart, or else -1.
        self.matched = [
            partners[i] if word_relations[i] in _MATCHING or cosines[i] > _MATCHING_COSINE else -1
            for i in range(count)
        ]
        # Content words that the other text has nowhere, in any plain form.
        self.unshared = [
            i
            for i in range(count)
            if word_relations[i] not in ALIKE and best[i] < 1 and kinds[i] < linker
        ]
        self.explained: set[int] = set()  # words that a rule has accounted for

    def counterpart(self, word: int) -> int:
        """The word's partner; for a repeated word, the other text's one mention of it."""
        if self.matched[word] < 0 and self.best[word] == 1:
            return self.other.text.keys.index(self.text.keys[word])
        return self.partners[word]

    def keeps_order(self, but: Container[int] = ()) -> bool:
        """Whether the shared content words come in the same order in the other text."""
        kinds, resolved = self.text.kinds, Kind.RESOLVED
        order = [
            j for i, j in enumerate(self.matched) if j >= 0 and kinds[i] < resolved and i not in but
        ]
        return order == sorted(order)

    def extent(self, *words: int) -> Extent:
        """The tokens from the first of these words to the last."""
        extents = self.text.extents
        return extents[min(words)][0], extents[max(words)][1]

    def phrase(self, word: int) -> Extent:
        """The word's tokens, with the rest of the name that it heads."""
        first = word
        while first and self.text.kinds[first - 1] == Kind.NAME == self.text.kinds[word]:
            if self.text.heads[first - 1] != word or not self.touches(first - 1):
                break
            first -= 1
        return self.extent(first, word)

    def touches(self, word: int) -> bool:
        """Whether no token stands between this word and the next."""
        return self.text.extents[word][1] == self.text.extents[word + 1][0]


class Pairing:
    """Both views, and the conflicts found so far."""

    __slots__ = ("a", "b", "conflicts", "in_order", "moved", "plain")

    def __init__(self, a: View, b: View) -> None:
        self.a, self.b = a, b
        a.other, b.other = b, a
        self.conflicts: list[ConflictCandidate] = []
        self.plain: list[ConflictCandidate] = []
        self.moved: set[int] = set()  # the first text's words that a rule saw change places
        self.in_order = a.keeps_order()

    def report(
        self,
        kind: str,
        rule: str,
        view: View,
        here: Extent | None,
        there: Extent | None,
        features: Iterable[str] = (),
        *,
        plain: bool = False,
        forces: tuple[str, str] = ("", ""),
    ) -> None:
        """Propose a conflict between `here`, in `view`, and `there`, in the other text.

        A `plain` one is no mere rewording, so it casts no doubt on the others.
        """
        if view is not self.a:
            here, there, forces = there, here, (forces[1], forces[0])
        self.conflicts.append(ConflictCandidate(kind, rule, here, there, tuple(features), forces))
        if plain:
            self.plain.append(self.conflicts[-1])


def amount(count: int) -> str:
    """A count, coarsely."""
    return _AMOUNTS[count] if count < len(_AMOUNTS) else "many"


def both(first: str, second: str) -> str:
    """A feature about two things, whichever text each is in."""
    return f"{first}/{second}" if first <= second else f"{second}/{first}"
