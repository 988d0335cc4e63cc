"""Expected values are from sentence-transformers 6.3, with all-MiniLM-L6-v2 on torch."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from spacy_structsim.errors import ArgumentTypeError, SettingsError
from spacy_structsim.models.base import Encoder
from spacy_structsim.models.encoder import OnnxEncoder
from spacy_structsim.models.judge import STOCK_JUDGE

TEXTS = ["A man is eating pizza.", "Zoë paid €30 at the café.", ""]
MEANS = [[-0.01077, 0.05858, -0.01057], [-0.00594, 0.01809, 0.01613], [-0.11884, 0.0483, -0.00255]]


def test_vectors_are_those_of_sentence_transformers(encoder):
    vectors = encoder.encode(TEXTS)
    assert isinstance(encoder, Encoder)
    assert (vectors.shape, vectors.dtype) == ((3, 384), np.float32)
    assert_allclose(vectors[:, :3], MEANS, atol=2e-5)


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"pooling_mode_cls_token": True}, [-0.02624, 0.07624, 0.00377]),
        ({"pooling_mode_max_tokens": True}, [0.03206, 0.05126, 0.0132]),
        ({"pooling_mode_cls_token": False, "pooling_mode_mean_sqrt_len_tokens": True}, MEANS[0]),
        ({"pooling_mode": "weightedmean"}, [-0.01567, 0.05709, -0.01541]),
        ({"pooling_mode": "lasttoken"}, [0.00204, 0.05187, -0.01156]),
    ],
)
def test_pooling_follows_the_models_settings(variant, settings, expected):
    encoder = OnnxEncoder(variant("encoder", {"1_Pooling/config.json": settings}), threads=1)
    assert_allclose(encoder.encode(TEXTS)[0, :3], expected, atol=2e-5)


def test_a_step_that_the_onnx_file_lacks_is_refused(variant):
    folder = variant("encoder", {"modules.json": [{"type": "sentence_transformers.models.Dense"}]})
    with pytest.raises(SettingsError, match=r"Dense.*sentence_embedding"):
        OnnxEncoder(folder).load()


def test_a_judge_is_no_encoder():
    with pytest.raises(SettingsError, match="Name an encoder"):
        OnnxEncoder(STOCK_JUDGE).load()


def test_any_text_gets_the_same_unit_row_in_any_batch(encoder):
    texts = [*TEXTS, " \n", "a \ud800 b", "\0", "[SEP]", "x" * 5000, "It rained. " * 200, TEXTS[0]]
    vectors = encoder.encode(texts)
    assert_allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-5)
    assert_allclose(vectors, [encoder.encode([text])[0] for text in texts], atol=1e-5)


def test_many_texts_keep_their_order(encoder):
    assert_allclose(encoder.encode(TEXTS * 700)[:, :3], MEANS * 700, atol=2e-5)
    assert encoder.encode([]).shape == (0, 384)


def test_a_long_text_is_the_mean_of_its_windows(encoder):
    halves = ["The dog ran home. " * 40, "Prices rose last year. " * 40]
    mean = encoder.encode(halves).sum(axis=0)
    assert_allclose(encoder.encode(["".join(halves)])[0], mean / np.linalg.norm(mean), atol=1e-5)


@pytest.mark.parametrize("texts", ["one text", None, [None], [b"bytes"]])
def test_texts_must_be_a_list_of_strings(encoder, texts):
    with pytest.raises(ArgumentTypeError, match="strings"):
        encoder.encode(texts)
