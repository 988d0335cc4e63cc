"""A score as matches and differences whose costs add up to 1 - score, and the verdict on it."""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from spacy_structsim.methods.aligned.conflicts import Conflict, View
from spacy_structsim.methods.aligned.conflicts.pairing import Extent
from spacy_structsim.methods.aligned.graded import Arithmetic, Words, word_credits
from spacy_structsim.methods.aligned.scoring import Batch, Weighed, lowered
from spacy_structsim.methods.aligned.text import Kind
from spacy_structsim.methods.aligned.ties import Tie
from spacy_structsim.methods.aligned.weights import FLOOR

__all__ = ["Account", "Item", "account_for", "coverage_of"]

_BELIEVED = 0.4  # a conflict believed less than this is put down to wording
_MOST_LEFT = 4  # words without a counterpart, in two texts that are the same
_RELATED = FLOOR / 3  # below the floor a conflict costs nothing, but from here up it is still named
_RARE = 5  # uses in WordNet's corpus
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
_UNVOUCHED = frozenset({Tie.NONE, Tie.SIBLING, Tie.SPELLING})
_OF_PARSE = frozenset({"swap", "exchange", "move", "moved count", "changed role"})


class Item(NamedTuple):
    """A match and its similarity, or a difference and its cost, by token ranges."""

    kind: str
    a: Extent | None
    b: Extent | None
    amount: float


class Account(NamedTuple):
    """All that is said of one pair."""

    score: float
    coverage: tuple[float, float]
    verdict: str
    matches: list[Item]
    differences: list[Item]


def account_for(batch: Batch, k: int) -> Account:
    """The account of pair k."""
    a, b = batch.views(k)
    if a.text.is_spelt_like(b.text):
        return Account(1.0, (1.0, 1.0), "same", [Item("", a.text.bounds, b.text.bounds, 1.0)], [])
    graded = float(batch.graded[k])
    conflicts = batch.weigh(k) if graded > _RELATED else []
    steps = lowered(graded, conflicts)
    costs_a, costs_b = _word_costs(batch, k, 1 - graded)
    differences = []
    weightless = 1 - graded > _ROUNDING and not any(costs_a + costs_b)
    for (conflict, belief, *_), (before, after) in zip(conflicts, pairwise(steps), strict=True):
        cost = before - after
        if conflict.rule in _OF_WORDS or conflict.kind == "direction":
            cost += _take(a, conflict.a, costs_a) + _take(b, conflict.b, costs_b)
        kind = conflict.kind if belief >= _BELIEVED else "wording"
        differences.append(Item(kind, conflict.a, conflict.b, cost))
    contested = [item.a for item, found in zip(differences, conflicts, strict=True)
                 if found.conflict.rule in _OF_WORDS and item.kind != "wording"]  # fmt: skip
    for i, j in enumerate(a.firm):
        if j >= 0 and (costs_a[i] or costs_b[j]):
            differences.append(Item("wording", a.extent(i), b.extent(j), costs_a[i] + costs_b[j]))
            costs_a[i] = costs_b[j] = 0.0
    if weightless:  # term weights of 0 leave no word to bear the loss
        differences.append(Item("wording", a.text.bounds, b.text.bounds, 1 - graded))
    differences += [Item("missing", where, None, cost) for where, cost in _runs(a, costs_a)]
    differences += [Item("added", None, where, cost) for where, cost in _runs(b, costs_b)]
    differences = [item for item in differences if item.amount or item.kind != "wording"]
    return Account(
        steps[-1],
        coverage_of(batch, k, conflicts),
        _verdict(batch, a, b, graded, conflicts),
        list(_matches(a, b, contested)),
        differences,
    )


def coverage_of(batch: Batch, k: int, conflicts: list[Weighed]) -> tuple[float, float]:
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


def _matches(a: View, b: View, contested: list[Extent | None]) -> Iterator[Item]:
    """Runs of words that are the same in both texts, and single words that are alike."""
    first = 0
    for i, j in enumerate(a.firm):
        same = a.ties[i] == Tie.SAME
        start = a.text.extents[i][0]
        if j < 0 or any(where and where[0] <= start < where[1] for where in contested):
            first = i + 1
        elif not (
            same
            and i + 1 < len(a.firm)
            and a.ties[i + 1] == Tie.SAME
            and a.firm[i + 1] == j + 1
            and a.text.between(i, i + 1) == b.text.between(j, j + 1)
        ):
            similarity = 1.0 if same else max(a.cosines[i], min(a.best[i], b.best[j], 0.98))
            yield Item("", a.extent(first, i), b.extent(a.firm[first], j), similarity)
            first = i + 1


def _verdict(batch: Batch, a: View, b: View, graded: float, conflicts: list[Weighed]) -> str:
    """Where the word order differs the parse decides, so a doubtful parse decides nothing."""
    limits = batch.weights.verdict
    doubts = (a.text.doubts | b.text.doubts) - {"repaired"}
    certain = [item for item in conflicts if not (doubts and _needs_parse(item.conflict, doubts))]
    if graded < limits["different_below"] or _any_real(certain) >= limits["conflict_from"]:
        return "different"
    if graded < limits["same_from"] or _any_real(conflicts) >= limits["doubt_from"]:
        return "unsure"
    if (
        any(item.conflict.doubt for item in conflicts)
        or _has_lookalike(a, b)
        or _has_lookalike(b, a)
    ):
        return "unsure"
    if not (a.keeps_order() and b.keeps_order()) and (
        doubts - {"fragment"} or (doubts and conflicts)
    ):
        return "unsure"
    return "unsure" if _only_adds(a, b) or _only_adds(b, a) or _leaves_much(a, b) else "same"


def _has_lookalike(view: View, other: View) -> bool:
    """ "Maria" for "Mario", or one rare word for another: only spelling makes them alike."""
    text = view.text
    for i, j in enumerate(view.firm):
        if j < 0 or view.best[i] == 1 or view.ties[i] not in _UNVOUCHED:
            continue
        term = text.terms[i]
        if text.kinds[i] == Kind.NAME or not term.key.replace(" ", "").isalpha():
            return True
        theirs = other.text.keys[j]
        is_twin = term.key[:3] == theirs[:3] and term.key not in theirs and theirs not in term.key
        if is_twin and view.ties[i] != Tie.SPELLING and term.frequency < _RARE:
            return True
    return False


def _leaves_much(a: View, b: View) -> bool:
    """Whether a name or a quantity has no counterpart, or several words have none."""
    kinds = [view.text.kinds[i] for view in (a, b) for i in view.loose if view.firm[i] < 0]
    words = sum(kind < Kind.PRONOUN for kind in kinds)
    return Kind.NAME in kinds or Kind.VALUE in kinds or words > _MOST_LEFT


def _needs_parse(conflict: Conflict, doubts: frozenset[str]) -> bool:
    """In a mere fragment, two words that changed places around others are plain to see."""
    plain = "frames 4" in conflict.clues and "apart 0" not in conflict.clues
    return conflict.rule in _OF_PARSE and not (plain and doubts == {"fragment"})


def _any_real(conflicts: list[Weighed]) -> float:
    return 1 - math.prod(1 - item.belief for item in conflicts)


def _only_adds(view: View, other: View) -> bool:
    """ "Delete the hidden files" says all that "Delete the files" does, but is not the same."""
    kinds = view.text.kinds
    return not other.loose and any(kinds[i] < Kind.PRONOUN for i in view.loose)
