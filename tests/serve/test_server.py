"""One real server, as a client meets it. The last test stops it."""

import json
import os
import re
import signal
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress

import psutil
import pytest

import spacy_structsim as structsim
from benchmarks.serving import Server
from spacy_structsim.integrations.ranking import ranked
from spacy_structsim.serve import responses
from tests.serve.browser import Browser

pytestmark = pytest.mark.skipif(os.name != "posix", reason="signals and process groups")

KEY = "a-key-for-the-tests"
QUEUE, MAX_BODY = 2, 50_000
PAIR = {"a": "The nurse gave Zebedee 500 mg.", "b": "The nurse gave Zebedee 50 mg."}
SOURCE = "Harbour Ferries has a staff of 240. Nora Lindqvist founded it in 1987."
ECHOED = '{"query": "A", "documents": [{"text": "B", "n": %s}], "return_documents": true}'
FAQ = ["How do I reset my password?", "Where is my parcel?"]


@pytest.fixture(scope="module")
def library():
    return structsim.load(method="contextual")


@pytest.fixture(scope="module")
def index(nlp, tmp_path_factory):
    """Under `aligned`, which is not the server's method."""
    index, folder = structsim.Index(nlp), tmp_path_factory.mktemp("serve") / "faq.index"
    index.add(FAQ, ["password", "parcel"], data=[{"url": "/reset"}, None])
    index.to_disk(folder)
    return index, folder


@pytest.fixture(scope="module")
def server(index):
    options = ["--index", index[1], "--queue", QUEUE, "--max-body", MAX_BODY]
    env = {**os.environ, "STRUCTSIM_API_KEY": KEY}
    with Server(*options, "--allow-host", "Gateway.test", env=env) as server:
        yield server


def near(data):
    """Equal up to rounding, which depends on the number of threads."""
    if isinstance(data, dict):
        return {key: near(value) for key, value in data.items()}
    if isinstance(data, list):
        return list(map(near, data))
    return pytest.approx(data, abs=1e-4) if isinstance(data, float) else data


def result(server, path, body, shape):
    """The reply's data, which has just the fields that the schema gives."""
    reply = server.ask(path, body)
    assert reply.status == 200, reply.text
    assert shape.model_validate_json(reply.text).model_dump(exclude_unset=True) == reply.data
    return reply.data


def refusal(reply):
    return reply.status, reply.data["message"]


@contextmanager
def full_queue(server):
    """The worker is held in a check. Gives the one refusal, and the replies that are to come."""
    (worker,) = server.workers()
    body = {"answer": "It has a staff of 420.", "sources": SOURCE}
    with ThreadPoolExecutor(QUEUE + 2) as clients:
        worker.suspend()
        try:
            sent = [clients.submit(server.ask, "/check", body) for _ in range(QUEUE + 2)]
            (refused,), held = wait(sent, return_when=FIRST_COMPLETED)
            yield refused.result(), held
        finally:
            with suppress(psutil.NoSuchProcess):
                worker.resume()


def test_health(server):
    data = result(server, "/health", None, responses.Health)
    assert (data["status"], data["method"], data["index"]) == ("ok", "contextual", True)


@pytest.mark.parametrize("a", [PAIR["a"], "The  nurse gave\nZebedee 500\xa0mg. 😀", ""])
def test_compare_gives_the_librarys_result(server, library, a):
    data = result(server, "/compare", {**PAIR, "a": a}, responses.Comparison)
    assert data == near(library(a)._.struct_compare(library(PAIR["b"])).to_dict())
    assert data["verdict"] == "different"


@pytest.mark.parametrize("sources", [SOURCE, ["It rained.", SOURCE], {"about.md": SOURCE}])
def test_check_gives_the_librarys_result(server, library, sources):
    answer = "Harbour Ferries has a staff of 240. Nora Lindqvist founded it in 1897."
    body = {"answer": answer, "sources": sources, "question": "What is Harbour Ferries?"}
    data = result(server, "/check", body, responses.CheckResult)
    assert data == near(structsim.check(library, *body.values()).to_dict())
    assert [x["status"] == "supported" for x in data["claims"]] == [True, False]


def test_diff_gives_the_librarys_result(server, library):
    body = {"old": f"# Ward\n\n{PAIR['a']}", "new": f"# Ward\n\n{PAIR['b']} Call Ann."}
    data = result(server, "/diff", body, responses.DiffResult)
    assert data == near(structsim.diff(library, **body).to_dict())
    assert data["counts"]["changed"] == data["counts"]["added"] == 1
    only = result(server, "/diff", {**body, "only": "added"}, responses.DiffResult)
    assert [x["new"]["text"] for x in only["changes"]] == ["Call Ann."]


def test_search_follows_the_index_as_it_is_saved(server, index):
    held, folder = index
    for query, wanted in [("reset my password", "password"), ("cancel my order", "cancel")]:
        if wanted not in held:
            held.add(["How can I cancel an order?"], [wanted])
            held.to_disk(folder)
        hits = result(server, "/search", {"query": query, "k": 2}, responses.Hits)["hits"]
        assert hits == near([hit.to_dict() for hit in held.search(query, 2)])
        assert hits[0]["id"] == wanted


def test_rerank_gives_the_adapters_order(server, library):
    query = "I forgot my password"
    body = {"model": "../any/name", "query": query, "documents": FAQ[::-1], "top_n": None}
    found = result(server, "/v2/rerank", body, responses.Ranking)["results"]
    expected = ranked(library, query, FAQ[::-1], None, 0.0)
    assert found == near([{"index": k, "relevance_score": x} for k, x in expected])
    assert found[0]["index"] == 1


def test_a_path_or_an_address_is_only_text(server, tmp_path):
    (path := tmp_path / "source.txt").write_text(SOURCE)
    for name in (str(path), path.as_uri()):
        reply = server.ask("/check", {"answer": SOURCE, "sources": [name]})
        assert reply.data["counts"]["supported"] == 0


@pytest.mark.parametrize(
    ("path", "body", "status", "advice"),
    [
        ("/compare", {"a": "Zebedee"}, 422, "'b' is missing: give the second text"),
        ("/compare", {"a": 1, "b": None}, 422, "'a' must be the first text, as a string. 'b' must"),
        ("/compare", {**PAIR, "judge": "owner/name"}, 422, "no field 'judge': use a, b."),
        ("/compare", {**PAIR, "a": "Zebedee \ud83d"}, 200, ""),
        ("/compare", {**PAIR, "\ud83d": 1}, 422, "For example"),
        ("/compare", {**PAIR, "a": "Zebedee " * 6000}, 422, "a has a sentence of over"),
        ("/compare?format=pdf", PAIR, 422, "json or html"),
        ("/compare", '{"a": Zebedee}', 422, "not JSON, at character 6"),
        ("/compare", "[]", 422, 'one JSON object. For example: {"a"'),
        ("/compare", "", 422, "one JSON object"),
        ("/compare", "[" * 20_000, 400, "one flat JSON object"),
        ("/compare", '{"a": "café"}'.encode("cp1252"), 400, "UTF-8"),
        ("/compare", None, 405, "POST /compare"),
        ("/check", {"answer": "Zebedee", "sources": [{"text": "It"}]}, 422, "a list of strings"),
        ("/check", {"answer": " ", "sources": SOURCE}, 422, "Give at least one sentence"),
        ("/check", {"answer": SOURCE, "sources": []}, 422, "The source has no words"),
        ("/diff", {"old": "A", "new": "B", "ignore": "re:("}, 422, "no regular expression"),
        ("/search", {"query": "Zebedee", "k": 0}, 422, "a whole number from 1 up"),
        ("/v1/rerank", {"query": "A", "documents": [{"body": "B"}]}, 422, "in rank_fields"),
        ("/v2/rerank", {"query": "A", "documents": []}, 200, ""),
        ("/v1/rerank", ECHOED % ("[" * 600 + "]" * 600), 200, ""),
        ("/v1/rerank", ECHOED % "NaN", 422, "Send only its text"),
        ("/docs", None, 404, "/openapi.json"),
    ],
    ids=lambda x: str(x)[:30].encode(errors="replace").decode(),
)
def test_odd_input_gets_a_result_or_the_fix(server, path, body, status, advice):
    reply = server.ask(path, body)
    assert reply.status == status, reply.text
    assert advice in reply.data.get("message", "")


@pytest.mark.parametrize(
    ("headers", "status", "advice"),
    [
        ({"Host": "localhost:1"}, 200, ""),
        ({"Host": "[::1]"}, 200, ""),
        ({"Host": "gateway.test:443"}, 200, ""),
        ({"Host": "other.test"}, 400, "--allow-host"),
        ({"Host": "127.0.0.1.other.test"}, 400, "--allow-host"),
        ({"Host": "other.test@localhost"}, 400, "--allow-host"),
        ({"Authorization": ""}, 401, "Authorization: Bearer"),
        ({"Authorization": f"Bearer {KEY}é"}, 401, "Authorization: Bearer"),
        ({"Content_Type": "application/json; charset=utf-8"}, 200, ""),
        ({"Content_Type": "text/plain"}, 415, "Content-Type: application/json"),
        ({"Content_Encoding": "gzip"}, 415, "uncompressed"),
    ],
)
def test_headers(server, headers, status, advice):
    reply = server.ask("/compare", {"a": "Hi.", "b": "Hi."}, **headers)
    assert reply.status == status and advice in reply.data.get("message", "")


def test_the_host_is_checked_on_every_route(server):
    assert {server.ask(x, Host="other.test").status for x in ("/", "/health")} == {400}


def test_a_body_that_is_too_large(server):
    unsent = server.ask("/compare", b"", Content_Length=str(MAX_BODY + 1))
    whole = server.ask("/compare", b" " * 20_000_000, Connection="close")
    in_chunks = server.ask("/compare", iter([b" " * 1000] * 1000))
    for status, message in map(refusal, (unsent, whole, in_chunks)):
        assert status == 413 and "--max-body" in message
    assert server.ask("/compare", json.dumps(PAIR).ljust(MAX_BODY)).status == 200


def test_the_schemas_examples_work(server):
    schema = server.ask("/openapi.json").data
    posts = {path: x["post"] for path, x in schema["paths"].items() if "post" in x}
    assert len({x["operationId"] for x in posts.values()}) == 6
    for path, post in posts.items():
        name = post["requestBody"]["content"]["application/json"]["schema"]["$ref"].split("/")[-1]
        assert server.ask(path, schema["components"]["schemas"][name]["examples"][0]).status == 200
        assert post["security"][0].keys() == schema["components"]["securitySchemes"].keys()


def test_the_page_in_a_browser(server, tmp_path):
    view = "document.querySelector('iframe').contentDocument"
    markup = "<img src=x onerror=parent.document.title=1>"
    with Browser(server.url, tmp_path) as browser:
        browser.until("!locked.hidden")
        browser.type("[name=first]", f"{PAIR['a']} `{markup}`")
        browser.type("[name=second]", PAIR["b"])
        browser.click("[type=submit]")
        assert "API key" in browser.until("document.querySelector('.error')?.innerText")
        browser.type("[name=key]", KEY)
        browser.click("[type=submit]")
        assert browser.until(f"{view}.querySelector('.ss-verdict')?.innerText").endswith("ifferent")
        assert markup in browser.until(f"{view}.body.innerText").replace("\n", "")
        assert browser.until(f"[{view}.images.length, document.title]") == [0, "structsim"]
        browser.until(f"{view}.documentElement.scrollHeight <= {view}.defaultView.innerHeight")
        for job, marked in [("check", "420"), ("diff", "may")]:
            browser.click(f"[value={job}]")
            browser.click("#example")
            marks = f"[...{view}.querySelectorAll('mark, ins')]"
            browser.until(f"{marks}.some(x => x.innerText.includes('{marked}'))")
        assert browser.until("[document.body.scrollWidth <= innerWidth, innerWidth]") == [True, 360]
        assert {re.sub(r"(?<=\d)/.*", "", x) for x in browser.requested} == {server.url}


def test_health_answers_while_the_queue_is_full(server):
    with full_queue(server) as (refused, held):
        assert refused.status == 503 and int(refused.headers["Retry-After"]) >= 1
        assert server.ask("/health").status == 200
        assert not any(x.done() for x in held)
    assert [x.result().status for x in held] == [200] * (QUEUE + 1)


def test_a_killed_worker_fails_no_other_request_and_is_replaced(server):
    with full_queue(server) as (_, held):
        (worker,) = server.workers()
        worker.kill()
    *others, own = sorted(x.result().status for x in held)
    assert others == [200] * QUEUE and own in (500, 200)  # 200 if it had not begun one
    assert server.workers() not in ([], [worker])


def test_sigterm_finishes_the_requests_and_no_text_was_logged(server):
    with full_queue(server) as (_, held):
        os.killpg(server.process.pid, signal.SIGTERM)
        with pytest.raises(OSError):
            while True:
                server.ask("/health")
    assert [x.result().data["supported"] for x in held] == [False] * (QUEUE + 1)
    log = server.process.stdout.read()  # which ends when all its processes have
    assert server.process.wait() == 0
    assert all(line.startswith("warning: A worker ended") for line in log.splitlines()), log
