"""LlamaIndex's `BaseNodePostprocessor`."""

from typing import Any

from llama_index.core.callbacks import CBEventType, EventPayload
from llama_index.core.postprocessor.types import BaseNodePostprocessor
from llama_index.core.schema import NodeWithScore, QueryBundle
from spacy.language import Language

from spacy_structsim.errors import InputError
from spacy_structsim.integrations.ranking import check_ranking, ranked

__all__ = ["StructSimPostprocessor"]


class StructSimPostprocessor(BaseNodePostprocessor):
    """Keeps the nodes that bear most on the query.

    Args:
        nlp: A pipeline with `struct_sim`, as `load` gives.
        top_n: The most nodes to keep; None is all.
        min_score: Nodes that score less are dropped.
        kwargs: Fields of `BaseNodePostprocessor`, such as `callback_manager`.
    """

    top_n: int | None = None
    min_score: float = 0.0
    _nlp: Language

    def __init__(
        self, nlp: Language, *, top_n: int | None = None, min_score: float = 0.0, **kwargs: Any
    ) -> None:
        check_ranking(nlp, top_n, min_score)
        super().__init__(**{"top_n": top_n, "min_score": min_score, **kwargs})
        self._nlp = nlp

    @classmethod
    def class_name(cls) -> str:
        return "StructSimPostprocessor"

    def _postprocess_nodes(
        self, nodes: list[NodeWithScore], query_bundle: QueryBundle | None = None
    ) -> list[NodeWithScore]:
        if query_bundle is None:
            raise InputError("Reranking needs the query. Pass query_str or query_bundle.")
        query = query_bundle.query_str
        payload: dict[str, Any] = {
            EventPayload.NODES: nodes,
            EventPayload.QUERY_STR: query,
            EventPayload.MODEL_NAME: self.class_name(),
            EventPayload.TOP_K: self.top_n or len(nodes),
        }
        with self.callback_manager.event(CBEventType.RERANKING, payload=payload) as event:
            texts = [node.get_content() for node in nodes]
            best = ranked(self._nlp, query, texts, self.top_n, self.min_score)
            found = [NodeWithScore(node=nodes[k].node, score=score) for k, score in best]
            event.on_end(payload={EventPayload.NODES: found})
        return found
