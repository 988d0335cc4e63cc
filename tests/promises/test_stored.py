"""What each release stored still opens whole, and acts as the same thing would if made today."""

import json
import shutil
import warnings

import pytest
import spacy
import usearch.index

from spacy_structsim import Index, StructSimError, StructSimWarning
from spacy_structsim.compare.aligned.weights import Weights
from spacy_structsim.compare.contextual.weights import SETUPS, ContextualWeights
from spacy_structsim.jobs.corpus import records
from spacy_structsim.pipeline import storage
from spacy_structsim.structure.drs import build as drs_build
from spacy_structsim.structure.drs.structure import RULES_VERSION
from tests.promises import samples
from tests.promises.sample_texts import build, scores


@pytest.fixture(params=samples.releases(), ids=lambda path: path.name)
def folder(request):
    return request.param


@pytest.fixture(params=samples.releases(samples.CONTEXTUAL), ids=lambda path: path.name)
def contextual(request):
    return request.param


def close_to(values):
    return pytest.approx(values, abs=1e-4)


def weights_in(folder):
    return json.loads((folder / "weights.json").read_bytes())


def saved_files(nlp):
    return json.loads(nlp.get_pipe("struct_sim").to_bytes())["files"]


def test_weights_keep_every_number_and_are_used(folder):
    stored = weights_in(folder)
    del stored["verdict"]["same_from"], stored["verdict"]["doubt_from"]  # `same` needs a proof now
    assert Weights.from_dict(weights_in(folder)).to_dict() == stored
    assert samples.read_weights(folder) != close_to(samples.scores_under("v1"))


def test_a_pipeline_keeps_its_settings_and_weights(folder):
    nlp = samples.read_component(folder)
    assert saved_files(nlp) == {"fitted.json": weights_in(folder)}
    assert scores(nlp) == close_to(samples.read_weights(folder, **samples.SYNONYMS))
    assert scores(nlp) != close_to(samples.read_weights(folder))


def test_docs_keep_their_parses_and_settings(folder):
    columns = ["ORTH", "LEMMA", "TAG", "DEP", "HEAD"]
    for name, doc in samples.stored_docs(folder).items():
        assert doc.to_array(columns).tolist() == build(doc.vocab, name).to_array(columns).tolist()
    found = samples.read_docs(folder)
    assert found == close_to(samples.scores_under("v1", **samples.TERM_WEIGHTS))
    assert found != close_to(samples.scores_under("v1"))


@pytest.mark.filterwarnings("error::spacy_structsim.StructSimWarning")  # as for another model
def test_contextual_keeps_its_settings_weights_and_index(contextual, make_nlp):
    weights, saved = weights_in(contextual), samples.read_component(contextual)
    again = json.loads(ContextualWeights.from_dict(weights).to_json())
    for setup in weights.keys() & SETUPS:
        assert again[setup]["prior"] == weights[setup]["prior"]
        assert all(
            weights[setup][x].items() <= again[setup][x].items() for x in ("distances", "signs")
        )
    assert saved_files(saved) == {"fitted.json": weights}
    assert scores(saved) == close_to(samples.read_weights(contextual, "contextual"))
    nlp = make_nlp(method="contextual")
    found = samples.hits(Index.from_disk(contextual / "index", nlp))
    assert found == close_to(samples.hits(samples.new_index(nlp)))


def test_stored_docs_have_their_structure(folder):
    doc = samples.stored_docs(folder)["passive"]
    assert set(map(repr, doc._.struct_relations)) == {"agent(bitten, dog)", "patient(bitten, man)"}
    assert any(link.type == "S" and link.left.text == "man" for link in doc._.struct_links)


@pytest.mark.parametrize("name", ["index", "index_with_graph"])
def test_an_index_gives_its_hits_and_takes_more(folder, nlp, tmp_path, name):
    index = Index.from_disk(folder / name, nlp)
    assert samples.hits(index) == close_to(samples.hits(samples.new_index(nlp)))
    index.add(["The ferry leaves at noon."], ["ferry"])
    index.to_disk(tmp_path / "index")
    if name == "index_with_graph":
        assert len(usearch.index.Index.restore(str(tmp_path / "index/graph.usearch"))) == 5
    again = Index.from_disk(tmp_path / "index", nlp)
    assert again.search("The boat departs at noon.", 1)[0].id == "ferry"
    assert again.search("Ann sold 3 laptops.", 1, shortlist=2)[0].id == 7


def test_a_graph_that_usearch_no_longer_reads_is_built_again(folder, nlp, tmp_path, monkeypatch):
    load = usearch.index.Index.load

    def load_as_another_version(graph, data):
        start = data.index(b"usearch") + len(b"usearch")  # of the major version
        load(graph, data[:start] + b"\xff" + data[start + 1 :])

    with monkeypatch.context() as patch, pytest.warns(StructSimWarning, match="built again"):
        patch.setattr(usearch.index.Index, "load", load_as_another_version)
        index = Index.from_disk(folder / "index_with_graph", nlp)
    assert index.search("Computers", 1, shortlist=1)[0].id == 7
    index.to_disk(tmp_path)
    with warnings.catch_warnings():
        warnings.simplefilter("error", StructSimWarning)
        assert len(Index.from_disk(tmp_path, nlp)) == len(index)


def test_all_opens_under_later_rules(folder, nlp, make_nlp, monkeypatch):
    hits = samples.hits(Index.from_disk(folder / "index", nlp))
    docs = samples.read_docs(folder)
    for module in (storage, records):
        monkeypatch.setattr(module, "RULES_VERSION", RULES_VERSION + 1)
    derived = []
    derive = drs_build.build_structures
    monkeypatch.setattr(
        drs_build, "build_structures", lambda xs: derived.extend(x.words for x in xs) or derive(xs)
    )
    assert samples.hits(Index.from_disk(folder / "index", make_nlp())) == close_to(hits)
    assert ["Ann", "sold", "three", "laptops", "."] in derived
    assert samples.read_docs(folder) == close_to(docs)
    assert ["Ann", "sold", "two", "laptops"] in derived


def test_an_index_names_the_pipeline_that_parsed_it(folder):
    other = spacy.load("en_core_web_sm", exclude=["ner", "tagger"])
    other.meta.update(name="other", version="2.0.0")
    other.add_pipe("struct_sim")
    with pytest.raises(StructSimError, match=r"en_core_web_sm 3\.8\.0, and this is en_other 2"):
        Index.from_disk(folder / "index", other)


@pytest.mark.parametrize(
    ("file", "read"),
    [
        ("weights.json", lambda folder, _: samples.read_weights(folder)),
        ("component/struct_sim/files.json", lambda folder, _: samples.read_component(folder)),
        ("index/structsim-index.json", lambda folder, nlp: Index.from_disk(folder / "index", nlp)),
    ],
)
def test_a_later_format_asks_for_an_upgrade(folder, nlp, tmp_path, file, read):
    copy = shutil.copytree(folder, tmp_path / "copy")
    (copy / file).write_text(json.dumps({**json.loads((copy / file).read_bytes()), "format": 99}))
    with pytest.raises(StructSimError, match="Upgrade spacy-structsim"):
        read(copy, nlp)
