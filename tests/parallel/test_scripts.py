"""Users' own code, in workers."""

import subprocess
import sys
import threading
import types
import warnings

import loky
import pytest

from spacy_structsim import StructSimError, StructSimWarning
from spacy_structsim.parallel import map_chunks

SCRIPT = """
import os, loky, numpy, spacy, spacy_structsim
from spacy.tokens import Doc

loky.cpu_count = lambda: 2
print("started")
Doc.set_extension("pid", default=None)

@spacy.registry.misc("letters")
class Letters:
    name = "letters"
    def __call__(self, words):
        return numpy.array([[word.count(c) for c in "aeioust"] for word in words], "float32")

@spacy.Language.component("sign")
def sign(doc):
    doc._.pid = os.getpid()
    open(f"{doc._.pid}.{spacy.registry.misc.get('letters').name}", "w").close()
    return doc

nlp = spacy_structsim.load(method="relation_coverage", vectors={"@misc": "letters"})
nlp.add_pipe("sign")
a, b = [f"Ann sold {n} cats." for n in range(300)], ["Bo bought a goat."] * 300
spread = list(spacy_structsim.score(nlp, a, b, workers=2))
assert not os.path.exists(f"{os.getpid()}.letters")
print(spread == list(spacy_structsim.score(nlp, a, b)))
"""


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setattr(loky, "cpu_count", lambda: 2)


def test_a_script_with_its_own_parts_needs_no_guard_and_runs_once(tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    done = subprocess.run(
        [sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True
    )
    assert (done.stdout, done.stderr) == ("started\nTrue\n", "")


def test_what_cannot_be_pickled_works_in_one_process():
    with pytest.warns(StructSimWarning, match=r"cannot be sent.*__getstate__.*One process"):
        found = list(map_chunks(lambda _, n: -n, threading.Lock(), [1, 2, 3], workers=2))
    assert found == [-1, -2, -3]


def test_what_a_worker_cannot_import_works_in_one_process(monkeypatch):
    module = types.ModuleType("only_here")
    monkeypatch.setitem(sys.modules, "only_here", module)
    with pytest.warns(StructSimWarning, match=r"only_here.*workers can import.*One process"):
        assert list(map_chunks(lambda _, n: -n, module, [1, 2, 3], workers=2)) == [-1, -2, -3]


def test_a_workers_warning_reaches_the_caller_once():
    def warn(state, chunk):
        warnings.warn("odd", StructSimWarning, stacklevel=1)

    with pytest.warns(StructSimWarning, match=r"odd") as given:
        list(map_chunks(warn, None, range(6), workers=2))
    assert len(given) == 1


def test_a_worker_that_dies_is_reported():
    def die(state, chunk):
        import os

        os._exit(9)

    with pytest.raises(StructSimError, match=r"ended early.*memory"):
        list(map_chunks(die, None, range(6), workers=2))
