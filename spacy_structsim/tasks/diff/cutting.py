"""Let the parser end the sentences that punctuation leaves in doubt: "by 5 p.m. Late fees ..."."""

import re
from collections.abc import Iterator, Sequence, Set
from dataclasses import replace
from itertools import pairwise

import numpy as np
from spacy.language import Language

from spacy_structsim.tasks.diff.segments import Segment
from spacy_structsim.tasks.texts import Cleaned, parse
from spacy_structsim.text.elements import NOTHING
from spacy_structsim.text.verdicts import after_abbreviations

__all__ = ["LONGEST", "cut_further"]

LONGEST = 2_000  # characters of a sentence that is parsed
_END = re.compile(r"""[.!?]["')\]]* (?=\S)""")
_PLAIN_END = re.compile(r"(?<![\w.])[a-z]{4,}[.!?] (?=[a-z])")


def cut_further(
    nlp: Language, side: Sequence[Segment], differing: Set[Segment], original: str
) -> list[Segment]:
    """The version, with those that differ cut up. A neighbour of a change then stays the same."""
    prose = [x for x in side if x in differing and x.kind == "text" and not x.label]
    doubts = {x: found for x in prose if (found := _doubtful_ends(x, original))}
    short = [x for x in doubts if len(x.text) <= min(LONGEST, nlp.max_length)]
    texts = (x.text.text for x in short)
    docs = parse(nlp, (Cleaned(x, x, _unbroken=after_abbreviations(x)) for x in texts))
    for segment, doc in zip(short, docs, strict=True):
        doubts[segment] &= {x.start_char for x in doc.sents} | _plain_ends(segment.text.text)
    return [part for x in side for part in _parts(x, sorted(doubts.get(x, ())))]


def _doubtful_ends(segment: Segment, original: str) -> set[int]:
    """After a stop, and where a line starts."""
    text = segment.text
    found = {end.end() for end in _END.finditer(text.text)}
    start, end = segment.extent
    if "\n" in original[start:end]:
        for at in (x.end() for x in re.finditer(r" (?=\S)", text.text)):
            before, after = int(np.max(text.places[at - 2])), int(text.places[at, 0])
            found |= {at} if 0 <= before < after and "\n" in original[before:after] else set()
    return found


def _plain_ends(text: str) -> set[int]:
    """In text with no capitals, the parser misses some."""
    return {end.end() for end in _PLAIN_END.finditer(text)} if text[0].islower() else set()


def _parts(segment: Segment, cuts: list[int]) -> Iterator[Segment]:
    """The last part stands for the whole, which may be a lead-in."""
    text = segment.text
    for start, end in pairwise([0, *cuts]):
        yield replace(segment, text=text[start:end].strip(), joiner=NOTHING)
        segment.number = ""
    if cuts:
        segment.reword(text[cuts[-1] :])
    yield segment
