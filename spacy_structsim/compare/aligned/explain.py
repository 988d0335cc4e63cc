"""A score as matches and differences whose costs add up to 1 - score."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from spacy_structsim.compare.aligned.basis import OF_EQUALS, basis_of
from spacy_structsim.compare.aligned.conflicts import View
from spacy_structsim.compare.aligned.graded import Arithmetic, Words, word_credits
from spacy_structsim.compare.aligned.scoring import Batch, WeighedConflict, lowered
from spacy_structsim.compare.aligned.verdict import verdict_on
from spacy_structsim.compare.aligned.weights import FLOOR
from spacy_structsim.compare.reading.relations import LexicalRelation
from spacy_structsim.compare.results import CONFLICT_KINDS, Difference, Extent, Match, PairResult

__all__ = ["coverage_of", "result_for"]

_BELIEVED = 0.4  # a conflict believed less than this is put down to wording
_RELATED = FLOOR / 3  # below the floor a conflict costs nothing, but from here up it is still named
_ROUNDING = 1e-7
_OF_WORDS = frozenset(
    {
        "number",
        "article",
        "replacement",
        "contrast",
        "other name",
        "antonym",
        "user antonym",
        "other question",
    }
)


def result_for(batch: Batch, k: int, with_basis: bool = False) -> PairResult:
    """The result of pair k."""
    a, b = batch.views(k)
    if a.text.is_spelt_like(b.text):
        match = Match(a.text.bounds, b.text.bounds, 1.0)
        return PairResult(1.0, (1.0, 1.0), "same", [match], [], basis=OF_EQUALS)
    graded = float(batch.graded[k])
    conflicts = batch.weigh(k) if graded > _RELATED else []
    steps = lowered(graded, conflicts)
    costs_a, costs_b = _word_costs(batch, k, 1 - graded)
    differences = []
    weightless = 1 - graded > _ROUNDING and not any(costs_a + costs_b)
    for (conflict, probability, *_), (before, after) in zip(
        conflicts, pairwise(steps), strict=True
    ):
        cost = before - after
        if conflict.rule in _OF_WORDS or conflict.kind == "direction":
            cost += _take(a, conflict.a, costs_a) + _take(b, conflict.b, costs_b)
        kind = conflict.kind if probability >= _BELIEVED else "wording"
        differences.append(Difference(kind, conflict.a, conflict.b, cost))
    contested = [item.a for item, found in zip(differences, conflicts, strict=True)
                 if found.conflict.rule in _OF_WORDS and item.kind != "wording"]  # fmt: skip
    for i, j in enumerate(a.matched):
        if j >= 0 and (costs_a[i] or costs_b[j]):
            differences.append(
                Difference("wording", a.extent(i), b.extent(j), costs_a[i] + costs_b[j])
            )
            costs_a[i] = costs_b[j] = 0.0
    if weightless:  # term weights of 0 leave no word to bear the loss
        differences.append(Difference("wording", a.text.bounds, b.text.bounds, 1 - graded))
    differences += [Difference("missing", where, None, cost) for where, cost in _runs(a, costs_a)]
    differences += [Difference("added", None, where, cost) for where, cost in _runs(b, costs_b)]
    differences = [item for item in differences if item.cost or item.kind != "wording"]
    verdict, costless = verdict_on(batch.weights.verdict, a, b, graded, conflicts)
    shown = {(item.a, item.b) for item in differences}
    differences += [item for item in costless if (item.a, item.b) not in shown]
    if verdict == "same":  # what the rules took for a conflict was a typo or an acronym
        differences = [
            replace(item, kind="wording") if item.kind in CONFLICT_KINDS else item
            for item in differences
        ]
    return PairResult(
        steps[-1],
        coverage_of(batch, k, conflicts),
        verdict,
        list(_matches(a, b, contested)),
        differences,
        basis=basis_of(a, b, graded, conflicts) if with_basis else None,
    )


def coverage_of(batch: Batch, k: int, conflicts: list[WeighedConflict]) -> tuple[float, float]:
    """How much of each text the other says. What it contradicts, it does not say."""
    there, back = (lowered(float(shares[k]), conflicts)[-1] for shares in batch.coverage)
    return there, back


def _word_costs(batch: Batch, k: int, loss: float) -> tuple[list[float], list[float]]:
    """The graded score's loss, shared among the words by the weight that each lacks."""
    a, b = (
        word_credits(
            batch.weights.graded, Words(*(x[words.pairs == k] for x in words)), Arithmetic()
        )[1]
        for words in batch.words
    )
    unit = loss / (a.sum() + b.sum() or 1.0)
    return (a * unit).tolist(), (b * unit).tolist()


def _take(view: View, extent: Extent | None, costs: list[float]) -> float:
    """Remove and return the cost of the words in a range."""
    total = 0.0
    for i, (start, end) in enumerate(view.text.extents):
        if extent and extent[0] <= start and end <= extent[1]:
            total += costs[i]
            costs[i] = 0.0
    return total


def _runs(view: View, costs: list[float]) -> Iterator[tuple[Extent, float]]:
    first = 0
    for i, cost in enumerate(costs):
        if not cost:
            first = i + 1
        elif i + 1 == len(costs) or not costs[i + 1] or i + 1 in view.text.breaks:
            yield view.extent(first, i), sum(costs[first : i + 1])
            first = i + 1


def _matches(a: View, b: View, contested: list[Extent | None]) -> Iterator[Match[Extent]]:
    """Runs of words that are the same in both texts, and single words that are alike."""
    first = 0
    for i, j in enumerate(a.matched):
        same = a.word_relations[i] == LexicalRelation.SAME
        start = a.text.extents[i][0]
        if j < 0 or any(where and where[0] <= start < where[1] for where in contested):
            first = i + 1
        elif not (
            same
            and i + 1 < len(a.matched)
            and a.word_relations[i + 1] == LexicalRelation.SAME
            and a.matched[i + 1] == j + 1
            and a.text.between(i, i + 1) == b.text.between(j, j + 1)
        ):
            similarity = 1.0 if same else max(a.cosines[i], min(a.best[i], b.best[j], 0.98))
            yield Match(a.extent(first, i), b.extent(a.matched[first], j), similarity)
            first = i + 1
