"""For Ragas: a metric of faithfulness. It needs the extra `ragas`."""

import asyncio
import math
from collections.abc import Sequence
from typing import Any

from spacy.language import Language

from spacy_structsim.errors import InputError
from spacy_structsim.integrations.extras import require
from spacy_structsim.integrations.faithfulness import faithfulness
from spacy_structsim.jobs.check.sources import checking_method

require("ragas", "ragas", "ragas 'langchain-community<0.4.2'")

from ragas.metrics.base import MetricType, SingleTurnMetric  # noqa: E402
from ragas.metrics.result import MetricResult  # noqa: E402

__all__ = ["StructSimFaithfulness"]


class StructSimFaithfulness(SingleTurnMetric):
    """The score of `check`, from 0 to 1, or NaN if the response claims nothing. It calls no LLM.

    Args:
        nlp: A pipeline with `struct_sim`, as `load` gives.
        name: The name of its column in the results.
    """

    def __init__(self, nlp: Language, *, name: str = "structsim_faithfulness") -> None:
        checking_method(nlp)  # Ragas would turn a missing model into a column of NaN
        columns = {"response", "retrieved_contexts", "user_input:optional"}
        super().__init__(_required_columns={MetricType.SINGLE_TURN: columns}, name=name)
        self._nlp = nlp

    def init(self, run_config: Any) -> None:
        """Is part of Ragas's protocol.

        Args:
            run_config: Is not used.
        """

    async def ascore(
        self,
        *,
        response: str | None,
        retrieved_contexts: Sequence[str] | None,
        user_input: str | None = None,
    ) -> MetricResult:
        """For an experiment: the score as `value`, and the unsupported words as `reason`.

        Args:
            response: The answer to check.
            retrieved_contexts: The texts that should support it.
            user_input: The question that was asked.
        """
        if response is None or retrieved_contexts is None:
            raise InputError("Faithfulness needs a response and retrieved_contexts. Give both.")
        given = response, retrieved_contexts, user_input
        found = await asyncio.to_thread(faithfulness, self._nlp, *given)
        value = math.nan if found.is_empty else found.result.score
        return MetricResult(value=value, reason=found.reason)

    async def _single_turn_ascore(self, sample: Any, callbacks: Any) -> float:
        result = await self.ascore(
            response=sample.response,
            retrieved_contexts=sample.retrieved_contexts,
            user_input=sample.user_input,
        )
        return result.value
