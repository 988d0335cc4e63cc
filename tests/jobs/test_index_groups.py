"""Groups of phrasings, data, typos, and refusing a query that has no answer."""

import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from spacy_structsim import Index, StructSimError
from spacy_structsim.jobs.index.blends import blend_cosine, word_coverage

EXAMPLES = Path(__file__).parents[2] / "examples"
FAQ, ASKED = (pd.read_csv(EXAMPLES / name) for name in ("intents.csv", "asked.csv"))


def faq(nlp):
    index = Index(nlp)
    index.add(FAQ["question"], FAQ["id"], FAQ["intent"], FAQ["answer"])
    return index


@pytest.fixture(scope="module", params=["aligned", "contextual"])
def index(request, make_nlp):
    return faq(make_nlp(method=request.param))


def test_each_group_has_one_hit_with_its_nearest_phrasing_and_its_data(index):
    hits = index.search("My wallet has been stolen", 99)
    assert sorted(hit.group for hit in hits) == sorted(set(FAQ["intent"]))
    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)
    assert (hits[0].id, hits[0].data) == ("lost-2", "Freeze it in the app and order a new one.")
    assert list(pd.DataFrame(hits)) == ["id", "text", "score", "group", "data"]
    assert index.search("My wallet has been stolen", 1)[0].score == pytest.approx(hits[0].score)


def test_structure_tells_apart_what_vectors_cannot(index):
    best, other = index.search("How can I transfer money to checking from savings?", 2)
    assert (best.group, best.verdict) == ("to_checking", "same")
    assert (other.group, other.differences[0].kind) == ("to_savings", "direction")
    assert best.score > 2 * other.score


def test_typos_are_mended_for_the_score_and_not_in_the_evidence(index):
    (hit,) = index.search("how do i clsoe my acount", 1)
    assert hit.group == "close_account"
    assert hit.score == index.search("how do i close my account", 1)[0].score
    assert hit.score > index.search("how do i clsoe my acount", 1, fix_typos=False)[0].score
    assert hit.comparison.a.text == "how do i clsoe my acount"


def test_a_calibrated_score_refuses_what_is_out_of_scope(index):
    found = index.calibrate(ASKED["query"], ASKED["expected"], precision=1)
    hits = [index.search(query, 1, min_score=found.threshold) for query in ASKED["query"]]
    answered = [(x[0].group, y) for x, y in zip(hits, ASKED["expected"], strict=True) if x]
    assert all(group == expected for group, expected in answered)
    assert found.recall == pytest.approx(len(answered) / 6) and len(answered) >= 4


def test_calibrating_by_ids_and_its_mistakes(nlp):
    index = Index(nlp)
    index.add(["I lost my card", "I need a new PIN"], [7, 8])
    found = index.calibrate(["My card is lost", "Bananas are yellow", " "], [7, None, 8])
    assert (found.pairs, found.precision, found.recall) == (3, 1, 0.5)
    for expected, message in [(["17"], "did you mean 7"), ([None], "nothing to cal"), ([], "1 t")]:
        with pytest.raises(StructSimError, match=message):
            index.calibrate(["My card is lost"], expected)


@pytest.mark.parametrize("method", ["aligned", "relation_coverage", "grammar_matrix"])
def test_an_entrys_very_text_scores_1_and_a_saved_index_gives_the_same(make_nlp, method, tmp_path):
    nlp = make_nlp(method=method)
    index = faq(nlp)
    index.add(["", "Where is your office?"], groups=[3, None], data=[{"a": [1]}, None])
    index.to_disk(tmp_path)
    hits = index.search("Where is your office?", 99)
    assert (hits[0].id, hits[0].score, hits[0].group, hits[0].data) == (13, 1, None, None)
    assert [hit.data for hit in hits if hit.group == 3] == [{"a": [1]}]
    assert Index.from_disk(tmp_path, nlp).search("Where is your office?", 99) == hits


def test_markup_and_unicode_forms_leave_scores_alone(nlp):
    def scores(written):
        index = Index(nlp)
        texts = ["Is the café open?", "Where is the café?"]
        index.add(list(map(written, texts)), groups=["hours", "place"])
        return [hit.score for hit in index.search(written("When does the café open?"))]

    assert scores(lambda text: f"<b>{text}</b>".replace("é", "e\u0301")) == scores(str)


def test_a_close_rival_lowers_the_score(nlp):
    index = faq(nlp)
    (alone,) = index.search("my card is missing", 1)
    index.add(["My card has gone missing in the post"], groups=["card_delivery"])
    scores = {hit.group: hit.score for hit in index.search("my card is missing")}
    assert scores[alone.group] < 0.9 * alone.score


def test_a_large_group_crowds_out_no_other(nlp):
    index = faq(nlp)
    index.add([f"Track parcel {n}" for n in range(40)], groups=["parcel"] * 40)
    hits = index.search("Track parcel 31", 3, shortlist=3)
    assert hits[0].text == "Track parcel 31" and len({hit.group for hit in hits}) == 3


def test_data_is_a_copy_and_leaves_scores_alone(nlp):
    index, data = Index(nlp), {"tags": ["a"], "n": np.int64(2)}
    index.add(["I lost my card", "Hello"], data=[data, False])
    data["tags"].append("b")
    index.search("My card is lost")[0].data["tags"].append("c")
    best, other = pickle.loads(pickle.dumps(index)).search("My card is lost")
    assert (best.data, other.data) == ({"tags": ["a"], "n": 2}, False)
    assert best.score == pytest.approx(best.comparison.score)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"groups": ["a", "b"]}, "groups has 2 items"),
        ({"groups": "a"}, "must be a list"),
        ({"groups": [1.5]}, "a whole number or None"),
        ({"groups": [" "]}, "is blank"),
        ({"data": [{1, 2}]}, "holds a set"),
        ({"data": [[float("inf")]]}, "finite numbers"),
        ({"replace": True}, "needs the ids"),
    ],
)
def test_a_refused_batch_adds_nothing(nlp, given, message):
    index = Index(nlp)
    with pytest.raises(StructSimError, match=message):
        index.add(["One."], **given)
    assert len(index) == 0


def test_a_blend_covers_a_query_that_no_phrasing_does():
    x, y, z = np.eye(3, dtype=np.float32)
    assert blend_cosine((x + y) / 2**0.5, np.array([x, y])) == pytest.approx(1)
    assert blend_cosine(z, np.array([x, y])) == blend_cosine(z, np.zeros((1, 3), np.float32)) == 0


def test_a_word_that_few_groups_have_counts_most():
    rare, common, _ = word_coverage(np.eye(2, dtype=np.float32), np.ones(2), [[0], [1], [1]])
    assert rare > common and rare + common == pytest.approx(1)
