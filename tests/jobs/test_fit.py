import json

import numpy as np
import pandas
import pytest
import spacy

from spacy_structsim import StructSimError, StructSimWarning, fit

THINGS = [
    "car",
    "door",
    "house",
    "shirt",
    "boat",
    "chair",
    "box",
    "lamp",
    "wall",
    "bag",
    "cup",
    "hat",
]
# For this user a colour makes no difference, and a material does.
A = [f"The big red {thing} is here." for thing in THINGS] * 2
B = [
    f"The {words} {thing} is here." for words in ("big green", "big red wooden") for thing in THINGS
]
LABELS = [4, 5] * 6 + [1, 2] * 6


def margin(nlp):
    anchor = nlp("The big red table is here.")
    alike, unlike = (
        nlp(f"The {words} table is here.") for words in ("big green", "big red wooden")
    )
    return anchor.similarity(alike) - anchor.similarity(unlike)


@pytest.fixture(scope="module")
def result(nlp):
    return fit(nlp, A, B, LABELS)


def test_fitted_weights_follow_the_labels_and_are_saved_with_the_pipeline(
    nlp, make_nlp, result, tmp_path
):
    assert (result.metric, result.pairs, result.held_out) == ("Spearman", 24, 5)
    assert result.after > result.before
    result.to_disk(tmp_path / "weights.json")
    tuned = make_nlp(aligned={"weights": str(tmp_path / "weights.json")})
    assert margin(nlp) < 0 < margin(tuned)
    (tmp_path / "weights.json").unlink()
    tuned.to_disk(tmp_path / "saved")
    assert margin(spacy.load(tmp_path / "saved")) == pytest.approx(margin(tuned))


def test_any_column_type_and_seed_give_the_same_weights(nlp, result):
    labels = pandas.Series(LABELS, index=range(100, 124))
    again = fit(nlp, np.array(A), (text for text in B), labels, seed=5)
    assert again.weights.to_json() == result.weights.to_json()


def test_long_pairs_are_reported(nlp, monkeypatch):
    monkeypatch.setattr("spacy_structsim.compare.aligned.fitting._STEPS", 10)
    with pytest.warns(StructSimWarning, match="1 of the pairs .* over 160 tokens"):
        found = fit(nlp, ["It rains. " * 60, *A], ["It rains.", *B], [1, *LABELS], held_out=0)
    assert (found.too_long, found.pairs, found.after) == ((0,), 24, None)


def test_the_file_names_only_common_words(nlp):
    a = [
        f"Zorblat will varnish the {thing} of jo@mail.example for 48213 euros." for thing in THINGS
    ]
    b = [f"Quenby kept the {thing}." for thing in THINGS]
    found = fit(nlp, [*a, *a, *["The ocelot hid."] * 20], b * 2 + b[:10] * 2, range(44), held_out=0)
    text = found.weights.to_json().lower()
    assert found.metric == "Spearman"
    assert "varnish" in json.loads(text)["words"]
    assert [x for x in ("zorblat", "quenby", "mail.example", "48213", "ocelot") if x in text] == []


@pytest.mark.parametrize(
    ("a", "b", "labels", "message"),
    [
        (A[:5], B[:5], LABELS[:5], "at least 20 pairs"),
        (A, B[1:], LABELS, "24 and 23 texts"),
        (A, B, [1] * 24, "Every label is 1"),
        (A, B, [0] + [1] * 23, "4 unlike"),
        (A, B, [*LABELS[1:], float("nan")], r"labels\[23\] is nan"),
        (A, B, ["yes"] * 24, "must be a number"),
        ([None, *A[1:]], B, LABELS, r"texts_a\[0\]"),
        ("One text.", B, LABELS, "must be a list"),
    ],
)
def test_bad_input(nlp, a, b, labels, message):
    with pytest.raises(StructSimError, match=message):
        fit(nlp, a, b, labels)
