import pytest

from spacy_structsim.documents.mapped import MappedText
from spacy_structsim.documents.sentence_ends import (
    ends_with_stop,
    is_terminated,
    possible_ends,
    sentences_of,
)


@pytest.mark.parametrize("end", [".", "?!", '."', ".”", ".)", ".**"])
def test_each_question_about_an_end_gets_the_same_answer(end):
    first = f"It rained{end}"
    text = f"{first}  We left."
    assert ends_with_stop(first) and is_terminated(first)
    assert possible_ends(text) == [text.index("We")]
    assert [x.text for x in sentences_of(MappedText.of(text))] == [first, "We left."]


@pytest.mark.parametrize(
    "marked",
    [
        "Prof. Lee and J. R. Kim left at 5 p.m. Monday.",
        "It costs approx. 5 dollars. that is all",
        "We met in Goleta, CA. |It rained.",
        "It rained.[2] [3] |We left.",
        "Was it plan B? |Yes.",
    ],
)
def test_a_text_is_cut_only_where_a_sentence_surely_ends(marked):
    found = sentences_of(MappedText.of(marked.replace("|", "")))
    assert [x.text for x in found] == marked.split(" |")
