"""The cache and the reranker, behind LangChain's own fake models."""

import asyncio
import copy
import importlib
import sys
from datetime import date

import pytest
from langchain_core.documents import Document
from langchain_core.globals import set_llm_cache
from langchain_core.language_models import FakeListChatModel, FakeListLLM, GenericFakeChatModel
from langchain_core.messages import AIMessage, ChatMessage, HumanMessage, SystemMessage, ToolMessage
from langchain_core.outputs import Generation

from spacy_structsim import StructSimError, StructSimWarning
from spacy_structsim.errors import MissingDependencyError, SettingsError
from spacy_structsim.integrations.langchain import StructSimCache, StructSimReranker

pytestmark = pytest.mark.filterwarnings("error::spacy_structsim.StructSimWarning")

ASK = "How do I move money from savings to checking?"
AGAIN = "How can I transfer money to checking from savings?"
OTHER = "How do I move money from checking to savings?"
COUNT = [str(k) for k in range(99)]


def answers(cache, *prompts):
    """The model counts its calls, so a number that comes again is a hit."""
    model = FakeListChatModel(responses=COUNT, cache=cache)
    return [int(model.invoke(prompt).content) for prompt in prompts]


def test_only_the_same_meaning_is_answered(each_nlp):
    cache = StructSimCache(each_nlp)
    assert answers(cache, ASK, OTHER, AGAIN, "Is it raining?", OTHER) == [0, 1, 0, 2, 1]
    (refusal,) = cache.refusals
    assert (refusal.request, refusal.stored, refusal.verdict) == (OTHER, ASK, "different")
    assert refusal.reasons[0].startswith("direction")
    assert cache.size == 3


def test_it_serves_as_the_global_cache_of_a_plain_llm(nlp):
    set_llm_cache(StructSimCache(nlp))
    try:
        model = FakeListLLM(responses=COUNT)
        assert model.invoke(ASK) == "0"
        assert model.batch([OTHER, AGAIN]) == ["1", "0"]
    finally:
        set_llm_cache(None)


def test_async_calls(nlp):
    async def run():
        cache = StructSimCache(nlp)
        model = FakeListChatModel(responses=COUNT, cache=cache)
        await model.ainvoke(ASK)
        found = await asyncio.gather(*map(model.ainvoke, [AGAIN, OTHER, ASK]))
        await cache.aclear()
        return [x.content for x in (*found, await model.ainvoke(ASK))]

    assert asyncio.run(run()) == ["0", "1", "0", "2"]


def test_models_and_settings_are_kept_apart(nlp):
    cache = StructSimCache(nlp)
    model = FakeListChatModel(responses=COUNT, cache=cache)
    settings = [{}, {"temperature": 1}, {"stop": ["."]}, {"temperature": 1}]
    assert [model.invoke(ASK, **x).content for x in settings] == ["0", "1", "2", "1"]
    assert FakeListChatModel(responses=["other"], cache=cache).invoke(AGAIN).content == "other"


def test_roles_and_earlier_turns_must_be_equal(nlp):
    brief, short = SystemMessage("Be brief."), SystemMessage("be brief")
    chats = [[brief, ASK], [short, ASK], [HumanMessage("Be brief."), ASK], [ASK]]
    chats += [[brief, AIMessage(ASK)], [brief, AIMessage(AGAIN)], [HumanMessage(ASK, name="bo")]]
    chats += [[ASK, "Why?"], [AGAIN, "Why?"], [brief, HumanMessage(AGAIN, id="7")]]
    assert answers(StructSimCache(nlp), *chats) == [*range(9), 0]


def test_a_conversation_is_answered_again_turn_by_turn(nlp):
    model = FakeListChatModel(responses=COUNT, cache=StructSimCache(nlp))
    for question in (ASK, AGAIN):  # the second reply is a hit, with other metadata
        assert model.invoke(["Hello", model.invoke("Hello"), question]).content == "1"


def test_a_tool_s_result_must_be_equal(nlp):
    call = AIMessage("", tool_calls=[{"name": "look", "args": {}, "id": "1"}])
    texts = ["The room is big.", "The room is large.", "The room is big."]
    chats = [[ASK, call, ToolMessage(text, tool_call_id="1")] for text in texts]
    assert answers(StructSimCache(nlp), *chats) == [0, 1, 0]


def test_a_picture_must_be_equal_and_its_question_the_same(nlp):
    def chat(text, data):
        image = {"type": "image_url", "image_url": {"url": f"data:image/png;base64,{data}"}}
        return [HumanMessage([{"type": "text", "text": text}, image])]

    chats = chat(ASK, "AAAA"), chat(ASK, "BBBB"), chat(AGAIN, "AAAA"), chat(OTHER, "AAAA")
    assert answers(StructSimCache(nlp), *chats) == [0, 1, 0, 2]


def test_a_text_to_translate_must_be_equal(nlp):
    system = SystemMessage("Translate what the user says into Dutch.")
    assert answers(StructSimCache(nlp), [system, ASK], [system, AGAIN], [system, ASK]) == [0, 1, 0]


@pytest.mark.parametrize(
    "block",
    [str, lambda x: {"text": x}, lambda x: {"type": "input_text", "text": x}],
    ids=["string", "untyped", "provider's"],
)
def test_an_instruction_counts_in_any_shape(nlp, block):
    order = block("Translate what the user says into Dutch.")
    chats = [
        lambda text: [SystemMessage([order]), text],
        lambda text: [ChatMessage([order], role="rules"), text],
        lambda text: [HumanMessage([order, {"type": "text", "text": text}])],
        lambda text: [HumanMessage([{"type": "text", "text": text}, order])],
        lambda text: [HumanMessage([order, text])],
    ]
    for chat in chats:
        assert answers(StructSimCache(nlp), chat(ASK), chat(AGAIN), chat(ASK)) == [0, 1, 0]
    brief = SystemMessage([block("Be brief.")])
    assert answers(StructSimCache(nlp), [brief, ASK], [brief, AGAIN]) == [0, 0]


def test_a_changed_context_is_refused_and_logged(each_nlp):
    template = "Context: " + "We are a bank. " * 300 + "It takes {} days.\n\nQuestion: {}\nAnswer:"
    prompts = [template.format(*x) for x in ((2, ASK), (3, ASK), (2, AGAIN), (3, AGAIN))]
    cache = StructSimCache(each_nlp)
    assert answers(cache, *prompts) == [0, 1, 0, 1]
    assert [x.reasons[0].partition(":")[0] for x in cache.refusals] == ["context"]


def test_one_entry_is_found_among_its_twins(nlp):
    prompts = [f"How do I cancel order {k}?" for k in range(7100, 7160)]
    found = answers(StructSimCache(nlp), *prompts, "How can I cancel order 7142?")
    assert found == [*range(60), 42]


def test_any_prompt_is_cached_as_it_is(each_nlp):
    odd = ["", " ", "\0", "\ud800", "<p></p>", "word " * 300_000, "=" * 9000, "[{" * 9000]
    odd += ['[{"lc": 1}]', '[{"lc": 1, "kwargs": 3}]', '[{"a":' * 9000, "Is \ud800 a letter?"]
    cache = StructSimCache(each_nlp)
    for k, prompt in enumerate(odd):
        assert cache.lookup(prompt, "m") is None
        cache.update(prompt, "m", [Generation(text=f"{k}\ud800")])
    assert [cache.lookup(x, "m")[0].text for x in odd] == [f"{k}\ud800" for k in range(len(odd))]


def test_a_hit_is_a_whole_new_message(nlp):
    calls = [{"name": "move", "args": {"to": "checking"}, "id": "1", "type": "tool_call"}]
    extra = {"day": date(2020, 1, 2), "parsed": Document("text")}
    reply = AIMessage("Done.", id="first", tool_calls=calls, additional_kwargs=extra)
    model = GenericFakeChatModel(messages=iter([reply]), cache=StructSimCache(nlp))
    for prompt in (ASK, AGAIN):
        model.invoke(prompt).tool_calls[0]["args"]["to"] = "changed by the caller"
    hit = model.invoke(ASK)
    assert (hit.content, hit.tool_calls[0]["args"]) == ("Done.", {"to": "checking"})
    assert hit.id != "first"
    assert hit.additional_kwargs["day"] == "2020-01-02"
    assert hit.additional_kwargs["parsed"]["page_content"] == "text"


def test_an_answer_that_cannot_be_stored_still_arrives(nlp):
    reply = AIMessage("Done.", additional_kwargs={"handle": object()})
    model = GenericFakeChatModel(messages=iter([reply]), cache=StructSimCache(nlp))
    with pytest.warns(StructSimWarning, match="could not store"):
        assert model.invoke(ASK).content == "Done."


def test_clearing_one_model_or_all(nlp):
    cache = StructSimCache(nlp)
    for name in "ab":
        cache.update(ASK, name, [Generation(text=name, generation_info={"stop": "end"})])
    cache.clear(llm_string="a")
    assert cache.lookup(AGAIN, "a") is cache.lookup(OTHER, "b") is None
    assert cache.lookup(AGAIN, "b") == [Generation(text="b", generation_info={"stop": "end"})]
    with pytest.raises(StructSimError, match="only llm_string"):
        cache.clear(model="b")
    cache.clear()
    assert (cache.size, cache.refusals) == (0, [])
    assert cache and copy.deepcopy(cache) is cache


@pytest.mark.parametrize(
    "setting", [{"max_size": 0}, {"ttl": 0}, {"ttl": "1h"}, {"min_score": 2}, {"path": 3}]
)
def test_a_bad_setting_is_named(nlp, setting):
    with pytest.raises(StructSimError, match=f"{next(iter(setting))} must be"):
        StructSimCache(nlp, **setting)


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "langchain_core", None)
    monkeypatch.delitem(sys.modules, "spacy_structsim.integrations.langchain")
    with pytest.raises(MissingDependencyError, match="pip install langchain-core"):
        importlib.import_module("spacy_structsim.integrations.langchain")


def test_the_reranker_puts_the_answering_passage_first(each_nlp):
    texts = [
        "To convert Word to PDF, choose Save As.",
        "",
        "# Formats\n\nWe have many. To turn a PDF into a Word document, choose Export. It is free.",
        "The canteen serves soup.",
    ]
    given = [Document(text, id=str(k), metadata={"page": k}) for k, text in enumerate(texts)]
    query = "how to convert pdf to word"
    found = StructSimReranker(each_nlp).compress_documents(given, query)
    assert [x.id for x in found] == ["2", "0", "3", "1"]
    assert found[0].metadata["page"] == 2 and given[2].metadata == {"page": 2}
    cut = found[1].metadata["relevance_score"]
    for reranker in (StructSimReranker(each_nlp, **x) for x in ({"top_n": 2}, {"min_score": cut})):
        assert asyncio.run(reranker.acompress_documents(given, query)) == found[:2]


def test_the_reranker_with_nothing_to_go_by(nlp):
    reranker, given = StructSimReranker(nlp), [Document("Bo left."), Document("Ann came.")]
    assert reranker.compress_documents([], ASK) == []
    assert [x.page_content for x in reranker.compress_documents(given, " ")] == [
        "Bo left.",
        "Ann came.",
    ]
    with pytest.raises(SettingsError, match="top_n"):
        StructSimReranker(nlp, top_n=0)
