"""What the commands wrote is no evidence for `structsim check`."""

import json
import os
from pathlib import Path

import pytest

TRUE, FALSE = "The ferry leaves at noon.", "The mayor sold the bridge."
COMMANDS = {
    "check": ["check", "claim.txt", "docs"],
    "log": ["check", "--log", "log.jsonl"],
    "diff": ["diff", "docs/facts.txt", "claim.txt"],
    "score": ["score", "pairs.csv"],
    "search": ["search", "docs/index", FALSE],
    "dedupe": ["dedupe", "claim.txt"],
}


@pytest.fixture(autouse=True)
def files(run):
    Path("docs").mkdir()
    Path("docs/facts.txt").write_text(TRUE)
    Path("claim.txt").write_text(FALSE)
    Path("log.jsonl").write_text(json.dumps({"answer": FALSE, "contexts": [TRUE]}))
    Path("pairs.csv").write_text(f"a,b\n{FALSE},{TRUE}\n")


def assert_left_out(run, sources=("docs",)):
    reports = [x for x in Path("docs").glob("[!.]*.*") if x.name != "facts.txt"]
    status, out, err = run("check", "claim.txt", *sources, "--format", "jsonl")
    assert (status, json.loads(out)["status"]) == (1, "not_found")
    assert reports and [x.name for x in reports if x.name not in err] == []


@pytest.mark.parametrize("command", COMMANDS)
def test_no_format_of_any_command_is_read(run, command, monkeypatch):
    args = COMMANDS[command]
    monkeypatch.setenv("COLUMNS", "40")  # which folds a table's header
    if command == "search":
        run("index", "claim.txt", "--output", "docs/index")
    for format in ("csv", "tsv", "jsonl", "table"):
        assert run(*args, "--format", format, "--output", f"docs/{format}.md")[0] in (0, 1)
    _, out, err = run(*args, *["--html", "docs/page.htm"] * (command not in ("score", "search")))
    Path("docs/printed.txt").write_text(out, "utf-16", newline="\r\n")
    Path("docs/both.txt").write_text(err + out)
    assert_left_out(run)


def test_other_reports_are_not_read_even_if_a_shell_names_them(run):
    Path("twins.txt").write_text(f"{FALSE}\nThe mayor did not sell the bridge.\n")
    run("dedupe", "twins.txt", "--clusters", "docs/a.csv", "--conflicts", "docs/b.json")
    Path("docs/c.txt").write_text(run("compare", FALSE, TRUE, "--html", "docs/d.html")[1])
    data = json.loads(run("compare", FALSE, TRUE, "--json")[1])
    Path("docs/e.json").write_text(json.dumps([data], indent=2))
    os.link("claim.txt", "docs/f.txt")
    assert_left_out(run)
    assert_left_out(run, sorted(map(str, Path("docs").iterdir())))
    status, _, err = run("check", "claim.txt", "docs/a.csv")
    assert status == 2 and "is no source" in err


def test_a_check_can_be_repeated_but_overwrites_no_source(run):
    for _ in range(2):
        assert run(*COMMANDS["check"], "--output", "docs/out.csv")[0] == 1
    assert "overwrite" in run(*COMMANDS["check"], "--output", "docs/facts.txt")[2]


def test_users_own_tables_are_sources(run):
    Path("docs/news.csv").write_text(f"text,status,score\n{FALSE},supported,1\n")
    assert run(*COMMANDS["check"])[0] == 0
    run("dedupe", "claim.txt", "--output", "kept.csv")
    assert run("check", "claim.txt", "kept.csv")[0] == 0
