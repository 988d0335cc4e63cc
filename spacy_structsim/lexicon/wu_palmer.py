"""Wu and Palmer's similarity of nouns, as Lee, Chang and Hsieh (2014) use it (their Equation 1).

            h          depth = the fewest steps from h up to the root, plus 1
           / \\         path  = the steps from a up to h, plus those from b
          a   b        similarity = 2 depth / (path + 2 depth)

Over all senses of the two words, h is the common hypernym with the shortest path, and among those
the shallowest. Equal words score 1, and other words with no noun sense 0.

>>> wu_palmer([noun("year")], [noun("period"), noun("year"), noun("the")]).round(2).tolist()
[[0.91, 1.0, 0.0]]
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from spacy_structsim.lexicon.morphology import CACHE_SIZE
from spacy_structsim.lexicon.runs import reduce_runs
from spacy_structsim.lexicon.wordnet import load_wordnet

__all__ = ["SIMILARITY_OF_RANK", "Noun", "noun", "similarity_ranks", "wu_palmer"]

# A route through h is the number path * _STEP + depth, so the smallest route is the one wanted.
# WordNet is 20 deep, which leaves _NO_ROUTE above every real one.
_STEP = 32
_NO_ROUTE = 2048
_BLOCK = 512


def _rank_routes() -> tuple[NDArray[np.float64], NDArray[np.int16]]:
    path, depth = np.divmod(np.arange(2 * _NO_ROUTE), _STEP)
    similarity = 2 * depth / np.maximum(path + 2 * depth, 1)
    similarity[_NO_ROUTE:] = 0
    values, ranks = np.unique(similarity, return_inverse=True)
    return values, ranks.astype(np.int16)


SIMILARITY_OF_RANK, _RANK_OF_ROUTE = _rank_routes()

_DIGIT = re.compile(r"\d")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}\b)")


class Noun(NamedTuple):
    """A lower-case word, and the noun synsets that it may mean."""

    word: str
    senses: tuple[int, ...]


@lru_cache(CACHE_SIZE)
def noun(word: str) -> Noun:
    """A lower-case word with its own senses, or else its base forms'. A number has none."""
    if _DIGIT.search(word):
        return Noun(_THOUSANDS.sub("", word), ())
    wordnet = load_wordnet()
    senses = wordnet.senses(word, "n") or tuple(
        sense for base in wordnet.base_forms(word, "n") for sense in wordnet.senses(base, "n")
    )
    return Noun(word, senses)


def _steps_up(senses: tuple[int, ...]) -> dict[int, int]:
    """The fewest steps from one of the senses to each synset at or above them."""
    hypernyms = load_wordnet().hypernyms
    steps = dict.fromkeys(senses, 0)
    queue = list(steps)
    for synset in queue:
        for above in hypernyms(synset):
            if above not in steps:
                steps[above] = steps[synset] + 1
                queue.append(above)
    return steps


@lru_cache(CACHE_SIZE)
def _depth(synset: int) -> int:
    hypernyms = load_wordnet().hypernyms
    level, depth = [synset], 1
    while all(above := [hypernyms(member) for member in level]):
        level, depth = [member for members in above for member in members], depth + 1
    return depth


@lru_cache(CACHE_SIZE)
def _ancestors(senses: tuple[int, ...]) -> NDArray[np.int32]:
    """A row for each ancestor: its synset, the half route up to it, and its depth."""
    rows = [(above, steps * _STEP, _depth(above)) for above, steps in _steps_up(senses).items()]
    return np.array(rows or [(-1, _NO_ROUTE // 2, 0)], np.int32)


def _routes(rows: Sequence[Noun], columns: Sequence[Noun]) -> NDArray[np.int16]:
    """The best route for each pair, by way of a table from hypernyms down to the columns."""
    ups = [_ancestors(row.senses) for row in rows]
    downs = [_ancestors(column.senses) for column in columns]
    up, down = np.concatenate(ups), np.concatenate(downs)
    # Number the columns' distinct hypernyms from 1, without sorting. Row 0 is for all the others.
    synsets, order = down[:, 0].astype(np.intp), np.arange(len(down))
    places = np.zeros(len(load_wordnet()) + 1, np.int32)
    places[synsets] = order
    distinct = synsets[places[synsets] == order]
    places[distinct] = order[: len(distinct)] + 1
    descents = np.full((len(distinct) + 1, len(columns)), _NO_ROUTE, np.int16)
    owners = np.arange(len(columns)).repeat([len(ancestors) for ancestors in downs])
    descents[places[synsets], owners] = down[:, 1] + down[:, 2]
    routes = descents.take(places[up[:, 0]], axis=0)
    routes += up[:, 1, None].astype(np.int16)
    return reduce_runs(np.minimum, routes, np.array([len(ancestors) for ancestors in ups]))


def similarity_ranks(rows: Sequence[Noun], columns: Sequence[Noun]) -> NDArray[np.int16]:
    """Similarities as indices of `SIMILARITY_OF_RANK`: in the same order, a quarter the size."""
    ranks = np.empty((len(rows), len(columns)), np.int16)
    for i in range(0, len(rows), _BLOCK):
        for j in range(0, len(columns), _BLOCK):
            routes = _routes(rows[i : i + _BLOCK], columns[j : j + _BLOCK])
            ranks[i : i + _BLOCK, j : j + _BLOCK] = _RANK_OF_ROUTE.take(routes)
    ids = {column.word: j for j, column in enumerate(columns)}
    row_ids = np.array([ids.get(row.word, -1) for row in rows], np.int32)
    column_ids = np.array([ids[column.word] for column in columns], np.int32)
    ranks[row_ids[:, None] == column_ids] = len(SIMILARITY_OF_RANK) - 1
    return ranks


def wu_palmer(rows: Sequence[Noun], columns: Sequence[Noun]) -> NDArray[np.float64]:
    """The similarity of every row to every column."""
    return SIMILARITY_OF_RANK[similarity_ranks(rows, columns)]
