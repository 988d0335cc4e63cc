"""Rerank what a retriever found, and check two answers against the best of it."""

from llama_index.core import Response
from llama_index.core.schema import NodeWithScore, TextNode

import spacy_structsim
from spacy_structsim.integrations.llama_index import StructSimFaithfulness, StructSimPostprocessor

nlp = spacy_structsim.load()
query = "How many people does the company employ?"
texts = ["The company owns four ferries.", "The company employs 240 people. Most live nearby."]
retrieved = [NodeWithScore(node=TextNode(text=text)) for text in texts]
nodes = StructSimPostprocessor(nlp, top_n=1).postprocess_nodes(retrieved, query_str=query)

evaluator = StructSimFaithfulness(nlp)
for answer in ["The company employs 240 people.", "The company employs 420 people."]:
    result = evaluator.evaluate_response(query, Response(answer, nodes))
    print("Passing:", result.passing)
print(result.feedback)
