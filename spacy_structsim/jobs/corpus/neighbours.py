"""Nearest vectors: by comparing all while that is quick, then through USearch's graph."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from spacy_structsim.jobs.corpus.keys import unit

__all__ = ["EXACT", "earlier_neighbours", "extend", "largest", "load_graph", "new_graph"]

EXACT = 30_000  # vectors
_BLOCK = 512  # rows compared at once


def new_graph(width: int) -> Any:
    """An empty graph, whose keys will be row numbers."""
    from usearch.index import Index

    return Index(ndim=width, metric="cos", dtype="i8", expansion_add=64, expansion_search=48)


def extend(graph: Any, vectors: NDArray[np.int8]) -> None:
    """Add the rows that the graph lacks. One thread builds the same graph every time."""
    if len(graph) < len(vectors):
        graph.add(np.arange(len(graph), len(vectors)), vectors[len(graph) :], threads=1)


def load_graph(data: bytes, width: int) -> Any:
    """A saved graph, or None if the installed USearch cannot read it."""
    graph = new_graph(width)
    try:
        graph.load(data)
    except (RuntimeError, ValueError):
        return None
    return graph if graph.ndim == width else None


def largest(scores: NDArray[Any], count: int) -> NDArray[np.intp]:
    """The places of the `count` largest scores, largest first; of equal ones, the earliest."""
    places = np.arange(len(scores))
    if len(scores) > count:
        places = np.flatnonzero(scores >= np.partition(scores, -count)[-count])
    return places[np.argsort(-scores[places], kind="stable")[:count]]


def earlier_neighbours(
    vectors: NDArray[np.int8], count: int, floor: float
) -> Iterator[tuple[int, int]]:
    """Pairs (j, i): up to `count` rows j before each row i, with a cosine of `floor` or more."""
    rows = unit(vectors)
    graph = new_graph(vectors.shape[1]) if len(rows) > EXACT else None
    for start in range(0, len(rows), _BLOCK):
        end = min(start + _BLOCK, len(rows))
        first = 0 if graph is None else start  # rows from here on are compared exactly
        cosines = rows[start:end] @ rows[first:end].T
        cosines[:, start - first :][np.triu_indices(end - start)] = -1.0
        places = np.broadcast_to(np.arange(first, end), cosines.shape)
        if graph is not None and start:
            extend(graph, vectors[:start])
            found, near = _search(graph, vectors[start:end], count)
            places, cosines = np.hstack([found, places]), np.hstack([near, cosines])
        for k in np.flatnonzero(cosines.max(axis=1) >= floor).tolist():
            close = np.flatnonzero(cosines[k] >= floor)
            if len(close) > count:
                close = close[largest(cosines[k, close], count)]
            yield from ((j, start + k) for j in places[k, close].tolist())


def _search(graph: Any, vectors: NDArray[np.int8], count: int) -> tuple[Any, Any]:
    """Rows and cosines, `count` for each vector. A place that is not filled has a cosine of -1."""
    found = graph.search(vectors, count, threads=1)
    places = np.zeros((len(vectors), count), np.intp)
    cosines = np.full(places.shape, -1.0, np.float32)
    for k, matches in enumerate([found] if len(vectors) == 1 else found):
        places[k, : len(matches)] = matches.keys
        cosines[k, : len(matches)] = 1 - matches.distances
    return places, cosines
