"""`nlp(a).similarity(nlp(b))` must be right however the texts were typed, and on any route."""

import gc
import json
import pickle
import random
import weakref
from pathlib import Path

import pytest
import spacy
from spacy.language import Language
from spacy.tokens import Doc, DocBin, Token
from spacy.vocab import Vocab

from spacy_structsim import clean, score
from spacy_structsim.errors import InputError
from spacy_structsim.pipeline.passage import DocPassage
from spacy_structsim.pipeline.storage import KEY

CASES = Path(__file__).parents[2] / "benchmarks" / "cases" / "dev.jsonl"
TEXTS = ["Ann didn't pay the old bill of 500 euros.", "The bill of 50 euros was paid by Ann."]
MESSY = [
    " Ann  didn’t pay the\nold bill of\xa0500\teuros. ",
    "The bill  of 50 euros was paid by Ann.",
]
GAPS = ["  ", "\xa0", "\t", "\n", "\r\n", " \n "]


@Language.factory("test_witness")
class Witness:
    """Notes each text that passes, and marks its tokens."""

    def __init__(self, nlp, name):
        self.seen = []
        Token.set_extension("witnessed", default=False, force=True)

    def __call__(self, doc):
        self.seen.append(doc.text)
        for token in doc:
            token._.witnessed = True
        return doc


@pytest.fixture(scope="module")
def expected(nlp):
    return pytest.approx(similarity(nlp.pipe(TEXTS)))


def similarity(docs):
    a, b = docs
    return a.similarity(b)


def mess_up(text, rng):
    words = text.replace("'", "’").split(" ")
    at = rng.randrange(1, len(words))
    text = " ".join(words[:at]) + rng.choice(GAPS) + " ".join(words[at:])
    return rng.choice(["", " "]) + text + rng.choice(["", " ", "\n"])


def findings(a, b):
    found = a._.struct_compare(b)
    places = [(x.kind, *(clean(str(y or "")).text for y in (x.a, x.b))) for x in found.differences]
    return round(found.score, 6), found.verdict, places


def test_spacing_and_quotes_change_nothing(nlp):
    rng = random.Random(0)
    rows = rng.sample([json.loads(x) for x in CASES.read_text("utf-8").splitlines()], 30)
    rows = [[x for x in row.values() if isinstance(x, str) and " " in x][:2] for row in rows]
    texts = [text for row in rows for text in row]
    messy = [mess_up(text, rng) for text in texts]
    tidy, docs = list(nlp.pipe(texts)), list(nlp.pipe(messy))
    assert [doc.text for doc in docs] == messy
    assert list(map(findings, docs[::2], docs[1::2])) == list(map(findings, tidy[::2], tidy[1::2]))
    jobs = [pair.score for pair in score(nlp, messy[::2], messy[1::2])]
    assert nlp.get_pipe("struct_sim").paired(docs[::2], docs[1::2]) == pytest.approx(jobs)


def test_the_doc_keeps_its_parse_and_results_are_on_its_tokens(nlp, plain_nlp):
    a, b = nlp.pipe(MESSY)
    assert a.to_json()["tokens"] == plain_nlp(MESSY[0]).to_json()["tokens"]
    found = a._.struct_compare(b)
    (number,) = (x for x in found.differences if x.kind == "number")
    assert (number.a.text, number.b.text) == ("500\teuros", "50 euros")
    assert found.a.doc is number.a.doc is a


def test_spans(nlp):
    def sentences(text, word):
        doc = nlp(text)
        at = next(token.i for token in doc if token.text == word)
        return doc[:at], doc[at:]

    messy, tidy = sentences("\n\n".join(MESSY), "The"), sentences(" ".join(TEXTS), "The")
    assert findings(*messy) == findings(*tidy)
    doc = messy[0].doc
    assert doc[:1]._.struct_compare(doc[3:3]).score == 1  # both are blank
    assert nlp(" \n")._.struct_compare(doc).differences[0].b.text == doc.text.strip()


def test_merged_tokens_in_a_text_that_needs_cleaning(make_nlp):
    nlp = make_nlp({"merge_noun_chunks": {}, "struct_sim": {}})
    a, b = nlp.pipe(["The  vet saw no old dogs.", "The vet saw no young dogs."])
    assert a.similarity(b) == pytest.approx(nlp("The vet saw no old dogs.").similarity(b))
    assert a._.struct_compare(b).differences[0].a.text == "no old dogs"


@pytest.mark.parametrize(
    "route",
    [
        lambda doc: Doc(Vocab()).from_bytes(doc.to_bytes()),
        lambda doc: next(DocBin(store_user_data=True, docs=[doc]).get_docs(Vocab())),
        lambda doc: next(DocBin(docs=[doc]).get_docs(doc.vocab)),
        lambda doc: doc[:].as_doc(),
    ],
    ids=["bytes", "DocBin", "bare DocBin", "as_doc"],
)
def test_copies_are_read_cleaned(nlp, expected, route):
    a, b = map(route, nlp.pipe(MESSY))
    assert a._.struct_similarity(b) == expected


def test_the_component_cleans_docs_of_another_pipeline(nlp, plain_nlp, expected):
    a, b = (Doc(Vocab()).from_bytes(doc.to_bytes()) for doc in plain_nlp.pipe(MESSY))
    assert nlp.get_pipe("struct_sim").matrix([a], [b])[0, 0] == expected


def test_a_damaged_cleaned_parse_is_refused(nlp):
    doc = nlp(MESSY[0]).copy()
    doc.user_data[KEY]["cleaned"]["words"][0] = "Bo"
    with pytest.raises(InputError, match="damaged"):
        doc.similarity(doc)


def test_a_copy_made_in_a_memory_zone_outlasts_it(make_nlp, plain_nlp):
    nlp, doc = make_nlp(), plain_nlp("The quok\u200bkas  ran.")
    with nlp.memory_zone():
        nlp.get_pipe("struct_sim").paired([doc], [doc])
    assert DocPassage(doc).span.text == "The quokkas ran."


def test_only_text_that_cleaning_changes_is_parsed_again(make_nlp):
    nlp = make_nlp({"test_witness": {}, "struct_sim": {}})
    after = nlp.add_pipe("test_witness", "after")
    texts = [TEXTS[0], MESSY[1], clean("It is &amp;lt; 5.")]
    docs = list(nlp.pipe(texts))
    nlp.get_pipe("struct_sim").matrix(docs, docs)
    assert nlp.get_pipe("test_witness").seen == [*texts, TEXTS[1]]
    assert after.seen == texts
    assert DocPassage(docs[1]).span[0]._.witnessed


@pytest.mark.parametrize("spaces", [None, [True] * 3, [True, True, False]])
def test_a_parse_made_by_hand_is_respected(nlp, spaces):
    words, deps = ["Ann", "paid", "Bo"], ["dobj", "ROOT", "nsubj"]
    tags, lemmas = ["NNP", "VBD", "NNP"], ["Ann", "pay", "Bo"]
    doc = Doc(nlp.vocab, words, spaces, heads=[1] * 3, deps=deps, tags=tags, lemmas=lemmas)
    assert DocPassage(nlp.get_pipe("struct_sim")(doc)).parse.deps == deps


def test_a_pipeline_takes_cleaned_text(nlp, make_nlp, expected):
    assert similarity(map(nlp, map(clean, MESSY))) == expected
    assert similarity(nlp.pipe(map(clean, MESSY))) == expected
    doc = make_nlp({"struct_drs": {}})(clean("Bring:\n- red apples\n- and pears"))
    assert [sentence.text for sentence in doc.sents] == ["Bring:", "red apples.", "and pears"]
    copy = pickle.loads(pickle.dumps(clean(" It  is")))
    assert (copy.text, copy.original, copy.locate(3, 5)) == ("It is", " It  is", (5, 7))


@pytest.mark.parametrize("route", ["as made", "saved", "pickled"])
def test_docs_from_other_processes_have_the_hook(make_nlp, expected, tmp_path, route):
    nlp = make_nlp()
    pipe = nlp.pipe
    if route == "saved":
        nlp.to_disk(tmp_path)
        pipe = spacy.load(tmp_path).pipe
    elif route == "pickled":
        pipe = pickle.loads(pickle.dumps(pipe))
    items = list(pipe([(MESSY[0], 0), (clean(MESSY[1]), 1)], as_tuples=True, n_process=2))
    (a, b), contexts = zip(*items, strict=True)
    assert contexts == (0, 1)
    assert a.similarity(b) == a[:].similarity(b[:]) == expected


def test_no_hook_comes_from_a_component_that_is_off(make_nlp):
    def hooks(nlp, **options):
        (doc,) = nlp.pipe(TEXTS[:1], n_process=2, **options)
        return doc.user_hooks

    nlp = make_nlp()
    assert not hooks(make_nlp(hook=False))
    assert not hooks(nlp, disable=["struct_sim"])
    nlp.remove_pipe("struct_sim")
    assert not hooks(nlp)


def test_a_doc_does_not_hold_its_pipeline(make_nlp, expected):
    nlp = make_nlp()
    docs, alive = list(nlp.pipe(MESSY)), weakref.ref(nlp)
    del nlp
    gc.collect()
    assert alive() is None
    assert similarity(pickle.loads(pickle.dumps(docs))) == expected
