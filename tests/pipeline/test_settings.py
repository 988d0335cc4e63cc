"""Settings, vectors and files, and what is said when they are wrong."""

import json
import pickle
from importlib.metadata import version

import numpy as np
import pytest
import spacy

import spacy_structsim
from spacy_structsim.errors import (
    ArgumentTypeError,
    InputError,
    MissingDependencyError,
    SettingsError,
)
from spacy_structsim.papers.relation_coverage import RelationCoverage
from spacy_structsim.pipeline.settings import METHODS, MethodEntry
from spacy_structsim.pipeline.storage import KEY

SPACY_VECTORS = {"@misc": "structsim.SpacyVectors.v1"}
TEXTS = ["The dog sleeps.", "The cat sleeps."]


class SameVectors:
    name = "tests/same"

    def __call__(self, words):
        return np.ones((len(words), 2))


spacy.registry.misc.register("tests.SameVectors.v1", func=lambda: SameVectors())
spacy.registry.misc.register("tests.NotVectors.v1", func=lambda: {"dog": [1.0]})


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"method": "relation-coverage"}, "Did you mean 'relation_coverage'"),
        ({"hook": "yes"}, "true or false"),
        ({"vectors": "glove"}, "@misc"),
        ({"vectors": {"@misc": "tests.NotVectors.v1"}}, "needs a `name`"),
        ({"aligned": {"synonym": []}}, "Did you mean 'synonyms'"),
        ({"relation_coverage": 3}, "must be a dict"),
        ({"relation_coverage": {"weight": {}}}, "Did you mean 'weights'"),
        ({"relation_coverage": {"weights": {"agent": "8"}}}, "weights.agent must be a number"),
        ({"relation_coverage": {"weights": {"agent": -1}}}, "0 or more"),
        ({"relation_coverage": {"different_name": 7}}, "from 0 to 1"),
        ({"relation_coverage": {"expand_words": 1}}, "true or false"),
        ({"grammar_matrix": {"links": "S"}}, "must be a list"),
        ({"grammar_matrix": {"links": ["S", 1]}}, "must be a string"),
    ],
)
def test_a_wrong_setting_fails_at_once(config, message):
    with pytest.raises(SettingsError, match=message):
        spacy.blank("en").add_pipe("struct_sim", config=config)


def test_an_unknown_links_parser_fails_at_once():
    with pytest.raises(SettingsError, match="'link_grammar'"):
        spacy.blank("en").add_pipe("struct_links", config={"parser": "lg"})


def test_blocks_are_laid_over_the_defaults(make_nlp):
    nlp = make_nlp(relation_coverage={"weights": {"on": 2}})
    weights = nlp.get_pipe("struct_sim").scorer.settings.blocks["relation_coverage"]["weights"]
    assert (weights["on"], weights["agent"]) == (2, 8)


def test_defaults_spelled_out_are_the_same_settings(make_nlp, nlp):
    spelled = make_nlp(relation_coverage={"different_name": 0.7, "weights": {"is": 4}}, hook=False)
    assert 0 < spelled(TEXTS[0])._.struct_similarity(nlp(TEXTS[1])) < 1


def test_the_hook_can_be_off(make_nlp, nlp):
    quiet = make_nlp(hook=False)
    for doc in (quiet(TEXTS[0]), quiet.get_pipe("struct_sim")(nlp(TEXTS[0]))):
        assert not doc.user_hooks
        assert not doc.user_span_hooks


def test_the_link_selection_is_the_docs_too(make_nlp):
    doc = make_nlp(grammar_matrix={"links": ["S"]})(TEXTS[0])
    assert [(link.label, link.left.text) for link in doc._.struct_links] == [("Ss", "dog")]


@pytest.mark.parametrize("factory", ["struct_sim", "struct_drs", "struct_links"])
def test_a_pipeline_must_parse_english(factory):
    with pytest.raises(SettingsError, match="English only"):
        spacy.blank("de").add_pipe(factory)
    blank = spacy.blank("en")
    blank.add_pipe(factory)
    with pytest.raises(InputError, match="en_core_web_sm"):
        list(blank.pipe(TEXTS))


def test_a_doc_must_be_parsed_english(nlp):
    with pytest.raises(InputError, match="no dependency parse"):
        nlp(TEXTS[0]).similarity(nlp.make_doc(TEXTS[1]))
    with pytest.raises(InputError, match="English only"):
        nlp(TEXTS[0]).similarity(spacy.blank("de")("Der Hund"))


def test_spacys_error_handler_is_obeyed():
    blank = spacy.blank("en")
    blank.add_pipe("struct_sim")
    blank.set_error_handler(spacy.util.ignore_error)
    assert [doc.text for doc in blank.pipe(["not parsed", ""])] == [""]


def test_missing_vectors_name_the_fix(make_nlp):
    with pytest.raises(SettingsError, match="en_core_web_lg"):
        make_nlp(vectors=SPACY_VECTORS)(TEXTS[0])
    a, b = make_nlp(vectors=SPACY_VECTORS, method="grammar_matrix").pipe(TEXTS)
    assert a.similarity(b) > 0


def test_spacys_vectors_may_arrive_after_the_component(tmp_path):
    nlp = spacy_structsim.load(method="relation_coverage", vectors=SPACY_VECTORS)
    nlp.vocab.set_vector("dog", np.array([1.0, 0.0], "f"))
    nlp.vocab.set_vector("cat", np.array([0.6, 0.8], "f"))
    nlp.to_disk(tmp_path)
    for pipeline in (nlp, spacy.load(tmp_path)):
        a, b = pipeline.pipe(TEXTS)
        assert a.similarity(b) == pytest.approx((1 + 0.6) / 2)


def test_a_user_can_register_vectors(make_nlp):
    nlp = make_nlp(method="relation_coverage", vectors={"@misc": "tests.SameVectors.v1"})
    a, b = (doc.copy() for doc in nlp.pipe(TEXTS))
    assert a.similarity(b) == pytest.approx(1)


def test_vectors_named_by_a_doc_are_never_opened(nlp, plain_nlp, tmp_path):
    (tmp_path / "v.txt").write_text("dog 1 0\n")
    doc = nlp(TEXTS[0])
    settings = json.loads(doc.user_data[KEY]["settings"])
    doc.user_data[KEY]["settings"] = json.dumps({**settings, "vectors": str(tmp_path / "v.txt")})
    with pytest.raises(SettingsError, match="no component in this process"):
        doc.similarity(plain_nlp(TEXTS[1]))
    doc.user_data[KEY]["settings"] = "{"
    with pytest.raises(InputError, match="struct_sim component again"):
        doc.similarity(plain_nlp(TEXTS[1]))


class WeightsFromFile(MethodEntry):
    def load(self):
        def build(vectors, *, weights="paper"):
            return RelationCoverage(vectors, weights={} if weights == "paper" else weights)

        return build


@pytest.fixture
def weights_file(monkeypatch, tmp_path):
    entry = WeightsFromFile(*METHODS["relation_coverage"][:3], {"weights": ("paper",)})
    monkeypatch.setitem(METHODS, "relation_coverage", entry)
    path = tmp_path / "weights.json"
    path.write_text('{"agent": 1, "compound": 1, "on": 98}')
    return path


def test_a_file_that_a_setting_names_is_saved_with_the_pipeline(make_nlp, weights_file, tmp_path):
    texts = ["The dog sleeps on a mat.", "The dog sleeps."]
    nlp = make_nlp(method="relation_coverage", relation_coverage={"weights": str(weights_file)})
    a, b = nlp.pipe(texts)
    assert a._.struct_coverage(b) < 0.6
    assert weights_file.name not in a.user_data[KEY]["settings"]
    nlp.to_disk(tmp_path / "saved")
    weights_file.unlink()
    loaded = spacy.load(tmp_path / "saved").get_pipe("struct_sim")
    for component in (loaded, pickle.loads(pickle.dumps(loaded))):
        assert component.compare(a, b).score == a.similarity(b)
    with pytest.raises(SettingsError, match="'paper' or a JSON file"):
        make_nlp(method="relation_coverage", relation_coverage={"weights": str(weights_file)})(
            texts[0]
        )
    with pytest.raises(InputError, match="format 1"):
        loaded.from_bytes(b'{"format": 2, "files": {}}')


def test_a_file_named_by_a_doc_is_never_opened(nlp, plain_nlp, weights_file):
    doc = nlp(TEXTS[0])
    settings = json.loads(doc.user_data[KEY]["settings"])
    settings["blocks"] = {"relation_coverage": {"weights": str(weights_file)}}
    doc.user_data[KEY]["settings"] = json.dumps(settings)
    with pytest.raises(SettingsError, match="no component in this process"):
        doc.similarity(plain_nlp(TEXTS[1]))


def test_load_is_lean_and_keeps_saved_settings(tmp_path):
    nlp = spacy_structsim.load(relation_coverage={"different_name": 0.5})
    assert "ner" not in nlp.component_names
    nlp.to_disk(tmp_path)
    component = spacy_structsim.load(tmp_path, method="grammar_matrix").get_pipe("struct_sim")
    assert component.method == "grammar_matrix"
    assert component.scorer.settings.blocks == {"relation_coverage": {"different_name": 0.5}}


def test_load_names_the_fix(tmp_path):
    for name in ("en_core_web_xl", "numpy", ""):
        with pytest.raises(MissingDependencyError, match="spacy download"):
            spacy_structsim.load(name)
    with pytest.raises(SettingsError, match="Did you mean 'method'"):
        spacy_structsim.load(metod="grammar_matrix")
    with pytest.raises(ArgumentTypeError, match="add_pipe"):
        spacy_structsim.load(spacy.blank("en"))
    spacy.blank("en").to_disk(tmp_path)
    with pytest.raises(SettingsError, match="no parser"):
        spacy_structsim.load(tmp_path)


def test_every_export_exists():
    assert all(callable(getattr(spacy_structsim, name)) for name in spacy_structsim.__all__)
    assert not hasattr(spacy_structsim, "nothing")


def test_the_version_is_the_distributions():
    assert spacy_structsim.__version__ == version("spacy-structsim")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"synonyms": [["a", "b"]]}, "Write aligned={'synonyms'"),
        ({"aligned": {"synonyms": [{"a", "b"}]}}, "aligned must be plain data"),
        ({"aligned": {"weights": "v0"}}, "Cannot read 'v0'"),
        ({"relation_coverage": {"weights": {"Agent": 1}}}, "write 'agent'"),
        ({"relation_coverage": {"other_weight": 1e308}}, "at most"),
    ],
)
def test_load_refuses_a_wrong_setting_at_once(settings, message):
    with pytest.raises(SettingsError, match=message):
        spacy_structsim.load(**settings)


def test_load_takes_paths_and_numpy_numbers(tmp_path):
    path = tmp_path / "vectors.txt"
    path.write_text("dog 1 0\ncat 0.6 0.8\n")
    nlp = spacy_structsim.load(
        method="relation_coverage",
        vectors={"@misc": "structsim.GensimVectors.v1", "path": path},
        relation_coverage={"other_weight": np.float32(2)},
    )
    a, b = nlp.pipe(TEXTS)
    assert a.similarity(b) == pytest.approx((1 + 0.6) / 2)


def test_a_missing_folder_is_not_a_download(tmp_path):
    with pytest.raises(MissingDependencyError, match="no saved pipeline at"):
        spacy_structsim.load(tmp_path / "gone")


def test_a_bad_doc_in_a_batch_costs_only_itself(make_nlp):
    nlp = make_nlp()
    sim = nlp.get_pipe("struct_sim")
    docs = list(nlp.pipe(["Dogs bark.", "Cats purr."], disable=["struct_sim"]))
    failed = []
    sim.set_error_handler(lambda name, component, bad, error: failed.extend(bad))
    unparsed = nlp.make_doc("No parse here.")
    assert list(sim.pipe([docs[0], unparsed, docs[1]])) == docs
    assert failed == [unparsed]
    assert all("structure" in doc.user_data["spacy_structsim"] for doc in docs)


def test_a_users_own_stream_is_not_held_back_but_spacys_batches_stay_batches(make_nlp):
    nlp, seen = make_nlp(), []

    def stream():
        for text in ("Dogs bark.", "Cats purr."):
            seen.append(nlp(text, disable=["struct_sim"]))
            yield seen[-1]

    next(nlp.get_pipe("struct_sim").pipe(stream()))
    assert len(seen) == 1
    seen.clear()
    next(nlp.pipe(stream()))
    assert "spacy_structsim" in seen[1].user_data
