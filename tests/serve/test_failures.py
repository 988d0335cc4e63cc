"""What the shared server cannot show: other settings, and workers that overrun or fail."""

import asyncio
import json
import socket
import sys
from functools import partial

import httpx
import psutil
import pytest

import spacy_structsim as structsim
from spacy_structsim.cli import main
from spacy_structsim.errors import SettingsError
from spacy_structsim.parallel import owning_pipelines
from spacy_structsim.serve import service
from spacy_structsim.serve.app import make_app
from spacy_structsim.serve.guard import Rules
from spacy_structsim.serve.pool import Pool
from spacy_structsim.serve.replies import RefusalError
from spacy_structsim.serve.worker import Worker

PAIR = {"a": "Zebedee paid the bill.", "b": "Zebedee did not pay the bill."}


def failure(capsys, *options):
    with pytest.raises(SystemExit, match="2"):
        main(["serve", *map(str, options)])
    return capsys.readouterr().err


@pytest.mark.parametrize(
    ("options", "key", "advice"),
    [
        (["--host", "0.0.0.0"], " ", "Set STRUCTSIM_API_KEY"),
        (["--host", "::"], "", "Set STRUCTSIM_API_KEY"),
        (["--host", ""], "", "Set STRUCTSIM_API_KEY"),
        ([], "clé", "Use ASCII"),
        (["--allow-host", "*"], "", "one whole name"),
        (["--allow-host", "https://gateway.test"], "", "one whole name"),
        (["--workers", "0"], "", "from 1 up"),
    ],
)
def test_bad_settings_stop_it_before_it_listens(capsys, monkeypatch, options, key, advice):
    monkeypatch.setenv("STRUCTSIM_API_KEY", key)
    assert advice in failure(capsys, *options)


def test_a_port_that_is_taken(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "another --port" in failure(capsys, "--port", taken.getsockname()[1])


def test_a_missing_extra_is_named(capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    assert "pip install fastapi uvicorn" in failure(capsys)


def post(rules, path, host="localhost", **request):
    """To the application in this process. Its workers are not started."""
    transport = httpx.ASGITransport(make_app(Pool(Worker(print), 1, 1, print), rules))
    client = httpx.AsyncClient(transport=transport, headers={"Content-Type": "application/json"})
    reply = asyncio.run(client.post(f"http://{host}{path}", **request))
    return reply.status_code, reply.json()["message"]


def test_beyond_the_loopback_any_host_will_do_with_the_key():
    ask = partial(post, Rules("key", None, 100, 0), "/search", "any.test", json={"query": "Hi"})
    assert ask()[0] == 401
    status, message = ask(headers={"Authorization": "bearer key"})
    assert status == 404 and "--index FOLDER" in message


def test_an_upload_that_stalls_loses_its_place():
    async def stalling():
        yield b"{"
        await asyncio.sleep(0.5)

    status, message = post(Rules(None, frozenset(), 100, 0, 0.01), "/compare", content=stalling())
    assert status == 408 and "Content-Length" in message


def test_a_worker_that_overruns_and_then_cannot_start(tmp_path):
    def load(method):
        if (tmp_path / "loaded").exists():
            raise SettingsError("The model is gone.")
        (tmp_path / "loaded").touch()
        return structsim.load()

    async def refusal(has_left=False):
        with pytest.raises(RefusalError) as refused:
            await pool.answer(("compare", PAIR), partial(asyncio.sleep, 0, has_left))
        return refused.value.reply.status

    async def statuses():
        found = [await refusal(has_left=True), await refusal()]
        while not pool.is_down:
            await asyncio.sleep(0.05)
        return [*found, await refusal()]

    log, before = [], set(psutil.Process().children())
    with Pool(Worker(load), 1, 0.1, log.append) as pool:
        new = set(psutil.Process().children()) - before
        (worker,) = (x for x in new if "--process-name" in x.cmdline())
        worker.suspend()
        assert asyncio.run(statuses()) == [408, 504, 503]
    assert not worker.is_running()
    assert log[-1] == "error: A worker cannot start: The model is gone."


@pytest.fixture(scope="module")
def own_nlp():
    return structsim.load()


@pytest.fixture
def worker(own_nlp, tmp_path):
    """In this process, with an index."""
    index = structsim.Index(own_nlp)
    index.add(["Who paid the bill?"])
    index.to_disk(tmp_path / "index")
    worker = Worker(print)
    with owning_pipelines():
        worker._service = service.Service(lambda _: own_nlp, str(tmp_path / "index"))
        yield worker


def test_a_fault_is_logged_without_the_text(worker, own_nlp, monkeypatch):
    monkeypatch.setattr(own_nlp, "tokenizer", int)  # whose error quotes its argument
    reply, fault, _ = worker.answer(("compare", PAIR))
    assert reply.status == 500 and "ValueError" in json.loads(reply.body)["message"]
    assert "service.py" in fault and "Zebedee" not in fault + reply.body.decode()


def test_new_words_are_forgotten_or_else_the_worker_is_spent(worker, own_nlp, monkeypatch):
    monkeypatch.setattr(service, "_NEW_WORDS", 50)
    words = " ".join(f"Xq{k}z paid." for k in range(60))
    assert not worker.answer(("compare", {**PAIR, "a": words})).is_spent
    refused = worker.answer(("compare", {"a": words, "b": "x" * (own_nlp.max_length + 1)}))
    assert (refused.reply.status, refused.is_spent) == (422, False)
    assert worker.answer(("search", {"query": words, "k": 1, "min_score": 0})).is_spent


def test_a_model_that_cannot_be_had_is_no_fault_of_the_request(make_nlp, tmp_path):
    nlp, worker = make_nlp(contextual={"judge": str(tmp_path)}), Worker(print)
    worker._service = service.Service(lambda _: nlp, None)
    reply, *_ = worker.answer(("check", {"answer": "A.", "sources": "B.", "question": None}))
    assert reply.status == 500 and str(tmp_path) in json.loads(reply.body)["message"]
