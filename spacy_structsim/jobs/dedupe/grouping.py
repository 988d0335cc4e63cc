"""From compared pairs to groups.

Texts are taken in order. One joins an earlier kept text only if it is a duplicate of that very
text, so no chain forms, and only if it conflicts with none of that text's other duplicates.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from spacy.language import Language

from spacy_structsim.jobs.arguments import Progress
from spacy_structsim.jobs.dedupe.pairs import Outcome, Pair, compare_records
from spacy_structsim.parallel import Workers, chunked

__all__ = ["Comparisons", "Groups", "group"]

_PAIRS = 256  # to a chunk
_WORDINGS = 48  # to a group, whose members are all compared with each other
_TWINS = 0.8  # the likeness from which a pair with a conflict is listed, at any threshold
_REVIEW = 0.7  # the score from which an unsure pair is worth a look, likewise


class Comparisons:
    """The records of distinct texts, and every comparison that has been made of them."""

    def __init__(self, nlp: Language, records: list[bytes], pairs: list[Pair]) -> None:
        self.nlp, self.records, self.pairs = nlp, records, pairs
        self.outcomes: dict[Pair, Outcome] = {}

    def compare_all(self, pool: Workers, progress: Progress) -> None:
        """Compare the candidate pairs."""
        chunks = list(chunked(self.pairs, _PAIRS))
        results = pool.map(compare_records, map(self._task, chunks))
        for chunk, outcomes in zip(chunks, results, strict=True):
            self.outcomes.update(zip(chunk, outcomes, strict=True))
            progress(f"Compared {len(self.outcomes):,} of {len(self.pairs):,} pairs")

    def of(self, pairs: Sequence[Pair]) -> list[Outcome]:
        """The outcomes, of which any that are missing are worked out here."""
        if missing := [pair for pair in pairs if pair not in self.outcomes]:
            found = compare_records(self.nlp, self._task(missing))
            self.outcomes.update(zip(missing, found, strict=True))
        return [self.outcomes[pair] for pair in pairs]

    def _task(self, pairs: Sequence[Pair]) -> tuple[dict[int, bytes], Sequence[Pair]]:
        return {row: self.records[row] for pair in pairs for row in pair}, pairs


class Groups(NamedTuple):
    """For each row, the kept row and the score against it; and the pairs that are listed."""

    kept: list[int]
    scores: list[float]
    conflicts: list[Pair]
    review: list[Pair]


def group(comparisons: Comparisons, threshold: float, unsure: bool) -> Groups:
    """The groups for one threshold, whatever has been compared for others."""
    count = len(comparisons.records)
    kept, scores = list(range(count)), [1.0] * count
    members: dict[int, list[int]] = {}
    sequels: dict[int, int] = {}  # the latest kept row that a full group had no room for
    seen = set(comparisons.pairs)
    leads: dict[int, list[int]] = {}
    for j, i in comparisons.pairs:
        if comparisons.outcomes[j, i].merges(threshold, unsure):
            leads.setdefault(i, []).append(j)

    def compared(rows: Iterable[int], i: int) -> list[Outcome]:
        pairs = [(j, i) for j in rows]
        seen.update(pairs)
        return comparisons.of(pairs)

    for i in sorted(leads):
        heads = {kept[j] for j in leads[i]}
        full = {head for head in heads if len(members.get(head, ())) >= _WORDINGS}
        heads |= {sequels[head] for head in full if head in sequels}
        free = sorted(head for head in heads if len(members.get(head, ())) < _WORDINGS)
        ranked = sorted(zip(compared(free, i), free, strict=True), key=lambda x: -x[0].score)
        for outcome, head in ranked:
            if outcome.merges(threshold, unsure) and not any(
                other.conflicts or other.verdict == "different"
                for other in compared(members.get(head, ()), i)
            ):
                kept[i], scores[i] = head, outcome.score
                members.setdefault(head, []).append(i)
                break
        else:
            sequels.update(dict.fromkeys(full, i))
    outcomes, least = comparisons.outcomes, min(threshold, _TWINS)
    twins = [pair for pair in seen if outcomes[pair].conflicts and outcomes[pair].likeness >= least]
    doubtful = _for_review({pair: outcomes[pair] for pair in seen}, kept, min(threshold, _REVIEW))
    return Groups(kept, scores, sorted(twins), doubtful)


def _for_review(outcomes: dict[Pair, Outcome], kept: list[int], least: float) -> list[Pair]:
    """For each two groups that may be one, their most alike pair. The likeliest come first."""
    doubtful = [
        pair for pair, x in outcomes.items() if x.verdict != "different" and x.score >= least
    ]
    best: dict[frozenset[int], Pair] = {}
    for j, i in sorted(doubtful, key=lambda pair: (-outcomes[pair].score, pair)):
        if kept[j] != kept[i]:
            best.setdefault(frozenset((kept[j], kept[i])), (j, i))
    return list(best.values())
