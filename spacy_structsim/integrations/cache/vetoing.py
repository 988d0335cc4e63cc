"""Whether the answer to one prompt will do for another."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from spacy.language import Language

from spacy_structsim.compare.results import CONFLICT_KINDS, findings_of
from spacy_structsim.compare.verdict.mentions import is_about_wording, is_editing
from spacy_structsim.integrations.cache.prompts import Prompt, split_prompt
from spacy_structsim.jobs.arguments import as_share
from spacy_structsim.jobs.texts import (
    as_text,
    clean,
    component_of,
    length_fault,
    parse,
    verdict_method_of,
)
from spacy_structsim.pipeline.passage import DocPassage

__all__ = ["OTHER_CONTEXT", "Refusal", "Vetoer", "veto"]

OTHER_CONTEXT = "context: the text around the request differs"
_PARSED = 512  # requests that stay parsed
_INSTRUCTION = 300  # characters at each end of a template, where its instructions are
_MARKUP = re.compile(r"<[/!]?\w[^<>]*>|&#?\w+;|\*\*")
_SPACING = re.compile(r"\S*(?:\s\s+|\t)")


@dataclass(frozen=True)
class Refusal:
    """Why the answer to the `stored` request will not do for this `request`.

    `verdict` and `score` are the method's, or None if it was not asked.
    """

    request: str
    stored: str
    reasons: tuple[str, ...]
    verdict: str | None = None
    score: float | None = None


def veto(nlp: Language, prompt: str, stored: str, *, min_score: float = 0.0) -> Refusal | None:
    """None if the answer to `stored` will do for `prompt`; otherwise why not.

    Args:
        nlp: A pipeline with `struct_sim`, as `load` gives.
        prompt: The new request.
        stored: The request for which your store has an answer.
        min_score: The score that a rewording must also reach.
    """
    vetoer = Vetoer(nlp, min_score, "veto")
    prompt, stored = as_text(prompt, "prompt"), as_text(stored, "stored")
    if prompt == stored:
        return None
    new, old = vetoer.split(prompt), vetoer.split(stored)
    if (new.before, new.after) != (old.before, old.after) or not (new.request and old.request):
        return Refusal(new.request, old.request, (OTHER_CONTEXT,))
    return vetoer.refusal(new, old.request)


class Vetoer:
    """A pipeline, with the requests that it parsed last. Threads may share one."""

    def __init__(self, nlp: Language, min_score: float, job: str) -> None:
        verdict_method_of(nlp, job)
        self._nlp, self._min_score = nlp, as_share(min_score, "min_score")
        self.scorer = component_of(nlp).scorer
        self.passage = lru_cache(_PARSED)(self._passage)

    def split(self, text: str) -> Prompt:
        """`split_prompt`, with no request unless the pipeline can read it."""
        prompt = split_prompt(text)
        has_words = any(map(str.isalnum, clean(prompt.request).text))
        return prompt if has_words and not length_fault(self._nlp, prompt.request) else Prompt(text)

    def refusal(self, prompt: Prompt, stored: str, earlier: Iterable[str] = ()) -> Refusal | None:
        """As `veto`, for a request that stood in the same place, after the same instructions."""
        request = prompt.request
        if request == stored:
            return None
        reasons = list(_cleaned_away(request, stored))
        if _is_edited(prompt, earlier):
            reasons.append("exact wording: the instructions are about the words of the request")
        a, b = self.passage(request), self.passage(stored)
        (result,) = self.scorer.results([a], [b])
        found = findings_of(result._replace(matches=[]), a.span, b.span)
        if found.verdict != "same":
            conflicts = [x for x in found.differences if x.kind in CONFLICT_KINDS]
            labels = [x.label for x in conflicts or found.differences]
            reasons = [*(labels or [f"verdict: {found.verdict}"]), *reasons]
        elif found.score < self._min_score:
            reasons.append(f"score: under {self._min_score:g}")
        if not reasons:
            return None
        return Refusal(request, stored, tuple(reasons), found.verdict, found.score)

    def _passage(self, request: str) -> DocPassage:
        return DocPassage(next(parse(self._nlp, [clean(request)])))


def _cleaned_away(request: str, stored: str) -> Iterator[str]:
    """The verdict is on cleaned text, but a model may be asked about markup or about spaces."""
    if _MARKUP.findall(request) != _MARKUP.findall(stored):
        yield "data: the markup differs"
    is_exact = any("`" in text or is_about_wording(text) for text in (request, stored))
    if is_exact and _SPACING.findall(request) != _SPACING.findall(stored):
        yield "exact wording: the spacing differs"


def _is_edited(prompt: Prompt, earlier: Iterable[str]) -> bool:
    """Whether the request is itself a text to translate or correct, by what stands around it."""
    texts = [*earlier, prompt.before, prompt.after]
    ends = (x for text in texts for x in (text[:_INSTRUCTION], text[-_INSTRUCTION:]))
    return any(map(is_editing, ends))
