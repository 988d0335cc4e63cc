"""The `._` extensions and the similarity hook.

These are module-level functions that hold no pipeline: they pickle by name, and two pipelines
in one process cannot override each other. The settings come from the Docs.
"""

from functools import cache
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

from spacy.lexeme import Lexeme
from spacy.tokens import Doc, Span, Token

if TYPE_CHECKING:
    from spacy_structsim.pipeline.comparison import Comparison
    from spacy_structsim.pipeline.drs import DRS
    from spacy_structsim.pipeline.views import Link
    from spacy_structsim.structure.drs.model import Relation

__all__ = ["register_extensions", "set_hooks", "similarity_hook"]


@cache
def _module(name: str) -> ModuleType:
    return import_module(f"spacy_structsim.pipeline.{name}")


def struct_similarity(text: Doc | Span, other: Doc | Span, method: str | None = None) -> float:
    """How alike two Docs or Spans are, from 0 to 1."""
    scorer, a, b = _module("resolving").resolve_pair(text, other)
    return float(scorer.paired([a], [b], method)[0])


def struct_coverage(text: Doc | Span, other: Doc | Span, method: str | None = None) -> float:
    """How much of this text is said in the other, from 0 to 1."""
    scorer, a, b = _module("resolving").resolve_pair(text, other)
    return scorer.coverage(a, b, method)


def struct_compare(text: Doc | Span, other: Doc | Span, method: str | None = None) -> "Comparison":
    """The similarity of two Docs or Spans, with the evidence for it."""
    scorer, a, b = _module("resolving").resolve_pair(text, other)
    return scorer.compare(a, b, method)


def struct_relations(text: Doc | Span) -> "list[Relation]":
    """The relations that have both ends in the text."""
    return _module("views").relations_of(text)


def struct_drs(text: Doc | Span) -> "DRS":
    """The text's discourse representation structure."""
    return _module("views").drs_of(text)


def struct_links(text: Doc | Span) -> "list[Link]":
    """The links that have both ends in the text."""
    return _module("views").links_of(text)


def similarity_hook(text: Doc | Span, other: Doc | Span | Token | Lexeme) -> float:
    """What `Doc.similarity` and `Span.similarity` call."""
    if isinstance(other, Token | Lexeme):
        # The cosine is symmetric, and from the word's side it does not come back to this hook.
        return float(other.similarity(text))
    return struct_similarity(text, other)


def set_hooks(doc: Doc, hook: bool) -> None:
    """Put our hook on the Doc and its Spans, or take it off."""
    for hooks in (doc.user_hooks, doc.user_span_hooks):
        if hook:
            hooks["similarity"] = similarity_hook
        elif hooks.get("similarity") is similarity_hook:
            del hooks["similarity"]


def register_extensions() -> None:
    """Put the extensions on Doc and Span."""
    for container in (Doc, Span):
        for method in (struct_similarity, struct_coverage, struct_compare):
            container.set_extension(method.__name__, method=method, force=True)
        for getter in (struct_relations, struct_drs, struct_links):
            container.set_extension(getter.__name__, getter=getter, force=True)
