"""People's labels for pairs, and how well scores agree with them."""

import math
from collections.abc import Iterable
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np

from spacy_structsim.compare.results import Scores
from spacy_structsim.errors import InputError, SettingsError
from spacy_structsim.jobs.arguments import as_list

__all__ = ["agreement", "is_binary", "read_labels", "unit_labels"]

_KINDS = "alike and unlike pairs"  # what the labels tell apart


def read_labels(
    labels: Iterable[float], positive_from: float | None, yes_or_no: bool, kinds: str = _KINDS
) -> Scores:
    """Labels from 0 to 1. Ratings are refused if the job needs `yes_or_no`."""
    given = as_list(labels, "labels")
    if not given:
        raise InputError(f"There are no labelled {kinds.split()[-1]}. Give both {kinds}.")
    gold = unit_labels(given, kinds=kinds)
    span = f"from {float(min(given)):g} to {float(max(given)):g}"
    if positive_from is not None:
        if not isinstance(positive_from, Real) or not math.isfinite(positive_from):
            raise SettingsError(f"positive_from must be a rating, not {positive_from!r}.")
        gold = (np.array(given, float) >= float(positive_from)).astype(float)
        if not np.ptp(gold):
            raise InputError(
                f"The labels run {span}, so {positive_from:g} does not divide them. "
                "Choose a rating above the lowest, and no higher than the highest."
            )
    elif yes_or_no and not is_binary(gold):
        raise InputError(
            f"A threshold needs yes-or-no labels, and these are ratings {span}. Give the lowest "
            "rating that counts as yes, as positive_from or --positive-from."
        )
    return gold


def unit_labels(
    labels: list[Any], scale: tuple[float, float] | None = None, kinds: str = _KINDS
) -> Scores:
    """Labels from 0 to 1. Without a scale, the lowest and highest label are its ends.

    Ratings that all lie between 0 and 1 stay as they are.

    >>> unit_labels([1, 2, 5]).tolist()
    [0.0, 0.25, 1.0]
    """
    for i, label in enumerate(labels):
        if not (isinstance(label, Real | Decimal | np.bool_) and math.isfinite(label)):
            raise InputError(
                f"labels[{i}] is {label!r}. Each label must be a number, True or False: "
                "convert it, or leave that pair out."
            )
    values = np.array(labels, float)
    low, high = float(values.min()), float(values.max())
    if low == high:
        raise InputError(f"Every label is {low:g}. Give both {kinds}.")
    if scale is not None:
        if not -math.inf < scale[0] <= low < high <= scale[1] < math.inf:
            raise InputError(
                f"The labels run from {low:g} to {high:g}, outside the scale {tuple(scale)}. "
                "Give the lowest possible rating, then the highest."
            )
        low, high = scale
    elif low >= 0 and high <= 1 and len(np.unique(values)) > 2:
        return values
    return (values - low) / (high - low)


def is_binary(labels: Scores) -> bool:
    """Whether labels from 0 to 1 say only yes or no."""
    return bool(np.isin(labels, (0, 1)).all())


def agreement(scores: Scores, labels: Scores, binary: bool) -> float:
    """AUC for yes-or-no labels, else Spearman's correlation. NaN where that is undefined."""
    if np.ptp(labels) == 0:
        return math.nan
    if binary:  # the share of the pairs of a yes and a no that are in order, with a tie as half
        yes, no = scores[labels == 1], np.sort(scores[labels == 0])
        return float((no.searchsorted(yes) + no.searchsorted(yes, "right")).mean() / 2 / no.size)
    from scipy.stats import spearmanr

    return float(spearmanr(scores, labels).statistic) if np.ptp(scores) else math.nan
