"""`structsim dedupe` on tickets."""

import csv
import json
from pathlib import Path

import pytest

TICKETS = "dedupe", "examples/tickets.csv", "--text-column", "Subject", "--text-column", "body"


def rows(text):
    return list(csv.DictReader(text.splitlines(keepends=True)))


def saved(name):
    return rows(Path(name).read_text("utf-8-sig"))


@pytest.mark.parametrize("method", [(), ("--method", "aligned")])
def test_every_row_gets_a_cluster(run, method):
    status, out, err = run(*TICKETS, *method, "--clusters", "all.csv")
    found = saved("all.csv")
    assert "".join(row["cluster"] for row in found[:6]) == "112344"
    assert (found[6]["cluster"] == found[7]["cluster"]) == (not method)
    assert [row["outcome"] for row in found[:4]] == ["kept", "duplicate", "kept", "empty"]
    copy = [found[1][x] for x in ("Subject", "Status", "cluster_size", "duplicate_of")]
    assert copy == ["PRINTER JAM", "open", "2", "T-101"]
    kept = [row["Ticket ID"] for row in found if row["outcome"] != "duplicate"]
    assert [row["Ticket ID"] for row in rows(out)] == kept
    assert status == 0 and "Empty, and kept: 1." in err


def test_new_rows_against_existing_ones(run):
    files = "--against", "examples/open-tickets.csv", "--clusters", "all.jsonl"
    _, out, err = run(*TICKETS, *files, "--conflicts", "twins.csv")
    kept = {row["Ticket ID"]: row["conflicts"] for row in rows(out)}
    assert "T-109" not in kept and "T-17" not in kept
    assert kept["T-105"] == "existing T-23 (number)"
    last = json.loads(Path("all.jsonl").read_text().splitlines()[-1])
    assert (last["outcome"], last["duplicate_of"], last["cluster_size"]) == ("existing", "T-17", 2)
    assert {x["id_a"] for x in saved("twins.csv") if x["existing"].lower() == "true"} == {"T-23"}
    assert "1 of existing rows" in err


def test_unsure_pairs_are_written_for_review(run):
    text = "The committee approved the new budget"
    Path("in.txt").write_text(f"={text}.\n={text} in 2021.\n")
    assert "To review: 1 (see --review)" in run("dedupe", "in.txt")[2]
    run("dedupe", "in.txt", "--review", "review.csv")
    (pair,) = saved("review.csv")
    assert (pair["id_a"], pair["id_b"], pair["text_a"]) == ("1", "2", f"'={text}.")
    assert "2021" in pair["differences"]


@pytest.mark.parametrize(
    "table",
    [
        "Subject\nVPN is down, again\nvpn is down, again\n",
        "title,status\nVPN is down,in progress\nvpn is down,in progress\n",
        "Export of May\n\nOwner;Subject\nAnn Lee;VPN is down\nAnn Lee;vpn is down\n",
    ],
)
def test_subject_and_title_are_usual_names(run, table):
    Path("in.csv").write_text(table)
    assert "Kept 1 of 2 texts" in run("dedupe", "in.csv")[2]


def test_a_prefix_can_be_ignored(run):
    Path("in.txt").write_text("[#1] VPN is down\n[#22] VPN is down\n")
    assert "Kept 1 of 2" in run("dedupe", "in.txt", "--ignore", r"\[#\d+\]")[2]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--against examples/open-tickets.csv --clusters examples/open-tickets.csv", "overwrite"),
        ("--clusters out.csv --review out.csv", "a file of its own"),
        ("--clusters out.csv --against examples/notes.csv", "'Subject'"),
        ("--clusters out.csv --against none.csv", "none.csv"),
        ("--clusters out.csv --ignore [", "no regular expression"),
    ],
)
def test_a_refusal_writes_nothing(run, options, message):
    status, out, err = run(*TICKETS, *options.split())
    assert (status, out) == (2, "") and message in err
    assert [path.name for path in Path().iterdir()] == ["examples"]
