"""What `dedupe` finds."""

from dataclasses import InitVar, asdict, dataclass
from typing import Any, NamedTuple

from spacy_structsim.errors import SettingsError
from spacy_structsim.tasks.arguments import as_share
from spacy_structsim.tasks.corpus.reading import Id
from spacy_structsim.tasks.dedupe.grouping import Comparisons, group
from spacy_structsim.tasks.dedupe.records import Conflict, Duplicate, Kept, Record
from spacy_structsim.tasks.dedupe.report import report
from spacy_structsim.tasks.places import TextDifference, place_of
from spacy_structsim.tasks.texts import clean

__all__ = ["DedupeResult", "Inputs", "check_rule", "result_of"]


class Inputs(NamedTuple):
    """The input, the row of each text among the distinct ones, and how those compare."""

    ids: list[Id]
    texts: list[str]
    rows: list[int]
    comparisons: Comparisons


@dataclass(frozen=True, repr=False)
class DedupeResult:
    """Every text is in `kept`, or among the duplicates of one that is. Both keep their order."""

    kept: tuple[Kept, ...]
    conflicts: tuple[Conflict, ...]
    threshold: float
    unsure: bool
    source: InitVar[Inputs]  # no field, or `asdict` would copy nlp

    def __post_init__(self, source: Inputs) -> None:
        vars(self)["_source"] = source

    @property
    def texts(self) -> list[str]:
        """The kept texts."""
        return [record.text for record in self.kept]

    @property
    def removed(self) -> int:
        """How many texts are duplicates."""
        return sum(len(record.duplicates) for record in self.kept)

    def with_threshold(self, threshold: float, *, unsure: bool | None = None) -> "DedupeResult":
        """The result that `dedupe` would give for a higher or lower threshold, with no parsing."""
        unsure = self.unsure if unsure is None else unsure
        check_rule(threshold, unsure)
        return result_of(vars(self)["_source"], threshold, unsure)

    def to_dict(self) -> dict[str, Any]:
        """Plain data, fit for JSON."""
        return asdict(self)

    def to_html(self) -> str:
        """A report as a whole page, with no script, that loads nothing."""
        return report(self.kept, self.conflicts, self.threshold)

    def __repr__(self) -> str:
        return (
            f"DedupeResult(kept={len(self.kept)}, removed={self.removed}, "
            f"conflicts={len(self.conflicts)}, threshold={self.threshold})"
        )


def check_rule(threshold: Any, unsure: object) -> None:
    """Raise unless these can decide what is merged."""
    as_share(threshold, "threshold")
    if not isinstance(unsure, bool):
        raise SettingsError(f"unsure must be True or False, not {unsure!r}.")


def result_of(source: Inputs, threshold: float, unsure: bool) -> DedupeResult:
    """Group the distinct texts, and let each exact copy follow its first."""
    ids, texts, rows, comparisons = source
    groups = group(comparisons, threshold, unsure)
    firsts: dict[int, Record] = {}
    duplicates: dict[int, list[Duplicate]] = {}
    for position, (name, text, row) in enumerate(zip(ids, texts, rows, strict=True)):
        if row in firsts or groups.kept[row] != row:
            duplicates[groups.kept[row]].append(Duplicate(position, name, text, groups.scores[row]))
        else:
            duplicates[row] = []
        if row not in firsts:
            firsts[row] = Record(position, name, text)
    kept = tuple(
        Kept(firsts[row].position, firsts[row].id, firsts[row].text, tuple(found))
        for row, found in duplicates.items()
    )
    conflicts = []
    for j, i in groups.conflicts:
        outcome, a, b = comparisons.outcomes[j, i], clean(firsts[j].text), clean(firsts[i].text)
        clashes = tuple(
            TextDifference(kind, here and place_of(a, *here), there and place_of(b, *there), cost)
            for kind, here, there, cost in outcome.conflicts
        )
        conflicts.append(Conflict(firsts[j], firsts[i], outcome.score, clashes))
    return DedupeResult(kept, tuple(conflicts), float(threshold), unsure, source)
