"""The examples in the README and the docs run, and every link between pages leads somewhere.

A page's blocks run in order, in a folder that has `examples/`. Output that a page shows must be
what is printed: in a `text` block right after the code, or under a line that starts with `$`.
"""

import os
import re
import shlex
import shutil
from doctest import ELLIPSIS, OutputChecker
from pathlib import Path

import pytest

from spacy_structsim.cli import main
from spacy_structsim.errors import MissingDependencyError

ROOT = Path(__file__).parents[1]
PAGES = ["README.md", *(f"docs/{path.name}" for path in sorted(ROOT.glob("docs/*.md")))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```\n(?:\n```text\n(.*?)^```\n)?", re.S | re.M)
OURS = re.compile(r"(?:\$ )?(?:structsim|scripts/run) (.*)")
FAILING = ("check", "diff")  # their samples have false claims, and changes
CANNOT_RUN = (
    "import spacy_wordnet",  # has an environment of its own: scripts/test-spacy-wordnet
    "import cohere",  # this and the next two likewise: scripts/test-frameworks
    "integrations.ragas",
    "integrations.deepeval",
    "run serve",  # runs until it is stopped, as in tests/serve
    "--scheduler tcp:",  # needs a cluster, as in tests/parallel/test_workers.py
    "stsb-en-train.csv",  # a data set that is not shipped
    "git difftool",  # needs a repository, as in tests/cli/test_diff_command.py
    "[--method NAME]",  # a synopsis
)


def examples(page):
    """Python code and our own command lines, each with the output that is shown, if any.

    Other command lines install something, run the tests, or need a data set.
    """
    for language, code, shown in BLOCK.findall((ROOT / page).read_text("utf-8")):
        if any(sign in code for sign in CANNOT_RUN):
            continue
        if language == "python":
            yield code, shown or "".join(re.findall(r"^print.*  # (.*\n)", code, re.M))
        elif code.startswith("$ structsim"):
            line, _, shown = code.partition("\n")
            yield shlex.split(line)[2:], shown
        elif language != "text":
            for line in OURS.findall(code.replace("\\\n", " ")):
                yield shlex.split(line, comments=True), shown


@pytest.mark.parametrize("page", [page for page in PAGES if any(examples(page))])
def test_examples_run(page, tmp_path, monkeypatch, capsys):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    shutil.copy(ROOT / "examples/labelled.csv", tmp_path / "pairs.csv")  # the reader's own file
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "__main__"}
    for example, shown in examples(page):
        if isinstance(example, str):
            run_python(example, names)
            out = capsys.readouterr().out
        else:
            with pytest.raises(SystemExit) as stop:
                main(example)
            out, err = capsys.readouterr()
            assert stop.value.code == (example[0] in FAILING), err
        assert not shown or OutputChecker().check_output(shown, out, ELLIPSIS), out


def run_python(code, names):
    try:
        exec(code, names)
    except MissingDependencyError:
        if "link_grammar" not in code or os.environ.get("CI"):
            raise
        pytest.skip("Install Debian's link-grammar.")


def test_the_readme_shows_a_command_and_what_its_python_prints():
    found = list(examples("README.md"))
    assert any(example[0] == "compare" for example, _ in found)
    assert any("struct_sim" in example and shown for example, shown in found)


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    text = re.sub(r"```.*?```|`[^`\n]*`", "", (ROOT / page).read_text("utf-8"), flags=re.S)
    links = [link for link in re.findall(r"\]\(([^)]+)", text) if "://" not in link]
    assert [link for link in links if not leads_somewhere(ROOT / page, link)] == []


def leads_somewhere(page, link):
    name, _, anchor = link.partition("#")
    target = page.parent / name if name else page
    if not (anchor and target.exists()):
        return target.exists()
    headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
    return anchor in [re.sub(r"[^\w -]", "", x.lower()).replace(" ", "-") for x in headings]
