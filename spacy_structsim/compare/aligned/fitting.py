"""Fit the weights to labelled pairs. Nothing is random: the same pairs give the same weights.

The two parts are fitted apart, in turn. The graded part learns from ratings (and from yes-or-no
labels only where there are no ratings); the conflicts learn from everything. Every number is drawn
toward its starting value, so that a few hundred pairs adjust the weights without undoing them.
"""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import autograd.numpy as anp
import numpy as np
from autograd import value_and_grad
from autograd.extend import defvjp, primitive
from autograd.misc import flatten
from scipy.optimize import Bounds, minimize
from spacy.lang.en.stop_words import STOP_WORDS

from spacy_structsim.compare.aligned.conflicts import CONTEXT_FEATURES, EXACT_RULES
from spacy_structsim.compare.aligned.graded import Arithmetic, Words, ratings, steadied
from spacy_structsim.compare.aligned.scoring import LEAST_PROBABILITY, paired_batches, reach_of
from spacy_structsim.compare.aligned.weights import FLOOR, SCALES, Weights, scale_of
from spacy_structsim.compare.logistic import sigmoid
from spacy_structsim.compare.reading.relations import LexicalRelation
from spacy_structsim.compare.reading.text import Kind, Text
from spacy_structsim.lexicon.wordnet import load_wordnet

__all__ = ["Examples", "fit_weights"]

Parameters = dict[str, Any]

_COMMON = 10  # different rated texts that use a word, for it to get a weight of its own
_SEEN = 4  # uses of a feature, likewise
_RELATED = FLOOR / 2  # a graded score from which the fit might lift a pair above the floor
_MISLABELLED = 0.02
_STEPS = 150
_LIMIT = 12.0  # of any fitted number, either way
# How hard each number is drawn to its start, against the loss of one pair of weight 1.
_PULL = {
    "word": 25.0,
    "field": 25.0,
    "field leeway": 10.0,
    "trait": 10.0,
    "trait leeway": 10.0,
    "scale": 0.2,
    "clues": 1.5,
    "depths": 2.0,
    "link": 0.0,
}
_OTHER_PULL = 4.0
_RATING = 20.0  # makes a squared error of a rating comparable with the log loss of a label
_RANKING = 12.0  # log odds per unit of score between a rewording and a changed meaning


@dataclass(frozen=True)
class Examples:
    """Pairs with ratings from 0 to 1, or with labels that are all 0 or 1.

    With `ranked`, the pairs come in twos that share an anchor: a rewording, then a changed meaning.
    """

    a: Sequence[Text]
    b: Sequence[Text]
    labels: Sequence[float]
    weight: float = 1.0
    ranked: bool = False

    @property
    def rated(self) -> bool:
        """Whether the labels are ratings."""
        return any(0 < label < 1 for label in self.labels)


@primitive
def _take(values: Any, indices: Any) -> Any:
    return values[indices]


@primitive
def _total(owners: Any, values: Any, count: int) -> Any:
    return np.bincount(owners, values, count)


defvjp(_take, lambda _, values, indices: lambda g: np.bincount(indices, g, len(values)))
defvjp(_total, None, lambda _, owners, values, count: lambda g: g[owners])
_DIFFERENTIABLE = Arithmetic(anp, _take, _total)


class _Observed:
    """All about some examples that does not depend on the weights' values, as arrays."""

    def __init__(self, examples: Examples, start: Weights) -> None:
        self.examples, self.labels = examples, np.array(examples.labels, float)
        self.rated, self.floors = examples.rated, start.floors
        sides: tuple[list[Words], list[Words]] = [], []
        cosines, overlaps, self.conflicts = [], [], []
        done = 0
        for batch in paired_batches(start, examples.a, examples.b):
            for side, words in zip(sides, batch.words, strict=True):
                side.append(words._replace(pairs=words.pairs + done))
            cosines.append(batch.cosines)
            overlaps.append(batch.overlaps)
            for k in np.flatnonzero(batch.graded > _RELATED).tolist():
                reach = reach_of(*batch.texts(k))
                self.conflicts += [
                    (done + k, reach, found)
                    for found in batch.conflicts(k)
                    if found.rule not in EXACT_RULES
                ]
            done += len(batch.cosines)
        self.words = [Words(*map(np.concatenate, zip(*side, strict=True))) for side in sides]
        self.cosines, self.overlaps = np.concatenate(cosines), np.concatenate(overlaps)

    def number(self, features: Mapping[tuple[str, str], int]) -> None:
        uses = [
            (c, features[found.rule, feature])
            for c, (_, _, found) in enumerate(self.conflicts)
            for feature in ("", *found.features)
            if (found.rule, feature) in features
        ]
        self.users, self.features = np.array(uses, np.intp).reshape(-1, 2).T
        self.pairs = np.array([pair for pair, _, _ in self.conflicts], np.intp)
        self.reaches = np.array([reach for _, reach, _ in self.conflicts])
        self.kinds = np.array(
            [SCALES.index(scale_of(found)) for *_, found in self.conflicts], np.intp
        )

    def rating(self, p: Parameters) -> Any:
        return ratings(p, self.words[0], self.words[1], self.cosines, _DIFFERENTIABLE)[0]

    def graded(self, p: Parameters) -> Any:
        return steadied(self.rating(p), self.words[0], self.words[1], self.cosines, self.overlaps)

    def survival(self, p: Parameters) -> tuple[Any, Any]:
        """By pair: what each kind of conflict leaves, and the probability that none is real."""
        count, kinds = len(self.labels), len(SCALES)
        if not self.conflicts:
            return np.ones((kinds, count)), np.ones(count)
        probabilities = sigmoid(
            _total(self.users, _take(p["clues"], self.features), len(self.pairs)), anp
        )
        shares = _take(sigmoid(p["depths"], anp), self.kinds) * self.reaches
        shares = (
            shares * anp.maximum(0, probabilities - LEAST_PROBABILITY) / (1 - LEAST_PROBABILITY)
        )
        kept = _total(self.kinds * count + self.pairs, anp.log(1 - 0.9999 * shares), kinds * count)
        clear = _total(self.pairs, anp.log(1 - 0.9999 * probabilities), count)
        return anp.exp(kept).reshape(kinds, count), anp.exp(clear)

    def scores(self, graded: Any, kept: Any) -> Any:
        """`scoring.lowered`, for all pairs at once."""
        for floor in sorted(set(self.floors.values()), reverse=True):
            rows = [k for k, kind in enumerate(SCALES) if self.floors[kind] == floor]
            graded = graded - anp.maximum(0, graded - floor) * (1 - anp.prod(kept[rows], axis=0))
        return graded

    def loss(self, graded: Any, kept: Any, clear: Any, link: Any) -> Any:
        scores = self.scores(graded, kept)
        if self.rated:
            return self.examples.weight * _RATING * anp.sum((scores - self.labels) ** 2)
        # A pair means the same if no conflict is real and its words are alike enough.
        loss = self._log_loss(clear * sigmoid(link[0] + 10 * link[1] * (graded - 0.6), anp))
        if self.examples.ranked:
            loss += 2 * anp.sum(anp.logaddexp(0, _RANKING * (scores[1::2] - scores[::2])))
        else:
            loss += self._log_loss(sigmoid(link[2] + 10 * link[3] * (scores - 0.7), anp))
        return self.examples.weight * loss

    def _log_loss(self, probabilities: Any) -> Any:
        probabilities = _MISLABELLED + (1 - 2 * _MISLABELLED) * probabilities
        return -anp.sum(
            anp.log(self.labels * probabilities + (1 - self.labels) * (1 - probabilities))
        )


def fit_weights(sets: Sequence[Examples], start: Weights, vectors: str, fitted_on: str) -> Weights:
    """Weights for the vectors with which the texts were read, starting from `start`."""
    start = _with_common_words(start, [examples for examples in sets if examples.rated])
    observed = [_Observed(examples, start) for examples in sets]
    uses = Counter(
        (found.rule, feature)
        for data in observed
        for *_, found in data.conflicts
        for feature in found.features
    )
    known = {
        (rule, feature): x for rule, odds in start.rules.items() for feature, x in odds.items()
    }
    names = sorted(known.keys() | {name for name, count in uses.items() if count >= _SEEN})
    for data in observed:
        data.number({name: i for i, name in enumerate(names)})
    depths = np.clip([start.depths[kind] for kind in SCALES], 0.01, 0.99)
    first = {
        "clues": np.array([known.get(name, 0.0) for name in names]),
        "depths": np.log(depths / (1 - depths)),
        "link": np.tile([1.0, 0.5, 0.0, 1.0], (len(sets), 1)),
    }
    of_context = [feature in CONTEXT_FEATURES for _, feature in names]
    graded, conflicts = dict(start.graded), first
    for _ in range(2):
        graded = _fit_graded(observed, dict(start.graded), graded, conflicts)
        conflicts = _fit_conflicts(observed, first, conflicts, graded, of_context)
    rules: dict[str, dict[str, float]] = {}
    for (rule, feature), odds in zip(names, conflicts["clues"].tolist(), strict=True):
        if not feature or abs(odds) >= 0.02:
            rules.setdefault(rule, {})[feature] = odds
    fitted = dict(zip(SCALES, sigmoid(conflicts["depths"], anp).tolist(), strict=True))
    weights = Weights(
        vectors, graded, start.words, rules, fitted, start.floors, start.verdict, fitted_on
    )
    return Weights.from_dict(weights.to_dict())  # rounded, as in the file


def _with_common_words(start: Weights, sets: list[Examples]) -> Weights:
    """Only ordinary words that many texts use are listed: the file must give no text away."""
    texts = {text.wording: text for examples in sets for text in (*examples.a, *examples.b)}
    uses = Counter(
        key
        for text in texts.values()
        for key in {
            term.key
            for term, kind in zip(text.terms, text.kinds, strict=True)
            if kind not in (Kind.NAME, Kind.VALUE, Kind.RESOLVED) and _is_ordinary(term.key)
        }
    )
    words = sorted(start.words.keys() | {word for word, count in uses.items() if count >= _COMMON})
    values = start.graded["word"][[0, *(start.words.get(word, 0) for word in words)]]
    places = {word: i for i, word in enumerate(words, 1)}
    return replace(start, words=places, graded={**start.graded, "word": values})


def _is_ordinary(word: str) -> bool:
    wordnet = load_wordnet()
    senses = (sense for pos in "nvar" for sense in wordnet.senses(word, pos))
    return word.isalpha() and (word in STOP_WORDS or not all(map(wordnet.is_instance, senses)))


def _fit_graded(
    observed: list[_Observed], start: Parameters, current: Parameters, conflicts: Parameters
) -> Parameters:
    rated = any(data.rated for data in observed)
    # What a replaced word costs is the graded part's own business, so it learns without those.
    replaced = np.isin(SCALES, ("entity", "substitution", "other name"))
    conflicts = {**conflicts, "depths": np.where(replaced, -12.0, conflicts["depths"])}
    teachers = [
        (data, data.survival(conflicts), link)
        for data, link in zip(observed, conflicts["link"], strict=True)
        if data.rated or not rated
    ]
    listed = np.arange(len(start["word"])) > 0  # entry 0 stands for all other words, and stays 0

    def loss(p: Parameters) -> Any:
        p = {**p, "word": p["word"] * listed}
        return sum(data.loss(data.rating(p), *kept, link) for data, kept, link in teachers)

    return _minimise(loss, start, current, {})


def _fit_conflicts(
    observed: list[_Observed],
    start: Parameters,
    current: Parameters,
    graded: Parameters,
    of_context: list[bool],
) -> Parameters:
    scores = [data.graded(graded) for data in observed]

    def loss(p: Parameters) -> Any:
        return sum(
            data.loss(scores[k], *data.survival(p), p["link"][k]) for k, data in enumerate(observed)
        )

    return _minimise(loss, start, current, {"clues": np.where(of_context, 0.0, _LIMIT)})


def _minimise(
    loss: Callable[[Parameters], Any], start: Parameters, current: Parameters, highest: Parameters
) -> Parameters:
    origin, unflatten = flatten(start)
    pulls = {k: np.full(x.shape, _PULL.get(k, _OTHER_PULL)) for k, x in start.items()}
    if "tie" in pulls:
        # Opposites keep their credit: whether they cancel or conflict is for the rules to say.
        pulls["tie"][
            [LexicalRelation.ANTONYM, LexicalRelation.USER_ANTONYM, LexicalRelation.CONVERSE]
        ] = 1000.0
    pull, _ = flatten(pulls)
    ceiling, _ = flatten({k: highest.get(k, np.full(x.shape, _LIMIT)) for k, x in start.items()})
    result = minimize(
        value_and_grad(lambda x: loss(unflatten(x)) + anp.sum(pull * (x - origin) ** 2)),
        flatten(current)[0],
        jac=True,
        method="L-BFGS-B",
        bounds=Bounds(-_LIMIT, ceiling),
        options={"maxiter": _STEPS},
    )
    return dict(unflatten(result.x))
