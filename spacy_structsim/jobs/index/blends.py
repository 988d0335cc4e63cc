"""How well several phrasings, taken together, cover a query. Arrays in, numbers out.

      query
        ^          A query often mixes two phrasings: the verb of one, the noun of another.
a      /|     b    It is then far from each, and near the best blend of them.
 ^    / |    ^
  \\  blend  /
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from spacy_structsim.compare.results import Scores

__all__ = ["blend_cosine", "word_coverage"]

_EVEN = 0.5  # the pull toward equal shares in a blend: a ridge penalty
_CENTRE = 0.2  # the share of the plain mean, which steadies a group of unlike phrasings
_PRESENT = 4  # the power of a cosine that says how far a group has a word


def blend_cosine(query: NDArray[np.float32], phrasings: NDArray[np.float32]) -> float:
    """The cosine of a unit vector with the nearest mix of unit rows, none with a negative share."""
    from scipy.optimize import nnls

    rows = phrasings.astype(np.float64)
    products, cosines = rows @ rows.T, rows @ query
    root = np.linalg.cholesky(products + _EVEN * np.eye(len(rows)))
    shares = nnls(root.T, np.linalg.solve(root, cosines))[0]
    best, mean = (
        x @ cosines / np.sqrt(max(x @ products @ x, 1e-12)) for x in (shares, np.ones(len(rows)))
    )
    return float((1 - _CENTRE) * best + _CENTRE * mean)


def word_coverage(
    cosines: NDArray[np.float32], sizes: NDArray[np.float32], groups: Sequence[list[int]]
) -> Scores:
    """For each group, how near its words come to the query's. Those that few have count most.

    `cosines` has a row for each word of the query, and a group is a list of its columns.
    """
    nearest = np.array([cosines[:, words].max(axis=1, initial=0.0) for words in groups], np.float64)
    rarities = np.log((len(groups) + 2) / (1 + (nearest**_PRESENT).sum(axis=0)))
    weights = rarities * np.sqrt(sizes) + 1e-9
    return nearest @ weights / weights.sum()
