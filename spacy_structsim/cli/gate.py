"""What makes `structsim check` end with status 1."""

from dataclasses import dataclass
from typing import Annotated

import typer

from spacy_structsim.jobs.arguments import as_share
from spacy_structsim.jobs.check import CheckResult
from spacy_structsim.pipeline.settings import check_choice

__all__ = ["Gate"]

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
