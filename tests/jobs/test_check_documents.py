"""`check` on sources and answers as people and LLMs write them."""

import json
from pathlib import Path

import pytest

from spacy_structsim import check

PATH = Path(__file__).parents[2] / "benchmarks" / "cases" / "documents.jsonl"
CASES = [json.loads(line) for line in PATH.read_text("utf-8").splitlines()]
PLANS = "| Plan | Price |\n|---|---|\n| Basic | $5 |\n| Plus | $12 |\n"


def test_false_answers_are_stopped_and_every_place_is_in_the_users_text(nlp):
    wrong = {True: [], False: []}
    for case in CASES[::3]:
        text, source = case["claim"], case["source"]
        result = check(nlp, text, source)
        if result.supported != (case["expected"] == "supported"):
            wrong[result.supported].append(text)
        for claim in result:
            places = [(claim, text), (claim.evidence, source), (claim.nearest, source)]
            places += [x for y in claim.reasons for x in ((y.claim, text), (y.source, source))]
            assert all(x.text and whole[x.start : x.end] == x.text for x, whole in places if x)
    assert all(len(texts) <= 0.02 * len(CASES) / 3 + 1 for texts in wrong.values()), wrong


@pytest.mark.parametrize(
    ("text", "source", "evidence", "label"),
    [
        ("The Plus plan costs $5.", PLANS, "Plus | $12", 'number: "$5" vs "$12"'),
        (
            "Ola's age is 53.",
            '[{"name": "Ola", "age": 30}, {"name": "Ben", "age": 52}]',
            '"name": "Ola", "age": 30',
            'number: "53" vs "30"',
        ),
        (
            "The policy covers theft.",
            "The policy does not cover:\n- theft",
            "The policy does not cover:\n- theft",
            'negation: "covers" vs "not cover"',
        ),
    ],
)
def test_evidence_and_reasons_are_the_users_own_words(nlp, text, source, evidence, label):
    (claim,) = check(nlp, text, source)
    assert (claim.status, claim.evidence.text) == ("contradicted", evidence)
    assert [reason.label for reason in claim.reasons] == [label]


def test_what_states_no_fact_is_skipped(nlp):
    text = (
        "Sure!\n\n## Executive <Summary>\n\nHere are the facts:\n\n- **The ferry** sank [1].\n\n"
        "```\nrun()\n```\n\nI hope this helps."
    )
    result = check(nlp, text, "The ferry sank. The executive wrote no summary.")
    assert [(x.text, x.status) for x in result] == [("**The ferry** sank [1].", "supported")]
    assert [x.text for x in result.skipped] == [
        "Sure!", "Executive <Summary>", "Here are the facts:", "run()", "I hope this helps.",
    ]  # fmt: skip
    assert result.to_dict()["skipped"][0] == {"text": "Sure!", "start": 0, "end": 5}
    assert result.summary.endswith("5 skipped")
    assert "Executive &lt;Summary&gt;" in result.to_html()


def test_a_text_that_claims_nothing_does_not_pass(nlp):
    result = check(nlp, "Hello! I hope this helps.", "The ferry sank.")
    assert (len(result), len(result.skipped), result.supported) == (0, 2, False)


def test_each_cell_of_an_answers_table_is_one_claim(nlp):
    result = check(nlp, PLANS, "The Basic plan costs $5. The Plus plan costs $15.")
    assert [(x.text, x.status) for x in result] == [
        ("Basic | $5", "supported"),
        ("Plus | $12", "contradicted"),
    ]
