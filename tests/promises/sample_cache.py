"""A cache's file, with calls as LangChain 1 makes them."""

import json
from contextlib import closing
from pathlib import Path

from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, Generation

from spacy_structsim.integrations.langchain import StructSimCache

FOLDER = Path(__file__).resolve().parent / "stored_cache"
MODEL = "[('_type', 'sample')]"
CALL = {"name": "refund", "args": {"order": 7}, "id": "call-1"}


def chat(text):
    def message(role, content):
        name = ["langchain", "schema", "messages", f"{role.title()}Message"]
        fields = {"content": content, "type": role}
        return {"lc": 1, "type": "constructor", "id": name, "kwargs": fields}

    return json.dumps([message("system", "Be brief."), message("human", text)])


ENTRIES = [
    (str, [Generation(text="Café", generation_info={"finish_reason": "stop"})]),
    ("Context: We are a shop.\nQuestion: {}\nAnswer:".format, [Generation(text="Ask us.")]),
    (chat, [ChatGeneration(message=AIMessage("Done.", tool_calls=[CALL]))]),
]
REQUEST = "How do I cancel order 7?"


def write(folder, nlp):
    folder.mkdir(parents=True)  # never over an earlier release's
    with closing(StructSimCache(nlp, folder / "cache.sqlite")) as cache:
        for prompt_for, generations in ENTRIES:
            cache.update(prompt_for(REQUEST), MODEL, generations)
