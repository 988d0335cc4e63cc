import json
import re
from html.parser import HTMLParser

import penman
import pytest
from spacy.tokens import Doc
from spacy.vocab import Vocab

from spacy_structsim import DRS
from spacy_structsim.structure.drs.model import read_drs
from spacy_structsim.structure.drs.structure import (
    DoubtedRange,
    Edge,
    Node,
    Scope,
    Structure,
    Value,
)

MAIN = Scope("main", "", -1, -1)


def node(token, concept, sort, box=0, tense=""):
    return Node(token, concept, sort, box, token, token + 1, tense)


def make(words, nodes, edges=(), boxes=(), values=(), doubts=()):
    doc = Doc(Vocab(), words=words.split() if isinstance(words, str) else words)
    return read_drs(Structure(nodes, edges, [MAIN, *boxes], values, doubts), doc[:], DRS)


class Page(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.tags, self.texts, self.depth, self.deepest = set(), [], 0, 0
        self.feed(markup)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.depth += 1
        self.deepest = max(self.deepest, self.depth)

    def handle_endtag(self, tag):
        self.depth -= 1

    def handle_data(self, data):
        self.texts.append(data)


def clauses(drs):
    lines = [line for line in drs.to_clauses().splitlines() if not line.startswith("%")]
    return {line.split("%")[0].strip(): line.split("%", 1)[1].strip() for line in lines}


@pytest.fixture
def dose():
    return make(
        "If Ann slept , she must not take 500 mg",
        [
            node(1, "ann", "name"),
            node(2, "sleep", "event", 2, "past"),
            node(4, "she", "pronoun"),
            node(7, "take", "event", 4),
            Node(9, "0.5 g", "value", 4, 8, 10),
        ],
        [
            Edge("agent", 2, 1, 2, "sole"),
            Edge("theme", 7, 9, 4, "object"),
            Edge("agent", 7, 4, 4, "subject"),
            Edge("equality", 1, 4, 0),
        ],
        [
            Scope("then", "if", 0, 0),
            Scope("if", "if", 0, 0),
            Scope("modal", "necessary", 1, 5),
            Scope("not", "", 3, 6),
        ],
        [Value(9, 8, 10, "measure", "0.5", "g")],
        [DoubtedRange(0, 10, "fragment")],
    )


def test_figure_1_of_farouk(nlp):
    lines = str(nlp("A woman walks. She smokes.")._.struct_drs).splitlines()
    cells = [re.split(" {2,}", line.strip("│ "))[0] for line in lines if line.startswith("│")]
    assert cells == ["x, y", "woman(x)", "walk(x)", "y = x", "smoke(y)"]


def test_drawing(dose):
    assert str(dose).splitlines() == DRAWING.splitlines()


DRAWING = """\
┌──────────────────────────────────────────┐
│ x, y                                     │
├──────────────────────────────────────────┤
│ named(x, "Ann")                          │
│ y = x   she                              │
│ ┌─ if ───────────────────┐               │
│ │                        │               │
│ ├────────────────────────┤               │
│ │ sleep(x)   agent; past │               │
│ └────────────────────────┘               │
│ ┌─ then ───────────────────────────────┐ │
│ │                                      │ │
│ ├──────────────────────────────────────┤ │
│ │ ┌─ necessary ──────────────────────┐ │ │
│ │ │                                  │ │ │
│ │ ├──────────────────────────────────┤ │ │
│ │ │ ┌─ not ────────────────────────┐ │ │ │
│ │ │ │ z                            │ │ │ │
│ │ │ ├──────────────────────────────┤ │ │ │
│ │ │ │ take(y, z)   agent, theme    │ │ │ │
│ │ │ │ z = 0.5 g    measure: 500 mg │ │ │ │
│ │ │ └──────────────────────────────┘ │ │ │
│ │ └──────────────────────────────────┘ │ │
│ └──────────────────────────────────────┘ │
└──────────────────────────────────────────┘
doubtful parse (fragment): "If Ann slept , she must not take 500 mg"
"""


def test_an_event_is_named_when_a_condition_needs_it():
    drs = make(
        "Ann slept in Rome",
        [node(0, "ann", "name"), node(1, "sleep", "event"), node(3, "rome", "name")],
        [Edge("agent", 1, 0, 0, "sole"), Edge("in", 1, 3, 0, "in")],
    )
    texts = Page(drs._repr_html_()).texts
    assert texts[0] == "x, e1, y"
    assert {"e1: sleep(x)", "in(e1, y)"} <= set(texts)


def test_conjuncts_share_an_argument():
    drs = make(
        "dogs cats sleep",
        [node(0, "dog", "entity"), node(1, "cat", "entity"), node(2, "sleep", "event")],
        [Edge("agent", 2, 0, 0, "sole"), Edge("agent", 2, 1, 0, "sole")],
    )
    assert "sleep(x + y)   agent " in str(drs)


def test_html_says_what_the_text_says(dose):
    page = Page(dose._repr_html_())
    assert page.depth == 0
    assert " ".join(page.texts).split() == re.sub("[┌┐└┘├┤│─]", " ", str(dose)).split()


def test_clauses(dose):
    found = clauses(dose)
    expected = {
        'b6 Name x1 "ann"': "Ann [3...6]",
        'b6 female "n.02" x1': "Ann [3...6]",
        "b6 PRESUPPOSITION b1": "Ann [3...6]",
        "b1 CONDITION b2": "If [0...2]",
        "b2 CONSEQUENCE b3": "If [0...2]",
        'b2 sleep "v.01" e1': "slept [7...12]",
        'b2 TPR t1 "now"': "slept [7...12]",
        "b2 Time e1 t1": "slept [7...12]",
        "b3 NECESSITY b4": "must [19...23]",
        "b4 NEGATION b5": "not [24...27]",
        "b5 Agent e2 x1": "take [28...32]",
        "b5 Theme e2 x3": "take [28...32]",
        'b5 Quantity x3 "0.5"': "500 [33...36] mg [37...39]",
        'b5 Unit x3 "g"': "500 [33...36] mg [37...39]",
    }
    assert {clause: found.get(clause) for clause in expected} == expected


def test_clauses_give_the_known_parts_of_a_date():
    drs = make(
        "3 May", [node(1, "may", "value")], values=[Value(1, 0, 2, "date", "????-05-03", "")]
    )
    assert list(clauses(drs))[2:] == ['b1 MonthOfYear x1 "05"', 'b1 DayOfMonth x1 "03"']


def test_clauses_declare_every_referent_that_they_use(nlp):
    doc = nlp("Tom said that Ann left. If every dog barks, he can't sleep or read. Who knows?")
    for text in (doc, *doc.sents):
        found = [clause.split() for clause in clauses(text._.struct_drs)]
        used = {field for clause in found for field in clause[2:] if re.match(r"[xest]\d", field)}
        assert used == {clause[2] for clause in found if clause[1] == "REF"} != set()


def test_json(dose):
    data = json.loads(json.dumps(dose.to_dict()))
    assert data["format"] == 1
    assert [(box["kind"], box["parent"]) for box in data["boxes"]] == [
        ("main", None), ("if", 0), ("then", 0), ("modal", 2), ("not", 3),
    ]  # fmt: skip
    amount = data["boxes"][4]["referents"][1]
    assert amount["quantity"] == {"kind": "measure", "value": "0.5", "unit": "g"}
    assert data["text"][amount["start_char"] : amount["end_char"]] == amount["text"] == "500 mg"
    role = {"predicate": "theme", "arguments": ["e2", "x3"], "slot": "object"}
    assert role in data["boxes"][4]["conditions"]
    assert [doubt["reason"] for doubt in data["doubts"]] == ["fragment"]


def test_an_inner_box_draws_and_exports_itself(dose):
    condition = dose.boxes[0]
    assert str(condition).startswith("┌─ if ")
    assert "b1 CONDITION b2" in clauses(condition)
    assert [box["kind"] for box in condition.to_dict()["boxes"]] == ["if"]


def test_text_stays_text():
    word = '<b>"5%\x1b\n</b>'
    drs = make(
        [word] * 3,
        [node(0, word, "name"), node(1, word, "event"), node(2, word, "value", 1)],
        [Edge(word, 1, 0, 0, "sole"), Edge(word, 1, 2, 1)],
        [Scope("question", word, 0, 1)],
        [Value(2, 2, 3, "code", word, "")],
        [DoubtedRange(0, 3, word)],
    )
    assert Page(drs._repr_html_()).tags == {"div"}
    assert "\x1b" not in str(drs) + drs.to_clauses() + drs.to_penman()
    assert len(penman.decode(drs.to_penman()).instances()) == 7
    for clause in clauses(drs):
        assert re.fullmatch(r'b\d( ([^ "]+|"[^ "]+")){2,3}', clause)


def test_walls_line_up_around_wide_characters():
    lines = str(make("東京 cafe\u0301", [node(0, "東京", "name"), node(1, "cafe\u0301", "entity")]))
    assert (
        len({len(line) for line in lines.replace("東京", "....").replace("\u0301", "").split("\n")})
        == 1
    )


def test_one_long_word_does_not_widen_every_line():
    drs = make(["a" * 5000], [node(0, "a" * 5000, "entity")])
    assert max(map(len, str(drs).splitlines())) < 60


def test_empty_text(nlp):
    drs = nlp("")._.struct_drs
    assert len(str(drs).splitlines()) == 4
    assert Page(drs._repr_html_()).texts == []
    assert clauses(drs) == {}
    assert drs.to_dict()["boxes"][0]["conditions"] == []


def nested(depth):
    nodes = [node(i, "say", "event", i + 1) for i in range(depth)]
    return make(["say"] * depth, nodes, boxes=[Scope("not", "", i, i) for i in range(depth)])


@pytest.mark.parametrize(
    "show",
    [
        str,
        repr,
        DRS._repr_html_,
        DRS.to_clauses,
        DRS.to_penman,
        lambda drs: json.dumps(drs.to_dict()),
    ],
)
def test_output_grows_in_step_with_depth(show):
    shallow, deep = show(nested(500)), show(nested(2000))
    assert "e2000" in deep
    assert len(deep) < 5 * len(shallow)


def test_deep_boxes_compare_and_stay_within_a_browsers_limit():
    drs = nested(2000)
    assert len({drs, drs, drs.boxes[0]}) == 2
    assert drs != drs.boxes[0]
    assert Page(drs._repr_html_()).deepest < 30
