"""What `dedupe` finds."""

from collections.abc import Callable
from dataclasses import InitVar, asdict, dataclass
from typing import Any, TypeVar

from spacy_structsim.documents.mapped import Range
from spacy_structsim.errors import SettingsError
from spacy_structsim.jobs.arguments import as_share
from spacy_structsim.jobs.dedupe.fields import differing, split
from spacy_structsim.jobs.dedupe.grouping import Comparisons, Groups, group
from spacy_structsim.jobs.dedupe.inputs import Inputs
from spacy_structsim.jobs.dedupe.pairs import Outcome
from spacy_structsim.jobs.dedupe.records import (
    Conflict,
    Duplicate,
    Kept,
    Record,
    Twins,
    UnsurePair,
)
from spacy_structsim.jobs.dedupe.report import report
from spacy_structsim.jobs.places import Place
from spacy_structsim.jobs.texts import clean

__all__ = ["DedupeResult", "check_rule", "result_of"]

Listed = TypeVar("Listed", bound=Twins)


@dataclass(frozen=True, repr=False)
class DedupeResult:
    """Every text is in `kept`, or among the duplicates of one in `kept` or in `existing`.

    `existing` has the texts of `against` that have new duplicates. All keep their order.
    """

    kept: tuple[Kept, ...]
    conflicts: tuple[Conflict, ...]
    threshold: float
    unsure: bool
    review: tuple[UnsurePair, ...]
    existing: tuple[Kept, ...]
    clusters: tuple[int, ...]  # for each text, its group's number, from 0
    blank: int  # how many texts were kept for being blank
    source: InitVar["_Source"]  # no field, or `asdict` would copy nlp

    def __post_init__(self, source: "_Source") -> None:
        vars(self)["_source"] = source

    @property
    def texts(self) -> list[str]:
        """The kept texts."""
        return [record.text for record in self.kept]

    @property
    def removed(self) -> int:
        """How many texts are duplicates."""
        return len(self.clusters) - len(self.kept)

    def with_threshold(self, threshold: float, *, unsure: bool | None = None) -> "DedupeResult":
        """The result that `dedupe` would give for a higher or lower threshold, with no parsing.

        Args:
            threshold: The least score of a duplicate.
            unsure: As for `dedupe`. None keeps what this result has.
        """
        unsure = self.unsure if unsure is None else unsure
        check_rule(threshold, unsure=unsure)
        source = vars(self)["_source"]
        return result_of(source.inputs, source.comparisons, threshold, unsure)

    def to_dict(self) -> dict[str, Any]:
        """Plain data, fit for JSON."""
        return asdict(self)

    def to_html(self) -> str:
        """A report as a whole page, with no script, that loads nothing."""
        return report(self.kept, self.existing, self.conflicts, self.review, self.threshold)

    def __repr__(self) -> str:
        return (
            f"DedupeResult(kept={len(self.kept)}, removed={self.removed}, "
            f"conflicts={len(self.conflicts)}, review={len(self.review)}, "
            f"threshold={self.threshold})"
        )


def check_rule(threshold: Any, **switches: object) -> None:
    """Raise unless these can decide what is merged."""
    as_share(threshold, "threshold")
    for name, value in switches.items():
        if not isinstance(value, bool):
            raise SettingsError(f"{name} must be True or False, not {value!r}.")


def result_of(
    inputs: Inputs, comparisons: Comparisons, threshold: float, unsure: bool
) -> DedupeResult:
    """Group the distinct texts, and let each copy follow its first, unless their fields differ."""
    source, groups = _Source(inputs, comparisons), group(comparisons, threshold, unsure)
    joined, apart = source.joined(groups, threshold, unsure)
    heads, members = [head for head, _ in joined], dict[int, list[Duplicate]]()
    for place, (head, score) in enumerate(joined, inputs.existing):
        found = members.setdefault(head, [])
        if head != place:
            found.append(Duplicate(*source.record(place), score))
    clashes = [*(source.places(*pair) for pair in groups.conflicts), *apart]
    numbers = {head: number for number, head in enumerate(members)}
    kept = {head: Kept(*source.record(head), tuple(found)) for head, found in members.items()}
    return DedupeResult(
        kept=tuple(kept[head] for head in kept if head >= inputs.existing),
        conflicts=tuple(source.twins(Conflict, *pair) for pair in sorted(clashes)),
        threshold=float(threshold),
        unsure=unsure,
        review=tuple(source.twins(UnsurePair, *source.places(*pair)) for pair in groups.review),
        existing=tuple(kept[head] for head in sorted(kept) if head < inputs.existing),
        clusters=tuple(numbers[head] for head in heads),
        blank=inputs.rows[inputs.existing :].count(None),
        source=source,
    )


class _Source:
    """The way back from rows to the user's texts. A place counts the existing texts too."""

    def __init__(self, inputs: Inputs, comparisons: Comparisons) -> None:
        self.inputs, self.comparisons, self.firsts = inputs, comparisons, inputs.firsts

    def record(self, place: int) -> tuple[int, Any, str]:
        existing = self.inputs.existing
        position = place - existing * (place >= existing)
        return position, self.inputs.ids[place], self.inputs.texts[place]

    def places(self, j: int, i: int) -> tuple[int, int]:
        return self.firsts[j], self.firsts[i]

    def joined(
        self, groups: Groups, threshold: float, unsure: bool
    ) -> tuple[list[tuple[int, float]], list[tuple[int, int]]]:
        """Each new text's kept place and its score; and the pairs that fields keep apart."""

        def score(a: int, b: int) -> float | None:
            outcome = self._outcome(a, b)
            return outcome.score if outcome.merges(threshold, unsure) else None

        inputs, members = self.inputs, dict[int, tuple[list[int], list[int]]]()
        for place, row in enumerate(inputs.rows):
            if row is not None:
                old, new = members.setdefault(groups.kept[row], ([], []))
                (old if place < inputs.existing else new).append(place)
        found, apart = {}, []
        for old, new in members.values():
            if new:
                found.update(split(old, new, inputs.fields, score))
                first = (old or new)[0]
                apart += [(first, x) for x in new if found[x][0] == x != first]
        return [found.get(x, (x, 1.0)) for x in range(inputs.existing, len(inputs.rows))], apart

    def _outcome(self, a: int, b: int) -> Outcome:
        j, i = sorted(self.inputs.rows[place] or 0 for place in (a, b))
        return Outcome(1.0, "same", 1.0) if i == j else self.comparisons.of([(j, i)])[0]

    def twins(self, kind: type[Listed], a: int, b: int) -> Listed:
        outcome = self._outcome(a, b)
        found = outcome.conflicts + outcome.others * (kind is UnsurePair)
        here, there = self._placer(a), self._placer(b)
        differences = tuple(item.placed(here, there) for item in found)
        records = Record(*self.record(a)), Record(*self.record(b))
        fields = differing(self.inputs.fields[a], self.inputs.fields[b])
        return kind(*records, outcome.score, differences, a < self.inputs.existing, fields)

    def _placer(self, place: int) -> Callable[[Range], Place]:
        text, cleaned = self.inputs.texts[place], clean(self.inputs.compared[place])

        def placed(characters: Range) -> Place:
            start, end = cleaned.locate(*characters)
            return Place(text[start:end], start, end)

        return placed
