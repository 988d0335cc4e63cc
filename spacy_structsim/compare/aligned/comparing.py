"""Scores and results of prepared texts, short or long.

What two texts share, or what is mere courtesy, must not sway the verdict. So it is given on the
texts' cores, and on the sentences that differ. Cores that are the same give the score too.
"""

from collections.abc import Sequence

import numpy as np

from spacy_structsim.compare.aligned.documents import Sentences
from spacy_structsim.compare.aligned.explain import result_for
from spacy_structsim.compare.aligned.scoring import matrix_scores, paired_batches
from spacy_structsim.compare.aligned.weights import FLOOR, Weights
from spacy_structsim.compare.reading.prepared import Prepared
from spacy_structsim.compare.reading.text import Text
from spacy_structsim.compare.results import PairResult, Scores

__all__ = ["differing_sentences", "judged", "matrix", "matrix_as_written", "paired", "results"]

_Side = Sequence[Prepared]
_LEAST_SAME = FLOOR  # cores that score no more are not the same, so a matrix need not judge them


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
    for k, result in _of_cores(weights, a, b).items():
        if result.verdict == "same":
            scores[k] = result.score
    return scores


def matrix(weights: Weights, a: _Side, b: _Side) -> Scores:
    """The score of each text with each."""
    scores = matrix_as_written(weights, a, b)
    rows, columns = ([k for k, x in enumerate(side) if x.core] for side in (a, b))
    others = [i for i, x in enumerate(a) if not x.core]
    for some, more in ((rows, list(range(len(b)))), (others, columns)):
        left, right = [a[i].core or a[i] for i in some], [b[j].core or b[j] for j in more]
        near = np.argwhere(matrix_as_written(weights, left, right) > _LEAST_SAME).tolist()
        found = _of_cores(weights, [a[some[i]] for i, _ in near], [b[more[j]] for _, j in near])
        for (i, j), result in zip(near, found.values(), strict=True):
            if result.verdict == "same":
                scores[some[i], more[j]] = result.score
    return scores


def results(weights: Weights, a: _Side, b: _Side) -> list[PairResult]:
    """The result of each text with the one beside it."""
    found = judged(weights, a, b)
    for k, core in _of_cores(weights, a, b).items():
        found[k] = core if core.verdict == "same" else found[k]._replace(verdict=core.verdict)
    return found


def differing_sentences(a: Prepared, b: Prepared) -> tuple[list[Text], list[Text]] | None:
    """If the texts share some sentences word for word, and each has others: those others."""
    if min(len(a.sentences), len(b.sentences)) < 2:
        return None
    shared = {text.wording for text in a.sentences} & {text.wording for text in b.sentences}
    ours, theirs = ([text for text in x.sentences if text.wording not in shared] for x in (a, b))
    return (ours, theirs) if shared and ours and theirs else None


def matrix_as_written(weights: Weights, a: _Side, b: _Side) -> Scores:
    """`matrix`, with courtesy left in."""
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


def _of_cores(weights: Weights, a: _Side, b: _Side) -> dict[int, PairResult]:
    """By its place, the result of each pair that has any courtesy, without that courtesy."""
    places = [k for k, (x, y) in enumerate(zip(a, b, strict=True)) if x.core or y.core]
    left, right = ([side[k].core or side[k] for k in places] for side in (a, b))
    found = [
        result._replace(verdict="unsure")
        if result.verdict == "same" and result.score <= _LEAST_SAME
        else result
        for result in judged(weights, left, right)
    ]
    return dict(zip(places, found, strict=True))


def judged(weights: Weights, a: _Side, b: _Side, with_basis: bool = False) -> list[PairResult]:
    """The results, each with no better a verdict than its differing sentences get.

    The basis, if it is asked for, is that of those sentences.
    """
    short = [bool(x.whole and y.whole) for x, y in zip(a, b, strict=True)]
    sides = [([x.whole], [y.whole]) if x.whole and y.whole else (x.sentences, y.sentences)
             for x, y in zip(a, b, strict=True)]  # fmt: skip
    found = _results(weights, sides, short, with_basis)
    rests = {
        k: rest
        for k, (x, y) in enumerate(zip(a, b, strict=True))
        if (with_basis or found[k].verdict != "different") and (rest := differing_sentences(x, y))
    }
    single = [len(ours) == len(theirs) == 1 for ours, theirs in rests.values()]
    narrow = _results(weights, list(rests.values()), single, with_basis)
    for k, result, is_single in zip(rests, narrow, single, strict=True):
        # Sentences that were split or joined are never the same one by one.
        is_worse = result.verdict == "different" or (is_single and found[k].verdict == "same")
        verdict = result.verdict if is_worse else found[k].verdict
        found[k] = found[k]._replace(verdict=verdict, basis=result.basis)
    return found


def _results(
    weights: Weights,
    sides: Sequence[tuple[list[Text], list[Text]]],
    single: list[bool],
    with_basis: bool,
) -> list[PairResult]:
    """Pairs of `single` texts are aligned in batches, and the others sentence by sentence."""
    pairs = [(x[0], y[0]) for (x, y), is_single in zip(sides, single, strict=True) if is_single]
    batches = paired_batches(weights, [x for x, _ in pairs], [y for _, y in pairs])
    ready = (
        result_for(batch, k, with_basis) for batch in batches for k in range(len(batch.graded))
    )
    return [
        next(ready) if is_single else Sentences(weights, *pair).result(with_basis)
        for pair, is_single in zip(sides, single, strict=True)
    ]
