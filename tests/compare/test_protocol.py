"""A method that only the tests know works in every job, with nothing but its registration."""

import json

import pytest

import spacy_structsim as structsim
from spacy_structsim.pipeline.settings import METHODS, MethodEntry

BITE, SWAP, SLEEP = "The dog bit the man.", "The man bit the dog.", "The dog slept."


@pytest.fixture
def tiny(make_nlp, monkeypatch):
    entry = MethodEntry("tests.compare.overlap", "Overlap", frozenset())
    monkeypatch.setitem(METHODS, "overlap", entry)
    return make_nlp(method="overlap")


def test_docs(tiny):
    assert tiny(BITE).similarity(tiny(SWAP)) == 1
    found = tiny(BITE)._.struct_compare(tiny(SLEEP))
    assert (found.method, found.score, found.verdict) == ("overlap", 0.4, "different")
    assert "substitution" in found.to_html()
    docs = list(tiny.pipe([BITE, SLEEP, ""]))
    assert tiny.get_pipe("struct_sim").matrix(docs, docs[1:]).tolist() == [[0.4, 0], [1, 0], [0, 1]]


def test_score_prepares_one_batch_and_settles_blank_texts_itself(tiny):
    found = list(structsim.score(tiny, [BITE, BITE, "", ""], [SWAP, SLEEP, "", BITE]))
    assert [(x.score, x.verdict) for x in found] == [
        (1, "same"), (0.4, "different"), (1, "same"), (0, "different"),
    ]  # fmt: skip
    assert tiny.get_pipe("struct_sim").scorer.method().batches == [3]


def test_evaluate_calibrate_and_fit(tiny, tmp_path):
    a = [f"The dog bit {n} men." for n in range(24)]
    b = [f"{n} men bit the dog." if n % 2 else SLEEP for n in range(24)]
    labels = [n % 2 for n in range(24)]
    assert structsim.evaluate(tiny, a, b, labels).auc == 1
    assert structsim.calibrate(tiny, a, b, labels).recall == 1
    structsim.fit(tiny, a, b, labels).to_disk(tmp_path / "weights.json")
    assert json.loads((tmp_path / "weights.json").read_bytes())["power"] == 2


def test_index(tiny, tmp_path):
    index = structsim.Index(tiny)
    index.add([SLEEP, SWAP])
    index.to_disk(tmp_path / "index")
    hits = structsim.Index.from_disk(tmp_path / "index", tiny).search(BITE)
    assert [(x.id, x.score, x.verdict) for x in hits] == [(1, 1, "same"), (0, 0.4, "different")]


def test_dedupe(tiny):
    assert structsim.dedupe(tiny, [BITE, SLEEP, SWAP]).texts == [BITE, SLEEP]
