"""The jobs on plain data. Each method is an endpoint, and its parameters are a request's fields."""

import json
from collections.abc import Callable
from contextlib import suppress
from typing import Any
from uuid import uuid4

from spacy.language import Language

from spacy_structsim.errors import MissingDependencyError, StructSimError
from spacy_structsim.integrations.ranking import ranked
from spacy_structsim.jobs.check import check
from spacy_structsim.jobs.check.sources import checking_method
from spacy_structsim.jobs.diff import diff
from spacy_structsim.jobs.index import Index, folder
from spacy_structsim.jobs.places import comparison_data
from spacy_structsim.jobs.texts import check_length, clean, component_of, parse
from spacy_structsim.parallel import forgetting

__all__ = ["Service"]

Data = dict[str, Any]

_NEW_WORDS = 100_000  # that a pipeline may take in before its process is replaced


class Service:
    """One worker's pipelines. `load` gives the one for a method, or for None the server's own."""

    def __init__(self, load: Callable[[str | None], Language], index: str | None) -> None:
        self._nlp = self._index_nlp = load(None)
        self.method = component_of(self._nlp).method
        if index is not None:
            if (method := folder.manifest_of(index)["settings"]["method"]) != self.method:
                self._index_nlp = load(method)
            self._path, self._checksum = index, folder.checksum_of(index)
            self._index = Index.from_disk(index, self._index_nlp)
        self._words = len(self._index_nlp.vocab.strings)
        self.compare("The shop opens at nine.", "Our store is open from nine.")  # starts the models

    @property
    def is_spent(self) -> bool:
        """An index keeps Docs, so a search can open no memory zone, and its words pile up."""
        return len(self._index_nlp.vocab.strings) > self._words + _NEW_WORDS

    def compare(self, a: str, b: str, html: bool = False) -> Data | str:
        """As `structsim compare`."""
        with forgetting(nlp := self._nlp):
            texts = clean(check_length(nlp, a, "a")), clean(check_length(nlp, b, "b"))
            first, second = parse(nlp, texts)
            result = component_of(nlp).compare(first, second)
            return result.to_html() if html else comparison_data(result, *texts)

    def check(
        self, answer: str, sources: Any, question: str | None, html: bool = False
    ) -> Data | str:
        """As `check`."""
        try:
            checking_method(self._nlp)
        except StructSimError as error:  # which is no fault of the request
            raise MissingDependencyError(str(error)) from error
        with forgetting(self._nlp):
            result = check(self._nlp, answer, sources, question)
        return result.to_html() if html else result.to_dict()

    def diff(self, old: str, new: str, ignore: Any, only: Any, html: bool = False) -> Data | str:
        """As `diff`."""
        with forgetting(self._nlp):
            result = diff(self._nlp, old, new, ignore=ignore, only=only)
        return result.to_html() if html else result.to_dict()

    def search(self, query: str, k: int, min_score: float) -> Data:
        """As `Index.search`, in the index as it was last saved."""
        with suppress(StructSimError):  # while its folder is being replaced, the old one answers
            if (checksum := folder.checksum_of(self._path)) not in (None, self._checksum):
                self._index, self._checksum = Index.from_disk(self._path, self._index_nlp), checksum
        return {"hits": [x.to_dict() for x in self._index.search(query, k, min_score=min_score)]}

    def rerank(
        self, query: str, texts: list[str], top_n: int | None, shown: str, version: str
    ) -> Data:
        """As the adapters' rerankers, in Cohere's form. `shown` is the documents, as JSON."""
        with forgetting(self._nlp):
            best = ranked(self._nlp, query, texts, top_n, 0.0)
        documents = json.loads(shown)
        results = [
            {
                "index": k,
                "relevance_score": score,
                **({"document": documents[k]} if documents else {}),
            }
            for k, score in best
        ]
        return {
            "id": str(uuid4()),
            "results": results,
            "meta": {"api_version": {"version": version}},
        }
