"""The grammar matrices of Lee, Chang and Hsieh (2014).

Each link type that two texts share gives a matrix of the Wu-Palmer similarities of its links'
nouns. The text with fewer links of that type supplies the rows:

    J               of-year  from-period    maximum
    in-quarter       0.83       0.91         0.91
    of-year          1          0.91         1        (mean of the maxima) ^ (1 / rows)

The score is the mean over shared types, each counted once for each of its rows. The paper's
pseudocode and prose disagree; docs/links.md says which reading this is.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from spacy.tokens import Span

from spacy_structsim.compare.base import Method, Passage
from spacy_structsim.compare.results import Findings, Match, Matrix, Scores
from spacy_structsim.errors import SettingsError
from spacy_structsim.lexicon.runs import reduce_runs
from spacy_structsim.lexicon.spacy_wordnet import check_domains, noun_in_domains
from spacy_structsim.lexicon.wu_palmer import (
    SIMILARITY_OF_RANK,
    Noun,
    noun,
    similarity_ranks,
    wu_palmer,
)
from spacy_structsim.structure.links.model import WALL, LinkArc
from spacy_structsim.structure.links.selection import (
    DEFAULT_LINKS,
    check_patterns,
    link_type,
    select,
)
from spacy_structsim.structure.parse import Parse

__all__ = ["NOUN_ON_LEFT", "GrammarMatrix", "LinkedText"]

# The link types whose noun is the left word, from the descriptions in the paper's Table 1.
NOUN_ON_LEFT = ("B", "M", "MG", "MX", "R", "S", "WN", "YP")

_TILE = 2048  # links of one type on each side of a table
_MATRIX_LINKS = 8192  # links in a batch of texts for `matrix`
_MATRIX_TEXTS = 1024
_PAIRED_LINKS = 512  # `paired` takes the diagonal of small matrices
_SHOWN_LINKS = 200  # rows and columns of a matrix in an explanation


@dataclass(frozen=True, slots=True)
class LinkedText:
    """A text's selected links and their nouns, by type. Tokens count from the text's start."""

    arcs: dict[str, list[LinkArc]]
    nouns: dict[str, list[Noun]]
    size: int


class _Side(NamedTuple):
    """The links of one type in a batch: the texts that have any, how many, and their nouns."""

    texts: NDArray[np.intp]
    counts: NDArray[np.intp]
    nouns: list[Noun]


class GrammarMatrix(Method[LinkedText]):
    """The `grammar_matrix` method.

    links: the labels to compare, as patterns.
    noun_on_left: the link types whose left word is compared; the others use their right word.
    balance: whether each type's mean is raised to the power of 1 / rows.
    average: "links", to count each type once for each of its rows, or "types", to count it once.
    senses: "wordnet", the shipped index, or "spacy_wordnet", that component's annotations.
    domains: with "spacy_wordnet", the WordNet domains to which senses are limited.
    """

    def __init__(
        self,
        *,
        links: Sequence[str] = DEFAULT_LINKS,
        noun_on_left: Sequence[str] = NOUN_ON_LEFT,
        balance: bool = True,
        average: str = "links",
        senses: str = "wordnet",
        domains: Sequence[str] = (),
    ) -> None:
        if not _are_strings(noun_on_left) or any(link_type(t) != t for t in noun_on_left):
            raise SettingsError(
                f'noun_on_left must be a list of link types such as ["S", "M"], '
                f"not {noun_on_left!r}."
            )
        if not isinstance(balance, bool):
            raise SettingsError(f"balance must be true or false, not {balance!r}.")
        if average not in ("links", "types"):
            raise SettingsError(f'average must be "links" or "types", not {average!r}.')
        if senses not in ("wordnet", "spacy_wordnet"):
            raise SettingsError(f'senses must be "wordnet" or "spacy_wordnet", not {senses!r}.')
        if not _are_strings(domains):
            raise SettingsError(f'domains must be a list such as ["finance"], not {domains!r}.')
        if senses == "spacy_wordnet":
            check_domains(domains)
        elif domains:
            raise SettingsError('Only spacy-wordnet has domains. Set senses = "spacy_wordnet".')
        self.links = check_patterns(links)
        self.noun_on_left = frozenset(noun_on_left)
        self.balance = balance
        self.average = average
        self.senses = senses
        self.reads_tokens = senses == "spacy_wordnet"
        self.domains = tuple(domains)

    def prepare(self, passages: Sequence[Passage]) -> list[LinkedText]:
        return list(map(self._read, passages))

    def _read(self, passage: Passage) -> LinkedText:
        """The selected links that lie inside the passage. The wall is inside every passage."""
        parse, span, linkage = passage.parse, passage.span, passage.linkage
        start, end = span.start, span.end
        first, last = (bisect_left(linkage, i, key=lambda arc: arc.right) for i in (start, end))
        arcs: dict[str, list[LinkArc]] = {}
        nouns: dict[str, list[Noun]] = {}
        for label, left, right in select(linkage[first:last], self.links):
            if left >= start or left == WALL:
                kind = link_type(label)
                word = left if kind in self.noun_on_left and left != WALL else right
                arc = LinkArc(label, max(left - start, WALL), right - start)
                arcs.setdefault(kind, []).append(arc)
                nouns.setdefault(kind, []).append(self._noun(parse, span, word))
        return LinkedText(arcs, nouns, sum(map(len, arcs.values())))

    def _noun(self, parse: Parse, span: Span, i: int) -> Noun:
        # Link Grammar links "cats and dogs" by its "and", which says nothing about the nouns.
        if parse.deps[i] == "cc" and span.start <= parse.heads[i] < span.end:
            i = parse.heads[i]
        if self.senses == "spacy_wordnet":
            return noun_in_domains(span.doc[i], self.domains)
        return noun(parse.lower[i])

    def paired(self, a: Sequence[LinkedText], b: Sequence[LinkedText]) -> Scores:
        scores = np.zeros(len(a))
        sizes = [x.size + y.size for x, y in zip(a, b, strict=True)]
        for batch in _batches(sizes, _PAIRED_LINKS):
            scores[batch] = self._scores(
                _sides(a[batch]), _sides(b[batch]), batch, batch
            ).diagonal()
        return scores

    def matrix(self, a: Sequence[LinkedText], b: Sequence[LinkedText]) -> Scores:
        scores = np.zeros((len(a), len(b)))
        right = [(part, _sides(b[part])) for part in _batches([y.size for y in b], _MATRIX_LINKS)]
        for rows in _batches([x.size for x in a], _MATRIX_LINKS):
            sides_a = _sides(a[rows])
            for columns, sides_b in right:
                scores[rows, columns] = self._scores(sides_a, sides_b, rows, columns)
        return scores

    def coverage(self, a: LinkedText, b: LinkedText) -> float:
        """The score with the links of `a` as the rows of every matrix."""
        one = slice(0, 1)
        return float(self._scores(_sides([a]), _sides([b]), one, one, directed=True)[0, 0])

    def _scores(
        self,
        a: dict[str, _Side],
        b: dict[str, _Side],
        rows: slice,
        columns: slice,
        directed: bool = False,
    ) -> Scores:
        """Algorithm 2, for every pair of two batches."""
        shape = (rows.stop - rows.start, columns.stop - columns.start)
        total, weights = np.zeros(shape), np.zeros(shape)
        for kind in sorted(a.keys() & b.keys()):
            x, y = a[kind], b[kind]
            links = x.counts[:, None] if directed else np.minimum(x.counts[:, None], y.counts)
            scores = self._type_scores(x, y, links, directed)
            weight = np.empty_like(scores)
            weight[:] = links if self.average == "links" else 1
            cells = (x.texts[:, None] * shape[1] + y.texts).ravel()
            np.add.at(total.ravel(), cells, (scores * weight).ravel())
            np.add.at(weights.ravel(), cells, weight.ravel())
        return total / np.maximum(weights, 1)

    def _type_scores(self, a: _Side, b: _Side, rows: NDArray[np.intp], directed: bool) -> Scores:
        """Algorithm 3. With as many links on each side, the higher direction counts."""
        best_a, best_b = _grammar_vectors(a, b)
        sums = reduce_runs(np.add, SIMILARITY_OF_RANK.take(best_a), a.counts)
        if not directed:
            backward = reduce_runs(np.add, SIMILARITY_OF_RANK.take(best_b), b.counts).T
            sums = np.maximum(sums * (rows == a.counts[:, None]), backward * (rows == b.counts))
        means: Scores = sums / rows
        return np.power(means, 1 / rows, out=means, where=rows > 1) if self.balance else means

    def explain(self, a: LinkedText, b: LinkedText, span_a: Span, span_b: Span) -> Findings:
        """The matrix of each shared type, and each row's best match."""
        matrices, matches = [], []
        for kind in sorted(a.arcs.keys() & b.arcs.keys()):
            arcs_a, arcs_b = a.arcs[kind][:_SHOWN_LINKS], b.arcs[kind][:_SHOWN_LINKS]
            table = wu_palmer(a.nouns[kind][:_SHOWN_LINKS], b.nouns[kind][:_SHOWN_LINKS])
            is_whole = table.shape == (len(a.arcs[kind]), len(b.arcs[kind]))
            matrices.append(
                Matrix(
                    kind if is_whole else f"{kind} (first {_SHOWN_LINKS} links)",
                    tuple(_describe(arc, span_a) for arc in arcs_a),
                    tuple(_describe(arc, span_b) for arc in arcs_b),
                    tuple(map(tuple, table.tolist())),
                )
            )
            matches += [
                Match(_phrase(arcs_a[i], span_a), _phrase(arcs_b[j], span_b), float(table[i, j]))
                for i, j in _best_cells(table)
                if table[i, j] > 0
            ]
        return Findings(
            score=float(self.paired([a], [b])[0]),
            coverage=(self.coverage(a, b), self.coverage(b, a)),
            matches=tuple(matches),
            matrices=tuple(matrices),
        )


def _are_strings(values: object) -> bool:
    return isinstance(values, list | tuple) and all(isinstance(value, str) for value in values)


def _batches(sizes: Sequence[int], most: int) -> Iterator[slice]:
    """Runs of texts with at most `most` links between them, or one text alone."""
    start = total = 0
    for i, size in enumerate(sizes):
        if i > start and (total + size > most or i - start == _MATRIX_TEXTS):
            yield slice(start, i)
            start, total = i, 0
        total += size
    if sizes:
        yield slice(start, len(sizes))


def _sides(texts: Sequence[LinkedText]) -> dict[str, _Side]:
    found: dict[str, tuple[list[int], list[int], list[Noun]]] = {}
    for i, text in enumerate(texts):
        for kind, nouns in text.nouns.items():
            owners, counts, joined = found.setdefault(kind, ([], [], []))
            owners.append(i)
            counts.append(len(nouns))
            joined += nouns
    return {
        kind: _Side(np.array(owners, np.intp), np.array(counts, np.intp), joined)
        for kind, (owners, counts, joined) in found.items()
    }


class _Tile(NamedTuple):
    """Up to `_TILE` consecutive links of a side, and the distinct nouns among them."""

    links: slice
    texts: slice
    counts: NDArray[np.intp]
    distinct: list[Noun]
    places: NDArray[np.intp]


def _tiles(side: _Side) -> Iterator[_Tile]:
    owners = np.arange(len(side.counts)).repeat(side.counts)
    for start in range(0, len(owners), _TILE):
        links = slice(start, start + _TILE)
        ids: dict[Noun, int] = {}
        places = np.array([ids.setdefault(word, len(ids)) for word in side.nouns[links]], np.intp)
        counts = np.bincount(owners[links] - owners[start])
        yield _Tile(
            links, slice(owners[start], owners[start] + len(counts)), counts, list(ids), places
        )


def _grammar_vectors(a: _Side, b: _Side) -> tuple[NDArray[np.int16], NDArray[np.int16]]:
    """For each side: each link's best similarity in each text of the other side, as a rank."""
    best_a = np.zeros((len(a.nouns), len(b.texts)), np.int16)
    best_b = np.zeros((len(b.nouns), len(a.texts)), np.int16)
    tiles_b = list(_tiles(b))
    for x in _tiles(a):
        for y in tiles_b:
            ranks = similarity_ranks(x.distinct, y.distinct)
            for best, own, other, table in ((best_a, x, y, ranks.T), (best_b, y, x, ranks)):
                maxima = reduce_runs(np.maximum, table[other.places], other.counts)
                cells = best[own.links, other.texts]
                np.maximum(cells, maxima.T[own.places], out=cells)
    return best_a, best_b


def _best_cells(table: Scores) -> list[tuple[int, int]]:
    """The maximum for each link of the side that supplies the rows."""
    if (table.shape[0], -table.max(axis=1).sum()) <= (table.shape[1], -table.max(axis=0).sum()):
        return list(enumerate(table.argmax(axis=1).tolist()))
    return [(i, j) for j, i in enumerate(table.argmax(axis=0).tolist())]


def _phrase(arc: LinkArc, span: Span) -> Span:
    return span[arc.right if arc.left == WALL else arc.left : arc.right + 1]


def _describe(arc: LinkArc, span: Span) -> str:
    """As in the paper's tables: "Js in-quarter"."""
    return f"{arc.label} " + "-".join(span[i].text for i in (arc.left, arc.right) if i != WALL)
