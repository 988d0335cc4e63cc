"""These run under scripts/test-frameworks, in whose environment the frameworks are."""

import os
import socket

import pytest

os.environ.update(RAGAS_DO_NOT_TRACK="true", DEEPEVAL_TELEMETRY_OPT_OUT="1")


@pytest.fixture(scope="session")
def contextual_nlp(make_nlp):
    nlp = make_nlp(method="contextual")
    nlp.get_pipe("struct_sim").initialize()
    return nlp


@pytest.fixture
def alone(contextual_nlp, monkeypatch, tmp_path):
    """No API key, no connection, and a folder of its own for what a framework writes."""
    tried = []

    def refuse(*arguments, **options):
        tried.append(arguments)
        raise OSError("The test allows no connection.")

    for name in [x for x in os.environ if x.endswith("_API_KEY")]:
        monkeypatch.delenv(name)
    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    monkeypatch.setattr(socket.socket, "connect", refuse)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    yield contextual_nlp
    assert tried == []
