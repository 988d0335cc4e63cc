from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_structsim.structure.links.from_parse import links_from_parse
from spacy_structsim.structure.links.model import WALL
from spacy_structsim.structure.links.network import load_network
from spacy_structsim.structure.links.selection import DEFAULT_LINKS, is_selected, link_type
from spacy_structsim.structure.parse import Parse


def described(parse):
    words = [*parse.words, ""]
    arcs = links_from_parse(parse)
    return {f"{link_type(arc.label)}({words[arc.left]},{words[arc.right]})" for arc in arcs}


# Some of Link Grammar's links for each sentence. Most are the examples of the paper's Table 1.
CASES = {
    "The black dog chased a cat.": "W(,dog) D(The,dog) A(black,dog) S(dog,chased) O(chased,cat)",
    "The dog did not bite Ann.": "S(dog,did) N(did,not) I(did,bite) O(bite,Ann)",
    "They didn't leave.": "N(did,n't) I(did,leave)",
    "She has quickly eaten the bacon toast.": "PP(has,eaten) E(quickly,eaten) AN(bacon,toast)",
    "The man was bitten by the dog.": "P(was,bitten) MV(bitten,by) J(by,dog)",
    "Cats and dogs are asleep.": "SJ(Cats,and) SJ(and,dogs) S(and,are)",
    "He will see his son who lives in New York.": "R(son,who) B(son,lives) G(New,York)",
    "Whatever you do is fine.": "B(Whatever,do)",
    "Which book do you want?": "B(book,want) SI(do,you)",
    "Who is there?": "S(Who,is)",
    "My two sisters left last week.": "DD(My,two) DT(last,week)",
    "We swim every Sunday.": "DT(every,Sunday)",
    "We met the poet John Keats.": "GN(poet,Keats)",
    "The Bank of England raised rates.": "DG(The,Bank) M(Bank,of) J(of,England)",
    "The teacher, who sings, is here.": "MX(teacher,who)",
    "We check that per hour.": "U(per,hour)",
    "The month when I was in Taipei was hot.": "WN(month,when)",
    "The students' parents came.": "YP(students,')",
    "They made a long-term plan.": "D(a,plan) A(term,plan) O(made,plan)",
}


@pytest.mark.parametrize(("text", "expected"), CASES.items())
def test_constructions(plain_nlp, text, expected):
    assert described(Parse.from_doc(plain_nlp(text))) >= set(expected.split())


@pytest.mark.parametrize("pattern", [x for x in DEFAULT_LINKS if x != "Bs*w"])  # now Bsw or Bsm
def test_every_link_of_table_1_has_a_label(pattern):
    assert any(is_selected(label, (pattern,)) for label in load_network().labels)


def test_a_doc_shows_the_links_that_grammar_matrix_leaves_out(nlp):
    assert "N(did, not)" in map(repr, nlp("The dog did not bite Ann.")._.struct_links)


def test_a_sentence_has_the_same_links_beside_others():
    def parse(copies):
        words, tags, deps = ["Dogs", "bark", "."], ["NNS", "VBP", "."], ["nsubj", "ROOT", "punct"]
        heads = [i // 3 * 3 + 1 for i in range(3 * copies)]
        lists = words, [1, 0, 1], ["dog", "bark", "."], tags, deps
        return Parse(*(column * copies for column in lists), heads)

    alone = links_from_parse(parse(1))
    moved = [(label, left if left == WALL else left + 3, right + 3) for label, left, right in alone]
    assert alone
    assert links_from_parse(parse(2)) == alone + moved


def test_a_very_long_sentence_is_linked_throughout_and_has_one_wall():
    size = 1001
    tags, deps = ["NN", *["IN", "NN"] * 500], ["ROOT", *["prep", "pobj"] * 500]
    words = ["cup", *["of", "tea"] * 500]
    linkage = links_from_parse(Parse(words, [1] * size, words, tags, deps, [0, *range(size - 1)]))
    assert {i for arc in linkage for i in arc[1:]} >= set(range(size))
    assert all(arc.right < 120 for arc in linkage if arc.left == WALL)


TOKENS = ["the/DT", "dog/NN", "Ann/NNP", "not/RB", "ran/VBD", "of/IN", "-/HYPH", "\n/_SP", "狗/XX"]
DEPS = ["det", "nsubj", "dobj", "prep", "pobj", "neg", "punct", "unknown"]


@st.composite
def any_parse(draw):
    """Any forest, however unlike English."""
    order = draw(st.permutations(range(draw(st.integers(0, 8)))))
    heads = {i: draw(st.sampled_from(order[: n + 1])) for n, i in enumerate(order)}
    words = [draw(st.sampled_from(TOKENS)).split("/") for _ in order]
    return Parse(
        [word for word, _ in words],
        [1] * len(order),
        [word.lower() for word, _ in words],
        [tag for _, tag in words],
        [draw(st.sampled_from(DEPS)) for _ in order],
        [heads[i] for i in range(len(order))],
    )


@settings(max_examples=100, deadline=None, derandomize=True)
@given(any_parse())
def test_any_parse_gives_every_word_a_link_and_none_cross(parse):
    linkage = links_from_parse(parse)
    assert all(WALL <= arc.left < arc.right < len(parse) for arc in linkage)
    assert linkage == sorted(linkage, key=lambda arc: arc.right)
    linked = {i for arc in linkage for i in arc[1:]}
    assert linked >= {i for i, word in enumerate(parse.words) if word.isalpha()}
    assert not any(parse.words[i].isspace() for i in linked - {WALL})
    inner = sorted(arc[1:] for arc in linkage if arc.left != WALL)
    assert not any(a < c < b < d for (a, b), (c, d) in combinations(inner, 2))
