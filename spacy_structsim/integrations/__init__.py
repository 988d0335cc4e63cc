"""Adapters for other libraries, and the parts that they share.

`langchain` and `llama_index` each need the extra of their name. `veto` needs none.
"""

from spacy_structsim.integrations.cache.vetoing import Refusal, veto

__all__ = ["Refusal", "veto"]
