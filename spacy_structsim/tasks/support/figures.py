"""Figures that are equal and still say something else, or differ and still agree."""

from collections.abc import Iterator

from spacy_structsim.lexicon.wordlists import word_set
from spacy_structsim.methods.aligned.text import Text
from spacy_structsim.tasks.support.case import Case, Finding, tokens_before
from spacy_structsim.tasks.support.words import (
    ROUGH,
    VERBS,
)

__all__ = ["is_loose", "other_figures"]

_BOUNDS = word_set("support", "bounds")
_SEPARATORS = word_set("support", "separators")
_UP_TO = {"up", "to"}


def is_loose(case: Case, i: int) -> bool:
    """Whether just one of two figures is a bound or rough: "over 50" is not against "62"."""
    ours, theirs = tokens_before(case.claim, i), tokens_before(case.passage, case.image[i])
    return bool((ours ^ theirs) & (_BOUNDS | ROUGH)) or (ours == _UP_TO) != (theirs == _UP_TO)


def other_figures(case: Case) -> Iterator[Finding]:
    """A figure that is only a bound, or is another item's: "5% in Asia and 9% in Europe"."""
    passage = case.passage
    for i, j in case.image.items():
        if j not in passage.values or case.laid[i].gainsays:
            continue
        if _is_bound(case.claim, i) != _is_bound(passage, j) or _takes_from_next_item(case, j):
            yield case.finding("number", i)


def _is_bound(text: Text, figure: int) -> bool:
    before = tokens_before(text, figure)
    return bool(before & _BOUNDS) or before == _UP_TO


def _takes_from_next_item(case: Case, j: int) -> bool:
    passage = case.passage
    for k, other in passage.values.items():
        if k == j or k in case.used or other.kind != passage.values[j].kind:
            continue
        inner = range(min(j, k) + 1, max(j, k))
        tokens = range(passage.extents[min(j, k)][1], passage.extents[max(j, k)][0])
        cuts = [t for t in tokens if passage.tokens[t] in _SEPARATORS]
        if not cuts or any(passage.kinds[w] in VERBS or w in passage.breaks for w in inner):
            continue
        if k < j:
            foreign = [w for w in inner if passage.extents[w][0] < cuts[-1]]
        else:
            foreign = [w for w in range(j, k + 3) if w < len(passage.keys)]
            foreign = [w for w in foreign if passage.extents[w][0] > cuts[-1]]
            foreign *= any(passage.extents[w][0] < cuts[-1] for w in inner)
        own = {passage.keys[w] for w in range(len(passage.keys)) if w not in foreign}
        if any(w in case.used and passage.keys[w] not in own for w in foreign):
            return True
    return False
