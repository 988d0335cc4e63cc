"""A document as blocks of clean text, each with its place in the original and its context.

    ## Cover                         heading   Cover
    The policy does not cover:       lead      The policy does not cover:
    - flood damage                   item      flood damage, under "Cover", negated;
                                               states "The policy does not cover flood damage."

A paragraph gives one block to a sentence, and a record one to a field.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import islice, takewhile

from spacy_structsim.documents.citations import without_citations
from spacy_structsim.documents.dialogue import in_third_person
from spacy_structsim.documents.elements import (
    MINOR_RANK,
    NOTHING,
    DataRecord,
    Document,
    Element,
    Field,
    tidy,
)
from spacy_structsim.documents.leads import (
    completed,
    is_negative,
    is_open,
    joiner_of,
    stance_of_heading,
    stance_of_label,
    stance_of_lead,
)
from spacy_structsim.documents.lines import laid_out
from spacy_structsim.documents.mapped import MappedText, Range, hull, joined
from spacy_structsim.documents.sentence_ends import sentences_of
from spacy_structsim.documents.statements import statements
from spacy_structsim.documents.subjects import as_words, lowered
from spacy_structsim.documents.verdicts import denies_several, denies_what_follows, verdict_in
from spacy_structsim.documents.words import is_form, is_generic, is_name, words_of

__all__ = ["Block", "blocks_of", "is_bare_heading"]

_LONGEST_LEAD = 300  # characters; it is repeated for each item
_LONGEST_TITLE = 5  # words of a heading that names a record
_LONGEST_VALUE = 25  # words of a value that is worded as a statement
_MOST_JOINED = 8  # items in one statement
_SHOWN = 400  # characters of a record, or of a list down to an item, that serve as evidence
_LABEL = re.compile(r"([^\W\d][\w' #-]{0,40}?) ?(?::| [-–—]) (?=\S)")
_INLINE_LEAD = re.compile(r"[^:]{3,200}: (?=\S)")


@dataclass(frozen=True)
class Block:
    """A "heading", a "lead" (a lead-in), "prose", an "item", a record's "field", or "code".

    A "list" block has no words of its own, and says again what others do: a short list, whole.
    """

    kind: str
    text: MappedText  # its own words; of a field, the value
    extent: Range
    group: int  # shared by the blocks of one paragraph, item or record
    headings: tuple[str, ...] = ()
    stance: str = ""  # "denied", "negated" or "open", where the document does not assert it
    lead: str = ""  # its lead-in, or a field's key
    statements: tuple[
        MappedText, ...
    ] = ()  # wordings of what it says with its lead-in or its record
    shown: Range | None = None  # the part of the original that those rest on
    is_name: bool = False  # a field that names its record, so that the others' statements have it


@dataclass
class _Lead:
    text: MappedText
    level: int
    stance: str
    is_open: bool
    joiner: str = ""
    end: int = 0  # of the items that the joiner has made one statement of
    is_used: bool = False


@dataclass
class _Outline:
    """The blocks so far, and the headings and lead-ins that stand over the next element."""

    blocks: list[Block] = field(default_factory=list)
    headings: list[Element] = field(default_factory=list)
    leads: list[_Lead] = field(default_factory=list)
    group: int = 0
    judged: int = 0  # blocks that a verdict on several has already reached

    def add(self, kind: str, text: MappedText, stance: str = "", **more: object) -> None:
        headings = tuple(x.text.text[:_LONGEST_LEAD] for x in self.headings)
        block = Block(kind, text, hull([text.extent]), self.group, headings, stance)
        self.blocks.append(replace(block, **more))  # type: ignore[arg-type]

    def stance(self, over_list: bool) -> str:
        if found := next((lead.stance for lead in reversed(self.leads) if lead.stance), ""):
            return found
        if not self.headings:
            return ""
        *outer, last = (x.text.text[:_LONGEST_LEAD] for x in self.headings)
        if re.match(r"(?i)(?:the )?(?:facts?|reality|truth)\b", last):
            return ""
        own = stance_of_heading(last, over_list=over_list and not self.leads)
        return own or (stance_of_label(outer[-1]) if outer and over_list else "")


def blocks_of(document: Document) -> list[Block]:
    """The blocks of a document, in its order."""
    elements, outline = list(laid_out(document._elements, document.text)), _Outline()
    for k, element in enumerate(elements):
        outline.group += 1
        following = elements[k + 1 : k + 2 + _MOST_JOINED]
        _close_leads(outline, element)
        if element.kind == "heading":
            _heading(outline, element, following)
        elif following and not outline.leads and is_bare_heading(element, following):
            _heading(outline, element._replace(level=MINOR_RANK), following)
        elif element.kind == "code":
            outline.add("code", element.text, outline.stance(False))
        elif element.kind == "record":
            _record(outline, element)
        elif element.kind == "turn":
            _turn(outline, element)
        else:
            _paragraph(outline, element, following)
    return [block for block in outline.blocks if block.text or block.statements]


def is_bare_heading(element: Element, following: Sequence[Element]) -> bool:
    """A few words of plain text, with no full stop, above a sentence or a record."""
    text, below = element.text.text, following[0]
    is_short = (
        element.kind == "paragraph" and not element.level and text.count(" ") < _LONGEST_TITLE
    )
    has_body = below.kind == "record" or below.text.text.endswith((".", ":"))
    return is_short and has_body and text[:1].isupper() and text[-1].isalpha() and not below.level


def _heading(outline: _Outline, element: Element, following: Sequence[Element]) -> None:
    outline.leads.clear()
    outline.headings = [x for x in outline.headings if x.level < element.level]
    label = _LABEL.match(element.text.text)
    stance = stance_of_label(label[1]) if label else ""
    if not stance and outline.headings:
        stance = stance_of_label(outline.headings[-1].text.text)
    outline.add("heading", without_citations(element.text), stance)
    outline.headings.append(element._replace(text=NOTHING) if label and stance else element)
    if is_open(element.text.text[-_LONGEST_LEAD:]) and _is_list(following, 0):
        _open_lead(outline, element.text, 0, following)


def _is_list(following: Sequence[Element], level: int) -> bool:
    return bool(following) and following[0].kind != "heading" and following[0].level > level


def _close_leads(outline: _Outline, element: Element) -> None:
    """A lead-in holds for the list under it, or else for one paragraph; "Myths:" holds for all."""
    leads = outline.leads
    while leads and element.level <= leads[-1].level:
        lead = leads[-1]
        is_beside = element.level == lead.level and element.kind != "item"
        if is_beside and not lead.is_used and not element.text.text.endswith(":"):
            is_plural = is_form("".join(words_of(lead.text.text)[-1:]), "n")
            lead.is_used = element.kind != "record" and not (lead.stance == "denied" and is_plural)
            return
        leads.pop()
    if leads:
        leads[-1].is_used = True


def _open_lead(
    outline: _Outline, text: MappedText, level: int, following: Sequence[Element]
) -> None:
    text = text[-_LONGEST_LEAD:]
    under = takewhile(lambda x: x.kind == "item" and x.level == level + 1, following)
    items = [item.text for item in under]
    lead = _Lead(text, level, stance_of_lead(text.text), is_open(text.text))
    if outline.leads and outline.leads[-1].is_open and lead.is_open:
        lead.text = completed(outline.leads[-1].text, text).strip(".")[-_LONGEST_LEAD:]
    if lead.is_open and len(items) > 1:
        lead.joiner = joiner_of(text.text, [item.text for item in items])
    if lead.joiner and len(items) <= _MOST_JOINED and sum(map(len, items)) <= _SHOWN:
        whole = _all_of(lead.text, items, lead.joiner)
        lead.end = hull([items[-1].extent])[1]
        outline.add("item", NOTHING, extent=hull([whole.extent]), statements=(whole,))
    is_brief = all(x.text.count(" ") < _LONGEST_TITLE for x in items)
    is_plain = not (lead.joiner or lead.stance or outline.stance(True))
    if lead.is_open and is_plain and is_brief and 1 < len(items) <= _MOST_JOINED:
        whole = _all_of(lead.text, items, "and")
        outline.add("list", NOTHING, extent=hull([whole.extent]), statements=(whole,))
    outline.leads.append(lead)


def _all_of(lead: MappedText, items: list[MappedText], joiner: str) -> MappedText:
    parts = (lowered(x.replaced(r"(?:[,;]? (?:and|or))?[.,;]?$")) for x in items)
    return completed(lead, joined(parts, f" {joiner} "))


def _paragraph(outline: _Outline, element: Element, following: Sequence[Element]) -> None:
    sentences = list(sentences_of(without_citations(element.text)))
    last, is_item = sentences[-1], element.kind == "item"
    has_list = _is_list(following, element.level)
    introduces = bool(following) and following[0].kind != "heading" and last.text.endswith(":")
    if has_list and not introduces:  # a title, a question, or "These steps are optional."
        points = re.search(r"(?i)\b(?:following|below|these|here)\b", last.text)
        introduces = bool(points) or not last.text.endswith((".", "!"))
    if introduces:
        sentences.pop()
    _prose(outline, sentences, "item" if is_item else "prose", outline.stance(is_item))
    if introduces:
        outline.add("lead", last, outline.stance(is_item))
        _open_lead(outline, last, element.level, following)


def _prose(outline: _Outline, sentences: list[MappedText], kind: str, stance: str) -> None:
    lead = outline.leads[-1] if outline.leads else None
    for k, sentence in enumerate(sentences):
        if (verdict := verdict_in(sentence.text)) is not None:
            _judge(outline, sentence.text, verdict)
        if label := _LABEL.match(sentence.text):
            if own := stance_of_label(label[1]):
                stance, sentence = own, sentence[label.end() :]
            elif re.fullmatch(r"(?i)(?:the )?(?:fact|reality|truth)", label[1]):
                stance, sentence = "", sentence[label.end() :]
        if (inline := _INLINE_LEAD.match(sentence.text)) and not stance:
            words = inline[0]
            if (own := stance_of_lead(words)) == "denied" or (own and is_open(words)):
                whole = (completed(sentence[: inline.end()], sentence[inline.end() :]),)
                outline.add(kind, sentence, own, lead=words, statements=whole * is_open(words))
                stance = own * (own == "denied")
                continue
        own = "" if stance == "negated" and is_negative(sentence.text) else stance
        if lead and not k and len(sentence) <= _LONGEST_LEAD:
            _item(outline, lead, kind, sentence, own)
        else:
            outline.add(kind, sentence, own)
        stance = "denied" if denies_what_follows(sentence.text) else stance


def _item(outline: _Outline, lead: _Lead, kind: str, text: MappedText, stance: str) -> None:
    """The first sentence under a lead-in, with the statement that the two make."""
    found: Sequence[MappedText] = ()
    is_free = not any(x.stance for x in outline.leads[:-1] if not x.is_open)
    completes = lead.is_open and is_free and (stance or not lead.stance)
    if lead.joiner:  # it is part of one statement with the others, if that could be made
        stance, kind = stance or "open", "lead" if hull([text.extent])[1] <= lead.end else kind
    elif completes or (kind == "item" and not stance and _is_subject_of(lead.text.text, text.text)):
        found = [completed(lead.text, text)]
    elif kind == "item" and not stance and _is_title(lead.text.text):
        member = Field(lead.text.strip(":"), text, (0, 0), is_one_of_many=True)
        found = statements(member, (), NOTHING)
    shown = hull([lead.text.extent, text.extent])
    shown = shown if shown[1] - shown[0] <= _SHOWN else hull([text.extent])
    outline.add(kind, text, stance, lead=lead.text.text, statements=tuple(found), shown=shown)


def _is_subject_of(lead: str, item: str) -> bool:
    """ "The ferry:" over "leaves at noon"."""
    verb = "".join(words_of(item)[:1])
    is_finite = is_form(verb, "v") and not verb.endswith("ing") and " " in item
    return is_finite and _is_title(lead) and (lead.startswith("The ") or is_name(lead.split()[0]))


def _is_title(text: str) -> bool:
    words = words_of(text)
    return 0 < len(words) <= _LONGEST_TITLE and not is_generic(text) and words[0] != "here"


def _judge(outline: _Outline, sentence: str, verdict: bool) -> None:
    """Pass a verdict on the sentence before, or on the paragraph or the list before."""
    blocks = outline.blocks
    for k in range(len(blocks) - 1, outline.judged - 1, -1):
        block, last = blocks[k], blocks[-1]
        is_near = block.group == last.group or block.kind == last.kind == "item"
        if block is not last and not (
            is_near and (denies_several(sentence) or block.stance == "open")
        ):
            break
        if (not verdict and block.kind != "field") or (not verdict and " " in block.text.text):
            blocks[k] = replace(block, stance="denied", statements=())
        elif verdict and block.stance == "open" and not block.statements and block is last:
            blocks[k] = replace(block, stance="")
    outline.judged = len(blocks)


def _turn(outline: _Outline, element: Element) -> None:
    people, start = element.record.subjects, len(outline.blocks)
    leads, outline.leads = outline.leads, []
    sentences = list(sentences_of(without_citations(element.text)))
    _prose(outline, sentences, "prose", outline.stance(False))
    outline.leads = leads
    for k, block in enumerate(outline.blocks[start:], start):
        block = replace(block, lead=people[0].text, headings=(*block.headings, people[0].text))
        named = in_third_person(block.text, people)
        is_new = named.text != block.text.text and not (block.stance or block.statements)
        outline.blocks[k] = replace(block, statements=(named,)) if is_new else block


def _record(outline: _Outline, element: Element) -> None:
    record, lead = element.record, outline.leads[-1] if outline.leads else None
    over = outline.stance(element.level > 0) or stance_of_lead(element.text.text)
    verdicts = [verdict_in(f"{as_words(x.key).text}: {x.value.text[:80]}") for x in record.fields]
    whole = hull(x.extent for x in record.fields)
    subjects = record.subjects or _titles(outline)
    if any(stance_of_label(as_words(x.key).text) for x in islice(record.fields, 1)):
        subjects = ()
    names = {subject.extent for subject in record.subjects}
    first = len(outline.blocks)
    has_facts = sum(bool(x.value) and not _is_sentence(x.value) for x in record.fields) > 1
    for item, verdict in zip(record.fields, verdicts, strict=True):
        key = as_words(item.key[:_LONGEST_LEAD]).text
        stance = stance_of_label(key) or over * (key not in ("fact", "reality", "truth"))
        stance = stance or stance_of_lead(key) * (item.is_one_of_many or _is_sentence(item.value))
        if verdict is False and len(outline.blocks) == first:
            _judge(outline, "", verdict)
        elif verdict is None and False in verdicts and _is_sentence(item.value):
            stance = "denied" * (stance == "open" or not _is_before(outline, first)) or stance
        elif stance == "open" and True in verdicts:
            stance = over
        shown = whole if whole[1] - whole[0] <= _SHOWN else item.extent
        names_it = any(_holds(name, item.value.extent) for name in names)
        _field(outline, item, record._replace(subjects=() if names_it else subjects), stance, shown)
        if (
            names_it
            and (has_facts or not any(map(is_name, item.value.text.split())))
            and outline.blocks
        ):
            outline.blocks[-1] = replace(outline.blocks[-1], is_name=True)
        if lead and lead.is_open and element.level > lead.level and not lead.joiner:
            whole_item = (completed(lead.text, item.key),)  # "It covers:", "- Floods: any kind"
            kind = "item" if lead.stance else "list"
            outline.add(kind, NOTHING, extent=item.extent, statements=whole_item)


def _is_before(outline: _Outline, first: int) -> bool:
    """Whether the record already has a sentence: a verdict is on its first, not on its reasons."""
    return any(block.stance == "denied" for block in outline.blocks[first : first + 10])


def _holds(outer: Range | None, inner: Range | None) -> bool:
    return bool(outer and inner and outer[0] <= inner[0] and inner[1] == outer[1])


def _is_sentence(value: MappedText) -> bool:
    return value.text.count(" ") > 1


def _titles(outline: _Outline) -> tuple[MappedText, ...]:
    """The lead-in or the heading that names a record with no name of its own."""
    above = [x.text for x in outline.leads[-1:] if not x.is_open]
    titles = (x.strip(":") for x in above or (x.text for x in outline.headings[-1:]))
    return tuple(title for title in titles if _is_title(title.text))


def _field(outline: _Outline, item: Field, record: DataRecord, stance: str, shown: Range) -> None:
    value = without_citations(tidy(item.value))
    sentences = list(sentences_of(value))
    names = tuple(x.text for x in (*record.subjects[-1:], item.key[:_LONGEST_LEAD]))
    is_label = bool(item.key.extent_within(item.extent)) and _is_sentence(value)
    if is_label and " " in item.key.text and not stance_of_label(names[-1]):
        outline.add("lead", item.key, stance)  # it may state a fact: "Sales doubled: ..."
    start = len(outline.blocks)
    if len(sentences) > 1 or len(value.text.split()) > _LONGEST_VALUE or stance_of_label(names[-1]):
        leads, outline.leads = outline.leads, []
        _prose(outline, sentences, "prose", stance)
        outline.leads = leads
    else:
        found = statements(item._replace(value=value), record.subjects, record.qualifier)
        extent = item.extent
        outline.add("field", value, stance, extent=extent, statements=tuple(found), shown=shown)
    outline.blocks[start:] = [
        replace(block, lead=names[-1], headings=(*block.headings, *names))
        for block in outline.blocks[start:]
    ]
