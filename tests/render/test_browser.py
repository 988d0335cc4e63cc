"""The HTML view as Chromium lays it out, in frames of a phone's width and a desktop's."""

import html
import json
import re
import subprocess

import pytest

from spacy_structsim import diff
from tests.serve.browser import chromium

PAIR = ["The nurse gave the patient 500 mg.", "The patient gave the nurse 50 mg."]
MARKUP = "<img src=x> <script>document.title=1</script> &amp; " + "w" * 150
WIDTHS = (320, 900)
DARK = '<body style="background:#111;color:#eee">'

MEASURE = """
onload = () => {
  const found = [...document.querySelectorAll("iframe")].map(frame => {
    const page = frame.contentDocument, all = query => [...page.querySelectorAll(query)];
    const box = node => node.getBoundingClientRect();
    const style = node => frame.contentWindow.getComputedStyle(node);
    const middle = node => (box(node).top + box(node).bottom) / 2;
    const end = (path, at) => path.getPointAtLength(at).matrixTransform(path.getScreenCTM()).y;
    const phrase = (column, y) =>
      all(`.ss-links > :${column}-child .ss-phrase`).find(node => Math.abs(middle(node) - y) < 2);
    return {
      overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
      active: all("script, img").length,
      text: page.body.innerText,
      marks: all("mark, del, ins").map(node =>
        [node.innerText, style(node).borderBottomStyle, style(node).color]),
      bar: all(".ss-bar span").map(node => box(node).width / box(node.parentNode).width),
      lines: all("path").map(path =>
        [phrase("first", end(path, 0))?.innerText, phrase("last", end(path, 1e6))?.innerText]),
      cells: all(".ss-heat tr + tr td").map(node => [node.innerText, style(node).backgroundColor]),
    };
  });
  document.body.innerHTML = "<pre></pre>";
  document.querySelector("pre").textContent = JSON.stringify(found);
};
"""


@pytest.fixture(scope="module")
def comparison(nlp):
    return nlp(PAIR[0])._.struct_compare(nlp(PAIR[1]))


@pytest.fixture(scope="module")
def seen(nlp, comparison, tmp_path_factory):
    """What the browser measured, by view and width."""
    views = {
        "page": comparison.to_html(),
        "dark notebook": DARK + comparison._repr_html_(),
        "markup": nlp(MARKUP)._.struct_compare(nlp(PAIR[0]))._repr_html_(),
        "diff": diff(
            nlp, f"Hello.\n\n{PAIR[0]}", f"Hello.\n\n{PAIR[1]}\n\n```\n{MARKUP}\n```"
        ).to_html((MARKUP, "new")),
        "matrix": nlp(PAIR[0])._.struct_compare(nlp(PAIR[1]), "relation_coverage").to_html(),
    }
    keys = [(name, width) for name in views for width in WIDTHS]
    frames = "".join(
        f'<iframe width="{width}" height="900" srcdoc="{html.escape(views[name])}"></iframe>'
        for name, width in keys
    )
    folder = tmp_path_factory.mktemp("browser")
    page = folder / "frames.html"
    page.write_text(f'<meta charset="utf-8">{frames}<script>{MEASURE}</script>', encoding="utf-8")
    done = subprocess.run(
        [*chromium(folder), "--dump-dom", page.as_uri()],
        capture_output=True,
        encoding="utf-8",
        timeout=120,
    )
    result = re.search("<pre>(.*)</pre></body>", done.stdout, re.DOTALL)
    assert result, done.stderr
    return dict(zip(keys, json.loads(html.unescape(result[1])), strict=True))


def test_nothing_runs_off_the_side(seen):
    assert {key: view["overflow"] for key, view in seen.items()} == dict.fromkeys(seen, 0)


def test_a_diff_shows_changes_of_meaning_and_folds_the_rest(seen):
    view = seen["diff", 900]
    assert view["text"].startswith("2 changes of meaning")
    assert f"{PAIR[0]}\t" in view["text"]
    assert "Hello." not in view["text"]
    assert {"500", "50"} <= {word for text, *_ in view["marks"] for word in text.split()}


@pytest.mark.parametrize("name", ["markup", "diff"])
def test_markup_is_shown_as_text(seen, name):
    view = seen[name, 900]
    assert view["active"] == 0
    assert "document.title=1" in view["text"]
    assert "&amp" in view["text"]


@pytest.mark.parametrize("width", WIDTHS)
def test_the_bar_is_the_score_and_the_costs(seen, comparison, width):
    bar = seen["page", width]["bar"]
    assert bar[:2] == pytest.approx([comparison.score, comparison.differences[0].cost], abs=0.005)
    assert sum(bar) == pytest.approx(1, abs=0.005)


@pytest.mark.parametrize("width", WIDTHS)
def test_lines_end_at_their_phrases(seen, comparison, width):
    lines = seen["page", width]["lines"]
    assert ["500 mg", "50 mg"] in lines
    assert comparison.matches
    assert all([match.a.text, match.b.text] in lines for match in comparison.matches)


def test_marks_are_underlined_and_take_the_themes_colour(seen):
    assert ["500 mg", "solid", "rgb(238, 238, 238)"] in seen["dark notebook", 900]["marks"]


def test_a_higher_value_has_a_deeper_shade(seen):
    cells = sorted(seen["matrix", 900]["cells"])
    depths = [float(shade.rstrip(")").split(",")[-1]) for _, shade in cells]
    assert depths == sorted(depths)
    assert depths[0] < depths[-1]
