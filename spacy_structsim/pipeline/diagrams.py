"""Relations and links, drawn by displaCy."""

from typing import Any, Literal

from spacy import displacy
from spacy.tokens import Doc, Span

from spacy_structsim.errors import ArgumentTypeError, SettingsError
from spacy_structsim.pipeline.views import links_of, relations_of
from spacy_structsim.render.arcs import arc_figures
from spacy_structsim.structure.links.model import WALL

__all__ = ["displacy_data", "displacy_render"]

_Style = Literal["relations", "links"]
_MOST_OPERATORS = 2  # more would run into the next word's column


def displacy_data(text: Doc | Span, style: _Style = "relations") -> list[dict[str, Any]]:
    """Figures for `displacy.render(..., manual=True)` or `displacy.serve`.

    A relation points from its head, which has the boxes around the relation written under it.

    Args:
        text: A parsed Doc or Span.
        style: "relations" or "links".
    """
    if not isinstance(text, Doc | Span):
        raise ArgumentTypeError(
            f"Expected a Doc or Span, not {type(text).__name__}: use nlp(text)."
        )
    span = text[:]
    if style == "links":
        links = [
            (link.label, WALL if link.left is None else link.left.i, link.right.i)
            for link in links_of(text)
        ]
        return arc_figures(span, links, {})
    if style != "relations":
        raise SettingsError(f'Unknown style {style!r}: use "relations" or "links".')
    relations = relations_of(text)
    tags = {}
    for relation in sorted(relations, key=lambda relation: len(relation.scope)):
        shown = [operator.title for operator in relation.scope[-_MOST_OPERATORS:]]
        tags[relation.head.i] = " › ".join(["…"] * (len(relation.scope) > len(shown)) + shown)
    return arc_figures(span, [(r.name, r.head.i, r.dependent.i) for r in relations], tags)


def displacy_render(text: Doc | Span, style: _Style = "relations", **settings: Any) -> str | None:
    """The figures as markup, or shown at once in a notebook.

    Args:
        text: A parsed Doc or Span.
        style: "relations" or "links".
        settings: Go to `displacy.render`.
    """
    return displacy.render(displacy_data(text, style), style="dep", manual=True, **settings)
