"""The few sentences of the sources that the judge reads for one statement.

The judge takes a sentence that is like the statement, but about something else, as a contradiction.
So it first reads only the sentences that bring the statement's words.
"""

import re
from collections.abc import Mapping, Sequence

from spacy_structsim.compare.base import Context
from spacy_structsim.compare.reading.text import Kind, Text

__all__ = ["covering", "premise_of", "widened"]

_SENTENCES, _TOKENS = 7, 150  # at most
_LIKENESS = 0.6  # what a cosine of 1 adds, beside 1 for all of the statement's words
_FAR, _FAR_COSINE = 100, 0.5  # sentences apart, and the cosine that is needed beyond
_FURTHER, _LEAST_COSINE = 2, 0.25  # of the sentences that are only near


def covering(keys: set[str], texts: Sequence[Text], cosines: Mapping[int, float]) -> list[int]:
    """Of the sentences that have `cosines`, in turn the one that is near and brings most `keys`."""
    chosen: list[int] = []
    lacking, room, left = set(keys), _TOKENS, list(cosines)

    def gain(k: int) -> float:
        return len(lacking.intersection(texts[k].keys)) / (len(keys) or 1) + _LIKENESS * cosines[k]

    while left and len(chosen) < _SENTENCES:
        chosen.append(best := max(left, key=gain))
        lacking.difference_update(texts[best].keys)
        room -= _length(texts[best])
        left = [k for k in left if _length(texts[k]) <= room and lacking & set(texts[k].keys)]
        left = [k for k in left if _belongs(k, chosen[0], cosines)]
    return chosen


def widened(chosen: list[int], texts: Sequence[Text], cosines: Mapping[int, float]) -> list[int]:
    """With the nearest of the other sentences, which may say the rest in other words."""
    found = list(chosen)
    for k in sorted(cosines, key=lambda k: -cosines[k]):
        said = {key for j in found for key in texts[j].keys}
        fits = sum(_length(texts[j]) for j in (*found, k)) <= _TOKENS
        is_wanted = cosines[k] >= _LEAST_COSINE and len(found) < len(chosen) + _FURTHER
        is_wanted = is_wanted and _belongs(k, chosen[0], cosines)
        if fits and is_wanted and len(set(texts[k].keys) - said) > 1:
            found.append(k)
    return found


def premise_of(chosen: Sequence[int], texts: Sequence[Text], contexts: Sequence[Context]) -> str:
    """The sentences in their order, under their headings, and what a pronoun stands for."""
    places = set(chosen)
    if chosen and (k := chosen[0]) and contexts[k - 1] == contexts[k]:
        opens = not {Kind.PRONOUN, Kind.RESOLVED}.isdisjoint(texts[k].kinds[:2])
        places.update([k - 1] * (opens and texts[k - 1].tokens is texts[k].tokens))
    parts, heading = [], ""
    for k in sorted(places):
        own, sentence = contexts[k].headings.rpartition("\n")[2], texts[k].written()
        if own != heading and _letters(own) not in _letters(sentence):
            parts.append(own.replace("_", " ") + ":")
        parts.append(sentence)
        heading = own
    return " ".join(parts)


def _belongs(k: int, first: int, cosines: Mapping[int, float]) -> bool:
    """A long source has every word somewhere, so a far sentence must be on the same topic."""
    return abs(k - first) <= _FAR or cosines[k] >= _FAR_COSINE


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.lower())


def _length(text: Text) -> int:
    return text.bounds[1] - text.bounds[0]
