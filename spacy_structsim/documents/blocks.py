"""`check`'s view of an outline: blocks of clean text, with what their context makes them state.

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

from spacy_structsim.documents.asserted import Content, content_of
from spacy_structsim.documents.elements import (
    NOTHING,
    DataRecord,
    Document,
    Field,
)
from spacy_structsim.documents.fields import as_claim, as_entry
from spacy_structsim.documents.headings import LONGEST_TITLE
from spacy_structsim.documents.leads import (
    completed,
    is_negative,
    is_open,
    joiner_of,
    points_ahead,
    stance_of_heading,
    stance_of_label,
    stance_of_lead,
)
from spacy_structsim.documents.mapped import MappedText, Range, hull, joined
from spacy_structsim.documents.outline import LONGEST_LEAD, Node, outline_of
from spacy_structsim.documents.subjects import as_words, lowered
from spacy_structsim.documents.verdicts import denies_several, denies_what_follows, verdict_in
from spacy_structsim.documents.words import is_form, is_generic, is_name, words_of

__all__ = ["Block", "blocks_of"]

_LONGEST_VALUE = 25  # words of a value that is worded as a statement
_MOST_JOINED = 8  # items in one statement
_SHOWN = 400  # characters of a record, or of a list down to an item, that serve as evidence
_BLANK_LINE = re.compile(r"\n[ \t\r]*\n\s*|\u2029")
_LABEL = re.compile(r"([^\W\d][\w' #-]{0,40}?) ?(?::| [-–—]) (?=\S)")
_INLINE_LEAD = re.compile(r"[^:]{3,200}: (?=\S)")


@dataclass(frozen=True)
class Block:
    """A "heading", a "lead" (a lead-in), "prose", an "item", a record's "field", or "code".

    An "aside" states nothing: it is an unticked item, or a reviewer's comment.
    """

    kind: str
    text: MappedText  # its own words; of a field, the value
    extent: Range
    group: int  # shared by the blocks of one paragraph, item or record
    headings: tuple[str, ...] = ()
    stance: str = ""  # "denied", "negated" or "open", where the document does not assert it
    lead: str = ""  # its lead-in, or a field's key
    statement: MappedText = NOTHING  # what it says with its lead-in or its record
    entry: MappedText = NOTHING  # of a field: its key and its value
    shown: Range | None = None  # the part of the original that those two rest on
    is_name: bool = False  # a field that names its record, so that the others' statements have it


@dataclass
class _Lead:
    text: MappedText
    level: int
    stance: str
    is_open: bool
    joiner: str = ""
    end: int = 0  # of the items that the joiner has made one statement of


@dataclass
class _Reader:
    """The blocks so far, and the headings and lead-ins that stand over the next element."""

    blocks: list[Block] = field(default_factory=list)
    headings: list[MappedText] = field(default_factory=list)
    leads: list[_Lead] = field(default_factory=list)
    titles: dict[Node, list[MappedText]] = field(default_factory=dict)  # over a heading's text
    opened: dict[Node, list[_Lead]] = field(default_factory=dict)  # over a lead-in's items
    group: int = 0
    judged: int = 0  # blocks that a verdict on several has already reached

    def add(self, kind: str, text: MappedText, stance: str = "", **more: object) -> None:
        headings = tuple(x.text[:LONGEST_LEAD] for x in self.headings)
        block = Block(kind, text, hull([text.extent]), self.group, headings, stance)
        self.blocks.append(replace(block, **more))  # type: ignore[arg-type]

    def stance(self, over_list: bool) -> str:
        if found := next((lead.stance for lead in reversed(self.leads) if lead.stance), ""):
            return found
        if not self.headings:
            return ""
        *outer, last = (x.text[:LONGEST_LEAD] for x in self.headings)
        if re.match(r"(?i)(?:the )?(?:facts?|reality|truth)\b", last):
            return ""
        own = stance_of_heading(last, over_list=over_list and not self.leads)
        return own or (stance_of_label(outer[-1]) if outer and over_list else "")


def blocks_of(document: Document) -> list[Block]:
    """The blocks of a document, in its order."""
    contents, reader = content_of(outline_of(document)), _Reader()
    for k, content in enumerate(contents):
        node, following = content.node, contents[k + 1 : k + 2 + _MOST_JOINED]
        reader.group += 1
        reader.headings = list(reader.titles[node.heading]) if node.heading else []
        reader.leads = list(reader.opened[node.lead]) if node.lead else []
        if node.kind == "heading":
            _heading(reader, content, following)
            reader.titles[node] = reader.headings
        elif node.kind == "code" and content.sentences:
            for part in node.text.split(_BLANK_LINE):
                reader.add("code", part.strip(), reader.stance(False))
        elif node.kind == "record":
            _record(reader, content)
        elif node.kind == "turn":
            _turn(reader, content)
        elif node.kind != "label" and content.sentences:
            _paragraph(reader, content, following)
        for aside in content.asides:
            reader.add("aside", aside)
        reader.opened[node] = reader.leads
    return [block for block in reader.blocks if block.text or block.statement]


def _heading(reader: _Reader, content: Content, following: Sequence[Content]) -> None:
    text = content.text
    label = _LABEL.match(text.text)
    stance = stance_of_label(label[1]) if label else ""
    if not stance and reader.headings:
        stance = stance_of_label(reader.headings[-1].text)
    reader.add("heading", text, stance)
    reader.headings.append(NOTHING if label and stance else text)
    if content.node.is_lead:
        _open_lead(reader, text, 0, following)


def _open_lead(reader: _Reader, text: MappedText, level: int, following: Sequence[Content]) -> None:
    text = text[-LONGEST_LEAD:]
    under = takewhile(lambda x: x.node.kind == "item" and x.node.level == level + 1, following)
    items = [item.text for item in under if item.sentences]
    lead = _Lead(text, level, stance_of_lead(text.text), is_open(text.text))
    if reader.leads and reader.leads[-1].is_open and lead.is_open:
        lead.text = completed(reader.leads[-1].text, text).strip(".")[-LONGEST_LEAD:]
    if lead.is_open and len(items) > 1:
        lead.joiner = joiner_of(text.text, [item.text for item in items])
    if lead.joiner and len(items) <= _MOST_JOINED and sum(map(len, items)) <= _SHOWN:
        whole = _all_of(lead.text, items, lead.joiner)
        lead.end = hull([items[-1].extent])[1]
        reader.add("item", NOTHING, extent=hull([whole.extent]), statement=whole)
    reader.leads.append(lead)


def _all_of(lead: MappedText, items: list[MappedText], joiner: str) -> MappedText:
    parts = (lowered(x.replaced(r"(?:[,;]? (?:and|or))?[.,;]?$")) for x in items)
    return completed(lead, joined(parts, f" {joiner} "))


def _paragraph(reader: _Reader, content: Content, following: Sequence[Content]) -> None:
    node, sentences = content.node, list(content.sentences)
    last, is_item = sentences[-1], node.kind == "item"
    introduces = node.is_lead and points_ahead(last.text)
    if introduces:
        sentences.pop()
    _prose(reader, sentences, "item" if is_item else "prose", reader.stance(is_item))
    if introduces:
        reader.add("lead", last, reader.stance(is_item))
        _open_lead(reader, last, node.level, following)


def _prose(reader: _Reader, sentences: list[MappedText], kind: str, stance: str) -> None:
    lead = reader.leads[-1] if reader.leads else None
    for k, sentence in enumerate(sentences):
        if (verdict := verdict_in(sentence.text)) is not None:
            _judge(reader, sentence.text, verdict)
        if label := _LABEL.match(sentence.text):
            if own := stance_of_label(label[1]):
                stance = own
            elif re.fullmatch(r"(?i)(?:the )?(?:fact|reality|truth)", label[1]):
                stance, sentence = "", sentence[label.end() :]
        if (inline := _INLINE_LEAD.match(sentence.text)) and not stance:
            words = inline[0]
            if (own := stance_of_lead(words)) == "denied" or (own and is_open(words)):
                reader.add(kind, sentence, own, lead=words)
                stance = own * (own == "denied")
                continue
        own = "" if stance == "negated" and is_negative(sentence.text) else stance
        if lead and not k and len(sentence) <= LONGEST_LEAD:
            _item(reader, lead, kind, sentence, own)
        else:
            reader.add(kind, sentence, own)
        stance = "denied" if denies_what_follows(sentence.text) else stance


def _item(reader: _Reader, lead: _Lead, kind: str, text: MappedText, stance: str) -> None:
    """The first sentence under a lead-in, with the statement that the two make."""
    found = NOTHING
    is_free = not any(x.stance for x in reader.leads[:-1] if not x.is_open)
    completes = lead.is_open and is_free and (stance or not lead.stance)
    if lead.joiner:  # it is part of one statement with the others, if that could be made
        stance, kind = stance or "open", "lead" if hull([text.extent])[1] <= lead.end else kind
    elif completes or (kind == "item" and not stance and _is_subject_of(lead.text.text, text.text)):
        found = completed(lead.text, text)
    shown = hull([lead.text.extent, text.extent])
    shown = shown if shown[1] - shown[0] <= _SHOWN else hull([text.extent])
    reader.add(kind, text, stance, lead=lead.text.text, statement=found, shown=shown)


def _is_subject_of(lead: str, item: str) -> bool:
    """ "The ferry:" over "leaves at noon"."""
    verb = "".join(words_of(item)[:1])
    is_finite = is_form(verb, "v") and not verb.endswith("ing") and " " in item
    return is_finite and _is_title(lead) and (lead.startswith("The ") or is_name(lead.split()[0]))


def _is_title(text: str) -> bool:
    words = words_of(text)
    return 0 < len(words) <= LONGEST_TITLE and not is_generic(text) and words[0] != "here"


def _judge(reader: _Reader, sentence: str, verdict: bool) -> None:
    """Pass a verdict on the sentence before, or on the paragraph or the list before."""
    blocks = reader.blocks
    for k in range(len(blocks) - 1, reader.judged - 1, -1):
        block, last = blocks[k], blocks[-1]
        is_near = block.group == last.group or block.kind == last.kind == "item"
        if block is not last and not (
            is_near and (denies_several(sentence) or block.stance == "open")
        ):
            break
        if (not verdict and block.kind != "field") or (not verdict and " " in block.text.text):
            blocks[k] = replace(block, stance="denied", statement=NOTHING)
        elif verdict and block.stance == "open" and not block.statement and block is last:
            blocks[k] = replace(block, stance="")
    reader.judged = len(blocks)


def _turn(reader: _Reader, content: Content) -> None:
    people, start = content.node.record.subjects, len(reader.blocks)
    leads, reader.leads = reader.leads, []
    _prose(reader, content.sentences, "prose", reader.stance(False))
    reader.leads = leads
    for k, block in enumerate(reader.blocks[start:], start):
        speaker = people[0].text
        reader.blocks[k] = replace(block, lead=speaker, headings=(*block.headings, speaker))


def _record(reader: _Reader, content: Content) -> None:
    node, lead = content.node, reader.leads[-1] if reader.leads else None
    record = node.record._replace(fields=tuple(item for item, _ in content.fields))
    over = reader.stance(node.level > 0) or stance_of_lead(node.text.text)
    verdicts = [verdict_in(f"{as_words(x.key).text}: {x.value.text[:80]}") for x in record.fields]
    whole = hull(x.extent for x in record.fields)
    subjects = record.subjects or _titles(reader)
    if any(stance_of_label(as_words(x.key).text) for x in islice(record.fields, 1)):
        subjects = ()
    names = {subject.extent for subject in record.subjects}
    first = len(reader.blocks)
    has_facts = sum(bool(x.value) and not _is_sentence(x.value) for x in record.fields) > 1
    for (item, sentences), verdict in zip(content.fields, verdicts, strict=True):
        key = as_words(item.key[:LONGEST_LEAD]).text
        stance = stance_of_label(key) or over * (key not in ("fact", "reality", "truth"))
        stance = stance or stance_of_lead(key) * (item.is_one_of_many or _is_sentence(item.value))
        if verdict is False and len(reader.blocks) == first:
            _judge(reader, "", verdict)
        elif verdict is None and False in verdicts and _is_sentence(item.value):
            stance = "denied" * (stance == "open" or not _is_before(reader, first)) or stance
        elif stance == "open" and True in verdicts:
            stance = over
        shown = whole if whole[1] - whole[0] <= _SHOWN else item.extent
        names_it = any(_holds(name, item.value.extent) for name in names)
        owner = record._replace(subjects=() if names_it else subjects)
        _field(reader, item, sentences, owner, stance, shown)
        if (
            names_it
            and (has_facts or not any(map(is_name, item.value.text.split())))
            and reader.blocks
        ):
            reader.blocks[-1] = replace(reader.blocks[-1], is_name=True)
        if lead and lead.is_open and lead.stance and node.level > lead.level and not lead.joiner:
            whole_item = completed(lead.text, item.key)  # "It excludes:", "- Floods: any kind"
            reader.add("item", NOTHING, extent=item.extent, statement=whole_item)


def _is_before(reader: _Reader, first: int) -> bool:
    """Whether the record already has a sentence: a verdict is on its first, not on its reasons."""
    return any(block.stance == "denied" for block in reader.blocks[first : first + 10])


def _holds(outer: Range | None, inner: Range | None) -> bool:
    return bool(outer and inner and outer[0] <= inner[0] and inner[1] == outer[1])


def _is_sentence(value: MappedText) -> bool:
    return value.text.count(" ") > 1


def _titles(reader: _Reader) -> tuple[MappedText, ...]:
    """The lead-in or the heading that names a record with no name of its own."""
    above = [x.text for x in reader.leads[-1:] if not x.is_open]
    titles = (x.strip(":") for x in above or reader.headings[-1:])
    return tuple(title for title in titles if _is_title(title.text))


def _field(
    reader: _Reader,
    item: Field,
    sentences: list[MappedText],
    record: DataRecord,
    stance: str,
    shown: Range,
) -> None:
    value = joined(sentences, " ")
    subject = [x + record.qualifier for x in record.subjects[:1]]
    names = tuple(x.text for x in (*subject, as_words(item.key[:LONGEST_LEAD])))
    is_label = bool(item.key.extent_within(item.extent)) and _is_sentence(value)
    if is_label and " " in item.key.text and not stance_of_label(names[-1]):
        reader.add("lead", item.key, stance)  # it may state a fact: "Sales doubled: ..."
    start = len(reader.blocks)
    if len(sentences) > 1 or len(value.text.split()) > _LONGEST_VALUE or stance_of_label(names[-1]):
        leads, reader.leads = reader.leads, []
        _prose(reader, sentences, "prose", stance)
        reader.leads = leads
    else:
        item = item._replace(value=value)
        words = {
            "statement": as_claim(item, record.subjects, record.qualifier),
            "entry": as_entry(item),
        }
        reader.add("field", value, stance, extent=item.extent, shown=shown, **words)
    reader.blocks[start:] = [
        replace(block, lead=names[-1], headings=(*block.headings, *names))
        for block in reader.blocks[start:]
    ]
