import gzip
import pickle

import numpy as np
import pytest
from gensim.models import FastText, KeyedVectors
from gensim.models.fasttext import save_facebook_model
from spacy.vocab import Vocab

from spacy_structsim.errors import InputError, SettingsError
from spacy_structsim.lexicon.vector_files import GensimVectors, format_by_name
from spacy_structsim.lexicon.vectors import (
    SpacyVectors,
    UnitVectors,
    WordLlamaVectors,
    checked_rows,
)


def test_wordllama_knows_what_is_alike():
    dog, puppy, tax = UnitVectors(WordLlamaVectors())(["dog", "puppy", "tax"])
    assert dog @ dog == pytest.approx(1)
    assert dog @ puppy > 0.4 > 0.2 > dog @ tax


def test_a_wordllama_word_is_the_sum_of_its_pieces():
    rows = WordLlamaVectors()(["12", "", "21", "hot", "dog", "hot dog", "\ud800"])
    assert (rows.dtype, rows.shape) == (np.float32, (7, 256))
    assert rows[0] == pytest.approx(rows[2], abs=1e-5)
    assert not rows[1].any()
    assert rows[3] + rows[4] == pytest.approx(rows[5], abs=1e-5)
    assert WordLlamaVectors()([]).shape == (0, 256)


def test_spacy_vectors_try_other_cases_and_add_no_strings():
    vocab = Vocab()
    vocab.set_vector("Paris", np.array([3.0, 4.0], "f"))
    assert SpacyVectors(vocab)(["paris", "unseen"]).tolist() == [[3, 4], [0, 0]]
    assert "unseen" not in vocab.strings


def test_spacy_vectors_are_named_by_content():
    def name(value):
        vocab = Vocab()
        vocab.set_vector("a", np.array([value, 1.0], "f"))
        return SpacyVectors(vocab).name

    assert name(1) == name(1) != name(2)


@pytest.fixture
def keyed():
    vectors = KeyedVectors(2)
    vectors.add_vectors(["dog", "Paris"], [[1.0, 2.0], [3.0, 4.0]])
    return vectors


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("v.txt", {}),
        ("v.bin", {"binary": True}),
        ("v.bin.gz", {"binary": True}),
        ("glove.txt", {"write_header": False}),
    ],
)
def test_file_formats_are_recognised(keyed, tmp_path, name, options):
    keyed.save_word2vec_format(str(tmp_path / name), **options)
    source = GensimVectors(tmp_path / name)
    assert source(["paris", "cat", "dog"]).tolist() == [[3, 4], [0, 0], [1, 2]]
    copy = pickle.loads(pickle.dumps(source))
    assert (copy.name, copy(["dog"]).tolist()) == (source.name, [[1, 2]])
    limited = GensimVectors(tmp_path / name, limit=1)
    assert limited.name != source.name
    assert not limited(["Paris"]).any()


@pytest.mark.parametrize("header", ["", "4 2\n"], ids=["glove", "word2vec"])
def test_a_token_may_hold_spaces(tmp_path, header):
    (tmp_path / "v.txt").write_text(header + ". . . 5 6\ndog 1 2 \r\nroute 66 3 4\ndog 7 8\n\n")
    rows = GensimVectors(tmp_path / "v.txt")([". . .", "dog", "route 66", "route"])
    assert rows.tolist() == [[5, 6], [1, 2], [3, 4], [0, 0]]


def test_only_a_pickle_with_a_gensim_name_is_taken_for_one(keyed, tmp_path):
    for name in ("v.kv", "v.model.gz", "v.bin"):
        keyed.save(str(tmp_path / name))
    keyed.save_word2vec_format(str(tmp_path / "text.model"))
    names = ("v.kv", "v.model.gz", "v.bin", "text.model", "gone.kv")
    found = [format_by_name(str(tmp_path / name)) for name in names]
    assert found == ["gensim", "gensim", "auto", "auto", "auto"]


def test_fasttext_knows_unseen_words(tmp_path):
    model = FastText([["dogs", "bark"]], vector_size=4, min_count=1, bucket=50, workers=1)
    save_facebook_model(model, str(tmp_path / "v.bin"))
    assert GensimVectors(tmp_path / "v.bin")(["doggy"])[0] == pytest.approx(model.wv["doggy"])


def test_a_pickle_is_read_only_on_request(keyed, tmp_path):
    keyed.save(str(tmp_path / "v.kv"))
    with pytest.raises(InputError, match="pickle"):
        GensimVectors(tmp_path / "v.kv")(["dog"])
    assert GensimVectors(tmp_path / "v.kv", format="gensim")(["dog"]).tolist() == [[1, 2]]


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"some prose here\n",
        b"5 2\na 1 2\n",
        b"2 2\na 1 2\nb 1\n",
        gzip.compress(b"x", mtime=0),
    ],
)
def test_a_bad_file_names_the_fix(tmp_path, content):
    (tmp_path / "v.txt").write_bytes(content)
    with pytest.raises(InputError, match=r"vectors\.format"):
        GensimVectors(tmp_path / "v.txt")(["a"])


def test_bad_file_settings_fail_at_once(tmp_path):
    with pytest.raises(SettingsError, match=r"vectors\.path"):
        GensimVectors(tmp_path / "gone.bin")
    with pytest.raises(SettingsError, match="glove"):
        GensimVectors(__file__, format="csv")
    with pytest.raises(SettingsError, match="number of words"):
        GensimVectors(__file__, limit=0)


class Counting:
    name = "tests/counting"
    calls = 0

    def __call__(self, words):
        self.calls += 1
        return [[3.0, 0.0] if word == "a" else [0.0, 4.0] for word in words]


def test_unit_vectors_sum_phrases_and_forget_when_full():
    source = Counting()
    vectors = UnitVectors(source, capacity=3)
    assert vectors(["a", "a b", ""]) == pytest.approx(np.array([[1, 0], [0.6, 0.8], [0, 0]]))
    vectors(["a"])
    assert source.calls == 1
    vectors(["b"])
    vectors(["a"])
    assert source.calls == 3


@pytest.mark.parametrize("rows", [[1.0], [[1.0], [2.0]], [[np.nan]]])
def test_a_source_with_bad_rows_is_named(rows):
    def source(words):
        return rows

    source.name = "mine"
    with pytest.raises(SettingsError, match="'mine' must return one row"):
        UnitVectors(source)(["a"])


@pytest.mark.parametrize(
    ("rows", "fault"),
    [
        ([[1.0]], "shape was"),
        ([1.0, 2.0], "shape was"),
        ([[], []], "shape was"),
        (None, "shape was"),
        ([[1.0], [np.nan]], "NaN"),
        ([[1.0], [1.0, 2.0]], "other than a table"),
        ({"dog": [1.0]}, "other than a table"),
    ],
)
def test_rows_of_the_wrong_kind_are_refused(rows, fault):
    def source(words):
        return rows

    source.name = "mine"
    with pytest.raises(SettingsError, match=f"'mine'.*{fault}"):
        checked_rows(source, ["dog", "cat"])
