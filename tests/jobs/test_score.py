from itertools import count, islice
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest, pearsonr, spearmanr

from spacy_structsim import Calibration, StructSimError, calibrate, evaluate, score
from spacy_structsim.jobs.calibrate import cutoffs
from spacy_structsim.parallel import owning_pipelines

A = ["The dog bit the man.", "The dog bit the man.", "It rains.", "", "Take 5 mg."]
B = ["The man was bitten by the dog.", "The man bit the dog.", "It rains.", "Hi.", "Take 50 mg."]


@pytest.mark.parametrize("method", ["aligned", "relation_coverage", "grammar_matrix"])
def test_scores_are_the_components(make_nlp, method):
    nlp = make_nlp(method=method)
    found = list(score(nlp, pd.Series(A, index=range(5, 0, -1)), iter(B)))
    expected = [nlp(a)._.struct_compare(nlp(b)) for a, b in zip(A, B, strict=True)]
    assert [x.score for x in found] == pytest.approx([x.score for x in expected])
    assert [x.verdict for x in found] == [x.verdict for x in expected]


def test_differences_point_into_the_given_text(nlp):
    a = "\u200bDon’t   take\n500\xa0mg."
    (pair,) = score(nlp, [a], ["Don't take 50 mg."])
    (difference,) = pair.differences
    assert (pair.a, difference.kind) == (a, "number")
    assert a[difference.a.start : difference.a.end] == "500\xa0mg"


def test_an_endless_stream_leaves_no_words_in_a_commands_pipeline(nlp):
    texts = (f"Call zq{i}x." for i in count())
    with owning_pipelines():
        assert len(list(islice(score(nlp, texts, (f"Hi {i}" for i in count())), 3))) == 3
    assert "zq1x" not in nlp.vocab.strings


@pytest.mark.parametrize(
    ("a", "b", "message"),
    [
        (A, B[:2], "got 5 and 2"),
        (iter(A), iter(B[:2]), "texts_b ended after 2"),
        (pd.Series(["a", None]), ["a", "b"], r"texts_a\[1\] is (None|nan)"),
        ("a", "b", "must be a list"),
        (["a"], ["b" * 1_000_001], r"texts_b\[0\] is over"),
    ],
)
def test_bad_texts(nlp, a, b, message):
    with pytest.raises(StructSimError, match=message):
        list(score(nlp, a, b))


def test_ratings_give_correlations(nlp):
    ratings, scores = [5, 2, 5, 0, 3], [x.score for x in score(nlp, A, B)]
    result = evaluate(nlp, A, B, ratings)
    assert result.pearson == pytest.approx(pearsonr(scores, ratings)[0])
    assert result.spearman == pytest.approx(spearmanr(scores, ratings)[0])


def test_yes_or_no_gives_precision_and_recall(nlp):
    by_verdict = evaluate(nlp, A, B, [True, True, True, False, False])
    assert (by_verdict.precision, by_verdict.recall, by_verdict.accuracy) == (1, 2 / 3, 0.8)
    lenient = evaluate(nlp, A, B, [5, 2, 4, 0, 3], positive_from=4, threshold=0.01)
    assert (lenient.precision, lenient.recall, lenient.auc) == (0.5, 1, 1)


@pytest.mark.parametrize(
    ("labels", "settings", "message"),
    [
        ([1, 2, 3, 4, 5], {}, "positive_from"),
        ([1, 2, 3, 4, 5], {"positive_from": 9}, "does not divide"),
        ([1, 0], {}, "5 pairs and 2 labels"),
        ([1, 1, 1, 1, 1], {}, "Every label"),
        ([], {}, "no labelled pairs"),
        ([1, 0, 1, 0, 0], {"precision": 95}, "from 0 to 1"),
    ],
)
def test_bad_labels(nlp, labels, settings, message):
    with pytest.raises(StructSimError, match=message):
        calibrate(nlp, A, B, labels, **settings)


def test_each_cutoff_is_what_its_threshold_gives():
    random = np.random.default_rng(0)
    scores = np.concatenate([random.random(60), [0, 0, 1, 1, 0.5, 0.5]])
    labels = (random.random(len(scores)) < scores).astype(float)
    for cutoff in cutoffs(scores, labels):
        taken = labels[scores >= cutoff.threshold]
        assert (cutoff.accepted, cutoff.precision) == (len(taken), taken.mean())
        assert cutoff.recall == taken.sum() / labels.sum()
        test = binomtest(int(taken.sum()), len(taken), alternative="greater")
        assert cutoff.precision_floor == pytest.approx(test.proportion_ci().low)


def test_calibration_says_what_the_sample_can_show():
    curve = cutoffs(np.array([0.9, 0.8, 0.7, 0.6, 0.5]), np.array([0.0, 1, 1, 1, 0]))
    result = Calibration(0.6, 5, 3, curve)
    assert (result.threshold, result.precision, result.recall) == (0.6, 0.75, 1)
    assert "too small" in result.advice
    strict = result.at(0.9)
    assert strict.threshold is None
    assert "The highest is 0.750" in strict.advice
    for plot, dots in ((result, 2), (strict, 0)):
        assert len(ElementTree.fromstring(plot.to_svg()).findall("{*}circle")) == dots
