"""Damaged `user_data` gives the right result, or one of our errors with the fix."""

import copy
import json
import random

import numpy as np
import pytest

from spacy_structsim.errors import InputError, StructSimError
from spacy_structsim.pipeline.storage import KEY

JUNK = [None, -7, 0, 10**6, 2.5, True, "", "x", "{}", b"x", [], [[]], [1, 2], {}, {"a": 1}]
SETTINGS = {"aligned": {"synonyms": [["dog", "hound"]]}, "grammar_matrix": {"links": ["S", "O"]}}
USES = [
    lambda doc, other: doc._.struct_drs.to_dict(),
    lambda doc, other: repr(doc._.struct_relations),
    lambda doc, other: repr(doc._.struct_links),
    lambda doc, other: doc._.struct_similarity(other),
    lambda doc, other: doc[:5]._.struct_similarity(other),
]


@pytest.fixture(scope="module")
def nlp(make_nlp):
    return make_nlp({"struct_links": {}, "struct_sim": SETTINGS})


@pytest.fixture(scope="module")
def docs(nlp):
    other = nlp("A dog bit two men.")
    other.user_data = {}
    return nlp("If the dog did not bite 2 men, it sleeps. Dog bites man."), other


def damaged(value, rng, junk):
    """A copy with one part, at any depth, replaced or taken out."""
    if not isinstance(value, dict | list | tuple) or not value or rng.random() < 0.1:
        if isinstance(value, str) and rng.random() < 0.5:
            return value[: rng.randint(0, len(value))]
        return rng.choice(junk)
    value = dict(value) if isinstance(value, dict) else list(value)
    key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
    if rng.random() < 0.2:
        del value[key]
    else:
        value[key] = damaged(value[key], rng, junk)
    return value


def with_record(doc, record):
    twin = doc.copy()
    twin.user_data = {KEY: copy.deepcopy(record)}
    return twin


def outcome(use, *arguments):
    try:
        return use(*arguments)
    except StructSimError as error:
        return error


def test_a_damaged_record_never_gives_a_wrong_result(nlp, docs):
    doc, other = docs
    uses = [*USES, lambda doc, other: nlp.get_pipe("struct_sim")(doc)._.struct_similarity(other)]
    expected = [use(doc, other) for use in uses]
    rng, refused = random.Random(0), 0
    for _ in range(400):
        record = damaged(doc.user_data[KEY], rng, [*JUNK, np.arange(3), {1}])
        settings = record.get("settings") if isinstance(record, dict) else None
        has_settings = isinstance(settings, str) and settings
        for use, right in zip(uses, expected, strict=True):
            found = outcome(use, with_record(doc, record), other)
            if isinstance(found, StructSimError):
                refused += 1
                assert "again" in str(found)
            elif has_settings:  # without any, the Doc has the defaults
                assert found == right
    assert refused > 500


def test_damaged_settings_give_a_score_or_one_of_our_errors(docs):
    doc, other = docs
    record, rng = doc.user_data[KEY], random.Random(0)
    settings, plain = json.loads(record["settings"]), [x for x in JUNK if x != b"x"]
    texts = [json.dumps(damaged(settings, rng, plain)) for _ in range(300)]
    for text in [*texts, "[" * 100_000]:
        for use in USES[2:4]:
            found = outcome(use, with_record(doc, {**record, "settings": text}), other)
            assert isinstance(found, StructSimError | str) or 0 <= found <= 1


def test_the_fix_that_is_named_works(nlp, docs):
    doc, other = docs
    twin = with_record(doc, {**doc.user_data[KEY], "structure": [[]] * 5})
    with pytest.raises(InputError, match=r"damaged.*Delete that entry"):
        twin._.struct_similarity(other)
    del twin.user_data[KEY]
    assert nlp(twin)._.struct_similarity(other) == doc._.struct_similarity(other)


def test_user_data_that_is_no_dict(docs):
    twin = docs[0].copy()
    twin.user_data = None
    with pytest.raises(InputError, match="must be a dict"):
        twin._.struct_similarity(docs[1])
