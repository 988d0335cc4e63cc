"""The bodies of requests. A field's description is also what an error says that it must be."""

from collections.abc import Sequence
from json import dumps
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from spacy_structsim.quoting import clipped
from spacy_structsim.serve.replies import RefusalError

__all__ = [
    "CheckRequest",
    "CompareRequest",
    "DiffRequest",
    "RerankRequest",
    "SearchRequest",
    "advice_on",
]

_FORMS = "a string of plain text, Markdown, HTML or JSON"
_COUNT = "a whole number from 1 up"
_SHOWN = 3  # faults


def _config(extra: Any = "forbid", **example: Any) -> ConfigDict:
    return ConfigDict(extra=extra, strict=True, json_schema_extra={"examples": [example]})


class CompareRequest(BaseModel):
    model_config = _config(a="The dog bit the man.", b="The man bit the dog.")

    a: str = Field(description="the first text, as a string")
    b: str = Field(description="the second text, as a string")


class CheckRequest(BaseModel):
    model_config = _config(answer="It has 420 staff.", sources=["It has a staff of 240."])

    answer: str = Field(description=f"the text to check: {_FORMS}")
    sources: str | list[str] | dict[str, str] = Field(
        description="the texts: a string, a list of strings, or an object of strings by name"
    )
    question: str | None = Field(None, description="the question that was asked, as a string")


class DiffRequest(BaseModel):
    model_config = _config(old="You must pay.", new="You may pay.")

    old: str = Field(description=f"the earlier version: {_FORMS}")
    new: str = Field(description=f"the later version: {_FORMS}")
    ignore: str | list[str] | None = Field(
        None, description="a kind of change, CSS selector or regular expression, or a list of them"
    )
    only: str | list[str] | None = Field(
        None, description="'added', 'removed' or 'changed', or a list of them"
    )


class SearchRequest(BaseModel):
    model_config = _config(query="How do I reset my password?", k=3)

    query: str = Field(description="the text to look for, as a string")
    k: int = Field(10, ge=1, description=f"the most hits to give: {_COUNT}")
    min_score: float = Field(0.0, ge=0, le=1, description="the least score of a hit, from 0 to 1")


class RerankRequest(BaseModel):
    """Cohere's form. Its other fields, such as `model`, are ignored."""

    model_config = _config("ignore", query="Who paid?", documents=["It rained.", "Ann paid."])

    query: str = Field(description="the query, as a string")
    documents: list[str | dict[str, Any]] = Field(
        description="a list of strings, or of objects with a 'text'"
    )
    top_n: Annotated[int, Field(ge=1)] | None = Field(
        None, description=f"the most results to give: {_COUNT}"
    )
    return_documents: bool | None = Field(None, description="true to get the documents back")
    rank_fields: list[str] | None = Field(
        None, description="a list of the objects' keys to read in place of 'text'"
    )

    def texts(self) -> list[str]:
        """What is read of each document."""
        keys, texts = self.rank_fields or ["text"], []
        for k, document in enumerate(self.documents):
            parts = [document] if isinstance(document, str) else map(document.get, keys)
            if not (strings := [x for x in parts if isinstance(x, str)]):
                raise RefusalError(
                    422,
                    f"documents[{k}] has no string under {clipped(' or '.join(map(repr, keys)))}. "
                    "Give it one, or name the keys to read in rank_fields.",
                )
            texts.append("\n\n".join(strings))
        return texts

    def shown(self) -> str:
        """The documents as a reply has them, if they are asked for. Pickle takes less nesting."""
        documents = self.documents if self.return_documents else []
        try:
            return dumps(
                [{"text": x} if isinstance(x, str) else x for x in documents], allow_nan=False
            )
        except (ValueError, RecursionError):
            message = "A document has NaN, or is nested too deeply. Send only its text."
            raise RefusalError(422, message) from None


def advice_on(errors: Sequence[Any], model: Any) -> str:
    """Pydantic's errors for a request, as sentences that name the fix and quote no text."""
    advice = list(dict.fromkeys(_advice(error, model) for error in errors))[:_SHOWN]
    example = dumps(model.model_config["json_schema_extra"]["examples"][0])
    return f"{' '.join(advice)} For example: {example}"


def _advice(error: Any, model: Any) -> str:
    part, name = [*error["loc"], None][:2]
    kind = error["type"]
    if part == "query":
        return "format must be json or html."
    if kind == "json_invalid":
        return f"The body is not JSON, at character {name}. Mend it there."
    if name is None:
        return "The body must be one JSON object."
    if name not in model.model_fields:
        return f"There is no field {clipped(str(name))!r}: use {', '.join(model.model_fields)}."
    fault = "is missing: give" if kind == "missing" else "must be"
    return f"{name!r} {fault} {model.model_fields[name].description}."
