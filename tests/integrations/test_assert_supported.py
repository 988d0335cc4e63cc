import sys

import pytest

from spacy_structsim import StructSimError
from spacy_structsim.errors import MissingDependencyError
from spacy_structsim.integrations import assert_supported

SOURCES = {"curie.md": "Marie Curie was born in Warsaw.\n\nCurie won two Nobel prizes."}
TRUE, FALSE = "Marie Curie was born in Warsaw.", "Curie won three Nobel prizes."


def test_a_supported_answer_passes_and_gives_its_result(contextual_nlp):
    assert assert_supported(contextual_nlp, TRUE, SOURCES).claims[0].evidence.source == "curie.md"


def test_a_failure_has_the_words_and_the_passage_of_each_false_claim(contextual_nlp):
    with pytest.raises(AssertionError) as failure:
        assert_supported(contextual_nlp, f"{TRUE} {FALSE}", SOURCES)
    head, claim, words, passage = str(failure.value).splitlines()
    assert head.startswith("The answer is not supported.") and claim.endswith(FALSE)
    assert words.startswith('  unsupported words: "three')
    assert passage == "  curie.md, line 3: Curie won two Nobel prizes."


@pytest.mark.parametrize(
    ("answer", "sources", "said"), [("", SOURCES, "claims nothing"), (TRUE, [], "all of them")]
)
def test_nothing_passes_for_lack_of_text(contextual_nlp, answer, sources, said):
    with pytest.raises(AssertionError, match=said):
        assert_supported(contextual_nlp, answer, sources)


def test_min_score(contextual_nlp):
    assert not assert_supported(contextual_nlp, FALSE, SOURCES, min_score=0).supported
    with pytest.raises(AssertionError, match=r"does not reach 0\.9"):
        assert_supported(contextual_nlp, FALSE, SOURCES, min_score=0.9)
    with pytest.raises(StructSimError, match="from 0 to 1"):
        assert_supported(contextual_nlp, TRUE, SOURCES, min_score=90)


@pytest.mark.parametrize("name", ["ragas", "deepeval"])
def test_a_missing_framework_is_named(monkeypatch, name):
    monkeypatch.setitem(sys.modules, name, None)
    monkeypatch.delitem(sys.modules, f"spacy_structsim.integrations.{name}", raising=False)
    with pytest.raises(MissingDependencyError, match=f"pip install {name}"):
        __import__(f"spacy_structsim.integrations.{name}")
