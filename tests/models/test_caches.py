"""The Hub's cache and the graphs', as a new process finds them."""

import os
import subprocess
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest

JUDGE = """
import sys
from spacy_structsim.errors import StructSimError
from spacy_structsim.models.judge import OnnxJudge
try:
    print(OnnxJudge(*sys.argv[1:], threads=1).judge(["Ann paid the bill."], ["Ann paid."]).argmax())
except StructSimError as error:
    print(error)
"""
ENTAILED = "0\n"


def start(*model, **variables):
    env = os.environ | {name: str(value) for name, value in variables.items()}
    command = [sys.executable, "-c", JUDGE, *model]
    return subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True)


def run(*model, **variables):
    return start(*model, **variables).communicate()[0]


@pytest.fixture
def empty_hub():
    """The address of a hub that has no models, and the paths that it was asked for."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

        do_HEAD = do_GET

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", asked
        server.shutdown()


def test_only_a_model_that_is_not_cached_is_asked_for(judge, empty_hub):
    address, asked = empty_hub
    assert run(HF_ENDPOINT=address) == ENTAILED
    assert not asked
    assert "Check the name" in run("nobody/nothing", HF_ENDPOINT=address)
    assert asked


def test_without_a_network_the_error_says_how_to_get_a_copy(tmp_path):
    assert "structsim download --output" in run(HF_HUB_OFFLINE=1, HF_HUB_CACHE=tmp_path)


def test_cached_weights_must_match_their_checksum(judge, variant, tmp_path):
    repository = tmp_path / "models--some--judge"
    snapshot = repository / "snapshots" / ("0" * 40)
    for folder in ("snapshots", "refs", "blobs"):
        (repository / folder).mkdir(parents=True)
    variant("judge", {"model.safetensors": None}).rename(snapshot)
    (repository / "refs/main").write_text(snapshot.name)
    cache = {"HF_HUB_OFFLINE": 1, "HF_HUB_CACHE": tmp_path}
    assert "Cannot download" in run("some/judge", **cache)  # it was cut short
    (repository / "blobs" / judge.digest).write_bytes(b"other weights")
    (snapshot / "model.safetensors").symlink_to(repository / "blobs" / judge.digest)
    out = run("some/judge", **cache)
    assert "checksum" in out
    assert "structsim download --force" in out


def test_two_processes_build_one_graph_and_a_damaged_one_is_rebuilt(judge, tmp_path):
    builders = [start(HF_ASSETS_CACHE=tmp_path) for _ in range(2)]
    assert [builder.communicate()[0] for builder in builders] == [ENTAILED] * 2
    [weights] = tmp_path.rglob("weights.bin")
    whole = weights.read_bytes()
    weights.write_bytes(bytes(len(whole)))
    killed = weights.parent.with_name(f".{weights.parent.name}.0123.part")
    killed.mkdir()
    assert run(HF_ASSETS_CACHE=tmp_path) == ENTAILED
    assert weights.read_bytes() == whole
    assert not killed.exists()


def test_a_damaged_checkpoint_leaves_no_graph(variant, tmp_path):
    folder = variant("judge", {"model.safetensors": b"cut short"})
    assert "model.safetensors, which may be damaged" in run(folder, HF_ASSETS_CACHE=tmp_path)
    assert not list(tmp_path.rglob("weights.bin"))


def test_a_copy_needs_no_network_and_no_cache(copies, variant, tmp_path):
    (tmp_path / "file").touch()
    nothing = {"HF_HUB_OFFLINE": 1, "HF_HUB_CACHE": tmp_path, "HF_ASSETS_CACHE": tmp_path / "file"}
    assert run(copies / "judge", **nothing) == ENTAILED
    assert "Set HF_ASSETS_CACHE" in run(variant("judge", {}), **nothing)
