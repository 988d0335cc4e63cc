import shutil
from pathlib import Path

import pytest

from spacy_structsim.cli import main
from spacy_structsim.pipeline import loading


@pytest.fixture
def run(capsys, monkeypatch, tmp_path, nlp):
    """Run a command in a folder that has the examples, for its status, stdout and stderr.

    With the default settings, it gets the pipeline that is already loaded.
    """
    shutil.copytree(Path(__file__).parents[2] / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    load = loading.load_with

    def load_once(model, settings, defaults, *more):
        is_plain = defaults | settings in ({}, {"method": "aligned"}) and model == "en_core_web_sm"
        return nlp if is_plain and not more else load(model, settings, defaults, *more)

    monkeypatch.setattr(loading, "load_with", load_once)

    def run(*args):
        with pytest.raises(SystemExit) as stop:
            main(args)
        out, err = capsys.readouterr()
        assert "error: Unexpected" not in err
        return stop.value.code, out, err

    return run
