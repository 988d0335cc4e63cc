"""Saving an index: beside other writers, with its permissions, and less what was removed."""

import os
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest

from spacy_structsim import Index, StructSimError
from spacy_structsim.jobs.corpus import neighbours
from spacy_structsim.jobs.index.index import entries_of

CLOSE, LEAVE, QUIT = "How do I close my account?", "I want to leave this bank.", "Let me quit."
FERRY, RAIN, PILLS = "The ferry leaves at noon.", "It rains in Oslo.", "Take 5 mg of aspirin."


@pytest.fixture(params=[neighbours.EXACT, 1], ids=["exact", "graph"])
def path(request, nlp, monkeypatch, tmp_path):
    monkeypatch.setattr(neighbours, "EXACT", request.param)
    index = Index(nlp)
    groups, data = ["close", "close", "close", None], ["Settings", None, None, None]
    index.add([CLOSE, LEAVE, QUIT, FERRY], ["close", "leave", "quit", "ferry"], groups, data)
    index.to_disk(tmp_path / "index")
    return tmp_path / "index"


@pytest.fixture
def copies(nlp, path):
    return Index.from_disk(path, nlp), Index.from_disk(path, nlp)


def contents(index):
    held = entries_of(index)
    return {name: (held.texts[x.row], held.data_of(name)) for name, x in held.by_id.items()}


def files(path):
    return {file.name: file.read_bytes() for file in path.iterdir()}


def test_a_stale_copy_adds_its_changes_to_those_of_others(nlp, path, copies):
    first, stale = copies
    first.add([RAIN], ["rain"])
    first.remove(["ferry", "leave"])
    first.to_disk(path)
    stale.add([PILLS], ["pills"])
    stale.remove(["close"])
    stale.to_disk(path.with_name("backup"))
    stale.to_disk(path / ".." / "index")
    first.to_disk(path)
    expected = {"quit": (QUIT, "Settings"), "rain": (RAIN, None), "pills": (PILLS, None)}
    for index in (first, stale, Index.from_disk(path, nlp)):
        assert contents(index) == expected
        assert index.search("Take aspirin.", 1, shortlist=1)[0].id == "pills"


def test_a_merged_index_is_the_one_that_a_single_writer_makes(nlp, path, copies):
    alone = Index.from_disk(path, nlp)
    for index, texts in zip(copies, ([RAIN], [PILLS, "Ann sold 3 cats."]), strict=True):
        index.add(texts, texts)
        alone.add(texts, texts)
        index.to_disk(path)
    alone.to_disk(path.with_name("alone"))
    assert files(path) == files(path.with_name("alone"))


CHANGES = {
    "number": lambda x: x.add([RAIN]),
    "same number": lambda x: x.add([PILLS], ["4"]),
    "reword": lambda x: x.add([RAIN], ["ferry"], replace=True),
    "remove": lambda x: x.remove(["ferry"]),
    "remove group": lambda x: x.remove(groups=["close"]),
    "add to group": lambda x: x.add(["Goodbye."], ["bye"], ["close"]),
}


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    "changes", [("number", "same number"), ("reword", "remove"), ("remove group", "add to group")]
)
def test_a_conflict_is_refused_and_loses_nothing(path, copies, changes, order):
    for index, change in zip(copies, changes[::order], strict=True):
        CHANGES[change](index)
    copies[0].to_disk(path)
    before = files(path), contents(copies[1])
    with pytest.raises(StructSimError, match=r"Another writer.*Nothing was written"):
        copies[1].to_disk(path)
    assert (files(path), contents(copies[1])) == before


def test_writers_that_save_at_once_all_count(nlp, path):
    writers = [Index.from_disk(path, nlp) for _ in range(4)]
    for number, index in enumerate(writers):
        index.add([f"Gate {number} is open."], [f"gate {number}"])
        index.remove(["ferry"])
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda index: index.to_disk(path), writers))
    assert len(Index.from_disk(path, nlp)) == 7


@pytest.mark.parametrize("change", ["remove", "reword"])
def test_a_removed_text_leaves_no_trace(path, copies, change):
    index = copies[0]
    held = entries_of(index)
    traces = FERRY.encode(), held.records[3], held.shortlist.vectors[3].tobytes()
    assert all(x in b"".join(files(path).values()) for x in traces)
    CHANGES[change](index)
    assert entries_of(index).shortlist.graph is None
    index.to_disk(path)
    assert not any(x in b"".join(files(path).values()) for x in traces)
    assert ("graph.usearch" in files(path)) == (neighbours.EXACT == 1)


@pytest.mark.skipif(os.name != "posix", reason="modes are POSIX's")
def test_permissions_are_kept(path, copies):
    def access():
        found = {x.name: x.stat() for x in (path, *path.iterdir())}
        return {name: (stat.S_IMODE(x.st_mode), x.st_uid, x.st_gid) for name, x in found.items()}

    for item in (*path.iterdir(), path):
        if os.geteuid() == 0:
            os.chown(item, 1234, 4321)
        item.chmod(0o2750 if item.is_dir() else 0o600 if item.suffix == ".json" else 0o640)
    before = access()
    copies[0].add([RAIN])
    copies[0].to_disk(path)
    assert access() == before


def test_a_group_keeps_its_answer_while_it_has_a_phrasing(nlp, path, copies):
    index, other = copies
    index.remove(["close"])
    assert index.search(LEAVE)[0].data == "Settings"
    index.add([RAIN], ["leave"], ["weather"], replace=True)
    index.to_disk(path)
    found = contents(Index.from_disk(path, nlp))
    assert (found["quit"], found["leave"]) == ((QUIT, "Settings"), (RAIN, None))
    other.add([CLOSE], ["close"], ["close"], ["Call us"], replace=True)
    assert other.search(QUIT)[0].data == "Call us"


@pytest.mark.parametrize(
    ("given", "asked"), [(7, "7"), ("7", 7), (7.0, "7"), ("7", 7.0), ("7.0", 7)]
)
def test_a_number_and_its_digits_are_one_name(nlp, given, asked):
    index = Index(nlp)
    index.add([CLOSE, LEAVE, FERRY], [given, "007", "ferry"], [given, given, None])
    index.add([LEAVE], ["007"], [asked], replace=True)
    assert asked in index and "07" not in index and len(entries_of(index).groups) == 1
    for ids in ([asked], [8, "8"]):
        with pytest.raises(StructSimError, match=r"already|twice"):
            index.add([RAIN] * len(ids), ids)
    index.add([QUIT], [asked], [asked], replace=True)
    assert len(index) == 3 and index.calibrate([QUIT, LEAVE], [asked, given]).recall == 1
    index.remove([asked])
    index.remove(groups=[asked])
    assert list(contents(index)) == ["ferry"]
