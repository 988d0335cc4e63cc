"""`check` with the real models. The cases are model-written."""

import json

import pytest

import spacy_structsim as structsim
from spacy_structsim.jobs.check.sources import checking_method
from spacy_structsim.lexicon.wordlists import DATA
from spacy_structsim.models.judge import STOCK_JUDGE
from tests.compare.contextual.own_models import counted

SOURCE = """\
The Harwick library opened in 1962. It is closed on Sundays.

Members may borrow up to twelve books at a time. Those who return them late are charged a small fee.

Nora Lindqvist has run the library since 2015. Under her, the number of visitors has doubled.

The roof was badly damaged in a storm last winter, and repairs took four months.
"""
CALL = """\
Ana: I moved your dentist appointment to Friday, is that all right?
Ben: Thanks, I can make it. I will bring the forms.
Ana: Good. I will pay the deposit.
"""


def claim_of(nlp, text, source=SOURCE, question=None):
    (claim,) = structsim.check(nlp, text, source, question)
    return claim


@pytest.mark.parametrize(
    "text",
    [
        "Members have to pay a fee when they bring books back late.",
        "It took four months to fix the roof after a storm.",
        "Twice as many people visit the library since Nora Lindqvist has run it.",
    ],
)
def test_a_free_paraphrase_is_supported(nlp, text):
    assert claim_of(nlp, text).status == "supported"


def test_a_claim_cites_each_passage_that_it_joins(nlp):
    claim = claim_of(nlp, "The library, which opened in 1962, is run by Nora Lindqvist.")
    assert claim.status == "supported"
    shown = " ".join(x.text for x in (claim.evidence, *claim.cited))
    assert "opened in 1962" in shown
    assert "Nora Lindqvist has run" in shown


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("It took seven months to fix the roof after a storm.", "seven"),
        ("Twice as many people visit the library since Olga Brandt has run it.", "Olga Brandt"),
        ("The library has a rooftop cinema.", "cinema"),
    ],
)
def test_what_the_source_lacks_is_pointed_at(nlp, text, fault):
    claim = claim_of(nlp, text)
    assert claim.status != "supported"
    assert claim.score < 0.5
    places = [x.claim.text for x in claim.reasons if x.claim]
    assert any(fault in x and len(x) < 0.7 * len(text) for x in places), places


def test_a_changed_figure_is_contradicted_amid_other_words_and_a_derived_one_is_not(nlp):
    source = "The ferry company has a staff of 240. Six of the twelve pumps failed."
    claims = ["The ferry company now employs a crew and staff of 420.", "Half of the pumps failed."]
    changed, derived = structsim.check(nlp, claims, source)
    assert changed.status == "contradicted" != derived.status


def test_a_true_sum_is_not_contradicted(make_nlp):
    nlp, source = counted(make_nlp, [0.0, 0.0, 1.0]), "Ann sold 12 pumps. Bo sold 30 pumps."
    found = [claim_of(nlp, f"They sold {n} pumps in all.", source).status for n in (42, 43)]
    assert found == ["not_found", "contradicted"]


@pytest.mark.parametrize(
    ("source", "true", "false"),
    [
        (
            "Backups are erased within 90 days. Invoices are due in 30 days.",
            "Backups get erased within 90 days, always.",
            "Backups get erased within 30 days.",
        ),
        (
            "-t\n\nTest the archive.\n\n-k\n\nKeep the input files after packing.",
            "Use -k to keep the input files after packing.",
            "Use -t to keep the input files after packing.",
        ),
        (
            "| Year | Revenue |\n|-|-|\n| 2022 | $41 million |\n| 2023 | $48 million |",
            "Revenue was $41 million in 2022.",
            "Revenue was $48 million in 2022.",
        ),
        (
            "The warranty is void if the seal is broken.",
            "A warranty becomes void if its seal is broken.",
            "The warranty is void.",
        ),
        ("Parking is free for members.", "For members, parking is free.", "Parking is free."),
        ("Delivery takes 3 to 5 days.", "Delivery needs 3–5 days.", "Delivery needs 3–6 days."),
        ("A seat costs $5 to $10.", "Seats cost $5-$10.", "Seats cost $5–$20."),
        ("Delivery takes 3-5 days.", "Delivery needs up to 5 days.", "Delivery needs 5 days."),
        ("It takes between 3 and 5 days.", "It needs 3-5 days.", "It needs 5 days."),
        ("It costs between $5 and $10.", "The price is $5 to $10.", "The price is $5."),
        ("The two trips took 3 and 5 days.", "A trip lasted 5 days.", "A trip lasted 6 days."),
        ("Leeds won 3-1.", "Leeds got a 3–1 win.", "Leeds got a 1–3 win."),
        ("Leeds won 3 - 1.", "Leeds got a 3 - 1 win.", "Leeds got a 1 - 3 win."),
        ("Leeds lost 1-3.", "Leeds had a 1-3 loss.", "Leeds had a 3-1 loss."),
        ("She won 6-3, 3-6, 7-5.", "One set ended 3-6.", "One set ended 5-7."),
        ("The fee rose from $3 to $5.", "The fee is now $5.", "The fee is now $6."),
        ("We open from 9 am to 5 pm.", "We are open 9am–5pm.", "We are open 9am–6pm."),
        ("You need Python 3.10.", "Python 3.10 is required.", "Python 3.1 is required."),
        ("The parcel weighs 1,500 g.", "The parcel is 1.5kg.", "The parcel is 1.5mg."),
        ("The US navy built it.", "The U.S. navy made it.", "The U.S. navy made it in 1990."),
        ("The file is about 2 GB.", "The file takes ~2 GB.", "The file is ~5 GB."),
        (
            "The EU Commission is worried. Its staff must delete the app.",
            "Staff of the EU Commission have to remove the app from work phones.",
            "Staff of the EU Council have to remove the app from work phones.",
        ),
        ("The dose is 5 mg a day.", "The daily dose is 5 mg.", "The daily dose is 5 g."),
        ("The cell stores 500 mWh.", "The cell holds 500 mWh.", "The cell holds 500 MWh."),
        (
            "The nurse gave hydralazine at night.",
            "A nurse administered hydralazine at night.",
            "A nurse gave hydroxyzine at night.",
        ),
        ("The mayor opened the bridge.", "A mayor opened it.", "Mayor Okafor opened the bridge."),
    ],
)
def test_no_judge_passes_a_borrowed_fact(make_nlp, source, true, false):
    nlp = counted(make_nlp, [1.0, 0.0, 0.0])
    assert [structsim.check(nlp, x, source).supported for x in (true, false)] == [True, False]


def test_unrelated_sources_change_no_status_and_the_status_follows_the_score(nlp):
    text = "The library opened in 1962. Members may borrow 30 books. Lindqvist runs it. It is big."
    others = [f"Train {k} leaves at dawn with {k + 20} passengers." for k in range(40)]
    alone, among = (structsim.check(nlp, text, x) for x in (SOURCE, [SOURCE, *others]))
    assert [x.status for x in alone] == [x.status for x in among]
    assert {(x.status == "supported", x.score >= 0.5) for x in alone} == {(1, 1), (0, 0)}


def test_no_judge_can_vouch_for_a_name_or_a_figure(make_nlp):
    nlp = counted(make_nlp, [1.0, 0.0, 0.0])
    assert claim_of(nlp, "The roof got a makeover.").status == "supported"
    for text in ("The roof got a makeover from Okonedo.", "The roof got a makeover in 2019."):
        assert claim_of(nlp, text).status == "not_found"


@pytest.mark.parametrize(
    ("source", "true", "false"),
    [
        (
            "Jordan, 37, was found at sea.",
            "A 37-year-old sailor got rescued.",
            "A 73-year-old sailor got rescued.",
        ),
        (
            "Refunds follow (usually within 48 hours).he desk has 2 clerks.",
            "Money comes back inside 48 hours.",
            "Money comes back inside 2 hours.",
        ),
    ],
)
def test_a_name_or_a_figure_in_another_form_is_not_new(make_nlp, source, true, false):
    nlp = counted(make_nlp, [1.0, 0.0, 0.0])
    assert [structsim.check(nlp, x, source).supported for x in (true, false)] == [True, False]


@pytest.mark.parametrize(
    "text", ["The Harwick library opened in 1926.", "The library is not closed on Sundays."]
)
def test_a_changed_fact_is_contradicted(nlp, text):
    claim = claim_of(nlp, text)
    assert claim.status == "contradicted"
    assert claim.reasons


def test_what_is_not_asserted_supports_nothing(nlp):
    source = "Common myths:\n\n- Bats are blind.\n\nBats hunt at night."
    assert claim_of(nlp, "Bats cannot see.", source).status == "not_found"


@pytest.mark.parametrize(
    ("question", "right", "wrong"),
    [
        ("When did the library open?", "In 1962.", "In 2015."),
        ("Is the library closed on Sundays?", "Yes.", "No."),
        ("How many books may members borrow?", "Up to twelve.", "Four."),
    ],
)
def test_a_short_answer_is_read_with_its_question(nlp, question, right, wrong):
    assert claim_of(nlp, right, question=question).status == "supported"
    assert claim_of(nlp, wrong, question=question).status != "supported"


def test_speakers_are_told_apart(nlp):
    assert claim_of(nlp, "Ben will bring the forms.", CALL).status == "supported"
    assert claim_of(nlp, "Ben will pay the deposit.", CALL).status != "supported"


def test_one_false_clause_fails_a_long_sentence(nlp):
    start = "The roof of the Harwick library was badly damaged in a storm last winter, and "
    assert claim_of(nlp, start + "the repairs went on for four months.").status == "supported"
    assert claim_of(nlp, start + "the number of visitors has halved.").status != "supported"


def test_the_judge_does_not_read_a_verbatim_claim(make_nlp):
    nlp = counted(make_nlp, [0.0, 0.0, 1.0])
    judge = checking_method(nlp).judge
    assert structsim.check(nlp, "The Harwick library opened in 1962.", SOURCE).supported
    assert not judge.read
    assert not structsim.check(nlp, "The roof was mended after a storm.", SOURCE).supported
    assert any("roof" in premise for premise in judge.read)


@pytest.mark.parametrize(
    "settings",
    [
        {"method": "grammar_matrix"},
        {"method": "contextual", "contextual": {"judge": None}},
        {"contextual": {"judge": STOCK_JUDGE}},
    ],
)
def test_any_pipeline_checks(make_nlp, settings):
    nlp = make_nlp(**settings)
    assert claim_of(nlp, "The library has been open since 1962.").status == "supported"
    assert claim_of(nlp, "The library opened in 1926.").status == "contradicted"


def test_an_answer_scores_no_more_than_its_worst_claim(nlp):
    result = structsim.check(nlp, "The library opened in 1962. It has a cinema.", SOURCE)
    good, bad = result.claims
    assert 0 < result.score <= bad.score < 0.5 < good.score


def test_no_shipped_weight_goes_against_its_measure():
    for weights in json.loads((DATA / "claims.json").read_bytes()).values():
        assert weights["entailment"] > 0
        assert all(weight >= 0 for name, weight in weights.items() if name)


def test_a_far_sentence_that_only_shares_a_word_is_not_cited(nlp):
    filler = "\n\n".join(f"Train {k} leaves at dawn." for k in range(120))
    source = f"The dentist will fix my tooth.\n\n{filler}\n\n{SOURCE}"
    claim = claim_of(nlp, "It took four months to fix the roof after a storm.", source)
    assert claim.status == "supported"
    assert not any("dentist" in x.text for x in claim.cited)
