"""The threshold that gives a wanted precision on labelled pairs, and the recall that it costs."""

import math
from collections.abc import Iterable, Sized
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from spacy.language import Language

from spacy_structsim.compare.results import Scores
from spacy_structsim.errors import InputError
from spacy_structsim.jobs.arguments import as_share
from spacy_structsim.jobs.check.many import check_many
from spacy_structsim.jobs.check.sources import SourceTexts
from spacy_structsim.jobs.evaluate import labelled_scores
from spacy_structsim.jobs.labels import read_labels
from spacy_structsim.render.curves import curves_svg

__all__ = ["Calibration", "Cutoff", "calibrate", "calibrate_check", "calibrate_search", "cutoffs"]

_RISK = 0.05  # that the true precision is below a cutoff's `precision_floor`


@dataclass(frozen=True)
class Cutoff:
    """What comes of accepting the pairs that score `threshold` or more.

    `precision_floor` is the one-sided 95% Clopper-Pearson bound for that threshold alone.
    """

    threshold: float
    precision: float
    recall: float
    accepted: int
    precision_floor: float


@dataclass(frozen=True, repr=False)
class Calibration:
    """`threshold`, `precision` and `recall` are None if the `wanted` precision is out of reach."""

    wanted: float
    pairs: int
    positives: int
    curve: tuple[Cutoff, ...] = field(repr=False)  # from the highest threshold down
    _item: str = "pair"  # what was labelled

    @property
    def chosen(self) -> Cutoff | None:
        """Of the cutoffs with the wanted precision on these pairs, the one with most recall."""
        return _most_recall(x for x in self.curve if x.precision >= self.wanted)

    @property
    def cautious(self) -> Cutoff | None:
        """The same, of those whose `precision_floor` is the wanted precision or more."""
        return _most_recall(x for x in self.curve if x.precision_floor >= self.wanted)

    @property
    def threshold(self) -> float | None:
        """Accept the pairs that score this or more."""
        return self.chosen.threshold if self.chosen else None

    @property
    def precision(self) -> float | None:
        """The share of accepted pairs that are labelled yes."""
        return self.chosen.precision if self.chosen else None

    @property
    def recall(self) -> float | None:
        """The share of the pairs labelled yes that are accepted."""
        return self.chosen.recall if self.chosen else None

    @property
    def advice(self) -> str:
        """How far the result can be trusted."""
        chosen, cautious, item = self.chosen, self.cautious, self._item
        if chosen is None:
            fix = "fit weights with `structsim fit`" if item == "pair" else "try another method"
            best = max(self.curve, key=lambda x: (x.precision, x.recall))
            return (
                f"No threshold gives precision {self.wanted:g} on these {item}s. The highest is "
                f"{best.precision:.3f}, from {best.threshold}, with recall {best.recall:.3f}. Ask "
                f"for less, check the labels of the top scores, or {fix}."
            )
        text = (
            f"This rests on {chosen.accepted:,} accepted {item}{'s' * (chosen.accepted != 1)}, so "
            f"on new {item}s like these the precision may be as low as "
            f"{chosen.precision_floor:.3f}."
        )
        if cautious == chosen:
            return text
        if cautious:
            return (
                f"{text} To allow for that, use {cautious.threshold}, which has recall "
                f"{cautious.recall:.3f}."
            )
        if self.wanted == 1:
            return f"{text} No sample can confirm precision 1."
        needed = math.ceil(math.log(_RISK) / math.log(self.wanted))
        return (
            f"{text} The sample is too small to confirm {self.wanted:g}, which takes {needed:,} "
            f"accepted {item}s if none is wrong, and more if some are. Label more {item}s."
        )

    def at(self, precision: float) -> "Calibration":
        """The result for another wanted precision, with nothing scored again.

        Args:
            precision: The wanted share of right ones among those accepted, from 0 to 1.
        """
        return replace(self, wanted=as_share(precision, "precision"))

    def to_dict(self) -> dict[str, Any]:
        """One flat row, fit for JSON."""
        chosen, cautious = self.chosen, self.cautious
        return {
            "wanted": self.wanted,
            **{name: getattr(chosen, name, None) for name in Cutoff.__dataclass_fields__},
            "cautious_threshold": cautious and cautious.threshold,
            "cautious_recall": cautious and cautious.recall,
            "pairs": self.pairs,
            "positives": self.positives,
        }

    def to_svg(self) -> str:
        """A plot of precision and recall against the threshold."""
        points = [(x.threshold, x.precision, x.precision_floor, x.recall) for x in self.curve]
        return curves_svg(points, self.wanted, self.threshold, self._headline())

    def _repr_svg_(self) -> str:
        return self.to_svg()

    def _headline(self) -> str:
        if (chosen := self.chosen) is None:
            return f"Precision {self.wanted:g} is out of reach on {self.pairs:,} {self._item}s"
        return (
            f"Threshold {chosen.threshold}: precision {chosen.precision:.3f}, "
            f"recall {chosen.recall:.3f}, on {self.pairs:,} {self._item}s"
        )

    def __repr__(self) -> str:
        return f"Calibration({self._headline()})"

    def __str__(self) -> str:
        return f"{self._headline()}.\n{self.advice}"


def calibrate(
    nlp: Language,
    texts_a: Iterable[str],
    texts_b: Iterable[str],
    labels: Iterable[float],
    *,
    precision: float = 0.95,
    positive_from: float | None = None,
    workers: int = 1,
    scheduler: str | None = None,
) -> Calibration:
    """Find the threshold with the most recall, of those that give the wanted precision.

    Args:
        nlp: A pipeline with `struct_sim`, as `load` gives.
        texts_a: The first text of each pair.
        texts_b: The second text of each pair.
        labels: For each pair, a rating, or one of two values for no and yes.
        precision: The wanted share of right ones among those accepted, from 0 to 1.
        positive_from: Ratings from this value up count as yes, and the others as no.
        workers: How many local processes work; -1 is one for each core.
        scheduler: The address of a Dask cluster, to work there instead.
    """
    wanted = as_share(precision, "precision")
    gold = read_labels(labels, positive_from, yes_or_no=True)
    scores, _ = labelled_scores(nlp, texts_a, texts_b, len(gold), workers, scheduler)
    return Calibration(wanted, len(gold), int(gold.sum()), cutoffs(scores, gold))


def calibrate_check(
    nlp: Language,
    texts: Iterable[str],
    sources: Iterable[SourceTexts],
    labels: Iterable[float],
    questions: Iterable[str | None] | None = None,
    *,
    precision: float = 0.95,
    positive_from: float | None = None,
    workers: int = 1,
    scheduler: str | None = None,
) -> Calibration:
    """`calibrate`, for the scores of `check_many`.

    Args:
        nlp: A pipeline with `struct_sim`, as `load` gives.
        texts: The answers.
        sources: For each text, its `source`, as for `check`.
        labels: For each answer, a rating or one of two values. A faithful one has the higher.
        questions: The question that each text answers, or None.
        precision: The wanted share of right ones among those accepted, from 0 to 1.
        positive_from: Ratings from this value up count as yes, and the others as no.
        workers: How many local processes work; -1 is one for each core.
        scheduler: The address of a Dask cluster, to work there instead.
    """
    wanted = as_share(precision, "precision")
    gold = read_labels(
        labels, positive_from, yes_or_no=True, kinds="faithful and unfaithful answers"
    )
    if isinstance(texts, Sized) and not isinstance(texts, str):
        _check_count(len(texts), len(gold))
    results = check_many(nlp, texts, sources, questions, workers=workers, scheduler=scheduler)
    scores = np.array([result.score for result in results])
    _check_count(len(scores), len(gold))
    return Calibration(wanted, len(gold), int(gold.sum()), cutoffs(scores, gold), "answer")


def calibrate_search(
    scores: list[float], rights: list[bool], answerable: list[bool], wanted: float
) -> Calibration:
    """For a search: each best hit's score and whether it is right, and which queries have one.

    Recall is the share of those queries that get it.
    """
    if not any(rights):
        raise InputError(
            "No query finds the hit that is expected of it, so there is nothing to calibrate. Give "
            "queries that the index should answer, as well as some that it should not."
        )
    found, positives = sum(rights), sum(answerable)
    curve = cutoffs(np.array(scores), np.array(rights, np.float64))
    curve = tuple(replace(x, recall=x.recall * found / positives) for x in curve)
    return Calibration(wanted, len(answerable), positives, curve, "question")


def _check_count(texts: int, labels: int) -> None:
    if texts != labels:
        raise InputError(f"Each text needs one label, and got {texts} texts and {labels} labels.")


def cutoffs(scores: Scores, labels: Scores) -> tuple[Cutoff, ...]:
    """A cutoff for each different score, from the highest down. Labels are 0 or 1."""
    from scipy.special import betaincinv

    values, index = np.unique(-scores, return_inverse=True)
    accepted, right = np.bincount(index).cumsum(), np.bincount(index, labels).cumsum()
    floors = np.where(right > 0, betaincinv(np.maximum(right, 1), accepted - right + 1, _RISK), 0.0)
    highs = np.abs(values).tolist()
    thresholds = map(_round_number, highs, [*highs[1:], highs[-1] - 0.01])
    columns = (right / accepted, right / right[-1], accepted, floors)
    return tuple(map(Cutoff, thresholds, *(column.tolist() for column in columns)))


def _round_number(high: float, low: float) -> float:
    """A short number that accepts `high` and not `low`, so that it can be copied as printed."""
    for digits in range(2, 16):
        number = math.floor(high * 10**digits) / 10**digits
        if low < number <= high:
            return number
    return high


def _most_recall(options: Iterable[Cutoff]) -> Cutoff | None:
    return max(options, key=lambda x: (x.recall, x.precision), default=None)
