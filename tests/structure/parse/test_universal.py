"""A parse in Universal Dependencies is read as the same parse in en_core_web's scheme."""

from pathlib import Path

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_structsim.pipeline import storage
from spacy_structsim.pipeline.settings import METHODS
from spacy_structsim.structure.drs.build import build_structure
from spacy_structsim.structure.links.from_parse import links_from_parse
from spacy_structsim.structure.parse import Parse

NLP = spacy.blank("en")
BLOCKS = Path(__file__).with_name("trees.txt").read_text("utf-8").split("\n\n")[1:]
TREES = {" ".join(block.splitlines()[0].split()): block.splitlines() for block in BLOCKS}
UD, WEB = 2, 3  # the line of each scheme


def doc(sentence, scheme, root="root"):
    words, tags, arcs = (TREES[sentence][line].split() for line in (0, 1, scheme))
    deps, heads = zip(*(arc.replace("root", root).split("/") for arc in arcs), strict=True)
    return Doc(NLP.vocab, words=words, tags=tags, deps=list(deps), heads=list(map(int, heads)))


def arcs(parse):
    found = zip(parse.words, parse.deps, parse.heads, strict=True)
    return [arc for arc in found if arc[1] != "punct"]


@pytest.fixture(scope="module")
def sim():
    return NLP.create_pipe("struct_sim")


@pytest.mark.parametrize("root", ["root", "ROOT"], ids=["Stanza", "UDPipe"])
@pytest.mark.parametrize("sentence", TREES)
def test_both_schemes_give_one_tree_structure_and_linkage(sentence, root):
    found, expected = Parse.from_doc(doc(sentence, UD, root)), Parse.from_doc(doc(sentence, WEB))
    assert arcs(found) == arcs(expected)
    assert build_structure(found) == build_structure(expected)
    assert links_from_parse(found) == links_from_parse(expected)


@pytest.mark.parametrize("sentence", TREES)
def test_en_core_web_parses_are_left_alone(sentence):
    own = doc(sentence, WEB)
    parse = Parse.from_doc(own)
    assert parse.deps == [token.dep_ for token in own]
    assert parse.heads == [token.head.i for token in own]


@pytest.mark.parametrize("method", METHODS)
def test_both_schemes_give_the_same_scores(sim, method):
    universal, web = ([doc(sentence, scheme) for sentence in TREES] for scheme in (UD, WEB))
    assert sim.matrix(universal, universal, method) == pytest.approx(sim.matrix(web, web, method))


@pytest.mark.parametrize(
    ("a", "b", "verdict"),
    [
        (
            "Move money from checking to savings .",
            "Move money from savings to checking .",
            "different",
        ),
        ("The dog bit the man .", "The man was bitten by the dog .", "same"),
        ("The dog bit the man .", "The dog was bitten by the man .", "different"),
        ("The dog bit the man .", "The dog did not bite the man .", "different"),
    ],
)
def test_verdicts(sim, a, b, verdict):
    assert sim.compare(doc(a, UD), doc(b, UD)).verdict == verdict
    assert sim.compare(doc(a, UD), doc(b, WEB)).verdict == verdict


def test_what_the_first_rules_stored_is_derived_again(sim):
    sentence = "The keys are in the car ."
    old = doc(sentence, UD)
    old.user_data[storage.KEY] = {
        "format": 1,
        "rules": 1,
        "fingerprint": storage.analysis_of(old).fingerprint,
        "structure": [[], [], [("main", "", -1, -1)], [], []],
        "links": [],
    }
    fresh = doc(sentence, WEB)
    assert repr(old._.struct_relations) == repr(fresh._.struct_relations) != "[]"
    assert repr(old._.struct_links) == repr(fresh._.struct_links) != "[]"


TOKENS = sorted(
    {
        (word, tag, arc.split("/")[0])
        for lines in TREES.values()
        for word, tag, arc in zip(*(line.split() for line in lines[:3]), strict=True)
    }
)


@given(st.lists(st.sampled_from(TOKENS), min_size=1, max_size=12), st.randoms())
def test_any_tree_stays_a_tree(tokens, random):
    words, tags, deps = map(list, zip(*tokens, strict=True))
    order = random.sample(range(len(words)), len(words))
    heads = [order[random.randrange(order.index(i) or 1)] for i in range(len(words))]
    deps[order[0]] = "root"
    parse = Parse(words, [1] * len(words), words, tags, deps, heads)
    (root,) = parse.roots()
    assert sorted(parse.subtree(root)) == list(range(len(words)))
    assert build_structure(parse).boxes[0].kind == "main"
