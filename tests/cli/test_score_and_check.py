"""score, evaluate, calibrate and check as commands."""

import csv
import html
import io
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

CHECK = ["check", "examples/summary.txt", "examples/source.txt"]


def objects(out):
    return [json.loads(line) for line in out.splitlines()]


def test_score_keeps_columns_and_renames_clashes(run):
    cell = "\u200b Take\xa0500  mg."
    Path("in.csv").write_text(
        f"id,a,b,Score,input_score,verdict\n007,{cell},Take 50 mg.,1,2,=x\n8,,Hi.,3,4,y\n", "utf-8"
    )
    status, out, err = run("score", "in.csv", "--format", "jsonl")
    first, second = objects(out)
    assert (status, first["id"], first["a"], first["verdict"]) == (0, "007", cell, "different")
    assert [first[f"input_{x}"] for x in ("input_score", "score", "verdict")] == ["1", "2", "=x"]
    place = first["differences"][0]["a"]
    assert cell[place["start"] : place["end"]] == "500  mg"
    assert second["score"] == 0
    assert "'Score' is written as 'input_input_score'" in err
    assert "line 3: 'a' is empty" in err
    row = next(csv.DictReader(io.StringIO(run("score", "in.csv")[1])))
    assert (row["input_verdict"], row["differences"]) == ("'=x", 'number: "500 mg" vs "50 mg"')


def test_a_bad_row_keeps_the_earlier_output(run):
    Path("in.csv").write_text("text1,text2\nHi.,Hello.\nOne,Two,Three\nNo.,Yes.\n")
    Path("out.csv").write_text("earlier")
    status, _, err = run("score", "in.csv", "-o", "out.csv")
    assert (status, Path("out.csv").read_text()) == (2, "earlier")
    assert "line 3" in err
    assert run("score", "in.csv", "-o", "out.csv", "--skip-bad-rows")[0] == 0
    assert len(Path("out.csv").read_text().splitlines()) == 3


def test_workers_give_the_same_rows(run):
    Path("in.csv").write_text("text1,text2\n" + "".join(f"Pay {i},Pay 7\n" for i in range(300)))
    assert run("score", "in.csv", "--workers", "2") == run("score", "in.csv")


def test_compare_gives_offsets_into_the_arguments(run):
    text = "It’s   500\xa0mg."
    found = json.loads(run("compare", text, "It's 50 mg.", "--json")[1])
    place = found["differences"][0]["a"]
    assert (found["a"], text[place["start"] : place["end"]]) == (text, "500\xa0mg")


def test_an_unreachable_precision_has_status_1(run):
    Path("in.csv").write_text("text1,text2,label\nHi there.,Hi there.,no\nIt rains.,Go home.,yes\n")
    status, out, err = run("calibrate", "in.csv", "--format", "jsonl")
    assert (status, objects(out)[0]["threshold"]) == (1, None)
    assert "No threshold gives" in err


@pytest.mark.parametrize(
    ("claim", "statuses"),
    [("Revenue rose.", [0, 0, 0]), ("Pigs fly.", [1, 0, 0]), ("Revenue rose 9%.", [1, 1, 0])],
)
def test_checks_exit_status(run, claim, statuses):
    Path("claim.txt").write_text(claim)
    choices = ("unsupported", "contradicted", "never")
    assert [run("check", "claim.txt", CHECK[2], "--fail-on", x)[0] for x in choices] == statuses


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_check_counts_characters_as_saved(run, encoding):
    text = "Café notes\r\n\r\nThe company paid a dividend.\r\n"
    Path("more.txt").write_bytes(text.encode(encoding))
    found = objects(run(*CHECK, "more.txt", "--format", "jsonl")[1])[3]["evidence"]
    assert (found["source"], found["line"]) == ("more.txt", 3)
    assert text[found["start"] : found["end"]] == "The company paid a dividend."


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ([*CHECK, "missing.txt"], "Cannot read missing.txt"),
        ([*CHECK, "--html", CHECK[2]], "overwrite the input"),
        ([*CHECK, "--html", "x", "-o", "x"], "file of its own"),
        ([*CHECK, "--fail-on", "always"], "Use one of"),
        (["check", "-", "-"], "only once"),
        (["calibrate", "examples/pairs.csv", "--plot", "plot.png"], "must end in .svg"),
        (["evaluate", "examples/pairs.csv", "-o", "examples/pairs.csv"], "overwrite the input"),
    ],
)
def test_errors_have_status_2(run, args, message):
    status, out, err = run(*args)
    assert (status, out) == (2, "")
    assert message in err


@pytest.mark.parametrize(
    "command",
    [
        "score in.csv -o",
        "evaluate in.csv -o",
        "calibrate in.csv -o",
        "fit in.csv -o",
        "dedupe in.csv --conflicts",
        "check in.csv examples/source.txt -o",
        "search faq --queries in.csv -o",
        "score examples/pairs.csv --knowledge in.csv -o",
    ],
)
def test_no_command_overwrites_an_input(run, command):
    run("index", "examples/faq.csv", "-o", "faq")
    Path("in.csv").write_text("mine")
    status, _, err = run(*command.split(), "./in.csv")
    assert (status, Path("in.csv").read_text()) == (2, "mine")
    assert "overwrite the input" in err


MEASURE = """
onload = () => {
  const page = document.querySelector("iframe").contentDocument;
  const all = query => [...page.querySelectorAll(query)];
  const found = {
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    active: all("script, img").length,
    titles: all(".ss-title").map(node => node.innerText),
    marks: all("mark").map(node => [node.innerText, getComputedStyle(node).borderBottomStyle]),
    text: page.body.innerText,
  };
  document.body.innerHTML = "<pre></pre>";
  document.querySelector("pre").textContent = JSON.stringify(found);
};
"""


def test_checks_report_in_a_browser(run, tmp_path):
    browser = shutil.which("chromium") or shutil.which("chromium-browser")
    if browser is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Install Debian's chromium.")
    markup = "See <img src=x> &amp; " + "w" * 150
    Path("t.txt").write_text(f"Revenue rose.\n\n{markup}\n\nThe company employs 420 people.")
    run("check", "t.txt", CHECK[2], "--html", "report.html")
    report = html.escape(Path("report.html").read_text("utf-8"))
    page = tmp_path / "frame.html"
    frame = f'<iframe width="320" height="2000" srcdoc="{report}"></iframe>'
    page.write_text(f'<meta charset="utf-8">{frame}<script>{MEASURE}</script>', "utf-8")
    flags = ["--headless", "--disable-background-networking", f"--user-data-dir={tmp_path}/profile"]
    flags += ["--no-sandbox"] * (os.geteuid() == 0)
    command = [browser, *flags, "--dump-dom", page.as_uri()]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120)
    seen = json.loads(html.unescape(re.search("<pre>(.*)</pre></body>", done.stdout, re.S)[1]))
    assert (seen["overflow"], seen["active"]) == (0, 0)
    assert "<img src=x>" in seen["text"]
    assert "contradicted" in seen["titles"][0]
    assert seen["titles"][-1] == "Sentence 1 = supported"
    assert seen["marks"][:2] == [["420", "solid"], ["240", "solid"]]
