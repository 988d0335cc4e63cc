"""What can be told of a word, or of a few, with no parser."""

import re
from collections.abc import Iterable
from functools import lru_cache

from spacy.lang.en.stop_words import STOP_WORDS

from spacy_structsim.lexicon.morphology import CACHE_SIZE
from spacy_structsim.lexicon.wordlists import word_set
from spacy_structsim.lexicon.wordnet import load_wordnet

__all__ = ["any_of", "is_form", "is_name", "is_word", "listed", "words_of"]

_WORD = re.compile(r"\w+(?:'\w+)?")


def listed(section: str) -> frozenset[str]:
    """A list of `documents.txt`."""
    return word_set("documents", section)


def any_of(words: str | Iterable[str]) -> str:
    """A pattern for any of the words, or of those that a section lists. The longest is first."""
    found = listed(words) if isinstance(words, str) else words
    return f"(?:{'|'.join(map(re.escape, sorted(found, key=lambda x: (-len(x), x))))})"


def words_of(text: str) -> list[str]:
    """The words, in lower case."""
    return _WORD.findall(text.lower())


@lru_cache(CACHE_SIZE)
def is_word(word: str, parts: str = "nvar") -> bool:
    """Whether it is an English word in some form; with `parts`, of these parts of speech."""
    word = word.lower()
    if parts == "nvar" and word in STOP_WORDS:
        return True
    return any(load_wordnet().base_forms(word, pos) for pos in parts)


def is_form(word: str, pos: str) -> bool:
    """Whether it is an inflected noun ("n") or verb ("v").

    >>> is_form("prices", "n"), is_form("status", "n"), is_form("built", "v")
    (True, False, True)
    """
    word = word.lower()
    return not word.endswith("ss") and any(x != word for x in load_wordnet().base_forms(word, pos))


@lru_cache(CACHE_SIZE)
def is_name(word: str) -> bool:
    """Whether it would have its capital in the middle of a sentence too.

    >>> is_name("Canada"), is_name("Arlen"), is_name("RAM"), is_name("Price")
    (True, True, True, False)
    """
    if word == word.lower():
        return False
    if word == "I" or word[1:] != word[1:].lower() or not is_word(word):
        return True
    wordnet = load_wordnet()
    senses = wordnet.senses(word.lower(), "n")[:1]
    return word.lower() not in STOP_WORDS and any(map(wordnet.is_instance, senses))
