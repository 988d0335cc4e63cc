"""The cache's limits, and its file."""

import random
import re
import shutil
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from langchain_core.outputs import Generation

from spacy_structsim import StructSimWarning
from spacy_structsim.errors import InputError
from spacy_structsim.integrations.cache import database
from spacy_structsim.integrations.cache.store import Address, EntryStore, RequestKeys
from spacy_structsim.integrations.langchain import StructSimCache
from tests.promises import sample_cache

pytestmark = pytest.mark.filterwarnings("error::spacy_structsim.StructSimWarning")

ASK, AGAIN = "How do I cancel order {}?".format, "How can I cancel order {}?".format
WRITER = """
import itertools, sys, spacy_structsim
from langchain_core.outputs import Generation
from spacy_structsim.integrations.langchain import StructSimCache

cache = StructSimCache(spacy_structsim.load(), sys.argv[1])
for k in itertools.count(1000):
    cache.update(f"How do I cancel order {k}?", "m", [Generation(text=str(k) * 20_000)])
    print(k, flush=True)
"""


def put(cache, *numbers):
    for number in numbers:
        cache.update(ASK(number), "m", [Generation(text=str(number))])


def get(cache, prompt):
    found = cache.lookup(prompt, "m")
    return found and found[0].text


def change(path, statement):
    with closing(sqlite3.connect(path)) as db, db:
        db.execute(statement)


def test_the_least_recently_used_entry_goes(nlp):
    cache = StructSimCache(nlp, max_size=2)
    put(cache, 1, 2, 2)
    assert get(cache, AGAIN(1)) == "1"
    put(cache, 3)
    assert [get(cache, AGAIN(k)) for k in (1, 2, 3)] == ["1", None, "3"]


def test_an_entry_expires_however_often_it_is_used(nlp, tmp_path, monkeypatch):
    cache, start = StructSimCache(nlp, tmp_path / "cache", ttl=600), time.time()
    put(cache, 1)
    monkeypatch.setattr(time, "time", lambda: start + 400)
    put(cache, 2)
    assert get(cache, ASK(1)) == "1"
    monkeypatch.setattr(time, "time", lambda: start + 800)
    assert [get(cache, x) for x in (ASK(1), AGAIN(1), AGAIN(2))] == [None, None, "2"]
    put(cache, 3)
    assert StructSimCache(nlp, tmp_path / "cache").size == 2


def test_entries_outlast_the_cache_and_its_method(nlp, contextual_nlp, tmp_path):
    for k, pipeline in enumerate((nlp, contextual_nlp)):
        with closing(StructSimCache(pipeline, tmp_path / "cache")) as cache:
            put(cache, k)
        assert get(StructSimCache(pipeline, tmp_path / "cache"), AGAIN(k)) == str(k)
    assert [get(cache, x) for x in (ASK(0), AGAIN(0))] == ["0", None]  # of other vectors


def test_the_file_has_neither_settings_nor_context(nlp, tmp_path):
    with closing(StructSimCache(nlp, tmp_path / "cache")) as cache:
        cache.update("Context: a secret.\nQuestion: Why?", "key=secret", [Generation(text="So.")])
    stored = (tmp_path / "cache").read_bytes()
    assert b"Why?" in stored and b"secret" not in stored


def test_two_processes_share_a_file_and_a_kill_loses_nothing(nlp, tmp_path):
    command = [sys.executable, "-c", WRITER, tmp_path / "cache"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as writer:
        try:
            cache = StructSimCache(nlp, tmp_path / "cache")
            for k in range(20):
                theirs = writer.stdout.readline().strip()
                assert get(cache, AGAIN(theirs)) == theirs * 20_000
                put(cache, k)
            cache.close()
        finally:
            writer.kill()
        written = [theirs, *writer.stdout.read().split()]
    cache = StructSimCache(nlp, tmp_path / "cache")
    assert all(get(cache, ASK(k)) == k * 20_000 for k in written)
    assert [get(cache, AGAIN(k)) for k in range(20)] == list(map(str, range(20)))
    with closing(sqlite3.connect(tmp_path / "cache")) as db:
        assert db.execute("pragma integrity_check").fetchall() == [("ok",)]


def test_threads_share_a_cache(each_nlp):
    cache = StructSimCache(each_nlp)

    def work(number):
        put(cache, number)
        return get(cache, AGAIN(number))

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(10, 22))) == list(map(str, range(10, 22)))


def test_a_file_that_is_no_cache_is_refused_and_left_alone(nlp, tmp_path):
    (tmp_path / "notes").write_text("Not a database. " * 99)
    change(tmp_path / "other", "create table entries (x)")
    for name, message in (("notes", "delete it"), ("other", "another program's")):
        before = (tmp_path / name).read_bytes()
        with pytest.raises(InputError, match=message):
            StructSimCache(nlp, tmp_path / name)
        assert (tmp_path / name).read_bytes() == before
    for path in (tmp_path, tmp_path / "notes/cache"):
        with pytest.raises(InputError, match="a folder that you can write to"):
            StructSimCache(nlp, path)


@pytest.mark.parametrize(
    "damage",
    [
        "drop table entries",
        "update entries set vector = x'01'",
        """update entries set answer = '[{"info": null, "message": {"type": "os.system"}}]'""",
    ],
)
def test_damage_is_a_miss_and_a_warning(nlp, tmp_path, damage):
    put(cache := StructSimCache(nlp, tmp_path / "cache"), 1)
    change(tmp_path / "cache", damage)
    with pytest.warns(StructSimWarning, match="could not look up"):
        assert get(cache, AGAIN(1)) is None


def on_disk(folder):
    """Read by another process: closing a file here would drop this one's locks on it."""
    return subprocess.check_output(["cat", *folder.iterdir()])


def modes(folder):
    return {path.name: path.stat().st_mode & 0o777 for path in folder.iterdir()}


PRIVATE = {"cache": 0o600, "cache-wal": 0o600, "cache-shm": 0o600}


def test_new_files_and_folders_are_private(nlp, tmp_path):
    tmp_path.chmod(0o755)
    put(cache := StructSimCache(nlp, tmp_path / "a/b/cache"), 1)
    assert modes(tmp_path / "a/b") == PRIVATE
    assert (modes(tmp_path), modes(tmp_path / "a")) == ({"a": 0o700}, {"b": 0o700})
    assert tmp_path.stat().st_mode & 0o777 == 0o755 and cache.size == 1


def test_an_earlier_release_s_file_is_made_private_and_clean(nlp, tmp_path):
    shutil.copy(sample_cache.FOLDER / "0.2.0/cache.sqlite", tmp_path / "cache")
    (tmp_path / "cache").chmod(0o644)
    with closing(sqlite3.connect(tmp_path / "cache", isolation_level=None)) as earlier:
        earlier.execute("pragma secure_delete = off")
        earlier.execute("update entries set answer = ? where id = 2", ["cleared " * 9000])
        earlier.execute("delete from entries where id = 2")
        assert b"cleared" in on_disk(tmp_path) and modes(tmp_path)["cache-wal"] == 0o644
        cache = StructSimCache(nlp, tmp_path / "cache")
        assert cache.lookup(AGAIN(7), sample_cache.MODEL)[0].text == "Café" and cache.size == 2
        assert b"cleared" not in on_disk(tmp_path) and modes(tmp_path) == PRIVATE


@pytest.mark.parametrize("end", ["clear", "model", "evict", "replace", "lookup", "close", "open"])
def test_a_dropped_entry_leaves_no_text(nlp, tmp_path, monkeypatch, end):
    cache, start = StructSimCache(nlp, tmp_path / "cache", max_size=1, ttl=60), time.time()
    cache.update(ASK(314159), "m", [Generation(text="Ask Zelda. " * 999)])
    assert b"314159" in on_disk(tmp_path) and b"Zelda" in on_disk(tmp_path)
    if end in ("lookup", "close", "open"):
        monkeypatch.setattr(time, "time", lambda: start + 99)
    {
        "clear": cache.clear,
        "model": lambda: cache.clear(llm_string="m"),
        "evict": lambda: put(cache, 2),
        "replace": lambda: put(cache, 314159),
        "lookup": lambda: get(cache, "Is it raining?"),
        "close": cache.close,
        "open": lambda: StructSimCache(nlp, tmp_path / "cache", ttl=60),
    }[end]()
    assert b"Zelda" not in on_disk(tmp_path)
    assert (b"314159" in on_disk(tmp_path)) == (end == "replace")


def test_rows_that_move_between_pages_leave_no_copies(tmp_path):
    store, choose = EntryStore(tmp_path / "cache", 100, None), random.Random(2).choice
    with store._database.open() as db:
        db.execute("pragma synchronous = off")  # for speed
    for k in range(1000):
        address = Address(b"%d" % k, b"", b"", b"")
        store.put(address, RequestKeys(), f"<{k}>", f"<{k}>" * choose([1, 3, 10, 30, 100]))
        for _ in range(3):
            store.use(k - choose(range(150)))
        if k % 50 == 0:
            kept = {store.request(id) for id, *_ in store.keys_in(b"", None)}
            assert {x.decode() for x in re.findall(rb"<\d+>", on_disk(tmp_path))} == kept


def test_a_reader_that_keeps_the_text_is_reported(nlp, tmp_path, monkeypatch):
    monkeypatch.setattr(database, "_PATIENCE", 0.01)
    put(cache := StructSimCache(nlp, tmp_path / "cache"), 314159)
    with closing(sqlite3.connect(tmp_path / "cache")) as reader:
        reader.execute("begin")
        reader.execute("select * from entries")
        with pytest.raises(InputError, match="clear the cache again"):
            cache.clear()
    assert cache.size == 0 and b"314159" not in on_disk(tmp_path)
