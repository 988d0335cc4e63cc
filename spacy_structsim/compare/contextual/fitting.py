"""Fit a `Combination` to labelled pairs. Nothing is random, and no weight goes below 0."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import autograd.numpy as anp
import numpy as np
from autograd import value_and_grad
from scipy.optimize import minimize
from scipy.special import logit

from spacy_structsim.compare.contextual.features import Array, Features
from spacy_structsim.compare.contextual.weights import Combination
from spacy_structsim.compare.logistic import fit_logistic, sigmoid

__all__ = ["LabelledFeatures", "fit_distances", "fit_signs"]

_SAME, _NOT_SAME = 0.85, 0.6  # ratings; one between them says nothing of the verdict
_RATING = 20.0  # makes a squared error of a rating comparable with the log loss of a label


class LabelledFeatures(NamedTuple):
    """Pairs with ratings from 0 to 1, or with labels that are all 0 or 1, and the set's weight."""

    features: Features
    labels: Array
    weight: float = 1.0


def fit_signs(sets: Sequence[LabelledFeatures], start: Combination, pull: float) -> Combination:
    """Fit the probability of "same". `pull` draws each weight toward its start."""
    rows, sames, shares = [], [], []
    for features, labels, weight in sets:
        used = features.related & ((labels >= _SAME) | (labels <= _NOT_SAME))
        rows.append(features.signs[used])
        sames.append(labels[used] >= _SAME)
        shares.append(np.full(used.sum(), weight / max(1, used.sum())))
    first, pulls = [start.prior, *start.signs], [0.0, *[pull] * len(start.signs)]
    x = fit_logistic(np.vstack(rows), np.hstack(sames), np.hstack(shares), first, pulls)
    return start._replace(prior=float(x[0]), signs=x[1:])


def fit_distances(sets: Sequence[LabelledFeatures], start: Combination, pull: float) -> Combination:
    """Fit the score. Each set of labels gets a link of its own from scores to odds."""
    links = 2 * len(sets)
    probabilities = [start.probabilities(data.features) for data in sets]

    def loss(x: Any) -> Any:
        total = pull * anp.sum((x[links + 1 :] - start.distances) ** 2)
        for k, (features, labels, weight) in enumerate(sets):
            distance = anp.dot(features.distances, x[links + 1 :])
            distance = distance * (1 - sigmoid(x[links], anp) * probabilities[k])
            scores = 1 - features.share * (1 - anp.exp(-distance))
            if np.isin(labels, (0, 1)).all():
                total += weight * _log_loss(x[2 * k] + 10 * x[2 * k + 1] * (scores - 0.7), labels)
            else:
                total += weight * _RATING * anp.mean((scores - labels) ** 2)
        return total

    first = [*[0.0, 1.0] * len(sets), logit(np.clip(start.relief, 0.01, 0.99)), *start.distances]
    x = _minimise(loss, np.array(first), free=links + 1)
    return start._replace(relief=float(sigmoid(x[links])), distances=x[links + 1 :])


def _log_loss(odds: Any, labels: Array) -> Any:
    return anp.mean(anp.logaddexp(0, odds) - labels * odds)


def _minimise(loss: Callable[[Any], Any], start: Array, free: int) -> Array:
    """All but the first `free` numbers stay at 0 or more."""
    bounds = [(-20.0 * (k < free), 20.0) for k in range(len(start))]
    return minimize(value_and_grad(loss), start, jac=True, method="L-BFGS-B", bounds=bounds).x
