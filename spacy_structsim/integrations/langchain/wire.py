"""LangChain's prompts and generations, as plain data.

Its own `loads` is never used: that builds whatever classes the data names.
"""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from langchain_core.messages import message_to_dict, messages_from_dict
from langchain_core.outputs import ChatGeneration, Generation

from spacy_structsim.integrations.cache.answers import Call

__all__ = ["call_of", "dump_generations", "load_generations"]

# What a message says of the call that made it. No model reads these, and a hit changes them.
_RECEIPTS = ("id", "response_metadata", "usage_metadata")
_USERS = ("human", "HumanMessageChunk", "user")
_ANSWERERS = ("ai", "AIMessageChunk", "assistant", "tool", "ToolMessageChunk", "function")


def call_of(prompt: str, llm_string: str) -> Call:
    """A chat model's prompt is its messages as JSON. The last text is open if the user wrote it."""
    if not (messages := _messages(prompt)):
        return Call(llm_string, None, prompt)
    last = messages[-1]
    if _role(last) not in _USERS or not (blocks := _text_blocks(last)):
        return Call(llm_string, messages)
    key = _text_key(blocks[-1])
    text, blocks[-1][key] = blocks[-1][key], None
    instructing = [x["content"] for x in messages if _role(x) not in _ANSWERERS]
    return Call(llm_string, messages, text, tuple(_strings(instructing)))


def _strings(content: Any) -> Iterator[str]:
    """Every text of a message, whether bare in a list or in a block of any provider's shape."""
    waiting = [content]
    while waiting:
        if isinstance(part := waiting.pop(), str):
            yield part
        elif isinstance(part, dict):
            waiting.extend(value for key, value in part.items() if key != "type")
        elif isinstance(part, list):
            waiting.extend(part)


def _messages(prompt: str) -> list[dict[str, Any]]:
    """The fields of each message, or nothing if this is the prompt of a plain LLM."""
    try:
        found = json.loads(prompt) if prompt.startswith('[{"') else []
        if not all(x["lc"] == 1 and "content" in x["kwargs"] for x in found):
            return []
        return [{k: v for k, v in x["kwargs"].items() if k not in _RECEIPTS} for x in found]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return []


def _role(message: dict[str, Any]) -> Any:
    return message.get("role") or message.get("type")


def _text_blocks(message: dict[str, Any]) -> list[dict[str, Any]]:
    """The message itself if its content is a text, and else its blocks of text."""
    content = message["content"]
    if isinstance(content, str):
        return [message]
    blocks = [x for x in content if isinstance(x, dict)] if isinstance(content, list) else []
    return [x for x in blocks if x.get("type") == "text" and isinstance(x.get("text"), str)]


def _text_key(block: dict[str, Any]) -> str:
    return "text" if block.get("type") == "text" else "content"


def dump_generations(generations: Sequence[Generation]) -> str:
    """A message loses its id. LangGraph would take a second one with that id for an edit."""
    found = []
    for generation in generations:
        data: dict[str, Any] = {"info": generation.generation_info}
        if isinstance(generation, ChatGeneration):
            data["message"] = message_to_dict(generation.message.model_copy(update={"id": None}))
        else:
            data["text"] = generation.text
        found.append(data)
    return json.dumps(found, default=_plain)


def _plain(value: Any) -> Any:
    """A provider's own value, such as a date or a pydantic model, as pydantic writes it."""
    found = Generation(text="", generation_info={"value": value}).model_dump(mode="json")
    return found["generation_info"]["value"]


def load_generations(answer: str) -> list[Generation]:
    """New objects each time, since callers change them."""
    return [
        ChatGeneration(message=messages_from_dict([x["message"]])[0], generation_info=x["info"])
        if "message" in x
        else Generation(text=x["text"], generation_info=x["info"])
        for x in json.loads(answer)
    ]
