"""What the method knows of single words, and the table of one list of words against another."""

from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from itertools import chain
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from spacy_structsim.compare.reading.knowledge import Knowledge
from spacy_structsim.compare.reading.relations import Key, LexicalRelation, relations_of
from spacy_structsim.lexicon.memory import Memory
from spacy_structsim.lexicon.vectors import Vectors, checked_rows
from spacy_structsim.lexicon.wordlists import word_table
from spacy_structsim.lexicon.wordnet import load_wordnet

__all__ = ["GRID", "VALUE", "Lexicon", "Term", "Terms", "WordTable", "fields"]

VALUE = "#"  # starts the key of a quantity, and no word's

# Unit vectors are scaled by this and rounded. Their dot products are then whole numbers below
# 2**24, which float32 adds exactly in any order: one pair and a batch break ties alike.
GRID = 2048.0
_SUMMED = 32  # texts at a time
_CAPACITY = 25_000

# The least similarity that a tie gives, for choosing which words to align.
_FLOORS = np.array(
    [0, 0, 0.3, 0.35, 0.35, 0.6, 0.6, 0.7, 0.7, 0.35, 0.6, 0.6, 0.3, 0.8, 1], np.float32
)


@cache
def fields() -> dict[str, int]:
    """WordNet's classes of word, such as "noun.food", numbered. The first is for unlisted words."""
    return {name: i for i, name in enumerate(["unlisted", *load_wordnet().lexnames])}


class Term(NamedTuple):
    """A lemma or a quantity. It has `tie` with any term that is `known_as` a key of `ties`."""

    key: str
    vector: NDArray[np.float32]  # of length GRID, or all zeros
    size: float  # the length of the raw vector, against a typical word's
    emphasis: float  # the user's weight
    valence: float  # from bad, below 0, to good
    frequency: int  # in WordNet's corpus
    field: int  # the place of its commonest sense's class in `fields()`
    known_as: tuple[Key, ...]
    word_relations: dict[Key, int]

    def relation_to(self, other: "Term") -> LexicalRelation:
        """The strongest tie between two terms. A `WordTable` is quicker for many."""
        if self.key == other.key:
            return LexicalRelation.SAME
        meetings = ((self, other), (other, self))
        return LexicalRelation(
            max(x.word_relations.get(key, 0) for x, y in meetings for key in y.known_as)
        )


_Point = tuple[NDArray[np.float32], float]  # a term's `vector` and `size`


def _has_digit(key: str) -> bool:
    """Codes and figures seldom come again, and there is no end of them."""
    return any(map(str.isdigit, key))


class Lexicon:
    """Makes terms, under one source of vectors and one user's knowledge, and remembers them."""

    def __init__(self, vectors: Vectors, knowledge: Knowledge) -> None:
        self.knowledge = knowledge
        self._vectors = vectors
        self._terms = Memory[Term](_CAPACITY, _has_digit)
        self._points = Memory[_Point](_CAPACITY, _has_digit)

    def terms(self, keys: Sequence[str]) -> list[Term]:
        """The term for each lemma or quantity."""
        return self._terms.recall(keys, self._make)

    def points(self, keys: Sequence[str]) -> list[_Point]:
        """Each term's vector and size, which need no look-up in WordNet."""
        return self._points.recall(keys, self._locate)

    def distinct(self, keys: Iterable[str]) -> "Terms":
        """The different terms among these keys."""
        return Terms(self.terms(list(dict.fromkeys(keys))), len(self._yardsticks[1]))

    def sums(self, texts: Sequence[Sequence[str]]) -> NDArray[np.float32]:
        """For each list of keys, the sum of their vectors by their weights, at length `GRID`."""
        totals = np.zeros((len(texts), len(self._yardsticks[1])))
        for start in range(0, len(texts), _SUMMED):
            part = texts[start : start + _SUMMED]
            keys = list(chain.from_iterable(part))
            places = {key: i for i, key in enumerate(dict.fromkeys(keys))}
            if places:
                vectors, sizes = zip(*self.points(list(places)), strict=True)
                rows = np.repeat(np.arange(len(part)) * len(places), list(map(len, part)))
                cells = rows + list(map(places.__getitem__, keys))
                counts = np.bincount(cells, minlength=len(part) * len(places)).reshape(
                    len(part), -1
                )
                emphases = [self.knowledge.weights.get(key, 1.0) for key in places]
                weights = np.rint(np.multiply(sizes, emphases) * GRID)
                # Whole numbers, so that the sum is the same in any batch.
                totals[start : start + _SUMMED] = (counts * weights) @ np.array(vectors)
        lengths = np.sqrt((totals * totals).sum(axis=1, keepdims=True))
        return np.rint(totals * (GRID / np.maximum(lengths, 1.0))).astype(np.float32)

    def _locate(self, keys: list[str]) -> list[_Point]:
        typical = self._yardsticks[0]
        rows = self._rows([key.lstrip(VALUE) for key in keys]).astype(np.float64)
        lengths = np.sqrt(np.einsum("ij,ij->i", rows, rows))
        vectors = np.rint(rows * (GRID / np.maximum(lengths, 1e-30))[:, None]).astype(np.float32)
        return [
            (vector, length / typical if length and key[0] != VALUE else 1.0)
            for key, vector, length in zip(keys, vectors, lengths.tolist(), strict=True)
        ]

    def _make(self, keys: list[str]) -> list[Term]:
        points = self.points(keys)
        valences = (np.array([x for x, _ in points]) @ self._yardsticks[1] / GRID**2).tolist()
        weights, opposites = self.knowledge.weights, self.knowledge.opposites
        wordnet, terms = load_wordnet(), []
        for key, (vector, size), valence in zip(keys, points, valences, strict=True):
            is_value = key[0] == VALUE
            entries = [] if is_value else wordnet.entries(key)
            known_as, word_relations = ([key], {}) if is_value else relations_of(key, entries)
            usual = max(entries, key=attrgetter("frequency"), default=None)
            field = fields()[wordnet.lexname(usual.senses[0])] if usual else 0
            frequency = sum([entry.frequency for entry in entries])
            if key in opposites:
                word_relations.update(
                    dict.fromkeys(opposites[key], int(LexicalRelation.USER_ANTONYM))
                )
            terms.append(
                Term(
                    key,
                    vector,
                    size,
                    weights.get(key, 1.0),
                    valence,
                    frequency,
                    field,
                    tuple(known_as),
                    word_relations,
                )
            )
        return terms

    @cached_property
    def _yardsticks(self) -> tuple[float, NDArray[np.float32]]:
        """The length of a typical word's vector, and the direction from bad to good."""
        sizes = np.linalg.norm(self._rows(["house", "water", "run", "green", "money"]), axis=1)
        seeds = word_table("meaning", "valence")
        signs = np.array([1.0 if label == "good" else -1.0 for label in seeds.values()])
        rows = self._rows(list(seeds))
        axis = signs @ (rows / np.maximum(1e-9, np.linalg.norm(rows, axis=1, keepdims=True)))
        axis = np.rint(axis * (GRID / (np.linalg.norm(axis) or 1.0))).astype(np.float32)
        return float(sizes.mean()) or 1.0, axis

    def _rows(self, phrases: list[str]) -> NDArray[np.float32]:
        words = [phrase[:100].split() or ["."] for phrase in phrases]
        flat = [word for phrase in words for word in phrase]
        rows = checked_rows(self._vectors, flat)
        if len(flat) == len(phrases):
            return rows
        return np.add.reduceat(rows, np.cumsum([0, *map(len, words[:-1])]))


class WordTable:
    """The cosine, tie and similarity of each term of one list with each of another.

    One extra row and column, the last, stand for no word at all.
    """

    def __init__(self, rows: "Terms", columns: "Terms") -> None:
        self.cosines = rows.vectors @ columns.vectors.T
        self.cosines *= np.float32(GRID**-2)
        np.minimum(self.cosines, 0.98, out=self.cosines)  # pieces in another order are not equal
        self.similarities = np.maximum(self.cosines, 0)
        self.word_relations = np.zeros(self.cosines.shape, np.int8)
        there, back = _tied(rows, columns), _tied(columns, rows)
        i, j, word_relations = np.concatenate([there, back[:, [1, 0, 2]]]).T
        cells = i, j
        np.maximum.at(self.word_relations, cells, word_relations.astype(np.int8))
        self.similarities[cells] = np.maximum(
            self.cosines[cells], _FLOORS[self.word_relations[cells]]
        )
        # Vectors cannot tell 12 from 21, so quantities are either equal or not.
        self._set(np.ix_(rows.values, columns.values), LexicalRelation.OTHER_VALUE, 0.0)
        shared = rows.places.keys() & columns.places.keys()
        self._set(
            tuple([side.places[key] for key in shared] for side in (rows, columns)),
            LexicalRelation.SAME,
            1.0,
        )

    def _set(self, cells: Any, relation: LexicalRelation, cosine: float) -> None:
        self.word_relations[cells], self.cosines[cells] = relation.value, cosine
        self.similarities[cells] = _FLOORS[relation.value]


class Terms:
    """Distinct terms, indexed for a `WordTable`."""

    def __init__(self, terms: list[Term], width: int) -> None:
        self.terms = terms
        columns = list(zip(*terms, strict=True)) or [()] * len(Term._fields)
        keys, vectors, sizes, emphases, _, frequencies, classes, _, self.word_relations = columns
        self.places: dict[str, int] = dict(zip(keys, range(len(keys)), strict=True))
        self.vectors = np.concatenate([*vectors, np.zeros(width, np.float32)]).reshape(-1, width)
        self.sizes = np.log([*sizes, 1.0])
        self.frequencies = np.log1p(frequencies)
        self.fields = np.array(classes, np.intp)
        self.emphases = np.array(emphases)
        self.values = np.array([i for key, i in self.places.items() if key[0] == VALUE], np.intp)

    @cached_property
    def known_as(self) -> dict[Key, tuple[int, ...]]:
        """The terms that are known by each key."""
        index: dict[Key, tuple[int, ...]] = {}
        for i, term in enumerate(self.terms):
            own = (i,)
            for key in term.known_as:
                index[key] = index[key] + own if key in index else own
        return index


def _tied(rows: Terms, columns: Terms) -> NDArray[np.intp]:
    """The row, column and tie of each meeting of a row's ties with a column's keys."""
    index = columns.known_as
    keys = index.keys()
    found: list[int] = []
    for i, word_relations in enumerate(rows.word_relations):
        for key in keys & word_relations.keys():
            for j in index[key]:
                found += i, j, word_relations[key]
    return np.array(found, np.intp).reshape(-1, 3)
