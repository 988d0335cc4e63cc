"""Groups, data, updates, `remove` and `calibrate --index` as commands."""

import csv
import json
import shlex
from pathlib import Path

import pytest

from spacy_structsim import Index

COLUMNS = "--group-column intent --data-column answer"


@pytest.fixture
def run(run):
    """With an index `faq`, run a line that must end with `status`, for its stdout and stderr."""

    def run_line(line, status=0):
        found, out, err = run(*shlex.split(line))
        assert found == status, err
        return out, err

    assert "12, in 5 groups" in run_line(f"index examples/intents.csv -o faq {COLUMNS}")[1]
    return run_line


def best(run, query, index="faq"):
    return next(csv.DictReader(run(f"search {index} '{query}' -k 1")[0].splitlines()))


def test_a_hit_has_its_group_and_its_columns(run):
    hit = best(run, "my walet was stolen")
    assert (hit["id"], hit["group"], hit["answer"][:6]) == ("lost-2", "lost_card", "Freeze")
    lines = run("search faq 'I need a PIN' Bananas --min-score 0.5 --format jsonl")[0].splitlines()
    assert [json.loads(x)["data"] for x in lines] == [{"answer": "Use any cash machine."}, None]


def test_named_columns_are_not_taken_for_texts_or_ids_and_data_stays_text(run):
    Path("odd.csv").write_text(
        "Intent ID,Phrasing,Answer,Score\n7,Where is my parcel?,=1+1,high\n7,Track my order,,\n"
        ",Hello there,Hi.,low\n"
    )
    _, err = run("index odd.csv -o odd --group-column 1 --data-column answer --data-column score")
    assert "empty for 1 of the texts" in err
    hit = best(run, "Track my order", "odd")
    assert (hit["id"], hit["Answer"], hit["data_Score"]) == ("2", "'=1+1", "high")
    run("remove odd --group 7")
    Path("more.txt").write_text("Goodbye for now\n")
    run("index more.txt -o odd --add")
    assert best(run, "Goodbye for now", "odd")["id"] == "4"


def test_an_index_from_python_is_changed_by_how_its_names_are_typed(run, nlp):
    index = Index(nlp)
    index.add(["I lost my card", "Hello there"], [7, 8], [1, 2], ["Freeze it.", [1]])
    index.to_disk("own")
    Path("more.csv").write_text("id,intent,text\n9,1,My wallet was stolen\n")
    run("index more.csv -o own --add --group-column intent")
    assert best(run, "My wallet was stolen", "own")["data"] == "Freeze it."
    assert "holds 2, in 1 groups" in run("remove own 8")[1]


def test_update_and_remove(run):
    Path("new.csv").write_text("id,intent,question,answer\npin-1,change_pin,Reset my PIN,Call.\n")
    for options, fix in [("", "--group-column"), ("--group-column intent", "--data-column")]:
        assert fix in run(f"index new.csv -o faq --update {options}", 2)[1]
    assert "needs ids" in run("index examples/asked.csv -o faq --update", 2)[1]
    assert "and replaced 1" in run(f"index new.csv -o faq --update {COLUMNS}")[1]
    assert best(run, "I need a new PIN")["answer"] == "Call."
    assert "did you mean 'lost_card'" in run("remove faq pin-1 --group lostcard", 2)[1]
    assert "Give the ids" in run("remove faq", 2)[1]
    assert "no index at" in run("remove nowhere x", 2)[1]
    assert "Removed 4 texts. faq holds 8" in run("remove faq pin-1 --group lost_card")[1]
    assert best(run, "I lost my card")["group"] != "lost_card"


def test_calibrate_gives_the_min_score_of_a_search(run):
    out, err = run("calibrate examples/asked.csv --index faq --format jsonl --plot cut.svg")
    found = json.loads(out)
    assert "4 have no answer" in err and Path("cut.svg").exists()
    out, _ = run(f"search faq --queries examples/asked.csv -k 1 --min-score {found['threshold']}")
    assert sum(bool(x["group"]) for x in csv.DictReader(out.splitlines())) == found["accepted"]
    Path("bad.csv").write_text("query,intent\nHello there,none\n")
    assert "line 2: the index has no group or id" in run("calibrate bad.csv --index faq", 2)[1]
    assert "--label-column" in run("calibrate examples/faq.csv --index faq", 2)[1]
    assert "goes with --index" in run("calibrate bad.csv --text-column query", 2)[1]
    assert "With --index" in run("calibrate bad.csv --index faq --log", 2)[1]
