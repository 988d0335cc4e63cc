"""The protocol through which the pipeline and the jobs know a method.

Method            scores                             score, evaluate, calibrate, Index
VerdictMethod     also verdicts                      dedupe, diff, the integrations
EncodingMethod    also a vector for each text        finding candidates
FittableMethod    also learns from labelled pairs    fit
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Generic, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray
from spacy.tokens import Span

from spacy_structsim.compare.results import Findings, PairResult, Scores, findings_of
from spacy_structsim.structure.drs.structure import Structure
from spacy_structsim.structure.links.model import Linkage
from spacy_structsim.structure.parse import Parse

__all__ = [
    "EncodingMethod",
    "FittableMethod",
    "FittedWeights",
    "Method",
    "Passage",
    "VerdictMethod",
]

Form = TypeVar("Form")  # a text as one method has prepared it


class Passage(Protocol):
    """A Doc or a Span of one. The parse, structure and linkage are those of the whole Doc."""

    @property
    def span(self) -> Span: ...
    @property
    def parse(self) -> Parse: ...
    @property
    def structure(self) -> Structure: ...
    @property
    def linkage(self) -> Linkage: ...


class Method(ABC, Generic[Form]):
    """A symmetric score for two texts. The rules for equal and blank texts are the `Scorer`'s."""

    reads_tokens = False  # whether `prepare` reads more of a Span than its bounds, so needs its Doc
    is_calibrated = False  # whether its results have a probability
    prepares_early = -1  # tokens; the component prepares a Doc of up to so many as it passes

    @abstractmethod
    def prepare(self, passages: Sequence[Passage]) -> list[Form]:
        """Each text of a batch, in a form that holds no Doc and so can be cached beside one."""

    @abstractmethod
    def paired(self, a: Sequence[Form], b: Sequence[Form]) -> Scores:
        """The score of each text with the one beside it."""

    def matrix(self, a: Sequence[Form], b: Sequence[Form]) -> Scores:
        """The score of each text with each."""
        scores = self.paired([x for x in a for _ in b], [y for _ in a for y in b])
        return scores.reshape(len(a), len(b))

    @abstractmethod
    def coverage(self, a: Form, b: Form) -> float:
        """How much of `a` is said in `b`."""

    @abstractmethod
    def explain(self, a: Form, b: Form, span_a: Span, span_b: Span) -> Findings:
        """The score, with the evidence for it."""

    def digests(self) -> dict[str, str]:
        """What identifies each model that the method runs, by its setting."""
        return {}


class EncodingMethod(Method[Form]):
    """A method with a vector for each text, and a score that is too dear to give to every pair."""

    near: float  # the least cosine of two texts that may be duplicates

    @abstractmethod
    def embed(self, texts: Sequence[Form]) -> NDArray[np.float32]:
        """A row of length 1 for each text, by which its like are found."""

    @abstractmethod
    def screen(self, a: Form, b: Sequence[Form]) -> Scores:
        """A quick estimate of the score of `a` with each of `b`."""


class VerdictMethod(Method[Form]):
    """A method that says whether two texts are the same."""

    @abstractmethod
    def results(self, a: Sequence[Form], b: Sequence[Form]) -> list[PairResult]:
        """The result of each text with the one beside it."""

    def paired(self, a: Sequence[Form], b: Sequence[Form]) -> Scores:
        return np.array([result.score for result in self.results(a, b)], np.float64)

    def coverage(self, a: Form, b: Form) -> float:
        return self.results([a], [b])[0].coverage[0]

    def explain(self, a: Form, b: Form, span_a: Span, span_b: Span) -> Findings:
        return findings_of(self.results([a], [b])[0], span_a, span_b)


class FittedWeights(Protocol):
    """What a fit gives."""

    @property
    def fitted_on(self) -> str: ...

    def to_json(self) -> str:
        """The text of a file that the method's `weights` setting can name."""


Fitted = TypeVar("Fitted", bound=FittedWeights)


class FittableMethod(Method[Form], Generic[Form, Fitted]):
    """A method whose `weights` can be fitted to pairs with labels from 0 to 1."""

    weights: Fitted
    longest_example: int  # tokens

    def prepare_examples(self, passages: Sequence[Passage]) -> list[Form]:
        """`prepare`, for texts to fit on."""
        return self.prepare(passages)

    @abstractmethod
    def fit(self, a: Sequence[Form], b: Sequence[Form], labels: Scores, about: str) -> Fitted:
        """New weights, starting from the present ones. `about` becomes their `fitted_on`."""

    @abstractmethod
    def paired_under(self, weights: Fitted, a: Sequence[Form], b: Sequence[Form]) -> Scores:
        """`paired`, with other weights."""
