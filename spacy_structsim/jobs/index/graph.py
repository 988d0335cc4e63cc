"""USearch's graph, shared by the states of an index while threads search and add.

Vectors are only ever appended. One whose text was removed stays as a waypoint, and is never found.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from spacy_structsim.jobs.corpus.neighbours import new_graph
from spacy_structsim.jobs.index.lock import PicklableLock

__all__ = ["VectorGraph"]

_STEP = 1024  # vectors added in one turn, between which searches get theirs
_MOST_REMOVED = 0.25  # of a graph's vectors; past that it is built again


class VectorGraph(NamedTuple):
    """`places` has the row of each of USearch's keys, or -1."""

    usearch: Any
    places: NDArray[np.intp]
    lock: PicklableLock

    @classmethod
    def of(cls, vectors: NDArray[np.int8]) -> "VectorGraph":
        """A new graph."""
        return cls(new_graph(vectors.shape[1]), np.zeros(0, np.intp), PicklableLock()).extended(
            vectors
        )

    def extended(self, vectors: NDArray[np.int8]) -> "VectorGraph":
        """The graph of all these rows, of which this one has the first."""
        if len(self.usearch) != len(self.places):  # an interrupted call left vectors in it
            return self.of(vectors)
        size = int((self.places >= 0).sum())
        for start in range(size, len(vectors), _STEP):
            part = vectors[start : start + _STEP]
            with self.lock:  # one thread builds the same graph every time
                self.usearch.add(np.arange(len(part)) + len(self.usearch), part, threads=1)
        return self._replace(places=np.append(self.places, np.arange(size, len(vectors))))

    def narrowed(self, rows: NDArray[np.intp], vectors: NDArray[np.int8]) -> "VectorGraph":
        """The graph of the `vectors` that are left. `rows` has each old row's new one, or -1."""
        if len(vectors) < (1 - _MOST_REMOVED) * len(self.places):
            return self.of(vectors)
        return self._replace(places=np.where(self.places < 0, -1, rows[self.places]))

    def nearest(self, vector: NDArray[np.int8], count: int) -> NDArray[np.intp]:
        """Up to `count` rows, nearest first."""
        asked = count
        while True:
            with self.lock:
                keys = self.usearch.search(vector, asked, threads=1).keys.astype(np.intp)
            rows = self.places[keys[keys < len(self.places)]]
            rows = rows[rows >= 0]
            if 2 * len(rows) >= count or len(keys) < asked:
                return rows[:count]
            asked *= 4

    def saved(self) -> bytes:
        """The graph in USearch's format."""
        with self.lock:
            return self.usearch.save()
