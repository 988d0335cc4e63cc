"""The evaluator and the postprocessor, in LlamaIndex's own engine with its mock models."""

import asyncio

import pytest
from llama_index.core import Response
from llama_index.core.evaluation import BatchEvalRunner
from llama_index.core.llms import MockLLM
from llama_index.core.query_engine import RetrieverQueryEngine
from llama_index.core.retrievers import BaseRetriever
from llama_index.core.schema import NodeWithScore, TextNode

from spacy_structsim.errors import InputError, SettingsError
from spacy_structsim.integrations.llama_index import StructSimFaithfulness, StructSimPostprocessor

CONTEXTS = ["The ferry leaves at noon.", "Marie Curie was born in Warsaw. She won two prizes."]
TRUE, FALSE = "Curie was born in Warsaw.", "Curie won three prizes."


def nodes():
    return [NodeWithScore(node=TextNode(text=text), score=0.5) for text in CONTEXTS]


class Everything(BaseRetriever):
    def _retrieve(self, query_bundle):
        return nodes()


def test_an_answer_passes_if_it_is_supported(each_nlp):
    evaluator = StructSimFaithfulness(each_nlp)
    good, bad = (evaluator.evaluate_response("Who?", Response(x, nodes())) for x in (TRUE, FALSE))
    assert (good.passing, bad.passing) == (True, False)
    assert good.score > bad.score
    assert 'number: "three" vs "two"' in bad.feedback
    assert (bad.query, bad.response, bad.contexts) == ("Who?", FALSE, CONTEXTS)


def test_a_batch_is_run_at_once(nlp):
    runner = BatchEvalRunner({"faithful": StructSimFaithfulness(nlp)}, workers=3)
    questions = ["Who was Curie?", "Who was Curie?", "Where was Curie born?"]
    batch = runner.aevaluate_response_strs(questions, [TRUE, FALSE, "Warsaw."], [CONTEXTS] * 3)
    assert [x.passing for x in asyncio.run(batch)["faithful"]] == [True, False, True]


def test_a_least_score_replaces_the_verdict(nlp):
    evaluator = StructSimFaithfulness(nlp, min_score=0)
    assert evaluator.evaluate(response=FALSE, contexts=CONTEXTS).passing
    assert not evaluator.evaluate(response="", contexts=CONTEXTS).passing


def test_answers_with_nothing_to_check(nlp):
    evaluator = StructSimFaithfulness(nlp)
    cases = [("", CONTEXTS), (TRUE, []), ("The passages don't say.", CONTEXTS), (TRUE, TRUE)]
    found = [evaluator.evaluate(None, *case) for case in cases]
    assert [x.passing for x in found] == [False, False, True, True]
    assert [x.invalid_result for x in found] == [True, False, False, False]
    assert evaluator.get_prompts() == {}
    with pytest.raises(InputError, match="Pass both"):
        evaluator.evaluate(response=TRUE)


def test_an_engine_gets_the_best_node(each_nlp):
    best = StructSimPostprocessor(each_nlp, top_n=1)
    engine = RetrieverQueryEngine.from_args(Everything(), llm=MockLLM(), node_postprocessors=[best])
    query = "Where was Curie born?"
    for response in (engine.query(query), asyncio.run(engine.aquery(query))):
        assert [node.text for node in response.source_nodes] == CONTEXTS[1:]


def test_the_given_nodes_keep_their_scores(nlp):
    processor, given = StructSimPostprocessor(nlp), nodes()
    first, second = processor.postprocess_nodes(given, query_str="Where was Curie born?")
    assert first.node is given[1].node and first.score > second.score
    assert [node.score for node in given] == [0.5, 0.5]
    with pytest.raises(InputError, match="query_str"):
        processor.postprocess_nodes(given)


def test_a_method_without_verdicts_is_refused(make_nlp):
    with pytest.raises(SettingsError, match="needs the aligned method"):
        StructSimPostprocessor(make_nlp(method="relation_coverage"))
