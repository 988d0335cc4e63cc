"""The few passages of the sources that bear on a statement, and the premise that they make.

No weight depends on what else the sources hold, so an unrelated source changes no premise. Only a
shortlist is encoded, so a long source costs no more than a short one.
"""

from collections.abc import Iterator, Sequence
from itertools import product, takewhile
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from spacy_structsim.compare.aligned.alignment import vectors_of
from spacy_structsim.compare.contextual.evidence import unit_vectors
from spacy_structsim.compare.reading.text import Kind, Text
from spacy_structsim.documents.wordings import Context
from spacy_structsim.models.base import Encoder
from spacy_structsim.verify.claims import Statement, terms_of

__all__ = ["EvidenceIndex", "Premise"]

_BY_TERMS, _BY_VECTOR = 8, 4  # passages on a shortlist
_TIE_BREAK = 0.1  # what a cosine of 1 adds to a count of shared terms
_TOKENS, _RECORD = 160, 50  # at most: of a premise, and of a record that is read whole
_LIKENESS = 0.6  # what a cosine of 1 adds, beside 1 for all of the statement's terms
# Where so many terms are lacking, the passages up to so far away fill a premise to so many tokens.
_REWORDED, _AROUND, _ENOUGH = 2, 8, 110
_NEAR = 100  # passages of one source. Beyond them, and in another source, a passage must be alike
_ALIKE, _FURTHER = 0.4, 2  # a cosine, and how many passages are read for that alone


class Premise(NamedTuple):
    """What the judge reads. `cited` has the statement's terms, the best first; `read` is all."""

    text: str
    cited: list[int]
    read: list[int]
    cosine: float  # of the best
    covered: float  # the share of the statement's terms that are in it


class EvidenceIndex:
    """Passages in their order, by their terms and their word vectors."""

    def __init__(
        self, texts: Sequence[Text], contexts: Sequence[Context], encoder: Encoder
    ) -> None:
        self.texts, self.contexts, self._encoder = texts, contexts, encoder
        self.written = [text.written() for text in texts]
        self.labelled = [
            f"{', '.join(context.headings[-2:])}: {text}" if context.headings else text
            for text, context in zip(self.written, contexts, strict=True)
        ]
        self.terms = [
            terms_of(" ".join([labelled, *_resolved(text)]))
            for labelled, text in zip(self.labelled, texts, strict=True)
        ]
        self._sums = vectors_of(texts)
        self._vectors: dict[str, NDArray[np.float32]] = {}
        sayings = [(x, y.asserted) for x, y in zip(self.labelled, contexts, strict=True)]
        firsts = {saying: k for k, saying in reversed(list(enumerate(sayings)))}
        self._repeats = np.array([firsts[saying] != k for k, saying in enumerate(sayings)])
        holders: dict[str, list[int]] = {}
        for k in sorted(firsts.values()):
            for term in self.terms[k]:
                holders.setdefault(term, []).append(k)
        self._holders = {term: np.array(found) for term, found in holders.items()}

    def premises(self, statements: Sequence[Statement]) -> list[Premise]:
        """A premise for each statement. The encoder is called once."""
        terms = [terms_of(" ".join([x.text, *_resolved(x.claim)])) for x in statements]
        shortlists = [
            self._shortlist(x.claim, own) for x, own in zip(statements, terms, strict=True)
        ]
        new = sorted({self.labelled[k] for x in shortlists for k in x} - self._vectors.keys())
        vectors = unit_vectors(self._encoder, [*new, *(x.text for x in statements)])
        self._vectors.update(zip(new, vectors, strict=False))
        return [
            self._premise(own, {k: self._cosine(k, vector) for k in shortlist})
            for own, shortlist, vector in zip(terms, shortlists, vectors[len(new) :], strict=True)
        ]

    def neighbours(self, k: int) -> list[int]:
        """The other fields of a short record, or else the passages before and after."""
        own, texts = self.contexts[k], range(len(self.texts))
        if own.record is not None:
            fields = [
                j
                for side in (reversed(texts[max(0, k - _RECORD) : k]), texts[k + 1 : k + _RECORD])
                for j in takewhile(lambda j: self.contexts[j].record == own.record, side)
            ]
            return fields if self._length(k, *fields) <= _RECORD else []
        return [j for j in (k - 1, k + 1) if j in texts and self.contexts[j].source == own.source]

    def _cosine(self, k: int, vector: NDArray[np.float32]) -> float:
        """Rounded, since its last digits vary with the batch."""
        return round(float(self._vectors[self.labelled[k]] @ vector), 4)

    def _shortlist(self, claim: Text, terms: set[str]) -> list[int]:
        """The passages with most of the terms, the nearest by vector, and one for each term."""
        cosines = self._sums @ claim.vector / (float(claim.vector @ claim.vector) or 1.0)
        cosines[self._repeats] = -np.inf
        shared = _TIE_BREAK * cosines.astype(float)
        holders = [self._holders[term] for term in sorted(terms & self._holders.keys())]
        for found in holders:
            shared[found] += 1
        each = (int(found[shared[found].argmax()]) for found in holders)
        return sorted({*_highest(shared, _BY_TERMS), *_highest(cosines, _BY_VECTOR), *each})

    def _premise(self, terms: set[str], cosines: dict[int, float]) -> Premise:
        cited = self._covering(terms, cosines)
        read = list(cited)
        alike = sorted((k for k in cosines if cosines[k] >= _ALIKE), key=lambda k: -cosines[k])
        whole = [k for k in cited[1:] if self.contexts[k].record or not self.contexts[k].asserted]
        further = [k for k in alike if k not in cited][:_FURTHER]
        further *= not terms <= self.terms[cited[0]]  # look-alikes would only mislead the judge
        around = [j for k in (cited[0], *whole) for j in self.neighbours(k)]
        around = [j for j in around if self._words(j) != self._words(cited[0])]
        for k in (*around, *further):
            read += [k] * (k not in read and self._length(k, *read) <= _TOKENS)
        for k in self._setting(cited) if len(self._lacking(terms, read)) >= _REWORDED else ():
            read += [k] * (k not in read and self._length(k, *read) <= _ENOUGH)
        covered = (len(terms) - len(self._lacking(terms, read))) / (len(terms) or 1)
        return Premise(" ".join(self._parts(sorted(read))), cited, read, cosines[cited[0]], covered)

    def _lacking(self, terms: set[str], places: list[int]) -> set[str]:
        return terms.difference(*(self.terms[k] for k in places))

    def _setting(self, cited: list[int]) -> Iterator[int]:
        """The prose around some passages, the nearest first: it may say the rest in other words."""
        for step, k, side in product(range(1, _AROUND + 1), cited, (-1, 1)):
            if 0 <= (j := k + side * step) < len(self.texts):
                own, other = self.contexts[k], self.contexts[j]
                if own.source == other.source and own.record is other.record is None:
                    yield j

    def _covering(self, terms: set[str], cosines: dict[int, float]) -> list[int]:
        """In turn, the passage that is alike and brings most of the terms still lacking."""
        chosen: list[int] = []
        lacking, left = set(terms), list(cosines)

        def gain(k: int) -> float:
            brought = lacking & self.terms[k]
            has_figure = bool(chosen) and not all(map(str.isalpha, brought))  # it may be vetoed
            return len(brought) / (len(terms) or 1) + _LIKENESS * cosines[k] + has_figure

        def belongs(k: int) -> bool:
            is_beside = self.contexts[k].source == self.contexts[chosen[0]].source
            is_near = is_beside and abs(k - chosen[0]) <= _NEAR
            return is_near or cosines[k] >= _ALIKE or len(lacking & self.terms[k]) > 2

        while left:
            chosen.append(max(left, key=gain))
            lacking -= self.terms[chosen[-1]]
            left = [k for k in left if lacking & self.terms[k] and belongs(k)]
            left = [k for k in left if self._length(k, *chosen) <= _TOKENS]
        return chosen

    def _parts(self, places: list[int]) -> Iterator[str]:
        """The passages under their headings, with dots where some are left out."""
        above: tuple[str, ...] = ()
        for last, k in zip([None, *places], places, strict=False):
            headings = self.contexts[k].headings[-2:]
            if last is not None and last + 1 < k and not (headings and headings == above):
                yield "..."
            said = self.written[last].rstrip(".:") if last is not None else ""
            new = headings[1:] if headings[:1] == above[:1] and headings != above else headings
            if headings != above and (label := ", ".join(x for x in new if x != said)):
                yield f"{label.rstrip(':')}:"
            yield self.written[k]
            above = headings

    def _words(self, k: int) -> set[str]:
        return set(filter(str.isalpha, self.terms[k]))

    def _length(self, *places: int) -> int:
        return sum(self.texts[k].bounds[1] - self.texts[k].bounds[0] for k in places)


def _resolved(text: Text) -> list[str]:
    """What its pronouns stand for."""
    return [key for key, kind in zip(text.keys, text.kinds, strict=True) if kind == Kind.RESOLVED]


def _highest(values: NDArray[np.floating], count: int) -> list[int]:
    top = np.argpartition(-values, count)[:count] if len(values) > count else range(len(values))
    return [int(k) for k in top if values[k] > -np.inf]
