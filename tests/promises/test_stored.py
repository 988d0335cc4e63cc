"""What each release stored still opens, and gives the scores that it gave."""

import json
import shutil
import warnings

import pytest
import spacy
import usearch.index

from spacy_structsim import Index, StructSimError, StructSimWarning
from spacy_structsim.jobs.corpus import records
from spacy_structsim.pipeline import storage
from spacy_structsim.pipeline.settings import METHODS
from spacy_structsim.structure.drs import build as drs_build
from spacy_structsim.structure.drs.structure import RULES_VERSION
from tests.promises import samples


@pytest.fixture(params=samples.releases(), ids=lambda path: path.name)
def folder(request):
    return request.param


def expected(folder, name):
    return pytest.approx(json.loads((folder / "scores.json").read_bytes())[name], abs=1e-4)


@pytest.mark.parametrize("name", samples.READERS)
def test_a_sample_gives_its_scores(folder, name):
    assert samples.READERS[name](folder) == expected(folder, name)


@pytest.mark.filterwarnings("error::spacy_structsim.StructSimWarning")  # as for another model
@pytest.mark.parametrize("stored", samples.releases(samples.CONTEXTUAL), ids=lambda path: path.name)
def test_the_samples_of_contextual_give_their_scores(stored, make_nlp):
    found = samples.read_contextual(stored, make_nlp(method="contextual"))
    assert found == {name: expected(stored, name) for name in found}


def test_stored_docs_have_their_structure(folder):
    doc = samples.stored_docs(folder)["passive"]
    assert set(map(repr, doc._.struct_relations)) == {"agent(bitten, dog)", "patient(bitten, man)"}
    assert any(link.type == "S" and link.left.text == "man" for link in doc._.struct_links)


@pytest.mark.parametrize("name", ["index", "index_with_graph"])
def test_an_index_gives_its_hits_and_takes_more(folder, nlp, tmp_path, name):
    assert samples.read_index(folder, nlp, name) == expected(folder, "index")
    index = Index.from_disk(folder / name, nlp)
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


def test_all_opens_under_later_rules_and_with_more_weights(folder, make_nlp, monkeypatch):
    for module in (storage, records):
        monkeypatch.setattr(module, "RULES_VERSION", RULES_VERSION + 1)
    derived = []
    build = drs_build.build_structures
    monkeypatch.setattr(
        drs_build, "build_structures", lambda xs: derived.extend(x.words for x in xs) or build(xs)
    )
    later = METHODS["aligned"]._replace(files={"weights": ("v1", "v2")})
    monkeypatch.setitem(METHODS, "aligned", later)
    assert samples.read_index(folder, make_nlp()) == expected(folder, "index")
    assert ["Ann", "sold", "three", "laptops", "."] in derived
    assert samples.read_docs(folder) == expected(folder, "docs")
    assert ["Ann", "sold", "two", "laptops"] in derived


def test_an_index_names_the_pipeline_that_parsed_it(folder):
    other = spacy.load("en_core_web_sm", exclude=["ner", "tagger"])
    other.meta.update(name="other", version="2.0.0")
    other.add_pipe("struct_sim")
    with pytest.raises(StructSimError, match=r"en_core_web_sm 3\.8\.0, and this is en_other 2"):
        Index.from_disk(folder / "index", other)


@pytest.mark.parametrize(
    ("file", "name"),
    [
        ("weights.json", "weights"),
        ("component/struct_sim/files.json", "component"),
        ("index/structsim-index.json", "index"),
    ],
)
def test_a_later_format_asks_for_an_upgrade(folder, nlp, tmp_path, file, name):
    copy = shutil.copytree(folder, tmp_path / "copy")
    (copy / file).write_text(json.dumps({**json.loads((copy / file).read_bytes()), "format": 99}))
    with pytest.raises(StructSimError, match="Upgrade spacy-structsim"):
        samples.read_index(copy, nlp) if name == "index" else samples.READERS[name](copy)
