"""The aligned method, behind the interface that all methods share."""

import warnings
from collections.abc import Mapping, Sequence
from functools import cached_property
from types import MappingProxyType
from typing import Any

import numpy as np

from spacy_structsim.errors import StructSimWarning
from spacy_structsim.lexicon.vectors import Vectors
from spacy_structsim.methods.account import Account, Scores
from spacy_structsim.methods.aligned.documents import Sentences
from spacy_structsim.methods.aligned.explain import account_for
from spacy_structsim.methods.aligned.scoring import matrix_scores, paired_batches
from spacy_structsim.methods.aligned.support import SentenceShelf
from spacy_structsim.methods.aligned.weights import Weights, shipped_weights
from spacy_structsim.methods.base import Context, FittableMethod, Passage, VerdictMethod
from spacy_structsim.methods.reading import IndexedDoc, read_text
from spacy_structsim.methods.reading.knowledge import Knowledge
from spacy_structsim.methods.reading.terms import Lexicon
from spacy_structsim.methods.reading.text import Text

__all__ = ["Aligned", "Prepared"]

LONG = 160  # tokens; a longer text is compared sentence by sentence
_PIECE = 100  # tokens; a sentence longer than LONG is cut into pieces of this length


class Prepared:
    """A passage as one text if it is short, and as its sentences for comparing with a long one."""

    def __init__(self, source: IndexedDoc, start: int, end: int, lexicon: Lexicon) -> None:
        self.whole = read_text(source, start, end, lexicon) if end - start <= LONG else None
        if self.whole and len(self.whole.breaks) == 1:
            self.sentences = [self.whole]
        else:
            self._unread = source, start, end, lexicon

    @cached_property
    def sentences(self) -> list[Text]:
        """The sentences that have any words."""
        source, start, end, lexicon = self._unread
        texts = []
        for first, last in source.sentences(start, end):
            step = _PIECE if last - first > LONG else LONG
            texts += [
                read_text(source, i, min(i + step, last), lexicon) for i in range(first, last, step)
            ]
        return [text for text in texts if text.keys] or texts[:1]


class Aligned(VerdictMethod[Prepared], FittableMethod[Prepared, Weights]):
    """Scores by aligned words, lowered for conflicts. The settings are described in the docs."""

    longest_example = LONG

    def __init__(
        self,
        vectors: Vectors,
        *,
        weights: str | Mapping[str, Any] = "v1",
        synonyms: Sequence[Sequence[str]] = (),
        antonyms: Sequence[Sequence[str]] = (),
        term_weights: Mapping[str, float] = MappingProxyType({}),
    ) -> None:
        self.weights = (
            shipped_weights(weights) if isinstance(weights, str) else Weights.from_dict(weights)
        )
        self.vectors = vectors
        self.lexicon = Lexicon(vectors, Knowledge(synonyms, antonyms, term_weights))
        self._last_long_doc: IndexedDoc | None = None  # its Spans tend to come together
        self._warned = self.weights.vectors == vectors.name
        # The longest Doc that the component prepares at once. A warning should wait for a score.
        self.prepares_early = LONG if self._warned else -1

    def prepare(self, passages: Sequence[Passage]) -> list[Prepared]:
        """Read each passage's words, arcs and operators."""
        self._warn_of_other_vectors()
        return self.prepare_examples(passages)

    def prepare_examples(self, passages: Sequence[Passage]) -> list[Prepared]:
        """With no warning about other vectors, since the fit is what mends that."""
        return list(map(self._read, passages))

    def _read(self, passage: Passage) -> Prepared:
        doc, span = self._last_long_doc, passage.span
        if doc is None or doc.structure is not passage.structure:
            doc = IndexedDoc(passage.parse, passage.structure)
            if len(doc.parse) > LONG:
                self._last_long_doc = doc
        return Prepared(doc, span.start, span.end, self.lexicon)

    def _warn_of_other_vectors(self) -> None:
        if not self._warned:
            self._warned = True
            warnings.warn(
                f"The aligned weights were fitted for the vectors {self.weights.vectors!r}, not "
                f"{self.vectors.name!r}, so scores will be less accurate. Fit weights for these "
                "vectors with `structsim fit`, and name that file in aligned.weights.",
                StructSimWarning,
                stacklevel=3,
            )

    def paired(self, a: Sequence[Prepared], b: Sequence[Prepared]) -> Scores:
        return self.paired_under(self.weights, a, b)

    def paired_under(
        self, weights: Weights, a: Sequence[Prepared], b: Sequence[Prepared]
    ) -> Scores:
        scores = np.zeros(len(a))
        short, left, right = [], [], []
        for k, (x, y) in enumerate(zip(a, b, strict=True)):
            if x.whole and y.whole:
                short.append(k)
                left.append(x.whole)
                right.append(y.whole)
            else:
                scores[k] = Sentences(weights, x.sentences, y.sentences).score()
        if short:
            batches = paired_batches(weights, left, right)
            scores[short] = np.concatenate([batch.scores() for batch in batches])
        return scores

    def matrix(self, a: Sequence[Prepared], b: Sequence[Prepared]) -> Scores:
        """The score of each text with each."""
        rows, columns = ([x.whole for x in side if x.whole] for side in (a, b))
        short = matrix_scores(self.weights, rows, columns)
        if short.shape == (len(a), len(b)):
            return short
        scores = np.zeros((len(a), len(b)))
        scores[np.ix_(*([bool(x.whole) for x in side] for side in (a, b)))] = short
        for i, x in enumerate(a):
            for j, y in enumerate(b):
                if not (x.whole and y.whole):
                    scores[i, j] = Sentences(self.weights, x.sentences, y.sentences).score()
        return scores

    def accounts(self, a: Sequence[Prepared], b: Sequence[Prepared]) -> list[Account]:
        """The account of each text with the one beside it."""
        short = [(x.whole, y.whole) for x, y in zip(a, b, strict=True) if x.whole and y.whole]
        batches = paired_batches(self.weights, [x for x, _ in short], [y for _, y in short])
        ready = (account_for(batch, k) for batch in batches for k in range(len(batch.graded)))
        return [
            next(ready)
            if x.whole and y.whole
            else Sentences(self.weights, x.sentences, y.sentences).account()
            for x, y in zip(a, b, strict=True)
        ]

    def shelve(self, sentences: Sequence[Passage], contexts: Sequence[Context]) -> SentenceShelf:
        self._warn_of_other_vectors()
        return SentenceShelf(self.weights, self.lexicon, sentences, contexts)

    def fit(
        self, a: Sequence[Prepared], b: Sequence[Prepared], labels: Scores, about: str
    ) -> Weights:
        from spacy_structsim.methods.aligned.fitting import Examples, fit_weights

        left, right = ([x.whole or x.sentences[0] for x in side] for side in (a, b))
        examples = Examples(left, right, labels.tolist())
        return fit_weights([examples], self.weights, self.vectors.name, about)
