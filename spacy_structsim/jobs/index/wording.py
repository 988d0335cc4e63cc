"""Queries and group names as plain words, whatever their case, punctuation and typos."""

import re
from collections import Counter
from string import ascii_lowercase

from spacy_structsim.documents.cleaning import clean
from spacy_structsim.jobs.corpus.reading import Id
from spacy_structsim.lexicon.spelling import is_known

__all__ = ["name_as_text", "plain_words", "respelt"]

_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)?")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_SHORTEST, _LONGEST = 3, 24  # letters of a word that may be mended
_CHANGEABLE = 5  # letters; a shorter word is one wrong or extra key away from too many others


def plain_words(text: str) -> list[str]:
    """The words, cleaned and in lower case; the symbols, if there are no words.

    >>> plain_words("Where’s my PIN?"), plain_words("?!")
    (["where's", 'my', 'pin'], ['?!'])
    """
    return _WORD.findall(clean(text).text.lower()) or text.split()


def name_as_text(group: Id | None) -> str:
    """A group's name, if it is made of words and is no mere code.

    >>> [name_as_text(x) for x in ("lost_card", "ResetPassword", "intent-7", "g12", 3)]
    ['lost card', 'reset password', '', '', '']
    """
    words = plain_words(_HUMP.sub(" ", group)) if isinstance(group, str) else []
    has_words = any(len(word) > 2 and is_known(word) for word in words)
    is_code = any(map(str.isdigit, words)) or sum(map(len, words)) > 200
    return " ".join(words) if has_words and not is_code else ""


def respelt(text: str, vocabulary: Counter[str]) -> str:
    """The text, with each non-word mended that is one slip away from a word of the vocabulary.

    >>> respelt("cant close my acount at Acount Ltd", Counter(["account", "close", "chose"]))
    'cant close my account at Acount Ltd'
    """

    def mend(found: re.Match[str]) -> str:
        word = found[0].lower()
        is_name = found.start() > 0 and found[0] != word and not text.isupper()
        is_plain = word.isalpha() and _SHORTEST <= len(word) <= _LONGEST
        if is_name or not is_plain or word in vocabulary or is_known(word):
            return found[0]
        options = [x for x in _slips(word) if x in vocabulary]
        return max(options, key=vocabulary.__getitem__, default=found[0])

    return _WORD.sub(mend, text)


def _slips(word: str) -> list[str]:
    """What may have been meant. The first letter is seldom wrong, and often tells names apart."""
    cuts = [(word[:i], word[i:]) for i in range(1, len(word) + 1)]
    found = [a + b[1] + b[0] + b[2:] for a, b in [("", word), *cuts] if len(b) > 1]
    found += [a + letter + b for a, b in cuts for letter in f"{ascii_lowercase}'"]
    if len(word) >= _CHANGEABLE:
        found += [a + x + b[1:] for a, b in cuts if b for x in ("", *ascii_lowercase)]
    return found
