"""For LlamaIndex: an evaluator of faithfulness, and a reranker. They need `llama-index`."""

from spacy_structsim.integrations.extras import require

require("llama-index", "llama_index.core", "llama-index-core")

from spacy_structsim.integrations.llama_index.evaluator import StructSimFaithfulness  # noqa: E402
from spacy_structsim.integrations.llama_index.reranker import StructSimPostprocessor  # noqa: E402

__all__ = ["StructSimFaithfulness", "StructSimPostprocessor"]
