"""Markup and formulas in every place that a user names or writes: files, columns, ids and texts."""

import csv
import json
import re
import sys
from pathlib import Path

import openpyxl
import pytest

MARK = "=A1&<u x='\">"
OLD, NEW = f"{MARK}old.md", f"{MARK}new.md"
PAID, FINED = f"{MARK} Ann paid 5 {MARK} bills.", f"{MARK} Ann paid 7 {MARK} bills."
COMMANDS = {
    "check": [NEW, OLD, "--question", MARK, "--html", "page.html"],
    "check --log": ["rows.csv", "--html", "page.html"],
    "diff": [OLD, NEW, "--html", "page.html"],
    "dedupe": ["rows.csv", "--text-column", "answer", "--html", "page.html"],
    "score": ["rows.csv", "--column-a", "answer", "--column-b", "contexts"],
    "search": ["index", "--queries", "rows.csv", "--text-column", "contexts"],
}


def write_inputs():
    for name, text, price in ((OLD, PAID, 5), (NEW, FINED, 7)):
        table = f"| {MARK} | {MARK}s |\n|-|-|\n| {MARK} | {price} |"
        Path(name).write_text(f"# {MARK}\n\n{text}\n\n{table}\n\n```\n{text}\n```\n")
    with open("rows.csv", "w", newline="") as file:
        rows = [(f"{MARK}{k}", x, PAID, MARK, MARK) for k, x in enumerate((PAID, PAID, FINED))]
        csv.writer(file).writerows([("id", "answer", "contexts", "question", MARK), *rows])


@pytest.mark.parametrize("command", COMMANDS)
def test_pages_and_sheets_hold_it_as_text(run, command):
    write_inputs()
    if command == "search":
        columns = "--text-column", "answer", "--group-column", "id", "--data-column", "5"
        assert run("index", "rows.csv", "--output", "index", *columns)[0] == 0
    for output in ("out.csv", "out.xlsx"):
        assert run(*command.split(), *COMMANDS[command], "--output", output)[0] in (0, 1)
    with open("out.csv", newline="", encoding="utf-8") as file:
        cells = [cell for row in csv.reader(file) for cell in row]
    assert any(cell.startswith("'=") for cell in cells)
    assert not any(cell.startswith("=") for cell in cells)
    sheet = openpyxl.load_workbook("out.xlsx").active
    assert {x.data_type for row in sheet for x in row if str(x.value).startswith("=")} == {"s"}
    if "--html" in COMMANDS[command]:
        page = Path("page.html").read_text("utf-8")
        assert "&lt;" in page
        assert not re.search("<u\\b|x='|A1&(?!amp;)", page)


CONTROLS = "\u202e\u2067\u200f\u061c\x1b\x9b\x07\x08"
STEERED = f"Ann paid {CONTROLS}5 bills."
SHOWN = {
    "compare": [STEERED, "Ann paid 7 bills."],
    "score": [f"{CONTROLS}.csv", "--column-a", "answer", "--column-b", "contexts"],
    "dedupe": [f"{CONTROLS}.csv", "--text-column", "answer"],
    "search": [f"{CONTROLS}.index", STEERED],
    "check": [f"{CONTROLS}.txt", f"{CONTROLS}.md"],
    "check --log": [f"{CONTROLS}.csv"],
    "diff": [f"{CONTROLS}.txt", f"{CONTROLS}.md"],
    "evaluate": [f"{CONTROLS}.csv"],
    "calibrate": ["a.csv", CONTROLS],
    "fit": [f"--{CONTROLS}"],
    "remove": [f"{CONTROLS}.index", CONTROLS],
}


@pytest.mark.skipif(sys.platform == "win32", reason="its files' names cannot hold these")
@pytest.mark.parametrize("command", SHOWN)
def test_no_control_character_reaches_a_terminal(run, command, monkeypatch):
    Path(f"{CONTROLS}.txt").write_text(STEERED, "utf-8")
    Path(f"{CONTROLS}.md").write_text(STEERED.replace("5", "7"), "utf-8")
    rows = f"id,answer,contexts,{CONTROLS}\n{CONTROLS},{STEERED},Ann paid 7 bills.,x\n"
    Path(f"{CONTROLS}.csv").write_text(rows, "utf-8")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("NO_COLOR", "1")
    shown = run("index", f"{CONTROLS}.csv", "--output", f"{CONTROLS}.index")[2]
    args = *command.split(), *SHOWN[command]
    has_rows = command in COMMANDS
    for options in [(), *(("--format", x) for x in ("csv", "jsonl") * has_rows)]:
        _, out, err = run(*args, *options)
        assert "\\u061c" in out + err
        shown += out + err
    assert not set(shown) & set(CONTROLS)
    if has_rows:
        run(*args, "--output", "out.jsonl")
        saved = Path("out.jsonl").read_text("utf-8")
        assert "\u202e" in saved
        assert [*map(json.loads, saved.splitlines())] == [*map(json.loads, out.splitlines())]
