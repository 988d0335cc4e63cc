"""Check each sentence of a text against its sources."""

from spacy_structsim.tasks.check.many import check_many
from spacy_structsim.tasks.check.results import CheckResult, Claim, Evidence, Reason
from spacy_structsim.tasks.check.sources import Sources, check, prepare_sources

__all__ = [
    "CheckResult",
    "Claim",
    "Evidence",
    "Reason",
    "Sources",
    "check",
    "check_many",
    "prepare_sources",
]
