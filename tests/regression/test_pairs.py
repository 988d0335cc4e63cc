"""Every method says of these pairs what was recorded. After an intended change, run record.py."""

import json

import pytest

from spacy_structsim.compare.aligned.conflicts import CONTEXT_FEATURES, EXACT_RULES
from spacy_structsim.compare.aligned.weights import Weights, shipped_weights
from tests.regression import record


def flat(value):
    return [x for item in value for x in flat(item)] if isinstance(value, list) else [value]


@pytest.fixture(scope="module")
def observed():
    """The results, and each rule and feature that the weights were asked about on the way."""
    asked, probability = set(), Weights.probability

    def noting(weights, conflict):
        asked.update((conflict.rule, feature) for feature in ("", *conflict.features))
        return probability(weights, conflict)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Weights, "probability", noting)
        return record.results(), asked


@pytest.mark.parametrize("method", record.METHODS)
def test_scores_verdicts_and_differences_are_as_recorded(observed, method):
    changed = [
        (was["pair"], was[method], now[method])
        for was, now in zip(record.read_lines("results.jsonl"), observed[0], strict=True)
        if flat(now[method]) != pytest.approx(flat(was[method]), abs=2e-4)
    ]
    assert changed == []


def test_the_pairs_reach_every_rule(observed):
    assert {rule for rule, _ in observed[1]} - EXACT_RULES == set(shipped_weights("v1").rules)


def test_every_feature_is_one_that_the_weights_know(observed):
    """A misspelt feature would weigh nothing. The rare and weak ones are listed."""
    unweighted = json.loads((record.FOLDER / "unweighted.json").read_bytes())
    rules = shipped_weights("v1").rules
    assert {feature for odds in rules.values() for feature in odds} >= CONTEXT_FEATURES
    unknown = {
        (rule, feature)
        for rule, feature in observed[1]
        if rule not in EXACT_RULES
        and feature not in {*rules.get(rule, ()), *unweighted.get(rule, ()), *CONTEXT_FEATURES}
    }
    assert unknown == set()
