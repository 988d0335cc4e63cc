"""Texts that are about words, in which another wording is another request."""

import re

from spacy_structsim.compare.verdict.tokens import Tokens
from spacy_structsim.lexicon.wordlists import word_set
from spacy_structsim.lexicon.wordnet import load_wordnet

__all__ = ["is_about_wording", "is_editing", "mentions_words"]

_ASKING = word_set("grammar", "question words") | word_set("grammar", "auxiliaries")
_PLEASE = word_set("courtesy", "please")


def _any_of(*sections: str) -> re.Pattern[str]:
    words = sorted(word for name in sections for word in word_set("harmless", name))
    return re.compile(rf"\b(?:{'|'.join(words)})\b|\bmany \w'?s\b")


_EDITING, _WORDING = _any_of("editing"), _any_of("editing", "wording")
_MENTIONING = _any_of("mentioning")


def is_editing(instruction: str) -> bool:
    """Whether it asks for work on the words of another text: "Translate what the user says"."""
    return bool(_EDITING.search(instruction.lower()))


def is_about_wording(request: str) -> bool:
    """Whether it asks about its own words: "What rhymes with car?", "Spell it"."""
    if not (found := _WORDING.search(request.lower())):
        return False
    first = request.split(None, 1)[0].lower().partition("'")[0]
    is_order = bool(load_wordnet().senses(first, "v")) or first in _PLEASE
    is_heading = not found.start() and first != "the"  # "Synonyms of big", but not "The term is up"
    return is_order or is_heading or first in _ASKING or "?" in request


def mentions_words(side: Tokens) -> bool:
    """Whether a word may be asked about, and not used: "What is car in French?"."""
    return bool(_MENTIONING.search(" ".join([token.word for token in side.written])))
