"""One pair, `paired` and `matrix` agree: in chunks, in workers, in memory zones, at the limits."""

import multiprocessing
import weakref

import numpy as np
import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_structsim.errors import InputError, SettingsError
from spacy_structsim.pipeline import passage, storage
from spacy_structsim.pipeline.settings import METHODS

every_method = pytest.mark.parametrize("method", METHODS)

NOUNS = st.sampled_from(["the dog", "a man", "Ann", "she", "no child", "12 cats", "a glorp"])
CLAUSES = st.builds(
    "{} {} {}{}".format,
    NOUNS,
    st.sampled_from(["bit", "was bitten by", "did not see", "may sell", "bought", "is"]),
    NOUNS,
    st.sampled_from(["", " in Paris", " for $5", " yesterday", " and left"]),
)
TEXTS = st.one_of(
    CLAUSES,
    st.builds("{}{} {}.".format, CLAUSES, st.sampled_from([".", " if", " because"]), CLAUSES),
    st.sampled_from(["", " ", "dog", "?!", "A man slept in the old house by the lake. " * 17]),
)
SENTENCES = [
    f"{who} {did} {what}."
    for who in ("The dog", "A man", "Ann")
    for did in ("bit", "did not see", "sold", "was found by")
    for what in ("the cat", "12 boys", "a farmer", "Bob")
]


@pytest.fixture(scope="module")
def sim(nlp):
    return nlp.get_pipe("struct_sim")


@pytest.fixture(scope="module")
def mixed(nlp):
    """Docs, blanks, and the Spans of one Doc."""
    return [*nlp.pipe([*SENTENCES, "", "dog"]), *nlp(" ".join(SENTENCES[:9])).sents]


@pytest.fixture
def small_chunks(monkeypatch):
    monkeypatch.setattr(passage, "_CHUNK", 7)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.lists(TEXTS, min_size=1, max_size=4), st.lists(TEXTS, min_size=1, max_size=4))
def test_one_pair_paired_and_matrix_agree(nlp, sim, rows, columns):
    a, b = list(nlp.pipe(rows)), list(nlp.pipe(columns))
    b.append(a[0][1:])
    for method in METHODS:
        single = np.array([[x._.struct_similarity(y, method) for y in b] for x in a])
        assert sim.matrix(a, b, method) == pytest.approx(single, abs=1e-5)
        assert sim.matrix(b, a, method) == pytest.approx(single.T, abs=1e-5)
        paired = sim.paired([x for x in a for _ in b], b * len(a), method)
        assert paired == pytest.approx(single.ravel(), abs=1e-5)


def test_generators_are_not_held_whole(sim, mixed, small_chunks):
    alive, most = weakref.WeakSet(), 0

    def copies():
        nonlocal most
        for doc in mixed[:48]:
            copy = Doc(doc.vocab).from_bytes(doc.to_bytes())
            alive.add(copy)
            most = max(most, len(alive))
            yield copy

    expected = sim.matrix(mixed[:48], mixed[1:49]).diagonal()
    assert sim.paired(copies(), iter(mixed[1:49])) == pytest.approx(expected, abs=1e-5)
    assert most <= 3 * 7


@pytest.mark.parametrize(("a", "b", "name"), [(7, 8, "docs_a"), (20, 9, "docs_b")])
def test_the_shorter_generator_is_named(sim, mixed, small_chunks, a, b, name):
    with pytest.raises(InputError, match=f"{name} ended first, after {min(a, b)}"):
        sim.paired(iter(mixed[:a]), iter(mixed[:b]))


@every_method
def test_workers_give_the_scores_of_one(sim, mixed, small_chunks, method):
    mixed = mixed[:14] if method == "contextual" else mixed  # two chunks
    a, b = mixed[3:], mixed[:7] + mixed[:6:-1]
    if method != "contextual":  # so small a matrix would get no workers
        shared = sim.matrix(a, b, method, workers=2)
        assert shared == pytest.approx(sim.matrix(a, b, method), abs=1e-5)
    paired = sim.paired(iter(mixed), iter(b), method, workers=2)
    assert paired == pytest.approx(sim.paired(mixed, b, method), abs=1e-5)
    assert not multiprocessing.active_children()


@pytest.mark.parametrize("count", [0, -2, 1.5, "2", True, None])
def test_a_wrong_number_of_workers_names_the_fix(sim, count):
    for call in (sim.paired, sim.matrix):
        with pytest.raises(SettingsError, match="-1 for every core"):
            call([], [], workers=count)


def test_scores_are_the_same_in_one_memory_zone_after_another(nlp, sim):
    own = spacy.load("en_core_web_sm", exclude=["ner"])
    zoned = own.add_pipe("struct_sim")
    for word in ("zorble", "quaxel", "zorble"):
        texts = [f"The {word} bit 3 {word}s.", f"Three {word}s were not bitten.", "Ann sold it."]
        docs = list(nlp.pipe(texts))
        for method in METHODS:
            with own.memory_zone():
                inside = list(own.pipe(texts))
                scores = zoned.matrix(inside, inside, method)
                shown = str(zoned.compare(*inside[:2], method))
                gone = weakref.ref(inside[0])
                del inside
            assert gone() is None
            assert scores == pytest.approx(sim.matrix(docs, docs, method), abs=1e-5)
            assert shown == str(sim.compare(*docs[:2], method))
    assert "zorble" not in own.vocab.strings


def long_doc(vocab, sentences, clauses, verb="bit"):
    """Sentences of clauses that are joined by "and", five tokens to a clause."""
    words, heads, deps = [], [], []
    for k in range(sentences * clauses):
        at, first, last = len(words) + 2, k % clauses == 0, (k + 1) % clauses == 0
        words += ["The", "dog", verb, f"cat{k % 50}", "." if last else "and"]
        heads += [at - 1, at, at if first else at - 5, at, at]
        deps += ["det", "nsubj", "ROOT" if first else "conj", "dobj", "punct" if last else "cc"]
    tags = ["DT", "NN", "VBD", "NN", "CC"] * (sentences * clauses)
    return Doc(vocab, words, heads=heads, deps=deps, tags=tags)


@pytest.mark.parametrize(("sentences", "clauses"), [(1, 1000), (10_000, 1)])
def test_long_docs_and_sentences_are_accepted(nlp, sim, sentences, clauses):
    long, short = long_doc(nlp.vocab, sentences, clauses), long_doc(nlp.vocab, 1, 1)
    for method in METHODS:
        if method != "contextual" or sentences == 1:  # it would only repeat one sentence's work
            assert sim.paired([long], [short], method)[0] > 0


def test_past_the_limits_the_fix_is_named(nlp, sim):
    with pytest.raises(InputError, match=r"5,005 tokens.*5,000.*Split"):
        sim(long_doc(nlp.vocab, 2, 1001))
    count = storage.MAX_TOKENS + 1
    doc = Doc(nlp.vocab, ["a"] * count)
    doc[0].dep_ = "ROOT"
    with pytest.raises(InputError, match=r"200,001 tokens.*Split"):
        doc._.struct_similarity(doc)


def test_one_generator_on_both_sides_pairs_each_text_with_itself(nlp):
    docs = nlp.pipe(["A dog barked.", "Prices fell."])
    assert nlp.get_pipe("struct_sim").paired(docs, docs).tolist() == [1.0, 1.0]
