"""Supported, contradicted or not found, for one claim and one passage.

Each rule yields findings. A *conflict* contradicts the claim if the passage is otherwise about the
same thing; a *gap* only withholds support.
"""

from collections.abc import Set
from typing import NamedTuple

from spacy.tokens import Doc

from spacy_structsim.methods.aligned.explain import Account
from spacy_structsim.methods.reading.text import Kind, Text
from spacy_structsim.tasks.support import conflicts, gaps
from spacy_structsim.tasks.support.case import Case, Finding
from spacy_structsim.tasks.support.figures import misplaced_figures, unsure_figures
from spacy_structsim.tasks.support.hedges import added_force, hedges, is_asserted

__all__ = ["Judgement", "judge"]

_OF_PLACE = (*conflicts.OF_ORDER, "attachment")
# What a passage's distance gains for each doubt, and for an aligned score of 0. They break ties.
_PER_DOUBT, _UNLIKENESS = 0.2, 0.1


class Judgement(NamedTuple):
    """Of two judgements with one status, that with the lower `distance` has the better passage."""

    status: str
    findings: list[Finding]
    distance: float
    related: bool = True  # whether the passage has at least half of the claim's words


def judge(
    claim: Text, doc: Doc, passage: Text, account: Account, names: Set[tuple[str, str]]
) -> Judgement:
    """`doc` is the claim's. `names` has the source's names in parts, as ("curie", "marie")."""
    if claim.is_spelt_like(passage):
        return Judgement("supported", [], -1.0)
    case = Case(claim, doc, passage, names)
    words, negations = list(conflicts.other_words(case)), list(conflicts.negations(case))
    order = list(conflicts.swaps(case))
    if case.broken and not order:
        order = list(conflicts.reversals(case, account))
    unsaid = [Finding("missing", claim.extents[i], None) for i in case.unsaid]
    doubts = [*hedges(case), *added_force(case), *gaps.unread(case), *unsure_figures(case)]
    distance = case.cost + _PER_DOUBT * len(doubts) + _UNLIKENESS * (1 - account.score)
    shared = sum(claim.kinds[i] != Kind.PRONOUN for i in case.laid) - len(words)
    related = shared >= max(1, len(case.unsaid))
    if len(words) == 1 == len(negations) and words[0].kind == "antonym" and case.claim_negations:
        words, negations = [], []  # "it is big" supports "it is not small"
    words += misplaced_figures(case)
    if against := [*words, *negations, *order]:
        if _contradicts(case, len(words), bool(negations), bool(order)):
            return Judgement("contradicted", against, distance)
        return Judgement("not_found", _joined([*against, *unsaid]), distance, related)
    findings = [
        *_joined(unsaid),
        *gaps.broken_relations(case),
        *gaps.linkers(case),
        *gaps.narrowings(case),
        *conflicts.reversals(case, account, _OF_PLACE),
        *doubts,
    ]
    if not shared:
        findings = findings or [Finding("missing", claim.bounds, None)]
    return Judgement("not_found" if findings else "supported", findings, distance, related)


def _contradicts(case: Case, other_words: int, negated: bool, reversed_: bool) -> bool:
    """Whether the passage asserts the claim but for one conflict."""
    if other_words + negated + reversed_ != 1 or not is_asserted(case):
        return False
    if other_words and conflicts.is_another_fact(case):
        return False
    if negated and conflicts.denies_all(case):
        return True
    return not case.unsaid and (not case.broken or reversed_ or conflicts.uses_all(case))


def _joined(findings: list[Finding]) -> list[Finding]:
    """Missing words that stand side by side are one finding."""
    joined: list[Finding] = []
    for item in findings:
        last = joined[-1].claim if joined and joined[-1].kind == item.kind == "missing" else None
        if last and item.claim and last[1] == item.claim[0]:
            joined[-1] = item._replace(claim=(last[0], item.claim[1]))
        else:
            joined.append(item)
    return joined
