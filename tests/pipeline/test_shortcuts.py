"""`load` makes spaCy's components faster, and they must give what they gave before."""

import json
import pickle
from pathlib import Path

import numpy as np
import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.pipeline import AttributeRuler
from spacy.tokens import Doc
from spacy.vocab import Vocab
from threadpoolctl import threadpool_info, threadpool_limits

import spacy_structsim
from spacy_structsim.compare.aligned.weights import shipped_weights
from spacy_structsim.pipeline import shortcuts
from spacy_structsim.pipeline.blas import TiledOps
from spacy_structsim.pipeline.shortcuts import MaskRuler, MemoLemmatizer

CASES = Path(__file__).parents[2] / "benchmarks" / "cases" / "dev.jsonl"
ODD = [
    "I ain't gonna go, and y'all can't make me.  There's nothin' doin'!\n\nWe're gon",
    "Geese and mice were better than the worst wolves; she'd have lain there.",
    " \n",
    "",
]
TEXTS = ODD + [json.loads(line)["same"] for line in CASES.read_text("utf-8").splitlines()]


def annotations(docs):
    return [
        [(t.text, t.tag_, t.pos_, str(t.morph), t.lemma_, t.norm_, t.dep_, t.head.i) for t in doc]
        for doc in docs
    ]


@pytest.fixture(scope="module")
def fast():
    with threadpool_limits(1):
        return spacy_structsim.load()


@pytest.fixture(scope="module")
def expected(plain_nlp):
    return annotations(plain_nlp.pipe(TEXTS))


def test_real_text_is_annotated_as_by_spacy(fast, expected):
    assert annotations(fast.pipe(TEXTS)) == expected
    assert annotations(map(fast, ODD)) == expected[: len(ODD)]
    assert fast.get_pipe("attribute_ruler")._masks.columns, "it fell back to the matcher"
    assert isinstance(fast.get_pipe("lemmatizer"), MemoLemmatizer)
    assert not fast.get_pipe("tok2vec").model.ops.use_blis


def test_a_saved_pipeline_has_spacys_own_components(fast, expected, tmp_path):
    fast.to_disk(tmp_path)
    again = spacy.load(tmp_path)
    assert type(again.get_pipe("attribute_ruler")) is AttributeRuler
    assert annotations(again.pipe(TEXTS[:20])) == expected[:20]


def test_pickles_and_processes(fast, expected):
    fast(ODD[0])
    copy = pickle.loads(pickle.dumps(fast))
    assert annotations(copy.pipe(TEXTS[:20])) == expected[:20]
    assert not copy.get_pipe("tok2vec").model.ops.use_blis
    assert annotations(fast.pipe(TEXTS[:20], n_process=2, batch_size=5)) == expected[:20]


def test_memory_zones_and_full_caches(fast, plain_nlp, monkeypatch):
    monkeypatch.setattr(shortcuts, "_CAPACITY", 30)
    texts = [f"The zorb{c}les were blick{c}ing two glorp{c}ies." for c in "bcdfghjklmnp"]
    for text in [*texts, texts[-1], *texts]:
        with fast.memory_zone():
            assert annotations([fast(text)]) == annotations([plain_nlp(text)])
    assert len(fast.get_pipe("lemmatizer").cache) < 40
    assert len(fast.get_pipe("attribute_ruler")._masks.columns["lower_"]) <= 30


def test_a_host_with_several_blas_threads_keeps_them_and_gets_the_same_parse(plain_nlp):
    with threadpool_limits(2):
        before = threadpool_info()
        if not any(library["user_api"] == "blas" for library in before):
            pytest.skip("this BLAS does not tell its threads")
        nlp = spacy_structsim.load()
        text = "The dog that Ann bought barked at the postman."
        assert nlp(text).to_json()["tokens"] == plain_nlp(text).to_json()["tokens"]
        assert threadpool_info() == before
    assert type(pickle.loads(pickle.dumps(nlp)).get_pipe("tok2vec").model.ops) is TiledOps


@pytest.mark.parametrize("trans1", [False, True])
@pytest.mark.parametrize("trans2", [False, True])
@pytest.mark.parametrize(
    ("rows", "depth", "columns"), [(0, 3, 2), (1, 1, 1), (32, 288, 64), (17, 576, 50), (3, 2000, 5)]
)
def test_tiles_give_the_whole_product(rows, depth, columns, trans1, trans2):
    random = np.random.default_rng(0)
    a, b = random.random((rows, depth), np.float32), random.random((depth, columns), np.float32)
    x, y = a.T.copy() if trans1 else a, b.T.copy() if trans2 else b
    product = TiledOps().gemm(x, y, trans1=trans1, trans2=trans2)
    assert product.flags.c_contiguous
    np.testing.assert_allclose(product, a @ b, rtol=1e-4, strict=True)


def test_spacys_parts_are_left_alone_on_request():
    with threadpool_limits(1):
        nlp = spacy_structsim.load(shortcuts=False)
    assert type(nlp.get_pipe("attribute_ruler")) is AttributeRuler
    assert not isinstance(nlp.get_pipe("lemmatizer"), MemoLemmatizer)
    assert nlp.get_pipe("tok2vec").model.ops.use_blis
    assert nlp("Ann paid Bo.").similarity(nlp("Bo was paid by Ann.")) > 0.9


@pytest.mark.parametrize("disabled", [False, True])
def test_a_saved_component_is_found_under_any_name(make_nlp, tmp_path, disabled):
    nlp = make_nlp(hook=False)
    nlp.rename_pipe("struct_sim", "sim")
    if disabled:
        nlp.disable_pipe("sim")
    nlp.to_disk(tmp_path)
    again = spacy_structsim.load(tmp_path, method="grammar_matrix")
    assert again.component_names == again.pipe_names == nlp.component_names
    assert (again.get_pipe("sim").method, again.get_pipe("sim").hook) == ("grammar_matrix", False)
    assert next(spacy_structsim.score(again, ["A dog ran."], ["A cat ran."])).verdict is None


WORDS, TAGS = st.sampled_from(["a", "A", "b", "ab", " "]), st.sampled_from(["NN", "VB", ""])


def conditions(values):
    lists = st.lists(values, max_size=3)
    return values | st.one_of(
        st.fixed_dictionaries({name: value})
        for name, value in {"IN": lists, "NOT_IN": lists, "REGEX": st.just("^a|B")}.items()
    )


TOKENS = st.fixed_dictionaries(
    {},
    optional={
        "ORTH": conditions(WORDS),
        "LOWER": conditions(WORDS),
        "TAG": conditions(TAGS),
        "IS_SPACE": st.booleans(),
    },
)
RULES = st.fixed_dictionaries(
    {
        "patterns": st.lists(st.lists(TOKENS, min_size=1, max_size=2), min_size=1, max_size=2),
        "attrs": st.dictionaries(st.sampled_from(["LEMMA", "TAG"]), st.sampled_from(["x", "NN"])),
        "index": st.sampled_from([0, -1]),
    }
)
UNSUPPORTED = [[{"LOWER": "a", "OP": "+"}], [{"LENGTH": 2}], [{"LOWER": {"FUZZY1": "ab"}}]]


@settings(max_examples=150, deadline=None, derandomize=True)
@given(
    st.lists(RULES, min_size=1, max_size=4),
    st.lists(st.sampled_from(UNSUPPORTED), max_size=1),
    st.lists(st.tuples(WORDS, TAGS), min_size=1, max_size=8),
)
def test_any_rules_added_at_any_time_act_as_in_spacy(rules, unsupported, tokens):
    vocab = Vocab(lex_attr_getters=spacy.util.get_lang_class("en").Defaults.lex_attr_getters)
    words, tags = map(list, zip(*tokens, strict=True))
    rulers = AttributeRuler(vocab), MaskRuler(vocab)
    for rule in rules + [{"patterns": [p], "attrs": {"LEMMA": "odd"}} for p in unsupported]:
        for ruler in rulers:
            ruler.add(**rule)
        theirs, ours = annotations(ruler(Doc(vocab, words, tags=tags)) for ruler in rulers)
        assert ours == theirs


def test_new_settings_keep_saved_weights_whose_file_is_gone(make_nlp, tmp_path):
    path = tmp_path / "weights.json"
    path.write_text(json.dumps(shipped_weights("v1").to_dict()))
    nlp = make_nlp(aligned={"weights": str(path)})
    nlp.to_disk(tmp_path / "saved")
    path.unlink()
    again = spacy_structsim.load(tmp_path / "saved", aligned={"synonyms": [["dog", "glorp"]]})
    old, new = (n.get_pipe("struct_sim").scorer.settings.blocks["aligned"] for n in (nlp, again))
    assert new == {**old, "synonyms": [["dog", "glorp"]]}
