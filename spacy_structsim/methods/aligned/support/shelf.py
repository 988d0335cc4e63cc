"""The sentences of the sources, and the few of them that may bear on a claim."""

import math
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from spacy_structsim.lexicon.morphology import lemma_of
from spacy_structsim.methods.account import STATUSES, Objection, Support
from spacy_structsim.methods.aligned.alignment import Array, vectors_of
from spacy_structsim.methods.aligned.support.figures import is_derived
from spacy_structsim.methods.aligned.support.status import Judgement, judge
from spacy_structsim.methods.aligned.weights import Weights
from spacy_structsim.methods.base import Context, Passage
from spacy_structsim.methods.reading import IndexedDoc, read_text
from spacy_structsim.methods.reading.terms import Lexicon
from spacy_structsim.methods.reading.text import Kind, Text

__all__ = ["SentenceShelf"]

_BY_WORDS, _BY_VECTOR, _WITH_NEIGHBOURS = 8, 4, 3  # candidates
_TIE_BREAK = 0.1  # what a cosine of 1 adds to the weight of the shared words


class SentenceShelf:
    """Sentences, indexed by their words and their vectors."""

    def __init__(
        self,
        weights: Weights,
        lexicon: Lexicon,
        sentences: Sequence[Passage],
        contexts: Sequence[Context],
    ) -> None:
        self._weights, self._lexicon = weights, lexicon
        self._docs, self._texts = zip(*self._read(sentences), strict=True)
        self._asserted = [context.asserted for context in contexts]
        self._topics = [_topics(context.headings) for context in contexts]
        self._vectors = vectors_of(self._texts)
        sayings = [(text.wording, x) for text, x in zip(self._texts, contexts, strict=True)]
        firsts = {saying: k for k, saying in reversed(list(enumerate(sayings)))}
        self._repeats = np.array([firsts[saying] != k for k, saying in enumerate(sayings)])
        holders: dict[str, list[int]] = {}
        for k, text in enumerate(self._texts):
            for key in _keys(text) | self._topics[k]:
                holders.setdefault(key, []).append(k)
        self._holders = {key: np.array(found) for key, found in holders.items()}
        self._names = {
            (text.keys[arc.head], text.keys[arc.dependent])
            for text in self._texts
            for arc in text.arcs
            if arc.family == "name"
        }

    def supports(self, claims: Sequence[Passage], question: str | None = None) -> Iterator[Support]:
        """For each claim, what its best sentence says of it, or else its best two neighbours."""
        for _, claim in self._read(claims):
            found = self._judged(claim, [(k, self._texts[k]) for k in self._candidates(claim)])
            if all(judgement.status != "supported" for judgement, *_ in found):
                nearest = sorted(found, key=lambda item: item[0].distance)[:_WITH_NEIGHBOURS]
                found += self._judged(claim, self._with_neighbours([k for _, k, _ in nearest]))
            (status, objections, _, related), k, text = min(found, key=_rank)
            yield Support(
                status,
                k,
                text.bounds,
                tuple(dict.fromkeys(objections)),
                related,
                float(status == "supported"),
            )

    def overall(self, scores: Sequence[float]) -> float:
        return min(scores)

    def _read(self, passages: Sequence[Passage]) -> Iterator[tuple[IndexedDoc, Text]]:
        doc = None
        for passage in passages:
            if doc is None or doc.structure is not passage.structure:
                doc = IndexedDoc(passage.parse, passage.structure)
            yield doc, read_text(doc, passage.span.start, passage.span.end, self._lexicon)

    def _judged(
        self, claim: Text, passages: list[tuple[int, Text]]
    ) -> list[tuple[Judgement, int, Text]]:
        found = []
        for k, text in passages:
            judgement = judge(self._weights, claim, text, self._names, self._topics[k])
            if not self._asserted[k] and judgement.status != "not_found":
                objections = [Objection("unasserted", None, text.bounds)]
                judgement = judgement._replace(status="not_found", objections=objections)
            elif judgement.status == "contradicted" and self._adds_up(claim, judgement, k):
                judgement = judgement._replace(status="not_found")
            found.append((judgement, k, text))
        return found

    def _adds_up(self, claim: Text, judgement: Judgement, k: int) -> bool:
        """Whether the claim's figure can be worked out from those in and around sentence `k`."""
        where = judgement.objections[0].claim
        figure = claim.values.get(claim.word_at(where[0])) if where else None
        near = (self._texts[k : k + 1], self._texts[max(0, k - 2) : k + 3])
        return figure is not None and any(
            is_derived(figure, [x for text in texts for x in text.values.values()])
            for texts in near
        )

    def _candidates(self, claim: Text) -> list[int]:
        """The sentences with most of the claim's rare words, then those nearest by vector."""
        cosines = self._vectors @ claim.vector / (float(claim.vector @ claim.vector) or 1.0)
        shared = _TIE_BREAK * cosines.astype(float)
        for key in sorted(_keys(claim) & self._holders.keys()):
            shared[self._holders[key]] += math.log(1 + len(shared) / len(self._holders[key]))
        shared[self._repeats] = cosines[self._repeats] = -np.inf  # they would crowd out the rest
        return list(dict.fromkeys([*_highest(shared, _BY_WORDS), *_highest(cosines, _BY_VECTOR)]))

    def _with_neighbours(self, chosen: list[int]) -> list[tuple[int, Text]]:
        """Each of these sentences with the one before it, and with the one after it."""
        docs, texts = self._docs, self._texts
        return [
            (k, read_text(docs[k], texts[k].bounds[0], texts[k + 1].bounds[1], self._lexicon))
            for k in dict.fromkeys(first for j in chosen for first in (j - 1, j))
            if 0 <= k < len(texts) - 1 and docs[k] is docs[k + 1]
            if self._asserted[k]
            and self._asserted[k + 1]
            and self._topics[k] == self._topics[k + 1]
        ]


def _rank(item: tuple[Judgement, int, Text]) -> tuple[int, float]:
    judgement, _, text = item
    return STATUSES.index(judgement.status), judgement.distance + len(text.breaks)


@lru_cache(256)
def _topics(headings: str) -> frozenset[str]:
    words = re.findall(r"\w+", headings.lower())
    return frozenset({*words, *(lemma_of(word, "NNS") for word in words)})


def _keys(text: Text) -> set[str]:
    return {key for key, kind in zip(text.keys, text.kinds, strict=True) if kind < Kind.LINKER}


def _highest(values: Array, count: int) -> list[int]:
    top = np.argpartition(-values, count)[:count] if len(values) > count else range(len(values))
    return sorted(map(int, top), key=lambda k: (-values[k], k))
