import multiprocessing
import os
import signal
import socket
import subprocess
import sys
import time
from itertools import count, islice

import loky
import pytest
import spacy
from spacy.language import Language

from spacy_structsim import Index, StructSimError, dedupe, score
from spacy_structsim.jobs.corpus import reading
from spacy_structsim.parallel import map_chunks, pool

TEXTS = [
    text
    for n in range(20, 40)
    for text in (f"The firm paid {n} bills.", f"{n} bills were paid by the firm.")
]


@pytest.fixture(autouse=True)
def small_chunks(monkeypatch):
    monkeypatch.setattr(reading, "_TEXTS", 4)
    monkeypatch.setattr(loky, "cpu_count", lambda: 2)  # even on one core


def indexed(nlp, folder, **options):
    index = Index(nlp)
    index.add(TEXTS, **options)
    index.to_disk(folder)
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def test_processes_give_the_local_result(nlp):
    children = []
    found = dedupe(
        nlp, TEXTS, workers=2, progress=lambda _: children.extend(multiprocessing.active_children())
    )
    assert found == dedupe(nlp, TEXTS) and found.removed == 20
    assert len(set(children)) >= 2


def test_an_endless_stream_is_drawn_only_a_little_ahead():
    numbers = count()
    results = map_chunks(Language.make_doc, spacy.blank("en"), map(str, numbers), workers=2)
    assert [doc.text for doc in islice(results, 20)] == list(map(str, range(20)))
    results.close()
    assert next(numbers) < 30


def test_a_workers_error_reaches_the_caller():
    with pytest.raises(ValueError, match="E088"):
        list(map_chunks(Language.make_doc, spacy.blank("en"), ["a", "b" * 10**7], workers=2))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"workers": 0}, "workers must be"),
        ({"workers": True}, "workers must be"),
        ({"scheduler": ""}, "must be an address"),
        ({"scheduler": "unused", "workers": 2}, "not both"),
    ],
)
def test_bad_options(nlp, options, message):
    with pytest.raises(StructSimError, match=message):
        dedupe(nlp, TEXTS, **options)


def test_the_missing_extra_is_named(nlp, monkeypatch):
    monkeypatch.setattr(pool, "find_spec", lambda name: None)
    with pytest.raises(StructSimError, match=r"pip install 'dask\[distributed\]'"):
        dedupe(nlp, TEXTS, scheduler="unused")


def test_a_scheduler_that_does_not_answer(nlp):
    pytest.importorskip("distributed")
    import dask

    with socket.socket() as held, dask.config.set({"distributed.comm.timeouts.connect": "0.2s"}):
        held.bind(("127.0.0.1", 0))  # ours, and not listening
        with pytest.raises(StructSimError, match="Cannot reach a Dask scheduler"):
            dedupe(nlp, TEXTS, scheduler=f"tcp://127.0.0.1:{held.getsockname()[1]}")


@pytest.fixture(scope="module")
def client():
    distributed = pytest.importorskip("distributed")
    options = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": None}
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        yield client


@pytest.mark.parametrize("job", ["score", "index", "dedupe"])
def test_dask_gives_the_local_result_though_a_worker_is_killed(nlp, client, job, tmp_path):
    client.wait_for_workers(2, timeout=60)  # a killed one is replaced
    alive = client.run(os.getpid)
    victims = [min(alive.values())]

    def kill(*_):
        if victims:
            os.kill(victims.pop(), 9)

    def scored(progress=str, **options):
        return [(progress(), x)[1] for x in score(nlp, TEXTS * 20, TEXTS[::-1] * 20, **options)]

    run = {
        "score": scored,
        "index": lambda **options: indexed(nlp, tmp_path, **options),
        "dedupe": lambda **options: dedupe(nlp, TEXTS, **options),
    }[job]
    assert run(scheduler=client.scheduler.address, progress=kill) == run()
    assert min(alive.values()) not in client.run(os.getpid).values()
    plugins = client.run(lambda dask_worker: list(dask_worker.plugins))
    assert "structsim" not in str(plugins)


def plugin_names(dask_scheduler):
    return [*dask_scheduler.plugins, *dask_scheduler.worker_plugins]


@pytest.mark.parametrize("number", [signal.SIGTERM, 9])
def test_a_killed_command_leaves_nothing_on_the_cluster(client, tmp_path, number):
    def held():
        on_workers = client.run(lambda dask_worker: list(dask_worker.plugins))
        return "structsim" in str([on_workers, client.run_on_scheduler(plugin_names)])

    (tmp_path / "pairs.csv").write_text("text_a,text_b\n" + "The firm paid.,Ann paid.\n" * 9000)
    command = ["score", tmp_path / "pairs.csv", "--scheduler", client.scheduler.address]
    pipes = dict.fromkeys(["stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-m", "spacy_structsim", *command], **pipes) as process:
        assert process.stdout.read(5000) and held()
        process.send_signal(number)
        process.stdout.read()
        if number == signal.SIGTERM:
            assert (process.stderr.read(), process.wait()) == (b"Stopped by SIGTERM.\n", 143)
    for _ in range(600):
        if held():
            time.sleep(0.1)
    assert not held()
