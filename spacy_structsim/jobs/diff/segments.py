"""A version as segments: all that a reader sees, in the smallest parts that can change alone.

    ## 4. Licence          heading   Licence
    You may:               text      You may:, under "Licence"
    - copy it; or          text      copy it, under "Licence" and the lead-in; its joiner is "or"
    | Basic | $5 |         field     $5, with the label "Price" and the owner "Basic"

`check`'s blocks will not do: they leave out citations and labels, and make statements of fields.
"""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby

from spacy_structsim.documents.blocks import is_bare_heading
from spacy_structsim.documents.elements import MINOR_RANK, NOTHING, Document, Element, Field, tidy
from spacy_structsim.documents.lines import laid_out
from spacy_structsim.documents.mapped import MappedText, Range, hull
from spacy_structsim.documents.sentence_ends import ends_with_stop, sentences_of
from spacy_structsim.jobs.diff.numbering import numberings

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
    label: MappedText = NOTHING  # a field's key, or a speaker
    path: tuple[str, ...] = ()  # in JSON, the keys above it
    shown: Range | None = None  # if that is more than its text
    number: str = ""
    joiner: MappedText = NOTHING  # the "and" or "or" that ends an item
    is_choice: bool = False  # whether its list is joined by "or"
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
        return self.shown or hull([self.text.extent, self.joiner.extent])

    @property
    def is_sentence(self) -> bool:
        """Whether it is written as a sentence that stands by itself."""
        words = self.text.text
        return not words[:1].islower() and ends_with_stop(words)


@dataclass
class _Segmenter:
    """The segments so far, and the headings and lead-ins over the next element, by their levels."""

    original: str
    segments: list[Segment] = field(default_factory=list)
    headings: list[tuple[int, Segment]] = field(default_factory=list)
    leads: list[tuple[int, Segment]] = field(default_factory=list)
    group: int = 0

    def add(self, kind: str, text: MappedText, **more: object) -> Segment:
        heading, lead = (over[-1][1] if over else None for over in (self.headings, self.leads))
        self.segments.append(Segment(kind, text, self.group, heading, lead, **more))  # type: ignore[arg-type]
        return self.segments[-1]


def without_stop(text: str) -> str:
    """The text less the one mark that layout may put after its last word. "cd .." has none."""
    return text[:-1] if text[-1:] in ".,;:" and text[-2:-1] not in " ." else text


def segments_of(document: Document) -> list[Segment]:
    """The segments of a document, in its order."""
    elements, reader = list(_elements(document)), _Segmenter(document.text)
    openings = [(x.record.fields[0].key if x.record.fields else x.text).text for x in elements]
    numbers = numberings(openings, [x.kind == "heading" for x in elements])
    for k, (element, (number, start)) in enumerate(zip(elements, numbers, strict=True)):
        reader.group, first = k, len(reader.segments)
        _close_leads(reader, element)
        if element.kind == "code":
            _code(reader, element.text)
        elif element.kind == "record":
            _record(reader, element, start)
        elif element.kind == "turn":
            _labelled(reader, "text", element.record.subjects[0], element.text)
        else:
            _prose(reader, element, start, elements[k + 1 : k + 2])
        for segment in reader.segments[first : first + 1]:
            segment.number = number
    choices = {(x.heading, x.lead) for x in reader.segments if x.joiner.text.endswith("or")}
    for segment in reader.segments if choices else ():
        segment.is_choice = (segment.heading, segment.lead) in choices
    if any(x.kind == "field" for x in reader.segments):  # records may come in another order
        reader.segments.sort(key=lambda x: x.extent[0])
    return reader.segments


def _elements(document: Document) -> Iterator[Element]:
    """A block of code stays whole, since the order and the indents of its lines matter."""
    for is_code, run in groupby(document._elements, lambda x: x.kind == "code"):
        found = list(run)
        yield from found if is_code else laid_out(found, document.text)


def _close_leads(reader: _Segmenter, element: Element) -> None:
    """A lead-in holds for the list under it, or for the paragraphs that complete it."""
    while reader.leads and element.level <= reader.leads[-1][0]:
        level, lead = reader.leads[-1]
        follows = reader.segments[-1] is lead and not element.text.text.endswith(":")
        goes_on = element.kind == "paragraph" and (follows or element.text.text[:1].islower())
        if element.level == level and goes_on:
            return
        reader.leads.pop()


def _prose(reader: _Segmenter, element: Element, start: int, following: list[Element]) -> None:
    text = element.text[start:] if start else element.text
    is_bare = bool(text and following) and not reader.leads
    if is_bare and is_bare_heading(element._replace(text=text), following):
        element = element._replace(kind="heading", level=MINOR_RANK)
    kind = "heading" if element.kind == "heading" or not text.text.strip(".:") else "text"
    if not element.text:
        return
    if kind == "heading":
        level = element.level if element.kind == "heading" else MINOR_RANK
        reader.leads.clear()
        reader.headings = [x for x in reader.headings if x[0] < level]
        if not text.text.strip(".:"):  # "Section 4" is "Section"
            heading = reader.add(kind, next(element.text.split(r"(?<=§)| ")))
            heading.shown = element.text.extent
        else:
            heading = reader.add(kind, text)
        reader.headings.append((level, heading))
        return
    joiner = NOTHING
    if found := _JOINER.search(text.text, max(1, len(text) - 9)):
        text, joiner = text[: found.start()], text[found.start(1) :]
    for sentence in sentences_of(text):
        last = reader.add(kind, sentence)
    last.joiner = joiner
    has_list = any(x.kind != "heading" and x.level > element.level for x in following)
    if has_list or text.text.endswith(":"):
        reader.leads.append((element.level, last))


def _code(reader: _Segmenter, text: MappedText) -> None:
    if bare := text.strip():
        segment = reader.add("code", bare)
        lines = textwrap.dedent("\n".join(x.rstrip() for x in text.text.splitlines()))
        segment.key = re.sub(r"\n+", "\n", lines).strip("\n")


def _record(reader: _Segmenter, element: Element, start: int) -> None:
    record, first = element.record, len(reader.segments)
    if record.is_restated:
        return
    name = record.subjects[-1].extent if record.subjects else None
    owner = None
    for k, item in enumerate(record.fields):
        item = item._replace(key=item.key[start:]) if start and not k else item
        at = len(reader.segments)
        _field(reader, item, record.path)
        value = item.value.extent
        if name and value and value[1] == name[1] and len(reader.segments) > at:
            owner = reader.segments[at]
    if name and not owner and not element.text and not record.path:  # a column's header
        owner = reader.add("field", record.subjects[-1])
    for segment in reader.segments[first:]:
        segment.owner = owner if segment is not owner else None


def _field(reader: _Segmenter, item: Field, path: tuple[str, ...]) -> None:
    key, value = item.key.extent, tidy(item.value)
    if not value:  # a key with nothing after it is seen, and an empty cell under a header is not
        if key and item.extent[0] <= key[0] and key[1] <= item.extent[1]:
            reader.add("field", item.key, path=path)
        return
    first = len(reader.segments)
    _labelled(reader, "field", item.key[:_LONGEST_LABEL], value)
    for segment in reader.segments[first:]:
        segment.path = path


def _labelled(reader: _Segmenter, kind: str, label: MappedText, text: MappedText) -> None:
    """A label right before its text is part of the first sentence, as it would be in prose."""
    if not text:
        reader.add(kind, label)
        return
    key, (start, _) = label.extent, hull([text.extent])
    between = reader.original[key[1] : start] if key and 0 <= start - key[1] < 30 else "|"
    is_before = bool(re.fullmatch(r"[*_ ]*[:=.–—-]?[*_ ]*\s?", between.replace("\t", "|")))
    first, *rest = sentences_of(text)
    opening = reader.add(kind, first, label=label)
    if is_before and key:
        opening.shown = key[0], opening.extent[1]
    for sentence in rest:
        if is_before:
            reader.add("text", sentence)
        else:
            reader.segments.append(replace(opening, text=sentence))
