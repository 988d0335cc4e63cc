"""Scan tokens for quantities, left to right."""

import re
from collections.abc import Sequence
from string import digits
from typing import NamedTuple

from spacy_structsim.lexicon.quantities.amounts import (
    read_amounts,
    read_negative,
    read_rank,
    read_repeated,
)
from spacy_structsim.lexicon.quantities.codes import (
    VERSIONS,
    code_start,
    continues_as_code,
    read_code,
    read_named_code,
)
from spacy_structsim.lexicon.quantities.dates import MONTHS, NAMED_TIMES, read_date, read_time
from spacy_structsim.lexicon.quantities.numbers import CARDINALS, ORDINALS, VULGAR
from spacy_structsim.lexicon.quantities.text import JoinedTokens, Mention
from spacy_structsim.lexicon.quantities.units import CURRENCY_SIGNS, UNITS

__all__ = ["Quantity", "find_quantities"]

_DIGIT = re.compile(rf"[\d{VULGAR}]")
_NUMBER_WORDS = CARDINALS | ORDINALS | {"half", "quarter", "dozen", *NAMED_TIMES}
_AFTER_ARTICLE = {"trillion", *(name.split()[0] for name in UNITS if len(name) > 2)} - {"per"}
# Every quantity holds a digit or one of these, at most two tokens from its start.
_ANCHORS = frozenset(
    form for word in _NUMBER_WORDS | _AFTER_ARTICLE for form in (word, word.title(), word.upper())
)
_ARTICLES = ("a", "an")
_SIGNS = ("-", "−", "+", "minus", "negative")
_OPENERS = frozenset({*_ARTICLES, *_SIGNS, *CURRENCY_SIGNS, *MONTHS, *VERSIONS, "("})
_SYMBOLS = frozenset("$€£")  # only a sum of money starts with one
_READERS = (
    read_negative,
    read_repeated,
    read_named_code,
    read_date,
    read_time,
    read_rank,
    read_amounts,
)


class Quantity(NamedTuple):
    """What tokens `start` to `end` spell. Equal quantities have equal kind, value and unit."""

    start: int
    end: int
    kind: str  # number, ordinal, percent, money, measure, date, time or code
    value: str
    unit: str


def _can_open(text: JoinedTokens, token: int) -> bool:
    """Whether a quantity may start at this token before the number: "$", "May", a minus sign."""
    word = text.words[token].lower()
    if word.rstrip(".").lstrip("-") not in _OPENERS and word != "-":
        return False
    if word not in _SIGNS:
        return True
    start = text.starts[token]
    return text.word(token - 1)[1] != "CD" and not text.lower[start - 1 : start].isalnum()


def _is_whole(text: JoinedTokens, reading: Mention) -> bool:
    """Whether a reading takes whole tokens, and is not the start of a longer code."""
    if not text.ends_token(reading.end):
        return False
    if reading.kind == "number" and text.lower[reading.end - 1].isdigit():
        return not continues_as_code(text, reading.end)
    return True


def _read(text: JoinedTokens, anchor: int, floor: int) -> list[Mention]:
    """The quantities at an anchor, which may start before it but not before token `floor`."""
    word = text.words[anchor]
    has_digit = _DIGIT.search(word) is not None
    if not has_digit and word.lower() not in _NUMBER_WORDS:
        readings = read_amounts(text, text.starts[anchor - 1]) if anchor > floor else []
        return readings if readings and _is_whole(text, readings[-1]) else []
    first = code_start(text, anchor, floor) if has_digit else anchor
    for token in range(max(anchor - 2, floor), anchor + 1):
        if token < anchor and not _can_open(text, token):
            continue
        if first < token and text.words[token - 1] != "/":
            continue
        for reader in (
            _READERS if text.words[token] not in _SYMBOLS else (read_negative, read_amounts)
        ):
            readings = reader(text, text.starts[token])
            if (
                readings
                and readings[-1].end > text.starts[anchor]
                and _is_whole(text, readings[-1])
            ):
                return readings
    return [read_code(text, first, anchor)] if has_digit else []


def _anchors(words: Sequence[str]) -> list[int]:
    """The tokens with a digit, the number words, and the units after "a"."""
    found = []
    joined = "".join(words)
    # Ten substring searches are several times faster than one character class.
    if any(map(joined.__contains__, digits)) if joined.isascii() else _DIGIT.search(joined):
        found = [i for i, word in enumerate(words) if not word.isalpha() and _DIGIT.search(word)]
    if not _ANCHORS.isdisjoint(words):
        found += [
            i
            for i, word in enumerate(words)
            if word in _ANCHORS
            and (word.lower() in _NUMBER_WORDS or (i and words[i - 1].lower() in _ARTICLES))
        ]
        found.sort()
    return found


def find_quantities(
    words: Sequence[str], spaces: Sequence[int], tags: Sequence[str]
) -> list[Quantity]:
    """The quantities among spaCy's English tokens, in order and never overlapping.

    >>> find_quantities(["Take", "half", "a", "gram"], [1, 1, 1, 0], ["VB", "PDT", "DT", "NN"])
    [Quantity(start=1, end=4, kind='measure', value='0.5', unit='g')]
    """
    anchors = _anchors(words)
    if not anchors:
        return []
    text = JoinedTokens(words, spaces, tags)
    found: list[Quantity] = []
    floor = 0
    for anchor in anchors:
        if anchor >= floor:
            for start, end, kind, value, unit in _read(text, anchor, floor):
                floor = text.token(end - 1) + 1
                found.append(Quantity(text.token(start), floor, kind, value, unit))
    return found
