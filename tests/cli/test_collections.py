"""`index`, `search` and `dedupe` as commands."""

import csv
import json
import os
import shlex
import sys
from pathlib import Path
from subprocess import PIPE, Popen

import pytest

from spacy_structsim.jobs.index import folder

ROOT = Path(__file__).parents[2]
QUERY = "How can I transfer money to checking from savings?"


@pytest.fixture
def run(run):
    """Run a command line that must end with `status`, for its stdout, or after a failure stderr."""

    def run_line(line, status=0):
        found, out, err = run(*shlex.split(line))
        assert found == status, err
        return err if status else out

    return run_line


def rows(text):
    return list(csv.DictReader(text.splitlines()))


def test_index_add_and_search(run):
    run("index examples/faq.csv -o faq")
    first, second = rows(run(f"search faq '{QUERY}' -k 2"))
    assert (first["id"], first["verdict"], first["rank"]) == ("to-checking", "same", "1")
    assert second["differences"].startswith("direction:")
    assert "--add or --replace" in run("index examples/faq.csv -o faq", 2)
    assert "line 2: the id 'reset' is in the index" in run("index examples/faq.csv -o faq --add", 2)
    Path("none.csv").write_text("id,text\n")
    assert "has no texts" in run("index none.csv -o faq --replace", 2)
    Path("more.txt").write_text("Where is my parcel?\nWhat does delivery cost?\n")
    run("index more.txt -o faq --add")
    Path("asked.csv").write_text("id,text\nq1,Where is my parcel?\nq2,Bananas are yellow.\n")
    found = run("search faq --queries asked.csv --min-score 0.9 --format jsonl").splitlines()
    assert [(x["query_id"], x["id"]) for x in map(json.loads, found)] == [("q1", 9), ("q2", None)]


def test_search_takes_the_indexs_method(run):
    run("index examples/faq.csv -o faq --method relation_coverage")
    assert rows(run("search faq 'Do you ship abroad?' -k 1"))[0]["verdict"] == ""
    assert "method was 'relation_coverage'" in run("search faq x --method aligned", 2)
    assert "inside the index" in run("search faq x -o faq/texts.json", 2)
    assert "no index at" in run("search examples x", 2)
    assert "no part of an index" in run("index examples/faq.csv -o examples --replace", 2)


def test_dedupe_writes_kept_rows_conflicts_and_a_report(run):
    kept = rows(run("dedupe examples/notes.csv --conflicts twins.jsonl --html report.html"))
    assert [row["id"] for row in kept] == ["n1", "n3", "n4", "n6", "n7", "n8"]
    assert (kept[4]["duplicates"], kept[4]["conflicts"]) == ("n9 (1.000)", "n8 (negation)")
    twin = json.loads(Path("twins.jsonl").read_text().splitlines()[0])
    assert (twin["id_a"], twin["id_b"]) == ("n1", "n3")
    assert twin["differences"][0]["b"]["text"] == "50 mg"
    assert "amoxicillin" in Path("report.html").read_text("utf-8")


def test_dedupe_keeps_other_columns_as_text(run):
    Path("in.csv").write_text("text,conflicts\nIt rained.,=1+1\nIt rained.,x\n")
    assert rows(run("dedupe in.csv --text-column text")) == [
        {
            "number": "1",
            "text": "It rained.",
            "input_conflicts": "'=1+1",
            "duplicates": "2 (1.000)",
            "conflicts": "",
        }
    ]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("-o examples/notes.csv", "overwrite the input"),
        ("-o out.csv --html examples/notes.csv", "overwrite the input"),
        ("-o out.csv --conflicts out.csv", "a file of its own"),
        ("-o out.csv --html out.html --method grammar_matrix", "needs the aligned method"),
    ],
)
def test_a_refused_dedupe_writes_nothing(run, options, message):
    assert message in run(f"dedupe examples/notes.csv {options}", 2)
    assert [path.name for path in Path().iterdir()] == ["examples"]
    assert Path("examples/notes.csv").read_bytes() == (ROOT / "examples/notes.csv").read_bytes()


def test_an_faq_is_indexed_by_its_questions(run):
    Path("faq.csv").write_text("id,question,answer\nf1,Do you ship abroad?,We ship to Canada.\n")
    run("index faq.csv -o faq")
    assert rows(run("search faq 'Can you ship abroad?'"))[0]["text"] == "Do you ship abroad?"


def test_two_additions_at_once_are_both_kept(run):
    run("index examples/faq.csv -o faq")
    commands = []
    with folder.locked("faq", pytest.fail):
        for name in ("one", "two"):
            Path(f"{name}.csv").write_text(f"id,text\n{name},Where is parcel {name}?\n")
            line = [sys.executable, "-m", "spacy_structsim", "index", f"{name}.csv", "-o", "faq"]
            env = {**os.environ, "PYTHONPATH": str(ROOT)}
            commands.append(Popen([*line, "--add"], stderr=PIPE, text=True, env=env))
        said = [command.stderr.readline() for command in commands]
    for command in commands:
        command.communicate()
    assert said == ["Waiting for another command to finish faq.\n"] * 2
    assert [command.returncode for command in commands] == [0, 0]
    assert set(json.loads(Path("faq/texts.json").read_text())["ids"][-2:]) == {"one", "two"}
