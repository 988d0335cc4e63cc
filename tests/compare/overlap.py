"""A whole method, as small as one can be: the share of lemmas that two texts have in common."""

import json
from typing import NamedTuple

import numpy as np

from spacy_structsim.compare.base import FittableMethod, VerdictMethod
from spacy_structsim.compare.results import Difference, PairResult


class Bag(NamedTuple):
    lemmas: dict  # the place of each
    bounds: tuple


class Power(NamedTuple):
    power: float
    fitted_on: str = "nothing"

    def to_json(self):
        return json.dumps(self._asdict())


class Overlap(VerdictMethod, FittableMethod):
    longest_example = 50

    def __init__(self):
        self.weights, self.batches = Power(1.0), []

    def prepare(self, passages):
        self.batches.append(len(passages))
        return list(map(_bag, passages))

    def results(self, a, b):
        return list(map(_account, a, b))

    def fit(self, a, b, labels, about):
        options = [Power(power, about) for power in (0.5, 1.0, 2.0)]
        return min(options, key=lambda x: np.abs(self.paired_under(x, a, b) - labels).sum())

    def paired_under(self, weights, a, b):
        return self.paired(a, b) ** weights.power


def _bag(passage):
    tokens, lemmas = range(passage.span.start, passage.span.end), passage.parse.lemmas
    places = {lemmas[i]: (i, i + 1) for i in tokens if lemmas[i].isalnum()}
    return Bag(places, (tokens.start, tokens.stop))


def _account(a, b):
    score = len(a.lemmas.keys() & b.lemmas.keys()) / max(1, len({*a.lemmas, *b.lemmas}))
    if score == 1:
        return PairResult(1.0, (1.0, 1.0), "same", [], [])
    difference = Difference("substitution", a.bounds, b.bounds, 1 - score)
    return PairResult(score, (score, score), "different", [], [difference])
