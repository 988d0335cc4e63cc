"""Digits that name rather than count: versions, phone numbers, part numbers."""

import re

from spacy_structsim.lexicon.quantities.text import JoinedTokens, Mention
from spacy_structsim.lexicon.wordlists import word_set

__all__ = ["VERSIONS", "code_start", "continues_as_code", "read_code", "read_named_code"]

VERSIONS = word_set("quantities", "versions")

_VERSION = re.compile(r"(?:version |ver\.? ?|v\.?|v (?=\d+\.))v?(\d[a-z\d]*(?:[.-][a-z\d]+)*)")
_PHONE = re.compile(
    r"\+ ?\d{1,3}(?:[ -]?\(\d{1,4}\))?(?:[ -]\d{2,8}){2,5}(?!\d)"
    r"|(?:\(\d{3}\) ?|\d{3}[-. ])\d{3}[-. ]\d{4}(?![-.]?\d)"
    r"|0\d{2,4}(?: \d{3,6}){1,3}(?!\d)"
)
_JOINERS = frozenset("-/_:.+")
# A word after a hyphen ends the code: "3-bedroom", "B12-rich".
_MORE = re.compile(r"[-/_:](?!to-|[A-Za-z][a-z]{2,}(?![a-z\d]))[A-Za-z\d]|[A-Za-z\d]")


def read_named_code(text: JoinedTokens, start: int) -> list[Mention]:
    """ "version 4.12" and "v4.12" are the code 4.12. A phone number is its digits."""
    if match := _VERSION.match(text.lower, start):
        return [Mention(start, match.end(), "code", match[1])]
    if match := _PHONE.match(text.lower, start):
        return [Mention(start, match.end(), "code", re.sub(r"\D", "", match[0]))]
    return []


def continues_as_code(text: JoinedTokens, end: int) -> bool:
    """Whether more of a code follows the number that ends here: "5-HT", "12-34-56"."""
    return _MORE.match(text.cased, end) is not None


def code_start(text: JoinedTokens, token: int, floor: int) -> int:
    """The first token of "A-1" if this one is its "1", reaching back no further than `floor`."""
    starts = text.starts
    while token - 2 >= floor and starts[token] - starts[token - 1] == 1:
        if text.words[token - 1] not in _JOINERS or not text.lower[starts[token - 1] - 1].isalnum():
            break
        token -= 2
    return token


def read_code(text: JoinedTokens, first: int, last: int) -> Mention:
    """These tokens as a code, with whatever is joined on to them."""
    while more := _MORE.match(text.cased, text.token_end(last)):
        last = text.token(more.end() - 1)
    start, end = text.starts[first], text.token_end(last)
    return Mention(start, end, "code", text.lower[start:end])
