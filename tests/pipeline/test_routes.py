"""Scores must survive every route by which a Doc or a pipeline is copied or changed."""

import multiprocessing
import pickle
import subprocess
import sys

import pytest
import spacy
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from spacy_structsim.errors import InputError, SettingsError
from spacy_structsim.pipeline import storage

TEXTS = ["The dog bit the man.", "The man bit the dog in New York."]
SETTINGS = {"method": "relation_coverage", "relation_coverage": {"different_name": 0.1}}


@pytest.fixture(scope="module")
def strict(make_nlp):
    return make_nlp(**SETTINGS)


@pytest.fixture(scope="module")
def expected(strict, nlp):
    score = score_of(strict.pipe(TEXTS))
    a, b = nlp.pipe(TEXTS)
    for method in ("aligned", "relation_coverage"):
        assert score != pytest.approx(a._.struct_similarity(b, method), abs=1e-4)
    return pytest.approx(score)


def score_of(docs):
    a, b = docs
    return a._.struct_similarity(b)


def through_docbin(docs, vocab, **options):
    return list(DocBin().from_bytes(DocBin(docs=docs, **options).to_bytes()).get_docs(vocab))


def triples(text):
    return [(r.name, r.head.text, r.dependent.text) for r in text._.struct_relations]


def forbid_deriving(monkeypatch):
    for name in ("_derive_structures", "_derive_linkage"):
        monkeypatch.setattr(storage, name, lambda x, *_: x and pytest.fail("derived again"))


def run_python(code, *args):
    done = subprocess.run([sys.executable, "-c", code, *args], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_a_saved_pipeline_loads_in_a_process_that_never_imports_us(strict, expected, tmp_path):
    strict.to_disk(tmp_path)
    code = (
        "import logging, spacy, sys; a, b = spacy.load(sys.argv[1]).pipe(sys.argv[2:]);"
        "print(a.similarity(b)); assert not logging.root.handlers;"
        "assert not {'wordllama', 'gensim', 'nltk'} & set(sys.modules)"
    )
    assert float(run_python(code, tmp_path, *TEXTS)) == expected


def test_the_entry_point_imports_next_to_nothing():
    code = (
        "import spacy, sys; before = set(sys.modules); import spacy_structsim; "
        "print(*set(sys.modules) - before); spacy.blank('en'); "
        "print(*(name for name in sys.modules if name.startswith('spacy_structsim')))"
    )
    added = set(run_python(code).split())
    ours = {name for name in added if name.startswith("spacy_structsim")}
    parts = "errors startup pipeline pipeline.factories pipeline.extensions pipeline.settings"
    assert ours == {"spacy_structsim", *(f"spacy_structsim.{part}" for part in parts.split())}
    assert {name.partition(".")[0] for name in added - ours} <= sys.stdlib_module_names


def test_a_pipeline_goes_through_bytes(strict, expected):
    copy = spacy.util.load_model_from_config(strict.config).from_bytes(strict.to_bytes())
    assert score_of(copy.pipe(TEXTS)) == expected


@pytest.mark.parametrize("start", ["fork", "spawn"])
def test_workers_do_the_deriving(make_nlp, expected, monkeypatch, start):
    if start not in multiprocessing.get_all_start_methods():
        pytest.skip(f"no {start} on this system")
    monkeypatch.setattr(spacy.language, "mp", multiprocessing.get_context(start))
    nlp = make_nlp({"struct_drs": {}, "struct_links": {}, "struct_sim": SETTINGS})
    docs = list(nlp.pipe(TEXTS, n_process=2, batch_size=1))
    forbid_deriving(monkeypatch)
    assert score_of(docs) == expected
    assert docs[0]._.struct_links
    assert docs[0].similarity(docs[1]) == docs[0][:].similarity(docs[1][:]) == expected


@pytest.mark.parametrize(
    "route",
    [
        lambda doc: Doc(doc.vocab).from_bytes(doc.to_bytes()),
        lambda doc: through_docbin([doc], Vocab(), store_user_data=True)[0],
        lambda doc: doc.copy(),
    ],
    ids=["bytes", "DocBin", "copy"],
)
def test_copies_keep_settings_and_structure(strict, expected, monkeypatch, route):
    docs = list(strict.pipe(TEXTS))
    forbid_deriving(monkeypatch)
    copies = list(map(route, docs))
    assert score_of(copies) == expected
    assert triples(copies[1]) == triples(docs[1])


def test_pickled_docs_keep_their_hook_in_a_new_process(strict, expected, tmp_path):
    (tmp_path / "docs").write_bytes(pickle.dumps(list(strict.pipe(TEXTS))))
    code = "import pickle, sys; a, b = pickle.load(open(sys.argv[1], 'rb')); print(a.similarity(b))"
    assert float(run_python(code, tmp_path / "docs")) == expected


def test_a_doc_without_settings_takes_the_others_or_the_defaults(strict, nlp, expected):
    a, b = strict.pipe(TEXTS)
    bare = through_docbin([a, b], strict.vocab)
    assert score_of([a, bare[1]]) == score_of([bare[0], b]) == expected
    assert score_of([a[:].as_doc(), b]) == expected
    assert score_of(bare) == pytest.approx(score_of(nlp.pipe(TEXTS)))
    assert not bare[0].user_data


def test_two_pipelines_keep_their_own_settings(strict, nlp, expected):
    ours, theirs = list(strict.pipe(TEXTS)), list(nlp.pipe(TEXTS))
    assert score_of(ours) == expected != score_of(theirs)
    with pytest.raises(SettingsError, match=r"different settings.*\.compare\(a, b\)"):
        ours[0].similarity(theirs[1])
    assert strict.get_pipe("struct_sim").compare(*theirs).score == expected
    assert score_of(theirs) != expected


def test_retokenizing_derives_again(make_nlp):
    nlp = make_nlp({"struct_drs": {}, "struct_links": {}, "struct_sim": {}})
    doc, other = nlp("The old dog bit the man."), nlp(TEXTS[1])
    before = doc.similarity(other)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:3])
    (fresh,) = through_docbin([doc], doc.vocab)
    assert ("agent", "bit", "The old dog") in triples(doc) == triples(fresh)
    assert repr(doc._.struct_links) == repr(fresh._.struct_links)
    assert doc.similarity(other) == fresh._.struct_similarity(other) == pytest.approx(before)
    assert doc[:1] in [match.a for match in doc._.struct_compare(other).matches]


def test_editing_the_parse_derives_again(nlp):
    doc = nlp(TEXTS[0])
    assert ("agent", "bit", "dog") in triples(doc)
    doc[1].dep_, doc[4].dep_ = "dobj", "nsubj"
    assert ("agent", "bit", "man") in triples(doc)


@pytest.mark.filterwarnings("ignore:.*W102")
def test_as_doc_and_from_docs_derive_again(strict):
    a, b = strict.pipe(TEXTS)
    joined = strict.get_pipe("struct_sim")(Doc.from_docs([a, b]))
    record = dict(joined.user_data[storage.KEY])
    second = joined[len(a) :].as_doc(copy_user_data=True)
    assert triples(second) == triples(b)
    assert triples(strict.get_pipe("struct_sim")(second)) == triples(b)
    assert joined.user_data[storage.KEY] == record


def test_structure_stored_by_other_rules_is_ignored(nlp):
    doc = nlp(TEXTS[0])
    copy = doc.copy()
    copy.user_data[storage.KEY].update(rules=0, structure="unreadable")
    assert triples(copy) == triples(doc)


def test_a_record_in_another_format_is_refused_and_kept(nlp):
    doc = nlp(TEXTS[0])
    doc.user_data[storage.KEY] = {"format": 99}
    with pytest.raises(InputError, match="Upgrade"):
        nlp.get_pipe("struct_sim")(doc)
    assert doc.user_data[storage.KEY] == {"format": 99}


def test_scores_are_the_same_in_each_memory_zone():
    nlp = spacy.load("en_core_web_sm", exclude=["ner"])
    nlp.add_pipe("struct_sim")
    scores = []
    for _ in range(2):
        with nlp.memory_zone():
            scores.append(score_of(nlp.pipe(["A quokka nibbled it.", "A wombat nibbled it."])))
    assert 0 < scores[0] == scores[1] < 1


@pytest.mark.parametrize(
    ("components", "stored"),
    [
        ({"struct_drs": {}}, {"structure"}),
        ({"struct_links": {}}, {"links"}),
        ({"struct_sim": {}}, {"structure", "settings"}),
        ({"struct_sim": {"method": "relation_coverage"}}, {"structure", "settings"}),
        ({"struct_sim": {"method": "grammar_matrix"}}, {"links", "settings"}),
    ],
)
def test_a_component_stores_only_what_it_needs(make_nlp, components, stored):
    doc = make_nlp(components)(TEXTS[0])
    assert list(doc.user_data) == [storage.KEY]
    assert doc.user_data[storage.KEY].keys() & {"structure", "links", "settings"} == stored
    assert doc._.struct_links
    assert doc._.struct_relations
