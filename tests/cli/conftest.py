import shutil
from pathlib import Path

import pytest

from spacy_structsim.cli import main
from spacy_structsim.pipeline import loading


@pytest.fixture(scope="session")
def loaded(nlp):
    """The default pipeline, by its method."""
    return {"aligned": nlp}


@pytest.fixture
def run(capsys, monkeypatch, tmp_path, loaded):
    """Run a command in a folder that has the examples, for its status, stdout and stderr.

    Commands that choose no more than a method share a pipeline.
    """
    shutil.copytree(Path(__file__).parents[2] / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    load = loading.load_with

    def load_once(model, settings, defaults, *more):
        chosen = defaults | settings
        method = chosen.pop("method", "aligned")
        if chosen or more or model != "en_core_web_sm":
            return load(model, settings, defaults, *more)
        if method not in loaded:
            loaded[method] = load(model, settings, defaults)
        return loaded[method]

    monkeypatch.setattr(loading, "load_with", load_once)

    def run(*args):
        with pytest.raises(SystemExit) as stop:
            main(args)
        out, err = capsys.readouterr()
        assert "error: Unexpected" not in err
        return stop.value.code, out, err

    return run
