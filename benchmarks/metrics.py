"""Correlations, bootstrap intervals, and yes-or-no decisions by threshold."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from spacy_structsim.jobs.labels import agreement

__all__ = [
    "Decisions",
    "auc",
    "balanced_accuracy",
    "best_threshold",
    "decide",
    "interval",
    "pearson",
    "spearman",
]

Values = NDArray[np.float64]


class Decisions(NamedTuple):
    """How well "score at least the threshold" finds the positive pairs."""

    accuracy: float
    precision: float
    recall: float
    f1: float


def pearson(scores: Values, gold: Values) -> float:
    """Pearson's r, or NaN if either side is constant."""
    if np.ptp(scores) == 0 or np.ptp(gold) == 0:
        return float("nan")
    return float(np.corrcoef(scores, gold)[0, 1])


def spearman(scores: Values, gold: Values) -> float:
    """Spearman's rho, with ties at their mean rank."""
    return agreement(scores, gold, binary=False)


def auc(scores: Values, labels: Values) -> float:
    """The probability that a positive pair outscores a negative one, counting a tie as half."""
    return agreement(scores, labels, binary=True)


def balanced_accuracy(passed: Values, labels: Values) -> float:
    """The mean of the shares of positives that passed and of negatives that did not."""
    return float(passed[labels == 1].mean() + 1 - passed[labels == 0].mean()) / 2


def interval(
    metric: Callable[[Values, Values], float], scores: Values, gold: Values, resamples: int = 2000
) -> tuple[float, float]:
    """The 95% percentile bootstrap interval over pairs, seeded."""
    random = np.random.default_rng(0)
    samples = (random.integers(len(gold), size=len(gold)) for _ in range(resamples))
    low, high = np.nanpercentile([metric(scores[i], gold[i]) for i in samples], [2.5, 97.5])
    return float(low), float(high)


def decide(scores: Values, labels: Values, threshold: float) -> Decisions:
    """Call a pair positive if its score is at least `threshold`."""
    called, positive = scores >= threshold, labels == 1
    hits = int((called & positive).sum())
    return Decisions(
        float((called == positive).mean()),
        hits / max(int(called.sum()), 1),
        hits / max(int(positive.sum()), 1),
        2 * hits / max(int(called.sum() + positive.sum()), 1),
    )


def best_threshold(scores: Values, labels: Values) -> float:
    """The most accurate threshold, halfway between two scores; the lowest one on a tie."""
    values, groups = np.unique(scores, return_inverse=True)
    # Raising the threshold past a value gains its negatives and loses its positives.
    gains = np.cumsum(np.bincount(groups, weights=np.where(labels == 1, -1.0, 1.0)))
    cuts = [values[0], *((values[:-1] + values[1:]) / 2), np.nextafter(values[-1], np.inf)]
    return float(cuts[int(np.argmax([0.0, *gains]))])
