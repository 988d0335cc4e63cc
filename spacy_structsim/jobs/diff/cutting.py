"""End the sentences that punctuation leaves in doubt: "by 5 p.m. Late fees ...".

The other version may show where one ends. Otherwise the parser decides.
"""

import re
from collections.abc import Iterator, Sequence, Set
from dataclasses import replace
from itertools import pairwise

import numpy as np
from spacy.language import Language

from spacy_structsim.documents.bare_lines import is_wrapped
from spacy_structsim.documents.elements import NOTHING
from spacy_structsim.documents.sentence_ends import (
    after_abbreviations,
    ends_with_stop,
    lowercase_ends,
    possible_ends,
)
from spacy_structsim.jobs.diff.pairing import Counterparts
from spacy_structsim.jobs.diff.segments import Segment
from spacy_structsim.jobs.texts import Cleaned, parse

__all__ = ["LONGEST", "cut_further"]

LONGEST = 2_000  # characters of a sentence that is parsed
_LEAST_WORDS = 3  # of an equal piece; "The U.S." is no sentence


def cut_further(
    nlp: Language, pairs: Counterparts, originals: Sequence[str]
) -> list[list[Segment]]:
    """Both versions, with what differs cut up. A neighbour of a change then stays the same."""
    prose = [[x for x in pairs.free(side) if x.kind == "text" and not x.label] for side in (0, 1)]
    doubts = {x: _doubtful_ends(x, originals[side]) for side in (0, 1) for x in prose[side]}
    pieces = [{words for x in side for *_, words in _pieces(x, doubts[x])} for side in prose]
    cuts = {
        x: _plain_ends(x.text.text) | _beside_equal(x, doubts[x], pieces[1 - side])
        for side in (0, 1)
        for x in prose[side]
    }
    longest = min(LONGEST, nlp.max_length)
    asked = [x for x in doubts if doubts[x] - cuts[x] and len(x.text) <= longest]
    texts = (x.text.text for x in asked)
    docs = parse(nlp, (Cleaned(x, x, _unbroken=after_abbreviations(x)) for x in texts))
    for segment, doc in zip(asked, docs, strict=True):
        cuts[segment] |= doubts[segment] & {x.start_char for x in doc.sents}
    return [
        [part for x in side for part in _parts(x, sorted(cuts.get(x, ())))] for side in pairs.sides
    ]


def _pieces(segment: Segment, ends: set[int]) -> Iterator[tuple[int, int, str]]:
    """Between the ends that look like a sentence's. Lines do, if the last has no stop."""
    text = segment.text.text
    if ends_with_stop(text, ":;,"):
        ends = ends & {at for at in possible_ends(text) if not text[at].islower()}
    ends = ends - set(after_abbreviations(text))
    for start, end in pairwise([0, *sorted(ends), len(text)]):
        yield start, end, text[start:end].rstrip(" .,;:")


def _beside_equal(segment: Segment, ends: set[int], others: Set[str]) -> set[int]:
    """The ends of the pieces that the other version has too."""
    equal = (
        (start, end)
        for start, end, words in _pieces(segment, ends)
        if words in others and words.count(" ") + 1 >= _LEAST_WORDS
    )
    return ends & {at for both in equal for at in both}


def _doubtful_ends(segment: Segment, original: str) -> set[int]:
    """After a stop, and where a line starts that was not wrapped."""
    text = segment.text
    found = set(possible_ends(text.text))
    start, end = segment.extent
    lines = [x for line in original[start:end].split("\n") if (x := line.strip())]
    if len(lines) > 1 and not is_wrapped(lines):
        for at in (x.end() for x in re.finditer(r" (?=\S)", text.text)):
            before, after = int(np.max(text.places[at - 2])), int(text.places[at, 0])
            found |= {at} if 0 <= before < after and "\n" in original[before:after] else set()
    return found


def _plain_ends(text: str) -> set[int]:
    """In text with no capitals, the parser misses some."""
    return set(lowercase_ends(text)) if text[0].islower() else set()


def _parts(segment: Segment, cuts: list[int]) -> Iterator[Segment]:
    """The last part stands for the whole, which may be a lead-in."""
    text = segment.text
    for start, end in pairwise([0, *cuts]):
        yield replace(segment, text=text[start:end].strip(), joiner=NOTHING, notes=())
        segment.number, segment.box = "", None
    if cuts:
        segment.reword(text[cuts[-1] :])
    yield segment
