import shutil
from pathlib import Path

import pytest

from spacy_structsim.cli import main, options


@pytest.fixture
def run(capsys, monkeypatch, tmp_path, nlp):
    """Run a command in a folder that has the examples, for its status, stdout and stderr.

    With the default settings, it gets the pipeline that is already loaded.
    """
    shutil.copytree(Path(__file__).parents[2] / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    load = options.load

    def load_once(model, **settings):
        return load(model, **settings) if settings or model != "en_core_web_sm" else nlp

    monkeypatch.setattr(options, "load", load_once)

    def run(*args):
        with pytest.raises(SystemExit) as stop:
            main(args)
        out, err = capsys.readouterr()
        assert "error: Unexpected" not in err
        return stop.value.code, out, err

    return run
