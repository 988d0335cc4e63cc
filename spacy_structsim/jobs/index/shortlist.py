"""Which texts are worth a full comparison with a query.

Vectors find other wordings. They cannot tell apart a thousand invoices from one template, which
features can, each weighed by its rarity. And as such near twins could fill the list, those past a
template's first few wait behind other texts.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from spacy_structsim.jobs.corpus import neighbours
from spacy_structsim.jobs.corpus.keys import Keys, unit
from spacy_structsim.jobs.corpus.neighbours import largest
from spacy_structsim.jobs.index.graph import VectorGraph

__all__ = ["Shortlist"]

_POOL = 4  # candidates drawn by each key, for each place on the list
_DEEP = 16  # times as many are looked through for other templates
_SHARED = 0.5  # the weight of shared features, beside the cosine's 1
_TWINS = 4  # one template takes at most one place in so many, while others wait


class Shortlist:
    """The keys of all texts. A posting is a feature in the high 32 bits and a row in the low."""

    ARRAYS = ("vectors", "templates", "counts", "postings")

    def __init__(
        self, arrays: Mapping[str, Any] | None = None, graph: VectorGraph | None = None
    ) -> None:
        arrays = arrays or {}
        self.vectors: NDArray[np.int8] = arrays.get("vectors", np.zeros((0, 0), np.int8))
        self.templates: NDArray[np.uint32] = arrays.get("templates", np.zeros(0, np.uint32))
        self.counts: NDArray[np.uint32] = arrays.get("counts", np.zeros(0, np.uint32))
        self.postings: NDArray[np.uint64] = arrays.get("postings", np.zeros(0, np.uint64))
        self.graph = graph
        self._unit = unit(self.vectors if graph is None else self.vectors[:0])

    def extended(self, keys: Keys) -> "Shortlist":
        """A shortlist with more rows. It takes over the graph, whose new rows this one ignores."""
        size = len(self.vectors)
        rows = np.repeat(np.arange(size, size + len(keys.counts), dtype=np.uint64), keys.counts)
        postings = np.sort(keys.features.astype(np.uint64) << 32 | rows)
        arrays: dict[str, Any] = {
            "vectors": np.concatenate([self.vectors, keys.vectors]) if size else keys.vectors,
            "templates": np.concatenate([self.templates, keys.templates]),
            "counts": np.concatenate([self.counts, keys.counts]),
            "postings": np.insert(self.postings, self.postings.searchsorted(postings), postings),
        }
        if self.graph is not None:
            return Shortlist(arrays, self.graph.extended(arrays["vectors"]))
        has_grown = size <= neighbours.EXACT < len(arrays["vectors"])
        return Shortlist(arrays, VectorGraph.of(arrays["vectors"]) if has_grown else None)

    def for_saving(self) -> "Shortlist":
        """This shortlist; if it is large, with a graph of just its own rows."""
        arrays = {name: getattr(self, name) for name in self.ARRAYS}
        if self.graph is not None:
            return Shortlist(arrays, self.graph.extended(self.vectors))
        is_large = len(self.vectors) > neighbours.EXACT
        return Shortlist(arrays, VectorGraph.of(self.vectors)) if is_large else self

    def keys_at(self, rows: Sequence[int]) -> Keys:
        """What `extended` needs of these rows, which are in order."""
        part = self.narrowed(np.array(rows, np.intp))
        features = part.postings[np.argsort(part.postings & 0xFFFFFFFF, kind="stable")] >> 32
        unused = np.zeros(len(rows), np.uint32)
        return Keys(
            part.vectors, part.templates, unused, unused, part.counts, features.astype(np.uint32)
        )

    def narrowed(self, kept: NDArray[np.intp]) -> "Shortlist":
        """A shortlist of only these rows, which are in order. It has no graph."""
        places = np.full(len(self.vectors), -1)
        places[kept] = np.arange(len(kept))
        rows = places[(self.postings & 0xFFFFFFFF).astype(np.intp)]
        arrays = {name: getattr(self, name)[kept] for name in ("vectors", "templates", "counts")}
        arrays["postings"] = (self.postings >> 32 << 32 | rows.astype(np.uint64))[rows >= 0]
        return Shortlist(arrays)

    def rows_for(self, query: Keys, size: int) -> list[int]:
        """Up to `size` rows."""
        if len(self.vectors) <= size:
            return list(range(len(self.vectors)))
        vector, shared, pool = unit(query.vectors)[0], self._shared(query.features), size * _POOL
        if self.graph is not None:
            near = self.graph.nearest(query.vectors[0], pool)
        else:
            near = largest(self._unit @ vector, pool * _DEEP)
        some = np.flatnonzero(shared)
        alike = some[largest(shared[some], pool * _DEEP)]
        rows = np.union1d(*(self._varied(found, size, pool) for found in (near, alike)))
        promise = unit(self.vectors[rows]) @ vector + _SHARED * shared[rows]
        return self._varied(rows[largest(promise, len(rows))], size, size).tolist()

    def _shared(self, features: NDArray[np.uint32]) -> NDArray[np.float32]:
        """For each row, the part of the query's features that it has, less if it has far more."""
        first = features.astype(np.uint64) << 32
        starts = self.postings.searchsorted(first)
        ends = self.postings.searchsorted(first | 0xFFFFFFFF, "right")
        rarities = np.log1p(len(self.counts) / np.maximum(ends - starts, 1))
        shared = np.zeros(len(self.counts), np.float32)
        for start, end, weight in zip(starts, ends, rarities / rarities.sum(), strict=True):
            shared[(self.postings[start:end] & 0xFFFFFFFF).astype(np.intp)] += weight
        return shared * np.sqrt(len(features) / np.maximum(self.counts, len(features) or 1))

    def _varied(self, rows: NDArray[np.intp], size: int, count: int) -> NDArray[np.intp]:
        """The first `count` of the ranked rows, once each template's surplus has gone last."""
        templates = self.templates[rows]
        order = np.argsort(templates, kind="stable")
        ranks = np.empty(len(rows), np.intp)
        ranks[order] = np.arange(len(rows)) - templates[order].searchsorted(templates[order])
        return rows[np.argsort(ranks >= max(1, size // _TWINS), kind="stable")[:count]]
