"""Refit a method's weights to a user's labelled pairs, or to other vectors."""

import os
import warnings
from collections.abc import Iterable
from dataclasses import dataclass, field
from numbers import Integral
from typing import Any

import numpy as np
from spacy.language import Language

from spacy_structsim.atomic import atomic_file
from spacy_structsim.compare.base import FittableMethod, FittedWeights
from spacy_structsim.compare.results import Scores
from spacy_structsim.errors import InputError, SettingsError, StructSimWarning
from spacy_structsim.jobs.arguments import Progress, as_list, as_progress
from spacy_structsim.jobs.labels import agreement, is_binary, unit_labels
from spacy_structsim.jobs.texts import clean, component_of, tokenize
from spacy_structsim.parallel import chunked
from spacy_structsim.pipeline.factories import DEFAULT_METHOD
from spacy_structsim.pipeline.passage import DocPassage

__all__ = ["FitResult", "fit"]

_FEWEST = 20  # pairs
_FEWEST_OF_A_CLASS = 4


@dataclass(frozen=True)
class FitResult:
    """Weights fitted on all `pairs`, and how such a fit did on `held_out` pairs that it never saw.

    `before` and `after` are the `metric`, "Spearman" or "AUC"; None if nothing was held out.
    `too_long` has the positions of the pairs that were left out for their length.
    """

    weights: FittedWeights = field(repr=False)
    metric: str
    before: float | None
    after: float | None
    pairs: int
    held_out: int
    too_long: tuple[int, ...]

    def to_disk(self, path: str | os.PathLike[str]) -> None:
        """Write the file that the method's `weights` setting takes.

        Args:
            path: The JSON file to write.
        """
        with atomic_file(path) as file:
            file.write(self.weights.to_json().encode())

    def __str__(self) -> str:
        text = f"Fitted on {self.pairs:,} pairs."
        if not self.held_out:
            return text
        return (
            f"{text} {self.metric} on {self.held_out:,} held-out pairs: "
            f"{self.before:.3f} before, {self.after:.3f} after."
        )


def fit(
    nlp: Language,
    texts_a: Iterable[str],
    texts_b: Iterable[str],
    labels: Iterable[float],
    *,
    scale: tuple[float, float] | None = None,
    held_out: float = 0.2,
    seed: int = 0,
    progress: Progress | None = None,
) -> FitResult:
    """Fit weights for the pipeline's vectors and knowledge, starting from the weights that it has.

    Args:
        nlp: A pipeline with `struct_sim`. It is not changed.
        texts_a: The first text of each pair.
        texts_b: The second text of each pair.
        labels: Ratings, or two values for no and yes. Higher means more alike.
        scale: The lowest and the highest possible rating.
        held_out: The share of the pairs that is kept aside to measure the result.
        seed: Chooses those pairs.
        progress: Is called with a line of text for each step.
    """
    method = _fittable(nlp)
    longest = method.longest_example
    a, b = _texts(texts_a, "texts_a"), _texts(texts_b, "texts_b")
    given = as_list(labels, "labels")
    if not len(a) == len(b) == len(given):
        raise InputError(
            f"fit needs two texts and a label for each pair, and got {len(a)} and {len(b)} texts "
            f"and {len(given)} labels."
        )
    if not 0 <= held_out <= 0.5:
        raise SettingsError(f"The held-out share must be from 0 to 0.5, not {held_out!r}.")
    if not isinstance(seed, Integral) or seed < 0:
        raise SettingsError(f"The seed must be a whole number from 0 up, not {seed!r}.")
    _check_count(len(a), "")
    targets = unit_labels(given, scale)
    binary = is_binary(targets)
    report = as_progress(progress)

    read = _read(nlp, method, [*a, *b], report)
    usable = np.array([x in read and y in read for x, y in zip(a, b, strict=True)])
    kept, too_long = np.flatnonzero(usable), tuple(np.flatnonzero(~usable).tolist())
    _check_count(len(kept), f" with texts of up to {longest} tokens" if too_long else "")
    _check_variety(targets[kept], binary)
    if too_long:
        warnings.warn(
            f"{len(too_long):,} of the pairs have a text of over {longest} tokens, and are left "
            "out of the fit. Split such texts into sentences to use them.",
            StructSimWarning,
            stacklevel=2,
        )

    def examples(chosen: Any) -> tuple[list[Any], list[Any]]:
        return [read[a[i]] for i in chosen], [read[b[i]] for i in chosen]

    def fitted(chosen: Any) -> FittedWeights:
        report(f"Fitting on {len(chosen):,} pairs")
        kind = "yes-or-no labels" if binary else "ratings"
        about = f"{len(chosen)} pairs with {kind}, from weights fitted on: "
        return method.fit(*examples(chosen), targets[chosen], about + method.weights.fitted_on)

    def measured(weights: FittedWeights, chosen: Any) -> float:
        return agreement(method.paired_under(weights, *examples(chosen)), targets[chosen], binary)

    before = after = None
    keys = [frozenset((a[i].casefold(), b[i].casefold())) for i in kept]
    unseen = _hold_out(keys, targets[kept] * binary, held_out, seed)
    if unseen.any():
        before = measured(method.weights, kept[unseen])
        after = measured(fitted(kept[~unseen]), kept[unseen])
    metric = "AUC" if binary else "Spearman"
    weights = fitted(kept)
    return FitResult(weights, metric, before, after, len(kept), int(unseen.sum()), too_long)


def _texts(values: Iterable[str], name: str) -> list[str]:
    texts = as_list(values, name)
    for i, text in enumerate(texts):
        if not (isinstance(text, str) and text.strip()):
            raise InputError(
                f"{name}[{i}] is {text!r:.60} ({type(text).__name__}). Each text must be a string "
                "that is not blank: convert it, or leave that pair out."
            )
    return [clean(text).text for text in texts]


def _check_count(count: int, which: str) -> None:
    if count < _FEWEST:
        raise InputError(
            f"Fitting needs at least {_FEWEST} pairs{which}, and got {count}. "
            "Label more: a few hundred work well."
        )


def _check_variety(labels: Scores, binary: bool) -> None:
    yes = int(labels.sum())
    if np.ptp(labels) == 0 or (binary and min(yes, len(labels) - yes) < _FEWEST_OF_A_CLASS):
        raise InputError(
            f"Fitting needs at least {_FEWEST_OF_A_CLASS} alike and {_FEWEST_OF_A_CLASS} unlike "
            "pairs, and nearly all of these have one label. Add pairs with the other."
        )


def _fittable(nlp: Language) -> FittableMethod[Any, Any]:
    """The pipeline's method if it has weights, and else the default one."""
    scorer = component_of(nlp).scorer
    methods = map(scorer.method, (None, DEFAULT_METHOD))
    return next(method for method in methods if isinstance(method, FittableMethod))


def _read(
    nlp: Language, method: FittableMethod[Any, Any], texts: list[str], report: Progress
) -> dict[str, Any]:
    """Each different text that is short enough. Long ones are not even parsed."""
    texts = [text for text in dict.fromkeys(texts) if len(text) <= nlp.max_length]
    docs = ((tokenize(nlp, text), text) for text in texts)
    short = ((doc, text) for doc, text in docs if len(doc) <= method.longest_example)
    read: dict[str, Any] = {}
    for chunk in chunked(nlp.pipe(short, as_tuples=True, batch_size=128), 256):
        report(f"Parsing text {len(read) + 1:,} of {len(texts):,}")
        forms = method.prepare_examples([DocPassage(doc) for doc, _ in chunk])
        read.update(zip((text for _, text in chunk), forms, strict=True))
    return read


def _hold_out(keys: list[frozenset[str]], classes: Scores, share: float, seed: int) -> Any:
    """A mask with `share` of each class. Copies of a pair, in either order, stay together."""
    random = np.random.default_rng(seed)
    class_of = dict(zip(keys, classes.tolist(), strict=True))
    chosen = set()
    for value in np.unique(classes):
        members = [key for key, x in class_of.items() if x == value]
        count = min(len(members) - 1, max(share > 0, round(share * len(members))))
        chosen.update([members[i] for i in random.permutation(len(members))[:count]])
    return np.array([key in chosen for key in keys])
