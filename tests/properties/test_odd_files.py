"""Odd raw text through the jobs and the commands, and damaged files through their readers."""

import json

import pytest
import spacy

import spacy_structsim as structsim
from spacy_structsim.cli import main, options
from spacy_structsim.cli.arguments import check_argument
from spacy_structsim.cli.files.source import Layout
from spacy_structsim.cli.files.table import open_table
from spacy_structsim.compare.aligned.weights import shipped_weights
from spacy_structsim.errors import InputError, SettingsError, StructSimWarning
from spacy_structsim.jobs.index.folder import MANIFEST
from spacy_structsim.jobs.texts import tokenize
from spacy_structsim.pipeline import loading

PLAIN = "The dog bit the man."
ODD = [
    "",
    " \n",
    "🙂",
    "a\0b",
    "half \ud800 of one",
    "狗咬了人。",
    "#",
    "f(x) { </script>",
    "=" * 600,
]
DEEP = "[" * 100_000


def test_the_jobs_take_odd_text(nlp):
    texts = [*ODD, PLAIN]
    assert all(0 <= x.score < 1 for x in structsim.score(nlp, ODD, [PLAIN] * len(ODD)))
    assert all(x.score == 1 for x in structsim.score(nlp, texts, texts))
    index = structsim.Index(nlp)
    index.add(texts)
    for text in (ODD[3], ODD[4], ODD[-1]):
        assert index.search(text)[0].text == text
    claims = structsim.check(nlp, PLAIN, "\n\n".join(texts)).claims
    assert [claim.status for claim in claims] == ["supported"]


@pytest.mark.parametrize("text", ODD, ids=range(len(ODD)))
def test_compare_answers_or_refuses_in_one_line(nlp, monkeypatch, capsys, text):
    monkeypatch.setattr(loading, "load_with", lambda *_: nlp)
    with pytest.raises(SystemExit) as stop:
        main(["compare", "--json", "--", text, PLAIN])
    out, err = capsys.readouterr()
    if "\ud800" in text:
        assert (stop.value.code, out) == (2, "")
        assert err.startswith("error: A is not valid UTF-8")
    else:
        assert (stop.value.code, err, json.loads(out)["a"]) == (0, "", text)


def test_a_long_run_is_tokenized_in_pieces_and_kept():
    nlp, lengths = spacy.blank("en"), []
    tokenizer = nlp.tokenizer
    nlp.tokenizer = lambda text: lengths.append(len(text)) or tokenizer(text)
    text = f"Wait  {'=' * 20_000} and {'(🙂' * 400} see. "
    assert tokenize(nlp, text).text == text
    assert max(lengths) < 200


def test_too_many_tokens_are_refused_before_parsing(make_nlp, monkeypatch):
    monkeypatch.setattr("spacy_structsim.pipeline.parsing.MAX_TOKENS", 1000)
    nlp = make_nlp()
    nlp.add_pipe("tests_never_reached", first=True)
    text = "a " * 1001
    for job in (
        lambda: list(structsim.score(nlp, [text], [PLAIN])),
        lambda: structsim.Index(nlp).add([text]),
        lambda: check_argument(nlp, text, "A"),
    ):
        with pytest.raises(InputError, match=r"over 1,000 tokens.*Split"):
            job()


@spacy.Language.component("tests_never_reached")
def never_reached(doc):
    raise AssertionError("the text reached the pipeline")


@pytest.mark.parametrize("depth", [100, 600, 985, 100_000])
def test_a_row_nested_too_deep_is_a_bad_row(tmp_path, depth):
    path = tmp_path / "rows.jsonl"
    rows = (f'{{"text": "A dog.", "x": {"[" * n}{"]" * n}}}\n' for n in (99, depth))
    path.write_text("".join(rows))
    layout = Layout(skip_bad_rows=True)
    with open_table(path, layout) as table, pytest.warns(StructSimWarning, match="line 2"):
        assert [row.line for row in table] == [1]


def test_json_nested_too_deep_is_refused(nlp, make_nlp, tmp_path):
    path = tmp_path / MANIFEST
    path.write_text(DEEP)
    with pytest.raises(InputError, match="damaged"):
        structsim.Index.from_disk(tmp_path, nlp)
    with pytest.raises(SettingsError, match="Cannot read"):
        make_nlp(aligned={"weights": str(path)})(PLAIN)
    with pytest.raises(SettingsError, match="Cannot read"):
        options.Pipeline(knowledge=str(path)).load()


def test_weights_saved_with_a_byte_order_mark_are_read(nlp, make_nlp, tmp_path):
    path = tmp_path / "weights.json"
    path.write_text(shipped_weights().to_json(), encoding="utf-8-sig")
    marked = make_nlp(aligned={"weights": str(path)})
    assert marked(PLAIN).similarity(marked("A cat.")) == nlp(PLAIN).similarity(nlp("A cat."))
