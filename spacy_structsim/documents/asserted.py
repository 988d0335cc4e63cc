"""The words of an outline that may state something: no citation, comment or unticked item."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from spacy_structsim.documents.boxes import TICKED, UNTICKED, is_box
from spacy_structsim.documents.citations import without_citations
from spacy_structsim.documents.elements import COMMENT, Field
from spacy_structsim.documents.mapped import MappedText, joined
from spacy_structsim.documents.outline import Node, Sentence
from spacy_structsim.documents.sentence_ends import ends_with_stop

__all__ = ["Content", "content_of"]


class Content(NamedTuple):
    """A node's sentences; of a record, each field with its own. `asides` are the others."""

    node: Node
    sentences: list[MappedText]
    fields: list[tuple[Field, list[MappedText]]]
    asides: list[MappedText]

    @property
    def text(self) -> MappedText:
        """Its sentences as one text."""
        return joined(self.sentences, " ")


def content_of(nodes: Sequence[Node]) -> list[Content]:
    """That of each node. What stands under an unticked item or heading is not chosen either."""
    unchosen: set[Node | None] = set()
    contents = []
    for node in nodes:
        is_under = node.lead in unchosen or node.heading in unchosen or _is_unticked_row(node)
        asides = {x for x in node.sentences if _is_aside(x) or (is_under and not _has(x, TICKED))}
        if node.sentences and node.sentences[-1] in asides:
            unchosen.add(node)
        kept = [x for x in node.sentences if x not in asides]
        others = [x.text for x in node.sentences if x in asides]
        if node.kind == "record":
            contents.append(Content(node, [], list(_fields(node, kept)), others))
        else:
            contents.append(Content(node, _words(kept, _name(node)), [], others))
    return contents


def _has(sentence: Sentence, state: str) -> bool:
    return state in (sentence.states or ())


def _is_aside(sentence: Sentence) -> bool:
    return _has(sentence, UNTICKED) or _has(sentence, COMMENT)


def _is_unticked_row(node: Node) -> bool:
    """Whether it is some words in one cell, and an empty box in the other."""
    boxes = (x for x in node.sentences if _has(x, UNTICKED) and is_box(x.text.text))
    return (
        len(node.record.fields) == 2
        and any(boxes)
        and not any(_has(x, TICKED) for x in node.sentences)
    )


def _name(node: Node) -> MappedText | None:
    """ "Section 4: " stays before its words, since a claim may cite it. A bare "4.1 " does not."""
    number = node.text[: node.start]
    is_named = number.text[:3].isalpha() or node.kind == "heading"
    return number if is_named and node.text.text[node.start :].strip(".:") else None


def _words(sentences: Sequence[Sentence], name: MappedText | None = None) -> list[MappedText]:
    """A ticked option goes on with the words before it: "The tenant ☐ may ☒ may not"."""
    found: list[MappedText] = []
    stem = None
    for sentence in sentences:
        text = without_citations(sentence.text)
        if is_box(text.text):
            text = MappedText.made("yes", text.extent)
        if stem and _has(sentence, TICKED):
            found = found[:-1] if found[-1] is stem else found
            text = stem + " " + text
        else:
            stem = None if _has(sentence, TICKED) or ends_with_stop(text.text) else text
        found += [text] * bool(text)
    return [name + found[0], *found[1:]] if name and found else found


def _fields(node: Node, kept: Sequence[Sentence]) -> Iterator[tuple[Field, list[MappedText]]]:
    values = {k: list(found) for k, found in groupby(kept, lambda x: x.field)}
    filled = {x.field for x in node.sentences}
    for k, item in enumerate(node.record.fields):
        if k in values or k not in filled:
            words = _words(values.get(k, ()))
            has_boxes = any(x.states for x in values.get(k, ()))
            yield item._replace(value=joined(words, " ")) if has_boxes else item, words
