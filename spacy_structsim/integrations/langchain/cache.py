"""LangChain's `BaseCache`."""

import asyncio
import os
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from langchain_core.caches import BaseCache
from langchain_core.outputs import Generation
from spacy.language import Language

from spacy_structsim.errors import ArgumentTypeError, StructSimWarning
from spacy_structsim.integrations.cache.answers import AnswerCache
from spacy_structsim.integrations.cache.vetoing import Refusal
from spacy_structsim.integrations.langchain.identity import Identities, calling_model
from spacy_structsim.integrations.langchain.wire import call_of, dump_generations, load_generations

__all__ = ["StructSimCache"]


class StructSimCache(BaseCache):
    """Answers a prompt only if one with the verdict `same` was put to the same model.

    Args:
        nlp: A pipeline with `struct_sim`, as `load` gives.
        path: An SQLite file for the entries. Without one, they are in memory.
        max_size: Past so many entries, the least recently used goes.
        ttl: Seconds for which an entry lasts after it is stored; None is for ever.
        min_score: The score that a rewording must also reach.
    """

    # There is no `__len__`: LangChain 0.3 takes a cache that is false for none.

    def __init__(
        self,
        nlp: Language,
        path: str | os.PathLike[str] | None = None,
        *,
        max_size: int = 10_000,
        ttl: float | None = None,
        min_score: float = 0.0,
    ) -> None:
        self._answers = AnswerCache(nlp, path, max_size, ttl, min_score)
        self._identities = Identities()

    def lookup(self, prompt: str, llm_string: str) -> list[Generation] | None:
        """The stored generations, or None. A failure is a miss, with a warning.

        Args:
            prompt: The prompt, or a chat's messages as LangChain serializes them.
            llm_string: LangChain's name for the model and its settings.
        """
        return self._lookup(calling_model(), prompt, llm_string)

    async def alookup(self, prompt: str, llm_string: str) -> list[Generation] | None:
        """`lookup`, in a thread.

        Args:
            prompt: The prompt, or a chat's messages as LangChain serializes them.
            llm_string: LangChain's name for the model and its settings.
        """
        return await asyncio.to_thread(self._lookup, calling_model(), prompt, llm_string)

    def update(self, prompt: str, llm_string: str, return_val: Sequence[Generation]) -> None:
        """Store the generations. A failure is a warning.

        Args:
            prompt: The prompt, or a chat's messages as LangChain serializes them.
            llm_string: LangChain's name for the model and its settings.
            return_val: What the model answered.
        """
        self._update(calling_model(), prompt, llm_string, return_val)

    async def aupdate(self, prompt: str, llm_string: str, return_val: Sequence[Generation]) -> None:
        """`update`, in a thread.

        Args:
            prompt: The prompt, or a chat's messages as LangChain serializes them.
            llm_string: LangChain's name for the model and its settings.
            return_val: What the model answered.
        """
        await asyncio.to_thread(self._update, calling_model(), prompt, llm_string, return_val)

    def clear(self, *, llm_string: str | None = None, **kwargs: Any) -> None:
        """Drop all entries and refusals.

        Args:
            llm_string: If given, only the entries of the models that have it are dropped.
            kwargs: Part of `BaseCache`'s signature. Any is an error.
        """
        if kwargs:
            raise ArgumentTypeError(f"clear takes only llm_string, not {', '.join(kwargs)}.")
        self._answers.clear(llm_string)

    def close(self) -> None:
        """Let go of the file until the next call. Without a file, the entries are lost."""
        self._answers.store.close()

    @property
    def size(self) -> int:
        """How many entries there are."""
        return self._answers.store.size()

    @property
    def refusals(self) -> list[Refusal]:
        """The last 1,000 misses that had a near entry, oldest first, each with its reasons."""
        return list(self._answers.refusals.copy())

    def _lookup(self, model: Any, prompt: str, llm_string: str) -> list[Generation] | None:
        with _never_failing("look up a prompt"):
            settings = self._identities.asking(model, prompt, llm_string)
            answer = self._answers.get(call_of(prompt, llm_string)._replace(settings=settings))
            if answer is not None:
                self._identities.forget(model, prompt, llm_string)
                return load_generations(answer)
        return None

    def _update(
        self, model: Any, prompt: str, llm_string: str, generations: Sequence[Generation]
    ) -> None:
        with _never_failing("store an answer"):
            settings = self._identities.answering(model, prompt, llm_string)
            call = call_of(prompt, llm_string)._replace(settings=settings)
            self._answers.put(call, dump_generations(generations))

    def __deepcopy__(self, memo: Any) -> "StructSimCache":
        return self  # the copies of a model share its cache

    def __repr__(self) -> str:
        return f"StructSimCache(path={self._answers.store.path!r})"


@contextmanager
def _never_failing(task: str) -> Iterator[None]:
    """The model can answer without us, and its answer has been paid for."""
    try:
        yield
    except Exception as error:
        message = f"The cache could not {task}, and was passed by: {type(error).__name__}: {error}"
        warnings.warn(message, StructSimWarning, stacklevel=5)
