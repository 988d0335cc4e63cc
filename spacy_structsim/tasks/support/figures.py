"""Figures that are equal and still say something else, or differ and still agree."""

from collections.abc import Iterator

from spacy_structsim.lexicon.wordlists import word_set
from spacy_structsim.methods.reading.text import Text
from spacy_structsim.tasks.support.case import Case, Finding, tokens_before
from spacy_structsim.tasks.support.words import (
    ROUGH,
    VERBS,
)

__all__ = ["is_loose", "misplaced_figures", "unsure_figures"]

_BOUNDS = word_set("support", "bounds")
_SEPARATORS = word_set("support", "separators")
_ITEM_LENGTH = 3  # words, from the figure on: "9% in Europe"
_UP_TO = {"up", "to"}


def is_loose(case: Case, i: int) -> bool:
    """Whether just one of two figures is a bound or rough: "over 50" is not against "62"."""
    ours, theirs = tokens_before(case.claim, i), tokens_before(case.passage, case.image[i])
    return bool((ours ^ theirs) & (_BOUNDS | ROUGH)) or (ours == _UP_TO) != (theirs == _UP_TO)


def misplaced_figures(case: Case) -> Iterator[Finding]:
    """ "9% in Asia" is against "5% in Asia and 9% in Europe", though that has each word."""
    for i, j in _equal_figures(case):
        rival = _figure_of_item(case, j)
        if (
            rival is not None
            and not _is_bound(case.claim, i)
            and not _is_bound(case.passage, rival)
        ):
            yield Finding("number", case.claim.extents[i], case.passage.extents[rival])


def unsure_figures(case: Case) -> Iterator[Finding]:
    """A figure that is a bound in one text alone, or is another item's."""
    for i, j in _equal_figures(case):
        is_bound_in_one = _is_bound(case.claim, i) != _is_bound(case.passage, j)
        if is_bound_in_one or _figure_of_item(case, j) is not None:
            yield case.finding("number", i)


def _equal_figures(case: Case) -> Iterator[tuple[int, int]]:
    for i, j in case.image.items():
        if j in case.passage.values and not case.laid[i].gainsays:
            yield i, j


def _is_bound(text: Text, figure: int) -> bool:
    before = tokens_before(text, figure)
    return bool(before & _BOUNDS) or before == _UP_TO


def _figure_of_item(case: Case, j: int) -> int | None:
    """The figure of the item in a list that the claim speaks of, if that is not figure `j`."""
    passage = case.passage
    for k in sorted(passage.values, key=lambda k: abs(k - j)):
        if k not in case.used and passage.values[k].kind == passage.values[j].kind:
            item = _words_of_item(passage, k, j)
            elsewhere = {key for w, key in enumerate(passage.keys) if w not in item}
            if any(w in case.used and passage.keys[w] not in elsewhere for w in item):
                return k
    return None


def _words_of_item(passage: Text, figure: int, other: int) -> list[int]:
    """The words that go with `figure` and not with `other`, if the two are in one list."""
    first, last = sorted((figure, other))
    inner = range(first + 1, last)
    tokens = range(passage.extents[first][1], passage.extents[last][0])
    cut = max((t for t in tokens if passage.tokens[t] in _SEPARATORS), default=None)
    if cut is None or any(passage.kinds[w] in VERBS or w in passage.breaks for w in inner):
        return []
    before = [w for w in inner if passage.extents[w][0] < cut]
    if figure == first or not before:
        return before
    after = range(first, min(figure + _ITEM_LENGTH, len(passage.keys)))
    return [w for w in after if passage.extents[w][0] > cut]
