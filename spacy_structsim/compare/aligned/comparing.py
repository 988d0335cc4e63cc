"""Scores and results of prepared texts, short or long."""

from collections.abc import Sequence

import numpy as np

from spacy_structsim.compare.aligned.documents import Sentences
from spacy_structsim.compare.aligned.explain import result_for
from spacy_structsim.compare.aligned.scoring import matrix_scores, paired_batches
from spacy_structsim.compare.aligned.weights import Weights
from spacy_structsim.compare.reading.prepared import Prepared
from spacy_structsim.compare.reading.text import Text
from spacy_structsim.compare.results import PairResult, Scores

__all__ = ["differing_sentences", "matrix", "paired", "results"]

_Side = Sequence[Prepared]


def paired(weights: Weights, a: _Side, b: _Side) -> Scores:
    """The score of each text with the one beside it."""
    scores = np.zeros(len(a))
    short, left, right = [], [], []
    for k, (x, y) in enumerate(zip(a, b, strict=True)):
        if x.whole and y.whole:
            short.append(k)
            left.append(x.whole)
            right.append(y.whole)
        else:
            scores[k] = Sentences(weights, x.sentences, y.sentences).score()
    if short:
        batches = paired_batches(weights, left, right)
        scores[short] = np.concatenate([batch.scores() for batch in batches])
    return scores


def matrix(weights: Weights, a: _Side, b: _Side) -> Scores:
    """The score of each text with each."""
    if not a or not b:
        return np.zeros((len(a), len(b)))
    rows, columns = ([x.whole for x in side if x.whole] for side in (a, b))
    short = matrix_scores(weights, rows, columns)
    if short.shape == (len(a), len(b)):
        return short
    scores = np.zeros((len(a), len(b)))
    scores[np.ix_(*([bool(x.whole) for x in side] for side in (a, b)))] = short
    for i, x in enumerate(a):
        for j, y in enumerate(b):
            if not (x.whole and y.whole):
                scores[i, j] = Sentences(weights, x.sentences, y.sentences).score()
    return scores


def results(weights: Weights, a: _Side, b: _Side) -> list[PairResult]:
    """The result of each text with the one beside it.

    Sentences that both have must not dilute a change, so the others are weighed alone too. The
    evidence is theirs, but for its audit.
    """
    short = [bool(x.whole and y.whole) for x, y in zip(a, b, strict=True)]
    sides = [([x.whole], [y.whole]) if x.whole and y.whole else (x.sentences, y.sentences)
             for x, y in zip(a, b, strict=True)]  # fmt: skip
    found = _results(weights, sides, short)
    rests = {
        k: rest
        for k, (x, y) in enumerate(zip(a, b, strict=True))
        if found[k].verdict != "same" and (rest := differing_sentences(x, y))
    }
    single = [len(ours) == len(theirs) == 1 for ours, theirs in rests.values()]
    for k, narrow in zip(rests, _results(weights, list(rests.values()), single), strict=True):
        verdict = "different" if narrow.verdict == "different" else found[k].verdict
        evidence = narrow.evidence._replace(audit=found[k].evidence.audit)
        found[k] = found[k]._replace(verdict=verdict, evidence=evidence)
    return found


def differing_sentences(a: Prepared, b: Prepared) -> tuple[list[Text], list[Text]] | None:
    """If the texts share some sentences word for word, and each has others: those others."""
    if min(len(a.sentences), len(b.sentences)) < 2:
        return None
    shared = {text.wording for text in a.sentences} & {text.wording for text in b.sentences}
    ours, theirs = ([text for text in x.sentences if text.wording not in shared] for x in (a, b))
    return (ours, theirs) if shared and ours and theirs else None


def _results(
    weights: Weights, sides: Sequence[tuple[list[Text], list[Text]]], single: list[bool]
) -> list[PairResult]:
    """Pairs of `single` texts are aligned in batches, and the others sentence by sentence."""
    pairs = [(x[0], y[0]) for (x, y), is_single in zip(sides, single, strict=True) if is_single]
    batches = paired_batches(weights, [x for x, _ in pairs], [y for _, y in pairs])
    ready = (result_for(batch, k) for batch in batches for k in range(len(batch.graded)))
    return [
        next(ready) if is_single else Sentences(weights, *pair).result()
        for pair, is_single in zip(sides, single, strict=True)
    ]
