"""Who decides a pair, and how its differences share the cost of its score."""

from dataclasses import replace

from spacy_structsim.compare.contextual.evidence import PairEvidence
from spacy_structsim.compare.results import CONFLICT_KINDS, Difference, Extent, PairResult
from spacy_structsim.models.base import ENTAILMENT

__all__ = ["SAME_FROM", "result_with_models", "verdict_with_models"]

# Chances of "same", chosen on development data.
SAME_FROM, _VETO_BELOW, _DIFFERENT_BELOW = 0.67, 0.3, 0.12


def verdict_with_models(
    pair: PairEvidence, probability: float, vetoed: bool, related: bool
) -> tuple[str, str]:
    """The verdict, and what decided it. The structure is asked first."""
    verdict, model = str(pair.result.verdict), "judge" if pair.probabilities.any() else "encoder"
    if vetoed or not len(pair.sizes) or (verdict == "same" and pair.result.basis.is_retyped):
        return verdict, "structure"
    if not related:
        return (
            "unsure" if verdict == "same" or pair.probabilities.any() else "different"
        ), "encoder"
    if verdict == "same":
        return (verdict, "structure") if probability >= _VETO_BELOW else ("unsure", model)
    if probability >= SAME_FROM:
        return "same", model
    return ("different" if probability < _DIFFERENT_BELOW else "unsure"), model


def result_with_models(
    pair: PairEvidence,
    score: float,
    of_conflicts: float,
    decision: tuple[str, str],
    bounds: tuple[Extent, Extent],
) -> PairResult:
    """`aligned`'s differences at new costs. Conflicts bear the share `of_conflicts` at least."""
    verdict, decided_by = decision
    old = pair.result
    items = [
        replace(item, kind="wording") if verdict == "same" and item.kind in CONFLICT_KINDS else item
        for item in old.differences
    ]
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
    return PairResult(score, coverage, verdict, old.matches, differences, decided_by)
