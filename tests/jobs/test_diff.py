"""`diff` from Python: how sentences are paired, and what stays quiet."""

import json
import random
import textwrap
from pathlib import Path

import pytest

from spacy_structsim import StructSimError, diff, read_document
from spacy_structsim.jobs.diff import cutting, job, judging
from tests.documents.test_files import write_docx, write_html, write_md, write_pdf

EXAMPLES = Path(__file__).parents[2] / "examples"
RENT, ROOF = "The tenant pays the rent.", "The landlord repairs the roof."
PETS, KEYS = "Pets are welcome in the garden.", "Lost keys cost $40."


@pytest.fixture(scope="module")
def judged(make_nlp):
    return make_nlp(method="contextual")


@pytest.fixture(params=["nlp", "judged"])
def either(request):
    return request.getfixturevalue(request.param)


def statuses(nlp, old, new):
    return [change.status for change in diff(nlp, old, new)]


def flagged(nlp, old, new):
    return [(x.old and x.old.text, x.new and x.new.text) for x in diff(nlp, old, new).flagged]


def test_each_status_with_its_places(either):
    old = f"{RENT} {KEYS}\n\n{ROOF} {PETS}"
    new = f"Parking is free on Sundays.\n\n{RENT} Lost keys cost $90.\n\n"
    new += "The roof is repaired by the landlord."
    result = diff(either, old, new)
    assert [x.status for x in result] == ["added", "same", "changed", "reworded", "removed"]
    added, _, changed, _, removed = result.changes
    assert (added.old, removed.new, removed.old.text, changed.new.line) == (None, None, PETS, 3)
    assert changed.differences[0].kind == "number"
    for change in result:
        for whole, side, name in ((old, change.old, "a"), (new, change.new, "b")):
            for place in filter(None, [side, *(getattr(x, name) for x in change.differences)]):
                assert whole[place.start : place.end] == place.text
    assert json.loads(json.dumps(result.to_dict())) == result.to_dict()
    assert result.summary == "1 changed, 1 removed, 1 added, 1 reworded, 1 same"


def test_only_what_moved_is_marked_moved(nlp):
    result = diff(nlp, f"{RENT} {ROOF} {PETS} {KEYS}", f"Lost keys cost $90. {RENT} {ROOF} {PETS}")
    assert [(x.status, x.moved) for x in result] == [("changed", True), *[("same", False)] * 3]


def test_splits_and_merges(either):
    whole, parts = "The tenant pays the rent and the landlord repairs the roof.", f"{RENT} {ROOF}"
    for old, new in ((whole, parts), (parts, whole)):
        (change,) = diff(either, old, new)
        assert (change.status, change.old.text, change.new.text) == ("reworded", old, new)
    assert statuses(either, whole, parts.replace("repairs", "does not repair")) == ["changed"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("The tenant must pay.", "The tenant may pay."),
        ("The buyer shall notify the seller.", "The seller shall notify the buyer."),
        ("Pay within 30 days.", "Pay within 30 business days."),
        ("The supplier is liable for any loss.", "The supplier is liable for any direct loss."),
        ("We need your prior written consent.", "We need your prior consent."),
        ("Alcohol is never reimbursed.", "Alcohol is not normally reimbursed."),
        (f"{RENT} {ROOF}", "The tenant pays the rent or the landlord repairs the roof."),
        ("It shall set the price.", "They shall set the price."),
        ("I think that I overpaid tax last year.", "I think that I underpaid tax last year."),
        ("All timestamps are expressed in UTC.", "All timestamps are expressed in local time."),
        ("Looking for a race horse.", "Looking for a horse race."),
        ("Call `Open` first.", "Call `open` first."),
        ("See [the terms](https://a.example/1).", "See [the terms](https://a.example/2)."),
        ('<p><a href="/a">Terms</a> apply.</p>', '<p><a href="/b">Terms</a> apply.</p>'),
        ("```\nif x:\n    a()\n    b()\n```", "```\nif x:\n    a()\nb()\n```"),
        ("You need:\n- a visa; or\n- a permit", "You need:\n- a visa; and\n- a permit"),
        ("You may:\n- resell it", "You must not:\n- resell it"),
        ('{"retries": 3, "debug": false}', '{"debug": true, "retries": 3}'),
        ('{"read": {"limit": 5}}', '{"write": {"limit": 5}}'),
        ("Plan,Price\nBasic,$5\nPro,$12", "Plan,Price\nBasic,$12\nPro,$5"),
        (f"{RENT} {RENT}", RENT),
        ("租金到期。", "租金未到期。"),
    ],
)
def test_a_change_of_meaning_is_never_quiet(either, old, new):
    assert flagged(either, old, new)
    assert flagged(either, new, old)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (f"{RENT} {ROOF}", textwrap.fill(f"{RENT} {ROOF}", 20).replace("\n", "\r\n")),
        (f"{RENT} {ROOF}", f"- The tenant pays the **rent**.\n- {ROOF}"),
        (f"# Lease\n\n{RENT}", f"<h1>Lease</h1><p>{RENT}</p>"),
        (f"1.1 {RENT}\n\n1.2 {ROOF}", f"2.1 {RENT}\n\n2.2 {ROOF}"),
        ("See [the terms](/a?x=1&y=2).", '<p>See <a href="/a?x=1&amp;y=2">the terms</a>.</p>'),
        ("See the terms.", "See [the terms](https://a.example)."),
        ('{"a": 1, "b": {"c": true}}', '{\n "b": {"c": true},\n "a": 1\n}'),
        ("Plan,Price\nBasic,$5\nPro,$12", "|Plan|Price|\n|-|-|\n|Pro|$12|\n|Basic|$5|"),
    ],
)
def test_layout_is_no_change(nlp, old, new):
    assert set(statuses(nlp, old, new)) == {"same"}


def test_a_reference_may_follow_its_clause_to_a_new_number(nlp):
    old = f"1.1 {RENT}\n\n1.2 {ROOF}\n\n1.3 Clause 1.2 ends in May."
    new = f"1.1 {PETS}\n\n1.2 {RENT}\n\n1.3 {ROOF}\n\n1.4 Clause 1.3 ends in May."
    assert flagged(nlp, old, new) == [(None, PETS)]
    assert len(flagged(nlp, old, new.replace("Clause 1.3", "Clause 1.1"))) == 2


@pytest.mark.parametrize(
    "text",
    [
        "Transpose the melody from G to D. Lost keys cost {}.",
        "Simplify x + y. [URGENT] Lost keys cost {}.",
        "the tenant pays the rent. lost keys cost {}.",
        "A man plays a guitar\nA key costs {}\nTwo cats eat their dinner",
        "a man plays a guitar\na key costs {}\nthe cat eats its dinner",
    ],
)
def test_the_neighbour_of_a_change_is_not_flagged(nlp, text):
    ((old, _),) = flagged(nlp, text.format("$40"), text.format("$90"))
    assert len(old) < len("[URGENT] Lost keys cost $40. ")


def test_an_item_changes_with_its_list(nlp):
    result = diff(nlp, *(read_document(EXAMPLES / f"terms-v{k}.md") for k in (1, 2)))
    (item,) = (x for x in result.flagged if x.old.text == "resell spare capacity")
    assert (item.status, item.moved, item.new.context) == (
        "changed",
        True,
        ("Use", "You must not:"),
    )
    assert item.differences[0].label == 'context: "You may:" vs "You must not:"'


def test_contextual_follows_a_free_rewording(nlp, judged):
    pair = "I forgot my password.", "I can't remember my password."
    assert flagged(nlp, *pair) == [pair]
    assert statuses(judged, *pair) == ["reworded"]


@pytest.mark.parametrize("write", [write_html, write_docx, write_pdf])
def test_a_change_is_found_across_formats(nlp, tmp_path, write):
    write_md(tmp_path / "old")
    write(tmp_path / "new")
    old = (tmp_path / "old").read_text("utf-8").replace("at noon", "at midnight")
    (change,) = diff(nlp, old, read_document(tmp_path / "new")).flagged
    assert change.new.text == "The café closes at noon."
    assert change.new.page == (2 if write is write_pdf else None)


def test_only_what_differs_is_parsed(nlp, monkeypatch):
    asked, score_pairs, parse = [], judging.score_pairs, cutting.parse

    def scoring(nlp, pairs, **options):
        asked.extend(pairs)
        return score_pairs(nlp, pairs, **options)

    def parsing(nlp, texts):
        texts = list(texts)
        asked.extend(texts)
        return parse(nlp, texts)

    monkeypatch.setattr(judging, "score_pairs", scoring)
    monkeypatch.setattr(cutting, "parse", parsing)
    old = "\n\n".join(f"Room {k} has {k + 2} beds. {RENT}" for k in range(500))
    result = diff(nlp, old, old.replace("Room 7 has 9", "Room 7 has 3"))
    assert asked == [("Room 7 has 9 beds.", "Room 7 has 3 beds.")]
    assert (result.counts["same"], any(x.moved for x in result)) == (999, False)


@pytest.mark.parametrize("seed", range(15))
def test_every_sentence_is_reported_once(nlp, seed):
    rng = random.Random(seed)
    pool = [RENT, ROOF, PETS, KEYS, "Lost keys cost $90.", "\n\n# Fees\n\n", "\n\nYou may:\n\n"]
    pool += ["\n- smoke\n", "\n\n", "The roof is repaired by the landlord."]
    versions = [" ".join(rng.choices(pool, k=rng.randrange(12))) for _ in range(2)]
    result = diff(nlp, *versions)
    for text, name in zip(versions, ("old", "new"), strict=True):
        places = sorted(filter(None, (getattr(x, name) for x in result)), key=lambda x: x.start)
        letters = [list(filter(str.isalnum, x)) for x in (text, "".join(x.text for x in places))]
        assert letters[0] == letters[1]


def test_empty_versions(nlp):
    assert statuses(nlp, "", RENT) == ["added"]
    assert statuses(nlp, RENT, " \n") == ["removed"]
    assert diff(nlp, "", "").summary == "Nothing to show"


def test_a_sentence_too_long_to_parse_is_compared_by_its_tokens(nlp):
    words = "the rent and the roof and " * 200
    (change,) = diff(nlp, f"Pay {words}40 keys.", f"Pay {words}90 keys.")
    assert (change.status, change.differences[0].label) == ("unsure", 'number: "40" vs "90"')


def test_bad_input_names_the_fix(nlp, make_nlp, monkeypatch):
    with pytest.raises(StructSimError, match="read_document"):
        diff(nlp, Path("a.md"), RENT)
    with pytest.raises(StructSimError, match="new"):
        diff(nlp, RENT, None)
    with pytest.raises(StructSimError, match="aligned"):
        diff(make_nlp(method="relation_coverage"), RENT, ROOF)
    with pytest.raises(StructSimError, match="a part at a time"):
        diff(nlp, RENT, "x" * (job.MAX_CHARACTERS + 1))
    monkeypatch.setattr(job, "MAX_DIFFERING", 1)
    with pytest.raises(StructSimError, match="a part at a time"):
        diff(nlp, f"{RENT} {ROOF}", f"{PETS} {KEYS}")
