"""Who decides a pair, and how its differences share the cost of its score."""

from spacy_structsim.methods.account import CONFLICT_KINDS, Account, Extent, Item
from spacy_structsim.methods.contextual.evidence import PairEvidence
from spacy_structsim.models.base import ENTAILMENT

__all__ = ["SAME_FROM", "account_with_models", "verdict_with_models"]

# Chances of "same", chosen on development data.
SAME_FROM, _VETO_BELOW, _DIFFERENT_BELOW = 0.67, 0.3, 0.12


def verdict_with_models(
    pair: PairEvidence, chance: float, binding: bool, related: bool
) -> tuple[str, str]:
    """The verdict, and what decided it. The structure is asked first."""
    verdict, model = str(pair.account.verdict), "judge" if pair.chances.any() else "encoder"
    if binding or not len(pair.sizes) or (verdict == "same" and pair.account.basis.is_retyped):
        return verdict, "structure"
    if not related:
        return ("unsure" if verdict == "same" or pair.chances.any() else "different"), "encoder"
    if verdict == "same":
        return (verdict, "structure") if chance >= _VETO_BELOW else ("unsure", model)
    if chance >= SAME_FROM:
        return "same", model
    return ("different" if chance < _DIFFERENT_BELOW else "unsure"), model


def account_with_models(
    pair: PairEvidence,
    score: float,
    of_conflicts: float,
    decision: tuple[str, str],
    bounds: tuple[Extent, Extent],
) -> Account:
    """`aligned`'s differences at new costs. Conflicts bear the share `of_conflicts` at least."""
    verdict, decided_by = decision
    old = pair.account
    items = [
        item._replace(kind="wording") if verdict == "same" and item.kind in CONFLICT_KINDS else item
        for item in old.differences
    ]
    if score < 1 and not any(item.amount for item in items):
        items.append(Item("wording", *bounds, 1.0))  # only a model sees a difference
    everything = sum(item.amount for item in items) or 1.0
    conflicts = sum(item.amount for item in items if item.kind in CONFLICT_KINDS)
    own = of_conflicts if conflicts else 0.0
    rates = (1 - own) / everything, own / (conflicts or 1.0)
    differences = [
        item._replace(
            amount=item.amount * (1 - score) * (rates[0] + rates[1] * (item.kind in CONFLICT_KINDS))
        )
        for item in items
    ]
    coverage = old.coverage
    if pair.chances.any() and decided_by != "structure":  # A is in B as far as B entails it
        back, there = (pair.sizes @ pair.chances[:, :, ENTAILMENT] / pair.sizes.sum()).tolist()
        coverage = max(coverage[0], there), max(coverage[1], back)
    return Account(score, coverage, verdict, old.matches, differences, decided_by)
