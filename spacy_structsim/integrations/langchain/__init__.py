"""For LangChain: a cache of a model's answers, and a reranker. They need the extra `langchain`."""

from spacy_structsim.integrations.extras import require

require("langchain", "langchain_core", "langchain-core")

from spacy_structsim.integrations.langchain.cache import StructSimCache  # noqa: E402
from spacy_structsim.integrations.langchain.reranker import StructSimReranker  # noqa: E402

__all__ = ["StructSimCache", "StructSimReranker"]
