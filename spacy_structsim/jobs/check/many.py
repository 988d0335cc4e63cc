"""Check a stream of answers, each against its own sources, a chunk at a time."""

from collections.abc import Hashable, Iterable, Iterator, Sized
from itertools import count
from typing import Any, NamedTuple

from spacy.language import Language

from spacy_structsim.documents.elements import Document
from spacy_structsim.errors import InputError
from spacy_structsim.jobs.arguments import each, is_missing
from spacy_structsim.jobs.check.reading import (
    answer_document,
    documents_of,
    named_sources,
    read_sources,
)
from spacy_structsim.jobs.check.results import CheckResult
from spacy_structsim.jobs.check.sources import (
    Sources,
    SourceTexts,
    as_question,
    check_document,
    checking_method,
)
from spacy_structsim.jobs.texts import each_text
from spacy_structsim.parallel import chunked, forgetting, map_chunks

__all__ = ["Answer", "check_answers", "check_many", "each_answer"]

_ANSWERS = 16  # to a chunk
_KEPT = 500_000  # characters of sources that stay prepared, beside the longest and the latest
_LEAST = 500  # characters that a source counts as, since any index takes some memory
_ENDED = object()


class Answer(NamedTuple):
    """A text, its sources by name, and what it was asked."""

    text: str
    sources: dict[Any, str | Document]
    question: str | None = None


def check_many(
    nlp: Language,
    texts: Iterable[str],
    sources: Iterable[SourceTexts],
    questions: Iterable[str | None] | None = None,
    *,
    workers: int = 1,
    scheduler: str | None = None,
) -> Iterator[CheckResult]:
    """`check` for each text, with the source and the question beside it, as results are drawn.

    A source that comes again is not prepared again. An empty text or source is no error, and
    supports nothing.

    Args:
        nlp: A pipeline with `struct_sim`, as `load` gives.
        texts: The texts to check.
        sources: For each text, its `source`, as for `check`.
        questions: The question that each text answers, or None.
        workers: How many local processes work; -1 is one for each core.
        scheduler: The address of a Dask cluster, to work there instead.
    """
    answers = each_answer(texts, sources, questions)
    return _unless_refused(check_answers(nlp, answers, workers=workers, scheduler=scheduler))


def each_answer(texts: Any, sources: Any, questions: Any) -> Iterator[Answer]:
    """The columns that `check_many` takes, checked and in step."""
    given: dict[str, Any] = {"texts": texts, "sources": sources, "questions": questions}
    columns = {"texts": each_text(texts, "texts"), "sources": each(sources, "sources")}
    if questions is not None:
        columns["questions"] = each(questions, "questions")
    sizes = {name: len(x) for name, x in given.items() if isinstance(x, Sized)}
    if len(set(sizes.values())) > 1:
        counts = ", ".join(f"{size} {name}" for name, size in sizes.items())
        raise InputError(
            f"Each text needs its own source and question, and got {counts}. For one source and "
            "many texts, pass [source] * len(texts)."
        )
    return _in_step(columns)


def check_answers(
    nlp: Language, answers: Iterable[Answer], *, workers: int = 1, scheduler: str | None = None
) -> Iterator[CheckResult | str]:
    """Each answer's result, or else why it or its sources cannot be read."""
    checking_method(nlp)
    chunks = chunked(answers, _ANSWERS, lambda x: len(x.text) + _length(x.sources))
    results = map_chunks(_check, _Library(nlp), chunks, workers=workers, scheduler=scheduler)
    return (result for chunk in results for result in chunk)


class _Library:
    """A pipeline, and the sources that it prepared last. Each worker has its own."""

    def __init__(self, nlp: Language) -> None:
        self.nlp = nlp
        self._kept: dict[Hashable, tuple[Sources, int]] = {}
        self._size = 0

    def prepared(self, named: dict[Any, str | Document]) -> Sources:
        key = tuple((name, x if isinstance(x, str) else (x.text,)) for name, x in named.items())
        if (entry := self._kept.pop(key, None)) is None:
            parsed = read_sources(self.nlp, documents_of(named))
            while self._kept and self._size - self._largest() > _KEPT:
                self._size -= self._kept.pop(next(iter(self._kept)))[1]
            entry = Sources(self.nlp, parsed), max(_LEAST, _length(named))
            self._size += entry[1]
        self._kept[key] = entry
        return entry[0]

    def _largest(self) -> int:
        return max(size for _, size in self._kept.values())


def _check(library: _Library, answers: list[Answer]) -> list[CheckResult | str]:
    results: list[CheckResult | str] = []
    for text, named, question in answers:
        try:
            sources = library.prepared(named)  # outside the memory zone, which they outlast
            with forgetting(library.nlp):
                results.append(check_document(sources, answer_document(text), question))
        except InputError as error:
            results.append(str(error))
    return results


def _length(named: dict[Any, str | Document]) -> int:
    return sum(len(x if isinstance(x, str) else x.text) for x in named.values())


def _in_step(columns: dict[str, Iterator[Any]]) -> Iterator[Answer]:
    for i in count():
        row: dict[str, Any] = {name: next(items, _ENDED) for name, items in columns.items()}
        ended = [name for name, value in row.items() if value is _ENDED]
        if len(ended) == len(row):
            return
        if ended:
            raise InputError(f"Give as many of each argument: {ended[0]} ended after {i}.")
        question = row.get("questions")
        yield Answer(
            row["texts"],
            named_sources(row["sources"], f"sources[{i}]"),
            None if is_missing(question) else as_question(question, f"questions[{i}]"),
        )


def _unless_refused(results: Iterator[CheckResult | str]) -> Iterator[CheckResult]:
    for i, result in enumerate(results):
        if isinstance(result, str):
            raise InputError(f"texts[{i}] or sources[{i}]: {result}")
        yield result
