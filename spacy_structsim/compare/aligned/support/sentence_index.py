"""The sentences of the sources, and the few of them that may bear on a claim."""

import math
import re
from collections.abc import Iterator, Sequence, Set
from functools import lru_cache
from itertools import zip_longest
from typing import NamedTuple

import numpy as np
from spacy.lang.en.stop_words import STOP_WORDS

from spacy_structsim.compare.aligned.alignment import Array, vectors_of
from spacy_structsim.compare.aligned.support.figures import is_derived
from spacy_structsim.compare.aligned.support.scoring import features_of, shipped_claim_model
from spacy_structsim.compare.aligned.support.status import Judgement, judge
from spacy_structsim.compare.aligned.support.vocabulary import Novelty, SourceVocabulary
from spacy_structsim.compare.aligned.weights import Weights
from spacy_structsim.compare.base import Context, Passage
from spacy_structsim.compare.reading import IndexedDoc, read_text
from spacy_structsim.compare.reading.terms import Lexicon
from spacy_structsim.compare.reading.text import Kind, Text
from spacy_structsim.compare.results import STATUSES, Difference, Support
from spacy_structsim.lexicon.morphology import lemma_of

__all__ = ["Examination", "SentenceIndex", "is_short_answer"]

_BY_WORDS, _JUDGED, _WITH_NEIGHBOURS = 12, 8, 2  # candidates
_SHORT_ANSWER = 8  # tokens
_TIE_BREAK = 0.1  # what a cosine of 1 adds to the weight of the shared words


class Examination(NamedTuple):
    """All that the rules find of one claim. `support` has no score yet."""

    claim: Text
    support: Support
    judgement: Judgement
    novelty: Novelty
    candidates: list[int]  # the sentences that may bear on it, the likeliest first
    features: dict[str, float]
    asked: frozenset[str]  # for a short answer, the words of its question

    @property
    def is_verbatim(self) -> bool:
        """Whether a source states it in these very words."""
        return self.support.status == "supported" and self.judgement.distance < 0 and not self.asked


class SentenceIndex:
    """Sentences, indexed by their words and their vectors."""

    def __init__(
        self,
        weights: Weights,
        lexicon: Lexicon,
        sentences: Sequence[Passage],
        contexts: Sequence[Context],
    ) -> None:
        self._weights, self._lexicon = weights, lexicon
        self._docs, self.texts = zip(*self._read(sentences), strict=True)
        self.contexts = contexts
        self._vocabulary = SourceVocabulary(self.texts, {context.headings for context in contexts})
        self._topics = [_topics(context.headings) for context in contexts]
        self._vectors = vectors_of(self.texts)
        sayings = [(text.wording, x) for text, x in zip(self.texts, contexts, strict=True)]
        firsts = {saying: k for k, saying in reversed(list(enumerate(sayings)))}
        self._repeats = np.array([firsts[saying] != k for k, saying in enumerate(sayings)])
        holders: dict[str, list[int]] = {}
        for k, text in enumerate(self.texts):
            for key in _keys(text) | self._topics[k]:
                holders.setdefault(key, []).append(k)
        self._holders = {key: np.array(found) for key, found in holders.items()}
        self._names = {
            (text.keys[arc.head], text.keys[arc.dependent])
            for text in self.texts
            for arc in text.arcs
            if arc.family == "name"
        }

    def supports(self, claims: Sequence[Passage], question: str | None = None) -> Iterator[Support]:
        """The rules give each claim's status, and a fitted model its score."""
        for found in self.examine(claims, question):
            yield found.support._replace(
                score=shipped_claim_model("aligned").probability(found.features)
            )

    def overall(self, scores: Sequence[float]) -> float:
        return shipped_claim_model("aligned").overall(scores)

    def examine(self, claims: Sequence[Passage], question: str | None) -> Iterator[Examination]:
        """For each claim, what its best sentence says of it, or else its best two neighbours."""
        for _, claim in self._read(claims):
            asked = _asked(question) if question and is_short_answer(claim) else frozenset()
            candidates = self._candidates(claim, asked)
            found = self._judged(claim, [(k, self.texts[k]) for k in candidates[:_JUDGED]])
            if all(judgement.status != "supported" for judgement, *_ in found):
                nearest = sorted(found, key=lambda item: item[0].distance)[:_WITH_NEIGHBOURS]
                against = {k for judgement, k, _ in found if judgement.status == "contradicted"}
                pairs = self._with_neighbours([k for _, k, _ in nearest], against)
                found += self._judged(claim, pairs)
            judgement, k, text = min(found, key=_rank)
            near = [self.texts[j] for j in candidates]
            novelty = self._vocabulary.novelty(claim, near, question or "")
            objections = tuple(dict.fromkeys(judgement.objections))
            support = Support(judgement.status, k, text.bounds, objections, judgement.related)
            if support.status == "supported" and not _answers(text, asked):
                support = support._replace(
                    status="not_found", objections=(Difference("missing", claim.bounds, None),)
                )
            features = features_of(claim, judgement._replace(status=support.status), novelty, near)
            features["short answer"] = bool(asked)
            if asked:  # the question has the rest of the claim, such as its "may"
                features |= {"binding": features["contradicted"], "modality nearby": 0}
            yield Examination(claim, support, judgement, novelty, candidates, features, asked)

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
            if not self.contexts[k].asserted and judgement.status != "not_found":
                objections = [Difference("unasserted", None, text.bounds)]
                judgement = judgement._replace(
                    status="not_found", objections=objections, doubts=("unasserted",)
                )
            elif judgement.status == "contradicted" and self._adds_up(claim, judgement, k):
                judgement = judgement._replace(status="not_found", doubts=())
            found.append((judgement, k, text))
        return found

    def _adds_up(self, claim: Text, judgement: Judgement, k: int) -> bool:
        """Whether the claim's figure can be worked out from sentence `k` and its like around it."""
        where = judgement.objections[0].claim
        figure = claim.values.get(claim.word_at(where[0])) if where else None
        own = _keys(claim) - {claim.keys[i] for i in claim.values}
        like = [x for x in self.texts[max(0, k - 2) : k + 3] if 2 * len(own & _keys(x)) > len(own)]
        return figure is not None and any(
            is_derived(figure, [x for text in texts for x in text.values.values()])
            for texts in ([self.texts[k]], like)
        )

    def _candidates(self, claim: Text, asked: Set[str]) -> list[int]:
        """In turn, the sentences with most of the claim's rare words, and the nearest by vector."""
        cosines = self._vectors @ claim.vector / (float(claim.vector @ claim.vector) or 1.0)
        shared = _TIE_BREAK * cosines.astype(float)
        keys = _keys(claim) | asked
        for key in sorted(keys & self._holders.keys()):
            shared[self._holders[key]] += math.log(1 + len(shared) / len(self._holders[key]))
        shared[self._repeats] = cosines[self._repeats] = -np.inf  # they would crowd out the rest
        by_words, by_vector = _highest(shared, _BY_WORDS), _highest(cosines, _BY_WORDS // 2)
        turns = zip_longest(by_words[::2], by_words[1::2], by_vector)
        found = dict.fromkeys(k for turn in turns for k in turn if k is not None)
        for key in sorted(keys & self._holders.keys()):  # so that no word is left without one
            found[int(self._holders[key][shared[self._holders[key]].argmax()])] = None
        return list(found)

    def _with_neighbours(self, chosen: list[int], against: set[int]) -> list[tuple[int, Text]]:
        """Each of these with the sentence before and the one after, unless one is `against`."""
        docs, texts = self._docs, self.texts
        return [
            (k, read_text(docs[k], texts[k].bounds[0], texts[k + 1].bounds[1], self._lexicon))
            for k in dict.fromkeys(first for j in chosen for first in (j - 1, j))
            if 0 <= k < len(texts) - 1 and docs[k] is docs[k + 1] and against.isdisjoint((k, k + 1))
            if self.contexts[k] == self.contexts[k + 1] and self.contexts[k].asserted
        ]


def is_short_answer(claim: Text) -> bool:
    """ "Yes.", "In 1962." and "Paris" say nothing without their question."""
    tags = claim.tags[slice(*claim.bounds)]
    return len(tags) <= _SHORT_ANSWER and not any(
        tag.startswith(("VBD", "VBP", "VBZ", "MD")) for tag in tags[:3]
    )


def _asked(question: str) -> frozenset[str]:
    words = (word for word in re.findall(r"\w+", question.lower()) if word not in STOP_WORDS)
    return frozenset(lemma_of(word, "NNS") for word in words)


def _answers(passage: Text, asked: Set[str]) -> bool:
    """A short answer needs a passage that has half of the question's words too."""
    return 2 * len(asked & {*passage.keys, *passage.tokens[slice(*passage.bounds)]}) >= len(asked)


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
