"""An answer and its sources as parsed sentences, which is all that the verifier is given.

sources = read_sources(nlp, documents_of(source))
answer = read_answer(nlp, answer_document(text), question, sources.scopes)
ClaimVerifier(method, sources.passages, sources.contexts).verify(answer.passages, question)
"""

import os
from collections.abc import Iterable, Mapping, Set
from functools import partial
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc, Span

from spacy_structsim.compare.base import Passage
from spacy_structsim.documents.blocks import blocks_of
from spacy_structsim.documents.elements import Document
from spacy_structsim.documents.mapped import Range
from spacy_structsim.documents.reading import document_of
from spacy_structsim.documents.wordings import Context, claimed, declines, scopes_of, stated
from spacy_structsim.errors import ArgumentTypeError
from spacy_structsim.jobs.arguments import Progress, each, silent
from spacy_structsim.jobs.sentences import Sentence, is_clause, read_sentences
from spacy_structsim.jobs.texts import as_text, each_text
from spacy_structsim.parallel import Workers

__all__ = [
    "ParsedAnswer",
    "ParsedSources",
    "answer_document",
    "documents_of",
    "named_sources",
    "read_answer",
    "read_sources",
]


class ParsedSources(NamedTuple):
    """Sources by name, and their sentences. A sentence's `owner` is its source's position."""

    documents: dict[Any, Document]
    sentences: list[Sentence]
    scopes: Set[str]
    has_asides: bool = False  # words that state nothing, such as an unticked item's

    @property
    def passages(self) -> list[Passage]:
        """The sentences to index."""
        return [x.passage for x in self.sentences]

    @property
    def contexts(self) -> list[Context]:
        """What stands over each."""
        return [Context.of(x.owner, x.wording) for x in self.sentences]


class ParsedAnswer(NamedTuple):
    """A text, and the sentences that it claims."""

    text: str
    sentences: list[Sentence]
    skipped: list[Range]
    declined: bool

    @property
    def passages(self) -> list[Passage]:
        """The claims to look up in the sources' index."""
        return [x.passage for x in self.sentences]

    @property
    def extents(self) -> list[Range]:
        """Where in the text each of those stands."""
        return [x.extent(x.passage.start, x.passage.end, whole=True) for x in self.sentences]


def read_sources(
    nlp: Language, documents: dict[Any, Document], workers: int = 1, progress: Progress = silent
) -> ParsedSources:
    """Parse all that the sources state."""
    blocks = [blocks_of(document) for document in documents.values()]
    with Workers(nlp, workers=workers) as pool:
        sentences = list(read_sentences(nlp, [list(stated(x)) for x in blocks], pool, progress))
    every = [x for found in blocks for x in found]
    return ParsedSources(
        documents, sentences, scopes_of(every), any(x.kind == "aside" for x in every)
    )


def read_answer(
    nlp: Language,
    answer: Document,
    question: str | None = None,
    scopes: Set[str] = frozenset(),
    workers: int = 1,
    progress: Progress = silent,
) -> ParsedAnswer:
    """Parse what a text claims."""
    blocks = blocks_of(answer)
    claims, skipped = claimed(
        blocks, answer.text, partial(is_clause, nlp), scopes, is_reply=bool(question)
    )
    with Workers(nlp, workers=workers) as pool:
        sentences = list(read_sentences(nlp, [claims], pool, progress))
    return ParsedAnswer(answer.text, sentences, skipped, not sentences and declines(blocks))


def answer_document(text: Any) -> Document:
    """The text to check. A list is read as its paragraphs."""
    return _document(text if _is_one(text) else "\n\n".join(each_text(text, "text")), "text")


def named_sources(source: Any, where: str = "source") -> dict[Any, str | Document]:
    """One source, a list of them, or sources by name, as the last. `where` is the argument."""
    if isinstance(source, os.PathLike):
        raise ArgumentTypeError(
            f"{where} is a path. Pass the file's content: path.read_text(), or read_document(path) "
            "for a PDF or a docx file."
        )
    if _is_one(source):
        return {0: _checked(source, where)}
    named = source.items() if isinstance(source, Mapping) else enumerate(each(source, where))
    return {name: _checked(text, f"{where}[{name!r}]") for name, text in named}


def documents_of(source: Any) -> dict[Any, Document]:
    """`named_sources`, each read in its format."""
    return {name: _document(text, "source") for name, text in named_sources(source).items()}


def _is_one(value: object) -> bool:
    """Whether the argument is meant as one text, though it may be of the wrong type."""
    return isinstance(value, str | bytes | Doc | Span) or not isinstance(value, Iterable)


def _checked(value: Any, where: str) -> str | Document:
    return value if isinstance(value, Document) else as_text(value, where)


def _document(value: Any, where: str) -> Document:
    return value if isinstance(value, Document) else document_of(as_text(value, where))
