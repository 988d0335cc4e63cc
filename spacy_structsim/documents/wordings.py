"""Blocks as the sentences to parse: what a source states, and what an answer claims."""

import re
from collections.abc import Callable, Iterator, Sequence, Set
from dataclasses import replace
from typing import NamedTuple

from spacy_structsim.documents.blocks import Block
from spacy_structsim.documents.elements import NOTHING
from spacy_structsim.documents.leads import is_open
from spacy_structsim.documents.mapped import MappedText, Range
from spacy_structsim.documents.subjects import is_time, lowered
from spacy_structsim.documents.words import is_generic, is_name, patterns

__all__ = ["Context", "Wording", "claimed", "declines", "scopes_of", "stated"]

_FRAME = re.compile(rf"{patterns('frame').pattern}(?: |$)", re.I)
_CLOSING_FRAME = patterns("closing frame")
_PLEASANTRY, _REFERENCES = patterns("pleasantry"), patterns("references")
_ANNOUNCEMENT, _ONLY_ANNOUNCEMENT = patterns("announcement"), patterns("announcement alone")
_ABSTENTION, _ABOUT_ITSELF = patterns("abstention"), patterns("about the answer")
_TURN, _SHORT_REPLY = patterns("turn"), patterns("short reply")
_POINTER, _ASSENT = patterns("pointer"), patterns("assent")
_NUMBERED = patterns("numbered passage")
_NUMBERING = re.compile(r"(?i)^(?:[a-z]+ (?=\d{1,2}(?:[.:)]|$)))?\d{1,2}(?:\.\d+)*[.:)]?(?: |$)")
_NOTE = re.compile(r"\[\^?\w{1,10}\]:? ")
_FIGURE = re.compile(r"(?<![\w.-])(?<![Tt]op )(?!(?:19|20)\d\d\b)\d")  # but no year, nor "top 5"
_LAST_SIGNS = re.compile(r"(?<![^\w\s',-])[^\w\s',-]+$")
_MOST_FRAMES = 5
_LONGEST_REPLY = 12  # words of an answer that is no sentence
_LONGEST_REMARK = 600  # characters of a sentence that may claim nothing

IsClause = Callable[[str], bool]


class Wording(NamedTuple):
    """Text to parse. With an `extent`, it is one statement that we made from that range."""

    text: MappedText
    block: Block
    extent: Range | None = None


class Context(NamedTuple):
    """Where a source's sentence stands: under which headings, speaker or lead-in."""

    source: int
    headings: tuple[str, ...]
    record: tuple[int, int] | None  # shared by the fields of one record
    asserted: bool
    lead: str = ""  # the lead-in that it was made to complete

    @classmethod
    def of(cls, source: int, wording: Wording) -> "Context":
        """The context of a wording of source number `source`."""
        block = wording.block
        if block.kind == "field":  # its key is in its words
            return cls(source, block.headings[:-1], (source, block.group), not block.stance)
        is_led = block.lead and not block.statement and block.lead not in block.headings[-1:]
        leads = (block.lead,) if is_led and block.lead not in block.text.text else ()
        completed = block.lead if block.statement else ""
        return cls(source, (*block.headings, *leads), None, not block.stance, completed)


def stated(blocks: Sequence[Block]) -> Iterator[Wording]:
    """Each block once: a field as its entry, an item with its lead-in, and else its own words."""
    for block in blocks:
        is_opening = block.kind == "lead" and not block.lead and is_open(block.text.text)
        shown = block.shown or block.extent
        if block.kind == "field":
            yield Wording(block.entry, block, shown)
        elif block.statement:
            yield Wording(block.statement, block, shown)
        elif block.kind != "aside" and not is_opening:  # "It is void if:" says nothing yet
            yield Wording(block.text, block)


def claimed(
    blocks: Sequence[Block],
    original: str,
    is_clause: IsClause,
    scopes: Set[str] = frozenset(),
    *,
    is_reply: bool = False,
) -> tuple[list[Wording], list[Range]]:
    """An answer's claims, and the ranges that state no fact.

    A claim under a label that is one of the sources' `scopes` is about that scope alone. If the
    text `is_reply` to a question, "Yes." and "Paris" are claims.
    """
    claims: list[Wording] = []
    skipped: list[Range] = []
    for block in (block for block in blocks if not block.is_name):
        found = [] if _is_reference(block, original, is_clause) else _claims(block, is_clause)
        if is_reply and not claims and _SHORT_REPLY.fullmatch(block.text.text.rstrip(".! ")):
            found = [Wording(block.text, block)]
        claims += (_within_scope(wording, scopes) for wording in found)
        if not found and any(map(str.isalnum, block.text.text)):
            skipped.append(block.extent)
    if is_reply and not claims and not declines(blocks):
        claims = [Wording(x.text, x) for x in blocks if _may_be_reply(x)][-1:]
        skipped = [x for x in skipped if all(x != claim.block.extent for claim in claims)]
    return claims, skipped


def declines(blocks: Sequence[Block]) -> bool:
    """Whether an answer says that it, or its sources, cannot tell."""
    return any(_abstains(_unframed(block.text).text) for block in blocks if block.kind != "code")


def _may_be_reply(block: Block) -> bool:
    """With nothing else to go by, "**Paris**" and "Certainly!" are the answer; "Thanks" is not."""
    words = block.text.text.rstrip(".! ")
    is_short = any(map(str.isalnum, words)) and len(words.split()) <= _LONGEST_REPLY
    is_chat = any(x.fullmatch(words) for x in (_PLEASANTRY, _ABOUT_ITSELF))
    is_chat = is_chat or bool(_ANNOUNCEMENT.match(words)) or words.endswith(":")
    return is_short and (not is_chat or bool(_ASSENT.fullmatch(words)))


def _abstains(text: str) -> bool:
    return len(text) <= _LONGEST_REMARK and bool(_ABSTENTION.match(text.lstrip("([")))


def _less_abstention(text: MappedText) -> MappedText:
    """What is left to check of "The passages don't say, but it opened in 1962."."""
    for _ in range(_MOST_FRAMES):
        if not _abstains(text.text):
            break
        turn = _TURN.search(text.text)
        text = _unframed(text[turn.end() :].capitalised()) if turn else text[:0]
    return text


def scopes_of(blocks: Sequence[Block]) -> set[str]:
    """The names that head a source's parts, as "Canada" and "Norway" may, if there are several."""
    headings = {heading for block in blocks for heading in block.headings}
    names = {x for x in headings if 0 < len(x.split()) <= 3 and is_name(x.split()[0])}
    names |= set(filter(is_time, headings))
    return names if len(names) > 1 else set()


def _within_scope(wording: Wording, scopes: Set[str]) -> Wording:
    block, text = wording.block, wording.text
    labels = (block.lead.rstrip(":"), *reversed(block.headings))
    scope = next((label for label in labels if label in scopes), "")
    if scope in text.text or block.kind == "heading":
        return wording
    extent = wording.extent or text.extent
    return wording._replace(text=f"In {scope}, " + lowered(text), extent=extent)


def _is_reference(block: Block, original: str, is_clause: IsClause) -> bool:
    """An entry in a list of sources; but a sentence there is checked."""
    labels = (block.lead.rstrip(": "), *block.headings[-1:])
    start = original.rfind("\n", max(0, block.extent[0] - 20), block.extent[0]) + 1
    is_note = bool(_NOTE.match(original, start)) and block.extent[0] - start < 20
    is_listed = is_note or any(map(_REFERENCES.fullmatch, labels))
    return is_listed and not is_clause(block.text.text)


def _claims(block: Block, is_clause: IsClause) -> list[Wording]:
    text = _unframed(block.text)
    if block.kind == "aside":
        return []
    if block.kind != "code" and _abstains(text.text):
        rest = _less_abstention(text)
        return (
            []
            if _states_nothing(replace(block, statement=NOTHING), rest, is_clause)
            else [Wording(rest, block)]
        )
    if block.kind == "code" or (block.text and _states_nothing(block, text, is_clause)):
        return []
    if text and block.kind != "field" and not block.stance and _only_points(block.lead):
        return [Wording(text, block)]
    if block.stance and not (block.statement and block.kind != "field"):
        words, label = block.statement or text, block.lead or "".join(block.headings[-1:])
        is_labelled = not label or label.rstrip(": ") in words.text
        labelled = words if is_labelled else f"{label.rstrip(': ')}: " + words
        return [Wording(labelled, block, extent=block.extent)]
    if not block.statement:
        return [Wording(text.strip(":") if block.kind == "lead" else text, block)]
    is_free = block.kind == "field" or not is_open(block.lead)
    if text and is_free and not block.stance and _stands_alone(block, text, is_clause):
        return [Wording(text, block)]
    return [Wording(_unframed(block.statement), block, extent=block.extent)]


def _only_points(lead: str) -> bool:
    """Whether a lead-in adds nothing to its items: "To reset it, follow these steps:"."""
    words = _unframed(MappedText.made(lead[:_LONGEST_REMARK])).text.rstrip(": ")
    if _ANNOUNCEMENT.match(words):
        return True
    found = _POINTER.search(words)
    return found is not None and not _FIGURE.search(words[: found.start()])


def _stands_alone(block: Block, text: MappedText, is_clause: IsClause) -> bool:
    """Whether an item or a value makes its claim without its lead-in or its label."""
    lead = _unframed(MappedText.made(block.lead)).text
    if is_generic(lead) or _ANNOUNCEMENT.match(lead):
        return True
    adds_facts = re.search(r"\d|\b(?:that|to|must|can|will|because):?$", lead) and is_open(lead)
    return not adds_facts and is_clause(text.text)


def _states_nothing(block: Block, text: MappedText, is_clause: IsClause) -> bool:
    words = text.text.rstrip(" .!?:,…")
    bare = _LAST_SIGNS.sub("", words).strip(" .!")  # less an emoji
    if not any(map(str.isalnum, words)) and not block.statement:
        return True
    if block.kind != "field" and (
        _PLEASANTRY.fullmatch(bare) or _ONLY_ANNOUNCEMENT.fullmatch(bare)
    ):
        return True
    remark = words.strip("()[]. ")
    if len(words) <= _LONGEST_REMARK and any(
        _ABOUT_ITSELF.fullmatch(x) for x in (remark, f"{block.lead.strip('([:')}: {remark}")
    ):
        return True
    if block.lead.lower() in ("q", "question") and text.text.endswith("?"):
        return True
    is_lead = block.kind == "lead" or (text.text.endswith(":") and not block.statement)
    if is_lead and (_ANNOUNCEMENT.match(words) or block.lead or is_open(words)):
        return True
    if is_lead and _only_points(words):
        return True
    if is_lead or block.kind == "heading":
        title = _NUMBERING.sub("", words)
        return text.text.endswith("?") or not (_FIGURE.search(title) or is_clause(title))
    return (
        block.kind == "prose"
        and not block.lead
        and words == text.text
        and is_generic(words)
        and not any(map(str.isdigit, words))
    )


def _unframed(text: MappedText) -> MappedText:
    """Without "Based on the context," "Note that" and ", according to the text"."""
    whole = len(text)
    for _ in range(_MOST_FRAMES):
        if found := _FRAME.match(text.text):
            text = text[found.end() :]
    text = (text.capitalised() if len(text) < whole else text).replaced(_CLOSING_FRAME)
    numbers = _NUMBERED.finditer(text.text)  # the 2 of "Passage 2 defines ..." is no figure
    return text.edited((*x.span(), "the text" if x.start() else "The text") for x in numbers)
