"""De-duplication that keeps apart near twins which differ in a date, a dose or a "not"."""

from spacy_structsim.jobs.dedupe.job import dedupe
from spacy_structsim.jobs.dedupe.results import DedupeResult

__all__ = ["DedupeResult", "dedupe"]
