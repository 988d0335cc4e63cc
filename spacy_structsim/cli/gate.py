"""What makes `structsim check` end with status 1."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated

import typer
from spacy.language import Language

from spacy_structsim.cli.messages import say
from spacy_structsim.jobs.arguments import as_share
from spacy_structsim.jobs.check import CheckResult
from spacy_structsim.jobs.texts import component_of
from spacy_structsim.pipeline.settings import check_choice

__all__ = ["Gate", "advise"]

_FAILING = ("unsupported", "contradicted", "never")


@dataclass(frozen=True)
class Gate:
    """The options that say which texts fail."""

    fail_on: Annotated[
        str, typer.Option(help=f"What gives status 1. One of: {', '.join(_FAILING)}.")
    ] = "unsupported"
    min_score: Annotated[
        float | None,
        typer.Option(
            metavar="SCORE", help="Fail under this score, from 0 to 1, instead of when unsupported."
        ),
    ] = None

    def __post_init__(self) -> None:
        check_choice("--fail-on", self.fail_on, _FAILING)
        if self.min_score is not None:
            as_share(self.min_score, "--min-score")

    def fails(self, result: CheckResult) -> bool:
        """Whether this text gives status 1."""
        if self.fail_on == "never":
            return False
        if self.fail_on == "contradicted" and result.counts["contradicted"]:
            return True
        if self.min_score is not None:
            return result.score < self.min_score
        return self.fail_on == "unsupported" and not result.supported


def advise(nlp: Language, counts: Mapping[str, int]) -> None:
    """Say what else to try, if the method may have missed claims for their wording alone."""
    if counts.get("not_found") and component_of(nlp).method == "aligned":
        say("aligned follows the source's own words. Free paraphrase needs --method contextual.")
