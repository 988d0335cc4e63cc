"""Which rows are held back. Related rows stay on one side, or the figures would flatter."""

from collections.abc import Hashable, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from spacy_structsim.compare.results import Scores
from spacy_structsim.jobs.tune.rows import Keys

__all__ = ["FEWEST_OF_A_CLASS", "Split", "fewest_of_a_class", "split_of"]

FEWEST_OF_A_CLASS = 5  # on each side
_DRAWS = 20  # of the groups' order, until both sides have both labels


class Split(NamedTuple):
    """Rows in different `groups` share no `by`. The groups are numbered in a random order."""

    by: str
    groups: NDArray[np.intp]
    held: NDArray[np.bool_]


def split_of(ways: Mapping[str, Keys], labels: Scores, share: float, seed: int) -> Split | None:
    """By the first way that works. At least two groups are held back, to check each other's cut."""
    random = np.random.default_rng(seed)
    for by, keys in ways.items():
        related = _groups(keys)
        sizes = np.bincount(related)
        if sizes.max() > len(labels) / 2:
            continue
        for _ in range(_DRAWS):
            groups = random.permutation(len(sizes))[related]
            totals = np.bincount(groups).cumsum()
            held = groups <= max(1, np.abs(totals - share * len(labels)).argmin())
            sides = (held, ~held) if share < 1 else (held,)
            if all(fewest_of_a_class(labels[side]) >= FEWEST_OF_A_CLASS for side in sides):
                return Split(by, groups, held)
    return None


def fewest_of_a_class(labels: Scores) -> int:
    """How many have the rarer label."""
    return int(min(labels.sum(), len(labels) - labels.sum()))


def _groups(keys: Keys) -> NDArray[np.intp]:
    """Rows are in one group if a chain of shared keys joins them.

    >>> _groups(["ab", "cd", "be", "e"]).tolist()
    [0, 1, 0, 0]
    """
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    first: dict[Hashable, int] = {}
    links = [(row, first.setdefault(key, row)) for row, own in enumerate(keys) for key in own]
    ends = np.array(links, np.int32).reshape(-1, 2).T
    graph = coo_array((np.ones(len(links)), tuple(ends)), shape=(len(keys), len(keys)))
    return connected_components(graph, directed=False)[1]
