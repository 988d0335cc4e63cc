import asyncio
import math

import pytest

ragas = pytest.importorskip("ragas")

from spacy_structsim import StructSimError, check  # noqa: E402
from spacy_structsim.integrations.ragas import StructSimFaithfulness  # noqa: E402

CONTEXTS = ["Marie Curie was born in Warsaw.", "Curie won two Nobel prizes."]
TRUE, FALSE = "Marie Curie was born in Warsaw.", "Curie won three Nobel prizes."


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("asked", [{"user_input": "Who was Curie?"}, {}])
def test_evaluate(alone, asked):
    cases = [(TRUE, CONTEXTS), (FALSE, CONTEXTS), (TRUE, []), ("", CONTEXTS)]
    rows = [{**asked, "response": x, "retrieved_contexts": y} for x, y in cases]
    result = ragas.evaluate(
        ragas.EvaluationDataset.from_list(rows),
        [StructSimFaithfulness(alone)],
        raise_exceptions=True,
    )
    true, false, groundless, empty = result["structsim_faithfulness"]
    assert true > 0.5 > false >= groundless and math.isnan(empty)
    assert false == pytest.approx(check(alone, FALSE, CONTEXTS, *asked.values()).score)


def test_an_experiment_gets_the_reason(alone):
    metric = StructSimFaithfulness(alone)
    result = asyncio.run(metric.ascore(response=FALSE, retrieved_contexts=CONTEXTS))
    assert result.value < 0.5 and 'unsupported words: "three' in result.reason
    with pytest.raises(StructSimError, match="Give both"):
        asyncio.run(metric.ascore(response=TRUE, retrieved_contexts=None))
