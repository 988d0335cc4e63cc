import gc
import subprocess
import sys

import pytest

from spacy_structsim.cli.commands import COMMANDS


@pytest.mark.parametrize("args", [["--help"], ["--version"], ["comprae"], ["serve", "--help"]])
def test_what_needs_no_pipeline_imports_no_spacy(args):
    command = [sys.executable, "-X", "importtime", "-m", "spacy_structsim", *args]
    done = subprocess.run(command, capture_output=True, text=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported and "spacy" not in imported
    assert done.stdout or "Did you mean 'compare'" in done.stderr


@pytest.mark.parametrize("name", COMMANDS)
def test_each_listed_command_has_its_own_help(run, name):
    assert f"  {name}  " in run("--help")[1]
    status, out, _ = run(name, "--help")
    assert status == 0 and out.count("\n  --") > 2


def test_another_programs_garbage_collector_is_left_alone(run):
    frozen = gc.get_freeze_count()
    assert run("compare", "A dog ran.", "A cat ran.")[0] == 0
    assert gc.isenabled() and gc.get_freeze_count() <= frozen
