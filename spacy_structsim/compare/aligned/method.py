"""The aligned method, behind the interface that all methods share."""

import warnings
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any

from spacy_structsim.compare.aligned import comparing
from spacy_structsim.compare.aligned.weights import Weights, shipped_weights
from spacy_structsim.compare.base import FittableMethod, Passage, VerdictMethod
from spacy_structsim.compare.reading import IndexedDoc
from spacy_structsim.compare.reading.knowledge import Knowledge
from spacy_structsim.compare.reading.prepared import LONG, Prepared
from spacy_structsim.compare.reading.terms import Lexicon
from spacy_structsim.compare.results import PairResult, Scores
from spacy_structsim.errors import StructSimWarning
from spacy_structsim.lexicon.vectors import Vectors

__all__ = ["Aligned"]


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
        return comparing.paired(weights, a, b)

    def matrix(self, a: Sequence[Prepared], b: Sequence[Prepared]) -> Scores:
        return comparing.matrix(self.weights, a, b)

    def results(self, a: Sequence[Prepared], b: Sequence[Prepared]) -> list[PairResult]:
        return comparing.results(self.weights, a, b)

    def fit(
        self, a: Sequence[Prepared], b: Sequence[Prepared], labels: Scores, about: str
    ) -> Weights:
        from spacy_structsim.compare.aligned.fitting import Examples, fit_weights

        left, right = ([x.whole or x.sentences[0] for x in side] for side in (a, b))
        examples = Examples(left, right, labels.tolist())
        return fit_weights([examples], self.weights, self.vectors.name, about)
