"""`structsim dedupe` drops no row that says something of its own."""

import json
from pathlib import Path

import pytest

from spacy_structsim import dedupe

TEXT, PASSIVE = "The bank approved the loan.", "The loan was approved by the bank."


def kept(run, *options, name="in.csv"):
    status, out, _ = run("dedupe", name, "--format", "jsonl", *options)
    assert status == 0
    return list(map(json.loads, out.splitlines()))


@pytest.mark.parametrize(
    ("header", "first", "second", "count"),
    [
        ("id,customer,amount", "1,Ann,50", "2,Bob,70", 2),
        ("id,customer,amount", "1,Ann,50", "2,Ann, 50", 1),
        ("id,code", "1,aB3", "2,Ab3", 2),
        ("id,note", "1,", "2,urgent", 2),
        ("id,customer_id", "1,C1", "2,C2", 2),
        ("customer_id", "C1", "C2", 2),
        ("ticket_id,order_id", "T1,5", "T2,6", 2),
        ("ticket_id,order_id", "T1,5", "T2,5", 1),
        ("id,created_at", "1,2024-01-05", "2,2024-02-06T10:00:00Z", 1),
        ("id,Last Modified", "1,5 Jan 2024", "2,", 1),
        ("id,timestamp", "1,1704412800", "2,1704412801", 1),
        ("id,date", "1,2024-01-05 10:31", "2,2024-01-06 11:02", 1),
        ("id,date", "1,2024-01-05", "2,2024-01-06", 2),
        ("id,due_at", "1,2024-01-05 10:00", "2,2024-01-06 10:00", 2),
        ("id,received", "1,50", "2,70", 2),
    ],
)
def test_rows_must_agree_but_for_ids_and_timestamps(run, header, first, second, count):
    Path("in.csv").write_text(f"{header},text\n{first},{TEXT}\n{second},{TEXT}\n")
    rows = kept(run)
    assert len(rows) == count and len(rows[0]["conflicts"]) == count - 1
    assert len(kept(run, "--text-column", "text")) == 1


def test_conflicts_name_the_columns_and_dropped_rows_are_whole(run):
    rows = [
        {"id": 1, "text": TEXT, "amount": 50},
        {"id": 2, "text": PASSIVE, "amount": 70},
        {"id": 3, "text": TEXT, "amount": 70.0},
        {"id": 4, "text": TEXT, "amount": 50, "created": "2024-01-05"},
        {"id": 5, "text": TEXT, "amount": 50, "tags": ["late"]},
    ]
    Path("in.jsonl").write_text("\n".join(map(json.dumps, rows)))
    found = kept(run, "--conflicts", "twins.csv", "--html", "page.html", name="in.jsonl")
    assert [(x["id"], [y["id"] for y in x["duplicates"]]) for x in found] == [
        (1, [4]), (2, [3]), (5, []),
    ]  # fmt: skip
    assert rows[3].items() <= found[0]["duplicates"][0]["row"].items()
    assert [(x["id"], x["columns"]) for x in found[0]["conflicts"]] == [
        (2, ["amount"]), (5, ["tags"]),
    ]  # fmt: skip
    assert 'amount: ""50"" vs ""70""' in Path("twins.csv").read_text("utf-8")
    assert "amount: &quot;50&quot;" in Path("page.html").read_text("utf-8")
    assert "2 that differ in 'amount', 'tags'" in run("dedupe", "in.jsonl")[2]


def test_existing_rows_are_matched_by_their_columns_too(run):
    Path("old.csv").write_text(f"id,text,Customer,team\na,{TEXT},Ann,x\nb,{TEXT},Bob,y\n")
    Path("in.csv").write_text(f"id,text,customer\n1,{PASSIVE},Bob\n2,{TEXT},Cy\n3,{TEXT},Cy\n")
    (row,) = kept(run, "--against", "old.csv", "--clusters", "all.jsonl")
    assert row["conflicts"] == [{"id": "a", "kinds": [], "existing": True, "columns": ["customer"]}]
    rows = map(json.loads, Path("all.jsonl").read_text().splitlines())
    assert [x["duplicate_of"] for x in rows] == ["b", None, "2"]


def test_a_subject_beside_the_body_is_compared_too(run):
    assert "'Subject'" in run("dedupe", "examples/tickets.csv")[2]


@pytest.mark.parametrize("method", ["aligned", "contextual"])
@pytest.mark.parametrize("ignore", [None, r"\[#\d+\]"])
def test_codes_and_urls_that_differ_in_case_are_kept(run, nlp, method, ignore):
    pairs = [
        ("Use the code {} at checkout.", "aB3xK9", "Ab3Xk9"),
        ("My voucher {} does not work.", "save20x", "SAVE20X"),
        ("The token is {}.", "qwErTy", "QWerty"),
        ("The page {} is down.", "https://example.com/aBcD", "https://example.com/AbCd"),
        ("See {} for the form.", "example.com/Form", "example.com/form"),
        ("{}", "https://example.org/x?id=Ab", "https://example.org/x?id=aB"),
        ("Read <a href='https://e.com/{}'>our terms</a>.", "aB", "Ab"),
        ("Go to <https://e.com/{}> today.", "cD", "Cd"),
        ("{}", "zz9Plural", "ZZ9plural"),
        ("Open the file {} now.", "/srv/Data.txt", "/srv/data.txt"),
    ]
    texts = [frame.format(x) for frame, *codes in pairs for x in codes]
    texts = [f"[#{i}] {text}" if ignore else text for i, text in enumerate(texts)]
    Path("in.txt").write_text("\n".join(texts))
    options = ["--method", method, *["--ignore", ignore] * bool(ignore)]
    assert [row["text"] for row in kept(run, *options, name="in.txt")] == texts
    if method == "aligned":
        assert dedupe(nlp, texts, ignore=ignore).texts == texts
