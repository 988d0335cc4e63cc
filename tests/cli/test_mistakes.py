"""Everyday mistakes and mishaps get one clear line, a status of their own, and no stray output."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

PAIRS = "examples/pairs.csv"
CHECK = ["check", "examples/summary.txt", "examples/source.txt", "--fail-on", "never"]


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["score", PAIRS, "-o", "out.xls"], "not written as .xls"),
        (["score", PAIRS, "-o", "out.csv.gz"], "not written as .gz"),
        (["dedupe", "examples/notes.csv", "--conflicts", "out.html"], "not written as .html"),
        (["score", PAIRS, "-o", "results/"], "it is a folder"),
        (["evaluate", PAIRS, "-o", "examples"], "it is a folder"),
        (["evaluate", PAIRS, "--format", "xlsx"], "cannot go to standard output"),
        (["score", PAIRS, "--weights", "absent.json"], "Cannot read 'absent.json'"),
        (["score", PAIRS, "--vectors", "spacy"], "needs a pipeline with word vectors"),
    ],
)
def test_a_wrong_option_fails_before_anything_is_written(run, args, message):
    status, out, err = run(*args)
    assert (status, out, os.listdir()) == (2, "", ["examples"])
    (line,) = err.splitlines()
    assert message in line


def test_format_overrides_the_name(run):
    assert run("score", PAIRS, "-o", "out.xls", "--format", "tsv")[0] == 0
    assert Path("out.xls").read_text("utf-8").startswith("id\tsentence1")


def test_results_are_not_appended_to_the_input(run, monkeypatch):
    before = Path(PAIRS).read_bytes()
    with open(PAIRS, "a") as file, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", file)
        status, _, err = run("score", PAIRS)
    assert (status, Path(PAIRS).read_bytes()) == (2, before)
    assert "goes to the input file" in err


def test_a_file_given_as_a_query_gets_a_hint(run):
    run("index", "examples/faq.csv", "-o", "faq")
    assert "use --queries" in run("search", "faq", "examples/notes.csv")[2]
    assert run("search", "faq", "Where are my notes?")[2] == ""


@pytest.mark.parametrize(("second", "warns"), [("1", True), ("", True), ("2", False)])
def test_dedupe_warns_of_ids_that_name_no_one_row(run, second, warns):
    Path("in.csv").write_text(f"id,text\n1,It rains.\n{second},It rains.\n")
    status, _, err = run("dedupe", "in.csv")
    assert (status, "repeat or are empty" in err) == (0, warns)


def run_into(stdout):
    command = [sys.executable, "-m", "spacy_structsim", *CHECK]
    buffered = {**os.environ, "PYTHONUNBUFFERED": ""}
    root = Path(__file__).parents[2]
    done = subprocess.run(command, stdout=stdout, stderr=subprocess.PIPE, env=buffered, cwd=root)
    return done.returncode, done.stderr.decode()


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX pipes")
def test_a_closed_pipe_is_quiet_and_no_failed_check():
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as pipe:
        assert run_into(pipe) == (141, "")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_disk_is_an_error_in_one_line():
    with open("/dev/full", "wb") as full:
        assert run_into(full) == (2, "error: [Errno 28] No space left on device\n")
