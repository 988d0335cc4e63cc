"""The jobs and their commands, under contextual."""

import json
import os
from pathlib import Path

import loky
import pytest

import spacy_structsim as structsim
from spacy_structsim.cli import main
from spacy_structsim.jobs.corpus import reading
from spacy_structsim.parallel.processes import Processes
from tests.compare.contextual.own_models import FORGOT, REMEMBER, counted

LABELLED = str(Path(__file__).parents[3] / "examples" / "labelled.csv")
TEXTS = [FORGOT, "Ann paid Bob.", REMEMBER, "Bob paid Ann.", "Stocks fell in Tokyo.", ""]


@pytest.fixture(scope="module")
def judged(make_nlp):
    return make_nlp(method="contextual")


def run(capsys, *args):
    with pytest.raises(SystemExit) as stop:
        main([*map(str, args), "--method", "contextual"])
    out, err = capsys.readouterr()
    assert stop.value.code == 0, err
    return out


def scored(nlp, **options):
    found = list(structsim.score(nlp, TEXTS[:4], TEXTS[2:], **options))
    return [x.verdict for x in found], pytest.approx([x.score for x in found], abs=1e-5)


def test_score(judged):
    verdicts, scores = scored(judged)
    assert verdicts == ["same", "different", "different", "different"]
    assert scores == [
        judged(a).similarity(judged(b)) for a, b in zip(TEXTS, TEXTS[2:], strict=False)
    ]


def test_evaluate_and_calibrate(judged):
    a = [f"I forgot my {thing}." for thing in ("password", "PIN", "login", "name")] * 6
    same = [text.replace("forgot", "can't remember") for text in a[:12]]
    changed = [text.replace("forgot", "changed") for text in a[12:]]
    pairs = a, same + changed, [1] * 12 + [0] * 12
    assert structsim.evaluate(judged, *pairs).auc == 1
    assert structsim.calibrate(judged, *pairs).recall == 1


def test_fitted_weights_are_used_and_saved(judged, capsys, tmp_path):
    path = tmp_path / "weights.json"
    run(capsys, "fit", LABELLED, "--output", path, "--held-out", 0)
    found = json.loads(run(capsys, "compare", FORGOT, REMEMBER, "--json", "--weights", path))
    assert 1e-4 < abs(found["score"] - judged(FORGOT).similarity(judged(REMEMBER))) < 0.2
    structsim.load(method="contextual", contextual={"weights": path}).to_disk(tmp_path / "saved")
    path.unlink()
    nlp = structsim.load(tmp_path / "saved")
    assert nlp(FORGOT).similarity(nlp(REMEMBER)) == pytest.approx(found["score"], abs=1e-4)


def test_an_index_finds_a_rewording_after_reopening(judged, nlp, tmp_path):
    index = structsim.Index(judged)
    index.add(TEXTS)
    index.to_disk(tmp_path / "index")
    index = structsim.Index.from_disk(tmp_path / "index", judged)
    query = "I am unable to remember my password."
    hits = index.search(query, 2)
    assert {hit.id for hit in hits} == {0, 2} and hits[0].verdict == "same"
    assert hits[0].score == pytest.approx(judged(query).similarity(judged(hits[0].text)), abs=1e-5)
    with pytest.raises(structsim.StructSimError, match="contextual"):
        structsim.Index.from_disk(tmp_path / "index", nlp)


def test_an_index_judges_only_the_top(make_nlp):
    nlp = counted(make_nlp, says=[0.5, 0.5, 0])
    index = structsim.Index(nlp)
    index.add([f"Order {n} was sent to the depot." for n in range(200)])
    assert [hit.id for hit in index.search("We sent order 77 to the depot.", 1)] == [77]
    assert 0 < len(nlp.get_pipe("struct_sim").scorer.method().judge.read) <= 8


def test_dedupe_merges_a_rewording_and_lists_a_swap(judged, nlp):
    found = structsim.dedupe(judged, TEXTS)
    assert found.texts == [text for text in TEXTS if text != REMEMBER]
    assert len(found.conflicts) == 1
    assert structsim.dedupe(nlp, TEXTS).texts == TEXTS


def onnx_threads(nlp, _):
    """In a worker: its process, and the threads of each model's session."""
    method = nlp.get_pipe("struct_sim").scorer.method()
    sessions = [x._ready().network._session._started.value for x in (method.encoder, method.judge)]
    return os.getpid(), [x.get_session_options().intra_op_num_threads for x in sessions]


def test_workers_agree_and_take_one_thread_each(judged, monkeypatch):
    monkeypatch.setattr(reading, "_TEXTS", 2)
    monkeypatch.setattr(loky, "cpu_count", lambda: 2)  # even on one core
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    found, close = [], Processes.close

    def ask_and_close(pool):
        found.extend(wait() for wait in [pool.submit(onnx_threads, k) for k in range(2)])
        close(pool)

    monkeypatch.setattr(Processes, "close", ask_and_close)
    assert structsim.dedupe(judged, TEXTS, workers=2).texts == structsim.dedupe(judged, TEXTS).texts
    assert found
    for pid, threads in found:
        assert pid != os.getpid() and threads == [1, 1]


def test_dask_gives_the_local_result(judged):
    distributed = pytest.importorskip("distributed")
    options = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": None}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=1, **options) as cluster:
        verdicts, scores = scored(judged, scheduler=cluster.scheduler_address)
    local = list(structsim.score(judged, TEXTS[:4], TEXTS[2:]))
    assert verdicts == [x.verdict for x in local] and scores == [x.score for x in local]
