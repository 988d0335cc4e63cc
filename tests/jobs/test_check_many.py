"""Streams of answers, and the cut that their labels give."""

from itertools import count, islice, repeat

import pytest

from spacy_structsim import calibrate_check, check, check_many
from spacy_structsim.errors import InputError

SOURCE = ["It is in Paris.", "The bridge opened in 1962."]
TEXTS = ["The bridge opened in 1962.", "The bridge opened in 1975."]


def test_each_result_is_that_of_check(nlp):
    found = check_many(nlp, TEXTS, [SOURCE, {"guide": SOURCE[1]}], ["When?", float("nan")])
    assert list(found) == [
        check(nlp, TEXTS[0], SOURCE, "When?"),
        check(nlp, TEXTS[1], {"guide": SOURCE[1]}),
    ]


def test_an_endless_stream_parses_its_one_source_once(nlp, monkeypatch):
    seen, tokenizer = [], nlp.tokenizer
    monkeypatch.setattr(nlp, "tokenizer", lambda text: seen.append(text) or tokenizer(text))
    texts = (f"The bridge opened in {year}." for year in count(1950))
    results = list(islice(check_many(nlp, texts, repeat(SOURCE)), 20))
    assert [i for i, result in enumerate(results) if result.supported] == [12]
    assert sum("Paris" in text for text in seen) == 1


def test_nothing_supports_an_answer_with_no_contexts(nlp):
    results = check_many(nlp, [TEXTS[0], "", "I don't know."], [[], SOURCE, []])
    assert [(x.supported, x.score) for x in results] == [(False, 0), (False, 0), (True, 1)]


@pytest.mark.parametrize(
    ("sources", "message"),
    [
        ([SOURCE], "2 texts, 1 sources"),
        (iter([SOURCE]), "ended after 1"),
        ([SOURCE, [5]], r"sources\[1\]\[0\]"),
    ],
)
def test_columns_must_fit(nlp, sources, message):
    with pytest.raises(InputError, match=message):
        list(check_many(nlp, TEXTS, sources))


def test_the_cut_divides_the_answers(nlp):
    result = calibrate_check(nlp, TEXTS, [SOURCE] * 2, [True, False])
    true, false = check_many(nlp, TEXTS, [SOURCE] * 2)
    assert false.score < result.threshold <= true.score
    assert "on 2 answers" in str(result)
    with pytest.raises(InputError, match="faithful and unfaithful"):
        calibrate_check(nlp, TEXTS, [SOURCE] * 2, [1, 1])
