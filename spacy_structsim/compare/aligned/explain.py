"""A score as matches and differences whose costs add up to 1 - score."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from typing import NamedTuple

from spacy_structsim.compare.aligned.conflicts import ConflictCandidate, View
from spacy_structsim.compare.aligned.scoring import Batch, WeighedConflict, lowered
from spacy_structsim.compare.aligned.weights import FLOOR
from spacy_structsim.compare.reading.relations import LexicalRelation
from spacy_structsim.compare.results import CONFLICT_KINDS, Difference, Extent, Match, PairResult
from spacy_structsim.compare.verdict.audit import Audit, audit
from spacy_structsim.compare.verdict.decision import by_structure, unproven_score
from spacy_structsim.compare.verdict.tokens import Token, extent_of

__all__ = ["Evidence", "as_rewording", "result_for", "settled", "with_leftovers"]

Differences = list[Difference[Extent]]

_BELIEVED = 0.4  # a conflict that is less likely than this is put down to wording
_RELATED = FLOOR / 3  # below the floor a conflict costs nothing, but from here up it is still named
_ROUNDING = 1e-7
_OF_WORDS = frozenset({
    "number", "article", "replacement", "contrast", "other name", "antonym", "user antonym",
    "other question",
})  # fmt: skip
_OF_PARSE = frozenset({"swap", "exchange", "move", "moved count", "changed role"})


class Evidence(NamedTuple):
    """What the structure shows of a pair, for a method that builds on it."""

    audit: Audit
    graded: float
    kept: float  # the share of that which the conflicts leave
    conflicts: list[WeighedConflict]
    certain: list[WeighedConflict]  # those that rest on no doubtful parse


def result_for(batch: Batch, k: int) -> PairResult:
    """The result of pair k."""
    a, b = batch.views(k)
    found, graded = audit([a.text], [b.text]), float(batch.graded[k])
    proven = batch.proven_score(k, (a, b), found)
    if proven is None:  # a score skips the audit of texts so unlike, and the verdict must agree
        found = found.unproven(a.text, b.text)
    conflicts = batch.weigh(k) if graded > _RELATED and proven is None else []
    steps = lowered(graded, conflicts)
    certain = [item for item in conflicts if _is_certain(item.conflict, a, b)]
    evidence = Evidence(
        found, graded, steps[-1] / graded if graded > 0 else 1.0, conflicts, certain
    )
    if proven is not None and a.text.wording == b.text.wording:
        match = Match(a.text.bounds, b.text.bounds, 1.0)
        return PairResult(1.0, (1.0, 1.0), "same", [match], [], evidence=evidence)
    costs = _word_costs(batch, k, 1 - graded)
    differences, contested = [], []
    for (conflict, probability, *_), (before, after) in zip(
        conflicts, pairwise(steps), strict=True
    ):
        cost = before - after
        if conflict.rule in _OF_WORDS or conflict.kind == "direction":
            cost += _take(a, conflict.a, costs[0]) + _take(b, conflict.b, costs[1])
        kind = conflict.kind if probability >= _BELIEVED else "wording"
        if cost or kind != "wording":
            differences.append(Difference(kind, conflict.a, conflict.b, cost))
        if kind != "wording" and conflict.rule in _OF_WORDS:
            contested.append(conflict.a)
    for i, j in enumerate(a.matched):
        if j >= 0 and (cost := costs[0][i] + costs[1][j]):
            differences.append(Difference("wording", a.extent(i), b.extent(j), cost))
            costs[0][i] = costs[1][j] = 0.0
    differences += [Difference("missing", x, None, cost) for x, cost in _runs(a, costs[0])]
    differences += [Difference("added", None, x, cost) for x, cost in _runs(b, costs[1])]
    bounds = a.text.bounds, b.text.bounds
    score = unproven_score(steps[-1]) if proven is None else proven
    conflict_probability = 1 - math.prod(1 - item.probability for item in certain)
    return PairResult(
        score,
        _coverage(batch, k, conflicts) if proven is None else (score, score),
        by_structure(found, graded, conflict_probability, batch.weights.verdict),
        list(_matches(a, b, contested)),
        settled(with_leftovers(differences, found), 1 - score, bounds),
        evidence=evidence,
    )


def _coverage(batch: Batch, k: int, conflicts: list[WeighedConflict]) -> tuple[float, float]:
    """How much of each text the other says. What it contradicts, it does not say."""
    there, back = (lowered(float(shares[k]), conflicts)[-1] for shares in batch.coverage)
    return there, back


def with_leftovers(differences: Differences, found: Audit) -> Differences:
    """The differences, and at no cost whatever is left over outside them."""
    if found.is_proven:
        return as_rewording(differences)
    for item in found.leftovers:
        if item.protected_kind:
            differences = _with_protected(differences, item.protected_kind, item.own)
    shown = [
        {i for item in differences if (x := getattr(item, side)) for i in range(*x)}
        for side in "ab"
    ]
    new: Differences = []
    for item in found.leftovers:
        ours, theirs = _outside(item.a, shown[0]), _outside(item.b, shown[1])
        if item.moved:
            if ours and theirs:
                new.append(Difference("order", extent_of(item.a), extent_of(item.b)))
        elif len(ours) == len(theirs) == 1:
            new.append(Difference("wording", ours[0], theirs[0]))
        else:
            new += [Difference("missing", x, None) for x in ours]
            new += [Difference("added", None, y) for y in theirs]
    return _joined(differences, new)


def _with_protected(differences: Differences, kind: str, own: Sequence[Extent]) -> Differences:
    """One conflict in the place of what was said of those tokens, unless a rule has named it."""
    here, there = own
    about = [x for x in differences if _overlap(x.a, here) or _overlap(x.b, there)]
    if any(x.kind in CONFLICT_KINDS for x in about):
        return differences
    ours, theirs = [here, *(x.a for x in about if x.a)], [there, *(x.b for x in about if x.b)]
    conflict = Difference(kind, _hull(ours), _hull(theirs), sum(x.cost for x in about))
    return [*(x for x in differences if x not in about), conflict]


def _overlap(first: Extent | None, second: Extent) -> bool:
    return first is not None and first[0] < second[1] and second[0] < first[1]


def _hull(extents: Sequence[Extent]) -> Extent:
    return min(start for start, _ in extents), max(end for _, end in extents)


def _outside(tokens: list[Token], shown: set[int]) -> list[Extent]:
    """The runs of these tokens that no difference holds."""
    if any(x.start in shown for x in tokens):  # "did" belongs to "not win"
        tokens = [x for x in tokens if x.word not in ("do", "does", "did")]
    places = sorted({i for x in tokens for i in range(x.start, x.end)} - shown)
    runs = ([i for _, i in run] for _, run in groupby(enumerate(places), lambda x: x[1] - x[0]))
    return [(run[0], run[-1] + 1) for run in runs]


def _joined(old: Differences, new: Differences) -> Differences:
    """Both lists. A new run of one text alone takes in those that it touches: "very quickly"."""
    kept: dict[int, Difference[Extent]] = {}
    starts: dict[tuple[str, int], list[int]] = {}  # for long texts have thousands of runs
    ends: dict[tuple[str, int], list[int]] = {}
    for number, item in enumerate([*old, *new]):
        if item.kind in ("missing", "added"):
            start, end = item.a or item.b or (0, 0)
            if number >= len(old):
                beside = starts.get((item.kind, end), []) + ends.get((item.kind, start), [])
                parts = [item, *(kept.pop(k) for k in sorted(beside) if k in kept)]
                start, end = hull = _hull([x.a or x.b or (0, 0) for x in parts])
                cost = sum(x.cost for x in parts)
                item = Difference(item.kind, item.a and hull, item.b and hull, cost)
            starts.setdefault((item.kind, start), []).append(number)
            ends.setdefault((item.kind, end), []).append(number)
        kept[number] = item
    return list(kept.values())


def as_rewording(differences: Differences) -> Differences:
    """The differences of texts that say the same: what one lacks is paired with what it adds."""
    ours = sorted((x for x in differences if x.b is None), key=lambda x: x.a or ())
    theirs = sorted((x for x in differences if x.a is None), key=lambda x: x.b or ())
    found = [replace(x, kind="wording") for x in differences if x.a and x.b]
    if not (ours and theirs):
        return [*found, *(replace(x, kind="wording") for x in (*ours, *theirs))]
    count = min(len(ours), len(theirs))
    for k in range(count):
        here, there = (x[k * len(x) // count : (k + 1) * len(x) // count] for x in (ours, theirs))
        extents = _hull([x.a for x in here if x.a]), _hull([x.b for x in there if x.b])
        found.append(Difference("wording", *extents, sum(x.cost for x in (*here, *there))))
    return found


def settled(differences: Differences, loss: float, bounds: tuple[Extent, Extent]) -> Differences:
    """The differences at costs that add up to `loss`. Short of a conflict, the costless pay up."""
    spent = sum(item.cost for item in differences)
    if abs(loss - spent) < _ROUNDING and (differences or loss < _ROUNDING):
        return differences
    if not differences:  # a stop that was only implied, or words whose weights are all 0
        return [Difference("wording", *bounds, loss)]
    is_explained = any(item.cost and item.kind in CONFLICT_KINDS for item in differences)
    if loss > spent and not is_explained and (costless := sum(not x.cost for x in differences)):
        return [replace(x, cost=x.cost or (loss - spent) / costless) for x in differences]
    return [replace(x, cost=x.cost * loss / spent) for x in differences]


def _is_certain(conflict: ConflictCandidate, a: View, b: View) -> bool:
    """Whether the conflict rests on no doubtful parse.

    In a mere fragment, two words that changed places around others are plain to see.
    """
    doubts = (a.text.doubts | b.text.doubts) - {"repaired"}
    plain = "frames 4" in conflict.features and "apart 0" not in conflict.features
    return not doubts or conflict.rule not in _OF_PARSE or (plain and doubts == {"fragment"})


def _word_costs(batch: Batch, k: int, loss: float) -> tuple[list[float], list[float]]:
    """The graded score's loss, shared among the words by the weight that each lacks."""
    a, b = batch.lacking(k)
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
