"""The aligned method, behind the interface that all methods share."""

import warnings
from collections.abc import Mapping, Sequence
from functools import cached_property
from types import MappingProxyType
from typing import Any

import numpy as np
from spacy.tokens import Span

from spacy_structsim.errors import StructSimWarning
from spacy_structsim.lexicon.vectors import Vectors
from spacy_structsim.methods.aligned.documents import Sentences
from spacy_structsim.methods.aligned.explain import Account, account_for
from spacy_structsim.methods.aligned.scoring import matrix_scores, paired_batches
from spacy_structsim.methods.aligned.weights import Weights, shipped_weights
from spacy_structsim.methods.base import Difference, Findings, Match, Passage, Scores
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


class Aligned:
    """Scores by aligned words, lowered for conflicts. The settings are described in the docs."""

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
        self._source: IndexedDoc | None = (
            None  # of the last long Doc, whose Spans tend to come together
        )
        self._warned = self.weights.vectors == vectors.name
        # The longest Doc that the component prepares at once. A warning should wait for a score.
        self.prepares_early = LONG if self._warned else -1

    def prepare(self, passage: Passage) -> Prepared:
        """Read the passage's words, arcs and operators."""
        if not self._warned:
            self._warned = True
            warnings.warn(
                f"The aligned weights were fitted for the vectors {self.weights.vectors!r}, not "
                f"{self.vectors.name!r}, so scores will be less accurate. Fit weights for these "
                "vectors with `structsim fit`, and name that file in aligned.weights.",
                StructSimWarning,
                stacklevel=2,
            )
        return self.read(passage)

    def read(self, passage: Passage) -> Prepared:
        """`prepare`, without the warning about other vectors: for fitting weights to them."""
        source, span = self._source, passage.span
        if source is None or source.structure is not passage.structure:
            source = IndexedDoc(passage.parse, passage.structure)
            if len(source.parse) > LONG:
                self._source = source
        return Prepared(source, span.start, span.end, self.lexicon)

    def paired(self, a: Sequence[Prepared], b: Sequence[Prepared]) -> Scores:
        """The score of each text with the one beside it."""
        scores = np.zeros(len(a))
        short, left, right = [], [], []
        for k, (x, y) in enumerate(zip(a, b, strict=True)):
            if x.whole and y.whole:
                short.append(k)
                left.append(x.whole)
                right.append(y.whole)
            else:
                scores[k] = self._by_sentence(x, y).score()
        if short:
            batches = paired_batches(self.weights, left, right)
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
                    scores[i, j] = self._by_sentence(x, y).score()
        return scores

    def coverage(self, a: Prepared, b: Prepared) -> float:
        """How much of `a` is said in `b`."""
        return self.accounts([a], [b])[0].coverage[0]

    def accounts(self, a: Sequence[Prepared], b: Sequence[Prepared]) -> list[Account]:
        """The account of each text with the one beside it."""
        short = [(x.whole, y.whole) for x, y in zip(a, b, strict=True) if x.whole and y.whole]
        batches = paired_batches(self.weights, [x for x, _ in short], [y for _, y in short])
        ready = (account_for(batch, k) for batch in batches for k in range(len(batch.graded)))
        return [
            next(ready) if x.whole and y.whole else self._by_sentence(x, y).account()
            for x, y in zip(a, b, strict=True)
        ]

    def explain(self, a: Prepared, b: Prepared, span_a: Span, span_b: Span) -> Findings:
        """The score, with matches in the first text's order and the costliest difference first."""
        return findings_of(self.accounts([a], [b])[0], span_a, span_b)

    def _by_sentence(self, a: Prepared, b: Prepared) -> Sentences:
        return Sentences(self.weights, a.sentences, b.sentences)


def findings_of(account: Account, span_a: Span, span_b: Span) -> Findings:
    """An account, with Spans for its token ranges."""
    a, b = span_a.doc, span_b.doc
    return Findings(
        account.score,
        account.coverage,
        account.verdict,
        tuple(
            Match(Span(a, *item.a), Span(b, *item.b), item.amount)
            for item in account.matches
            if item.a and item.b
        ),
        tuple(
            Difference(kind, here and Span(a, *here), there and Span(b, *there), cost)
            for kind, here, there, cost in sorted(
                account.differences, key=lambda item: -item.amount
            )
        ),
    )
