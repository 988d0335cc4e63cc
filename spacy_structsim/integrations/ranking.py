"""Passages in the order in which they bear on a query.

A passage is longer than its query, and all that it adds counts against a symmetric score. So the
query is set against each sentence and each two neighbours, and a passage is as good as its best:

    relevance = (how much of the query is said + likeness) / 2

Likeness is the encoder's cosine if the method has one, and else the method's score.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from spacy.language import Language

from spacy_structsim.jobs.arguments import as_count, as_share
from spacy_structsim.jobs.check.reading import documents_of, read_sources
from spacy_structsim.jobs.texts import (
    as_text,
    check_length,
    clean,
    component_of,
    parse,
    verdict_method_of,
)
from spacy_structsim.pipeline.passage import DocPassage, passages
from spacy_structsim.pipeline.scorer import Scorer

__all__ = ["check_ranking", "ranked"]


def check_ranking(nlp: Language, top_n: int | None, min_score: float) -> None:
    """Refuse settings with which `ranked` cannot work."""
    verdict_method_of(nlp, "Reranking")
    as_share(min_score, "min_score")
    if top_n is not None:
        as_count(top_n, "top_n")


def ranked(
    nlp: Language, query: str, texts: Sequence[str], top_n: int | None, min_score: float
) -> list[tuple[int, float]]:
    """The places of the best texts, with their relevance from 0 to 1. Ties keep their order."""
    check_ranking(nlp, top_n, min_score)
    cleaned = clean(check_length(nlp, as_text(query, "The query"), "The query"))
    scores = [0.0] * len(texts)
    if texts and cleaned.text.strip():
        asked, scorer = DocPassage(next(parse(nlp, [cleaned]))), component_of(nlp).scorer
        owned: dict[int, list[DocPassage]] = {}
        for sentence in read_sources(nlp, documents_of(list(texts))).sentences:
            owned.setdefault(sentence.owner, []).append(sentence.passage)
        for owner, sentences in owned.items():
            scores[owner] = _relevance(scorer, asked, sentences)
    order = sorted(enumerate(scores), key=lambda pair: -pair[1])
    return [pair for pair in order if pair[1] >= min_score][:top_n]


def _relevance(scorer: Scorer, query: DocPassage, sentences: list[DocPassage]) -> float:
    spans = (a.doc[a.start : b.end] for a, b in pairwise(sentences) if a.doc is b.doc)
    stretches = [*sentences, *passages(spans)]
    vectors = scorer.embeddings([query, *stretches])
    if vectors is None:
        results = scorer.results([query] * len(stretches), stretches)
        likeness = max(result.score for result in results)
    else:  # a judge is too slow for more than the nearest sentence
        cosines = vectors[1:] @ vectors[0]
        results = scorer.results([query], [sentences[np.argmax(cosines[: len(sentences)])]])
        likeness = float(cosines.max())
    return float(np.clip((max(x.coverage[0] for x in results) + likeness) / 2, 0, 1))
