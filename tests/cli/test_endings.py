"""However a command ends, it says one line, and only a result has the status 1."""

import os
import signal
import subprocess
import sys
import sysconfig

import numpy as np
import pytest

from spacy_structsim.cli import main
from spacy_structsim.pipeline import loading

posix = pytest.mark.skipif(os.name != "posix", reason="signals and process groups")
MODULE = [sys.executable, "-m", "spacy_structsim"]
SCRIPT = [os.path.join(sysconfig.get_path("scripts"), "structsim")]


def start(command, **more):
    return subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        **more,
    )


@pytest.mark.parametrize("name", ["parser/model", "vocab/vectors", "tokenizer", "config.cfg"])
@pytest.mark.parametrize("size", [0, 70])
def test_a_truncated_pipeline(run, make_nlp, tmp_path, name, size):
    make_nlp().to_disk(tmp_path / "saved")
    os.truncate(tmp_path / "saved" / name, size)
    status, out, err = run("compare", "A dog ran.", "A cat ran.", "--model", "saved")
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert "Cannot load the pipeline 'saved'" in err and "save or install it again" in err


@pytest.mark.parametrize(
    ("fail", "message"),
    [
        (lambda: np.empty(1 << 59), "error: Out of memory."),
        (lambda: 1 / 0, "error: Unexpected ZeroDivisionError: division by zero"),
        (lambda: np.load(os.devnull), "EOFError"),
        (lambda: sys.exit(1), "SystemExit(1)"),
    ],
)
def test_a_crash_in_a_component(make_nlp, monkeypatch, capsys, fail, message):
    nlp = make_nlp()
    nlp.tokenizer = lambda text: fail()
    monkeypatch.setattr(loading, "load_with", lambda *_: nlp)
    for wanted in ("", "1"):
        monkeypatch.setenv("STRUCTSIM_TRACEBACK", wanted)
        with pytest.raises(SystemExit, match="2"):
            main(["compare", "A dog ran.", "A cat ran."])
        *trace, line = capsys.readouterr().err.splitlines()
        assert message in line and bool(trace) == bool(wanted)


@posix
@pytest.mark.parametrize("command", [MODULE, SCRIPT], ids=["module", "script"])
def test_ctrl_c_while_spacy_is_imported(command):
    environment = {**os.environ, "PYTHONPROFILEIMPORTTIME": "1"}
    with start([*command, "score", "-"], stdin=subprocess.PIPE, env=environment) as process:
        assert any("numpy" in line for line in process.stderr)
        process.send_signal(signal.SIGINT)
        said = [line for line in process.stderr if not line.startswith("import time")]
        assert (process.wait(), said) == (130, ["Stopped by SIGINT.\n"])


@posix
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_to_the_command_and_its_workers(tmp_path, number):
    (tmp_path / "pairs.csv").write_text("text_a,text_b\n" + "A dog ran.,A cat ran.\n" * 20_000)
    command = [*MODULE, "score", tmp_path / "pairs.csv", "--workers", "2"]
    with start(command, env={**os.environ, "TMPDIR": str(tmp_path)}) as process:
        assert process.stdout.read(5000)
        os.killpg(process.pid, number)
        _, err = process.communicate()  # which ends only when the workers have, too
    assert (process.returncode, err) == (128 + number, f"Stopped by {number.name}.\n")
    assert os.listdir(tmp_path) == ["pairs.csv"]


def test_importing_the_package_registers_the_extensions():
    code = "import spacy_structsim, spacy; assert spacy.tokens.Doc.has_extension('struct_drs')"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
