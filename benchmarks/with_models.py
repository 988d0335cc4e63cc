"""`contextual`, and its rivals that use the same models and no structure."""

from functools import cache
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language

import spacy_structsim
from benchmarks.cached import CachedEncoder, CachedJudge
from benchmarks.datasets import Pairs
from benchmarks.metrics import Values
from spacy_structsim.lexicon.vectors import WordLlamaVectors
from spacy_structsim.models.base import CONTRADICTION, ENTAILMENT
from spacy_structsim.models.encoder import OnnxEncoder
from spacy_structsim.models.judge import DEFAULT_JUDGE, OnnxJudge
from spacy_structsim.pipeline.scorer import Scorer
from spacy_structsim.pipeline.settings import Settings

__all__ = [
    "CONTEXTUAL",
    "RIVALS",
    "cached_encoder",
    "cached_judge",
    "cached_pipeline",
    "contextual_scorer",
    "rival_scores",
]

RIVALS = ("MiniLM", "judge alone", "MiniLM and judge")
CONTEXTUAL = ("contextual, no judge", "contextual")


@cache
def cached_encoder(folder: Path) -> CachedEncoder:
    return CachedEncoder(OnnxEncoder(threads=1), folder)


@cache
def cached_judge(name: str, folder: Path) -> CachedJudge:
    return CachedJudge(OnnxJudge(name, threads=1), folder)


def cached_pipeline(method: str, folder: Path | None, judge: str = DEFAULT_JUDGE) -> Language:
    """A pipeline with the method's defaults, and any models' outputs kept in `folder`, if given."""
    if method != "contextual" or folder is None:
        return spacy_structsim.load(method=method)
    spacy.registry.misc.register("benchmarks.Encoder", func=lambda: cached_encoder(folder))
    spacy.registry.misc.register("benchmarks.Judge", func=lambda: cached_judge(judge, folder))
    models = {role: {"@misc": f"benchmarks.{role.title()}"} for role in ("encoder", "judge")}
    return spacy_structsim.load(method=method, contextual=models)


def contextual_scorer(system: str, judge: str, folder: Path) -> Scorer:
    """One of `CONTEXTUAL`, with its models' outputs kept in `folder`."""
    models: dict[str, Any] = {
        "encoder": cached_encoder(folder),
        "judge": cached_judge(judge, folder) if system == "contextual" else None,
    }
    settings = Settings.checked("contextual", WordLlamaVectors.name, {"contextual": models})
    given = {f"contextual.{role}": model for role, model in models.items()}
    return Scorer(settings, WordLlamaVectors(), {}, given)


def rival_scores(rival: str, pairs: Pairs, judge: str, folder: Path) -> Values:
    """One of `RIVALS`. The formulas were chosen on development data, and are not fitted."""
    a, b = (cached_encoder(folder).encode(side).astype(float) for side in (pairs.a, pairs.b))
    cosines = (a * b).sum(axis=1).round(6)
    if rival == "MiniLM":
        return cosines
    both = cached_judge(judge, folder).judge(pairs.a + pairs.b, pairs.b + pairs.a)
    probabilities = both.reshape(2, -1, 3).mean(axis=0, dtype=float)
    entailment, contradiction = probabilities[:, ENTAILMENT], probabilities[:, CONTRADICTION]
    if rival == "judge alone":
        return entailment - contradiction
    return cosines * (1 + 0.2 * entailment - 0.3 * contradiction)
