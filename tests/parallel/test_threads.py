"""One pipeline serves many threads, and only its owner makes it forget words."""

import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import spacy_structsim as structsim
from spacy_structsim.parallel import map_chunks, owning_pipelines


def pairs(word):
    a = [f"The {word}{n} paid {n} bills to Ann." for n in range(2, 26)]
    b = [f"{n + n % 2} bills were paid to Ann by the {word}{n}." for n in range(2, 26)]
    return a, b, [n % 2 == 0 for n in range(2, 26)]


def searched(nlp, a, b, labels):
    index = structsim.Index(nlp)
    index.add(a)
    return [(hit.id, hit.score, hit.verdict) for hit in index.search(b[0])]


JOBS = [
    lambda nlp, a, b, labels: list(structsim.score(nlp, a, b)),
    lambda nlp, a, b, labels: structsim.evaluate(nlp, a, b, labels).to_dict(),
    lambda nlp, a, b, labels: structsim.calibrate(nlp, a, b, labels).to_dict(),
    lambda nlp, a, b, labels: structsim.dedupe(nlp, a + b).to_dict(),
    lambda nlp, a, b, labels: structsim.check(nlp, b[1], " ".join(a)).to_dict(),
    lambda nlp, a, b, labels: nlp(a[1])._.struct_compare(nlp(b[1])).to_html(),
    lambda nlp, a, b, labels: structsim.fit(nlp, a, b, labels, held_out=0).weights.to_json(),
    searched,
]


@pytest.fixture
def restless():
    before = sys.getswitchinterval()
    sys.setswitchinterval(1e-4)
    yield
    sys.setswitchinterval(before)


@pytest.mark.filterwarnings("ignore::spacy_structsim.StructSimWarning")
def test_every_job_gives_the_same_from_several_threads(restless, monkeypatch):
    monkeypatch.setattr("spacy_structsim.compare.aligned.fitting._STEPS", 10)
    nlp = structsim.load()
    calls = [(job, pairs(f"zorb{k}{c}")) for k, job in enumerate(JOBS) for c in "ab"]
    calls += [(job, pairs(f"quax{k}{c}")) for c in "a" for k, job in enumerate(JOBS)]
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda call: call[0](nlp, *call[1]), calls))
    assert found == [job(nlp, *texts) for job, texts in calls]


def test_the_callers_zone_keeps_its_docs():
    nlp = structsim.load()
    with nlp.memory_zone():
        doc = nlp("The florbix sang.")
        list(structsim.score(nlp, ["A snarfle ran."], ["A dog ran."]))
        assert doc.text == "The florbix sang."
    assert "snarfle" not in nlp.vocab.strings


def remembers(nlp, word):
    list(structsim.score(nlp, [f"A {word} ran."], ["A dog ran."]))
    return word in nlp.vocab.strings


def test_a_command_forgets_words_and_its_other_threads_do_not(nlp):
    with owning_pipelines(), ThreadPoolExecutor(1) as pool:
        assert not remembers(nlp, "blorvik")
        assert pool.submit(remembers, nlp, "blorvak").result()
    assert remembers(nlp, "blorvuk")


def test_a_worker_forgets_words(nlp, monkeypatch):
    def work(nlp, word):
        list(structsim.score(nlp, [word], ["dog"]))
        return word in nlp.vocab.strings

    monkeypatch.setattr("loky.cpu_count", lambda: 2)
    assert list(map_chunks(work, nlp, ["glimvik", "glimvak"], workers=2)) == [False, False]
