"""USearch's graph, shared by the states of an index while threads search and add.

Vectors are only ever appended. USearch keeps the vector and the links of a key that it removes, so
an index that loses a text gives up its graph, and builds another when it is saved.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from spacy_structsim.forks import ForkSafeLock, delaying_forks
from spacy_structsim.jobs.corpus.neighbours import new_graph

__all__ = ["VectorGraph"]

_STEP = 1024  # vectors added in one turn, between which searches get theirs


class VectorGraph(NamedTuple):
    """USearch's keys are rows. Those from `size` on belong to another state."""

    usearch: Any
    size: int
    lock: ForkSafeLock

    @classmethod
    def of(cls, vectors: NDArray[np.int8]) -> "VectorGraph":
        """A new graph."""
        return cls(new_graph(vectors.shape[1]), 0, ForkSafeLock()).extended(vectors)

    def extended(self, vectors: NDArray[np.int8]) -> "VectorGraph":
        """The graph of all these rows and no others, of which this one has the first."""
        if len(self.usearch) != self.size:  # an interrupted call left vectors in it
            return self.of(vectors)
        for start in range(self.size, len(vectors), _STEP):
            part = vectors[start : start + _STEP]
            with delaying_forks(), self.lock:  # one thread builds the same graph every time
                self.usearch.add(np.arange(len(part)) + start, part, threads=1)
        return self._replace(size=len(vectors))

    def nearest(self, vector: NDArray[np.int8], count: int) -> NDArray[np.intp]:
        """Up to `count` rows, nearest first."""
        asked = count
        while True:
            with delaying_forks(), self.lock:
                keys = self.usearch.search(vector, asked, threads=1).keys.astype(np.intp)
            rows = keys[keys < self.size]
            if 2 * len(rows) >= count or len(keys) < asked:
                return rows[:count]
            asked *= 4

    def saved(self) -> bytes:
        """The graph in USearch's format."""
        with delaying_forks(), self.lock:
            return self.usearch.save()
