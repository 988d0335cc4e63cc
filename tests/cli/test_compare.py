import json

import pytest

PAIR = ["The dog bit the man.", "The man bit the dog."]


def test_compare_prints_the_librarys_score(run, nlp):
    status, out, err = run("compare", *PAIR)
    assert (status, err) == (0, "")
    assert f"{nlp(PAIR[0]).similarity(nlp(PAIR[1])):.3f}" in out.splitlines()[0]


def test_compare_prints_json(run, nlp):
    _, out, _ = run("compare", *PAIR, "--json", "--method", "grammar_matrix")
    expected = nlp(PAIR[0])._.struct_compare(nlp(PAIR[1]), "grammar_matrix")
    assert json.loads(out) == expected.to_dict()


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ([*PAIR, "--method", "cosine"], "Use one of"),
        ([*PAIR, "--model", "en_core_web_xl"], "spacy download"),
        (["caf\udce9", "cafe"], "not valid UTF-8"),
        ([*PAIR, "--json", "--html"], "Give --html a file"),
        (PAIR[:1], "Missing argument"),
    ],
)
def test_errors_go_to_stderr(run, args, message):
    status, out, err = run("compare", *args)
    assert (status, out) == (2, "")
    assert message in err


@pytest.mark.parametrize("more", [[], ["-"], ["--method", "aligned"]])
def test_html_without_a_file_goes_to_stdout(run, nlp, more):
    expected = nlp(PAIR[0])._.struct_compare(nlp(PAIR[1])).to_html()
    assert run("compare", *PAIR, "--html", *more) == (0, expected, "")


def test_html_replaces_a_file_and_keeps_its_link_and_mode(run, tmp_path):
    page, link = tmp_path / "page.html", tmp_path / "link.html"
    page.write_text("old")
    page.chmod(0o600)
    link.symlink_to(page)
    status, out, _ = run("compare", "--html", str(link), "--json", "--", "--html", "café")
    assert (status, json.loads(out)["a"]) == (0, "--html")
    assert "café" in page.read_text("utf-8")
    assert page.stat().st_mode & 0o777 == 0o600
    assert link.is_symlink()
    assert sorted(tmp_path.iterdir()) == [tmp_path / "examples", link, page]


def test_html_names_a_file_that_cannot_be_written(run, tmp_path):
    status, out, err = run("compare", *PAIR, "--html", str(tmp_path / "absent" / "page.html"))
    assert (status, out) == (2, "")
    assert "Cannot write" in err
    assert list(tmp_path.iterdir()) == [tmp_path / "examples"]
