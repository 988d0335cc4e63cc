"""What the graded score needs to know of each word of a batch, as flat arrays."""

from collections.abc import Mapping

import numpy as np

from spacy_structsim.compare.aligned.alignment import Array, Side, Stack
from spacy_structsim.compare.aligned.graded import Words

__all__ = ["overlaps_of", "words_of"]

_NO_WORD = 0.5  # between found and not found


def words_of(
    side: Side, stack: Stack, rows: Array, their_sizes: Array, common: Mapping[str, int]
) -> Words:
    """The words of texts `rows` of `stack`. `their_sizes` has a row for each opposite text."""
    used = side.ids >= 0
    pairs, words = used.nonzero()
    cells, terms = (rows[pairs], words), stack.terms
    ids, heads, partners = side.ids[used], stack.heads[cells], side.partners[used]
    traits = (  # in the order of `graded.TRAITS`, each scaled to about 1
        terms.frequencies[ids] / 3,
        stack.depths[cells] / 3,
        np.minimum(3, stack.dependents[cells]) / 2,
        stack.repeats[cells],
        np.where(words > 0, side.best[pairs, words - 1], _NO_WORD),
        np.where(heads != words, side.best[pairs, heads], _NO_WORD),
        np.where(partners >= 0, their_sizes[pairs, partners], 0.0),
    )
    return Words(
        pairs,
        side.cosines[used].astype(np.float64),
        side.word_relations[used],
        side.best[used].astype(np.float64),
        side.kinds[used],
        terms.sizes[ids],
        terms.emphases[ids],
        terms.fields[ids],
        np.column_stack(traits),
        np.array([common.get(key, 0) for key in terms.places], np.intp)[ids],
    )


def overlaps_of(a: Stack, b: Stack, rows: Array, columns: Array) -> Array:
    """The Jaccard index of each pair's vocabularies."""
    left, right = ([text.vocabulary for text in stack.texts] for stack in (a, b))
    pairs = zip(rows.tolist(), columns.tolist(), strict=True)
    shared = np.array([len(left[i] & right[j]) for i, j in pairs])
    sizes = np.array(list(map(len, left)))[rows] + np.array(list(map(len, right)))[columns]
    return shared / np.maximum(1, sizes - shared)
