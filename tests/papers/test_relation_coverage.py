"""Farouk's worked examples, and the array code against a plain reading of his equations."""

import tracemalloc
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc
from spacy.vocab import Vocab

from spacy_structsim.papers import relation_tables
from spacy_structsim.papers.relation_coverage import RelationCoverage
from spacy_structsim.structure.drs.structure import Edge, Scope, Structure
from spacy_structsim.structure.parse import Parse

VOCAB = Vocab()


class Lookup:
    name = "tests/lookup"

    def __init__(self, **rows):
        self.rows = rows

    def __call__(self, words):
        return np.array([self.rows.get(word, [0.0] * 4) for word in words], np.float32)


def passage(words, edges):
    n = len(words)
    parse = Parse(words, [1] * n, words, ["NN"] * n, ["ROOT"] * n, list(range(n)))
    boxes = [Scope("main", "", -1, -1)]
    structure = Structure([], [Edge(*edge, 0) for edge in edges], boxes, [], [])
    return SimpleNamespace(span=Doc(VOCAB, words=words)[:], parse=parse, structure=structure)


def relations(*triples):
    """A passage from strings such as "theme kills snake"."""
    triples = [triple.split() for triple in triples]
    words = list(dict.fromkeys(word for triple in triples for word in triple[1:]))
    return passage(words, [(name, words.index(a), words.index(b)) for name, a, b in triples])


def coverage(vectors, a, b, **options):
    method = RelationCoverage(vectors, **options)
    return method.coverage(*method.prepare([a, b]))


# Section 3.2.1: Sim(kills, killed) is 0.94, and Sim(snake, man) is 0.08.
PAPER = Lookup(
    kills=[1, 0, 0, 0],
    killed=[0.94, (1 - 0.94**2) ** 0.5, 0, 0],
    snake=[0, 0, 1, 0],
    man=[0, 0, 0.08, (1 - 0.08**2) ** 0.5],
)


@pytest.mark.parametrize(
    ("name", "expected"), [("theme", 0.51), ("patient", 0.51), ("agent", 0.51 * 0.7)]
)
def test_the_papers_relation_pair(name, expected):
    a, b = relations("theme kills snake"), relations(f"{name} killed man")
    assert coverage(PAPER, a, b) == pytest.approx(expected)


def test_the_papers_word_expansion():
    a, b = relations("agent kills boy"), relations("equality boy who", "agent kills who")
    assert coverage(PAPER, a, b) == 1
    assert coverage(PAPER, a, b, expand_words=False) == 0.5


def test_the_papers_weights():
    names = ["agent", "theme", "experiencer", "is", "in", "on"]
    whole = relations(*(f"{name} {name}x {name}y" for name in names))
    shares = [coverage(PAPER, whole, relations(f"{name} {name}x {name}y")) for name in names]
    assert shares == pytest.approx(np.array([8, 8, 6, 4, 3, 1]) / 30)


def test_equal_lemmas_need_no_vector_unless_that_is_off():
    a = relations("agent glorp blick")
    assert coverage(PAPER, a, a) == 1
    assert coverage(PAPER, a, a, match_lemmas=False) == 0


def test_the_papers_sentences_on_a_real_parse(nlp):
    a, b = nlp.pipe(
        ["The boy who kills the snake is strong", "The man is killed by a strong snake"]
    )
    (matrix,) = a._.struct_compare(b, "relation_coverage").matrices
    assert {"equality(boy, who)", "theme(kills, snake)", "experiencer(strong, boy)"} < {
        *matrix.rows
    }
    assert set(matrix.columns) == {
        "theme(killed, man)",
        "experiencer(strong, snake)",
        "agent(killed, snake)",
    }


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        ("The dog ate the cake.", "The cake was eaten by the dog.", 1),
        ("1995", "1959", 0),
        ("B12", "B21", 0),
        ("1995.", "1995", 1),
        ("🙂", "🙁", 0),
        ("Dogs!", "dogs", 1),
    ],
)
def test_real_texts(nlp, a, b, expected):
    assert nlp(a)._.struct_similarity(nlp(b), "relation_coverage") == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A hammer is a tool.", {"is(hammer, tool)"}),
        ("The cat is in the garden.", {"in(cat, garden)"}),
        ("John Smith sang.", {"agent(sang, Smith)", "compound(Smith, John)"}),
        ("Ann took 500 mg.", {"agent(took, Ann)", "theme(took, mg)"}),
        ("The woman has a car.", {"agent(has, woman)", "theme(has, car)"}),
        ("The woman built a house.", {"agent(built, woman)", "theme(built, house)"}),
    ],
)
def test_relations_take_the_papers_names(nlp, text, expected):
    (matrix,) = nlp(text)._.struct_compare(nlp(text), "relation_coverage").matrices
    assert set(matrix.rows) == expected


@pytest.mark.parametrize("verb", ["is", "was", "has been"])
def test_without_the_copula_two_definitions_share_no_relation_for_nothing(make_nlp, nlp, verb):
    linked = make_nlp(method="relation_coverage", relation_coverage={"copula": True})
    texts = [f"A hammer {verb} a tool.", f"A noon {verb} a time."]
    a, b = nlp.pipe(texts)
    assert a._.struct_compare(b, "relation_coverage").matrices[0].rows == ("is(hammer, tool)",)
    x, y = linked.pipe(texts)
    assert a._.struct_similarity(b, "relation_coverage") < 0.2 < 0.33 < x._.struct_similarity(y)


def test_conjuncts_are_related_in_any_order(nlp):
    a, b = nlp.pipe(["She fed the cats, dogs and horses.", "She fed the horses, cats and dogs."])
    found = a._.struct_compare(b, "relation_coverage")
    assert {f"subset_of({x}, and)" for x in ("cats", "dogs", "horses")} < {*found.matrices[0].rows}
    assert found.score == 1


def test_words_that_our_structure_absorbs_are_related(nlp):
    doc = nlp("Ann planted a lot of trees.")
    assert "of(lot, trees)" in doc._.struct_compare(doc, "relation_coverage").matrices[0].rows


def test_lemmas_and_boxers_concepts_are_looked_up_unless_that_is_off():
    vectors = Lookup(person=[1, 0, 0, 0], man=[0.6, 0.8, 0, 0], sings=[0, 0, 1, 0])
    a, b = relations("agent sings someone"), relations("agent sings man")
    assert coverage(vectors, a, b) == pytest.approx(0.8)
    assert coverage(vectors, a, b, match_lemmas=False) == pytest.approx(0.5)


def test_without_expand_nouns_two_nouns_do_not_match_through_their_pronouns(make_nlp):
    def score(expand_nouns, *texts):
        settings = {"expand_nouns": expand_nouns}
        a, b = make_nlp(method="relation_coverage", relation_coverage=settings).pipe(texts)
        return a._.struct_similarity(b)

    unlike = "I met a sailor who sings.", "I met a plumber who sings."
    assert score(False, *unlike) < 0.9 < score(True, *unlike)
    # The pronoun still stands for its noun.
    texts = "The boy who sings", "The boy sings."
    bare = make_nlp(method="relation_coverage", relation_coverage={"expand_nouns": False})
    a, b = bare.pipe(texts)
    assert b._.struct_coverage(a) == pytest.approx(1.0)


def test_digits_in_relations_are_not_compared_by_vector(nlp):
    twelve, turned, other = nlp.pipe(f"She bought {n} eggs." for n in (12, 21, 75))
    score = twelve._.struct_similarity
    assert score(turned, "relation_coverage") == score(other, "relation_coverage") < 1


WORDS = ["ant", "bee", "cat", "dog", "elk", "fox", "unknown", "12", "21"]
RANDOM = Lookup(
    **{w: np.random.default_rng(i).normal(size=4) for i, w in enumerate(WORDS) if w != "unknown"}
)
WEIGHTS = {"agent": 8, "theme": 8, "in": 3}


def oracle(first, second):
    """Equation 2, one relation and one word at a time."""

    def sim(x, y):
        if x == y:
            return 1.0
        if not {x, y} <= set(WORDS[:6]):
            return 0.0
        u, v = RANDOM.rows[x], RANDOM.rows[y]
        return max(0.0, u @ v / np.linalg.norm(u) / np.linalg.norm(v))

    def expand(text, token):
        words, edges = text
        group = {token}
        for _ in edges:
            for name, *ends in edges:
                if name == "equality" and group & set(ends):
                    group |= set(ends)
        return [words[i] for i in group]

    def best(i, j):
        return max(sim(x, y) for x in expand(first, i) for y in expand(second, j))

    def equation_1(r, s):
        return (best(r[1], s[1]) + best(r[2], s[2])) / 2 * (1 if r[0] == s[0] else 0.7)

    if not first[1] or not second[1]:
        columns = range(len(second[0]))
        return np.mean([max(best(i, j) for j in columns) for i in range(len(first[0]))])
    return np.average(
        [max(equation_1(r, s) for s in second[1]) for r in first[1]],
        weights=[WEIGHTS.get(r[0], 1) for r in first[1]],
    )


@st.composite
def texts(draw):
    words = draw(st.lists(st.sampled_from(WORDS), min_size=1, max_size=6))
    token, name = st.integers(0, len(words) - 1), st.sampled_from([*WEIGHTS, "of", "equality"])
    return words, draw(st.lists(st.tuples(name, token, token), max_size=7))


@pytest.mark.parametrize("sizes", [{}, {"_COLUMNS": 6, "_STEP": 4, "_ROWS": 7, "_TILE": 4}])
@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(texts(), min_size=1, max_size=5), st.lists(texts(), min_size=1, max_size=5))
def test_all_calls_agree_with_the_equations(sizes, rows, columns):
    with pytest.MonkeyPatch.context() as patch:
        for name, size in sizes.items():
            patch.setattr(relation_tables, name, size)
        method = RelationCoverage(RANDOM, expand_nouns=True)
        a, b = (method.prepare([passage(*text) for text in side]) for side in (rows, columns))
        expected = np.array([[(oracle(x, y) + oracle(y, x)) / 2 for y in columns] for x in rows])
        assert method.matrix(a, b) == pytest.approx(expected, abs=1e-5)
        assert method.paired([a[0]] * len(b), b) == pytest.approx(expected[0], abs=1e-5)
        assert method.coverage(a[0], b[0]) == pytest.approx(oracle(rows[0], columns[0]), abs=1e-5)


def test_long_texts_never_need_a_table_of_all_pairs():
    n = 6000
    long = passage([f"w{i}" for i in range(n + 1)], [("of", i, i + 1) for i in range(n)])
    method = RelationCoverage(PAPER)
    (prepared,) = method.prepare([long])
    tracemalloc.start()
    findings = method.explain(prepared, prepared, long.span, long.span)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert findings.score == 1
    assert "first 100" in findings.matrices[0].name
    assert peak < 4 * n * n / 3
