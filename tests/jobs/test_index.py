import json
import shutil

import numpy as np
import pandas as pd
import pytest
import spacy

from spacy_structsim import Index, StructSimError
from spacy_structsim.jobs.corpus import neighbours, records
from spacy_structsim.jobs.index.folder import MANIFEST

TEXTS = [
    "The man bit the dog.",
    "The man was bitten by the dog.",
    "The dog did not bite the man.",
    "Prices rose in March.",
    "",
]
QUERY = "The dog bit the man."
DOSES = [f"Take {n} mg of aspirin every day." for n in range(100, 400)]


def listed(hits):
    return [(hit.id, hit.text, hit.score) for hit in hits]


@pytest.fixture
def index(nlp):
    index = Index(nlp)
    index.add(TEXTS)
    return index


@pytest.fixture
def saved(index, tmp_path):
    index.to_disk(tmp_path / "index")
    return tmp_path / "index"


@pytest.mark.parametrize("method", ["aligned", "relation_coverage", "grammar_matrix"])
def test_a_reopened_index_gives_the_methods_own_scores(make_nlp, method, tmp_path):
    nlp = make_nlp(method=method)
    index = Index(nlp)
    index.add(TEXTS[:2])
    index.to_disk(tmp_path)
    index = Index.from_disk(tmp_path, nlp)
    index.add(iter(TEXTS[2:]))
    hits = index.search(QUERY)
    expected = [nlp(QUERY)._.struct_compare(nlp(text)) for text in TEXTS]
    assert sorted(hit.id for hit in hits) == [0, 1, 2, 3, 4]
    scores = sorted((x.score for x in expected), reverse=True)
    assert [hit.score for hit in hits] == pytest.approx(scores, abs=1e-6)  # float32's rounding
    for hit in hits:
        assert hit.comparison.to_dict() == expected[hit.id].to_dict()


def test_reopening_and_explaining_parse_only_the_query(nlp, saved, monkeypatch):
    parsed, make_doc = [], nlp.make_doc
    monkeypatch.setattr(nlp, "make_doc", lambda text: parsed.append(text) or make_doc(text))
    hits = Index.from_disk(saved, nlp).search(QUERY, 3)
    assert [hit.verdict for hit in hits] == ["same", "different", "different"]
    assert hits[0].id == 1
    assert parsed == [QUERY]


def test_differences_point_into_the_texts_as_given(nlp):
    index = Index(nlp)
    index.add(["It’s   a dose of 50 mg."])
    (hit,) = index.search("It's a dose of 500 mg.")
    place = json.loads(json.dumps(hit.to_dict()))["differences"][0]["b"]
    assert hit.text[place["start"] : place["end"]] == place["text"] == "50 mg"


def test_hits_make_a_data_frame(index):
    assert list(pd.DataFrame(index.search(QUERY))) == ["id", "text", "score", "group", "data"]


def test_ids_and_copies(nlp):
    index = Index(nlp)
    frame = pd.DataFrame({"id": [7, 8, 9], "text": [QUERY, TEXTS[3], QUERY]}, index=[5, 3, 1])
    index.add(frame["text"], frame["id"])
    index.add(np.array([QUERY]), ["x"])
    assert listed(index.search(QUERY, 3)) == [(7, QUERY, 1), (9, QUERY, 1), ("x", QUERY, 1)]
    assert len(index) == 4 and 8 in index and len(index.search(QUERY, 2)) == 2


@pytest.mark.parametrize(
    ("texts", "ids", "message"),
    [
        (["a", "b"], ["x", "x"], "given twice"),
        (["a", "b"], ["x", 0], "already"),
        (["a", "b"], ["x"], "2 texts and 1 ids"),
        (["a"], [1.5], "string or a whole number"),
        (["a", None], None, r"texts\[1\]"),
        ("a text", None, "must be a list"),
    ],
)
def test_a_refused_batch_adds_nothing(index, texts, ids, message):
    with pytest.raises(StructSimError, match=message):
        index.add(texts, ids)
    assert len(index) == len(index.search("a", 99)) == len(TEXTS)


@pytest.mark.parametrize("k", [0, -1, 1.5, True, None])
def test_bad_k(index, k):
    with pytest.raises(StructSimError, match="k must be"):
        index.search(QUERY, k)


def test_nothing_to_find(nlp, index, tmp_path):
    assert index.search(" \n") == []
    empty = Index(nlp)
    empty.add([])
    empty.to_disk(tmp_path)
    empty = Index.from_disk(tmp_path, nlp)
    assert empty.search(QUERY) == []
    empty.add([QUERY])
    assert listed(empty.search(QUERY)) == [(0, QUERY, 1)]


@pytest.mark.parametrize("exact", [neighbours.EXACT, 100])
def test_near_twins_crowd_out_neither_their_own_match_nor_a_paraphrase(
    nlp, exact, monkeypatch, tmp_path
):
    monkeypatch.setattr(neighbours, "EXACT", exact)
    index = Index(nlp)
    index.add(DOSES[:200])
    index.to_disk(tmp_path)
    assert (tmp_path / "graph.usearch").exists() == (exact == 100)
    index = Index.from_disk(tmp_path, nlp)
    index.add([*DOSES[200:], "Swallow 75 mg of aspirin each day.", *TEXTS])
    assert index.search("Every day, take 0.321 g of aspirin.")[0].text == DOSES[221]
    assert index.search("Take 75 mg of aspirin every day.")[0].text.startswith("Swallow")
    assert index.search(QUERY)[0].text == TEXTS[1]
    assert len(index.search(QUERY, 250)) == 250


def test_each_damaged_file_is_named(nlp, saved, tmp_path):
    for file in saved.iterdir():
        data = file.read_bytes()
        flipped = data[:-20] + bytes([data[-20] ^ 1]) + data[-19:]
        for k, damage in enumerate([data[: len(data) // 2], flipped, None]):
            copy = shutil.copytree(saved, tmp_path / f"{file.name}{k}".replace(".", ""))
            (copy / file.name).write_bytes(damage) if damage else (copy / file.name).unlink()
            with pytest.raises(StructSimError, match=file.name):
                Index.from_disk(copy, nlp)


def test_another_format_is_refused(nlp, saved):
    (saved / MANIFEST).write_text('{"format": 99}')
    with pytest.raises(StructSimError, match="format 99"):
        Index.from_disk(saved, nlp)


def test_other_settings_are_refused_by_name(make_nlp, saved):
    whole = spacy.load("en_core_web_sm")
    whole.add_pipe("struct_sim")
    assert len(Index.from_disk(saved, whole)) == len(TEXTS)  # NER makes no difference
    with pytest.raises(StructSimError, match="method was 'aligned' and is 'grammar_matrix'"):
        Index.from_disk(saved, make_nlp(method="grammar_matrix"))
    with pytest.raises(StructSimError, match=r"aligned\.synonyms was the default"):
        Index.from_disk(saved, make_nlp(aligned={"synonyms": [["dog", "man"]]}))


def test_another_pipeline_is_refused_by_name(make_nlp, saved):
    other = make_nlp()
    other.remove_pipe("tagger")
    with pytest.raises(StructSimError, match="pipeline en_core_web_sm"):
        Index.from_disk(saved, other)


def test_saving_loses_nothing(nlp, index, saved, monkeypatch):
    index.add(["One more."])
    with monkeypatch.context() as patch:
        patch.setattr("os.fsync", lambda _: (_ for _ in ()).throw(OSError(28, "No space")))
        with pytest.raises(StructSimError, match="No space"):
            index.to_disk(saved)
    assert [x for x in saved.parent.iterdir() if x.suffix != ".lock"] == [saved]
    assert len(Index.from_disk(saved, nlp)) == len(TEXTS)
    (saved / "notes.txt").write_text("mine")
    with pytest.raises(StructSimError, match=r"notes\.txt"):
        index.to_disk(saved)


def test_newer_rules_derive_the_structure_from_the_stored_parse(nlp, index, saved, monkeypatch):
    expected = listed(index.search(QUERY))
    monkeypatch.setattr(records, "RULES_VERSION", -1)
    monkeypatch.setattr(records, "Structure", None)
    assert listed(Index.from_disk(saved, nlp).search(QUERY)) == expected
