"""Every command that reads a table names a row that it cannot use, and can go on without it."""

from pathlib import Path

import pytest

from spacy_structsim import Index, StructSimError, dedupe, score
from spacy_structsim.pipeline.storage import MAX_SENTENCE

LONG = "buffalo " * (MAX_SENTENCE + 1)
FAULT = "has a sentence of over 5,000 tokens, which is the limit"


@pytest.mark.parametrize(
    "command",
    [
        "score",
        "evaluate",
        "calibrate",
        "dedupe --text-column b",
        "index --text-column b",
        "search faq --text-column b --queries",
    ],
)
def test_too_long_a_sentence_is_a_bad_row(run, command):
    run("index", "examples/faq.csv", "-o", "faq")
    header, good, bad = "a,b,label\n", "It rains.,It rains.,1\n", f"Hi.,{LONG},0\n"
    Path("in.csv").write_text(header + good + bad + "It rains.,Go home.,0\n")
    Path("good.csv").write_text(header + good + "It rains.,Go home.,0\n")
    status, _, err = run(*command.split(), "in.csv", "-o", "out")
    assert (status, Path("out").exists()) == (2, False)
    assert f"in.csv, line 3: 'b' {FAULT}. Correct it, or use --skip-bad-rows." in err
    status, _, err = run(*command.split(), "in.csv", "-o", "out", "--skip-bad-rows")
    assert status == 0
    assert f"in.csv, line 3: 'b' {FAULT}. Skipped." in err
    run(*command.split(), "good.csv", "-o", "expected")
    part = "texts.json" if command.startswith("index") else ""
    assert Path("out", part).read_text() == Path("expected", part).read_text()


def test_the_functions_name_its_position(nlp):
    texts, index = ["It rains.", LONG], Index(nlp)
    for job in (
        lambda: list(score(nlp, texts, texts)),
        lambda: dedupe(nlp, texts),
        lambda: index.add(texts),
    ):
        with pytest.raises(StructSimError, match=rf"texts(_a)?\[1\] {FAULT}"):
            job()
    assert len(index) == 0


@pytest.mark.parametrize("sentence", ["The dog ran home. ", "the dog ran home. "])
def test_as_many_tokens_in_several_sentences_are_taken(nlp, sentence):
    assert len(dedupe(nlp, [sentence * 1001]).kept) == 1


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("id\nq1\nq2\n", []),
        ("query_id\nq1\nq2\n", []),
        ("qid,count\nq1,3\nq2,4\n", []),
        ("ref,count\nq1,3\nq2,4\n", []),
        ('{"queryId": "first", "count": 3}\n', []),
        ('{"query_id": "q1"}\n', []),
        ("id,score\nq1,3\nq2,4\n", []),
        ("id,score\nq1,3\nq2,4\n", ["--id-column", "id"]),
    ],
)
def test_ids_and_labels_are_not_taken_for_texts(run, content, options):
    run("index", "examples/faq.csv", "-o", "faq")
    Path("in.csv").write_text(content)
    for command in ("search faq --queries", "dedupe", "index -o new"):
        status, out, err = run(*command.split(), "in.csv", *options)
        assert (status, out) == (2, "")
        assert "Use --text-column" in err
