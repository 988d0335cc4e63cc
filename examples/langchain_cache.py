"""A cache in front of a chat model, and a reranker. Put your own model in place of the fake."""

from langchain_core.documents import Document
from langchain_core.globals import set_llm_cache
from langchain_core.language_models import FakeListChatModel

import spacy_structsim
from spacy_structsim.integrations.langchain import StructSimCache, StructSimReranker

nlp = spacy_structsim.load()
cache = StructSimCache(nlp, "answers.sqlite", ttl=24 * 3600)
set_llm_cache(cache)

model = FakeListChatModel(responses=["Tap Withdraw.", "Tap Deposit."])
for prompt in [
    "How do I move money from savings to checking?",
    "How can I transfer money to checking from savings?",
    "How do I move money from checking to savings?",
]:
    print(prompt, model.invoke(prompt).content)
for refusal in cache.refusals:
    print("Refused:", *refusal.reasons)
cache.close()

retrieved = [
    Document("To convert Word to PDF, choose Save As."),
    Document("To turn a PDF into a Word document, choose Export."),
]
(best,) = StructSimReranker(nlp, top_n=1).compress_documents(retrieved, "convert pdf to word")
print("Best:", best.page_content)
