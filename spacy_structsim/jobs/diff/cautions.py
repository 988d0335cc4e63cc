"""Where a method's "same" is not enough, since a change that stays quiet is the worst fault.

A method forgives what an editor seldom does by chance: a new "or", or one word struck out.
"""

import re
from collections.abc import Mapping
from itertools import takewhile

from spacy_structsim.jobs.score import ScoredPair
from spacy_structsim.lexicon.wordlists import word_set, word_table

__all__ = ["is_doubtful"]

_WORD = re.compile(r"\w+")
_ENDING = 4  # letters at the end of two words, from which only their prefixes differ
# Chosen on development data: the share of words around a local edit, and the score that it needs.
_MOSTLY, _LEAST_SCORE = 2 / 3, 0.9
_SLIGHT = word_set("meaning", "fillers") | word_set("documents", "slight words")
_LOOSENING = word_table("documents", "words that loosen a statement")
_MODALS = {**word_table("grammar", "modals"), "will": "necessary"}
_PRONOUNS = word_table("grammar", "pronouns")


def is_doubtful(pair: ScoredPair) -> bool:
    """Whether two texts that a method calls the same should be read even so.

    >>> is_doubtful(ScoredPair("Wine is never served.", "Wine is not normally served.", 0.95))
    True
    """
    a, b = (_WORD.findall(text.lower()) for text in (pair.a, pair.b))
    if _classes(a, _LOOSENING) != _classes(b, _LOOSENING):
        return True
    if any(_is_exchanged(a, b, table) for table in (_MODALS, _PRONOUNS)):
        return True
    return pair.decided_by != "structure" and (
        _is_overlooked(a, b) or (pair.score < _LEAST_SCORE and _is_local(a, b))
    )


def _classes(words: list[str], table: Mapping[str, str]) -> set[str]:
    return {table[word] for word in words if word in table}


def _is_exchanged(a: list[str], b: list[str], table: Mapping[str, str]) -> bool:
    """Each has a class of word that the other lacks: "will" and "may", or "it" and "they"."""
    ours, theirs = _classes(a, table), _classes(b, table)
    return bool(ours - theirs and theirs - ours)


def _is_overlooked(a: list[str], b: list[str]) -> bool:
    """A judge overlooks "direct" in "direct loss", "horse race" for "race horse", and a prefix."""
    short, long = sorted(([x for x in words if x not in _SLIGHT] for words in (a, b)), key=len)
    if len(short) < len(long):
        rest = iter(long)
        return all(word in rest for word in short)
    unequal = [(x, y) for x, y in zip(short, long, strict=True) if x != y]
    if len(unequal) == 1:
        return unequal[0][0][-_ENDING:] == unequal[0][1][-_ENDING:]
    return len(unequal) == 2 and unequal[0] == unequal[1][::-1]


def _is_local(a: list[str], b: list[str]) -> bool:
    """Whether most of the words stand as they were, before and after one edit."""
    ends = (zip(a, b, strict=False), zip(reversed(a), reversed(b), strict=False))
    kept = sum(1 for end in ends for _ in takewhile(lambda x: x[0] == x[1], end))
    return kept > _MOSTLY * min(len(a), len(b))
