"""`structsim diff`: its outputs, its exit status, and the recipe for git."""

import csv
import io
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

OLD, NEW = "examples/terms-v1.md", "examples/terms-v2.md"
RENT, ROOF = "The tenant pays the rent.", "The landlord repairs the roof."
LEVELS = ["never", "changed", "flagged", "moved", "reworded"]


def test_json_lines_point_into_the_files(run):
    status, out, err = run("diff", OLD, NEW, "--format", "jsonl")
    rows = [json.loads(line) for line in out.splitlines()]
    assert (status, len(rows)) == (1, 20)
    assert err.startswith("3 changed, 1 removed, 1 reworded, 15 same")
    for name, path in (("old", OLD), ("new", NEW)):
        text = Path(path).read_bytes().decode()
        assert all(text[x["start"] : x["end"]] == x["text"] for row in rows if (x := row[name]))


def test_a_table_has_flat_rows(run):
    rows = csv.DictReader(io.StringIO(run("diff", OLD, NEW, "--format", "csv")[1]))
    (row,) = (x for x in rows if x["new_text"] == "$15")
    assert (row["new_context"], row["differences"]) == (
        "Fees > Pro > Price",
        'number: "12" vs "15"',
    )


@pytest.mark.parametrize(
    ("new", "least"),
    [
        ("", "changed"),
        (f"The tenant promptly pays the rent. {ROOF}", "flagged"),
        (f"{ROOF} {RENT}", "moved"),
        (f"{RENT} The roof is repaired by the landlord.", "reworded"),
    ],
)
def test_fail_on_sets_the_status(run, new, least):
    Path("a").write_text(f"{RENT} {ROOF}")
    Path("b").write_text(new)
    found = [run("diff", "a", "b", "--fail-on", level)[0] for level in LEVELS]
    assert found == [k >= LEVELS.index(least) for k in range(len(LEVELS))]
    assert run("diff", "a", "b")[0] == found[LEVELS.index("flagged")]


def test_rewordings_are_printed_only_on_request(run):
    assert "thirty" not in run("diff", OLD, NEW)[1]
    assert "{+thirty+} days" in run("diff", OLD, NEW, "--all")[1]


def test_contextual_clears_a_free_rewording(run):
    Path("a").write_text("I forgot my password.")
    Path("b").write_text("I can't remember my password.")
    assert [run("diff", "a", "b", "--method", x)[0] for x in ("aligned", "contextual")] == [1, 0]


def test_control_characters_reach_no_terminal(run):
    Path("a").write_text("Pay \x1b]0;title\x07 the rent.")
    out = run("diff", "a", os.devnull)[1]
    assert "the rent" in out
    assert "\x1b" not in out


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ((OLD, "missing.md"), "missing.md"),
        ((OLD, "examples"), "examples"),
        (("-", "-"), "only once"),
        ((OLD, NEW, "--fail-on", "all"), "flagged"),
        ((OLD, NEW, "--html", NEW), NEW),
        ((OLD, NEW, "--output", OLD, "--format", "jsonl"), OLD),
    ],
)
def test_a_mistake_has_status_2_and_loses_nothing(run, args, message):
    before = [Path(x).read_bytes() for x in (OLD, NEW)]
    status, out, err = run("diff", *args)
    assert (status, out) == (2, "")
    assert message in err
    assert [Path(x).read_bytes() for x in (OLD, NEW)] == before


@pytest.mark.skipif(os.name != "posix", reason="needs a POSIX shell")
def test_the_git_recipe_in_the_docs(tmp_path):
    page = (Path(__file__).parents[2] / "docs/diff.md").read_text("utf-8")
    recipe = "\n".join(re.findall(r"^git .*", page, re.M))
    script = f"""git init -q; echo 'You must pay.' > 'my terms.md'; git add .
        git -c user.name=A -c user.email=a@example.com commit -qm one
        echo 'You may pay.' > 'my terms.md'
        {recipe}"""
    env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    env |= {"PATH": f"{Path(sys.executable).parent}:{env['PATH']}", "GIT_CONFIG_GLOBAL": os.devnull}
    done = subprocess.run(
        ["sh", "-ec", script], cwd=tmp_path, env=env, capture_output=True, text=True, timeout=300
    )
    assert done.returncode == 0, done.stderr
    assert done.stdout.startswith("--- my terms.md (old)")
    assert 'modality: "must" vs "may"' in done.stdout


def test_only_and_ignore_set_the_rows_and_the_status(run):
    status, out, _ = run("diff", OLD, NEW, "--only", "removed", "--format", "jsonl")
    assert (status, [json.loads(x)["status"] for x in out.splitlines()]) == (1, ["removed"])
    assert run("diff", OLD, NEW, "--only", "added")[0] == 0
    ignored = ["modality", "context", r"\$\d+", "removed"]
    status, out, _ = run("diff", OLD, NEW, *(f"--ignore={x}" for x in ignored))
    assert (status, out.strip().endswith("3 ignored")) == (0, True)


def test_colour_is_for_a_terminal_or_on_request(run):
    assert "[-must-]" in run("diff", OLD, NEW)[1]
    assert "\x1b[1;4;31mmust\x1b[0m" in run("diff", OLD, NEW, "--color")[1]
