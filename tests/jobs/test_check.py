import json
from collections import Counter
from pathlib import Path

import pytest

from spacy_structsim import StructSimError, check

ROOT = Path(__file__).parents[2]
SOURCE = (ROOT / "examples" / "source.txt").read_text("utf-8")
LINES = (ROOT / "benchmarks" / "cases" / "claims.tsv").read_text("utf-8").splitlines()
CASES = [line.split("\t") for line in LINES[1:]]


def test_statuses(nlp):
    found = Counter((status, check(nlp, *texts).claims[0].status) for status, *texts in CASES)
    wrong = {pair: count for pair, count in found.items() if pair[0] != pair[1]}
    assert sum(n for (_, status), n in wrong.items() if status == "supported") <= 0.07 * len(CASES)
    assert sum(n for (status, _), n in wrong.items() if status == "supported") <= 0.07 * len(CASES)
    assert sum(wrong.values()) <= 0.25 * len(CASES), wrong


def test_places_are_in_the_users_own_texts(nlp):
    text = "\ufeff• It’s  late.\r\n\r\n• The ﬁrm employs\xa0420 people"
    source = "“Notes”\r\n\r\nThe  ﬁrm\r\nemploys 240\xa0people.\r\n"
    late, staff = check(nlp, text, {"other": "Rain fell.", "notes": source})
    assert (late.status, late.evidence, late.nearest) == ("not_found", None, None)
    assert text[staff.start : staff.end] == staff.text == "The ﬁrm employs\xa0420 people"
    found, (reason,) = staff.evidence, staff.reasons
    assert (staff.status, found.source, found.line) == ("contradicted", "notes", 3)
    assert source[found.start : found.end] == found.text == "The  ﬁrm\r\nemploys 240\xa0people."
    assert text[reason.claim.start : reason.claim.end] == "420"
    assert source[reason.source.start : reason.source.end] == "240"


def test_a_long_source_of_look_alikes(nlp):
    shelves = " ".join(f"The archive keeps {n} boxes on the top shelf." for n in range(100, 420))
    source = f"{shelves}\n\n{SOURCE}"
    text = [
        "The archive keeps 377 boxes.",
        "The archive keeps 999 boxes.",
        "Harbour Ferries operates six ferries.",
        "Harbour Ferries was founded by Nora Okafor.",
    ]
    result = check(nlp, text, source)
    assert [x.status for x in result] == ["supported", "contradicted"] * 2
    for claim in result:
        assert source[claim.evidence.start : claim.evidence.end] == claim.evidence.text
    assert "377" in result.claims[0].evidence.text
    assert not result.supported


def test_a_text_supports_itself(nlp):
    assert check(nlp, SOURCE, SOURCE).supported


@pytest.mark.parametrize(
    ("text", "source", "message"),
    [
        (" ...", "It rains.", "text to check has no words"),
        ("It rains.", [], "source has no words"),
        ("It rains.", ["It rains.", None], r"source\[1\] is None"),
        (b"It rains.", "It rains.", "must be a string"),
        ("It rains.", Path("source.txt"), "read_text"),
        (None, "It rains.", "text is None"),
    ],
)
def test_bad_input(nlp, text, source, message):
    with pytest.raises(StructSimError, match=message):
        check(nlp, text, source)


@pytest.mark.parametrize(
    ("text", "source", "label"),
    [
        (
            "Tickets cost $5 for adults.",
            "Tickets cost $10 for adults and $5 for children.",
            'number: "$5" vs "$10"',
        ),
        (
            "Take 5 mg at night.",
            "Take 5 mg in the morning and 10 mg at night.",
            'number: "5 mg" vs "10 mg"',
        ),
        ("Ann paid Carl.", "Ann paid Bob, not Carl.", 'negation: "Carl" vs "not Carl"'),
    ],
)
def test_the_other_item_of_a_list_or_a_contrast_contradicts(nlp, text, source, label):
    (claim,) = check(nlp, text, source)
    assert (claim.status, [reason.label for reason in claim.reasons]) == ("contradicted", [label])


def test_another_items_figure_supports_nothing_beside_a_bound(nlp):
    (claim,) = check(nlp, "Sales grew 9% in Asia.", "Sales grew over 5% in Asia and 9% in Europe.")
    assert claim.status != "supported"


def test_other_mistakes_name_their_fix(nlp):
    doc = nlp("It rains.")
    for text, source in ((doc, doc.text), (doc.text, doc[:])):
        with pytest.raises(StructSimError, match=r"Pass its \.text"):
            check(nlp, text, source)
    with pytest.raises(StructSimError, match="such as print"):
        check(nlp, doc.text, doc.text, progress=True)


def test_sources_may_be_named_by_paths(nlp):
    result = check(nlp, "It rains.", {Path("notes.txt"): "It rains."})
    assert len(result) == 1
    assert result.claims[0].evidence.source == Path("notes.txt")
    assert (
        json.loads(json.dumps(result.to_dict()))["claims"][0]["evidence"]["source"] == "notes.txt"
    )


def test_a_source_with_no_sentence_ends_is_read(nlp):
    (claim,) = check(nlp, "It rains.", "1, " * 2900)
    assert claim.status == "not_found"


@pytest.mark.parametrize(
    ("text", "source"),
    [
        ("Northwind acquired Contoso.", "Contoso acquired Northwind in May."),
        ("The cat chased the bird.", "The dog chased the bird while the cat slept."),
    ],
)
def test_a_reason_shows_phrases_that_differ(nlp, text, source):
    (claim,) = check(nlp, text, source)
    assert claim.reasons
    assert all(x.claim.text != x.source.text for x in claim.reasons if x.claim and x.source)
