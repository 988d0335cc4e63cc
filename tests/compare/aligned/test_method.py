import json

import pytest

from spacy_structsim import StructSimError, StructSimWarning, load
from spacy_structsim.compare.aligned.weights import Weights, shipped_weights

PLACES = "harbour library market station museum garden factory school castle theatre".split()  # noqa: SIM905
REPORT = [
    f"The {place} received {40 + i} visitors on its first day." for i, place in enumerate(PLACES)
]
REPORT += [f"A guide at the {place} sells maps and postcards." for place in PLACES]


def compare(nlp, a, b):
    return nlp(a)._.struct_compare(nlp(b))


def test_unrelated_texts_score_near_zero(nlp):
    comparison = compare(nlp, "The cat slept on the sofa.", "Inflation worries central banks.")
    assert comparison.score < 0.1
    assert max(comparison.coverage) < 0.15
    assert comparison.verdict == "different"


def test_coverage_is_directional(nlp):
    short, long = nlp("The cat slept."), nlp("The old cat slept on the sofa all afternoon.")
    assert short._.struct_coverage(long) > 0.95
    assert long._.struct_coverage(short) < 0.7


def test_an_added_restriction_is_not_called_the_same(nlp):
    assert compare(nlp, "Delete the files.", "Delete the temporary files.").verdict != "same"


def test_a_doubtful_parse_gives_unsure(nlp):
    a, b = nlp("The dog bit the man."), nlp("The man bit the dog.")
    assert a._.struct_compare(b).verdict == "different"
    b[0].dep_ = "dep"  # the parser's label for an arc that it cannot name
    assert a._.struct_compare(b).verdict == "unsure"


def test_a_span_inherits_its_scope(nlp):
    denied, affirmed = nlp("Ann did not buy a car."), nlp("Ann will buy a car.")
    comparison = denied[3:6]._.struct_compare(affirmed[2:5])
    assert comparison.differences[0].kind == "negation"


def test_sentences_in_another_order_are_alike_but_not_the_same(nlp):
    comparison = compare(nlp, " ".join(REPORT), " ".join(reversed(REPORT)))
    assert comparison.score == pytest.approx(0.95)
    assert comparison.verdict == "unsure"


def test_one_change_in_a_long_text_is_found(nlp):
    text = " ".join(REPORT)
    comparison = compare(nlp, text, text.replace("43", "34") + " Tickets are free.")
    assert comparison.verdict == "different"
    found = {(item.kind, item.b.text) for item in comparison.differences}
    assert found == {("number", "34"), ("added", "Tickets are free.")}
    assert 1 - sum(item.cost for item in comparison.differences) == pytest.approx(comparison.score)


def test_a_sentence_is_covered_by_a_long_text(nlp):
    assert nlp(REPORT[3])._.struct_coverage(nlp(" ".join(REPORT))) == pytest.approx(1)


def test_a_term_matches_however_its_accents_were_saved(make_nlp):
    texts = ["We opened a café.", "We opened a kiosk."]
    own = [make_nlp(aligned={"synonyms": [[x, "kiosk"]]}) for x in ("café", "cafe\u0301")]
    assert [a._.struct_compare(b).verdict for a, b in (x.pipe(texts) for x in own)] == ["same"] * 2


def test_own_synonyms_of_several_words(nlp, make_nlp):
    texts = "Reset my two-factor authentication.", "Reset my MFA."
    own = make_nlp(aligned={"synonyms": [["MFA", "two-factor authentication"]]})
    assert compare(nlp, *texts).verdict != "same"
    assert compare(own, *texts).score == pytest.approx(1)


def test_own_antonyms(nlp, make_nlp):
    texts = "Pin the message.", "Archive the message."
    own = make_nlp(aligned={"antonyms": [["pin", "archive"]]})
    assert compare(nlp, *texts).differences[0].kind != "antonym"
    assert compare(own, *texts).differences[0].kind == "antonym"


def test_own_term_weights(nlp, make_nlp):
    texts = "Send the urgent report.", "Send the report."
    light, heavy = (make_nlp(aligned={"term_weights": {"urgent": x}}) for x in (0, 5))
    assert compare(heavy, *texts).score < compare(nlp, *texts).score < compare(light, *texts).score


@pytest.mark.parametrize(
    "block",
    [
        {"synonyms": ["laptop", "notebook"]},
        {"antonyms": [["a", "b", "c"]]},
        {"antonyms": [["up", "down"]], "synonyms": [["up", "down"]]},
        {"term_weights": {"urgent": -1}},
        {"weights": "v0"},
    ],
)
def test_bad_settings_name_the_setting(make_nlp, block):
    with pytest.raises(StructSimError, match=f"aligned.{next(iter(block))}"):
        make_nlp(aligned=block)("A text.")


def test_weights_for_other_vectors_warn(make_nlp, tmp_path):
    path = tmp_path / "weights.json"
    path.write_text(json.dumps({**shipped_weights().to_dict(), "vectors": "others"}))
    with pytest.warns(StructSimWarning, match="structsim fit"):
        compare(make_nlp(aligned={"weights": str(path)}), "A cat.", "A dog.")


@pytest.mark.parametrize("change", [{"format": 2}, {"graded": {}}, {"words": {"a": float("nan")}}])
def test_unsound_weights_are_refused(change):
    with pytest.raises(StructSimError, match="structsim fit"):
        Weights.from_dict({**shipped_weights().to_dict(), **change})


def test_a_negated_sentence_is_found_among_look_alikes(nlp):
    text = " ".join(f"Team {n} won the match on the hill." for n in range(1, 31))
    comparison = compare(nlp, text, text.replace("Team 17 won", "Team 17 did not win"))
    assert [item.kind for item in comparison.differences] == ["negation"]
    assert comparison.verdict == "different"


def test_an_acronym_among_the_users_terms_is_no_plural():
    nlp = load(aligned={"synonyms": [["AIDS", "HIV"]]})
    assert nlp("He needs aid.").similarity(nlp("He needs HIV.")) < 0.8
