"""Markup and formulas in every place that a user names or writes: files, columns, ids and texts."""

import csv
import re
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
