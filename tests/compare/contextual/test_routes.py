"""Settings, and every way for a Doc or a pipeline to travel."""

import importlib
import json
import pickle
import subprocess
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import spacy
from spacy.cli.package import package
from spacy.tokens import Doc, DocBin

import spacy_structsim as structsim
from spacy_structsim import StructSimError, StructSimWarning
from spacy_structsim.models.encoder import OnnxEncoder
from tests.compare.contextual.own_models import FORGOT, LETTERS, REMEMBER, counted

ROUTES = {
    "pickle": lambda doc: pickle.loads(pickle.dumps(doc)),
    "copy": Doc.copy,
    "bytes": lambda doc: Doc(doc.vocab).from_bytes(doc.to_bytes()),
    "DocBin": lambda doc: next(DocBin(store_user_data=True, docs=[doc]).get_docs(doc.vocab)),
}


@pytest.fixture(scope="module")
def judged(make_nlp):
    return make_nlp(method="contextual")


def score(nlp):
    return nlp(FORGOT).similarity(nlp(REMEMBER))


@pytest.fixture(scope="module")
def expected(judged):
    return pytest.approx(score(judged), abs=1e-5)


def python(code):
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_extensions_and_a_method_for_one_call(judged, nlp, expected):
    a, b = judged(FORGOT), judged(REMEMBER)
    assert a._.struct_similarity(b) == expected != score(nlp)
    assert a._.struct_coverage(b) == pytest.approx(a._.struct_compare(b).coverage[0], abs=1e-5)
    assert nlp(FORGOT)._.struct_similarity(nlp(REMEMBER), "contextual") == expected


@pytest.mark.parametrize("route", ROUTES)
def test_a_doc_keeps_its_method(judged, expected, route):
    a, b = (ROUTES[route](judged(text)) for text in (FORGOT, REMEMBER))
    assert a._.struct_similarity(b) == expected


def test_docs_from_other_processes(judged, expected):
    a, b = judged.pipe([FORGOT, REMEMBER], n_process=2, batch_size=1)
    assert a._.struct_similarity(b) == expected


def test_threads_share_a_pipeline(judged, expected):
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(score, [judged] * 8)) == [expected] * 8


def test_a_pickled_component_holds_no_weights_of_the_models(judged, plain_nlp, expected):
    data = pickle.dumps(judged.get_pipe("struct_sim"))
    assert len(data) < len(pickle.dumps(plain_nlp)) + 100_000
    assert pickle.loads(data).compare(judged(FORGOT), judged(REMEMBER)).score == expected


def test_a_saved_pipeline_is_packaged_and_loads(judged, expected, tmp_path, monkeypatch):
    judged.to_disk(tmp_path / "saved")
    saved = json.loads((tmp_path / "saved/struct_sim/files.json").read_bytes())
    assert saved["models"]["contextual.encoder"] == OnnxEncoder().digest
    package(tmp_path / "saved", tmp_path, name="judging", version="1.0.0", create_sdist=False)
    monkeypatch.syspath_prepend(folder := tmp_path / "en_judging-1.0.0")
    (folder / "en_judging" / "meta.json").write_bytes((folder / "meta.json").read_bytes())
    with warnings.catch_warnings():
        warnings.simplefilter("error", StructSimWarning)
        assert score(importlib.import_module("en_judging").load()) == expected


def test_another_model_under_the_same_name_is_noticed(make_nlp, tmp_path, monkeypatch):
    nlp = make_nlp(method="contextual", contextual=LETTERS)
    nlp.to_disk(tmp_path / "pipeline")
    index = structsim.Index(nlp)
    index.add([FORGOT])
    index.to_disk(tmp_path / "index")
    monkeypatch.setenv("LETTERS_DIGEST", "second")
    with pytest.warns(StructSimWarning, match=r"another model for contextual\.encoder"):
        assert score(structsim.load(tmp_path / "pipeline")) == pytest.approx(score(nlp))
    with pytest.raises(StructSimError, match=r"contextual\.encoder"):
        structsim.Index.from_disk(tmp_path / "index", nlp)


def test_the_config_spells_out_the_defaults(judged):
    path = Path(__file__).parents[3] / "configs" / "contextual.cfg"
    config = spacy.util.load_config(path)["components"]["struct_sim"]
    component = judged.create_pipe(config.pop("factory"), config=config)
    assert component.scorer.settings == judged.get_pipe("struct_sim").scorer.settings


def test_providers_reach_the_runtime(make_nlp, expected):
    def using(provider):
        encoder = {"@misc": "structsim.OnnxEncoder.v1", "providers": [provider]}
        return make_nlp(method="contextual", contextual={"encoder": encoder})

    assert score(using("CPUExecutionProvider")) == expected
    with pytest.raises(StructSimError, match="install a build of ONNX Runtime"):
        using("AbacusExecutionProvider")


@pytest.mark.parametrize(
    ("block", "message"),
    [
        ({"encoder": None}, r"contextual\.encoder must be"),
        ({"judge": 3}, r"contextual\.judge must be"),
        ({"judge": {"@misc": "tests.Letters.v1"}}, "the method of Judge"),
        ({"judge": "./no such folder"}, "neither a folder nor a name"),
        ({"weights": "v9"}, "'v1' or a JSON file"),
        ({"jugde": None}, "Did you mean 'judge'"),
    ],
)
def test_a_bad_setting_names_the_fix(block, message):
    with pytest.raises(StructSimError, match=message):
        spacy.blank("en").add_pipe("struct_sim", config={"contextual": block}).initialize()


def test_a_judge_must_give_probabilities(make_nlp):
    with pytest.raises(StructSimError, match="three probabilities"):
        score(counted(make_nlp, says=[2.5, -1.0]))


def test_a_folder_that_a_doc_names_is_not_opened(judged, tmp_path):
    doc = judged(FORGOT)
    record = doc.user_data["spacy_structsim"]
    settings = json.loads(record["settings"])
    settings["blocks"] = {"contextual": {"encoder": str(tmp_path)}}
    record["settings"] = json.dumps(settings, sort_keys=True)
    stored = ROUTES["bytes"](doc)
    with pytest.raises(StructSimError, match="no component in this process has loaded"):
        stored._.struct_similarity(stored[:2])


def test_a_large_indexs_graph_may_be_loaded_before_the_models():
    printed = python(
        "import spacy_structsim as s\n"
        "from spacy_structsim.jobs.corpus.neighbours import new_graph\n"
        "nlp = s.load(method='contextual', contextual={'judge': None})\n"
        "new_graph(384)\n"
        "print(nlp('Ann paid Bo.')._.struct_compare(nlp('Bo paid Ann.')).verdict)"
    )
    assert printed == "different\n"


def test_aligned_imports_no_model_code():
    printed = python(
        "import sys, spacy_structsim as s\n"
        "nlp = s.load()\n"
        "list(s.score(nlp, ['Ann paid.'], ['Bo paid.']))\n"
        "theirs = ('onnx', 'spacy_structsim.models', 'spacy_structsim.compare.contextual')\n"
        "print([name for name in sys.modules if name.startswith(theirs)])\n"
    )
    assert printed == "[]\n"
