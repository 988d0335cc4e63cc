"""Score batches of texts. The graded score says how alike they are, and each conflict lowers it:

    score -= (score - floor) * probability * depth

Each kind of conflict has its own floor and depth. A sentence with its roles swapped is still
related, so no conflict takes a score below its floor.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from spacy_structsim.compare.aligned.alignment import Alignment, Array, Side, Stack, align
from spacy_structsim.compare.aligned.conflicts import (
    ConflictCandidate,
    View,
    find_conflicts,
    without_context,
)
from spacy_structsim.compare.aligned.conflicts.pairing import OPPOSED
from spacy_structsim.compare.aligned.features import overlaps_of, words_of
from spacy_structsim.compare.aligned.graded import Arithmetic, ratings, steadied, word_credits
from spacy_structsim.compare.aligned.weights import FLOOR, Weights, scale_of
from spacy_structsim.compare.reading.terms import GRID, WordTable
from spacy_structsim.compare.reading.text import Text
from spacy_structsim.compare.results import Scores
from spacy_structsim.compare.verdict.audit import Audit, is_proven, may_be_harmless
from spacy_structsim.compare.verdict.decision import proven_score, unproven_score

__all__ = [
    "LEAST_PROBABILITY",
    "Batch",
    "WeighedConflict",
    "lowered",
    "matrix_scores",
    "paired_batches",
    "reach_of",
]

LEAST_PROBABILITY = 0.08  # a conflict believed less than this costs nothing
_SENTENCE = 30  # words; in a longer text, one conflict is a smaller part of the whole
_PAIRS = 24  # to a batch: more would mostly compare words of different pairs
_AHEAD = 10 * _PAIRS  # pairs whose new words are looked up at once
_BLOCK = 128  # texts of each side to a block of a matrix
_CELLS = 400_000  # word pairs aligned at once


class WeighedConflict(NamedTuple):
    """A conflict, its probability, and the share that it takes of the score above `floor`."""

    conflict: ConflictCandidate
    probability: float
    share: float
    floor: float


class Batch:
    """Aligned and graded pairs. Pair k is `a.texts[rows[k]]` and `b.texts[columns[k]]`."""

    def __init__(
        self, weights: Weights, table: WordTable, a: Stack, b: Stack, rows: Array, columns: Array,
        cosines: Array,
    ) -> None:  # fmt: skip
        self.weights, self.cosines = weights, cosines.astype(np.float64) / GRID**2
        self._a, self._b, self._rows, self._columns = a.texts, b.texts, rows, columns
        self.alignment: Alignment = align(table, a, b, rows, columns)
        ours, theirs = self.alignment
        self.words = (
            words_of(ours, a, rows, b.terms.sizes[theirs.ids], weights.words),
            words_of(theirs, b, columns, a.terms.sizes[ours.ids], weights.words),
        )
        rating, *self.coverage = ratings(weights.graded, *self.words, self.cosines, Arithmetic())
        self.overlaps = overlaps_of(a, b, rows, columns)
        self.graded = steadied(rating, *self.words, self.cosines, self.overlaps)

    def texts(self, k: int) -> tuple[Text, Text]:
        """Pair k."""
        return self._a[self._rows[k]], self._b[self._columns[k]]

    def views(self, k: int) -> tuple[View, View]:
        """Pair k, with its alignment."""
        a, b = self.texts(k)
        return _view(a, self.alignment.a, k), _view(b, self.alignment.b, k)

    def lacking(self, k: int) -> list[Array]:
        """For each text of pair k, the weight that each of its words lacks in the other."""
        return [side[k] for side in self._lacking]

    @cached_property
    def _lacking(self) -> list[list[Array]]:
        return [
            np.split(
                word_credits(self.weights.graded, words, Arithmetic())[1],
                np.searchsorted(words.pairs, np.arange(1, len(self.graded))),
            )
            for words in self.words
        ]

    def conflicts(self, k: int) -> list[ConflictCandidate]:
        """What the rules propose for pair k. They see a pair in one order, however it came."""
        return self._conflicts([self.views(k)])[0]

    def _conflicts(self, views: list[tuple[View, View]]) -> list[list[ConflictCandidate]]:
        turns = [a.text.wording > b.text.wording for a, b in views]
        found = find_conflicts(
            (b, a) if turned else (a, b) for (a, b), turned in zip(views, turns, strict=True)
        )
        return [
            [x._replace(a=x.b, b=x.a) for x in conflicts] if turned else conflicts
            for conflicts, turned in zip(found, turns, strict=True)
        ]

    def weigh(self, k: int) -> list[WeighedConflict]:
        """The conflicts of pair k that cost something, as they apply."""
        return self._weighed(k, self.conflicts(k))

    def _weighed(self, k: int, conflicts: list[ConflictCandidate]) -> list[WeighedConflict]:
        weighed = []
        for conflict in conflicts:
            probability = self.weights.probability(conflict)
            if probability > LEAST_PROBABILITY:
                scale = scale_of(conflict)
                depth = self.weights.depths[scale] * reach_of(*self.texts(k))
                share = depth * max(0.0, probability - LEAST_PROBABILITY) / (1 - LEAST_PROBABILITY)
                if conflict.rule == "number":  # raters forgive it in a free retelling; users cannot
                    probability = self.weights.probability(without_context(conflict))
                weighed.append(
                    WeighedConflict(conflict, probability, share, self.weights.floors[scale])
                )
        return sorted(weighed, key=lambda item: (-item.floor, -item.probability))

    def scores(self) -> Scores:
        """The score of each pair."""
        scores, related, views = self.graded.copy(), [], {}
        for k in np.flatnonzero((scores > FLOOR) | (self.overlaps == 1)).tolist():
            views[k] = self.views(k)
            if (proven := self.proven_score(k, views[k])) is None:
                related.append(k)
            else:
                scores[k] = proven
        for start in range(0, len(related), _PAIRS):
            some = related[start : start + _PAIRS]
            for k, conflicts in zip(some, self._conflicts([views[k] for k in some]), strict=True):
                scores[k] = unproven_score(lowered(scores[k], self._weighed(k, conflicts))[-1])
        return scores

    def proven_score(
        self, k: int, views: tuple[View, View], found: Audit | None = None
    ) -> float | None:
        """The score of pair k if its audit proves it the same. Most pairs plainly need no audit."""
        a, b = (view.text for view in views)
        if a.wording != b.wording:
            is_related = self.graded[k] > FLOOR or self.overlaps[k] == 1
            if not (is_related and _may_be_proven(*views)):
                return None
        if not (found.is_proven if found else is_proven([a], [b])):
            return None
        return 1.0 if a.wording == b.wording else proven_score(float(self.graded[k]))


def _may_be_proven(a: View, b: View) -> bool:
    """Whether a harmless edit might explain each word that the other text has no synonym for."""
    words = [
        (view.text.cased[view.text.extents[i][0]], other.text)
        for view, other in ((a, b), (b, a))
        for i in view.unshared
        if view.word_relations[i] not in OPPOSED
    ]
    return may_be_harmless(words)


def lowered(graded: float, conflicts: list[WeighedConflict]) -> list[float]:
    """The graded score, and what is left of it after each conflict."""
    steps = [graded]
    for conflict in conflicts:
        steps.append(steps[-1] - max(0.0, steps[-1] - conflict.floor) * conflict.share)
    return steps


def reach_of(a: Text, b: Text) -> float:
    """How much of the two texts one conflict concerns."""
    return min(1.0, 2 * _SENTENCE / (len(a.keys) + len(b.keys) or 1))


def paired_batches(weights: Weights, a: Sequence[Text], b: Sequence[Text]) -> Iterator[Batch]:
    """Each text of `a` with the one beside it in `b`, in order."""
    for start in range(0, len(a), _PAIRS):
        if start % _AHEAD == 0 and len(a) - start > _PAIRS:
            _learn_words([*a[start : start + _AHEAD], *b[start : start + _AHEAD]])
        left, right = Stack(a[start : start + _PAIRS]), Stack(b[start : start + _PAIRS])
        pairs = np.arange(len(left.texts))
        cosines = np.einsum("ij,ij->i", left.vectors, right.vectors)
        yield Batch(weights, WordTable(left.terms, right.terms), left, right, pairs, pairs, cosines)


def _learn_words(texts: Sequence[Text]) -> None:
    texts[0].lexicon.points([form for text in texts for form in text.forms])
    texts[0].lexicon.terms([key for text in texts for key in text.keys])


def matrix_scores(weights: Weights, a: Sequence[Text], b: Sequence[Text]) -> Scores:
    """Each text of `a` with each of `b`, in blocks of texts of like length."""
    scores = np.zeros((len(a), len(b)))
    column_blocks = list(_blocks(b))
    for row_order, left in _blocks(a):
        for column_order, right in column_blocks:
            table, cosines = WordTable(left.terms, right.terms), left.vectors @ right.vectors.T
            step = max(1, _CELLS // (len(left.ids[0]) * len(right.ids[0])))
            for start in range(0, cosines.size, step):
                cells = np.arange(start, min(start + step, cosines.size))
                rows, columns = np.divmod(cells, len(column_order))
                batch = Batch(weights, table, left, right, rows, columns, cosines[rows, columns])
                scores[row_order[rows], column_order[columns]] = batch.scores()
    return scores


def _blocks(texts: Sequence[Text]) -> Iterator[tuple[Array, Stack]]:
    order = np.argsort([len(text.keys) for text in texts], kind="stable")
    for start in range(0, len(order), _BLOCK):
        chosen = order[start : start + _BLOCK]
        yield chosen, Stack([texts[i] for i in chosen])


def _view(text: Text, side: Side, k: int) -> View:
    n = len(text.keys)
    return View(
        text,
        side.partners[k, :n].tolist(),
        side.cosines[k, :n].tolist(),
        side.word_relations[k, :n].tolist(),
        side.best[k, :n].tolist(),
    )
