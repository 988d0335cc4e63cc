"""The list of harmless edits: each entry is needed, holds in every job, and knows its limits."""

import pytest

from spacy_structsim import score
from spacy_structsim.compare.verdict import harmless

each_edit = pytest.mark.parametrize("edit", harmless.HARMLESS, ids=lambda x: x.apply.__name__)


def verdict(nlp, a, b):
    return next(score(nlp, [a], [b])).verdict


@each_edit
def test_a_listed_edit_is_the_same_in_every_job(edit, jobs_that_pass, every_job):
    assert jobs_that_pass(*edit.example) == every_job


@each_edit
def test_an_example_needs_its_entry(make_nlp, edit, monkeypatch):
    nlp = make_nlp(aligned={"synonyms": [["rig", "computer"]]})
    assert verdict(nlp, *edit.example) == "same"
    for name in ("OF_WORDS", "OF_BUILD"):
        monkeypatch.setattr(harmless, name, [x for x in getattr(harmless, name) if x is not edit])
    assert verdict(nlp, *edit.example) != "same"


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("My flight was cancelled.", "My flight was canceled."),
        ("The paediatric centre is open.", "The pediatric center is open."),
        ("Dr. Patel will see you.", "Doctor Patel will see you."),
        ("Accounts may not be shared.", "Accounts must not be shared."),
        ("Guests may not smoke here.", "Guests are not allowed to smoke here."),
        ("You must not park here.", "You are not permitted to park here."),
        ("Is the café open?", "Is the cafe open?"),
        ("The term is five (5) years.", "The term is 5 years."),
        ("Printer jam\n\nIt is stuck.", "PRINTER JAM\n\nIt is stuck."),
        ("Goods that are damaged will be replaced.", "Goods damaged will be replaced."),
        ("The rent is due and the roof is sound.", "The rent is due. The roof is sound."),
        ("Paris is the capital of France.", "The capital of France is Paris."),
    ],
)
def test_other_forms_of_the_listed_edits(nlp, a, b):
    assert verdict(nlp, a, b) == verdict(nlp, b, a) == "same"


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("ABC-1", "abc-1"),
        ("Use code ABCD now.", "Use code abcd now."),
        ("Open bit.ly/xYz with the code xYz.", "Open bit.ly/XyZ with the code XyZ."),
        ("Explain rm -r Build", "Explain rm -r build"),
        ("How much is an apple worth?", "How much is Apple worth?"),
        ('What does echo "$HOME" print?', "What does echo '$HOME' print?"),
        ('Split it on ", " in Java.', 'Split it on "," in Java.'),
        ("We booked three hour-long sessions.", "We booked three-hour-long sessions."),
        ("We need twenty four-litre bottles.", "We need twenty-four litre bottles."),
        ("She will resign today.", "She will re-sign today."),
        ("He stared at the film.", "He starred at the film."),
        ("Send me the resume.", "Send me the résumé."),
        ("The term is five (6) years.", "The term is five years."),
        ("How many cm are in 1 m?", "How many cm are in 100 cm?"),
        ("Install version 3.10.", "Install version 3.1."),
        ("A square is a rectangle.", "A rectangle is a square."),
        ("Everyone knows two songs.", "Two songs are known by everyone."),
        ("The parcel may not be delivered.", "The parcel must not be delivered."),
        ("You are not required to park here.", "You are not allowed to park here."),
        ("Guests are 18 or older.", "Guests are at least 21 years old."),
        ("It may not rain.", "It must not rain."),
        ("She has lived here for years.", "She lived here for years."),
        ("On Monday we said that it would close.", "We said that it would close on Monday."),
        ("The rules prescribe this for children.", "The rules proscribe this for children."),
        ("Write a test for this function.", "Write tests for these functions."),
    ],
)
def test_an_edit_does_not_reach_past_its_conditions(either, a, b):
    assert "same" not in (verdict(either, a, b), verdict(either, b, a))


def test_a_doubt_is_not_proven_a_prohibition(nlp):
    pair = "The parcel may not be delivered.", "The parcel is not allowed to be delivered."
    assert verdict(nlp, *pair) != "same"
