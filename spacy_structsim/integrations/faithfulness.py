"""One answer against its contexts, as the evaluators and `assert_supported` all take it."""

from typing import NamedTuple

from spacy.language import Language

from spacy_structsim.jobs.arguments import as_share
from spacy_structsim.jobs.check import CheckResult, Claim, check_many
from spacy_structsim.jobs.check.results import origin_of
from spacy_structsim.jobs.check.sources import SourceTexts
from spacy_structsim.quoting import clipped

__all__ = ["Faithfulness", "assert_supported", "faithfulness"]

_LONGEST = 400  # characters of a quotation


class Faithfulness(NamedTuple):
    """A check's result, and whether that is good enough."""

    result: CheckResult
    passes: bool

    @property
    def is_empty(self) -> bool:
        """Whether the answer neither claims anything nor declines."""
        return not (self.result.claims or self.result.declined)

    @property
    def reason(self) -> str:
        """The counts, and each claim that is not supported, with the words at fault."""
        if self.is_empty:
            return "The response claims nothing to check."
        if self.result.declined:
            return "The response declines to answer."
        faults = [_fault(claim) for claim in self.result if claim.status != "supported"]
        return "\n".join([f"Score {self.result.score:.2f}: {self.result.summary}.", *faults])


def faithfulness(
    nlp: Language,
    answer: str,
    contexts: SourceTexts,
    question: str | None,
    min_score: float | None = None,
) -> Faithfulness:
    """An empty answer, or a retrieval that found nothing, is no error. It does not pass."""
    (result,) = check_many(nlp, [answer], [contexts], [question])
    reaches = result.supported if min_score is None else result.score >= min_score
    return Faithfulness(result, reaches and bool(result.claims or result.declined))


def assert_supported(
    nlp: Language,
    answer: str,
    sources: SourceTexts,
    question: str | None = None,
    *,
    min_score: float | None = None,
) -> CheckResult:
    """Fail a test, naming the unsupported words, unless the sources support the answer.

    Args:
        nlp: A pipeline with `struct_sim`, as `load` gives.
        answer: The text to check.
        sources: One text, a list of texts, or texts by name.
        question: The question that was asked, if any.
        min_score: The score from which the answer passes. Without it, it must be `supported`.
    """
    __tracebackhide__ = True  # pytest then points at the caller's line
    least = None if min_score is None else as_share(min_score, "min_score")
    found = faithfulness(nlp, answer, sources, question, least)
    if not found.passes:
        fault = "is not supported" if least is None else f"does not reach {least:g}"
        raise AssertionError(f"The answer {fault}. {found.reason}")
    return found.result


def _fault(claim: Claim) -> str:
    places = sorted({(x.claim.start, x.claim.text) for x in claim.reasons if x.claim})
    words = ", ".join(f'"{clipped(text, _LONGEST)}"' for _, text in places)
    lines = [f"{claim.status.replace('_', ' ')}: {clipped(claim.text, _LONGEST)}"]
    lines.append(f"  unsupported words: {words or 'all of them'}")
    if passage := claim.evidence or claim.nearest:
        lines.append(f"  {origin_of(passage)}: {clipped(passage.text, _LONGEST)}")
    return "\n".join(lines)
