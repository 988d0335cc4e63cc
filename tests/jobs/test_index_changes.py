"""Removing and replacing entries, also while other threads search."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from spacy_structsim import Index, StructSimError
from spacy_structsim.jobs.corpus import neighbours
from spacy_structsim.jobs.index.folder import MANIFEST

DOSES = [f"Take {n} mg of aspirin every day." for n in range(100, 140)]
FERRY, LATER = "The ferry leaves at noon.", "The ferry leaves at midnight."


@pytest.fixture(params=[neighbours.EXACT, 10], ids=["exact", "graph"])
def index(request, nlp, monkeypatch):
    monkeypatch.setattr(neighbours, "EXACT", request.param)
    index = Index(nlp)
    index.add(DOSES)
    return index


def best(index, query):
    (hit,) = index.search(query, 1, shortlist=4)
    return hit.id, hit.text


@pytest.mark.parametrize("count", [3, 20, 35])
def test_removing_parses_nothing_and_leaves_the_rest_to_find(
    nlp, index, count, tmp_path, monkeypatch
):
    with monkeypatch.context() as patch:
        patch.setattr(nlp, "make_doc", None)
        index.remove(range(count))
    index.to_disk(tmp_path)
    assert DOSES[0] not in (tmp_path / "texts.json").read_text()
    for held in (index, Index.from_disk(tmp_path, nlp)):
        assert len(held) == 40 - count and 0 not in held
        assert best(held, DOSES[0])[0] >= count
        assert best(held, "Every day, take 137 mg of aspirin.") == (37, DOSES[37])
        held.add([FERRY])
        assert best(held, "The boat departs at noon.") == (40, FERRY)  # no number is used again


def test_an_emptied_index_takes_more(nlp, index, tmp_path):
    index.remove(range(40))
    index.to_disk(tmp_path)
    index = Index.from_disk(tmp_path, nlp)
    assert index.search(FERRY) == []
    index.add([FERRY], [0])
    assert best(index, LATER) == (0, FERRY)


def test_replacing_keeps_a_text_that_another_id_has_and_hits_outlive_it(index):
    index.add([FERRY, FERRY], ["a", "b"], ["boat", None])
    (earlier,) = index.search(DOSES[5], 1)
    index.add([LATER, LATER], ["a", 5], data=["late", None], replace=True)
    found = {hit.id: (hit.text, hit.group, hit.data) for hit in index.search(FERRY, 3)}
    assert found == {"a": (LATER, None, "late"), 5: (LATER, None, None), "b": (FERRY, None, None)}
    assert len(index) == 42 and earlier.verdict == "same" and best(index, DOSES[5])[0] != 5


def test_an_unknown_name_removes_nothing(nlp):
    index = Index(nlp)
    index.add([FERRY, LATER, DOSES[0]], groups=["boat", "boat", "pills"])
    for ids, groups, message in [([0, "01"], [], "did you mean 1"), ([0], ["bot"], "'boat'")]:
        with pytest.raises(StructSimError, match=message):
            index.remove(ids, groups=groups)
    assert len(index) == 3
    index.remove(groups=["boat"])
    assert [hit.group for hit in index.search(FERRY)] == ["pills"]


def test_a_plain_index_is_written_in_format_2(index, tmp_path):
    index.to_disk(tmp_path)
    assert json.loads((tmp_path / MANIFEST).read_bytes())["format"] == 2


@pytest.mark.parametrize("groups", [None, ["day", "night"]])
def test_a_search_sees_all_of_a_change_or_none(index, groups):
    done = Event()

    def change(writer):
        for turn in range(4):
            ids = [f"{writer} {turn} a", f"{writer} {turn} b"]
            texts = [f"{text} Gate {writer}{turn}." for text in (FERRY, LATER)]
            index.add(texts, ids, groups and [f"{x} {writer} {turn}" for x in groups], ids)
            index.remove(ids)
        index.add([f"Writer {writer} was here."])

    def search():
        while True:
            hits = [hit for hit in index.search(FERRY, 4) if "ferry" in hit.text]
            assert len(hits) % 2 == 0
            assert all(x.data == x.id and x.id[:3].replace(" ", "") in x.text for x in hits)
            if done.is_set():
                return

    before = sys.getswitchinterval()
    sys.setswitchinterval(1e-4)
    try:
        with ThreadPoolExecutor(4) as pool:
            readers = [pool.submit(search) for _ in range(2)]
            try:
                list(pool.map(change, (1, 2)))
            finally:
                done.set()
    finally:
        sys.setswitchinterval(before)
    for reader in readers:
        reader.result()
    assert len(index) == 42
