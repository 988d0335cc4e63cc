"""Cohere's own client, against our server on the loopback address."""

import os

import pytest

from benchmarks.serving import Server

cohere = pytest.importorskip("cohere")

KEY = "a-key-for-the-tests"
QUERY = "How do I reset my password?"
TEXTS = ["Parcels arrive in two days.", "To reset your password, open Settings.", "We sell tea."]


@pytest.fixture(scope="module")
def url():
    with Server("--method", "aligned", env={**os.environ, "STRUCTSIM_API_KEY": KEY}) as server:
        yield server.url


def test_v2(url):
    client = cohere.ClientV2(KEY, base_url=url)
    reply = client.rerank(
        model="rerank-v3.5", query=QUERY, documents=TEXTS, top_n=2, max_tokens_per_doc=512
    )
    best, second = reply.results
    assert best.index == 1 and 1 >= best.relevance_score > second.relevance_score >= 0
    assert reply.id and reply.meta.api_version.version == "2"


def test_v1_with_objects(url):
    rerank = cohere.Client(KEY, base_url=url).rerank
    plain = rerank(query=QUERY, documents=[*TEXTS[:2], {"text": TEXTS[2]}], return_documents=True)
    assert len(plain.results) == 3 and plain.results[0].document.text == TEXTS[1]
    pages = [{"title": "Help", "body": text} for text in TEXTS]
    (best,) = rerank(query=QUERY, documents=pages, rank_fields=["title", "body"], top_n=1).results
    assert (best.index, best.document) == (1, None)


def test_refusals_are_the_clients_own_errors(url):
    with pytest.raises(cohere.UnauthorizedError, match="Bearer"):
        cohere.ClientV2("another", base_url=url).rerank(model="x", query=QUERY, documents=TEXTS)
    with pytest.raises(cohere.UnprocessableEntityError, match="from 1 up"):
        cohere.Client(KEY, base_url=url).rerank(query=QUERY, documents=TEXTS, top_n=0)
