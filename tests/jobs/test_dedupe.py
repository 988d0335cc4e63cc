import dataclasses
import html
import json
import os
import re
import shutil
import subprocess
from itertools import combinations, permutations

import numpy as np
import pytest

from spacy_structsim import StructSimError, dedupe
from spacy_structsim.jobs.corpus import neighbours
from spacy_structsim.jobs.dedupe import grouping
from spacy_structsim.jobs.dedupe.pairs import Outcome

NOTES = [
    "The nurse gave the patient 500 mg.",
    "The patient was given 0.5 g by the nurse.",
    "The nurse  gave the patient 50 mg.",
    "The patient gave the nurse 500 mg.",
    "The nurse gave the patient 500 mg.",
    "The firm bought a large house.",
    "The firm purchased a big house.",
    "The patient was given 0.5 g by the nurse.",
]


def groups(result):
    return [[x.id for x in (kept, *kept.duplicates)] for kept in result.kept]


@pytest.fixture(scope="module")
def result(nlp):
    return dedupe(nlp, iter(NOTES), list("abcdefgh"))


def test_duplicates_are_merged_and_twins_listed(nlp, result):
    assert groups(result) == [["a", "b", "e", "h"], ["c"], ["d"], ["f", "g"]]
    assert result.texts == [NOTES[i] for i in (0, 2, 3, 5)] and result.removed == 4
    (duplicate,) = result.kept[3].duplicates
    assert duplicate.score == pytest.approx(nlp(NOTES[5]).similarity(nlp(NOTES[6])))
    found = {(x.a.id, x.b.id): x.differences[0] for x in result.conflicts}
    assert found["a", "d"].kind == "role_swap"
    dose = found["a", "c"]
    assert (dose.kind, NOTES[2][dose.b.start : dose.b.end]) == ("number", "50 mg")
    assert json.loads(json.dumps(result.to_dict()))["kept"][0]["duplicates"][0]["id"] == "b"
    with pytest.raises(dataclasses.FrozenInstanceError):
        result.kept = ()


@pytest.mark.parametrize("threshold", [0, 0.5, 1])
def test_a_new_threshold_parses_nothing(nlp, result, threshold, monkeypatch):
    fresh = dedupe(nlp, NOTES, list("abcdefgh"), threshold=threshold)
    monkeypatch.setattr(nlp, "make_doc", None)
    assert result.with_threshold(threshold) == fresh
    assert (["f", "g"] in groups(fresh)) == (threshold < 1)
    assert ["c"] in groups(result.with_threshold(threshold, unsure=True))


def test_a_common_kept_text_joins_no_conflict(nlp):
    texts = [f"The committee approved the new budget{end}." for end in ("", " in 2021", " in 2022")]
    assert groups(dedupe(nlp, texts, threshold=0.5)) == [[0], [1], [2]]
    for order in permutations(range(3)):
        found = dedupe(nlp, [texts[i] for i in order], order, threshold=0.5, unsure=True)
        assert sorted(map(len, groups(found))) == [1, 2]
        assert [{x.a.id, x.b.id} for x in found.conflicts] == [{1, 2}]


def grouped(count, outcome):
    pairs = list(combinations(range(count), 2))
    comparisons = grouping.Comparisons(
        None, [b""] * count, [(j, i) for j, i in pairs if i == j + 1]
    )
    comparisons.outcomes = {pair: outcome(*pair) for pair in pairs}
    return grouping.group(comparisons, 0.8, False).kept


def test_no_chain_forms():
    assert grouped(4, lambda j, i: Outcome(0.9 if i == j + 1 else 0.7, "same", 1)) == [0, 0, 2, 2]


def test_a_full_group_has_a_sequel(monkeypatch):
    monkeypatch.setattr(grouping, "_WORDINGS", 2)
    assert grouped(7, lambda j, i: Outcome(1, "same", 1)) == [0, 0, 0, 3, 3, 3, 6]


@pytest.mark.parametrize("exact", [neighbours.EXACT, 100])
def test_twins_of_one_template_take_few_comparisons(nlp, exact, monkeypatch):
    monkeypatch.setattr(neighbours, "EXACT", exact)
    monkeypatch.setattr(neighbours, "_BLOCK", 64)
    texts = [f"The firm paid invoice {n}." for n in range(1000, 1256)]
    shown = []
    more = ["Invoice 1123 was paid by the firm.", *texts]
    found = dedupe(nlp, texts + more, progress=shown.append)
    assert found.texts == texts
    assert [x.text for x in found.kept[123].duplicates] == [more[0], texts[123]]
    assert {x.text for c in found.conflicts for x in (c.a, c.b)} >= set(texts)
    assert "Parsed 257 of 257 texts" in shown
    assert len(vars(found)["_source"].comparisons.outcomes) < 4 * len(texts)


def test_the_graph_finds_the_neighbours_that_exact_search_does(monkeypatch):
    vectors = np.random.default_rng(0).integers(-99, 99, (600, 64)).astype(np.int8)
    vectors = np.concatenate([vectors, vectors[:425] + 3])  # the last block has one row
    expected = [(j, j + 600) for j in range(425)]
    assert list(neighbours.earlier_neighbours(vectors, 2, 0.9)) == expected
    monkeypatch.setattr(neighbours, "EXACT", 0)
    assert list(neighbours.earlier_neighbours(vectors, 2, 0.9)) == expected


def test_blank_odd_and_long_texts(nlp):
    assert dedupe(nlp, []).kept == ()
    assert groups(dedupe(nlp, ["", "?!", " \n", "猫", "犬", "\u200b"])) == [
        [0, 2, 5],
        [1],
        [3],
        [4],
    ]
    long = " ".join(NOTES * 3) + " Our team won the match."
    found = dedupe(nlp, [long, long + " ", long.replace("won", "did not win")])
    assert groups(found) == [[0, 1], [2]]
    assert found.conflicts[0].differences[0].kind == "negation"


def test_refusals(nlp, make_nlp):
    with pytest.raises(StructSimError, match="needs the aligned method"):
        dedupe(make_nlp(method="grammar_matrix"), NOTES)
    for threshold in (80, -1, float("nan"), "0.8", True):
        with pytest.raises(StructSimError, match="threshold must be"):
            dedupe(nlp, NOTES, threshold=threshold)


MEASURE = """onload = () => {
  const page = document.querySelector("iframe").contentDocument;
  const found = {
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    active: page.querySelectorAll("script, img").length,
    text: page.body.innerText,
    marks: [...page.querySelectorAll("mark")].map(node => node.innerText),
  };
  document.body.innerHTML = "<pre></pre>";
  document.querySelector("pre").textContent = JSON.stringify(found);
};"""


def test_the_report_in_a_browser(nlp, tmp_path):
    browser = shutil.which("chromium") or shutil.which("chromium-browser")
    if browser is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Install Debian's chromium.")
    markup = "<img src=x> <script>document.title=1</script> " + "w" * 150
    texts = [NOTES[0], NOTES[2], markup, markup]
    report = html.escape(dedupe(nlp, texts, ["<img>", "b", "c", "d"]).to_html())
    page = tmp_path / "frame.html"
    frame = f'<iframe width="320" srcdoc="{report}"></iframe>'
    page.write_text(f'<meta charset="utf-8">{frame}<script>{MEASURE}</script>', encoding="utf-8")
    options = ["--headless", "--disable-background-networking", f"--user-data-dir={tmp_path}/user"]
    options += ["--no-sandbox"] * (os.geteuid() == 0)
    command = [browser, *options, "--dump-dom", page.as_uri()]
    dom = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120).stdout
    seen = json.loads(html.unescape(re.search("<pre>(.*)</pre></body>", dom, re.DOTALL)[1]))
    assert (seen["overflow"], seen["active"], seen["marks"]) == (0, 0, ["500 mg", "50 mg"])
    assert seen["text"].count(markup) == 2 and "#<img> and #b" in seen["text"]
    assert "kept: 3 · duplicates: 1 · conflicts: 1" in seen["text"]
