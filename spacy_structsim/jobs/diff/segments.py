"""`diff`'s view of an outline: its sentences as segments, the parts that can change alone.

## 4. Licence          heading   Licence
You may:               text      You may:, under "Licence"
- copy it; or          text      copy it, under "Licence" and the lead-in; its joiner is "or"
| Basic | $5 |         field     $5, with the label "Price" and the owner "Basic"
"""

import re
import textwrap
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

from spacy_structsim.documents.boxes import TICKED, UNTICKED, box_of, is_box
from spacy_structsim.documents.elements import NOTHING, Document
from spacy_structsim.documents.mapped import MappedText, Range, hull
from spacy_structsim.documents.outline import Node, Sentence, outline_of
from spacy_structsim.documents.sentence_ends import ends_with_stop

__all__ = ["Segment", "segments_of", "without_stop"]

_JOINER = re.compile(r"(?:[;,]| (?=and/or$)) ?(and/or|and|or)$")
_LONGEST_LABEL = 200  # characters; a table repeats it for each cell


@dataclass(eq=False, slots=True)
class Segment:
    """A "heading", a sentence or an item of "text", a record's "field", or a block of "code"."""

    kind: str
    text: MappedText
    group: int  # shared by the segments of one paragraph, item or record
    heading: "Segment | None" = None
    lead: "Segment | None" = None  # its lead-in
    owner: "Segment | None" = None  # the field that names its record
    question: "Segment | None" = None  # what it answers; of a bare value, the words above it
    label: MappedText = NOTHING  # a field's key, or a speaker
    path: tuple[str, ...] = ()  # in JSON, the keys above it
    shown: Range | None = None  # if that is more than its text
    number: str = ""
    joiner: MappedText = NOTHING  # the "and" or "or" that ends an item
    is_choice: bool = False  # whether its list is joined by "or"
    stanza: int = 0  # shared by the lines of one bare list, or of one box on a page
    states: dict[str, Range] = field(default_factory=dict)  # such as "unticked" or "disabled"
    box: Range | None = None  # the check box that stands by it
    links: tuple[MappedText, ...] = ()  # their targets
    notes: tuple["Segment", ...] = ()  # the footnotes whose marks it has
    key: str = field(init=False)  # equal for segments that have the same words
    position: int = 0

    def __post_init__(self) -> None:
        self.reword(self.text)

    def reword(self, text: MappedText) -> None:
        """Give it other words."""
        words = f"{self.label.text}: {text.text}" if self.label else text.text
        self.text, self.key = text, without_stop(words)

    @property
    def extent(self) -> Range:
        """Its place in the original."""
        return hull([self.shown or self.text.extent, self.joiner.extent, self.box])

    @property
    def is_sentence(self) -> bool:
        """Whether it is written as a sentence that stands by itself."""
        words = self.text.text
        return not words[:1].islower() and ends_with_stop(words)


@dataclass
class _View:
    """The segments so far, and the one that stands for each sentence of the outline."""

    original: str
    segments: list[Segment] = field(default_factory=list)
    of: dict[Sentence | None, Segment] = field(default_factory=dict)
    seen: set[Range | None] = field(default_factory=set)  # the boxes and the keys shown so far
    group: int = 0

    def add(self, kind: str, node: Node, sentence: Sentence, **more: Any) -> Segment:
        heading, lead = (self.of[x.sentences[-1]] if x else None for x in (node.heading, node.lead))
        states, text = sentence.states or {}, sentence.text
        if states and is_box(text.text):
            text = MappedText.made(box_of(UNTICKED not in states), text.extent)
        box = states.get(TICKED) or states.get(UNTICKED)
        segment = Segment(
            kind,
            text,
            self.group,
            heading,
            lead if lead is not heading else None,
            question=self.of.get(sentence.question),
            stanza=node.stanza,
            states=states,
            box=box if box not in self.seen and node.kind != "record" else None,
            links=sentence.links,
            **more,
        )
        self.seen.add(box)
        self.segments.append(segment)
        self.of[sentence] = segment
        return segment


def without_stop(text: str) -> str:
    """The text less the one mark that layout may put after its last word. "cd .." has none."""
    return text[:-1] if text[-1:] in ".,;:" and text[-2:-1] not in " ." else text


def segments_of(document: Document) -> list[Segment]:
    """The segments of a document, in its order."""
    view = _View(document.text)
    for view.group, node in enumerate(outline_of(document)):
        first = len(view.segments)
        if node.kind == "code":
            _code(view, node)
        elif node.kind == "record":
            _record(view, node)
        elif node.kind == "turn":
            _labelled(view, "text", node, node.record.subjects[0], node.sentences)
        elif node.kind == "heading":
            _heading(view, node)
        elif node.sentences:
            _prose(view, node)
        is_clause = (
            node.start
            or node.kind == "heading"
            or not (node.lead or (node.heading and node.heading.number))
        )
        for segment in view.segments[first : first + 1] if is_clause else ():
            segment.number = node.number
    choices = {(x.heading, x.lead) for x in view.segments if x.joiner.text.endswith("or")}
    for segment in view.segments if choices else ():
        segment.is_choice = (segment.heading, segment.lead) in choices
    if any(x.kind == "field" for x in view.segments):  # records may come in another order
        view.segments.sort(key=lambda x: x.extent[0])
    return [x for x in view.segments if x.text]


def _heading(view: _View, node: Node) -> None:
    heading = view.add("heading", node, node.sentences[0])
    if node.start and not node.text.text[node.start :].strip(".:"):  # "Section 4" is "Section"
        heading.reword(next(node.text.split(r"(?<=§)| ")))
        heading.shown = node.text.extent


def _prose(view: _View, node: Node) -> None:
    for sentence in node.sentences:
        last = view.add("field" if node.kind == "label" else "text", node, sentence)
    text = last.text
    if found := _JOINER.search(text.text, max(1, len(text) - 9)):
        last.reword(text[: found.start()])
        last.joiner = text[found.start(1) :]


def _code(view: _View, node: Node) -> None:
    """A block of code stays whole, since the order and the indents of its lines matter."""
    segment = view.add("code", node, node.sentences[0])
    segment.text = node.text.strip()
    lines = textwrap.dedent("\n".join(x.rstrip() for x in node.text.text.splitlines()))
    segment.key = re.sub(r"\n+", "\n", lines).strip("\n")


def _record(view: _View, node: Node) -> None:
    record, first = node.record, len(view.segments)
    if record.is_restated:
        return
    name = record.subjects[-1].extent if record.subjects else None
    values = {k: list(found) for k, found in groupby(node.sentences, lambda x: x.field)}
    owner = None
    for k, item in enumerate(record.fields):
        key, at = item.key[0 if k else node.start :], len(view.segments)
        place, value = key.extent, item.value.extent
        if k in values:
            label = key[:_LONGEST_LABEL] if place in view.seen else key
            view.seen.add(place)
            _labelled(view, "field", node, label, values[k])
        elif place and item.extent[0] <= place[0] and place[1] <= item.extent[1]:
            view.add("field", node, Sentence(key), path=record.path)  # a key with nothing after it
        if name and value and value[1] == name[1] and len(view.segments) > at:
            owner = view.segments[at]
    if name and not owner and not node.text and not record.path:  # a column's header
        owner = view.add("field", node, Sentence(record.subjects[-1]))
    for segment in view.segments[first:]:
        segment.owner = owner if segment is not owner else None


def _labelled(
    view: _View, kind: str, node: Node, label: MappedText, sentences: list[Sentence]
) -> None:
    """A label right before its text is part of the first sentence, as it would be in prose."""
    if not sentences:
        view.add(kind, node, Sentence(label))
        return
    first, *rest = sentences
    key, (start, _), path = label.extent, hull([first.text.extent]), node.record.path
    between = view.original[key[1] : start] if key and 0 <= start - key[1] < 30 else "|"
    is_before = bool(re.fullmatch(r"[*_ ]*[:=.–—-]?[*_ ]*\s?", between.replace("\t", "|")))
    opening = view.add(kind, node, first, label=label, path=path)
    if is_before and key:
        opening.shown = key[0], opening.extent[1]
    for sentence in rest:
        if is_before:
            view.add("text", node, sentence, path=path)
        else:
            view.add(kind, node, sentence, label=label, path=path)
