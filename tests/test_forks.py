"""Real forks, whose children end as a server's workers do: through the interpreter's own exit."""

import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")

PRELUDE = """
import ctypes, os, signal, sys, threading, warnings
from spacy_structsim import StructSimWarning, load
warnings.simplefilter("ignore", DeprecationWarning)
warnings.simplefilter("error", StructSimWarning)

def fork(work=lambda: None, how=os.fork):
    if not (child := how()):
        signal.alarm(60)  # a hang is a failure
        work()
        sys.exit()
    return child

def wait(child):
    assert os.waitpid(child, 0)[1] == 0

def keep_busy(work):
    def loop():
        while not done.is_set():
            work()
    done, thread = threading.Event(), threading.Thread(target=loop, daemon=True)
    thread.start()
    return lambda: (done.set(), thread.join())
"""


def run(script, *arguments):
    command = [sys.executable, "-c", PRELUDE + script, *arguments]
    result = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert (result.returncode, result.stderr) == (0, "")


def test_a_child_uses_or_ignores_its_parent_s_models():
    run("""
from spacy_structsim.models.encoder import OnnxEncoder
from spacy_structsim.models.judge import OnnxJudge

encoders, judge = [OnnxEncoder(threads=2), OnnxEncoder(threads=1)], OnnxJudge(threads=2)
long = "Ann paid." + " " * 500_000  # which starts the tokenizer's threads

def use():
    for encoder in encoders:
        a, b = encoder.encode([long, "Ann paid."])
        assert a @ b > 0.999
    assert judge.judge(["Ann paid the bill."], ["Ann paid."]).argmax() == 0

use()
wait(fork())
stop = keep_busy(use)
wait(fork(use))
stop()
use()
""")


def test_a_child_finds_no_lock_held_and_no_call_half_done():
    run("""
from spacy_structsim.forks import ForkSafeLock, delaying_forks
from spacy_structsim.jobs.index.hits import Hit
from spacy_structsim import forks

locks = [ForkSafeLock()]
locks += [x.lock for x in vars(Hit).values() if hasattr(x, "lock")]  # of cached properties
held, steps = threading.Event(), []

def hold():
    for lock in locks:
        lock.__enter__()
    with delaying_forks():
        held.set()
        while not forks._GATE.forking:
            pass
        with delaying_forks():
            steps.append("done")
    threading.Event().wait()

def use():
    assert steps == ["done"]
    with locks[0], delaying_forks():
        assert all(x.lock.acquire(False) for x in vars(Hit).values() if hasattr(x, "lock"))

threading.Thread(target=hold, daemon=True).start()
held.wait()
wait(fork(use))
""")


def test_parent_and_child_lose_no_entries(tmp_path):
    script = """
from spacy_structsim.errors import InputError
from spacy_structsim.integrations.cache.store import Address, EntryStore, RequestKeys

store, memory = EntryStore(sys.argv[1], 10_000, None), EntryStore(None, 10, None)

def put(key, store=store):
    store.put(Address(key, b"", b"", b""), RequestKeys(), "", "")

def work():
    assert memory.find(b"first")
    put(b"child 1")
    os.write(ready, b".")
    os.read(waiting, 1)  # the parent has closed the file, and opened it again
    put(b"child 2")

put(b"first"), put(b"first", memory)
(started, ready), (waiting, go) = os.pipe(), os.pipe()
stop = keep_busy(lambda: put(b"busy"))
child = fork(work)
stop()
os.read(started, 1)
store.close()
put(b"parent 1")
os.write(go, b".")
wait(child)
put(b"parent 2")

def refused():
    try:
        put(b"lost")
    except InputError:
        return store.close()
    os._exit(1)

wait(fork(refused, how=ctypes.PyDLL(None).fork))  # as a server in C may
put(b"last")
store.close()
assert all(map(store.find, [b"first", b"child 1", b"child 2", b"parent 1", b"parent 2", b"last"]))
"""
    run(script, tmp_path / "cache")


def test_a_child_leaves_its_parent_s_workers_alone():
    run("""
from spacy_structsim.parallel import map_chunks

def finish():
    assert list(powers) == [2**k for k in range(1, 12)]

powers = map_chunks(pow, 2, range(12), workers=2)
next(powers)
wait(fork())
wait(fork(finish))
finish()
""")
