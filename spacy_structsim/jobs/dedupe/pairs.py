"""Which pairs of texts to compare, and how each comes out. A text has only a few candidates."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from spacy.language import Language

from spacy_structsim.compare.results import CONFLICT_KINDS, Difference, PairResult
from spacy_structsim.documents.mapped import Range
from spacy_structsim.jobs.corpus.keys import Keys, unit
from spacy_structsim.jobs.corpus.neighbours import earlier_neighbours
from spacy_structsim.jobs.corpus.records import unpack
from spacy_structsim.jobs.texts import component_of
from spacy_structsim.structure.parse import Parse

__all__ = ["NEAR", "Outcome", "Pair", "candidates", "compare_records"]

Pair = tuple[int, int]  # the earlier row first

NEAR = 0.8  # the least cosine of a candidate, by summed word vectors
_NEAREST = 2
_FEW = 50  # texts, of which each can afford its nearest, however far they are
_TEMPLATE_NEAR = 0.3  # another name can take most of a short text's vector with it


class Outcome(NamedTuple):
    """`likeness` is the score but for the conflicts, which are placed in the cleaned texts.

    The `others` of the differences are held only for a pair that is not plainly different.
    """

    score: float
    verdict: str | None
    likeness: float
    conflicts: tuple[Difference[Range], ...] = ()
    others: tuple[Difference[Range], ...] = ()

    def merges(self, threshold: float, unsure: bool) -> bool:
        """Whether the texts are duplicates."""
        verdicts = ("same", "unsure") if unsure else ("same",)
        return self.score >= threshold and self.verdict in verdicts and not self.conflicts


def candidates(texts: Sequence[str], keys: Keys, near: float) -> list[Pair]:
    """Each text with its nearest earlier ones, and with those that near twins could hide.

    Those are the nearest that have the same values, and the first with the same reading or the
    same letters. The last from the same template is added as a likely conflict. Connected pairs
    come together.
    """
    near = near if len(texts) > _FEW else 0.0
    pairs = set(earlier_neighbours(keys.vectors, _NEAREST, near))
    for rows in _alike(keys.values):
        if keys.values[rows[0]]:
            found = earlier_neighbours(keys.vectors[rows], _NEAREST, near)
            pairs.update((rows[j], rows[i]) for j, i in found)
    for first, *others in _alike(keys.readings):
        pairs.update((first, row) for row in others)
    firsts: dict[str, int] = {}  # capitals change the parse, and with it the keys
    for row, text in enumerate(texts):
        if (first := firsts.setdefault("".join(text.lower().split()), row)) != row:
            pairs.add((first, row))
    for rows in _alike(keys.templates):
        if keys.templates[rows[0]] or keys.values[rows].all():
            vectors = unit(keys.vectors[rows])
            close = np.einsum("ij,ij->i", vectors[:-1], vectors[1:]) >= _TEMPLATE_NEAR
            pairs.update((rows[k], rows[k + 1]) for k in np.flatnonzero(close).tolist())
    return _by_component(sorted(pairs), len(keys.vectors))


def compare_records(nlp: Language, task: tuple[dict[int, bytes], Sequence[Pair]]) -> list[Outcome]:
    """The outcome of each pair, from the records of its rows."""
    records, pairs = task
    stored = {row: unpack(record) for row, record in records.items()}
    a, b = ([stored[pair[side]] for pair in pairs] for side in (0, 1))
    results = component_of(nlp).scorer.results(a, b)
    return [_outcome(found, x.parse, y.parse) for found, x, y in zip(results, a, b, strict=True)]


def _outcome(result: PairResult, a: Parse, b: Parse) -> Outcome:
    score, verdict = result.score, result.verdict
    placed = [
        item.placed(partial(_characters, a), partial(_characters, b))
        for item in sorted(result.differences, key=lambda item: -item.cost)
        if item.kind in CONFLICT_KINDS or verdict != "different"
    ]
    conflicts = tuple(item for item in placed if item.kind in CONFLICT_KINDS)
    return Outcome(
        score,
        verdict,
        score + sum(item.cost for item in conflicts),
        conflicts,
        tuple(item for item in placed if item.kind not in CONFLICT_KINDS),
    )


def _characters(parse: Parse, tokens: Range) -> Range:
    offsets, (start, end) = parse.offsets(), tokens
    return offsets[start], offsets[end] - (end > start and parse.spaces[end - 1])


def _alike(signs: NDArray[np.uint32]) -> Iterator[list[int]]:
    """Each set of two or more rows that share a sign, in order."""
    order = np.argsort(signs, kind="stable")
    _, starts, counts = np.unique(signs[order], return_index=True, return_counts=True)
    for start, count in zip(starts[counts > 1], counts[counts > 1], strict=True):
        yield order[start : start + count].tolist()


def _by_component(pairs: list[Pair], count: int) -> list[Pair]:
    """In this order, most texts are sent to one worker and prepared once."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    if not pairs:
        return pairs
    graph = coo_array((np.ones(len(pairs)), tuple(np.array(pairs, np.int32).T)), (count, count))
    labels = connected_components(graph, directed=False)[1].tolist()
    return sorted(pairs, key=lambda pair: labels[pair[0]])
