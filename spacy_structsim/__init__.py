"""Sentence similarity for spaCy that follows who did what to whom, and says why."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from spacy_structsim.startup import is_command

# Registers the factories and extensions, which the command does once it can report a failure.
# Everything else is imported on first use.
if not is_command():
    import spacy_structsim.pipeline.factories  # noqa: F401

if TYPE_CHECKING:
    from spacy_structsim.drs.model import Condition, Doubt, Operator, Referent, Relation
    from spacy_structsim.errors import StructSimError, StructSimWarning
    from spacy_structsim.methods.account import Difference, Match, Matrix
    from spacy_structsim.pipeline.comparison import Comparison
    from spacy_structsim.pipeline.diagrams import displacy_data, displacy_render
    from spacy_structsim.pipeline.drs import DRS
    from spacy_structsim.pipeline.loading import load
    from spacy_structsim.pipeline.views import Link
    from spacy_structsim.tasks.calibrate import Calibration, Cutoff, calibrate, calibrate_check
    from spacy_structsim.tasks.check import (
        CheckResult,
        Claim,
        Evidence,
        Reason,
        Sources,
        check,
        check_many,
        prepare_sources,
    )
    from spacy_structsim.tasks.dedupe import DedupeResult, dedupe
    from spacy_structsim.tasks.diff import Change, DiffResult, Excerpt, diff
    from spacy_structsim.tasks.evaluate import Evaluation, evaluate
    from spacy_structsim.tasks.fit import FitResult, fit
    from spacy_structsim.tasks.index import Hit, Index
    from spacy_structsim.tasks.places import Place, TextDifference
    from spacy_structsim.tasks.score import ScoredPair, score
    from spacy_structsim.text.cleaning import Cleaned, clean
    from spacy_structsim.text.elements import Document
    from spacy_structsim.text.reading import read_document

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
]

_EXPORTS = {
    "drs.model": ("Condition", "Doubt", "Operator", "Referent", "Relation"),
    "errors": ("StructSimError", "StructSimWarning"),
    "methods.account": ("Difference", "Match", "Matrix"),
    "pipeline.comparison": ("Comparison",),
    "pipeline.diagrams": ("displacy_data", "displacy_render"),
    "pipeline.drs": ("DRS",),
    "pipeline.loading": ("load",),
    "pipeline.views": ("Link",),
    "text.cleaning": ("Cleaned", "clean"),
    "text.elements": ("Document",),
    "text.reading": ("read_document",),
    "tasks.score": ("ScoredPair", "score"),
    "tasks.evaluate": ("Evaluation", "evaluate"),
    "tasks.calibrate": ("Calibration", "Cutoff", "calibrate", "calibrate_check"),
    "tasks.places": ("Place", "TextDifference"),
    "tasks.dedupe": ("DedupeResult", "dedupe"),
    "tasks.diff": ("Change", "DiffResult", "Excerpt", "diff"),
    "tasks.index": ("Hit", "Index"),
    "tasks.check": (
        "CheckResult",
        "Claim",
        "Evidence",
        "Reason",
        "Sources",
        "check",
        "check_many",
        "prepare_sources",
    ),
    "tasks.fit": ("FitResult", "fit"),
}


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("importlib.metadata").version("spacy-structsim")
    for module, names in _EXPORTS.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
