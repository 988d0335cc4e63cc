"""What tickets need: several fields, clusters, a review list, existing rows, blanks and copies."""

import json
import re

import pytest

from spacy_structsim import StructSimError, dedupe

FLOOR = "The printer on the {} floor is jammed."


@pytest.fixture(scope="module", params=["aligned", "contextual"])
def either(request, nlp, make_nlp):
    return nlp if request.param == "aligned" else make_nlp(method="contextual")


def test_all_fields_of_a_row_count(either):
    subjects = ["Printer jam", "Printer jam", "Printer jam", None, "Printer jam"]
    bodies = [FLOOR.format("3rd"), FLOOR.format("2nd"), FLOOR.format("third"), "Printer jam", None]
    found = dedupe(either, zip(subjects, bodies, strict=True))
    assert found.clusters == (0, 1, 0, 2, 2)
    conflict = found.conflicts[0]
    place = conflict.differences[0].b
    assert conflict.b.text == f"Printer jam\n\n{bodies[1]}"
    assert "2nd" in conflict.b.text[place.start : place.end] == place.text


def test_new_rows_join_existing_ones_which_stay_as_they_are(either):
    old = ["The firm paid invoice 12.", "Invoice 12 was paid by the firm.", "The VPN is down."]
    new = ["THE VPN IS DOWN.", "The firm paid invoice 13.", "Invoice 13 was paid by the firm."]
    found = dedupe(either, new, list("abc"), against=old, against_ids=list("xyz"))
    assert [(x.id, [y.id for y in x.duplicates]) for x in found.kept] == [("b", ["c"])]
    assert [(x.id, x.position, x.duplicates[0].id) for x in found.existing] == [("z", 2, "a")]
    assert (found.clusters, found.removed) == ((0, 1, 1), 2)
    assert ("x", "b", True) in [(x.a.id, x.b.id, x.existing) for x in found.conflicts]
    assert found.with_threshold(0.8) == found
    assert json.loads(json.dumps(found.to_dict()))["existing"][0]["id"] == "z"
    assert "existing <bdi>#x" in found.to_html()


def test_a_rewording_joins_an_existing_row(either):
    found = dedupe(either, ["Invoice 12 was paid by Ann."], against=["Ann paid invoice 12."])
    assert (found.texts, len(found.existing)) == ([], 1)


@pytest.mark.parametrize(
    ("new", "old", "kept"), [([], ["a"], []), (["A"], ["a"], []), (["a"], [], ["a"])]
)
def test_either_side_may_have_nothing_to_parse(nlp, new, old, kept):
    assert dedupe(nlp, new, against=old).texts == kept


def test_an_unsure_pair_is_listed_once_until_it_is_merged(either):
    short, long = "The committee approved the new budget.", "The committee approved the new budget"
    texts = [short, f"{long} in 2021.", short.upper(), "Stocks fell in Tokyo."]
    found = dedupe(either, texts)
    (pair,) = found.review
    assert found.clusters == (0, 1, 0, 2)
    assert sorted(found.clusters[x.id] for x in (pair.a, pair.b)) == [0, 1]
    assert "2021" in pair.differences[0].label and "2021" in found.to_html()
    merged = found.with_threshold(0.5, unsure=True)
    assert (merged.clusters, merged.review) == ((0, 0, 0, 1), ())


def test_another_order_number_is_not_merged_under_contextual(make_nlp):
    texts = ["Order 77140 not delivered", "order #77104 hasn't arrived"]
    found = dedupe(make_nlp(method="contextual"), texts)
    assert found.texts == texts


def test_blank_rows_are_kept_and_counted(either):
    texts = ["", "It rained.", None, float("nan"), (None, " "), "\u200b", "It rained."]
    found = dedupe(either, texts, against=[""], keep_blank=True)
    assert (found.clusters, found.blank, found.removed) == ((0, 1, 2, 3, 4, 5, 1), 5, 1)


def test_variants_of_case_are_merged(nlp):
    text = "My PC won't print the 2 HR forms"
    variants = [text, text.lower(), text.upper(), f" {text}  "]
    variants.append(text.upper().replace(" ", "\xa0").replace("'", "\u2019"))
    assert dedupe(nlp, variants).texts == [text]


@pytest.mark.parametrize(
    "pair",
    [
        ("It stores 5 mWh", "it stores 5 MWh"),
        ("upload 10 MB", "Upload 10 Mb"),
        ("Upload Is 10 MB", "Upload Is 10 Mb"),
        ("Run ls -a", "Run Ls -A"),
        ("CO Leak", "Co Leak"),
    ],
)
def test_case_that_tells_is_not_merged(nlp, pair):
    assert dedupe(nlp, [*pair, pair[0]]).clusters == (0, 1, 0)


@pytest.mark.parametrize("ignore", [r"\[t-\d+\]", re.compile(r"\[T-\d+\]")])
def test_what_is_ignored_is_not_compared(nlp, ignore):
    texts = ["[T-1] Ann paid $5.", "[T-22] Ann paid $5.", "[T-333] Ann paid $7.", "[T-4]", "[T-5]"]
    found = dedupe(nlp, texts, ignore=ignore)
    assert found.clusters == (0, 0, 1, 2, 3)
    place = found.conflicts[0].differences[0].b
    assert "7" in texts[2][place.start : place.end] == place.text


@pytest.mark.parametrize(
    ("texts", "options", "message"),
    [
        (["a", None], {}, r"texts\[1\] is None.*keep_blank=True"),
        ([("a", 7)], {}, r"texts\[0\]\[1\] is 7"),
        (["a"], {"against": "a"}, "against must be a list"),
        (["a"], {"against_ids": [1]}, "Give those as against"),
        (["a"], {"against": ["a"], "against_ids": [1, 2]}, "1 texts and 2 ids"),
        (["a"], {"ignore": "[T"}, "ignore is no regular expression"),
        (["a"], {"ignore": ["T"]}, "ignore must be one regular expression"),
        (["a"], {"keep_blank": "yes"}, "keep_blank must be True or False"),
    ],
)
def test_mistakes_name_the_fix(nlp, texts, options, message):
    with pytest.raises(StructSimError, match=message):
        dedupe(nlp, texts, **options)
