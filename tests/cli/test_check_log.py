"""`check --log`, `calibrate --log`, the gate, and folders of sources."""

import csv
import io
import json
from pathlib import Path

import numpy as np
import pytest

LOG = "examples/log.jsonl"
SUPPORTED = [True, False, True, True, False]
CONTEXTS = ['It\'s in "Paris".\nIt is long.', "The bridge opened in 1962."]
TRUE, FALSE = "The bridge opened in 1962.", "The bridge opened in 1975."


def objects(out):
    return [json.loads(line) for line in out.splitlines()]


def write_log(rows, name="log.jsonl"):
    Path(name).write_text("".join(json.dumps(row) + "\n" for row in rows))
    return name


def test_each_answer_gets_a_row_and_the_worst_leads_the_report(run):
    status, out, err = run("check", "--log", LOG, "--format", "jsonl", "--html", "report.html")
    rows = objects(out)
    assert (status, [row["supported"] for row in rows]) == (1, SUPPORTED)
    assert all(
        x.items() >= y.items() for x, y in zip(rows, objects(Path(LOG).read_text()), strict=True)
    )
    assert rows[1]["claims"][0]["evidence"]["source"] == 1
    assert "3 of 5 answers supported" in err
    page = Path("report.html").read_text("utf-8")
    shown = sorted(rows, key=lambda row: page.index(f"id {row['id']}"))
    ranks = [(row["supported"], row["score"]) for row in shown]
    assert ranks == sorted(ranks)


@pytest.mark.parametrize(
    ("names", "options"),
    [
        (("question", "answer", "contexts"), []),
        (("input", "actual_output", "retrieval_context"), []),
        (("q", "said", "found"), ["--answer-column", "said", "--contexts-column", "3"]),
    ],
)
@pytest.mark.parametrize(
    "cell",
    [str(CONTEXTS), json.dumps(CONTEXTS), str(np.array(CONTEXTS, object)), "|".join(CONTEXTS)],
)
def test_a_list_in_a_csv_cell(run, names, options, cell):
    with open("log.csv", "w", newline="") as file:
        csv.writer(file).writerows([names, ("When?", TRUE, cell)])
    status, out, _ = run(
        "check", "--log", "log.csv", "--format", "jsonl", "--contexts-separator", "|", *options
    )
    evidence = objects(out)[0]["claims"][0]["evidence"]
    assert (status, evidence["source"], evidence["text"]) == (0, 1, TRUE)


def test_parquet_with_a_retrievers_documents(run):
    arrow, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    contexts = [{"page_content": text, "page": 3} for text in CONTEXTS]
    rows = [{"response": x, "retrieved_contexts": contexts} for x in (TRUE, FALSE)]
    parquet.write_table(arrow.Table.from_pylist(rows), "log.parquet")
    assert run("check", "--log", "log.parquet", "-o", "out.parquet")[0] == 1
    assert parquet.read_table("out.parquet")["supported"].to_pylist() == [True, False]
    assert "--log" in run("check", "log.parquet", "log.parquet")[2]


def test_bad_rows_stop_it_and_empty_cells_do_not(run):
    cells = [(TRUE, CONTEXTS), (TRUE, "['cut o"), ("", CONTEXTS), (TRUE, []), ([TRUE], CONTEXTS)]
    log = write_log({"answer": a, "contexts": c} for a, c in cells)
    Path("out.jsonl").write_text("earlier")
    status, _, err = run("check", "--log", log, "-o", "out.jsonl", "--html", "r.html")
    assert (status, Path("out.jsonl").read_text(), Path("r.html").exists()) == (2, "earlier", False)
    assert "line 2: 'contexts' starts as a list" in err
    status, _, err = run("check", "--log", log, "-o", "out.jsonl", "--skip-bad-rows")
    assert [x["supported"] for x in objects(Path("out.jsonl").read_text())] == [True, False, False]
    assert all(x in err for x in ("line 3: 'answer' is empty", "line 4: 'contexts' is", "line 5"))


def test_users_text_stays_text(run):
    row = {"id": "<b>", "question": "<img src=x>", "answer": "=1+1 <script>", "score": 7}
    log = write_log([{**row, "contexts": ["=1+1 <script> fell."]}])
    (found,) = csv.DictReader(io.StringIO(run("check", "--log", log, "--html", "r.html")[1]))
    assert (found["answer"], found["input_score"]) == ("'=1+1 <script>", "7")
    assert not any(tag in Path("r.html").read_text("utf-8") for tag in ("<b>", "<img", "<script"))


def test_workers_give_the_same_rows(run):
    log = write_log(
        {"answer": f"It opened in {1950 + i}.", "contexts": CONTEXTS} for i in range(20)
    )
    assert run("check", "--log", log, "--workers", "2") == run("check", "--log", log)


def test_the_calibrated_cut_gates_the_log(run):
    status, out, _ = run("calibrate", "--log", LOG, "--format", "jsonl")
    (found,) = objects(out)
    assert (status, found["precision"], found["recall"]) == (0, 1, 1)
    assert run("calibrate", LOG, "--format", "jsonl")[1] == out
    status, _, err = run("check", "--log", LOG, "--min-score", str(found["threshold"]))
    assert (status, "2 failed" in err) == (1, True)
    assert run("check", "--log", LOG, "--min-score", "0")[0] == 0
    assert run("check", "--log", LOG, "--min-score", "0", "--fail-on", "contradicted")[0] == 1


def test_a_label_of_hallucination_is_read_the_other_way(run):
    rows = [{"answer": x, "contexts": CONTEXTS, "hallucinated": x == FALSE} for x in (TRUE, FALSE)]
    assert objects(run("calibrate", write_log(rows), "--format", "jsonl")[1])[0]["precision"] == 1


def test_a_folder_of_sources_and_a_question(run):
    Path("kb/old").mkdir(parents=True)
    files = {
        "old/a.md": TRUE,
        "logo.png": "x",
        ".b.txt": FALSE,
        "answer.txt": f"Yes. {TRUE} {FALSE}",
    }
    for name, text in files.items():
        Path("kb", name).write_text(text)
    _, out, err = run(
        "check", "kb/answer.txt", "kb", "--question", "Is it old?", "--format", "jsonl"
    )
    yes, true, false = objects(out)
    assert (yes["text"], true["status"], false["status"]) == ("Yes.", "supported", "contradicted")
    assert true["evidence"]["source"] == str(Path("kb/old/a.md"))
    assert "answer.txt, logo.png" in err


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ([LOG, LOG], f"check --log {LOG}"),
        ([LOG], "Missing argument"),
        (["--log", LOG, "examples/source.txt"], "Leave out TEXT"),
        (["--log", "examples/pairs.csv"], "--answer-column"),
        (["--log", LOG, "--html", LOG], "overwrite the input"),
        (["--log", LOG, "--min-score", "80"], "from 0 to 1"),
        (["examples/summary.txt", "examples/source.txt", "--skip-bad-rows"], "Use --log"),
    ],
)
def test_mistakes_name_the_fix(run, args, message):
    status, out, err = run("check", *args)
    assert (status, out) == (2, "")
    assert message in err


def test_deepevals_bars_divide_contexts_but_not_a_table(run):
    cells = {
        TRUE: f"It is long.|{TRUE}",
        "Basic costs $5.": "| Plan | Price |\n|---|---|\n| Basic | $5 |",
    }
    log = write_log({"actual_output": a, "retrieval_context": c} for a, c in cells.items())
    status, out, _ = run("check", "--log", log, "--format", "jsonl")
    assert (status, [x["claims"][0]["evidence"]["source"] for x in objects(out)]) == (0, [1, 0])


def test_dask_gives_the_same_rows(run):
    distributed = pytest.importorskip("distributed")
    options = {
        "processes": False,
        "dashboard_address": None,
        "protocol": "tcp",
        "host": "127.0.0.1",
    }
    with distributed.LocalCluster(n_workers=1, threads_per_worker=1, **options) as cluster:
        found = run("check", "--log", LOG, "--scheduler", cluster.scheduler_address)
    assert found[:2] == run("check", "--log", LOG)[:2]
