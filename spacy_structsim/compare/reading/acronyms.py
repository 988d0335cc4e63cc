"""An acronym in one text, and its long form in the other."""

from collections.abc import Iterator

from spacy_structsim.compare.reading.text import Text
from spacy_structsim.lexicon.spelling import abbreviates

__all__ = ["long_forms"]

_LONGEST = 6  # words


def long_forms(text: Text, other: Text) -> Iterator[tuple[int, range]]:
    """Each word of `text` that is an acronym, with words of `other` that it stands for."""
    for i, (start, end) in enumerate(text.extents):
        acronym = text.cased[start]
        if end - start == 1 and acronym[:2].isupper() and 1 < len(acronym) <= 2 * _LONGEST:
            for first, (token, _) in enumerate(other.extents):
                if other.tokens[token][0] == text.tokens[start][0]:
                    for last in range(first + 1, min(first + _LONGEST, len(other.keys))):
                        if abbreviates(acronym, other.cased[token : other.extents[last][1]]):
                            yield i, range(first, last + 1)
