"""Logistic regression, for every probability that the methods give."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

__all__ = ["fit_logistic", "log_odds", "margin", "sigmoid"]

_LARGEST = 20.0  # log odds of one weight


def sigmoid(odds: Any, xp: Any = np) -> Any:
    """The probability for these log odds. `xp` is NumPy, autograd's NumPy, or `math` for a float.

    >>> sigmoid(np.array([-1e9, 0.0, np.log(3)])).round(2).tolist()
    [0.0, 0.5, 0.75]
    """
    return 0.5 + 0.5 * xp.tanh(odds / 2)


def log_odds(probability: float, least: float = 1e-12) -> float:
    """The inverse of `sigmoid`, for a probability that is kept `least` away from 0 and 1."""
    probability = min(max(probability, least), 1 - least)
    return math.log(probability / (1 - probability))


def margin(probability: float, cut: float) -> float:
    """By how many log odds a probability is over a cut.

    >>> round(margin(0.75, 0.5), 3)
    1.099
    """
    return log_odds(probability) - log_odds(cut)


def fit_logistic(
    features: ArrayLike, labels: ArrayLike, shares: ArrayLike, start: ArrayLike, pull: ArrayLike
) -> NDArray[np.float64]:
    """The bias, and then a weight of 0 or more for each column of `features`.

    A row's log loss counts by its share. `pull`, one number or one for each result, weighs the
    squared distance from `start`.

    >>> rows, labels = [[0, 1], [0, 1], [1, 0], [1, 0]], [0, 1, 0, 1]
    >>> bias, first, second = fit_logistic(rows, labels, [1, 1, 1, 3], [0, 0, 0], [0, 0, 1])
    >>> sigmoid(np.array([bias + second, bias + first])).round(2).tolist()
    [0.5, 0.75]
    """
    from scipy.optimize import minimize  # slow to import, and no score needs it

    rows = np.insert(np.asarray(features, float), 0, 1.0, axis=1)
    y, counts, first, pulls = (np.asarray(x, float) for x in (labels, shares, start, pull))

    def loss(x: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        odds, moved = rows @ x, x - first
        value = counts @ (np.logaddexp(0, odds) - y * odds) + (pulls * moved) @ moved
        return value, rows.T @ (counts * (sigmoid(odds) - y)) + 2 * pulls * moved

    bounds = [(-_LARGEST, _LARGEST), *[(0.0, _LARGEST)] * (len(first) - 1)]
    return minimize(loss, first, jac=True, method="L-BFGS-B", bounds=bounds).x
