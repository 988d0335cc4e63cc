"""Align the words of many pairs of texts at once, one to one.

Pairs of like size are stacked into arrays of shape (pairs, words of a, words of b). Two words are
aligned when each is the other's best remaining choice, which treats both texts alike.
"""

from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from spacy_structsim.compare.reading.terms import WordTable
from spacy_structsim.compare.reading.text import Text

__all__ = ["Alignment", "Array", "Side", "Stack", "align", "best_partners", "vectors_of"]

Array = NDArray[Any]

_LEAST_SIMILAR = 0.12
_DEEPEST = 6
_NEIGHBOUR = np.float32(0.04)  # what a like word to the left, to the right or above adds
_HEAD = np.float32(0.05)
_PLACE = np.float32(0.002)  # the last tie-break: the same place in the text


class Stack:
    """The words of some texts, padded into rectangles. Padding has the id -1."""

    def __init__(self, texts: Sequence[Text]) -> None:
        self.texts = texts
        keys = list(chain.from_iterable([text.keys for text in texts]))
        self.terms = texts[0].lexicon.distinct(keys)
        self.vectors = vectors_of(texts)
        self.lengths = np.array([len(text.keys) for text in texts])
        used = np.arange(max(1, self.lengths.max())) < self.lengths[:, None]
        self.ids = np.full(used.shape, -1)
        self.ids[used] = list(map(self.terms.places.__getitem__, keys))
        self.kinds, self.heads = np.zeros((2, *used.shape), np.intp)
        self.kinds[used] = list(chain.from_iterable([text.kinds for text in texts]))
        self.heads[used] = list(chain.from_iterable([text.heads for text in texts]))
        self.depths, self.dependents = _shape_of_trees(self.heads, used)
        self.repeats = np.tril(self.ids[:, :, None] == self.ids[:, None, :], -1).any(2)


def _shape_of_trees(heads: Array, used: Array) -> tuple[Array, Array]:
    """For each word, how many heads stand above it, and how many words depend on it."""
    text, word = np.indices(heads.shape)
    is_dependent = used & (heads != word)
    dependents, depths = np.zeros((2, *heads.shape))
    np.add.at(dependents, (text, heads), is_dependent)
    for _ in range(_DEEPEST):
        depths = is_dependent * (1 + depths[text, heads])
    return depths, dependents


def vectors_of(texts: Sequence[Text]) -> Array:
    """The summed vector of each text, at length `GRID`."""
    return texts[0].lexicon.sums([text.forms for text in texts])


class Side(NamedTuple):
    """How the words of one side fared: arrays of shape (pairs, words)."""

    partners: Array  # the aligned word of the other text, or -1
    cosines: Array  # with the partner
    word_relations: Array
    best: Array  # the highest similarity to any word of the other text
    kinds: Array
    ids: Array


class Alignment(NamedTuple):
    """All that the graded score needs, for a batch of pairs."""

    a: Side
    b: Side


def align(table: WordTable, a: Stack, b: Stack, rows: Array, columns: Array) -> Alignment:
    """Align text `rows[k]` of `a` with text `columns[k]` of `b`, for each k."""
    n, m = max(1, a.lengths[rows].max()), max(1, b.lengths[columns].max())
    ids_a, ids_b = a.ids[rows, :n], b.ids[columns, :m]
    similar = table.similarities[ids_a[:, :, None], ids_b[:, None, :]]
    partners_a, partners_b = best_partners(similar, a.heads[rows, :n], b.heads[columns, :m])
    pair = np.arange(len(rows))[:, None]
    cells_a = ids_a, np.where(partners_a < 0, -1, ids_b[pair, partners_a])
    cells_b = np.where(partners_b < 0, -1, ids_a[pair, partners_b]), ids_b
    sides = (
        (partners_a, cells_a, 2, a.kinds[rows, :n], ids_a),
        (partners_b, cells_b, 1, b.kinds[columns, :m], ids_b),
    )
    return Alignment._make(
        Side(
            partners,
            table.cosines[cells],
            table.word_relations[cells],
            similar.max(axis),
            kinds,
            ids,
        )
        for partners, cells, axis, kinds, ids in sides
    )


def best_partners(similar: Array, heads_a: Array, heads_b: Array) -> tuple[Array, Array]:
    """For each word of each side, its partner or -1, from the similarities of each pair's words."""
    return _mutual_best(_with_context(similar, heads_a, heads_b))


def _with_context(similar: Array, heads_a: Array, heads_b: Array) -> Array:
    """Similarity, nudged by that of the words' neighbours and heads; 0 for no match."""
    count, n, m = similar.shape
    context = similar[np.arange(count)[:, None, None], heads_a[:, :, None], heads_b[:, None, :]]
    context *= _HEAD
    beside = similar * _NEIGHBOUR
    context[:, 1:, 1:] += beside[:, :-1, :-1]
    context[:, :-1, :-1] += beside[:, 1:, 1:]
    distance = np.abs(np.arange(n, dtype=np.float32)[:, None] - np.arange(m, dtype=np.float32))
    context += _PLACE / (1 + distance)
    context += similar
    context *= similar > _LEAST_SIMILAR
    return context


def _mutual_best(keys: Array) -> tuple[Array, Array]:
    count, n, m = keys.shape
    partners_a, partners_b = np.full((count, n), -1), np.full((count, m), -1)
    live = np.arange(count)
    while len(live):
        pair = np.arange(len(live))[:, None]
        choice_a, choice_b = keys.argmax(2), keys.argmax(1)
        open_ = keys[pair, np.arange(n), choice_a] > 0
        agreed = open_ & (choice_b[pair, choice_a] == np.arange(n))
        k, i = agreed.nonzero()
        j = choice_a[k, i]
        partners_a[live[k], i], partners_b[live[k], j] = j, i
        keys[k, i, :] = 0
        keys[k, :, j] = 0
        again = (open_ & ~agreed).any(1)
        live, keys = live[again], keys[again]
    return partners_a, partners_b
