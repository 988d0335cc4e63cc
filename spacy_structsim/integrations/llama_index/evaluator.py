"""LlamaIndex's `BaseEvaluator`."""

import asyncio
from collections.abc import Sequence
from typing import Any

from llama_index.core.evaluation import BaseEvaluator, EvaluationResult
from spacy.language import Language

from spacy_structsim.errors import InputError
from spacy_structsim.integrations.faithfulness import faithfulness
from spacy_structsim.jobs.arguments import as_share
from spacy_structsim.jobs.texts import component_of

__all__ = ["StructSimFaithfulness"]


class StructSimFaithfulness(BaseEvaluator):
    """Whether the contexts support a response, by `check`. It calls no LLM.

    Args:
        nlp: A pipeline with `struct_sim`, as `load` gives.
        min_score: The score from which a response passes. Without it, it must be `supported`.
    """

    def __init__(self, nlp: Language, *, min_score: float | None = None) -> None:
        component_of(nlp)
        self._nlp = nlp
        self._min_score = None if min_score is None else as_share(min_score, "min_score")

    def evaluate(
        self,
        query: str | None = None,
        response: str | None = None,
        contexts: Sequence[str] | None = None,
        **kwargs: Any,
    ) -> EvaluationResult:
        """The feedback has each claim's status, evidence and reasons. It needs no event loop.

        Args:
            query: The question that was asked.
            response: The answer to check.
            contexts: The retrieved texts that should support it.
            kwargs: Are ignored.
        """
        if response is None or contexts is None:
            raise InputError("Faithfulness needs a response and its contexts. Pass both.")
        contexts = [contexts] if isinstance(contexts, str) else list(contexts)
        found = faithfulness(self._nlp, response, contexts, query, self._min_score)
        return EvaluationResult(
            query=query,
            response=response,
            contexts=contexts,
            passing=found.passes,
            score=found.result.score,
            feedback=str(found.result),
            invalid_result=found.is_empty,
            invalid_reason=found.reason if found.is_empty else None,
        )

    async def aevaluate(
        self,
        query: str | None = None,
        response: str | None = None,
        contexts: Sequence[str] | None = None,
        **kwargs: Any,
    ) -> EvaluationResult:
        """`evaluate`, in a thread.

        Args:
            query: The question that was asked.
            response: The answer to check.
            contexts: The retrieved texts that should support it.
            kwargs: Are ignored.
        """
        return await asyncio.to_thread(self.evaluate, query, response, contexts)

    def _get_prompts(self) -> dict[str, Any]:
        return {}

    def _update_prompts(self, prompts_dict: dict[str, Any]) -> None:
        """There are none."""
