"""How well the scores of labelled pairs agree with their labels."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from spacy.language import Language

from spacy_structsim.compare.results import Scores
from spacy_structsim.errors import InputError
from spacy_structsim.jobs.arguments import as_share
from spacy_structsim.jobs.labels import agreement, is_binary, read_labels
from spacy_structsim.jobs.score import score

__all__ = ["Evaluation", "evaluate", "labelled_scores"]

_MIDDLE = 0.5  # the threshold for a method that gives no verdict


@dataclass(frozen=True)
class Evaluation:
    """Correlations for ratings; the other figures for yes-or-no labels. What is undefined is None.

    A pair is accepted from `threshold` up, or, if that is None, when its verdict is "same".
    """

    pairs: int
    pearson: float | None = None
    spearman: float | None = None
    positives: int | None = None
    auc: float | None = None
    threshold: float | None = None
    precision: float | None = None
    recall: float | None = None
    f1: float | None = None
    accuracy: float | None = None

    def to_dict(self) -> dict[str, Any]:
        """The figures that apply to these labels."""
        data = asdict(self)
        ratings = {name: data.pop(name) for name in ("pearson", "spearman")}
        return {"pairs": self.pairs, **ratings} if self.positives is None else data

    def __str__(self) -> str:
        lines = []
        for name, value in self.to_dict().items():
            if name == "threshold":
                name, shown = "accepted", 'verdict "same"' if value is None else f"from {value:g}"
            elif value is None:
                shown = "undefined"
            else:
                shown = f"{value:,}" if isinstance(value, int) else f"{value:.3f}"
            lines.append(f"{name:<11}{shown}")
        return "\n".join(lines)


def evaluate(
    nlp: Language,
    texts_a: Iterable[str],
    texts_b: Iterable[str],
    labels: Iterable[float],
    *,
    threshold: float | None = None,
    positive_from: float | None = None,
    workers: int = 1,
    scheduler: str | None = None,
) -> Evaluation:
    """Score the pairs, and compare with the labels.

    Args:
        nlp: A pipeline with `struct_sim`, as `load` gives.
        texts_a: The first text of each pair.
        texts_b: The second text of each pair.
        labels: For each pair, a rating, or one of two values for no and yes.
        threshold: The score from which a pair counts as yes. By default any verdict decides.
        positive_from: Ratings from this value up count as yes, and the others as no.
        workers: How many local processes work; -1 is one for each core.
        scheduler: The address of a Dask cluster, to work there instead.
    """
    if threshold is not None:
        threshold = as_share(threshold, "threshold")
    gold = read_labels(labels, positive_from, yes_or_no=threshold is not None)
    scores, same = labelled_scores(nlp, texts_a, texts_b, len(gold), workers, scheduler)
    if not is_binary(gold):
        if not np.ptp(scores):
            return Evaluation(len(gold))
        pearson = float(np.corrcoef(scores, gold)[0, 1])
        return Evaluation(len(gold), pearson, agreement(scores, gold, binary=False))
    if threshold is None and same is not None:
        accepted = same
    else:
        threshold = _MIDDLE if threshold is None else threshold
        accepted = scores >= threshold
    right, chosen, positives = int(gold[accepted].sum()), int(accepted.sum()), int(gold.sum())
    return Evaluation(
        len(gold),
        positives=positives,
        auc=agreement(scores, gold, binary=True),
        threshold=threshold,
        precision=right / chosen if chosen else None,
        recall=right / positives,
        f1=2 * right / (chosen + positives),
        accuracy=float((accepted == gold).mean()),
    )


def labelled_scores(
    nlp: Language,
    texts_a: Iterable[str],
    texts_b: Iterable[str],
    count: int,
    workers: int,
    scheduler: str | None,
) -> tuple[Scores, NDArray[np.bool_] | None]:
    """The scores of `count` labelled pairs, and which are "same", if the method gives verdicts."""
    pairs = score(nlp, texts_a, texts_b, workers=workers, scheduler=scheduler)
    found = [(pair.score, pair.verdict) for pair in pairs]
    if len(found) != count:
        raise InputError(f"Each pair needs a label, and got {len(found)} pairs and {count} labels.")
    same = np.array([verdict == "same" for _, verdict in found]) if found[0][1] else None
    return np.array([value for value, _ in found]), same
