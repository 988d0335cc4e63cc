import numpy as np
import pytest
from numpy.testing import assert_allclose
from onnx import parser

from spacy_structsim.errors import InputError, SettingsError
from spacy_structsim.models.base import CONTRADICTION, ENTAILMENT, NEUTRAL, Judge
from spacy_structsim.models.judge import LARGER_JUDGE, STOCK_JUDGE, OnnxJudge, _windows

RAIN = "It rained on the hills all day. "
# Log probabilities from transformers 5.27 on torch. The last pair reaches the far position buckets.
EXPECTED = {
    ("A man is eating pizza.", "A man eats something."): [-0.0289, -3.5703, -7.8692],
    ("The dog bit the man.", "The man bit the dog."): [-8.1368, -7.596, -0.0008],
    ("Zoë paid €30 at the café.", "Zoë was hungry."): [-5.7924, -0.0067, -5.6279],
    ("Ann paid the bill. " + RAIN * 40, "Ann was sad."): [-5.2046, -0.0113, -5.1605],
}
# Its logits are the numbers of tokens in the first text and in the second.
COUNTER = """
<ir_version: 8, opset_import: ["" : 17]>
counter (int64[b, n] input_ids, int32[b, n] attention_mask, int64[b, n] token_type_ids)
    => (float[b, 2] logits) <int64[1] axis = {1}>
{
    mask = Cast <to = 1> (attention_mask)
    types = Cast <to = 1> (token_type_ids)
    all = ReduceSum (mask, axis)
    second = ReduceSum (types, axis)
    first = Sub (all, second)
    logits = Concat <axis = 1> (first, second)
}
"""


def test_probabilities_are_those_of_transformers():
    judge = OnnxJudge(STOCK_JUDGE, threads=1)
    probabilities = judge.judge(*zip(*EXPECTED, strict=True))
    assert isinstance(judge, Judge)
    assert probabilities.dtype == np.float32
    assert_allclose(np.log(probabilities), list(EXPECTED.values()), atol=5e-4)


def test_any_pair_gets_the_same_result_in_any_batch(judge):
    texts = ["", " ", "a \ud800 b", "\0", "Ann paid.", "Ann did not pay the bill.", "Ann paid."]
    pairs = list(zip(texts * 2, [*texts[::-1], *texts], strict=True))
    probabilities = judge.judge(*zip(*pairs, strict=True))
    assert_allclose(probabilities.sum(axis=1), 1, atol=1e-5)
    assert_allclose(probabilities, [judge.judge([a], [b])[0] for a, b in pairs], atol=1e-4)


def test_many_pairs_keep_their_order(judge):
    premises, hypotheses = zip(*list(EXPECTED)[:3] * 700, strict=True)
    labels = judge.judge(premises, hypotheses).argmax(axis=1)
    assert labels.tolist() == [ENTAILMENT, CONTRADICTION, NEUTRAL] * 700
    assert judge.judge([], []).shape == (0, 3)


def test_the_end_of_a_long_premise_is_read(judge):
    premise = RAIN * 200 + "Ann paid the bill."
    probabilities = judge.judge([premise] * 2, ["Ann paid the bill.", "Ann did not pay the bill."])
    assert probabilities.argmax(axis=1).tolist() == [ENTAILMENT, CONTRADICTION]


def test_the_end_of_a_long_hypothesis_is_read(judge):
    premise = "It rained on the hills all day, and Ann paid the bill."
    probabilities = judge.judge([premise] * 2, [RAIN * 70, RAIN * 70 + "Ann did not pay the bill."])
    assert probabilities[0, CONTRADICTION] < 0.1 < 0.5 < probabilities[1, CONTRADICTION]
    assert_allclose(probabilities.sum(axis=1), 1, atol=1e-5)


@pytest.mark.parametrize("lengths", [(0, 900), (900, 0), (300, 300), (509, 1), (20_000, 20_000)])
def test_windows_fit_and_are_few_and_find_a_copy(lengths):
    premise, hypothesis = (list(range(length)) for length in lengths)
    parts = _windows(premise, hypothesis, 509)
    assert [token for _, claim in parts for token in claim] == hypothesis
    for windows, claim in parts:
        assert 1 <= len(windows) <= 3
        assert max(map(len, windows)) + len(claim) <= 509
        assert any({t for t in claim if t < len(premise)} <= set(window) for window in windows)


def test_each_hypothesis_needs_a_premise(judge):
    with pytest.raises(InputError, match="one premise for each"):
        judge.judge(["a", "b"], ["a"])


def counter(variant, labels):
    graph = parser.parse_model(COUNTER).SerializeToString()
    config = {"id2label": dict(enumerate(labels))}
    return OnnxJudge(variant("encoder", {"model.onnx": graph, "config.json": config}))


def test_a_models_own_onnx_file_is_used_and_may_have_two_labels(variant):
    judge = counter(variant, ["not_entailment", "ENTAILMENT"])
    odds = np.exp([[2, 3, -np.inf], [4, 3, -np.inf]])  # [CLS] a [SEP], then b [SEP] or b c d [SEP]
    expected = odds / odds.sum(axis=1, keepdims=True)
    assert_allclose(judge.judge(["a", "a"], ["b", "b c d"]), expected, atol=1e-6)


@pytest.mark.parametrize(
    ("labels", "fix"),
    [
        ([], "Name an NLI model"),
        (["LABEL_0", "LABEL_1"], "set id2label"),
        (["entailment", "neutral", "contradiction"], "one score for each of its 3"),
    ],
)
def test_labels_must_be_those_of_nli(variant, labels, fix):
    with pytest.raises(SettingsError, match=fix):
        counter(variant, labels).load()


def test_the_larger_judge_is_one_name_away(judge):
    larger = OnnxJudge(LARGER_JUDGE)
    found = larger.judgments(
        ["The shop opens at nine."] * 2, ["It opens at 9.", "It opens at ten."]
    )
    assert found.probabilities.argmax(axis=1).tolist() == [ENTAILMENT, CONTRADICTION]
    assert found.unsupported[1].argmax() == 3
    assert larger.digest != judge.digest and len(larger.stock[1]) == 40  # a pinned commit
