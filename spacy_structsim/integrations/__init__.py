"""Adapters for other libraries, and the parts that they share.

`langchain`, `llama_index`, `ragas` and `deepeval` each need the extra of their name. `veto` and
`assert_supported` need none.
"""

from spacy_structsim.integrations.cache.vetoing import Refusal, veto
from spacy_structsim.integrations.faithfulness import assert_supported

__all__ = ["Refusal", "assert_supported", "veto"]
