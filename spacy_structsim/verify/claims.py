"""A sentence of an answer, as a statement that stands alone."""

import re
import unicodedata
from typing import NamedTuple

from spacy.lang.en.stop_words import STOP_WORDS

from spacy_structsim.compare.reading.text import Kind, Text
from spacy_structsim.compare.results import Extent
from spacy_structsim.lexicon.morphology import lemma_of

__all__ = ["Statement", "plain_digits", "statement_of", "terms_of"]

_SHORT_ANSWER = 8  # tokens
_QUESTION = 40  # words, from its end
_STEM = 5  # letters by which two forms of a word are known
_TERM = re.compile(r"(?<![\w-])--?[A-Za-z][\w-]*|[A-Z]?[a-z]+|[^\W\d_]+|\d+(?:[.,]\d+)*")


class Statement(NamedTuple):
    """`words` are what the judge reads, each with its tokens in the claim, or None if added."""

    claim: Text
    words: list[tuple[str, Extent | None]]
    question: str  # what a short answer answers
    terms: set[str]  # of the claim as it was written

    @property
    def text(self) -> str:
        """The judge's hypothesis."""
        return " ".join(word for word, _ in self.words)


def statement_of(claim: Text, question: str | None) -> Statement:
    """A short answer follows its question, and an opening "he" or "she" gives way to its name."""
    words: list[tuple[str, Extent | None]] = []
    start, end = claim.bounds
    for k in range(start, end):
        if claim.spaces[k] or k + 1 == end:
            words += [
                (word, (start, k + 1)) for word in "".join(claim.cased[start : k + 1]).split()
            ]
            start = k + 1
    if name := _antecedent(claim):
        words[:1] = [(part, words[0][1]) for part in name]
    asked = question.split()[-_QUESTION:] if question and _is_short_answer(claim) else []
    words[:0] = [(word, None) for word in asked]
    return Statement(claim, words, " ".join(asked), terms_of(claim.written()))


def terms_of(text: str) -> set[str]:
    """The stems by which passages are found, and figures and flags whole.

    >>> sorted(terms_of("Use -k for 2 OutdoorSeating tables"))
    ['-k', '2', 'outdo', 'seat', 'table', 'use']
    """
    if not text.isascii():  # "Noël" is often typed "Noel"
        text = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text))
    found = (x if x[0] == "-" else x.lower() for x in _TERM.findall(text))
    return {_stem(x) if x.isalpha() else plain_digits(x) for x in found if x not in STOP_WORDS}


def plain_digits(figure: str) -> str:
    """The same for "1,000" and "1000", "4.0" and "4", "09" and "9"."""
    return figure.replace(",", "").removesuffix(".0").lstrip("0") or "0"


def _stem(word: str) -> str:
    tag = "VBG" if word.endswith("ing") else "VBD" if word.endswith("ed") else "NNS"
    return lemma_of(word, tag)[:_STEM]


def _is_short_answer(claim: Text) -> bool:
    """ "Yes.", "In 1962." and "Paris" say nothing without their question."""
    tags = claim.tags[slice(*claim.bounds)]
    has_verb = any(tag.startswith(("VBD", "VBP", "VBZ", "MD")) for tag in tags[1:])
    has_verb = has_verb or tags[0] == "VB"
    return len(tags) <= (_SHORT_ANSWER // 2 if has_verb else _SHORT_ANSWER)


def _antecedent(claim: Text) -> list[str]:
    first = claim.bounds[0]
    is_personal = claim.tokens[first] in ("he", "she") and claim.spaces[first]
    if not (is_personal and claim.kinds and claim.kinds[0] == Kind.RESOLVED):
        return []
    earlier = (k for k in reversed(range(first)) if claim.tokens[k] == claim.keys[0])
    return next(([claim.cased[k]] for k in earlier if claim.tags[k] == "NNP"), [])
