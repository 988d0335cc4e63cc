"""Long texts, compared through candidate sentences and never through one table of all words.

Each sentence is scored against the few of the other text whose vectors are nearest, and takes its
best score. The texts' score is the mean of those, by the sentences' weights.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from spacy_structsim.compare.aligned.alignment import Array, vectors_of
from spacy_structsim.compare.aligned.explain import Evidence, result_for, settled, with_leftovers
from spacy_structsim.compare.aligned.scoring import paired_batches
from spacy_structsim.compare.aligned.weights import FLOOR, Weights
from spacy_structsim.compare.reading.text import Text
from spacy_structsim.compare.results import Difference, Extent, PairResult
from spacy_structsim.compare.verdict.audit import Audit, audit
from spacy_structsim.compare.verdict.decision import by_structure, proven_score, unproven_score

__all__ = ["Sentences"]

_CANDIDATES = 3
_SAID_AGAIN = 0.7  # the score from which a second sentence shares a counterpart
_LIKENESS = 2  # how much more the graded score counts in choosing a counterpart
_ROWS = 256  # of the table of sentence cosines held at once


class Sentences:
    """Two lists of sentences, each sentence with its best counterpart."""

    def __init__(self, weights: Weights, a: Sequence[Text], b: Sequence[Text]) -> None:
        self.weights, self.a, self.b = weights, a, b
        pairs = sorted({*_candidates(a, b), *((i, j) for j, i in _candidates(b, a))})
        batches = paired_batches(weights, [a[i] for i, _ in pairs], [b[j] for _, j in pairs])
        found = [x for batch in batches for x in zip(batch.scores(), batch.graded, strict=True)]
        # A sentence's own negation is its counterpart, ahead of a look-alike that scores higher.
        ranks = [(0.0, 0.0, -1)] * len(a), [(0.0, 0.0, -1)] * len(b)
        for (i, j), (score, graded) in zip(pairs, found, strict=True):
            ranks[0][i] = max(ranks[0][i], (score + _LIKENESS * graded, float(score), j))
            ranks[1][j] = max(ranks[1][j], (score + _LIKENESS * graded, float(score), i))
        self.best = [[rank[1:] for rank in side] for side in ranks]
        self.masses = [[_mass(text) for text in side] for side in (a, b)]
        self.total = sum(map(sum, self.masses))

    def score(self) -> float:
        """The texts' similarity."""
        mean = self._mean()
        return (
            proven_score(mean) if mean > FLOOR and self._audit.is_proven else unproven_score(mean)
        )

    def _mean(self) -> float:
        earned = (
            sum(mass * score for mass, (score, _) in zip(masses, best, strict=True))
            for masses, best in zip(self.masses, self.best, strict=True)
        )
        return sum(earned) / self.total

    @cached_property
    def _audit(self) -> Audit:
        return audit(self.a, self.b)

    def result(self) -> PairResult:
        """The results of the chosen pairs, each scaled to its sentences' part of the whole."""
        shares: dict[tuple[int, int], list[float]] = {}
        differences: list[Difference[Extent]] = []
        covered = [0.0, 0.0]
        for side, texts in enumerate((self.a, self.b)):
            for k, (score, other) in enumerate(self.best[side]):
                mass = self.masses[side][k]
                mutual = other >= 0 and self.best[1 - side][other][1] == k
                if score > (FLOOR if mutual else _SAID_AGAIN):
                    shares.setdefault((other, k) if side else (k, other), [0.0, 0.0])[side] += mass
                    continue
                covered[side] += mass * score
                where, cost = texts[k].bounds, (1 - score) * mass / self.total
                differences.append(
                    Difference("added", None, where, cost)
                    if side
                    else Difference("missing", where, None, cost)
                )
        matches, conflicts, certain, is_changed = [], [], [], False
        pairs = sorted(shares)
        batches = paired_batches(
            self.weights, [self.a[i] for i, _ in pairs], [self.b[j] for _, j in pairs]
        )
        results = (result_for(batch, k) for batch in batches for k in range(len(batch.graded)))
        for pair, result in zip(pairs, results, strict=True):
            share = sum(shares[pair]) / self.total
            conflicts += result.evidence.conflicts
            certain += result.evidence.certain
            differences += [replace(item, cost=item.cost * share) for item in result.differences]
            for side in (0, 1):
                covered[side] += shares[pair][side] * result.coverage[side]
            if all(shares[pair]):  # each is the other's best
                matches += result.matches
                is_changed |= result.verdict == "different"
        score, mean = self.score(), self._mean()
        there, back = (covered[side] / sum(self.masses[side]) for side in (0, 1))
        ours, theirs = ((side[0].bounds[0], side[-1].bounds[1]) for side in (self.a, self.b))
        return PairResult(
            score,
            (there, back),
            by_structure(self._audit, mean, is_changed, self.weights.verdict),
            matches,
            settled(with_leftovers(differences, self._audit), 1 - score, (ours, theirs)),
            evidence=Evidence(self._audit, mean, 1.0, conflicts, certain),
        )


def _mass(text: Text) -> float:
    return sum(term.size * term.emphasis for term in text.terms) + 1e-6


def _candidates(a: Sequence[Text], b: Sequence[Text]) -> Iterator[tuple[int, int]]:
    """A sentence that the other text has word for word needs no other candidate."""
    verbatim = {text.wording: j for j, text in enumerate(b)}
    columns, count = vectors_of(b).T, min(_CANDIDATES, len(b))
    for start in range(0, len(a), _ROWS):
        rows = a[start : start + _ROWS]
        nearest = _highest(vectors_of(rows) @ columns, count)
        for i, (text, near) in enumerate(zip(rows, nearest.tolist(), strict=True), start):
            twin = verbatim.get(text.wording)
            yield from ((i, j) for j in (near if twin is None else [twin]))


def _highest(table: Array, count: int) -> Array:
    """The columns of each row's highest values, the first on a tie. It overwrites those values."""
    found = []
    for _ in range(count):
        found.append(table.argmax(axis=1))
        table[np.arange(len(table)), found[-1]] = -np.inf
    return np.stack(found, axis=1)
