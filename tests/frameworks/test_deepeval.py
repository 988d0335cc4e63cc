import pytest

deepeval = pytest.importorskip("deepeval")

from deepeval.evaluate import AsyncConfig, ErrorConfig  # noqa: E402
from deepeval.test_case import LLMTestCase  # noqa: E402
from deepeval.test_case.llm_test_case import RetrievedContextData  # noqa: E402

from spacy_structsim import StructSimError, check  # noqa: E402
from spacy_structsim.integrations.deepeval import StructSimFaithfulness  # noqa: E402

QUESTION = "Who was Curie?"
CONTEXTS = ["Marie Curie was born in Warsaw.", "Curie won two Nobel prizes."]
TRUE, FALSE = "Marie Curie was born in Warsaw.", "Curie won three Nobel prizes."


def case(output, contexts=CONTEXTS, name=None):
    return LLMTestCase(input=QUESTION, actual_output=output, retrieval_context=contexts, name=name)


@pytest.mark.parametrize("run_async", [True, False])
def test_evaluate(alone, run_async):
    cases = [
        case(TRUE, [RetrievedContextData(context=x, source="wiki") for x in CONTEXTS], "true"),
        case(FALSE, name="false"),
        case(TRUE, [], "groundless"),
        case("", name="empty"),
        case(TRUE, None, "incomplete"),
    ]
    result = deepeval.evaluate(
        cases,
        [StructSimFaithfulness(alone)],
        async_config=AsyncConfig(run_async=run_async),
        error_config=ErrorConfig(ignore_errors=True),
    )
    found = {x.name: x.metrics_data[0] for x in result.test_results}
    assert len(found) == 5 and [x.name for x in result.test_results if x.success] == ["true"]
    assert found["false"].score == pytest.approx(check(alone, FALSE, CONTEXTS, QUESTION).score)
    assert 'unsupported words: "three' in found["false"].reason
    assert [name for name, x in found.items() if x.error] == ["incomplete"]
    assert "Give both" in found["incomplete"].error


def test_assert_test_and_a_threshold(alone):
    deepeval.assert_test(case(FALSE), [StructSimFaithfulness(alone, threshold=0)])
    with pytest.raises(AssertionError, match="three"):
        deepeval.assert_test(case(FALSE), [StructSimFaithfulness(alone, threshold=0.5)])
    with pytest.raises(StructSimError, match="from 0 to 1"):
        StructSimFaithfulness(alone, threshold=70)
