"""The contextual method, behind the protocol that all methods share."""

import os
from collections.abc import Mapping, Sequence
from copy import copy
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from spacy_structsim.compare.aligned import Aligned
from spacy_structsim.compare.aligned.comparing import matrix
from spacy_structsim.compare.aligned.weights import FLOOR
from spacy_structsim.compare.base import (
    EncodingMethod,
    FittableMethod,
    Passage,
    VerdictMethod,
)
from spacy_structsim.compare.contextual.evidence import (
    UNRELATED,
    Encoded,
    PairEvidence,
    encoded,
    gather,
    is_tuned,
)
from spacy_structsim.compare.contextual.explain import result_with_models
from spacy_structsim.compare.contextual.features import (
    OF_CONFLICTS,
    blend,
    features_of,
    unrelated_distances,
)
from spacy_structsim.compare.contextual.synonyms import listed_terms
from spacy_structsim.compare.contextual.weights import (
    SETUPS,
    Combination,
    ContextualWeights,
    shipped_combinations,
)
from spacy_structsim.compare.results import Extent, PairResult, Scores
from spacy_structsim.compare.verdict.decision import same_margin, unproven_score
from spacy_structsim.errors import SettingsError
from spacy_structsim.models.adapter import ADAPTER
from spacy_structsim.models.base import Encoder, Judge
from spacy_structsim.models.cuts import TUNING, cuts_of
from spacy_structsim.models.encoder import DEFAULT_ENCODER, OnnxEncoder
from spacy_structsim.models.judge import DEFAULT_JUDGE, OnnxJudge

__all__ = ["Contextual"]

_PAIRS = 512  # gathered at once
_PULL = 8.0  # toward the weights that a fit starts from, against the loss of one pair


class Contextual(
    VerdictMethod[Encoded], EncodingMethod[Encoded], FittableMethod[Encoded, ContextualWeights]
):
    """`aligned`, with an encoder and a judge. The settings are described in the docs."""

    near = 0.7
    is_calibrated = True
    longest_example = Aligned.longest_example

    def __init__(
        self,
        aligned: Aligned,
        *,
        encoder: Encoder | str = DEFAULT_ENCODER,
        judge: Judge | str | None = DEFAULT_JUDGE,
        weights: str | Mapping[str, Any] = "v1",
    ) -> None:
        self.aligned = aligned
        self.encoder: Encoder = _model("encoder", encoder, Encoder, OnnxEncoder)
        self.judge: Judge | None = (
            None if judge is None else _model("judge", judge, Judge, OnnxJudge)
        )
        self.weights = (
            shipped_combinations(weights)
            if isinstance(weights, str)
            else ContextualWeights.from_dict(weights)
        )

    def digests(self) -> dict[str, str]:
        models = {"encoder": self.encoder, "judge": self.judge}
        return {
            name: str(getattr(x, "digest", x.name)) for name, x in models.items() if x is not None
        }

    def prepare(self, passages: Sequence[Passage]) -> list[Encoded]:
        return encoded(self.encoder, self.aligned.prepare(passages))

    def embed(self, texts: Sequence[Encoded]) -> NDArray[np.float32]:
        return np.array([text.vector for text in texts])

    def screen(self, a: Encoded, b: Sequence[Encoded]) -> Scores:
        return blend(*self._without_judge([a], b))[0]

    def evidence(self, a: Sequence[Encoded], b: Sequence[Encoded]) -> list[PairEvidence]:
        """What the structure and the models say of each text and the one beside it."""
        parts = (slice(start, start + _PAIRS) for start in range(0, len(a), _PAIRS))
        sources = self.aligned.weights, self.encoder, self.judge
        return [pair for part in parts for pair in gather(*sources, a[part], b[part])]

    def results(self, a: Sequence[Encoded], b: Sequence[Encoded]) -> list[PairResult]:
        if not a:
            return []
        evidence, combination = self.evidence(a, b), self._combination(self.weights)
        features = features_of(evidence)
        scores, probabilities = _scores(combination, evidence), combination.probabilities(features)
        parts = features.distances * combination.distances
        of_conflicts = parts[:, OF_CONFLICTS].sum(axis=1) / np.maximum(parts.sum(axis=1), 1e-12)
        return [
            result_with_models(
                pair,
                float(scores[k]),
                float(of_conflicts[k]),
                float(probabilities[k]),
                (_bounds(a[k]), _bounds(b[k])),
            )
            for k, pair in enumerate(evidence)
        ]

    def paired(self, a: Sequence[Encoded], b: Sequence[Encoded]) -> Scores:
        return self.paired_under(self.weights, a, b)

    def paired_under(
        self, weights: ContextualWeights, a: Sequence[Encoded], b: Sequence[Encoded]
    ) -> Scores:
        combination, scores = self._combination(weights), np.zeros(len(a))
        for start in range(0, len(a), _PAIRS):
            part = slice(start, start + _PAIRS)
            scores[part] = _scores(combination, self.evidence(a[part], b[part]))
        return scores

    def matrix(self, a: Sequence[Encoded], b: Sequence[Encoded]) -> Scores:
        """Most cells are of unrelated sentences, which need no rule and no judge."""
        graded, cosines = self._without_judge(a, b)
        distances = unrelated_distances(graded.ravel(), cosines.ravel())
        scores = np.exp(-distances @ self._combination(self.weights).distances).reshape(
            graded.shape
        )
        long, several, listed = (
            [np.array([test(x.read) for x in side]) for side in (a, b)]
            for test in (
                lambda x: not x.whole,
                lambda x: len(x.sentences) > 1,
                lambda x: bool(listed_terms(x.sentences)),
            )
        )
        hard = (cosines > UNRELATED) | (graded >= FLOOR) | long[0][:, None] | long[1]
        rows, columns = (hard | np.outer(*several) | np.outer(*listed)).nonzero()
        scores[rows, columns] = self.paired([a[i] for i in rows], [b[j] for j in columns])
        return scores

    def fit(
        self, a: Sequence[Encoded], b: Sequence[Encoded], labels: Scores, about: str
    ) -> ContextualWeights:
        from spacy_structsim.compare.contextual.fitting import (
            LabelledFeatures,
            fit_distances,
            fit_signs,
        )

        sets, pull = [LabelledFeatures(features_of(self.evidence(a, b)), labels)], _PULL / len(a)
        fitted = self._combination(self.weights)
        if np.isin(labels, (0, 1)).all():  # ratings do not say what is the same
            fitted = fit_signs(sets, fitted, pull)
        fitted = fit_distances(sets, fitted, pull)
        changed = {self._setup: fitted._replace(prior=fitted.prior - cuts_of(self.judge).pairs)}
        return ContextualWeights({**self.weights.setups, **changed}, about)

    def margins(self, a: Sequence[Encoded], b: Sequence[Encoded]) -> tuple[Scores, Scores]:
        """Each pair's probability of "same", and the log odds by which it passes."""
        evidence, combination = self.evidence(a, b), self._combination(self.weights)
        said = combination.probabilities(features_of(evidence)).tolist()
        audits = (pair.audit for pair in evidence)
        probabilities, margins = np.array(list(map(same_margin, audits, said))).T
        return probabilities, margins

    def with_judge(self, judge: Judge) -> "Contextual":
        """This method, under another judge."""
        other = copy(self)
        other.judge = judge
        return other

    @property
    def any_judge(self) -> Judge:
        """For a job that cannot do without one: its own, or else the default."""
        return self.judge or _model("judge", DEFAULT_JUDGE, Judge, OnnxJudge)

    @property
    def _setup(self) -> str:
        return SETUPS[0 if is_tuned(self.judge) else 2 if self.judge is None else 1]

    def _combination(self, weights: ContextualWeights) -> Combination:
        combination = weights.setups[self._setup]
        return combination._replace(prior=combination.prior + cuts_of(self.judge).pairs)

    def _without_judge(self, a: Sequence[Encoded], b: Sequence[Encoded]) -> tuple[Scores, Scores]:
        """The aligned score and the cosine of each text with each."""
        scores = matrix(self.aligned.weights, *([x.read for x in side] for side in (a, b)))
        return scores, (self.embed(a) @ self.embed(b).T).astype(np.float64)


def _scores(combination: Combination, evidence: list[PairEvidence]) -> Scores:
    """A pair with nothing for the models to read keeps the aligned score."""
    scores = list(map(unproven_score, combination.scores(features_of(evidence))))
    return np.where(
        [len(pair.sizes) for pair in evidence], scores, [x.result.score for x in evidence]
    )


def _bounds(text: Encoded) -> Extent:
    return text.read.sentences[0].bounds[0], text.read.sentences[-1].bounds[1]


def _model(setting: str, given: Any, protocol: Any, onnx: Any) -> Any:
    if isinstance(given, str):
        path = os.path.abspath(os.path.expanduser(given))
        tuned = (os.path.join(path, name) for name in (ADAPTER, TUNING))
        written = tuple(os.stat(file).st_mtime_ns for file in tuned if os.path.isfile(file))
        # A name on the Hub is the same model in any working directory.
        return _by_name(onnx, given, path if os.path.exists(path) else "", written)
    if not isinstance(given, protocol):
        raise SettingsError(
            f"contextual.{setting} must be a name on the Hugging Face Hub, a folder, or a "
            f"registered function such as structsim.{onnx.__name__}.v1. One of your own must make "
            f"an object with a `name` and the method of {protocol.__name__}. Got {given!r:.80}."
        )
    return given


@lru_cache(4)
def _by_name(onnx: Any, name: str, _place: str, _written: tuple[int, ...]) -> Any:
    """Pipelines that name one model share its session, until its folder is tuned again."""
    return onnx(name)
