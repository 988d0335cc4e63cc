"""Ranking groups of phrasings. An entry without a group counts as a group of one.

Vectors and words find what the query is about. They cannot tell "to savings" from "from savings",
so the leading groups' nearest phrasings are then compared by their structure. Last, a group's
score falls as a rival comes near, since a narrow lead is the surest sign of a wrong hit.
"""

from collections.abc import Callable, Sequence
from itertools import chain, islice, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from spacy.language import Language

from spacy_structsim.compare.base import EncodingMethod
from spacy_structsim.compare.results import PairResult, Scores
from spacy_structsim.jobs.corpus.keys import Keys, keys_of, unit
from spacy_structsim.jobs.corpus.neighbours import largest
from spacy_structsim.jobs.corpus.reading import Id
from spacy_structsim.jobs.index.blends import blend_cosine, word_coverage
from spacy_structsim.jobs.index.entries import Entries
from spacy_structsim.jobs.index.wording import name_as_text, plain_words
from spacy_structsim.jobs.texts import clean, component_of, parse
from spacy_structsim.lexicon.memory import Memory
from spacy_structsim.lexicon.vectors import WordLlamaVectors, unit_rows
from spacy_structsim.pipeline.passage import AnyPassage, DocPassage
from spacy_structsim.pipeline.settings import METHODS

__all__ = ["GroupRanker"]

Rows = NDArray[np.float32]

# Chosen on the development halves of benchmarks/faq.py.
_SHORTLIST = 128  # texts, whose groups are the candidates
_PHRASINGS = 12  # of a group, the nearest, that are blended
_SPARE = 4  # groups past k that are compared by structure
_COMPARED = 3  # phrasings of each
_WORD_VECTORS = 0.1  # their share beside an encoder's
_COVERAGE = 0.15  # its share, where there is no encoder
_REVERSAL = 0.5  # of the cost of these conflicts, which vectors are all but blind to:
_REVERSALS = ("role_swap", "direction", "negation", "antonym")
_RIVAL = 0.5  # the share of its score that a group loses if another is as good

_CACHED = 30_000  # vectors of words, or of names


class _Candidate(NamedTuple):
    ids: list[Id]
    rows: list[int]
    name: str  # counts as one more phrasing, unless it is empty


class GroupRanker:
    """Holds only caches, so it serves an index through all its changes."""

    def __init__(self, nlp: Language) -> None:
        self._nlp, self._scorer = nlp, component_of(nlp).scorer
        self._words, self._names = Memory[Rows](_CACHED), Memory[NDArray[np.int8]](_CACHED)

    def ranked(
        self,
        held: Entries,
        query: DocPassage,
        text: str,
        k: int,
        shortlist: int | None,
        passage: Callable[[int], AnyPassage],
    ) -> list[tuple[float, Id]]:
        """The score of each of the `k` best groups, and the id of its nearest phrasing."""
        keys, count = keys_of([query], self._scorer), k + _SPARE
        own_row = held.rows.get(text)
        candidates = _candidates(held, keys, own_row, shortlist or _SHORTLIST, count)
        topics, cosines = self._topics(held, keys, text, candidates)
        leaders = largest(topics + [own_row in x.rows for x in candidates], count).tolist()
        nearest = [
            [candidates[i].ids[j] for j in largest(cosines[i], _COMPARED).tolist()] for i in leaders
        ]
        others = [passage(held.by_id[name].row) for name in chain.from_iterable(nearest)]
        rules = METHODS[self._scorer.settings.method].base or None  # the judge waits for a verdict
        results = iter(self._scorer.results([query] * len(others), others, rules))
        found = []
        for i, ids in zip(leaders, nearest, strict=True):
            score, place = _with_structure(float(topics[i]), list(islice(results, len(ids))))
            own = [x for x in candidates[i].ids if held.by_id[x].row == own_row]
            found.append((1.0, own[0]) if own else (score, ids[place]))
        found.sort(key=lambda x: (-x[0], held.by_id[x[1]].row != own_row))
        return _beside_rivals(found)[:k]

    def _topics(
        self, held: Entries, keys: Keys, text: str, candidates: Sequence[_Candidate]
    ) -> tuple[Scores, list[Rows]]:
        """Each candidate's score by vectors and words, and the cosine of each of its phrasings."""
        from scipy.sparse import csr_array

        texts = [[held.texts[row] for row in x.rows] + [x.name] * bool(x.name) for x in candidates]
        words = list(map(plain_words, chain([text], *texts)))
        columns: dict[str, int] = {}
        places = [columns.setdefault(word, len(columns)) for word in chain.from_iterable(words)]
        starts = np.cumsum([0, *map(len, words)])
        table = np.array(self._words.recall(list(columns), WordLlamaVectors()))
        vectors = unit_rows(csr_array((np.ones(len(places), np.float32), places, starts)) @ table)
        if has_encoder := isinstance(self._scorer.method(), EncodingMethod):
            encoded = self._encoded(held, keys, candidates)
            vectors = np.hstack(
                [(1 - _WORD_VECTORS) ** 0.5 * encoded, _WORD_VECTORS**0.5 * vectors]
            )
        ends = np.cumsum([1, *map(len, texts)])
        parts = np.split(vectors, ends[:-1])[1:]
        blends = np.array([blend_cosine(vectors[0], part) for part in parts])
        cosines = [x[: len(y.ids)] @ vectors[0] for x, y in zip(parts, candidates, strict=True)]
        if has_encoder:
            return blends, cosines
        own, directions = places[: starts[1]], unit_rows(table)
        coverage = word_coverage(
            directions[own] @ directions.T,
            np.linalg.norm(table[own], axis=1),
            [places[i:j] for i, j in pairwise(starts[ends])],
        )
        return (1 - _COVERAGE) * blends + _COVERAGE * coverage, cosines

    def _encoded(self, held: Entries, keys: Keys, candidates: Sequence[_Candidate]) -> Rows:
        """The encoder's rows: the query's, then each candidate's phrasings and name."""
        names = iter(self._names.recall([x.name for x in candidates if x.name], self._encode))
        parts = [keys.vectors]
        for x in candidates:
            parts += [held.shortlist.vectors[x.rows], *([next(names)[None]] if x.name else [])]
        return unit(np.concatenate(parts))

    def _encode(self, names: list[str]) -> NDArray[np.int8]:
        passages = list(map(DocPassage, parse(self._nlp, map(clean, names))))
        return keys_of(passages, self._scorer).vectors


def _candidates(
    held: Entries, keys: Keys, own_row: int | None, size: int, count: int
) -> list[_Candidate]:
    """The groups of the shortlisted texts. The list grows until it has `count` groups, or all."""
    while True:
        rows = {*held.shortlist.rows_for(keys, size), *([] if own_row is None else [own_row])}
        found: dict[tuple[Id | None, Id | None], list[Id]] = {}
        for name in chain.from_iterable(held.ids[row] for row in sorted(rows)):
            if (group := held.by_id[name].group) is None:
                found[None, name] = [name]
            else:
                found[group, None] = held.groups[group]
        if len(found) >= count or size >= len(held.texts):
            break
        size *= 4
    candidates = []
    for (group, _), ids in found.items():
        by_row: dict[int, Id] = {}
        for name in ids:
            by_row.setdefault(held.by_id[name].row, name)
        chosen = list(by_row)
        if len(chosen) > _PHRASINGS:
            cosines = unit(held.shortlist.vectors[chosen]) @ unit(keys.vectors)[0]
            cosines += [row == own_row for row in chosen]
            chosen = [chosen[i] for i in largest(cosines, _PHRASINGS)]
        candidates.append(_Candidate([by_row[x] for x in chosen], chosen, name_as_text(group)))
    return candidates


def _with_structure(topic: float, results: Sequence[PairResult]) -> tuple[float, int]:
    """A group's score, and which phrasing to show: one that is the same, or else the most alike.

    A reversal does not make a phrasing less alike, or a vaguer one would hide it from the verdict.
    """
    costs = [sum(x.cost for x in y.differences if x.kind in _REVERSALS) for y in results]
    ranks = [(x.verdict == "same", x.score + y) for x, y in zip(results, costs, strict=True)]
    shown = ranks.index(max(ranks))
    score = topic - _REVERSAL * costs[shown]
    if results[shown].verdict == "same":
        score = max(score, results[shown].score)
    return min(max(score, 0.0), 1.0), shown


def _beside_rivals(ranked: list[tuple[float, Id]]) -> list[tuple[float, Id]]:
    """Lower each score by its distance from 1, as a part of the best other group's distance.

    >>> _beside_rivals([(0.75, "clear"), (0.0, "far")])[0], _beside_rivals([(0.75, "tied")] * 2)[0]
    ((0.65625, 'clear'), (0.375, 'tied'))
    """
    first, second = [*(score for score, _ in ranked[:2]), 0.0][:2]
    found = []
    for i, (score, name) in enumerate(ranked):
        doubt = min(1.0, (1 - score) / max(1 - (first if i else second), 1e-9))
        found.append((score * (1 - _RIVAL * doubt), name))
    return found
