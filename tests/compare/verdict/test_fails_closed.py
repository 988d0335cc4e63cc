"""What is on no list is a difference, in every job, and in the score and the explanation."""

import json
import random
from pathlib import Path

import pytest

from benchmarks.datasets import CASES, read_graded, read_rows
from benchmarks.one_token import changes
from spacy_structsim import score

SMALL = [json.loads(x) for x in Path(__file__).with_name("small-edits.jsonl").open("rb")]
CHANGED = [(x["a"], x["b"]) for x in SMALL if x["expected"] == "different"]
PROVEN = [x for x in SMALL if x["expected"] == "same" and x["kind"] != "free_rewording"]


@pytest.fixture(scope="module")
def changed(nlp):
    prompts = [row[0] for row in read_rows(CASES / "prompts-dev.tsv")[1:]]
    sentences = sorted({*read_graded(CASES / "domains.jsonl").a, *prompts})
    return list(changes(nlp, random.Random(0).sample(sentences, 300), seed=0))


def test_one_changed_token_is_never_the_same(either, changed):
    assert len({x.kind for x in changed}) == 5
    results = list(score(either, [x.a for x in changed], [x.b for x in changed]))
    assert [(x.a, x.b) for x in results if x.verdict == "same"] == []
    assert [(x.a, x.b) for x in results if x.score > 0.95 or not x.differences] == []


def test_one_changed_token_passes_no_job(jobs_that_pass, changed):
    assert [(x, jobs) for x in changed[:25] if (jobs := jobs_that_pass(x.a, x.b))] == []


def test_a_small_change_of_meaning_passes_no_job(jobs_that_pass):
    assert [(pair, jobs) for pair in CHANGED if (jobs := jobs_that_pass(*pair))] == []


def test_small_harmless_edits_are_the_same(either):
    results = list(score(either, [x["a"] for x in PROVEN], [x["b"] for x in PROVEN]))
    missed = {x.a for x in results if x.verdict != "same"}
    is_judged = either.get_pipe("struct_sim").scorer.settings.method == "contextual"
    assert missed == (set() if is_judged else {"Is this seat free?"})


@pytest.mark.parametrize(
    ("a", "b", "label"),
    [
        ("Delete the old backups.", "Delete the oldest backups.", 'wording: "old" vs "oldest"'),
        ("The water is cold.", "The water is very cold.", 'added: "very"'),
        ("Who is Dana Rock?", "Who is Dana Stone?", 'entity: "Dana Rock" vs "Dana Stone"'),
    ],
)
def test_what_is_left_over_is_named_and_costs_something(either, a, b, label):
    found = either(a)._.struct_compare(either(b))
    assert [x.label for x in found.differences] == [label]
    assert found.differences[0].cost == pytest.approx(1 - found.score)
    assert found.score <= 0.95


@pytest.mark.parametrize(
    ("kind", "a", "b"),
    [
        ("entity", "We will pay for the return.", "You will pay for the return."),
        ("modality", "Clients MUST NOT retry.", "Clients must not retry."),
        (
            "modality",
            "the client MAY retry or it MUST stop",
            "the client may retry or it must stop",
        ),
        (
            "role_swap",
            "Except as stated, Acme shall indemnify, defend and hold harmless You and Yours",
            "Except as stated, You shall indemnify, defend and hold harmless Acme and Yours",
        ),
    ],
)
def test_a_duty_of_another_party_or_force_is_different(either, kind, a, b):
    found = either(a)._.struct_compare(either(b))
    assert (found.verdict, found.differences[0].kind) == ("different", kind)


def test_reworded_parts_are_paired(make_nlp):
    nlp = make_nlp(method="contextual")
    a, b = nlp("Refunds take five days."), nlp("You get your money back in five days.")
    found = a._.struct_compare(b)
    assert found.verdict == "same"
    assert all(x.kind == "wording" and x.a and x.b for x in found.differences)
