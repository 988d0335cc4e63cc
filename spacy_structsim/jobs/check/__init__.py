"""Check each sentence of a text against its sources."""

from spacy_structsim.jobs.check.many import check_many
from spacy_structsim.jobs.check.results import CheckResult, Claim, Evidence
from spacy_structsim.jobs.check.sources import Sources, check, prepare_sources

__all__ = [
    "CheckResult",
    "Claim",
    "Evidence",
    "Sources",
    "check",
    "check_many",
    "prepare_sources",
]
