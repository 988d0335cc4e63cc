"""No part of a line is set aside unannounced."""

import csv
import json
from pathlib import Path

import pytest

PROSE = [
    ["The fee is $1,200.", "The fee is $1,900."],
    ["1,200 people came.", "9,200 people came."],
    ["Add 1,5 litres.", "Add 2,5 litres."],
    ["Yes, the shop is open.", "No, the shop is open."],
    ["Billing | Reset your password", "Security | Reset your password"],
    ["It rained; we left.", "It snowed; we left."],
    ["It closed in May, 2019", "It closed in May, 2020"],
    ['"Stop," he said.', '"Go," he said.'],
    ["Hello, world"],
]


def indexed(run, name, content, *options):
    """The texts that `index` stores, and its warnings."""
    Path(name).write_text(content)
    status, _, err = run("index", name, "-o", "out", "--replace", *options)
    assert status == 0, err
    texts = json.loads(Path("out/texts.json").read_text())["texts"]
    return [text.strip() for text in texts], "\n".join(err.splitlines()[:-1])


@pytest.mark.parametrize("name", ["in.txt", "in.csv"])
@pytest.mark.parametrize("lines", PROSE, ids=lambda lines: lines[0])
def test_prose_is_lines(run, name, lines):
    assert indexed(run, name, "\n".join(lines) + "\n")[0] == lines


def test_dedupe_keeps_two_fees_and_names_the_options(run):
    Path("in.txt").write_text("\n".join(PROSE[0]))
    for options in ([], ["--text-column", "1"]):
        _, out, err = run("dedupe", "in.txt", *options)
        assert [row["text"] for row in csv.DictReader(out.splitlines())] == PROSE[0]
        assert "name it with --separator" in err
    assert "warning" not in run("dedupe", "in.txt", "--input-format", "lines")[2]


@pytest.mark.parametrize("cut", [",", ", ", ";", "|", " | ", "\t"])
def test_a_table_without_a_header_is_announced(run, cut):
    lines = [f"1{cut}It rains.", f"2{cut}It snows."]
    content, texts = "\n".join(lines), ["It rains.", "It snows."]
    found, warning = indexed(run, "in.txt", content)
    assert (found, "use --input-format lines" in warning) == (texts, True)
    assert indexed(run, "in.txt", content, "--input-format", "lines") == (lines, "")
    assert indexed(run, "in.txt", content, "--separator", cut.strip(" ")) == (texts, "")
    assert indexed(run, "in.txt", f"id{cut}text\n{content}") == (texts, "")


def test_quoted_cells_are_no_number(run):
    content = '"We sold model 3","200"\n"We sold model 4","900"\n'
    assert indexed(run, "in.csv", content)[0] == ["We sold model 3", "We sold model 4"]


def test_offsets_point_into_a_cell_as_it_was_saved(run):
    Path("in.txt").write_bytes(b'a,b\r\n"Hi.\r\nTake 500 mg.",   Hi. Take 50 mg.\r\n')
    row = json.loads(run("score", "in.txt", "--format", "jsonl")[1])
    assert (row["a"], row["b"]) == ("Hi.\r\nTake 500 mg.", "   Hi. Take 50 mg.")
    assert [row["differences"][0][side]["start"] for side in "ab"] == [10, 12]
