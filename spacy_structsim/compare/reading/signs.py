"""The flags, operators, symbols and emoji of a text, whatever the tokenizer made of them."""

import re
import unicodedata
from typing import NamedTuple

from spacy_structsim.compare.reading.text import Text
from spacy_structsim.compare.results import Extent
from spacy_structsim.lexicon.quantities.text import JoinedTokens
from spacy_structsim.lexicon.wordlists import word_table

__all__ = ["Sign", "signs_of"]

_NAMES = word_table("signs", "spellings")
_WORDS = sorted((word for word in _NAMES if word[0].isalpha()), key=len, reverse=True)
_ANY_WORD = "|".join(map(re.escape, _WORDS))
_OPERAND = r"(?:\d|\b[A-Za-z]\b)"
_SIGN = re.compile(
    rf"""(?<![^\s"'`(=])--?[A-Za-z][\w-]*  # a flag
    |(?<!\S)[:;]-?[()DP](?!\w)  # a smiley
    |\[[ xX]\]|[=!]==?|<>|[<>]=|[-=]>|<-(?!\d)|&&|\|\||\*\*|<<|>>|(?<![^\s(])!(?=\w)
    |(?:(?<=[\d)])|(?<=\b[A-Za-z]))\ (?P<word>-|{_ANY_WORD})\ (?=\(|{_OPERAND})
    |(?<=\b[a-z])-(?=[a-z]\b|\d)|(?<=\b[A-Z])-(?!\w)|(?<=\bAB)-(?!\w)  # x-y, and the grade B-
    |[^\w\s.,;:!?'"`\[\]{{}}-]""",
    re.VERBOSE,
)
_ORDINARY = re.compile(r"""[\w\s.,;:?'"’]*[!.]*""")
_HINTS = frozenset(word.split()[0] for word in _WORDS)
_ARITHMETIC = frozenset({"+", "-", "*", "^", "&&", "||"})
_LEFT, _RIGHT = re.compile(r"([\w.]+)[\s)'\"]*$"), re.compile(r"[\s('\"]*(\w+(?:\.\w+)*)")
_REACH = 40  # characters in which an operand is sought


class Sign(NamedTuple):
    """A sign under its one `name`, with the words on either side of it."""

    name: str
    extent: Extent
    left: str
    right: str


def signs_of(text: Text) -> list[Sign]:
    """The signs in order, less those that are part of a quantity or of courtesy."""
    start, end = text.bounds
    tokens = text.tokens[start:end]
    if _ORDINARY.fullmatch("".join(tokens)) and _HINTS.isdisjoint(tokens):
        return []
    joined = JoinedTokens(text.cased[start:end], text.spaces[start:end], text.tags[start:end])
    signs = []
    for match in _SIGN.finditer(joined.cased):
        first, last = match.span("word" if match["word"] else 0)
        spelt, token = joined.cased[first:last], start + joined.token(first)
        if _is_sign(spelt) and token not in text.courtesy and not _is_in_quantity(text, token):
            left = _LEFT.search(joined.lower[max(0, first - _REACH) : first])
            right = _RIGHT.match(joined.lower, last, last + _REACH)
            extent = token, start + joined.token(last - 1) + 1
            operands = (found[1] if found else "" for found in (left, right))
            signs.append(Sign(_NAMES.get(spelt, spelt), extent, *operands))
    is_formula = any(sign.name in _ARITHMETIC for sign in signs)
    return [sign for sign in signs if is_formula or sign.name not in ("(", ")")]


def _is_sign(spelt: str) -> bool:
    """Quotes, dashes and accents of other scripts are not."""
    return spelt.isascii() or unicodedata.category(spelt[0])[0] == "S" or spelt in _NAMES


def _is_in_quantity(text: Text, token: int) -> bool:
    value = text.values.get(text.word_at(token))
    return value is not None and value.kind != "code"
