"""Farouk's equations as array operations, in blocks of bounded size.

Similarity is computed once per distinct pair of words in a block. A relation's row of
Equation 1 is then three rows looked up, one each for its head, its dependent and its name.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from spacy_structsim.compare.results import Scores
from spacy_structsim.lexicon.vectors import Table, UnitVectors

__all__ = ["Graph", "RelationTables", "Slot", "Triple", "Word"]

# What to look up a vector for, and a key: equal keys score 1. Either may be empty, for none.
Word = tuple[str, str]
# One end of a relation: a word and its expansions.
Slot = tuple[Word, ...]
Triple = tuple[str, Slot, Slot]

# Block sizes, in relations. One step's table, _STEP by _COLUMNS, fits the processor's cache.
_COLUMNS = 768
_STEP = 96
_ROWS = 4096
_TILE = 1024


class Graph:
    """A text's distinct relations, their shares of its weight, and where each first occurs."""

    def __init__(self, relations: Iterable[tuple[Triple, float, tuple[int, int]]]) -> None:
        weights: dict[Triple, float] = {}
        self.ends: list[tuple[int, int]] = []
        for triple, weight, ends in relations:
            weights[triple] = weights.get(triple, 0.0) + weight
            if len(weights) > len(self.ends):
                self.ends.append(ends)
        self.triples = list(weights)
        self._total = sum(weights.values())
        self.shares = [weight / (self._total or 1.0) for weight in weights.values()]

    def __bool__(self) -> bool:
        return self._total > 0.0

    @cached_property
    def tiles(self) -> list["_Bundle"]:
        """The relations as arrays, at most `_TILE` at a time."""
        starts = range(0, len(self.triples), _TILE)
        return [_Bundle(self.triples[start : start + _TILE]) for start in starts]


class _Bundle:
    """Relations as indices. Slots are numbered: single words first, then groups of words."""

    def __init__(self, triples: Sequence[Triple]) -> None:
        names: dict[str, int] = {}
        words: dict[Word, int] = {}
        groups: dict[Slot, int] = {}
        ends = [
            words.setdefault(slot[0], len(words))
            if len(slot) == 1
            else ~groups.setdefault(slot, len(groups))
            for triple in triples
            for slot in triple[1:]
        ]
        # Each group's first word, then the second word of those that have one, and so on.
        self.ranks: list[tuple[list[int], list[int]]] = [
            ([], []) for _ in range(max(map(len, groups), default=0))
        ]
        for i, group in enumerate(groups):
            for (owners, members), word in zip(self.ranks, group, strict=False):
                owners.append(i)
                members.append(words.setdefault(word, len(words)))
        if groups:
            ends = [end if end >= 0 else len(words) + ~end for end in ends]
        self.heads, self.dependents = np.array(ends[::2]), np.array(ends[1::2])
        self.names = np.array([names.setdefault(triple[0], len(names)) for triple in triples])
        self.name_ids = names
        self.forms = [form for form, _ in words]
        self.keys = [key for _, key in words]
        self.slots = len(words) + len(groups)

    def expand(self, table: Table) -> None:
        """Fill in the groups' rows, which follow the words', with the best of their words."""
        if self.ranks:
            groups = table[len(self.forms) :]
            groups[:] = table[self.ranks[0][1]]
            for owners, members in self.ranks[1:]:
                groups[owners] = np.maximum(groups[owners], table[members])


class _Rows:
    """A bundle, with what is worth looking up once for all the columns that it meets."""

    def __init__(self, bundle: _Bundle, vectors: UnitVectors) -> None:
        self.bundle = bundle
        self.vectors = vectors(bundle.forms)
        self.by_key: dict[str, list[int]] = {}
        for i, key in enumerate(bundle.keys):
            if key:
                self.by_key.setdefault(key, []).append(i)


class _Equation1:
    """RelSim of any relations of `left` against all those of `columns`."""

    def __init__(self, left: _Rows, columns: _Bundle, vectors: Table, names: Table) -> None:
        rows = self._rows = left.bundle
        width = columns.slots
        slots = np.zeros((rows.slots, width), np.float32)
        np.matmul(left.vectors, vectors.T, out=slots[: len(rows.forms), : len(columns.forms)])
        slots.clip(0.0, 1.0, out=slots)
        equal = [
            i * width + j for j, key in enumerate(columns.keys) for i in left.by_key.get(key, ())
        ]
        slots.put(equal, 1.0)
        columns.expand(slots.T)
        rows.expand(slots)
        self._heads = slots.take(columns.heads, axis=1)
        self._dependents = slots.take(columns.dependents, axis=1)
        ids = np.array([columns.name_ids.get(name, -1) for name in rows.name_ids])
        self._names = np.where(ids[:, None] == columns.names, names[1], names[0])

    def __call__(self, part: slice = slice(None)) -> Table:
        rows = self._rows
        table = self._heads.take(rows.heads[part], axis=0)
        table += self._dependents.take(rows.dependents[part], axis=0)
        table *= self._names.take(rows.names[part], axis=0)
        return table


class _Stack:
    """Texts of like length, padded to one by repeating a relation at no weight.

    The order is every text's first relation, then every second one, so that the best of a text's
    relations is a maximum over whole rows of memory.
    """

    def __init__(self, graphs: Mapping[int, Graph], positions: list[int]) -> None:
        self.positions = np.array(positions)
        texts = [graphs[position] for position in positions]
        self.depth = max(len(text.triples) for text in texts)
        self.triples = [
            text.triples[k if k < len(text.triples) else 0]
            for k in range(self.depth)
            for text in texts
        ]
        self.shares: NDArray[np.float32] = np.zeros((self.depth, len(texts)), np.float32)
        for i, text in enumerate(texts):
            self.shares[: len(text.shares), i] = text.shares


def _stacks(graphs: Mapping[int, Graph], size: int) -> Iterator[_Stack]:
    """Stacks of about `size` relations."""
    batch: list[int] = []
    for position in sorted(graphs, key=lambda position: len(graphs[position].triples)):
        if batch and (len(batch) + 1) * len(graphs[position].triples) > size:
            yield _Stack(graphs, batch)
            batch = []
        batch.append(position)
    if batch:
        yield _Stack(graphs, batch)


def _batches(stacks: Iterable[_Stack], size: int) -> Iterator[list[_Stack]]:
    batch: list[_Stack] = []
    total = 0
    for stack in stacks:
        batch.append(stack)
        total += len(stack.triples)
        if total >= size:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch


class RelationTables:
    """Equations 1 and 2 under one choice of vectors and name similarities."""

    def __init__(self, vectors: UnitVectors, same_name: float, different_name: float) -> None:
        self._vectors = vectors
        # Equation 1's division by 2 is folded in.
        self._names = np.array([different_name / 2, same_name / 2], np.float32)

    def table(self, a: Sequence[Triple], b: Sequence[Triple]) -> Table:
        """Equation 1 for each relation of `a` against each of `b`."""
        return self._equation(_Rows(_Bundle(a), self._vectors), _Bundle(b))()

    def coverages(self, a: Graph, b: Graph) -> tuple[float, float]:
        """Equation 2, of `a` in `b` and of `b` in `a`."""
        if not a or not b:
            return 0.0, 0.0
        if b.triples < a.triples:  # one order for both calls, so that rounding is symmetric too
            return self.coverages(b, a)[::-1]
        best_a, best_b = np.zeros(len(a.triples)), np.zeros(len(b.triples))
        for i, tile in enumerate(a.tiles):
            rows = _Rows(tile, self._vectors)
            part_a = best_a[i * _TILE : (i + 1) * _TILE]
            for j, columns in enumerate(b.tiles):
                table = self._equation(rows, columns)()
                part_b = best_b[j * _TILE : (j + 1) * _TILE]
                np.maximum(part_a, table.max(axis=1), out=part_a)
                np.maximum(part_b, table.max(axis=0), out=part_b)
        return _weighted(best_a, a.shares), _weighted(best_b, b.shares)

    def fill(self, scores: Scores, a: Mapping[int, Graph], b: Mapping[int, Graph]) -> None:
        """Write the mean of both coverages into `scores`, at the rows and columns given."""
        short_a, short_b = (
            {i: graph for i, graph in side.items() if graph and len(graph.triples) <= _TILE}
            for side in (a, b)
        )
        if short_a and short_b:
            self._fill_short(scores, short_a, short_b)
        long_b = [j for j in b if len(b[j].triples) > _TILE]
        for i, graph in a.items():
            for j in b if len(graph.triples) > _TILE else long_b:
                scores[i, j] = sum(self.coverages(graph, b[j])) / 2

    def _fill_short(self, scores: Scores, a: Mapping[int, Graph], b: Mapping[int, Graph]) -> None:
        across = [(stack, _Bundle(stack.triples)) for stack in _stacks(b, _COLUMNS)]
        for batch in _batches(_stacks(a, _STEP), _ROWS):
            triples = [triple for stack in batch for triple in stack.triples]
            rows = _Rows(_Bundle(triples), self._vectors)
            for right, columns in across:
                equation = self._equation(rows, columns)
                start = 0
                for left in batch:
                    table = equation(slice(start, start := start + len(left.triples)))
                    cells = table.reshape(*left.shares.shape, *right.shares.shape)
                    there = np.einsum("kij,ki->ij", cells.max(axis=2), left.shares)
                    there += np.einsum("ikj,kj->ij", cells.max(axis=0), right.shares)
                    scores[left.positions[:, None], right.positions] = there / 2
                del equation  # before the next one is made

    def _equation(self, rows: _Rows, columns: _Bundle) -> _Equation1:
        return _Equation1(rows, columns, self._vectors(columns.forms), self._names)


def _weighted(best: Scores, shares: list[float]) -> float:
    """Rounded, so that full coverage is exactly 1 however the shares add up."""
    return round(float(best @ shares), 12)
