"""Typed views of what is stored, built on each reading."""

from dataclasses import dataclass

from spacy.tokens import Doc, Span, Token

from spacy_structsim.pipeline.drs import DRS
from spacy_structsim.pipeline.passage import DocPassage
from spacy_structsim.pipeline.settings import Settings
from spacy_structsim.structure.drs.model import Relation, read_drs, read_relations
from spacy_structsim.structure.links.model import WALL

__all__ = ["Link", "drs_of", "links_of", "relations_of"]


@dataclass(frozen=True)
class Link:
    """A link in Link Grammar's style. `left` is None for the wall before a sentence."""

    type: str
    label: str
    left: Token | None
    right: Token

    def __repr__(self) -> str:
        return f"{self.label}({'WALL' if self.left is None else self.left}, {self.right})"


def relations_of(text: Doc | Span) -> list[Relation]:
    """The relations that have both ends in the text."""
    passage = DocPassage(text, as_is=True)
    return read_relations(passage.structure, passage.span)


def drs_of(text: Doc | Span) -> DRS:
    """The text's DRS."""
    passage = DocPassage(text, as_is=True)
    return read_drs(passage.structure, passage.span, DRS)


def links_of(text: Doc | Span) -> list[Link]:
    """The links in the text: all of them, unless the Doc's settings choose some."""
    from spacy_structsim.structure.links.selection import link_type, select

    passage = DocPassage(text, as_is=True)
    stored = passage.record.get("settings")
    block = Settings.from_json(stored).blocks.get("grammar_matrix", {}) if stored else {}
    doc, inside = passage.doc, range(passage.start, passage.end)
    linkage = select(passage.linkage, block["links"]) if "links" in block else passage.linkage
    return [
        Link(link_type(label), label, None if left == WALL else doc[left], doc[right])
        for label, left, right in linkage
        if right in inside and (left == WALL or left in inside)
    ]
