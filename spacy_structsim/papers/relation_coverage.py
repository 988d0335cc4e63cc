"""Farouk's similarity: how well the relations of each text are covered by those of the other.

    RelSim(R1, R2) = (Sim(I1, I2) + Sim(E1, E2)) / 2 * NameSim(R1, R2)            Equation 1
    Sim(S1, S2)    = sum(maxSim(Ri, S2) * W(Ri)) / sum(W(Ri)), over Ri in S1      Equation 2

M. Farouk, "Measuring sentences similarity based on discourse representation structure".
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from types import MappingProxyType

import numpy as np
from spacy.tokens import Span

from spacy_structsim.compare.base import Method, Passage
from spacy_structsim.compare.results import Findings, Match, Matrix, Scores
from spacy_structsim.errors import SettingsError
from spacy_structsim.lexicon.vectors import UnitVectors, Vectors
from spacy_structsim.lexicon.wordlists import word_table
from spacy_structsim.papers.projection import boxer_edges
from spacy_structsim.papers.relation_tables import Graph, RelationTables, Slot, Triple, Word
from spacy_structsim.structure.drs.structure import Edge, Structure
from spacy_structsim.structure.parse import Parse

__all__ = ["ALIASES", "WEIGHTS", "RelationCoverage", "RelationText"]

# The paper's Table 3, with 1 for every other relation.
WEIGHTS = MappingProxyType({"agent": 8.0, "theme": 8.0, "experiencer": 6.0, "is": 4.0, "in": 3.0})
# Our names for what the paper calls a theme.
ALIASES = MappingProxyType({"patient": "theme", "stimulus": "theme"})
_ROLE_OF_SLOT = {"sole": "agent", "subject": "agent", "object": "theme"}
# Boxer's concepts for the indefinite pronouns.
_INDEFINITES = word_table("grammar", "indefinite concepts")

# An explanation's table shows this many relations of each text.
_SHOWN = 100
_HEAVIEST = 10**9  # so that sums of weights stay finite


class RelationText:
    """A text's relations, and its words for when either text of a pair has no relations."""

    def __init__(self, relations: Graph, read_words: Callable[[], Graph], parse: Parse) -> None:
        self.relations = relations
        self.parse = parse
        self._read_words = read_words

    @cached_property
    def words(self) -> Graph:
        """Each word as a relation to itself, for which Equation 1 gives the words' similarity."""
        return self._read_words()


class RelationCoverage(Method[RelationText]):
    """The `relation_coverage` method. configs/farouk_word2vec.cfg adds the paper's vectors."""

    def __init__(
        self,
        vectors: Vectors,
        *,
        weights: Mapping[str, float] = WEIGHTS,
        other_weight: float = 1.0,
        same_name: float = 1.0,
        different_name: float = 0.7,
        expand_words: bool = True,
        match_lemmas: bool = True,
        aliases: Mapping[str, str] = ALIASES,
        copula: bool = False,
        expand_nouns: bool = False,
    ) -> None:
        for name, value in (("same_name", same_name), ("different_name", different_name)):
            if not 0.0 <= value <= 1.0:
                raise SettingsError(f"relation_coverage.{name} must be from 0 to 1, not {value}.")
        if not all(0.0 <= weight <= _HEAVIEST for weight in (other_weight, *weights.values())):
            raise SettingsError(
                "relation_coverage's weights and other_weight must be 0 or more, "
                f"and at most {_HEAVIEST:,}."
            )
        for name in (*weights, *aliases, *aliases.values()):
            if name != str(name).lower():
                raise SettingsError(
                    f"Relation names are in lower case: write {str(name).lower()!r}."
                )
        self._weights = dict(weights)
        self._other_weight = other_weight
        self._expand_words = expand_words
        self._match_lemmas = match_lemmas
        self._aliases = dict(aliases)
        self._copula = copula
        self._expand_nouns = expand_nouns
        self._tables = RelationTables(UnitVectors(vectors), same_name, different_name)
        self._last_reader: _Reader | None = None

    def prepare(self, passages: Sequence[Passage]) -> list[RelationText]:
        return list(map(self._read, passages))

    def _read(self, passage: Passage) -> RelationText:
        """Read off the relations that have both ends in the passage."""
        span, reader = passage.span, self._last_reader
        # The sentences of a long Doc come one after another, and can share one reading of it.
        if reader is None or reader.structure is not passage.structure:
            reader = self._last_reader = self._reader(passage.parse, passage.structure)
        parse, structure, inside = reader.parse, reader.structure, range(span.start, span.end)
        relations = Graph(
            (
                (name := self._name(edge), reader.slot(edge.head), reader.slot(edge.dependent)),
                self._weights.get(name, self._other_weight),
                (edge.head, edge.dependent),
            )
            for edge in reader.edges(inside)
        )
        return RelationText(relations, lambda: self._words(parse, structure, inside), parse)

    def paired(self, a: Sequence[RelationText], b: Sequence[RelationText]) -> Scores:
        """The mean of Equation 2 in both directions, for each pair."""
        pairs = zip(a, b, strict=True)
        return np.array([sum(self._tables.coverages(*_graphs(x, y))) / 2 for x, y in pairs])

    def matrix(self, a: Sequence[RelationText], b: Sequence[RelationText]) -> Scores:
        """The mean of Equation 2 in both directions, for each text against each."""
        scores = np.zeros((len(a), len(b)))
        rows, bare_rows = _split(a)
        columns, bare_columns = _split(b)
        fill = self._tables.fill
        fill(scores, {i: a[i].relations for i in rows}, {j: b[j].relations for j in columns})
        if bare_rows:
            fill(scores, {i: a[i].words for i in bare_rows}, {j: y.words for j, y in enumerate(b)})
        if bare_columns:
            fill(scores, {i: a[i].words for i in rows}, {j: b[j].words for j in bare_columns})
        return scores

    def coverage(self, a: RelationText, b: RelationText) -> float:
        """Equation 2."""
        return self._tables.coverages(*_graphs(a, b))[0]

    def explain(self, a: RelationText, b: RelationText, span_a: Span, span_b: Span) -> Findings:
        """The paper's relation matrix. Relations that are each other's best are the matches."""
        first, second = _graphs(a, b)
        there, back = self._tables.coverages(first, second)
        if not first or not second:
            return Findings(0.0, (0.0, 0.0))
        table = self._tables.table(first.triples[:_SHOWN], second.triples[:_SHOWN])
        name = "relations" if first is a.relations else "words"
        if max(len(first.triples), len(second.triples)) > _SHOWN:
            name += f" (the first {_SHOWN} of each text)"
        matrix = Matrix(
            name,
            _labels(first, a.parse),
            _labels(second, b.parse),
            tuple(map(tuple, table.tolist())),
        )
        best_rows = table.argmax(axis=0)
        matches = tuple(
            Match(_cover(span_a, first.ends[i]), _cover(span_b, second.ends[j]), float(table[i, j]))
            for i, j in enumerate(table.argmax(axis=1).tolist())
            if best_rows[j] == i and table[i, j] > 0.0
        )
        return Findings((there + back) / 2, (there, back), matches=matches, matrices=(matrix,))

    def _name(self, edge: Edge) -> str:
        """The paper's name for a relation. It has few roles, so a subject or object needs one."""
        name = self._aliases.get(edge.name, edge.name)
        return name if name in self._weights else _ROLE_OF_SLOT.get(edge.slot, name)

    def _reader(self, parse: Parse, structure: Structure) -> "_Reader":
        edges = boxer_edges(parse, structure, self._copula)
        return _Reader(
            parse, structure, edges, self._match_lemmas, self._expand_words, self._expand_nouns
        )

    def _words(self, parse: Parse, structure: Structure, inside: range) -> Graph:
        reader = self._last_reader
        if reader is None or reader.structure is not structure:
            reader = self._reader(parse, structure)
        tokens = [i for i in inside if any(char.isalnum() for char in parse.words[i])]
        tokens = tokens or [i for i in inside if not parse.words[i].isspace()]
        return Graph((("", reader.slot(i), reader.slot(i)), 1.0, (i, i)) for i in tokens)


class _Reader:
    """Reads a structure as the paper would have it: relations between single words."""

    def __init__(
        self,
        parse: Parse,
        structure: Structure,
        edges: list[Edge],
        match_lemmas: bool,
        expand: bool,
        both_ways: bool,
    ) -> None:
        self.parse = parse
        self.structure = structure
        self._match_lemmas = match_lemmas
        self._both_ways = both_ways
        self._concepts = {n.token: n.concept for n in structure.nodes if " " not in n.concept}
        self._values = {value.token: value for value in structure.values}
        self._slots: dict[int, Slot] = {}
        self._equals: dict[int, list[int]] = {}
        self._edges: dict[int, list[Edge]] = {}
        for edge in edges:
            self._edges.setdefault(edge.head, []).append(edge)
            if expand and edge.name == "equality":
                self._equals.setdefault(edge.dependent, []).append(edge.head)
                if both_ways:
                    self._equals.setdefault(edge.head, []).append(edge.dependent)

    def edges(self, inside: range) -> Iterator[Edge]:
        """The edges within a range."""
        for head in inside:
            for edge in self._edges.get(head, ()):
                if edge.dependent in inside:
                    yield edge

    def slot(self, token: int) -> Slot:
        """The paper's word expansion: "who" in "the boy who..." also stands for "boy"."""
        if token in self._slots:
            return self._slots[token]
        if token not in self._equals:
            slot = self._slots[token] = (self._word(token),)
            return slot
        group, seen = [token], {token}
        for member in group:
            fresh = set(self._equals.get(member, ())) - seen
            seen |= fresh
            group.extend(fresh)
        words = tuple(sorted({self._word(member) for member in group}))
        self._slots.update(dict.fromkeys(group if self._both_ways else [token], words))
        return words

    def _word(self, token: int) -> Word:
        form = self.parse.lower[token]
        concept = self._concepts.get(token) or self.parse.lemmas[token]
        value = self._values.get(token)
        if value is not None:
            written = "".join(self.parse.lower[value.start : value.end])
            return form if _has_vector(written) else "", f"{value.value} {value.unit}"
        if not _has_vector(form):
            return "", form
        if not self._match_lemmas:
            return form, ""
        concept = _INDEFINITES.get(form, concept)
        return concept, concept


def _has_vector(word: str) -> bool:
    """Vectors cannot tell 12 from 21, nor one symbol from another."""
    return word.isalpha() or (any(map(str.isalpha, word)) and not any(map(str.isdigit, word)))


def _graphs(a: RelationText, b: RelationText) -> tuple[Graph, Graph]:
    return (a.relations, b.relations) if a.relations and b.relations else (a.words, b.words)


def _split(texts: Sequence[RelationText]) -> tuple[list[int], list[int]]:
    """The positions of the texts with relations, and of those without."""
    return (
        [i for i, text in enumerate(texts) if text.relations],
        [i for i, text in enumerate(texts) if not text.relations],
    )


def _labels(graph: Graph, parse: Parse) -> tuple[str, ...]:
    shown: list[Triple] = graph.triples[:_SHOWN]
    return tuple(
        f"{name}({parse.words[head]}, {parse.words[dependent]})" if name else parse.words[head]
        for (name, _, _), (head, dependent) in zip(shown, graph.ends, strict=False)
    )


def _cover(span: Span, ends: tuple[int, int]) -> Span:
    return span.doc[min(ends) : max(ends) + 1]
