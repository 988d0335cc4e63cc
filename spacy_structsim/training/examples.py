"""What the judge learns from, and its batches."""

import random
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from spacy_structsim.models.base import CONTRADICTION, ENTAILMENT, NEUTRAL
from spacy_structsim.models.tokens import Subwords

__all__ = ["LABELS", "Batch", "Example", "batches_of", "fitting"]

LABELS = {
    "entailment": (ENTAILMENT,),
    "neutral": (NEUTRAL,),
    "contradiction": (CONTRADICTION,),
    "not_entailment": (NEUTRAL, CONTRADICTION),
}
_STEP = 8  # rows are padded to a multiple of this, since each new shape costs a new kernel


class Example(NamedTuple):
    """What is not known is None, and teaches nothing.

    `label` is one of `LABELS`. `same` and `likeness` are from 0 to 1. `unsupported` has the
    positions of such words in `hypothesis.split()`.
    """

    premise: str
    hypothesis: str
    label: str | None = None
    same: float | None = None
    likeness: float | None = None
    unsupported: Sequence[int] | None = None


class Batch(NamedTuple):
    """Rows of one length. An unknown target is NaN, and an unknown label allows every column."""

    ids: NDArray[np.int64]
    mask: NDArray[np.int64]
    allowed: NDArray[np.bool_]  # (rows, 3)
    ratings: NDArray[np.float32]  # (rows, 2): same and likeness
    unsupported: NDArray[np.float32]  # (rows, tokens)


class _Row(NamedTuple):
    example: Example
    ids: list[int]
    unsupported: list[float]  # of the last tokens before the closing one


def batches_of(
    examples: Sequence[Example], subwords: Subwords, tokens: int, longest: int, seed: int
) -> list[Batch]:
    """Shuffled batches of about so many `tokens`. An example over `longest` is left out."""
    rng, by_length = random.Random(seed), defaultdict(list)
    for example in rng.sample(examples, len(examples)):
        row = _row(example, subwords)
        if len(row.ids) <= longest:
            by_length[-(-len(row.ids) // _STEP) * _STEP].append(row)
    batches = []
    for length, rows in sorted(by_length.items()):
        size = max(1, tokens // length)
        batches += [_batch(rows[k : k + size], length) for k in range(0, len(rows), size)]
    rng.shuffle(batches)
    return batches


def fitting(examples: Sequence[Example], subwords: Subwords, longest: int) -> list[Example]:
    """Those that `batches_of` does not leave out."""
    return [example for example in examples if len(_row(example, subwords).ids) <= longest]


def _row(example: Example, subwords: Subwords) -> _Row:
    words, known = subwords.by_word(example.hypothesis), example.unsupported
    ids = subwords.row(subwords.ids(example.premise), [i for word in words for i in word]).ids
    targets = [] if known is None else [float(k in known) for k, x in enumerate(words) for _ in x]
    return _Row(example, ids, targets)


def _batch(rows: list[_Row], length: int) -> Batch:
    ids, mask = np.zeros((2, len(rows), length), np.int64)
    allowed, unsupported = np.zeros((len(rows), 3), bool), np.full(ids.shape, np.nan, np.float32)
    for k, (example, own, targets) in enumerate(rows):
        ids[k, : len(own)], mask[k, : len(own)] = own, 1
        allowed[k, LABELS[example.label] if example.label else slice(None)] = True
        unsupported[k, len(own) - 1 - len(targets) : len(own) - 1] = targets
    ratings = np.array([(row.example.same, row.example.likeness) for row in rows], np.float32)
    return Batch(ids, mask, allowed, ratings, unsupported)
