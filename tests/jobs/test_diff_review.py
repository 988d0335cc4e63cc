"""`diff` for a reviewer: marked words, what comes first, what is only shown or is ignored."""

import re
import textwrap

import pytest

from spacy_structsim import diff
from spacy_structsim.errors import SettingsError

OLD = """# Terms

1. See the [guide](https://example.org/help/guide) first.
2. We answer your questions by email.
3. The fee is $12 a month.
4. You agree to indemnify us against all claims.
5. Read the [guide](https://example.org/help/guide) and [fees](https://example.org/f?utm_source=a).
6. Pets are welcome in the garden.
"""
NEW = """# Terms

1. Parking is free on Sundays.
2. See the [guide](https://example.org/docs/guide) first.
3. We usually answer your questions by email.
4. The fee is $15 a month.
5. We agree to indemnify you against all claims.
6. Read the [guide](https://example.org/docs/guide) and [fees](https://example.org/f?utm_source=b).
"""
PAGE = """<nav><a href="/a">Home</a></nav><p class="ad">Save {0}0% today</p>
<p>Last updated: {0} May 2025</p><p>We had a bad year. The fee is ${1}.</p>
<footer>Visitor {0}00</footer>"""


@pytest.fixture(scope="module")
def result(nlp):
    return diff(nlp, OLD, NEW)


def test_what_matters_most_comes_first_and_links_last(result):
    text = result.to_text()
    assert re.findall(r"(?m)^== (.*)", text) == [
        "Numbers, duties, parties and negations (2)",
        "Added or removed (2)",
        "Unsure: read these (1)",
        "Link targets (1)",
        "Renumbered, not flagged (5)",
        "Tracking parameters, not flagged (1)",
    ]
    assert "lines 4, 8\n  - https://example.org/[-help-]/guide\n" in text
    assert "1 -> 2, 2 -> 3" in text
    titles = re.findall(r'class="ss-title">([^<(]*) \(', result.to_html())
    assert titles[:4] == [x.partition(" (")[0] for x in re.findall(r"(?m)^== (.*)", text)][:4]


def test_changed_words_are_marked(result):
    assert "- The fee is $[-12-] a month.\n  + The fee is ${+15+} a month." in result.to_text()
    assert "+ We {+usually+} answer" in result.to_text()
    assert "$\x1b[1;4;32m15\x1b[0m a month" in result.to_text(color=True)
    assert "$<del>12</del> a month" in result.to_html()
    assert "<ins>We</ins> agree to indemnify <ins>you</ins>" in result.to_html()


def test_a_long_sentence_keeps_its_marks(nlp):
    filler = "red green blue " * 150
    text = diff(nlp, f"Pay {filler}12 {filler}now.", f"Pay {filler}15 {filler}now.").to_text()
    assert "[-12-]" in text and "{+15+}" in text and len(text) < 2_500


@pytest.mark.parametrize(
    ("old", "new", "kind"),
    [
        ("[Fees](https://a.org/f?utm_medium=x)", "[Fees](https://a.org/f)", "tracking"),
        ("[Fees](/f?plan=a&gclid=1)", "[Fees](/f?fbclid=2&plan=a)", "tracking"),
        (
            '<p><a href="/f?a=1&amp;utm_id=1">Fees</a></p>',
            '<p><a href="/f?a=1">Fees</a></p>',
            "tracking",
        ),
        (
            "Pay at https://a.org/p?utm_id=1 today.",
            "Pay at https://a.org/p?utm_id=2 today.",
            "tracking",
        ),
        ("Pay at https://a.org/p?utm_id=1.", "Pay at https://a.org/p.", "tracking"),
        ("## 4. Fees\n\nThey are due.", "## 5. Fees\n\nThey are due.", "numbering"),
        ("Section 4\n\nThey are due.", "Section 5\n\nThey are due.", "numbering"),
        (
            "(a) Rent is due.\n\n(b) Pets stay out.",
            "(b) Rent is due.\n\n(c) Pets stay out.",
            "numbering",
        ),
    ],
)
def test_shown_but_not_flagged(nlp, old, new, kind):
    found = diff(nlp, old, new)
    assert found.flagged == ()
    assert {x.kind for change in found for x in change.differences} == {kind}
    assert "not flagged" in found.to_text()


@pytest.mark.parametrize(
    ("old", "new", "status"),
    [
        ("[Fees](/f?plan=a&utm_id=1)", "[Fees](/f?plan=b&utm_id=2)", "unsure"),
        ("[Fees](/f?autumn_id=1)", "[Fees](/f?autumn_id=2)", "unsure"),
        (
            "Pay at https://a.org/p?utm_id=1, by May.",
            "Pay at https://a.org/p?utm_id=1, by June.",
            "changed",
        ),
        ("The client MUST send a token.", "The client must send a token.", "changed"),
        ("You may not share API tokens.", "You must not share API tokens.", "reworded"),
        ("You must be age 13 or older.", "You must be at least 13 years old.", "reworded"),
    ],
)
def test_status(nlp, old, new, status):
    assert [x.status for x in diff(nlp, old, new)] == [status]


@pytest.mark.parametrize(
    "ignore",
    [
        [".ad", "footer", "last updated.*"],
        ["css:p.ad, footer", re.compile(r"Last updated: \d+ \w+")],
        [r"Save \d+% today", r"re:Visitor \d+", r"\d+ May"],
    ],
)
def test_patterns_and_selectors_hide_only_what_they_match(nlp, ignore):
    old = PAGE.format(1, 5)
    assert len(diff(nlp, old, PAGE.format(2, 5)).flagged) == 3
    assert diff(nlp, old, PAGE.format(2, 5), ignore=ignore).flagged == ()
    (change,) = diff(nlp, old, PAGE.format(2, 7), ignore=ignore).flagged
    assert old[change.old.start : change.old.end] == change.old.text == "The fee is $5."


def test_a_class_that_no_element_has_is_no_pattern(nlp):
    assert diff(nlp, "It was a bad year.", "It was a sad year.", ignore=".ad").flagged


def test_an_ignored_line_may_come_or_go(nlp):
    found = diff(nlp, "Rent is due.", "Printed on 3 May.\n\nRent is due.", ignore="Printed on.*")
    assert [x.status for x in found] == ["same"]


def test_a_kind_is_ignored_only_where_it_is_all_that_changed(nlp):
    def flagged(ignore, old=OLD, new=NEW):
        return len(diff(nlp, old, new, ignore=ignore).flagged)

    assert [flagged(x) for x in (None, "links", "kind:number", ["added", "removed"])] == [
        7,
        5,
        6,
        5,
    ]
    assert flagged("number", "You must pay $5.", "You must not pay $7.") == 1
    assert flagged("link", "Ann signed [it](/a).", "[It](/b) was signed by Ann.") == 0
    assert diff(nlp, OLD, NEW, ignore="number").summary.endswith("; 1 ignored")


def test_only(nlp):
    def statuses(only):
        return {x.status for x in diff(nlp, OLD, NEW, only=only)}

    assert statuses("added") == {"added"}
    assert statuses("changed") == {"changed", "unsure"}
    assert statuses(["added", "removed"]) == statuses("Added, removed") == {"added", "removed"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"ignore": "(unclosed"}, "no regular expression"),
        ({"ignore": "css:p >> a"}, "no CSS selector"),
        ({"ignore": "kind:lnik"}, "Did you mean 'link'"),
        ({"ignore": ""}, "is empty"),
        ({"ignore": 3}, "regular expression"),
        ({"only": "new"}, "'added', 'removed', 'changed'"),
    ],
)
def test_a_bad_option_names_the_fix(nlp, options, message):
    with pytest.raises(SettingsError, match=message):
        diff(nlp, "One.", "Two.", **options)


@pytest.mark.parametrize(("old", "new"), [("aa", "ab"), ("ab", "aa"), ("aab", "abb")])
@pytest.mark.parametrize("ending", [".", " now."])
def test_a_target_counts_though_another_link_has_it_too(nlp, old, new, ending):
    a, b = (" and ".join(f"[this](/{x})" for x in targets) for targets in (old, new))
    (change,) = diff(nlp, f"Read {a}.", f"Read {b}{ending}").flagged
    assert "link" in [x.kind for x in change.differences]


@pytest.mark.parametrize("target", ["/fees;jsessionid={}?plan=pro", "/fees?PHPSESSID={}&plan=pro"])
def test_a_session_in_a_target_is_tracking(nlp, target):
    old, new = (f"See [the fees]({target.format(x)})." for x in ("A1", "B2"))
    (change,) = diff(nlp, old, new)
    assert not change.flagged and [x.kind for x in change.differences] == ["tracking"]
    assert diff(nlp, old, new.replace("pro", "basic")).flagged


@pytest.mark.parametrize(
    "sentence",
    [
        "The buyer may (i) return the goods at its own cost, (ii) keep them for half of the price, "
        "or (iii) ask for new ones.",
        "Each copy must keep the notice that these terms require (section 1) and name its author.",
    ],
)
def test_wrapping_makes_no_item_of_a_sentences_own_marks(nlp, sentence):
    for width in range(30, 90):
        result = diff(nlp, sentence, textwrap.fill(sentence, width))
        assert [x.status for x in result] == ["same"], width


def test_a_wrapped_reference_keeps_its_number(nlp):
    old = "Each copy must keep the notice (see section\n1) and name its author."
    (change,) = diff(nlp, old, old.replace("1", "2")).flagged
    assert change.differences[0].kind == "number"


def test_a_numbered_heading_ends_at_the_next_clause(nlp):
    old = "1.5. Late Fees\n\n(a) They are due at once.\n\n1.6. The deposit is $500."
    (change,) = diff(nlp, old, old.replace("500", "900")).flagged
    assert change.new.context == ()
    (change,) = diff(nlp, old, old.replace("are due", "are not due")).flagged
    assert change.new.context == ("Late Fees",)
