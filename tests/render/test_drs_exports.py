"""The PMB's clauses and Penman, read back by the tools that they are for."""

import os
import re
import subprocess
import sys
from pathlib import Path

import penman
import pytest
from penman import surface

TEXTS = [
    "Every dog barks.",
    "I did not buy my two tickets because it never rained.",
    "Tom said that Ann left. If a farmer owns a donkey, he can't beat it or sell it.",
    "Who gave the red book to Mary on Monday?",
    "Ann, not Bob, paid $4,000 in front of the bank.",
    "Most users rarely read the manual that we wrote.",
    "Close the door.",
    'He typed "50%" and (x1 / :-) ~e.3 # ::id.',
    "Ann and Bo arrived without paying. They are nurses.",
]


@pytest.fixture(scope="module")
def structures(nlp):
    docs = list(nlp.pipe(TEXTS))
    texts = [*docs, *(sentence for doc in docs for sentence in doc.sents)]
    return [box for text in texts for box in text._.struct_drs.walk()]


def clauses(drs):
    lines = (line.split(" %")[0].strip() for line in drs.to_clauses().splitlines())
    return [line for line in lines if not line.startswith("%")]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Every dog barks.",
            'b1 CONDITION b2; b2 dog "n.01" x1; b2 CONSEQUENCE b3; b3 Agent e1 x1',
        ),
        ("I did not sleep.", 'b1 NEGATION b2; b1 TPR t1 "now"; b2 Agent e1 "speaker"'),
        ("My two dogs slept.", 'b2 User x3 "speaker"; b1 Quantity x3 "2"; b2 PRESUPPOSITION b1'),
        (
            "A tall man sang in Rome on Monday.",
            "b1 Attribute x1 s1; b1 Location e1 x2; b1 Time e1 x3",
        ),
        ("Who is singing?", 'b1 person "n.01" x1; b1 Name x1 "?"'),
        ("Close a door.", 'b1 Agent e1 "hearer"'),
        ("Most dogs slept.", 'b1 Quantity x1 "most"'),
        ("Ann rarely sings.", 'b1 Frequency e1 "rarely"'),
        ("Ann is a nurse.", "b1 Theme e1 x1; b1 Co-Theme e1 x2"),
    ],
)
def test_clauses_follow_the_pmbs_analysis(nlp, text, expected):
    assert set(expected.split("; ")) <= set(clauses(nlp(text)._.struct_drs))


def test_every_clause_can_see_its_referents(structures):
    for drs in structures:
        found = [clause.split() for clause in clauses(drs)]
        given = {x[0] for x in found if x[1] == "PRESUPPOSITION"}
        parents = {x[2]: x[0] for x in found if re.fullmatch(r"b\d+", x[2]) and x[0] not in given}
        homes = {x[2]: x[0] for x in found if x[1] == "REF"}
        for box, _, *arguments in found:
            seen = {box, *given}
            while box := parents.get(box):
                seen.add(box)
            assert {homes[x] for x in arguments if re.fullmatch(r"[xest]\d+", x)} <= seen


@pytest.mark.skipif(
    "PMB_EVALUATION" not in os.environ, reason="Set PMB_EVALUATION to DRS_parsing's evaluation/."
)
def test_counter_accepts_the_clauses(structures, tmp_path):
    tools, path = Path(os.environ["PMB_EVALUATION"]), tmp_path / "clauses.txt"
    path.write_text("\n".join(drs.to_clauses() for drs in structures), encoding="utf-8")
    options = ["-f1", path, "-f2", path, "-g", tools / "clf_signature.yaml", "-ill", "error"]
    done = subprocess.run(
        [sys.executable, tools / "counter.py", *options],
        capture_output=True,
        text=True,
        check=False,
    )
    assert re.search(r"F-score *: 1\.0", done.stdout), done.stderr


def test_penman(nlp):
    graph = penman.decode(nlp("Ann did not take 500 mg.")._.struct_drs.to_penman())
    assert graph.metadata == {"snt": "Ann did not take 500 mg."}
    assert {
        ("b1", ":referent", "x1"),
        ("b1", ":box", "b2"),
        ("b2", ":instance", "not"),
        ("e1", ":tense", "past"),
        ("e1", ":agent", "x1"),
        ("x2", ":amount", '"0.5"'),
    } <= set(graph.triples)
    assert surface.alignments(graph)["e1", ":instance", "take"].indices == (3,)


def test_penman_keeps_every_referent_and_relation_in_its_box(structures):
    for drs in structures:
        graph = penman.decode(drs.to_penman())
        assert list(graph.metadata) == (["snt"] if drs.span is not None else [])
        concepts = {x.source: x.target.strip('"') for x in graph.instances()}
        homes = {x.target: x.source for x in graph.edges() if x.role in (":referent", ":condition")}
        ends = {(x.source, x.role): x.target for x in graph.edges()}
        found = {
            (homes[x.source], x.role[1:], x.source, x.target)
            for x in graph.edges()
            if x.source[0] in "xes"
        }
        found |= {
            (box, concepts[node], ends[node, ":head"], ends[node, ":dependent"])
            for node, box in homes.items()
            if node[0] == "c"
        }
        assert found == {
            (f"b{i}", condition.predicate, *(x.name for x in condition.arguments))
            for i, box in enumerate(drs.walk(), 1)
            for condition in box.conditions
            if len(condition.arguments) == 2
        }


def test_several_graphs_make_a_file(nlp):
    docs = [nlp(text) for text in ("", "Dogs bark.", "Line one\n\nline two")]
    assert len(penman.loads("\n".join(doc._.struct_drs.to_penman() for doc in docs))) == 3
