"""Each conflict rule on hand-built Docs, so that no parser decides whether it applies.

A token is word/tag/label/head, and "this|that" is a word that differs between the two texts.
"""

import pytest
import spacy
from spacy.tokens import Doc

from spacy_structsim.compare.aligned.conflicts import EXACT_RULES
from spacy_structsim.compare.aligned.scoring import paired_batches
from spacy_structsim.compare.aligned.weights import shipped_weights
from spacy_structsim.lexicon.morphology import lemma_of
from spacy_structsim.pipeline.passage import passages

SVO = "{}/NNS/nsubj/1 {}/VBP/ROOT/1 {}/NNS/dobj/1".format
AT = "Pay/VB/ROOT/0 {}/IN/prep/0 {}/NN/pobj/1".format
ASK = "{}/WRB/advmod/3 did/VBD/aux/3 Ann/NNP/nsubj/3 leave/VB/ROOT/3 ?/./punct/3".format
STAY = "We/PRP/nsubj/1 stay/VBP/ROOT/1 if/IN/mark/4 it/PRP/nsubj/4 rains/VBZ/advcl/1"
SIGN = "You/PRP/nsubj/2 {}/MD/aux/2 sign/VB/ROOT/2".format
PASSED = "{}/DT/det/1 tests/NNS/nsubj/2 passed/VBD/ROOT/2".format
ANN_IS = "Ann/NNP/nsubj/1 is/VBZ/ROOT/1 {}/JJ/acomp/1".format

CASES = {
    "antonym": [ANN_IS("tall|short")],
    "user antonym": [AT("in", "staging|production")],
    "participle": [ANN_IS("bored|boring")],
    "contrast": [SVO("Shops", "sell", "apples|pears")],
    "replacement": [SVO("Shops", "sell", "bicycles|lamps")],
    "other name": ["Ann/NNP/nsubj/1 met/VBD/ROOT/1 Bo|Cy/NNP/dobj/1"],
    "other pronoun": [
        "Kim/NNP/nsubj/1 came/VBD/ROOT/1 ././punct/1 He|She/PRP/nsubj/4 sat/VBD/ROOT/4"
    ],
    "number": ["Take/VB/ROOT/0 two|three/CD/nummod/2 tablets/NNS/dobj/0"],
    "article": [
        "Take/VB/ROOT/0 two/CD/nummod/2 tablets/NNS/dobj/0",
        "Take/VB/ROOT/0 a/DT/det/2 tablet/NN/dobj/0",
    ],
    "label": ["Install/VB/ROOT/0 Python/NNP/dobj/0 3.1|3.10/CD/nummod/1"],
    "negation": [PASSED("The|No")],
    "negating word": [SVO("Rooms", "need|lack", "windows")],
    "moved negation": [
        "Ann/NNP/nsubj/2 never/RB/neg/2 said/VBD/ROOT/2 Bo/NNP/nsubj/4 left/VBD/ccomp/2",
        "Ann/NNP/nsubj/1 said/VBD/ROOT/1 Bo/NNP/nsubj/4 never/RB/neg/4 left/VBD/ccomp/1",
    ],
    "exchange": [SVO("Dogs|Cats", "chase", "cats|dogs")],
    "swap": ["milk|chocolate/NN/compound/1 chocolate|milk/NN/ROOT/1"],
    "changed voice": [
        "Mayor/NN/nsubjpass/1 sued/VBN/ROOT/1 by/IN/agent/1 bank/NN/pobj/2",
        "Mayor/NN/nsubj/1 sued/VBD/ROOT/1 bank/NN/dobj/1",
    ],
    "changed role": [
        "Ann/NNP/nsubjpass/2 was/VBD/auxpass/2 advised/VBN/ROOT/2",
        "Ann/NNP/nsubj/1 advised/VBD/ROOT/1 caution/NN/dobj/1",
    ],
    "move": [
        "Old/JJ/amod/1 dogs/NNS/nsubj/2 chase/VBP/ROOT/2 cats/NNS/dobj/2",
        "Dogs/NNS/nsubj/1 chase/VBP/ROOT/1 old/JJ/amod/3 cats/NNS/dobj/1",
    ],
    "moved count": [
        "Two/CD/nummod/1 dogs/NNS/nsubj/2 chase/VBP/ROOT/2 cats/NNS/dobj/2",
        "Dogs/NNS/nsubj/1 chase/VBP/ROOT/1 two/CD/nummod/3 cats/NNS/dobj/1",
    ],
    "opposite relation": [AT("before|after", "lunch")],
    "exclusive relation": [AT("to|from", "savings")],
    "other relation": [AT("with|by", "card")],
    "other modal": [SIGN("must|may")],
    "lone modal": [SIGN("must"), "You/PRP/nsubj/1 sign/VBP/ROOT/1"],
    "other quantifier": [PASSED("All|Some")],
    "lone quantifier": [PASSED("Most|The")],
    "moved quantifier": [
        "All/DT/det/1 dogs/NNS/nsubj/2 chase/VBP/ROOT/2 cats/NNS/dobj/2",
        "Dogs/NNS/nsubj/1 chase/VBP/ROOT/1 all/DT/det/3 cats/NNS/dobj/1",
    ],
    "moved only": [
        "Only/RB/advmod/1 dogs/NNS/nsubj/2 chase/VBP/ROOT/2 cats/NNS/dobj/2",
        "Dogs/NNS/nsubj/1 chase/VBP/ROOT/1 only/RB/advmod/3 cats/NNS/dobj/1",
    ],
    "lone if": [STAY, STAY.replace("if/", "because/")],
    "other if": [
        STAY,
        "We/PRP/nsubj/1 stay/VBP/ROOT/1 only/RB/advmod/5 if/IN/mark/5 it/PRP/nsubj/5"
        " rains/VBZ/advcl/1",
    ],
    "lone or": ["Bring/VB/ROOT/0 tea/NN/dobj/0 and|or/CC/cc/1 milk/NN/conj/1"],
    "other question": [ASK("When|Why")],
    "lone question": [ASK("When"), "Ann/NNP/nsubj/1 left/VBD/ROOT/1"],
    "other sign": ["Run/VB/ROOT/0 reset/NN/dobj/0 --soft|--hard/NFP/punct/0"],
    "turned operands": ["17|5/CD/punct/1 mod/NN/ROOT/1 5|17/CD/punct/1"],
    "letter case": ["Buy/VB/ROOT/0 5/CD/nummod/2 kb|kB/NN/dobj/0"],
    "points": ["Up/RB/ROOT/0 4/CD/nummod/2 %|pp/NN/npadvmod/0"],
    "tense": ["Ann/NNP/nsubj/1 paid/VBD/ROOT/1", "Ann/NNP/nsubj/2 will/MD/aux/2 pay/VB/ROOT/2"],
}


@pytest.fixture(scope="module")
def proposed():
    blank = spacy.blank("en")
    settings = {"aligned": {"antonyms": [["staging", "production"]]}}
    method = blank.add_pipe("struct_sim", config=settings).scorer.method()

    def doc(tree, side):
        words, tags, deps, heads = zip(*(token.split("/") for token in tree.split()), strict=True)
        words = [word.split("|")[side] for word in words]
        lemmas = [lemma_of(word.lower(), tag) for word, tag in zip(words, tags, strict=True)]
        heads = list(map(int, heads))
        return Doc(blank.vocab, words, lemmas=lemmas, tags=tags, deps=list(deps), heads=heads)

    def rules(a, b):
        x, y = method.prepare(passages([doc(*a), doc(*b)]))
        (batch,) = paired_batches(method.weights, [x.whole], [y.whole])
        return [found.rule for found in batch.conflicts(0)]

    return rules


def test_every_rule_has_a_case():
    assert set(CASES) == {*shipped_weights().rules, *EXACT_RULES}


@pytest.mark.parametrize("rule", CASES)
def test_a_rule_sees_its_case_either_way_round_and_nothing_in_one_text(proposed, rule):
    a, b = (CASES[rule][0], 0), (CASES[rule][-1], -1)
    assert rule in proposed(a, b)
    assert rule in proposed(b, a)
    assert proposed(a, a) == proposed(b, b) == []
