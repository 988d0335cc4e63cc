"""Sentence similarity for spaCy that follows who did what to whom, and says why."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from spacy_structsim.startup import is_command

# Registers the factories and extensions, which the command does once it can report a failure.
# Everything else is imported on first use.
if not is_command():
    import spacy_structsim.pipeline.factories  # noqa: F401

if TYPE_CHECKING:
    from spacy_structsim.compare.results import Difference, Match, Matrix
    from spacy_structsim.documents.cleaning import Cleaned, clean
    from spacy_structsim.documents.elements import Document
    from spacy_structsim.documents.reading import read_document
    from spacy_structsim.errors import StructSimError, StructSimWarning
    from spacy_structsim.jobs.calibrate import Calibration, Cutoff, calibrate, calibrate_check
    from spacy_structsim.jobs.check import (
        CheckResult,
        Claim,
        Evidence,
        Sources,
        check,
        check_many,
        prepare_sources,
    )
    from spacy_structsim.jobs.dedupe import DedupeResult, dedupe
    from spacy_structsim.jobs.diff import Change, DiffResult, Excerpt, diff
    from spacy_structsim.jobs.evaluate import Evaluation, evaluate
    from spacy_structsim.jobs.fit import FitResult, fit
    from spacy_structsim.jobs.index import Hit, Index
    from spacy_structsim.jobs.places import Place
    from spacy_structsim.jobs.score import ScoredPair, score
    from spacy_structsim.jobs.tune import TuneResult, tune, tune_check
    from spacy_structsim.pipeline.comparison import Comparison
    from spacy_structsim.pipeline.diagrams import displacy_data, displacy_render
    from spacy_structsim.pipeline.drs import DRS
    from spacy_structsim.pipeline.loading import load
    from spacy_structsim.pipeline.views import Link
    from spacy_structsim.structure.drs.model import Condition, Doubt, Operator, Referent, Relation

    Reason = TextDifference = Difference

__all__ = [
    "DRS",
    "Calibration",
    "Change",
    "CheckResult",
    "Claim",
    "Cleaned",
    "Comparison",
    "Condition",
    "Cutoff",
    "DedupeResult",
    "DiffResult",
    "Difference",
    "Document",
    "Doubt",
    "Evaluation",
    "Evidence",
    "Excerpt",
    "FitResult",
    "Hit",
    "Index",
    "Link",
    "Match",
    "Matrix",
    "Operator",
    "Place",
    "Reason",
    "Referent",
    "Relation",
    "ScoredPair",
    "Sources",
    "StructSimError",
    "StructSimWarning",
    "TextDifference",
    "TuneResult",
    "calibrate",
    "calibrate_check",
    "check",
    "check_many",
    "clean",
    "dedupe",
    "diff",
    "displacy_data",
    "displacy_render",
    "evaluate",
    "fit",
    "load",
    "prepare_sources",
    "read_document",
    "score",
    "tune",
    "tune_check",
]

_EXPORTS = {
    "structure.drs.model": ("Condition", "Doubt", "Operator", "Referent", "Relation"),
    "errors": ("StructSimError", "StructSimWarning"),
    "compare.results": ("Difference", "Match", "Matrix"),
    "pipeline.comparison": ("Comparison",),
    "pipeline.diagrams": ("displacy_data", "displacy_render"),
    "pipeline.drs": ("DRS",),
    "pipeline.loading": ("load",),
    "pipeline.views": ("Link",),
    "documents.cleaning": ("Cleaned", "clean"),
    "documents.elements": ("Document",),
    "documents.reading": ("read_document",),
    "jobs.score": ("ScoredPair", "score"),
    "jobs.evaluate": ("Evaluation", "evaluate"),
    "jobs.calibrate": ("Calibration", "Cutoff", "calibrate", "calibrate_check"),
    "jobs.places": ("Place",),
    "jobs.dedupe": ("DedupeResult", "dedupe"),
    "jobs.diff": ("Change", "DiffResult", "Excerpt", "diff"),
    "jobs.index": ("Hit", "Index"),
    "jobs.check": (
        "CheckResult",
        "Claim",
        "Evidence",
        "Sources",
        "check",
        "check_many",
        "prepare_sources",
    ),
    "jobs.fit": ("FitResult", "fit"),
    "jobs.tune": ("TuneResult", "tune", "tune_check"),
}


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("importlib.metadata").version("spacy-structsim")
    if name in ("Reason", "TextDifference"):
        name = "Difference"
    for module, names in _EXPORTS.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
