"""The graded score: how much of each text the other says, whatever the words' relations.

A word earns credit from 0 to 1 by its likeness to its partner. The weight that goes without credit,
and the angle between the texts' summed vectors, make five distances; the rating is

    exp(-sum(scale * distance ** power)), stretched so that unrelated texts get 0.

The same code scores with NumPy and is differentiated with autograd: it takes the module as `xp`.
"""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from spacy_structsim.compare.reading.relations import LexicalRelation

__all__ = ["TRAITS", "Arithmetic", "Words", "ratings", "steadied", "word_credits"]

# What else bears on a word's weight and credit. `measures.words_of` measures them.
TRAITS = ["frequency", "depth", "dependents", "repeat", "left found", "head found", "partner size"]

_UNRELATED = 0.06  # the raw score of texts with nothing in common
# The shares of the graded score that are not fitted.
_COSINE = 0.12  # of the summed vectors
_OVERLAP = 0.08  # of the words as written
_NEAREST = 0.08  # each word's similarity to its nearest in the other text
_SHORT = 10.0  # the weight below which a text counts as short


class Arithmetic(NamedTuple):
    """An array module, with its forms of `values[indices]` and of `bincount`."""

    xp: Any = np
    take: Callable[..., Any] = np.take
    total: Callable[..., Any] = np.bincount


class Words(NamedTuple):
    """The words of one side of many pairs, in flat arrays."""

    pairs: Any  # the pair that each word is in
    cosines: Any
    word_relations: Any
    best: Any
    kinds: Any
    sizes: Any  # logarithms
    emphases: Any
    fields: Any
    traits: Any  # a row of `TRAITS` for each word
    entries: Any  # in the weights' list of common words; 0 for the others


def word_credits(p: Mapping[str, Any], words: Words, on: Arithmetic) -> tuple[Any, Any]:
    """For each word, the weight that it shares with the other text, and what it lacks."""
    xp, take = on.xp, on.take
    weights = words.emphases * xp.exp(
        p["size"][0] * words.sizes
        + take(p["kind"], words.kinds)
        + take(p["word"], words.entries)
        + take(p["field"], words.fields)
        + xp.dot(words.traits, p["trait"])
    )
    odds = (
        take(p["tie"], words.word_relations)
        + take(p["leeway"], words.kinds)
        + take(p["field leeway"], words.fields)
        + xp.dot(words.traits, p["trait leeway"])
        + p["likeness"][0] * words.cosines
        + p["likeness"][1] * words.best
        + p["likeness"][2] * (words.best == 1)
    )
    lacking = weights * (words.word_relations != LexicalRelation.SAME.value) / (1 + xp.exp(odds))
    return weights - lacking, lacking * take(xp.exp(p["absence"]), words.kinds)


def ratings(
    p: Mapping[str, Any], a: Words, b: Words, cosines: Any, on: Arithmetic
) -> tuple[Any, Any, Any]:
    """For each pair: the rating, the share of `a` that `b` says, and the reverse."""
    xp, count = on.xp, len(cosines)
    (shared_a, lacking_a), (shared_b, lacking_b) = (
        [on.total(side.pairs, part, count) for part in word_credits(p, side, on)] for side in (a, b)
    )
    whole_a, whole_b = (xp.maximum(x, 1e-12) for x in (shared_a + lacking_a, shared_b + lacking_b))
    gap_a, gap_b = 1 - shared_a / whole_a, 1 - shared_b / whole_b
    gap = 1 - (shared_a + shared_b) / (whole_a + whole_b)
    distances = (
        xp.maximum(gap_a, gap_b),
        xp.minimum(gap_a, gap_b),
        gap,
        gap * xp.exp(-(whole_a + whole_b) / _SHORT),
        np.clip(1 - cosines, 0, 1) * (lacking_a + lacking_b > 0),
    )
    scales, powers = xp.exp(p["scale"]), xp.exp(p["power"])
    raw = xp.exp(
        -sum(
            scales[k] * ((distance + 1e-3) ** powers[k] - 1e-3 ** powers[k])
            for k, distance in enumerate(distances)
        )
    )
    rating = raw * raw * (1 + _UNRELATED) / (raw + _UNRELATED)  # near 0, yet still in order
    strange = 1 / (
        1 + xp.exp(p["tie"][LexicalRelation.NONE])
    )  # the gap of words with nothing in common
    return rating, xp.maximum(0, 1 - gap_a / strange), xp.maximum(0, 1 - gap_b / strange)


def steadied(rating: Any, a: Words, b: Words, cosines: Any, overlaps: Any) -> Any:
    """The graded score: the fitted rating, mixed with three measures that have nothing fitted.

    They make it hold up better on kinds of text that the weights have never seen. Texts with the
    very same words keep 1, whatever their order: that is for the conflicts to judge.
    """
    count = len(cosines)
    words, inexact = (
        np.bincount(a.pairs, x, count) + np.bincount(b.pairs, y, count)
        for x, y in (
            (a.emphases, b.emphases),
            (
                a.emphases * (a.word_relations != LexicalRelation.SAME.value),
                b.emphases * (b.word_relations != LexicalRelation.SAME.value),
            ),
        )
    )
    reworded = np.minimum(1, 8 * inexact / (words + 1e-9))
    angles, changes = np.clip(1 - cosines, 0, 1) * reworded, (1 - overlaps) * reworded
    strangeness = (_strangeness(a, count) + _strangeness(b, count)) / 2
    shares = (_COSINE, angles), (_OVERLAP, changes), (_NEAREST, strangeness)
    return rating + sum(share * (1 - distance - rating) for share, distance in shares)


def _strangeness(words: Words, count: int) -> Any:
    """For each pair, how far the words are from their nearest in the other text, by their sizes."""
    sizes = words.emphases * np.exp(words.sizes)
    far = np.bincount(words.pairs, sizes * (1 - words.best), count)
    return far / (np.bincount(words.pairs, sizes, count) + 1e-9)
