"""`aligned`'s result, under the score and the verdict that the models give."""

from dataclasses import replace

from spacy_structsim.compare.aligned.explain import as_rewording
from spacy_structsim.compare.contextual.evidence import PairEvidence
from spacy_structsim.compare.results import CONFLICT_KINDS, Difference, Extent, PairResult
from spacy_structsim.compare.verdict.decision import with_model
from spacy_structsim.models.base import ENTAILMENT

__all__ = ["result_with_models"]


def result_with_models(
    pair: PairEvidence,
    score: float,
    of_conflicts: float,
    probability: float,
    bounds: tuple[Extent, Extent],
) -> PairResult:
    """`aligned`'s differences at new costs. Conflicts bear the share `of_conflicts` at least."""
    old, model = pair.result, "judge" if pair.probabilities.any() else "encoder"
    said = probability if len(pair.sizes) else None
    verdict, probability, is_vetoed = with_model(pair.audit, str(old.verdict), said)
    decided_by = "structure" if is_vetoed else model
    items = as_rewording(old.differences) if verdict == "same" else list(old.differences)
    if score < 1 and not any(item.cost for item in items):
        items.append(Difference("wording", *bounds, 1.0))  # only a model sees a difference
    everything = sum(item.cost for item in items) or 1.0
    conflicts = sum(item.cost for item in items if item.kind in CONFLICT_KINDS)
    own = of_conflicts if conflicts else 0.0
    rates = (1 - own) / everything, own / (conflicts or 1.0)
    differences = [
        replace(
            item,
            cost=item.cost * (1 - score) * (rates[0] + rates[1] * (item.kind in CONFLICT_KINDS)),
        )
        for item in items
    ]
    coverage = old.coverage
    if pair.probabilities.any() and decided_by != "structure":  # A is in B as far as B entails it
        back, there = (
            pair.sizes @ pair.probabilities[:, :, ENTAILMENT] / pair.sizes.sum()
        ).tolist()
        coverage = max(coverage[0], there), max(coverage[1], back)
    return PairResult(score, coverage, verdict, old.matches, differences, decided_by, probability)
