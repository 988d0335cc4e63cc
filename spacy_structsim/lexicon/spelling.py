"""When two spellings are one word, and when letter case makes them two."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from spacy.lang.en.stop_words import STOP_WORDS

from spacy_structsim.lexicon.morphology import CACHE_SIZE
from spacy_structsim.lexicon.wordlists import word_set
from spacy_structsim.lexicon.wordnet import load_wordnet

__all__ = ["abbreviates", "is_known", "is_typo", "telling_cases"]

_FLAG = re.compile(r"-[A-Za-z]{1,4}")
_UNIT = re.compile(r"[\d.,]*([^\W\d_]{1,4})(?:/\w+)?")
_GRAMMAR_WORDS = STOP_WORDS | word_set("meaning", "further grammar words")
_LINKS = frozenset({"of", "and", "for", "the", "on", "in", "to", "-", "&"})


@lru_cache(CACHE_SIZE)
def is_known(word: str) -> bool:
    """Whether a lower-case word is English, in any of its forms."""
    wordnet = load_wordnet()
    return word in _GRAMMAR_WORDS or any(wordnet.base_forms(word, pos) for pos in "nvar")


def is_typo(first: str, second: str) -> bool:
    """Whether one is a word, and the other is no word and one slip of the fingers away from it.

    >>> is_typo("download", "downlaod"), is_typo("form", "from"), is_typo("sync", "async")
    (True, False, False)
    """
    short, long = sorted((first, second), key=len)
    if not (short + long).isalpha() or short[0] != long[0] or is_known(short) == is_known(long):
        return False
    at = next((i for i, letter in enumerate(short) if letter != long[i]), len(short))
    if len(short) == len(long) and short[at:] == long[at : at + 2][::-1] + long[at + 2 :]:
        return len(short) > 2
    return len(long) > 4 and long[at + 1 :] == short[at + (len(short) == len(long)) :]


def abbreviates(acronym: str, words: Sequence[str]) -> bool:
    """Whether capitals are the initials of these words, as they are written.

    >>> abbreviates("FBI", "Federal Bureau of Investigation".split())
    True
    >>> abbreviates("PM", ["project", "manager"])  # two letters stand for too much
    False
    """
    letters = acronym.replace(".", "").removesuffix("s")
    content = [word for word in words if word.lower() not in _LINKS]
    if not letters.isupper() or (len(letters) < 3 and not all(map(str.istitle, content))):
        return False
    forms = ("".join(word[0] for word in part if word != "-").upper() for part in (content, words))
    return len(words) > 1 and letters in forms


def telling_cases(ours: Sequence[str], theirs: Sequence[str]) -> Iterator[tuple[int, int]]:
    """The places of tokens that differ only in a case that matters: in a unit, flag or formula.

    >>> list(telling_cases("5 Mb of CO".split(), "5 MB of Co".split()))
    [(1, 1), (3, 3)]
    >>> list(telling_cases("5 kWh is ok".split(), "5 kwh is OK".split()))
    []
    """
    if any("".join(side).isupper() and len(side) > 3 for side in (ours, theirs)):
        return  # all in capitals
    ours, theirs = ([token.rstrip(".") for token in side] for side in (ours, theirs))
    places = {token.lower(): j for j, token in enumerate(theirs) if token not in ours}
    for i, token in enumerate(ours):
        j = places.get(token.lower())
        if j is not None and _is_telling(token, theirs[j], ours[i - 1] if i else ""):
            yield i, j


def _is_telling(first: str, second: str, before: str) -> bool:
    if _FLAG.fullmatch(first):
        return True
    units = _UNIT.fullmatch(first), _UNIT.fullmatch(second)
    if not (units[0] and units[1]):
        return False
    x, y = units[0][1], units[1][1]
    differing = {a.lower() for a, b in zip(x, y, strict=False) if a != b}
    is_mixed = not all(unit.islower() or unit.isupper() for unit in (x, y))
    is_deliberate = not (x.islower() or y.islower())
    if first[0].isdigit() or before[-1:].isdigit():  # bit or byte; milli or mega
        return is_mixed and ("b" in differing or ("m" in differing and is_deliberate))
    return len(x) == 2 and is_deliberate and x.lower() not in ("ok", *STOP_WORDS)
