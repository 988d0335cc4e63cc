import random
from statistics import mean

import numpy as np
import pytest
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from spacy_structsim.errors import SettingsError
from spacy_structsim.lexicon.wu_palmer import noun, wu_palmer
from spacy_structsim.papers import grammar_matrix
from spacy_structsim.papers.grammar_matrix import GrammarMatrix, LinkedText
from spacy_structsim.structure.links.model import LinkArc

WORDS = ["dog", "cat", "year", "period", "idea", "bank", "river", "the", "qzxv", "12", "man", "car"]


def text(**words):
    """A prepared text from the nouns of each link type."""
    nouns = {kind: list(map(noun, found.split())) for kind, found in words.items() if found}
    arcs = {kind: [LinkArc(kind, 0, 1)] * len(found) for kind, found in nouns.items()}
    return LinkedText(arcs, nouns, sum(map(len, arcs.values())))


def oracle(a, b, directed=False, average="links"):
    def balanced(rows, columns):
        vector = [max(wu_palmer([row], [column]).item() for column in columns) for row in rows]
        return mean(vector) ** (1 / len(rows))

    scores = []
    for kind in a.nouns.keys() & b.nouns.keys():
        x, y = a.nouns[kind], b.nouns[kind]
        ways = [(x, y)] if directed else [w for w in [(x, y), (y, x)] if len(w[0]) <= len(w[1])]
        times = len(ways[0][0]) if average == "links" else 1
        scores += [max(balanced(*way) for way in ways)] * times
    return mean(scores) if scores else 0.0


@pytest.fixture(scope="module")
def texts():
    rng = random.Random(0)
    made = [
        text(**{kind: " ".join(rng.choices(WORDS, k=rng.randrange(5))) for kind in "SOD"})
        for _ in range(11)
    ]
    return [*made[:5], text(), *made[5:]]


@pytest.fixture(scope="module")
def lee(make_nlp):
    return make_nlp(method="grammar_matrix")


def test_the_worked_example_from_the_links_of_table_2():
    a = text(W="revenue", S="revenue", M="revenue quarter period", J="quarter period year",
             D="quarter year")  # fmt: skip
    b = text(W="revenue", S="revenue", M="revenue", J="scandal company year period",
             D="scandal company period")  # fmt: skip
    # The paper prints GV_J = [0.91, 1, 0.91], but the maxima of its own table are 0.91, 1 and 1.
    by_its_table = mean([1, 1, 1, mean([0.91, 1, 1]) ** (1 / 3), 0.91 ** (1 / 2)])
    (found,) = GrammarMatrix(average="types").paired([a], [b])
    assert found == pytest.approx(by_its_table, abs=0.001)


def test_the_worked_example_from_its_printed_vectors():
    # Without the second "year" among the columns, the vectors are the printed ones.
    a = text(W="revenue", S="revenue", M="revenue", J="quarter period year", D="quarter year")
    b = text(W="revenue", S="revenue", M="revenue", J="scandal company period qzxv",
             D="scandal company period")  # fmt: skip
    assert wu_palmer(a.nouns["J"], b.nouns["J"]).max(axis=1).round(2).tolist() == [0.91, 1, 0.91]
    assert round(GrammarMatrix(average="types").paired([a], [b])[0], 3) == 0.987
    assert round(GrammarMatrix().paired([a], [b])[0], 3) == 0.981


def test_averaging_over_types_agrees_with_the_plain_algorithm(texts):
    expected = [[oracle(a, b, average="types") for b in texts] for a in texts]
    np.testing.assert_allclose(GrammarMatrix(average="types").matrix(texts, texts), expected)


@pytest.mark.parametrize("small_blocks", [False, True])
def test_every_route_agrees_with_the_plain_algorithm(texts, monkeypatch, small_blocks):
    if small_blocks:
        for name, size in {"_TILE": 3, "_MATRIX_LINKS": 20, "_PAIRED_LINKS": 20}.items():
            monkeypatch.setattr(grammar_matrix, name, size)
    method = GrammarMatrix()
    expected = np.array([[oracle(a, b) for b in texts] for a in texts])
    np.testing.assert_allclose(method.matrix(texts, texts), expected)
    np.testing.assert_allclose(method.matrix(texts[:3], texts[3:]), expected[:3, 3:])
    np.testing.assert_allclose(method.paired(texts[:-1], texts[1:]), expected.diagonal(1))
    for a in texts:
        assert method.coverage(a, texts[0]) == pytest.approx(oracle(a, texts[0], directed=True))


NOUNS = st.lists(st.sampled_from(WORDS), max_size=4).map(" ".join)
BATCHES = st.lists(st.builds(text, S=NOUNS, O=NOUNS, D=NOUNS), min_size=1, max_size=3)


@hypothesis_settings(max_examples=40, deadline=None, derandomize=True)
@given(BATCHES, BATCHES)
def test_any_texts_agree_with_the_plain_algorithm(rows, columns):
    method = GrammarMatrix()
    expected = np.array([[oracle(a, b) for b in columns] for a in rows])
    np.testing.assert_allclose(method.matrix(rows, columns), expected)
    np.testing.assert_allclose(method.paired(rows[:1] * len(columns), columns), expected[0])
    np.testing.assert_allclose(method.paired(rows[-1:], columns[-1:]), expected[-1, -1])


def test_a_large_matrix_equals_a_small_one_and_is_symmetric(texts):
    method = GrammarMatrix()
    large = method.matrix(texts * 90, texts * 90)
    np.testing.assert_allclose(large, np.tile(method.matrix(texts, texts), (90, 90)))
    np.testing.assert_array_equal(large, large.T)


def test_no_texts_and_no_shared_type(texts):
    method = GrammarMatrix()
    assert method.paired([], []).shape == (0,)
    assert method.matrix([], texts).shape == (0, len(texts))
    assert method.paired([text(S="dog")], [text(O="dog")]).tolist() == [0]


def test_balance_is_the_exponent():
    a, b = [text(O="dog qzxv")], [text(O="dog cat man")]
    assert GrammarMatrix().paired(a, b)[0] == pytest.approx(0.5**0.5)
    assert GrammarMatrix(balance=False).paired(a, b)[0] == 0.5


def test_settings_choose_the_links_and_their_words(make_nlp):
    def score(**settings):
        nlp = make_nlp(method="grammar_matrix", grammar_matrix=settings)
        return nlp("The dog chased a cat.")._.struct_similarity(nlp("The dog ate a theory."))

    assert score(links=["S"]) == 1
    assert score(links=["O"]) == wu_palmer([noun("cat")], [noun("theory")]).item()
    assert score(links=["S"], noun_on_left=[]) == wu_palmer([noun("chased")], [noun("ate")])


def test_a_conjunction_stands_for_its_first_noun(lee):
    score = lee("Cats and dogs are asleep.")._.struct_similarity(lee("Theories and ideas are old."))
    assert score == wu_palmer([noun("cats")], [noun("theories")]).item()


def test_a_span_keeps_the_links_inside_it(lee):
    doc, other = lee("Prices fell. The black dog chased a cat."), lee("A wolf hunted the rabbit.")
    alone = lee("The black dog chased a cat.")
    assert doc[3:]._.struct_similarity(other) == alone._.struct_similarity(other)
    assert [matrix.name for matrix in doc[7:9]._.struct_compare(other).matrices] == ["D"]


def test_the_explanation_shows_the_matrices(lee):
    a, b = lee("The dog chased a cat."), lee("Prices fell. A wolf is here.")[3:]
    found = a._.struct_compare(b)
    matrix = next(matrix for matrix in found.matrices if matrix.name == "D")
    assert (matrix.rows, matrix.columns) == (("Ds The-dog", "Ds a-cat"), ("Ds A-wolf",))
    assert ("The dog", "A wolf") in [(match.a.text, match.b.text) for match in found.matches]
    assert found.score == pytest.approx(mean(np.max(m.values) for m in found.matrices))


@pytest.mark.parametrize(
    "settings",
    [
        {"links": "S"},
        {"noun_on_left": ["Ss"]},
        {"balance": "no"},
        {"average": "rows"},
        {"senses": "nltk"},
        {"domains": "finance"},
        {"domains": ["finance"]},
    ],
)
def test_bad_settings_are_named(settings):
    with pytest.raises(SettingsError, match=next(iter(settings))):
        GrammarMatrix(**settings)
