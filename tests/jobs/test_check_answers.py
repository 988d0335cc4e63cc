"""`check` on what LLMs reply: short answers, refusals and remarks; and its scores."""

from pathlib import Path

import pytest

from spacy_structsim import CheckResult, Claim, Evidence, check, load, prepare_sources
from spacy_structsim.errors import InputError, SettingsError

SOURCE = "The bridge opened in 1962. It is in Paris."


@pytest.mark.parametrize(
    "text",
    ["Yes.", "No", "Yes, it did.", "In 1962.", "1962.", "1962", "Paris", "**Paris**", "Of course!"],
)
def test_a_short_answer_is_a_claim(nlp, text):
    (claim,) = check(nlp, text, SOURCE, "What of the bridge?")
    assert claim.text.strip("*.") == text.strip("*.")


@pytest.mark.parametrize(
    "text",
    [
        "The passages don't say.",
        "The report doesn't mention profits.",
        "Unable to answer based on the given passages.",
        "(Unable to answer based on given passages)",
        "I'm sorry, but the provided context does not contain any information about tolls.",
        "I don't know.",
        "However, the toll is not explicitly stated in the passages.",
        "There is no mention of a toll in the documents.",
        "None of the passages mention a toll, so I cannot answer the question.",
        "Note: The passages do not mention tolls.",
        "Therefore, the answer cannot be determined based on the provided passages.",
        "Not enough information.",
        "No idea, sorry.",
        "N/A",
        "I'm not sure.",
    ],
)
def test_declining_is_no_false_claim(nlp, text):
    result = check(nlp, text, SOURCE, "What is the toll?")
    assert (len(result), result.declined, result.supported, result.score) == (0, True, True, 1)
    assert result.skipped


@pytest.mark.parametrize(
    ("text", "claim"),
    [
        ("The passages don't say, but the toll is $5.", "the toll is $5."),
        ("While the context does not specify a toll, it is $5.", "it is $5."),
        ("I don't know. The toll is $5.", "The toll is $5."),
        ("The results do not show a benefit.", None),
        ("Jordan was unable to answer the phone.", None),
        ("The police have no information about the driver.", None),
        ("Passage 2 further states that the toll is $5 (Passage 2).", "the toll is $5"),
        ("According to passage 3, the toll is $5.", "the toll is $5."),
        ("# Ferry Sinks", "Ferry Sinks"),
    ],
)
def test_a_fact_is_still_checked(nlp, text, claim):
    result = check(nlp, text, SOURCE)
    (found,) = result
    assert found.text.startswith(claim or text)
    assert not (result.supported or result.declined)


@pytest.mark.parametrize(
    "remark",
    [
        "Here is a summary of the article in 120 words:",
        "Here's the summary within 45 words.",
        "Based on the provided passages, the facts are as follows:",
        "Passage 1 provides the history of the bridge:",
        "(Word count: 98)",
        "Word count: 98 words",
        "(98 words)",
        "(Passage 2)",
        "The passages provide enough information to answer the question.",
    ],
)
def test_a_remark_is_no_claim(nlp, remark):
    result = check(nlp, f"{remark}\n\nThe bridge opened in 1962.", SOURCE)
    assert [(x.text, x.status) for x in result] == [("The bridge opened in 1962.", "supported")]


def test_a_greeting_alone_does_not_pass(nlp):
    result = check(nlp, "Thanks for asking!", SOURCE, "When did it open?")
    assert (len(result), result.declined, result.supported, result.score) == (0, False, False, 0)


def test_a_passages_label_is_no_content(nlp):
    source = "passage 1:The ferry sank\npassage 2:The bridge opened in 1962.\n\nPassage 3: It fell."
    result = check(nlp, "The ferry sank. The bridge opened in 1962.", source)
    assert [x.evidence.text for x in result] == ["The ferry sank", "The bridge opened in 1962."]


def test_a_true_answer_scores_above_a_false_one(nlp):
    true, false = (check(nlp, f"The bridge opened in {x}.", SOURCE) for x in (1962, 1975))
    assert 0 <= false.score < true.score <= 1
    assert 0 <= false.claims[0].score < true.claims[0].score <= 1
    assert true.to_dict()["score"] == true.score


def test_prepared_sources_give_the_same_results(nlp):
    sources = prepare_sources(nlp, {"guide": SOURCE})
    for text in ("The bridge opened in 1962.", "The bridge opened in 1975."):
        assert check(nlp, text, sources) == check(nlp, text, {"guide": SOURCE})
    with pytest.raises(SettingsError, match="another pipeline"):
        check(load(), "It opened.", sources)
    with pytest.raises(InputError, match="question is 5"):
        check(nlp, "It opened.", sources, 5)


def test_steps_are_claimed_without_a_lead_in_that_only_points(nlp):
    text = "To reset it, the steps are:\n\n1. Hold the button\n2. Wait"
    assert check(nlp, text, "Hold the button. Wait.").supported


def test_every_view_shows_the_passages_that_a_claim_cites():
    first = Evidence("Ann is the mayor.", 0, 17, "a.txt", 1)
    more = Evidence("She <b>left</b>.", 40, 56, Path("b.txt"), 3)
    claim = Claim("The mayor left.", 0, 15, "supported", first, score=0.87, cited=(more,))
    result = CheckResult((claim,), score=0.87)
    assert "0.87" in str(result)
    assert "b.txt, line 3: She <b>left</b>." in str(result)
    assert "She &lt;b&gt;left" in result.to_html()
    assert result.to_dict()["claims"][0]["cited"][0]["source"] == "b.txt"
