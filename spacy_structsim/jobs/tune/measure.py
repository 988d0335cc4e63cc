"""Choose a cut, and measure what it and a trained judge change."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from spacy_structsim.compare.results import Scores
from spacy_structsim.jobs.labels import agreement
from spacy_structsim.jobs.tune.results import FIGURES, Estimate, Figure
from spacy_structsim.models.cuts import LARGEST_SHIFT

__all__ = ["Outcomes", "compared", "passes_unseen", "shifted_cut"]

_SPREAD = 2.0  # log odds: the standard deviation of a shift, before any label is seen
_FOLDS = 5
_RESAMPLES = 1000
_ENOUGH_GROUPS = 10  # to draw whole groups; with fewer, single rows are drawn


class Outcomes(NamedTuple):
    """Each row's score, and the log odds by which it passed under the judge's `cut`."""

    scores: Scores
    margins: Scores
    cut: float


def shifted_cut(found: Outcomes, labels: Scores) -> float:
    """The likeliest cut, where both labels weigh the same: a logistic regression's intercept.

    Few labels move it little. The most accurate threshold would follow their noise.
    """
    from scipy.optimize import minimize_scalar

    shares = np.where(labels == 1, labels.mean(), 1 - labels.mean())
    is_open = np.isfinite(found.margins)
    weights, signs = 0.5 / shares[is_open], 1 - 2 * labels[is_open]

    def loss(cut: float) -> float:
        shift = cut - found.cut
        misfit = weights @ np.logaddexp(0, signs * (found.margins[is_open] + shift))
        return float(misfit + (shift / _SPREAD) ** 2 / 2)

    return round(float(minimize_scalar(loss, bounds=(-LARGEST_SHIFT, LARGEST_SHIFT)).x), 3)


def passes_unseen(found: Outcomes, labels: Scores, groups: NDArray[np.intp]) -> NDArray[np.bool_]:
    """Whether each row passes, under a cut that was chosen without its group."""
    passes, folds = np.zeros(len(labels), bool), groups % _FOLDS
    for fold in np.unique(folds):
        own = folds == fold
        others = Outcomes(found.scores[~own], found.margins[~own], found.cut)
        passes[own] = found.margins[own] + shifted_cut(others, labels[~own]) - found.cut >= 0
    return passes


def compared(
    before: tuple[Scores, NDArray[np.bool_]],
    after: tuple[Scores, NDArray[np.bool_]],
    labels: Scores,
    groups: NDArray[np.intp],
) -> dict[str, Figure]:
    """Each of `FIGURES`, from the rows' scores and whether they pass, with a paired bootstrap."""

    def figures(rows: NDArray[np.intp]) -> Scores:
        old, new = (_figures(x[rows], passes[rows], labels[rows]) for x, passes in (before, after))
        return np.array([old, new, new - old]).T

    random, everything = np.random.default_rng(0), np.arange(len(labels))
    members = [np.flatnonzero(groups == group) for group in np.unique(groups)]
    if len(members) < _ENOUGH_GROUPS:
        members = list(everything[:, None])
    draws = (random.integers(len(members), size=len(members)) for _ in range(_RESAMPLES))
    samples = (np.concatenate([members[k] for k in draw]) for draw in draws)
    drawn = np.array([figures(rows) for rows in samples if np.ptp(labels[rows])])
    table = np.dstack([figures(everything), *np.percentile(drawn, [2.5, 97.5], axis=0)])
    rose = (drawn[:, :, 2] > 1e-9).mean(axis=0).tolist()
    return {
        name: Figure(Estimate(*old), Estimate(*new), Estimate(*change), round(share, 3))
        for name, (old, new, change), share in zip(
            FIGURES, table.round(4).tolist(), rose, strict=True
        )
    }


def _figures(scores: Scores, passes: NDArray[np.bool_], labels: Scores) -> Scores:
    right, wrong = passes[labels == 1].mean(), passes[labels == 0].mean()
    return np.array([agreement(scores, labels, True), (right + 1 - wrong) / 2, right, wrong])
