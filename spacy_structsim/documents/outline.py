"""A document's outline: all that a reader sees, cut into sentences, and what stands over what.

    4. USE                    heading    "USE", numbered 4
    You may:                  paragraph  under that heading; it is a lead-in
    - [ ] copy it             item       under both; its sentence is unticked
    Can I smoke? No.          paragraph  its second sentence answers its first

`check` derives its blocks from it, and `diff` its segments. It leaves nothing out: citations,
labels and unticked items are all there, and each view takes what it needs.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise

from spacy_structsim.documents.bare_lines import SHORT_LINE
from spacy_structsim.documents.boxes import is_box, options_in, state_of
from spacy_structsim.documents.citations import without_citations
from spacy_structsim.documents.elements import (
    MARKS,
    NOTHING,
    DataRecord,
    Document,
    Element,
    tidy,
)
from spacy_structsim.documents.headings import Title, inferred_titles
from spacy_structsim.documents.leads import is_open, points_ahead, stance_of_lead
from spacy_structsim.documents.lines import laid_out
from spacy_structsim.documents.mapped import MappedText, Range, hull
from spacy_structsim.documents.numbering import is_sibling, numberings
from spacy_structsim.documents.sentence_ends import ends_with_stop, sentences_of
from spacy_structsim.documents.words import is_form, is_value, words_of

__all__ = ["LONGEST_LEAD", "Node", "Sentence", "outline_of"]

LONGEST_LEAD = 300  # characters of a heading or a lead-in that are read for what stands under it
_LONGEST_COUNTED = 2_000  # characters of a sentence; later controls are told apart by their order
_INNER_STOP = re.compile(r"[.!?].")
_QUESTION = re.compile(r"""[?？]["')]*$""")


@dataclass(eq=False, slots=True)
class Sentence:
    """A sentence, or what stands alone as one does: a title, a cell, the words of one box."""

    text: MappedText
    field: int = 0  # in a record, the position of the field whose value it is in
    question: "Sentence | None" = None  # what it answers; of a bare value, the words above it
    states: dict[str, Range] | None = None  # such as "unticked", each with the place that says so
    links: tuple[MappedText, ...] = ()  # their targets

    def mark(self, state: str, extent: Range | None) -> None:
        """Give it a state."""
        self.states = self.states or {}
        self.states[state] = hull([extent])


@dataclass(eq=False, slots=True)
class Node:
    """An element in its place. Its `sentences` have its words, less any number or box."""

    kind: str
    text: MappedText
    level: int
    record: DataRecord
    number: str = ""
    start: int = 0  # where its words start, after the number; in a record, of the first key
    stanza: int = 0  # shared by the lines of one bare list, or of one box on a page
    heading: "Node | None" = None
    lead: "Node | None" = None  # the last sentence of that node is its lead-in
    is_lead: bool = False
    sentences: list[Sentence] = field(default_factory=list)


@dataclass
class _Context:
    """The headings and the lead-ins over the next element."""

    headings: list[Node] = field(default_factory=list)
    leads: list[Node] = field(default_factory=list)
    used: set[Node] = field(default_factory=set)  # the lead-ins that something has completed


def outline_of(document: Document) -> list[Node]:
    """The nodes of a document, in its order."""
    found = list(laid_out(document._elements, document.text))
    elements = list(_with_lone_boxes([x for x in found if x.kind not in MARKS]))
    openings = [(x.record.fields[0].key if x.record.fields else x.text).text for x in elements]
    numbers = numberings(openings, [x.kind == "heading" for x in elements])
    starts = []
    for k, (number, start) in enumerate(numbers):
        is_numbered = start and elements[k].kind not in ("code", "turn", "label")
        elements[k] = elements[k]._replace(number=number) if is_numbered else elements[k]
        starts.append(start if is_numbered else 0)
    titles = inferred_titles(elements, starts)
    nodes, context = list[Node](), _Context()
    for k, (element, below) in enumerate(pairwise([*elements, Element("break")])):
        if element.kind == "break":
            context = _Context()
            continue
        node = Node(*element[:4], element.number, starts[k], element.stanza)
        _close_leads(context, node, nodes[-1] if nodes else None)
        title = titles.get(k)
        if title and (title.is_sure or not (context.leads or _is_under_stance(context, node))):
            node.kind, node.level, context.leads = "heading", title.rank, []
        node.sentences = list(_sentences(node))
        _place(context, node, below, titles.get(k + 1))
        nodes.append(node)
    _find_questions(nodes)
    _attach([x for x in found if x.kind in MARKS], nodes)
    return nodes


def _with_lone_boxes(elements: Sequence[Element]) -> Iterator[Element]:
    """A box that is a paragraph by itself goes with the next one."""
    box = None
    for element, below in pairwise([*elements, Element("break")]):
        is_prose = {element.kind, below.kind} <= {"paragraph", "item"}
        if box:
            element, box = box._replace(text=box.text + " " + element.text), None
        elif is_prose and is_box(element.text.text):
            box = element
            continue
        yield element


def _is_under_stance(context: _Context, node: Node) -> bool:
    """The items under "Planned features" stay its items, though they look like titles."""
    declared = [x for x in context.headings if not x.number][-1:]
    return node.kind == "item" and any(stance_of_lead(x.text.text[:LONGEST_LEAD]) for x in declared)


def _close_leads(context: _Context, node: Node, above: Node | None) -> None:
    """A lead-in holds for the list under it, or else for one paragraph; "Myths:" holds for all.

    Paragraphs in lower case that go on with its sentence are under it too.
    """
    leads, words = context.leads, node.text.text
    if node.kind == "heading":
        leads.clear()
    while leads and node.level <= _depth(leads[-1]):
        lead = leads[-1]
        if node.level == _depth(lead) and node.kind != "item" and not words.endswith(":"):
            if lead not in context.used:
                if node.kind not in ("record", "label") and not _denies_several(lead):
                    context.used.add(lead)
                return
            is_unfinished = above and above.level == node.level and _is_unfinished(above)
            if is_unfinished and node.kind == "paragraph" and words[:1].islower():
                return
        leads.pop()
    context.used.update(leads[-1:])


def _depth(lead: Node) -> int:
    return 0 if lead.kind == "heading" else lead.level


def _is_unfinished(node: Node) -> bool:
    return node.kind == "paragraph" and not ends_with_stop(node.text.text)


def _denies_several(lead: Node) -> bool:
    words = lead.sentences[-1].text.text[-LONGEST_LEAD:]
    return is_form("".join(words_of(words)[-1:]), "n") and stance_of_lead(words) == "denied"


def _place(context: _Context, node: Node, below: Element, title: Title | None) -> None:
    """Put it under its heading and its lead-in, and let it stand over what follows."""
    has_body = below.kind not in ("heading", "break") and not (title and title.is_sure)
    has_list = has_body and below.level > _depth(node)
    if context.headings and is_sibling(node.number, context.headings[-1].number):
        context.headings.pop()  # clause 1.6 is no part of the heading 1.5
    if node.kind == "heading":
        context.headings = [x for x in context.headings if x.level < node.level]
        node.is_lead = has_list and is_open(node.text.text[-LONGEST_LEAD:])
    elif node.kind in ("paragraph", "item"):
        last = without_citations(node.sentences[-1].text[-LONGEST_LEAD:]) if node.text else NOTHING
        is_resumed = below.number.isdecimal() and int(below.number) > 1  # its list began earlier
        has_list = has_list and (not (title or is_resumed) or points_ahead(last.text))
        node.is_lead = bool(last) and (has_list or (has_body and last.text.endswith(":")))
    node.heading = context.headings[-1] if context.headings else None
    node.lead = context.leads[-1] if context.leads else None
    context.headings += [node] * (node.kind == "heading")
    context.leads += [node] * node.is_lead


def _sentences(node: Node) -> Iterator[Sentence]:
    if node.kind == "record":
        for k, item in enumerate(node.record.fields):
            yield from _cut(tidy(item.value), k)
    elif node.kind in ("code", "label"):
        yield Sentence(node.text)
    elif node.kind == "heading":
        options = list(options_in(node.text[node.start :]))
        whole = _boxed(*options[0]) if len(options) == 1 else Sentence(node.text[node.start :])
        yield whole if whole.text.text.strip(".:") else Sentence(node.text)
    else:
        yield from _cut(node.text[node.start :] if node.start < len(node.text) else node.text)


def _boxed(box: MappedText, words: MappedText, position: int = 0) -> Sentence:
    sentence = Sentence(words or box, position)
    if box:
        sentence.mark(state_of(box.text), box.extent)
    return sentence


def _cut(text: MappedText, position: int = 0) -> Iterator[Sentence]:
    """At each box, and where a sentence surely ends. A citation stays with what it follows."""
    for box, words in options_in(text) if text else ():
        starts = []
        if _INNER_STOP.search(words.text):
            bare = without_citations(MappedText.of(words.text))
            starts = [int(x.places[0, 0]) for x in list(sentences_of(bare))[1:]]
        for start, end in pairwise([0, *starts, len(words)]):
            yield _boxed(box, words[start:end].strip(), position)


def _find_questions(nodes: Sequence[Node]) -> None:
    """An answer is the rest of its question's paragraph or, if there is none, of its section."""
    asked: Sentence | None = None
    named: Sentence | None = None  # the last words that are no bare value
    stands_alone = False
    endings = [_ending(node) for node in nodes]
    for k, node in enumerate(nodes):
        is_prose = node.kind in ("paragraph", "item")
        if node.kind == "heading":
            asked = named = None
        for sentence in node.sentences:
            words = sentence.text.text
            if node.kind != "code" and _QUESTION.search(words[-5:]):
                asked, named, stands_alone = sentence, sentence, sentence is node.sentences[-1]
            elif (
                is_prose
                and len(node.sentences) == 1
                and (is_value(words) or _alternates(endings, k))
            ):
                sentence.question = named or asked
            else:
                sentence.question, named = asked, sentence if is_prose else None
        asked = asked if stands_alone else None


def _ending(node: Node) -> str:
    """The last word of a few that are no sentence."""
    words = node.text.text
    is_bare = (
        node.kind in ("paragraph", "item") and len(words) < SHORT_LINE and words[-1:].isalpha()
    )
    return words.rpartition(" ")[2] if is_bare else ""


def _alternates(endings: Sequence[str], k: int) -> bool:
    """Whether every second line is of one sort: "Basic", "5 users", "Pro", "50 users"."""
    for first in (k - 1, k - 3):
        four = endings[first : first + 4] if first >= 0 else ()
        if len(four) == 4 and all(four) and four[1] == four[3] and four[1] not in four[::2]:
            return True
    return False


def _attach(marks: Sequence[Element], nodes: Sequence[Node]) -> None:
    """Each mark goes to the sentences that it covers, or else to the nearest one."""
    if not marks:
        return
    shown = [x for node in nodes if not node.record.is_restated for x in node.sentences]
    placed = sorted(((hull([x.text.extent]), x) for x in shown), key=lambda x: x[0])
    starts = [extent[0] for extent, _ in placed]
    ends = list(accumulate((extent[1] for extent, _ in placed), max))
    for mark in _outermost(marks) if placed else ():
        start, end = mark.over
        first, last = bisect_right(ends, start), bisect_left(starts, end)
        if is_apart := first >= last:
            has_next = first < len(placed)
            first -= not has_next or (first > 0 and start - ends[first - 1] <= starts[first] - end)
        for _, sentence in placed[first : first + 1 if is_apart or mark.kind == "link" else last]:
            if mark.kind == "link":
                sentence.links += (mark.text,)
            else:
                sentence.mark(mark.text.text + _part(sentence, mark), mark.text.extent)


def _outermost(marks: Sequence[Element]) -> Iterator[Element]:
    """In order, less those within another that says the same."""
    ends: dict[tuple[str, str], int] = {}
    for mark in sorted(marks, key=lambda x: (x.over[0], -x.over[1])):
        if mark.over[1] > ends.get((mark.kind, mark.text.text), -1):
            ends[mark.kind, mark.text.text] = mark.over[1]
            yield mark


def _part(sentence: Sentence, mark: Element) -> str:
    """Which of a sentence's controls has the state: the number of words before it, if any."""
    text = sentence.text[:_LONGEST_COUNTED]
    starts = text.places[:, 0]
    before = int(((starts >= 0) & (starts < mark.over[0])).sum())
    if before == _LONGEST_COUNTED:
        return f" {before + len(sentence.states or ())}"
    return f" {len(text.text[:before].split())}" if before else ""
