"""LangChain's `BaseDocumentCompressor`."""

from collections.abc import Sequence
from typing import Any

from langchain_core.callbacks import Callbacks
from langchain_core.documents import BaseDocumentCompressor, Document
from spacy.language import Language

from spacy_structsim.integrations.ranking import check_ranking, ranked

__all__ = ["StructSimReranker"]


class StructSimReranker(BaseDocumentCompressor):
    """Keeps the documents that bear most on the query.

    Args:
        nlp: A pipeline with `struct_sim`, as `load` gives.
        top_n: The most documents to keep; None is all.
        min_score: Documents that score less are dropped.
    """

    top_n: int | None = None
    min_score: float = 0.0
    _nlp: Language

    def __init__(self, nlp: Language, *, top_n: int | None = None, min_score: float = 0.0) -> None:
        check_ranking(nlp, top_n, min_score)
        fields: dict[str, Any] = {"top_n": top_n, "min_score": min_score}
        super().__init__(**fields)
        self._nlp = nlp

    def compress_documents(
        self, documents: Sequence[Document], query: str, callbacks: Callbacks = None
    ) -> list[Document]:
        """Copies of the documents, best first, with `relevance_score` in their metadata.

        Args:
            documents: The retrieved documents.
            query: The question that was asked.
            callbacks: Part of LangChain's signature, and not used.
        """
        texts = [document.page_content for document in documents]
        best = ranked(self._nlp, query, texts, self.top_n, self.min_score)
        return [_scored(documents[k], score) for k, score in best]


def _scored(document: Document, score: float) -> Document:
    return document.model_copy(update={"metadata": {**document.metadata, "relevance_score": score}})
