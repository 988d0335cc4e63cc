"""A passage as the aligned method reads it: content words, and the ties between them.

    "Ann did not pay the bill."     words       0 ann    1 pay    2 bill
                                    arcs        actor(1, 0)    undergoer(1, 2)
                                    operators   not, on word 1

Grammar words are left out, so a passive has the words and arcs of its active.
"""

from bisect import bisect_right
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from spacy_structsim.compare.reading.terms import Lexicon, Term
from spacy_structsim.lexicon.quantities.bounds import Bound, bound_of
from spacy_structsim.lexicon.wordlists import word_table
from spacy_structsim.structure.drs.structure import Value

__all__ = ["Arc", "Kind", "Text", "TextOperator", "family_of", "spelt_out"]

_FAMILIES = {
    name.replace(" ", "_"): family
    for name, family in word_table("meaning", "relation families").items()
}


_SPELT_OUT = word_table("meaning", "contractions")


def spelt_out(token: str, tag: str) -> str:
    """A lower-case token, or the word that it is a contraction of."""
    return "is" if token == "'s" and tag == "VBZ" else _SPELT_OUT.get(token, token)


def family_of(preposition: str) -> str:
    """The name shared by prepositions that say the same. "~before" is "before" turned round."""
    return _FAMILIES.get(preposition, preposition)


class Kind(IntEnum):
    """The sorts of word that weigh differently."""

    NOUN = 0
    SUBJECT = 1
    OBJECT = 2
    NOUN_MODIFIER = 3
    NAME = 4
    VALUE = 5
    VERB = 6
    MAIN_VERB = 7
    ADJECTIVE = 8
    ADVERB = 9
    PRONOUN = 10
    RESOLVED = 11  # a pronoun, read as its antecedent
    LINKER = 12  # a preposition or a conjunction
    FILLER = 13


class Arc(NamedTuple):
    """A relation between two words. Relations that say the same share a `family`."""

    family: str
    head: int
    dependent: int
    name: str


class TextOperator(NamedTuple):
    """A box, or a negative affix, with the word that it is mainly about (-1 if it has none)."""

    kind: str
    label: str
    token: int
    focus: int
    reach: list[int]
    negated: bool  # whether it stands directly inside a negation


@dataclass(eq=False)
class Text:
    """Parallel tuples with one entry per word, and what holds between the words.

    A Doc keeps its Text, and the garbage collector need not visit a tuple of strings or numbers.
    """

    lexicon: Lexicon
    keys: tuple[str, ...]
    forms: tuple[str, ...]  # for the summed vector: the different tokens as written
    kinds: tuple[int, ...]
    extents: tuple[tuple[int, int], ...]  # token ranges in the Doc
    heads: tuple[int, ...]  # the word that each mainly depends on, or itself
    arcs: list[Arc]
    operators: tuple[TextOperator, ...]
    tenses: dict[int, str]
    values: dict[int, Value]
    tokens: list[str]  # the Doc's, in lower case
    cased: list[str]  # the same, as written
    tags: list[str]  # and their Penn tags
    spaces: list[int]
    deps: list[str]
    token_heads: list[int]
    courtesy: frozenset[int]  # the tokens that were left out as such
    indirect: tuple[tuple[int, str], ...]  # the questions that it led in to; see `Courtesy`
    bounds: tuple[int, int]
    breaks: tuple[int, ...]  # the first word of each sentence
    doubts: frozenset[str]
    # The tokens less case, spacing and contractions; and what is inherited.
    wording: tuple[str, str]

    @cached_property
    def terms(self) -> list[Term]:
        """Looked up on first use: a batch of texts makes all its new terms at once before that."""
        return self.lexicon.terms(self.keys)

    @cached_property
    def vector(self) -> NDArray[np.float32]:
        """The words' weighted sum, at length `GRID`. `alignment.vectors_of` is quicker for many."""
        return self.lexicon.sums([self.forms])[0]

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        """The different words as they are written, less punctuation."""
        return frozenset(filter(str.isalnum, self.wording[0].split()))

    @cached_property
    def negations(self) -> list[TextOperator]:
        """What the text denies, by box or by affix. Two on one word cancel: "not unpaid"."""
        by_focus: dict[int, TextOperator] = {}
        for operator in self.operators:
            if operator.kind == "not" and by_focus.pop(operator.focus, None) is None:
                by_focus[operator.focus] = operator
        return list(by_focus.values())

    def written(self) -> str:
        """The text as it was written, less its courtesy."""
        tokens = (k for k in range(*self.bounds) if k not in self.courtesy)
        return "".join(self.cased[k] + " " * self.spaces[k] for k in tokens).strip()

    def spoken(self, word: int) -> list[str]:
        """The word's tokens, in lower case."""
        return self.tokens[slice(*self.extents[word])]

    @property
    def inherited(self) -> str:
        """The scope and the antecedents that it has from the rest of its Doc."""
        return self.wording[1]

    def bound(self, word: int) -> Bound:
        """What makes a figure a bound or an estimate."""
        return bound_of(self.tokens, *self.extents[word])

    def token(self, i: int) -> str:
        """The token at this place in the Doc. Beyond the text's ends there are full stops."""
        return self.tokens[i] if self.bounds[0] <= i < self.bounds[1] else "."

    def word_at(self, token: int) -> int:
        """The word that holds a token, or -1."""
        word = bisect_right(self.extents, (token, len(self.tokens))) - 1
        return word if word >= 0 and token < self.extents[word][1] else -1

    def before(self, word: int, count: int) -> set[str]:
        """The few tokens before a word, within the text."""
        start = self.extents[word][0]
        return set(self.tokens[max(self.bounds[0], start - count) : start])

    def between(self, first: int, second: int) -> list[str]:
        """The tokens after one word and before a later one."""
        return self.tokens[self.extents[first][1] : self.extents[second][0]]
