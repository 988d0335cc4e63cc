"""Harmless edits of how one word is spelt: hyphens, typos, variants and acronyms."""

import re
from dataclasses import replace
from itertools import pairwise
from unicodedata import combining, normalize

from spacy_structsim.compare.verdict.tokens import (
    Sort,
    Token,
    Tokens,
    keys_of,
    lemmas_of,
    own_tokens,
)
from spacy_structsim.lexicon.quantities.units import UNITS
from spacy_structsim.lexicon.spelling import abbreviates, is_known, is_typo
from spacy_structsim.lexicon.wordlists import word_table
from spacy_structsim.lexicon.wordnet import load_wordnet

__all__ = ["acronym", "hyphen", "spelling"]

_ABBREVIATIONS = word_table("harmless", "abbreviations")
_BRITISH = [
    (re.compile(british), american)
    for british, american in (
        ("our", "or"), ("re(s?)$", r"er\1"), ("([iy])s(?=[eia])", r"\1z"), ("[ao]e", "e"),
        ("ence", "ense"), ("ogue", "og"), ("mme", "m"), (r"([lr])\1", r"\1"), ("^grey", "gray"),
    )
]  # fmt: skip
_LONGEST_NAME = 8  # tokens that an acronym stands for


def hyphen(a: Tokens, b: Tokens) -> None:
    """One compound, open, hyphenated or solid. "Re-sign" and "man-eating" need their hyphens."""
    for side, other in ((a, b), (b, a)):
        theirs, adjacent = set(other.keys), set(pairwise(other.keys))
        k = 0
        while k + 1 < len(side.items):
            first, second, *more = side.items[k : k + 3]
            k += 1
            is_hyphen = bool(second.key == "-" and second.is_joined and more and more[0].is_joined)
            last = more[0] if is_hyphen else second
            solid = first.key + last.key
            if not (is_hyphen or solid in theirs) or not last.key.isalpha() or last.is_quoted:
                continue
            if is_hyphen and (first.key, last.key) in adjacent:
                is_counted = (
                    first.sort == Sort.NUMBER
                    and (  # "twenty four-litre", "three-hour-long"
                        side.beside(first, -1).sort == Sort.NUMBER
                        or side.beside(last, 1).key == "-"
                    )
                )
                is_acting = last.tag == "VBG" and first.tag[:2] == "NN"
                if len(last.key) > 1 and not (is_counted or is_acting):
                    side.replace([second])
            elif solid in theirs - side.words and _is_one_compound(first.key, last.key, is_hyphen):
                whole = replace(first.read_as(solid, Sort.CONTENT), end=last.end)
                side.replace([first, second, last], [whole])


def _is_one_compound(first: str, last: str, is_hyphenated: bool) -> bool:
    wordnet, solid = load_wordnet(), first + last
    if not is_known(solid) or (is_hyphenated and first not in ("re", "un", "co")):
        return first.isalpha()
    senses = [
        {
            x
            for pos in "nva"
            for form in wordnet.base_forms(word, pos)
            for x in wordnet.senses(form, pos)
        }
        for word in (solid, f"{first} {last}", f"{first}-{last}")
    ]
    return not senses[0].isdisjoint(senses[1] | senses[2])


def spelling(a: Tokens, b: Tokens) -> None:
    """A typo, a British spelling or a listed abbreviation; a name or noun without its accents."""
    theirs = own_tokens(b, a)
    for x in own_tokens(a, b):
        for y in theirs:
            if x.word[0] != y.word[0] and x.word.isascii() == y.word.isascii():
                continue
            if _is_abbreviation(a, x, y) or _is_abbreviation(b, y, x):
                is_same = True
            elif x.sort == y.sort == Sort.NAME or not (x.word + y.word).isascii():
                is_same = x.word != y.word and _unaccented(x.word) == _unaccented(y.word)
                is_same = is_same and (x.word.isascii() or y.word.isascii())
                is_same = is_same and (x.sort == Sort.NAME or _is_noun_alone(_unaccented(x.word)))
            else:
                is_same = _is_slip(x, y) or _is_variant(x, y)
            if is_same and not (x.is_quoted or y.is_quoted):
                y.key = x.key


def _is_abbreviation(side: Tokens, short: Token, long: Token) -> bool:
    """A listed one, or a unit's that has no figure: "in km"."""
    if Sort.CONTENT == short.sort == long.sort and len(long.word) > len(short.word) + 2:
        unit = UNITS.get(short.text)
        if unit and unit.kind == "measure" and len(short.word) > 1 and long.word.endswith("s"):
            return unit == UNITS.get(long.word) and len(short.word) < 4
    is_saint = short.word == "st" and side.beside(short, -1).sort < Sort.NAME
    return _ABBREVIATIONS.get(short.word) == long.word and not is_saint


def _is_noun_alone(word: str) -> bool:
    """So is "cafe", but not "resume" or "expose"."""
    return [pos for pos in "nvar" if load_wordnet().base_forms(word, pos)] == ["n"]


def _is_variant(x: Token, y: Token) -> bool:
    """Two spellings by a regular pattern, which WordNet has as one word: not "four" and "for"."""
    if not x.sort == y.sort == Sort.CONTENT or _american(x.word) != _american(y.word):
        return False
    wordnet = load_wordnet()
    ours, theirs = (
        {(lemma, pos) for pos in "nvar" for lemma in wordnet.base_forms(token.word, pos)}
        for token in (x, y)
    )
    senses = [
        {sense for entry in side for sense in wordnet.senses(*entry)} for side in (ours, theirs)
    ]
    lemmas = [
        {_american(lemma) for lemma, _ in side} - {_american(x.word)} for side in (ours, theirs)
    ]
    return lemmas[0] == lemmas[1] and not senses[0].isdisjoint(senses[1])  # nor "stared", "starred"


def _american(word: str) -> str:
    for british, american in _BRITISH:
        word = british.sub(american, word)
    return word


def _unaccented(word: str) -> str:
    return "".join(x for x in normalize("NFKD", word) if not combining(x))


def _is_slip(x: Token, y: Token) -> bool:
    """A slip is no word, so the tagger may take it for a name. A new ending is no slip."""
    if max(x.sort, y.sort) > Sort.NAME or not (x.word + y.word).isascii():
        return False
    right, wrong = (x, y) if is_known(x.word) else (y, x)
    if right.sort == Sort.NAME or (not wrong.text.islower() and not wrong.is_initial):
        return False
    is_ending = wrong.word[:-1] == right.word and wrong.word[-1] in "sdr"
    return is_typo(x.word, y.word) and not is_ending and right.word not in lemmas_of(wrong.word)


def acronym(a: Tokens, b: Tokens) -> None:
    """Capitals for the words whose initials they are, or beside them in brackets."""
    for side, other in ((a, b), (b, a)):
        for short in [x for x in side.items if x.text[:2].isupper() and len(x.text) > 1]:
            if short not in side.items or side.habit == "upper":
                continue
            around = [side.beside(short, -1), short, side.beside(short, 1)]
            if keys_of(around[::2]) == ["(", ")"] and (long := _long_form(side, short)):
                if short.key not in other.keys or long[0].key not in other.keys:
                    side.replace(around if long[0].key in other.keys else [*long, *around[::2]])
            elif short.key not in other.keys and (long := _long_form(other, short)):
                if {long[0].key, long[-1].key} <= set(side.keys):
                    continue
                article = other.beside(long[0], -1)
                if article.key == "the" != around[0].key and long[0].sort == Sort.NAME:
                    long = [article, *long]  # "NASA" has none
                whole = replace(long[0].read_as(short.key, short.sort), end=long[-1].end)
                other.replace(long, [whole])


def _long_form(side: Tokens, short: Token) -> list[Token]:
    items = side.items
    for k in (k for k, token in enumerate(items) if token.word[0] == short.word[0]):
        for end in range(k + 2, min(k + _LONGEST_NAME, len(items)) + 1):
            words = [token.text or "." for token in items[k:end]]
            if items[end - 1].sort > Sort.FUNCTION and abbreviates(short.text, words):
                is_plural = items[end - 1].tag == "NNS" and words[-1].islower()
                return items[k:end] if is_plural == short.text.endswith("s") else []
    return []
