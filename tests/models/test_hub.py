"""Downloads, from a small hub on this host, and what is sent with them."""

import hashlib
import json
import os
import subprocess
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread
from types import SimpleNamespace

import pytest

from spacy_structsim.errors import InputError
from spacy_structsim.models.encoder import DEFAULT_ENCODER, OnnxEncoder
from spacy_structsim.models.hub import PINS
from spacy_structsim.models.judge import STOCK_JUDGE

MAIN = "a" * 40
FILES = ["README.md", "1_Pooling/config.json", "config.json", "tokenizer.json", "onnx/model.onnx"]
FETCH = """
import os, sys, warnings
from huggingface_hub import constants
from spacy_structsim.errors import InputError
from spacy_structsim.models.hub import from_hub

warnings.simplefilter("ignore")
for name in sys.stdin:
    try:
        files = from_hub(name.strip(), None, False)
        print(files.folder.name, *sorted(files.names), flush=True)
    except InputError:
        print("failed", flush=True)
    assert not constants.HF_HUB_DISABLE_TELEMETRY and "HF_XET_TELEMETRY_ENABLED" not in os.environ
"""


def whole(commit=MAIN):
    return [commit, *sorted(FILES)]


@pytest.fixture(scope="module")
def running_hub(tmp_path_factory):
    """`fetch` asks one process for a model. The hub fails for paths that have `broken` in them."""
    hub = SimpleNamespace(home=tmp_path_factory.mktemp("home"))

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            hub.asked.append((self.path, self.headers["user-agent"]))
            if hub.broken in self.path:
                self.send_error(400)
                return
            listing = [{"type": "file", "path": x, "size": 2, "oid": "0"} for x in FILES]
            body = json.dumps(listing if "/tree/" in self.path else {}).encode()
            revision = self.path.partition("/resolve/")[2].partition("/")[0]
            self.send_response(200)
            self.send_header("X-Repo-Commit", MAIN if revision == "main" else revision)
            self.send_header("ETag", hashlib.sha1(self.path[-14:].encode()).hexdigest())
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body if self.command == "GET" else b"")

        do_HEAD = do_GET

    def fetch(name, broken="nothing"):
        hub.asked, hub.broken = [], broken
        print(name, file=client.stdin, flush=True)
        return client.stdout.readline().split()

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        env = {k: v for k, v in os.environ.items() if not k.startswith("HF_")}
        env |= {"HF_HOME": str(hub.home), "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}"}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen([sys.executable, "-c", FETCH], env=env, **pipes) as client:
            hub.fetch = fetch
            yield hub
        server.shutdown()
    assert client.returncode == 0


def cache_as_another_program(hub, name, files):
    repository = hub.home / "hub" / f"models--{name.replace('/', '--')}"
    for file in [*(f"snapshots/{MAIN}/{file}" for file in files), "refs/main"]:
        (repository / file).parent.mkdir(parents=True, exist_ok=True)
        (repository / file).write_text(MAIN if file == "refs/main" else "{}")


def test_a_download_sends_no_telemetry_and_is_made_once(running_hub):
    assert running_hub.fetch("some/model") == whole()
    assert all("/some/model/" in path for path, _ in running_hub.asked)
    assert not any("agent/" in agent or "torch/" in agent for _, agent in running_hub.asked)
    assert running_hub.fetch("some/model") == whole() and not running_hub.asked


@pytest.mark.parametrize("file", ["1_Pooling/config.json", "onnx/model.onnx"])
def test_a_download_that_was_cut_short_is_finished(running_hub, file):
    name = f"cut/{file[:4]}"
    assert running_hub.fetch(name, broken=file) == ["failed"]
    assert running_hub.fetch(name, broken="/") == ["failed"]
    assert running_hub.fetch(name) == whole()


def test_another_program_s_part_of_a_model_is_not_the_model(running_hub):
    cache_as_another_program(running_hub, "some/part", FILES[2:])
    assert running_hub.fetch("some/part", broken="/") == ["failed"]
    assert running_hub.fetch("some/part") == whole()


def test_an_earlier_release_s_download_needs_no_network(running_hub):
    cache_as_another_program(running_hub, "some/earlier", FILES)
    assert running_hub.fetch("some/earlier", broken="/") == whole()


def test_the_defaults_are_pinned_though_main_moves(running_hub):
    assert set(PINS) == {DEFAULT_ENCODER, STOCK_JUDGE}
    cache_as_another_program(running_hub, DEFAULT_ENCODER, FILES)
    assert running_hub.fetch(DEFAULT_ENCODER, broken="/") == whole()
    assert running_hub.fetch(DEFAULT_ENCODER) == whole(PINS[DEFAULT_ENCODER].commit)


def test_the_pinned_commits_have_the_weights_that_were_fitted_on(encoder, judge):
    assert (encoder.digest[:12], judge.digest[:12]) == ("759c3cd2b7fe", "4e4fc4977f8d")


def test_a_copy_without_its_pooling_is_refused(variant):
    steps = [{"type": "sentence_transformers.models.Pooling"}]
    with pytest.raises(InputError, match="names it, but it is missing"):
        OnnxEncoder(variant("encoder", {"modules.json": steps})).load()


@pytest.mark.parametrize("chosen", [None, "no"])
def test_onnx_runtime_s_telemetry_is_off_before_its_import(chosen):
    code = (
        "import os, sys\n"
        "class Watch:\n"
        "    def find_spec(name, *rest):\n"
        "        if name == 'onnxruntime':\n"
        "            sys.exit(os.environ.get('ORT_DISABLE_TELEMETRY', 'unset'))\n"
        "sys.meta_path.insert(0, Watch)\n"
        "import spacy_structsim.models.network"
    )
    env = {k: v for k, v in os.environ.items() if k != "ORT_DISABLE_TELEMETRY"}
    env |= {"ORT_DISABLE_TELEMETRY": chosen} if chosen else {}
    result = subprocess.run([sys.executable, "-c", code], env=env, capture_output=True, text=True)
    assert result.stderr.split() == [chosen or "1"]
