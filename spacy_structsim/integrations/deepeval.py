"""For DeepEval: a metric of faithfulness. It needs the extra `deepeval`."""

import asyncio
import json
from hashlib import sha256
from importlib.metadata import version
from typing import Any

from spacy.language import Language

from spacy_structsim.integrations.extras import require
from spacy_structsim.integrations.faithfulness import faithfulness
from spacy_structsim.jobs.arguments import as_share
from spacy_structsim.jobs.check.sources import checking_method
from spacy_structsim.jobs.texts import component_of

require("deepeval", "deepeval", "deepeval")

from deepeval.errors import MissingTestCaseParamsError  # noqa: E402
from deepeval.metrics import BaseMetric  # noqa: E402
from deepeval.test_case import LLMTestCase  # noqa: E402

__all__ = ["StructSimFaithfulness"]


class StructSimFaithfulness(BaseMetric):
    """Whether the retrieval context supports the actual output, by `check`. It calls no LLM.

    Args:
        nlp: A pipeline with `struct_sim`, as `load` gives.
        threshold: The score from which an output passes.
    """

    def __init__(self, nlp: Language, *, threshold: float = 0.5) -> None:
        self.nlp = nlp  # DeepEval copies a metric by the attributes that are named as its arguments
        self.threshold = as_share(threshold, "threshold")
        self.evaluation_model = _identity(nlp)
        self.include_reason, self.verbose_mode = True, False
        self.error: str | None = None
        self.success: bool | None = None

    @property
    def __name__(self) -> str:
        return "StructSim Faithfulness"

    def measure(self, test_case: LLMTestCase, *args: Any, **kwargs: Any) -> float:
        """Give the score. `reason` then has the unsupported words.

        Args:
            test_case: Its `input` is read as the question.
            args: Are ignored.
            kwargs: Likewise.
        """
        self.error = self.success = None
        if test_case.actual_output is None or test_case.retrieval_context is None:
            self.error = "Faithfulness needs actual_output and retrieval_context. Give both."
            raise MissingTestCaseParamsError(self.error)
        contexts = [getattr(x, "context", x) for x in test_case.retrieval_context]
        found = faithfulness(
            self.nlp, test_case.actual_output, contexts, test_case.input, self.threshold
        )
        self.score, self.reason, self.success = found.result.score, found.reason, found.passes
        self.score_breakdown = found.result.counts
        return self.score

    async def a_measure(self, test_case: LLMTestCase, *args: Any, **kwargs: Any) -> float:
        """`measure`, in a thread.

        Args:
            test_case: Its `input` is read as the question.
            args: Are ignored.
            kwargs: Likewise.
        """
        return await asyncio.to_thread(self.measure, test_case)

    def is_successful(self) -> bool:
        """Whether the last test case passed."""
        return self.error is None and bool(self.success)


def _identity(nlp: Language) -> str:
    """DeepEval's cache takes results under one name for one model's."""
    parts = [component_of(nlp).scorer.key, checking_method(nlp).digests()]
    digest = sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:8]
    return f"structsim {version('spacy-structsim')} ({digest})"
