"""One model never gets another's answer, whatever its `llm_string` leaves out."""

import asyncio
import json
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest
from langchain_core.caches import BaseCache
from langchain_core.globals import set_llm_cache
from langchain_core.language_models import LLM, SimpleChatModel
from langchain_core.load import dumps
from langchain_core.messages import AIMessage, HumanMessage
from langchain_core.outputs import ChatGeneration
from langchain_ollama import ChatOllama, OllamaLLM
from pydantic import Field, SecretStr

from spacy_structsim import StructSimWarning
from spacy_structsim.integrations.langchain import StructSimCache

pytestmark = pytest.mark.filterwarnings("error::spacy_structsim.StructSimWarning")

ASK, AGAIN = "How do I cancel order 7?", "How can I cancel order 7?"


@pytest.fixture
def ollama():
    """The address of a server that answers with the model's name and a count of the calls."""
    calls = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            calls.append(json.loads(self.rfile.read(int(self.headers["content-length"]))))
            text = f"{calls[-1]['model']}{len(calls)}"
            message = {"role": "assistant", "content": text}
            self.send_response(200)
            self.end_headers()
            self.wfile.write(
                json.dumps({"message": message, "response": text, "done": True}).encode()
            )

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def said(model, prompt=ASK, is_async=False):
    reply = asyncio.run(model.ainvoke(prompt)) if is_async else model.invoke(prompt)
    return getattr(reply, "content", reply)


@pytest.mark.parametrize("is_async", [False, True])
@pytest.mark.parametrize("kind", [ChatOllama, OllamaLLM])
def test_ollama_s_models_are_kept_apart_and_answered_again(nlp, ollama, tmp_path, kind, is_async):
    settings = [{"model": "a"}, {"model": "b"}, {"model": "a", "temperature": 0}]
    try:
        for prompt in (ASK, AGAIN):
            set_llm_cache(StructSimCache(nlp, tmp_path / "cache"))
            found = [said(kind(base_url=ollama, **x), prompt, is_async) for x in settings]
            assert found == ["a1", "b2", "a3"]
    finally:
        set_llm_cache(None)


class Silent(SimpleChatModel):
    """States nothing of itself."""

    @property
    def _llm_type(self):
        return "silent"

    def _call(self, *args, **kwargs):
        return type(self).__name__


class Serialized(Silent):
    model_name: str = "a"
    temperature: float | None = None
    key: SecretStr | None = None

    @classmethod
    def is_lc_serializable(cls):
        return True

    @property
    def lc_secrets(self):
        return {"key": "KEY"}

    def _call(self, *args, **kwargs):
        return f"{self.model_name}{self.temperature}"


class Stating(Silent):
    model: str
    top_k: int = 40

    @property
    def _identifying_params(self):
        return {"model": self.model}


class Counting(Stating):
    calls: int = 0
    seen: list = []  # noqa: RUF012

    def _call(self, messages, *args, **kwargs):
        self.calls += 1
        self.seen.append(messages)
        return f"{self.model}{self.calls}"


class Running(LLM):
    run: Callable[[], str]

    @property
    def _llm_type(self):
        return "running"

    def _call(self, *args, **kwargs):
        return self.run()


class Hiding(Silent):
    _engine: str = ""
    region: str = Field("", exclude=True)
    key: SecretStr = SecretStr("")

    def _call(self, *args, **kwargs):
        return self._engine + self.region + self.key.get_secret_value()


def test_a_model_that_is_changed_or_copied_is_another(nlp):
    model = Serialized(model_name="a", cache=StructSimCache(nlp))
    assert said(model) == "aNone"
    assert said(model.model_copy(update={"model_name": "b"})) == "bNone"
    model.temperature = 0
    assert said(model) == "a0"


def test_classes_private_parts_and_objects_tell_models_apart(nlp):
    cache = StructSimCache(nlp)
    other = type("Other", (Silent,), {"__module__": __name__})
    assert [said(kind(cache=cache)) for kind in (Silent, other)] == ["Silent", "Other"]
    for engine in "ab":
        (model := Hiding(cache=cache))._engine = engine
        assert said(model) == engine
        assert said(Hiding(cache=cache, region=engine * 2)) == engine * 2
        assert said(Hiding(cache=cache, key=engine * 3)) == engine * 3
    for name in "cde":  # each function may get the address of the last
        replies = iter([name, "missed"])
        model = Running(run=lambda replies=replies: next(replies), cache=cache)
        assert [said(model), said(model, AGAIN)] == [name, name]


@pytest.mark.parametrize("model", [Stating(model="a"), Serialized(temperature=1, key="k")])
def test_a_model_that_states_all_finds_what_was_stored_under_its_string(nlp, model):
    cache = StructSimCache(nlp)
    reply = [ChatGeneration(message=AIMessage("stored"))]
    cache.update(dumps([HumanMessage(ASK)]), model._get_llm_string(), reply)
    assert said(model.model_copy(update={"cache": cache}), AGAIN) == "stored"


def test_a_setting_that_is_not_stated_counts(nlp):
    class Narrow(Stating):
        top_k: int = 1

    cache = StructSimCache(nlp)
    for model in (Stating(model="a"), Stating(model="a", top_k=0), Narrow(model="a")) * 2:
        said(model.model_copy(update={"cache": cache}))
    assert cache.size == 3


def test_a_count_or_a_log_of_calls_is_no_setting(nlp):
    model = Counting(model="a", cache=StructSimCache(nlp))
    assert [said(model, x) for x in (ASK, "Why?", AGAIN, "Why?")] == ["a1", "a2", "a1", "a2"]


def test_an_answer_is_not_stored_if_the_model_changed_meanwhile(nlp):
    def change():
        model.run = lambda: "new"
        return "old"

    model = Running(run=change, cache=StructSimCache(nlp))
    with pytest.warns(StructSimWarning, match="run changed during the call"):
        assert said(model) == "old"
    assert said(model) == "new"


def test_a_model_that_cannot_be_seen_is_not_answered(nlp):
    cache = StructSimCache(nlp)

    class Around(BaseCache):  # its async calls run in another thread
        lookup, update, clear = cache.lookup, cache.update, cache.clear

    with pytest.warns(StructSimWarning, match="which model is asking"):
        assert said(Silent(cache=Around()), is_async=True) == "Silent"
    assert cache.size == 0
