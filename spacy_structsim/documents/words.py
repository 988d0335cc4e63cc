"""What can be told of a word, or of a few, with no parser."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise

from spacy.lang.en.stop_words import STOP_WORDS

from spacy_structsim.lexicon.morphology import CACHE_SIZE, lemma_of, verb_share
from spacy_structsim.lexicon.quantities.units import UNITS
from spacy_structsim.lexicon.wordlists import section_lines, word_set
from spacy_structsim.lexicon.wordnet import load_wordnet

__all__ = [
    "any_of",
    "is_form",
    "is_generic",
    "is_name",
    "is_value",
    "is_word",
    "listed",
    "looks_like_clause",
    "looks_like_headline",
    "patterns",
    "words_of",
]

_WORD = re.compile(r"\w+(?:'\w+)?")
_LINKS = word_set("documents", "prepositions of keys") | {"of", "and", "or", "that", "about"}
_ANSWERS = word_set("documents", "values for yes") | word_set("documents", "values for no")
_LONGEST_VALUE = 40  # characters
_GENERIC = word_set("documents", "generic labels")


def listed(section: str) -> frozenset[str]:
    """A list of `documents.txt`."""
    return word_set("documents", section)


def any_of(words: str | Iterable[str]) -> str:
    """A pattern for any of the words, or of those that a section lists. The longest is first."""
    found = listed(words) if isinstance(words, str) else words
    return f"(?:{'|'.join(map(re.escape, sorted(found, key=lambda x: (-len(x), x))))})"


def patterns(section: str) -> re.Pattern[str]:
    """A pattern for any line of a section of `phrases.txt`, in any case."""
    return re.compile(_expanded(section), re.IGNORECASE)


def _expanded(section: str) -> str:
    either = "|".join(section_lines("phrases", section)).replace("(", "(?:").replace("(?:?", "(?")
    either = either.replace(r"\(?:", r"\(")
    return "(?:" + re.sub(r"\{([a-z ]+)\}", lambda found: _expanded(found[1]), either) + ")"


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


def looks_like_clause(text: str) -> bool:
    """Whether a verb follows a subject, in words that the tagger often takes for nouns.

    >>> looks_like_clause("The ferry leaves at noon"), looks_like_clause("Opening hours in May")
    (True, False)
    """
    words = words_of(text[:200])
    is_sentence = words[:1] == ["the"] or (text[:1].isupper() and text.endswith("."))
    for before, word in pairwise(words):
        if before in _LINKS or word in _LINKS:
            break
        is_finite = is_form(word, "v") and not word.endswith("ing")
        agrees = is_finite or (is_word(word, "v") and is_form(before, "n"))
        share = verb_share(lemma_of(word, "VBZ")) * (not word.endswith("ed"))
        is_likely = share > 0.9 if word == words[-1] else is_sentence or share > 0.6
        if before not in STOP_WORDS and agrees and is_likely:
            return True
    return False


def looks_like_headline(text: str) -> bool:
    """Whether it is a noun and then what is mostly a verb, in agreement with it.

    >>> looks_like_headline("Ferry Sinks"), looks_like_headline("Common Uses")
    (True, False)
    """
    if len(words := words_of(text)) != 2 or is_generic(words[0]):
        return False
    noun, verb = words
    is_subject = is_word(noun, "n") and not (is_word(noun, "a") or is_form(noun, "v"))
    agrees = is_form(verb, "v") and is_form(verb, "n") and not is_form(noun, "n")
    return is_subject and agrees and verb_share(lemma_of(verb, "VBZ")) > 0.8


def is_value(text: str) -> bool:
    """Whether it names nothing, and so can only be said of the words above it.

    >>> [is_value(x) for x in ("$40 a month", "Sold out", "In stock", "No.", "2 lemons", "Ola")]
    [True, True, True, True, False, False]
    """
    if not 0 < len(text) <= _LONGEST_VALUE or text.endswith((":", "?")):
        return False
    words = [x for x in words_of(text) if x.isalpha()]
    if " ".join(words) in _ANSWERS:
        return True
    if any(map(str.isdigit, text)):
        return all(x in STOP_WORDS or x in UNITS or x in listed("times") for x in words)
    if not 0 < len(words) <= 3 or (
        text.endswith(".") and len(words) > 1 and words[0] not in _LINKS | {"not"}
    ):
        return False
    are_no_nouns = all(x in STOP_WORDS or (is_word(x) and not is_word(x, "n")) for x in words)
    return are_no_nouns or (
        not _LINKS.isdisjoint(words[:2][: len(words) - 1]) and words[0] in STOP_WORDS
    )


def is_generic(label: str) -> bool:
    """Whether a label or a heading says nothing of what stands under it: "Key points"."""
    return all(word.isdigit() or word in _GENERIC for word in words_of(label))
